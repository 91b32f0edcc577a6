package power

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/demur-lab/demur/internal/kit/words"
)

// Options say what [Setup.Power] asks. Alpha is below Target, and sizes are within
// [Design.People].
type Options struct {
	Alpha  float64 `json:"alpha"`
	Target float64 `json:"target"`
	// Participants are the sizes to simulate. If there are none, a few trial
	// studies choose them.
	Participants []int `json:"-"`
	// Simulations is the number of studies of each size. If it is 0, larger sizes
	// get fewer.
	Simulations int `json:"simulations"`
	Run
}

// Analysis is a power analysis.
type Analysis struct {
	*Setup
	Options
	Points []Point `json:"points"`
	// FalsePositives is over all the sizes.
	FalsePositives Share `json:"false_positives"`
	// Needed is nil with no effect, or if too few fits worked to draw a curve.
	Needed *Needed `json:"needed"`
	// Doubling is nil with no effect, one scenario, or too few fits that worked.
	Doubling *Doubling `json:"doubling"`
	Warnings []string  `json:"warnings"`
}

// Needed is the sample size that reaches the target, with its 95% Monte Carlo
// interval. Each is nil where no number of people would do.
type Needed struct {
	Participants *int `json:"participants"`
	Low          *int `json:"low"`
	High         *int `json:"high"`
	// Usable is how many of them finish, on average.
	Usable *int `json:"usable"`
	// Extrapolated is true if Participants is outside the sizes simulated.
	Extrapolated bool `json:"extrapolated"`
	// Ceiling is the power that any number of people stays below.
	Ceiling     float64 `json:"ceiling"`
	CeilingLow  float64 `json:"ceiling_low"`
	CeilingHigh float64 `json:"ceiling_high"`
	// Crossover is the size past which scenarios cause more of the error than people.
	Crossover *int `json:"crossover"`
}

// Doubling compares twice the people with twice the scenarios.
type Doubling struct {
	Base      Point `json:"base"`
	People    Point `json:"people"`
	Scenarios Point `json:"scenarios"`
	// Better is "people", "scenarios", or "unclear" within Monte Carlo error.
	Better string `json:"better"`
}

// Power simulates the study at several sizes, and fits the model to each.
func (s *Setup) Power(ctx context.Context, o Options) (*Analysis, error) {
	c := curve{effect: s.tested(), z: distuv.UnitNormal.Quantile(1 - o.Alpha/2), fixed: s.Scenarios == 1}
	sizes, base, err := s.sizes(ctx, c, o)
	if err != nil {
		return nil, err
	}
	var arms []arm
	for _, people := range sizes {
		arms = append(arms, arm{s, people})
	}
	if s.Effect != 0 && s.Scenarios > 1 {
		wider := *s
		wider.Design = s.doubled()
		arms = append(arms, arm{&wider, base})
	}
	o.Simulations = cmp.Or(o.Simulations, affordable(arms))
	points, err := simulate(ctx, o.Run, arms, o.Simulations, o.Alpha)
	if err != nil {
		return nil, err
	}
	a := &Analysis{Setup: s, Options: o, Points: points[:len(sizes)], Warnings: []string{}}
	if err := a.reportFailures(points); err != nil {
		return nil, err
	}
	if len(points) > len(sizes) {
		a.Doubling = compare(points[slices.Index(sizes, base)], points[slices.Index(sizes, 2*base)], points[len(sizes)])
	}
	if s.Effect != 0 && len(withSE(a.Points)) > 1 {
		if err := a.findSampleSize(ctx, c); err != nil {
			return nil, err
		}
	}
	return a, a.addFalsePositives(ctx)
}

// At the first answer there are homing times the usual number of studies, up to mostHoming.
const homing, mostHoming = 8, 1000

