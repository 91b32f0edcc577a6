package power

import (
	"context"
	"math"

	"github.com/demur-lab/demur/fit"
)

// Point is what came of the simulated studies of one size.
type Point struct {
	Participants int `json:"participants"`
	Scenarios    int `json:"scenarios"`
	Simulations  int `json:"simulations"`
	Significant  int `json:"significant"`
	// Failed fits gave no test. They count against the power.
	Failed int   `json:"failed"`
	Power  Share `json:"power"`
	// SE is the root mean square of the contrast's standard errors.
	SE *float64 `json:"se"`
	// Curve is the power on the smooth curve.
	Curve *float64 `json:"curve"`

	// variance is SE², and varianceError its Monte Carlo error.
	variance, varianceError float64
	failure                 error // the first
}

// arm is a size of study.
type arm struct {
	setup  *Setup
	people int
}

// result is the test in one study.
type result struct {
	p, se float64
	err   error
}

func newResult(term *fit.Term, err error) result {
	if err != nil {
		return result{err: err}
	}
	return result{p: *term.P, se: *term.SE}
}

// simulate runs as many studies in every arm.
func simulate(ctx context.Context, run Run, arms []arm, studies int, alpha float64) ([]Point, error) {
	results := make([]result, len(arms)*studies)
	// Arms take turns, so that progress is steady.
	err := run.each(ctx, len(results), func(ctx context.Context, job int) {
		at, study := job%len(arms), job/len(arms)
		s, people := arms[at].setup, arms[at].people
		_, term, err := s.test(ctx, s.frame(s.draw(people, run.random(s, people, study))), s.Formula)
		results[at*studies+study] = newResult(term, err)
	})
	if err != nil {
		return nil, err
	}
	points := make([]Point, len(arms))
	for i, a := range arms {
		points[i] = tally(results[i*studies:][:studies], alpha)
		points[i].Participants, points[i].Scenarios = a.people, a.setup.Scenarios
	}
	return points, nil
}

func tally(results []result, alpha float64) Point {
	p := Point{Simulations: len(results)}
	var variances []float64
	for _, r := range results {
		if r.err != nil {
			if p.Failed++; p.failure == nil {
				p.failure = r.err
			}
			continue
		}
		if variances = append(variances, r.se*r.se); r.p < alpha {
			p.Significant++
		}
	}
	if p.Power = newShare(p.Significant, p.Simulations); len(variances) > 1 {
		p.variance, p.varianceError = meanAndError(variances)
		p.SE = new(math.Sqrt(p.variance))
	}
	return p
}