// findSampleSize finds the size needed. Unless the sizes were given, it first simulates many more
// studies at the curve's answer, so that the last answer rests mostly on those.
func (a *Analysis) findSampleSize(ctx context.Context, c curve) error {
	usable := withSE(a.Points)
	first := a.enrol(c.shaped(usable).scaled(usable).people(a.Target))
	if _, most := a.People(); first != nil && *first <= min(most, 2*usable[len(usable)-1].Participants) &&
		len(a.Participants) == 0 {
		studies := min(homing*a.Simulations, max(a.Simulations, mostHoming))
		near, err := simulate(ctx, a.Run, []arm{{a.Setup, *first}}, studies, a.Alpha)
		if err != nil {
			return err
		}
		a.Points = append(slices.DeleteFunc(slices.Clone(a.Points), func(p Point) bool {
			return p.Participants == *first
		}), near...)
		slices.SortFunc(a.Points, func(p, q Point) int { return p.Participants - q.Participants })
		usable = withSE(a.Points)
	}
	a.solve(c.shaped(usable).scaled(usable), usable)
	return nil
}

// addFalsePositives simulates each size again with no effect.
func (a *Analysis) addFalsePositives(ctx context.Context) (err error) {
	null := a.Points
	if a.Effect != 0 {
		var arms []arm
		for _, p := range a.Points {
			arms = append(arms, arm{a.withNoEffect(), p.Participants})
		}
		if null, err = simulate(ctx, a.Run, arms, a.Simulations, a.Alpha); err != nil {
			return err
		}
	}
	significant, tested := 0, 0
	for i, p := range null {
		a.Points[i].FalsePositives = new(newShare(p.Significant, p.Simulations-p.Failed))
		significant, tested = significant+p.Significant, tested+p.Simulations-p.Failed
	}
	a.FalsePositives = newShare(significant, tested)
	return nil
}

func withSE(points []Point) []Point {
	return slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return p.SE == nil })
}

func (a *Analysis) reportFailures(points []Point) error {
	if len(withSE(points)) == 0 {
		return fmt.Errorf("the model could not be fitted at any size: try more --participants, or a smaller effect. "+
			"The first failure: %w", points[0].failure)
	}
	for _, p := range points {
		if 20*p.Failed > p.Simulations {
			a.Warnings = append(a.Warnings,
				fmt.Sprintf("%d of %d fits failed with %d people and %s, and count as misses. The first failure: %v",
					p.Failed, p.Simulations, p.Participants, words.Count(p.Scenarios, "scenario"), p.failure))
		}
	}
	return nil
}

func (a *Analysis) solve(c curve, usable []Point) {
	redraws := c.redraws(usable, rand.New(rand.NewPCG(a.Seed, 0)))
	for i := range a.Points {
		p := &a.Points[i]
		power := func(c curve) float64 { return c.power(float64(p.Participants)) }
		p.Curve = new(power(c))
		p.CurveBand[0], p.CurveBand[1] = interval(redraws, power)
		// The half count allows for powers near 0 and 1.
		n := float64(p.Simulations)
		if math.Abs(float64(p.Significant)-n**p.Curve) > 0.5+3.5*math.Sqrt(max(n**p.Curve*(1-*p.Curve), 0.5)) {
			a.Warnings = append(a.Warnings, fmt.Sprintf("the curve misses the simulations with %d people: "+
				"go by the simulated power, and try --participants near the answer", p.Participants))
		}
	}
	low, high := interval(redraws, func(c curve) float64 { return c.people(a.Target) })
	ceiling := func(c curve) float64 { return c.power(math.Inf(1)) }
	needed := &Needed{
		Participants: a.enrol(c.people(a.Target)), Low: a.enrol(low), High: a.enrol(high), Ceiling: ceiling(c),
	}
	needed.CeilingLow, needed.CeilingHigh = interval(redraws, ceiling)
	if a.Scenarios > 1 {
		needed.Crossover = a.enrol(c.a / c.b)
	}
	if n := needed.Participants; n != nil {
		needed.Usable = new(int(math.Ceil(float64(*n) * (1 - a.Dropout))))
		needed.Extrapolated = *n < usable[0].Participants || *n > usable[len(usable)-1].Participants
	}
	a.Needed = needed
}

// compare goes by the standard errors, which are far steadier than the counts.
func compare(base, people, scenarios Point) *Doubling {
	if people.SE == nil || scenarios.SE == nil {
		return nil
	}
	d := &Doubling{base, people, scenarios, "unclear"}
	gap, margin := people.variance-scenarios.variance, z95*math.Hypot(people.varianceError, scenarios.varianceError)
	switch {
	case gap > margin:
		d.Better = "scenarios"
	case gap < -margin:
		d.Better = "people"
	}
	return d
}
