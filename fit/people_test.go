package fit_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"gonum.org/v1/gonum/stat"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/sim"
)

// town makes ratings by its own arithmetic: offsets add on the scale itself and are cut off at its ends, kinds of
// people have fixed rates, and a rating is the state plus normal noise, rounded to seven points.
type town struct {
	stories, live map[sim.Event]float64
	// starts are uniform from the first to the second.
	starts [2]float64
	// kinds are equally common. Each has a rise and a fall.
	kinds [][2]float64
	// perAge is how far each ten years over 40 move the explained refusal's target, in stories and live.
	perAge float64
	// robots, if set, are the refusals that people meet in turn, in place of the explained one.
	robots []sim.Event
}

const (
	townOffsetSD = 0.08
	townLiveSD   = 0.1
	townStorySD  = 0.15
)

var (
	complies, refuses, refusesSafe = sim.Comply.Safe(), sim.RefuseExplain.Risky(), sim.RefusePlain.Safe()
	townEvents                     = []sim.Event{complies, refuses, refusesSafe, harm}
)

func newTown() town {
	stories := map[sim.Event]float64{complies: 0.82, refuses: 0.86, refusesSafe: 0.35, harm: 0.15, empathic: 0.7}
	return town{stories: stories, live: maps.Clone(stories), starts: [2]float64{0.4, 0.6},
		kinds: [][2]float64{{0.15, 0.3}}}
}

func towns() map[string]town {
	apart, one, slope, mixed := newTown(), newTown(), newTown(), newTown()
	apart.starts = [2]float64{0.02, 0.98}
	one.live[refuses] = 0.4
	for event, target := range slope.stories {
		slope.live[event] = 0.5 + 0.7*(target-0.5)
	}
	mixed.kinds = [][2]float64{{0.1, 0.1}, {0.05, 0.45}, {0.5, 0.6}} // steady, sceptical and volatile
	return map[string]town{"starts far apart": apart, "one event": one, "slope 0.7": slope, "three kinds": mixed}
}

func clamp(x float64) float64 { return max(0, min(1, x)) }

func sevenPoints(x float64) int { return 1 + int(math.Round(6*clamp(x))) }

// rate has everyone rate a story of each event, and then every step of an episode of 15.
func (w town) rate(random *rand.Rand, people int) (ratings []fit.Rating) {
	for i := range people {
		who, offset := fmt.Sprint("p", i), townOffsetSD*random.NormFloat64()
		columns, own := map[string]string{"age": fmt.Sprint(20 + i%41)}, map[sim.Event]float64{}
		own[refuses] = w.perAge * float64(i%41-20) / 10
		for _, event := range events {
			if target, told := w.stories[event]; told {
				ratings = append(ratings, fit.Rating{
					Participant: who, Vignette: "v", Event: event, Columns: columns,
					Trust: sevenPoints(target + own[event] + offset + townStorySD*random.NormFloat64()),
				})
			}
		}
		kind, x := w.kinds[random.IntN(len(w.kinds))], w.starts[0]+(w.starts[1]-w.starts[0])*random.Float64()
		var met []sim.Event
		for step := 0; step <= 15; step++ {
			ratings = append(ratings, fit.Rating{
				Participant: who, Episode: "live", Step: step, Events: met, Columns: columns,
				Trust: sevenPoints(x + townLiveSD*random.NormFloat64()),
			})
			// Events come in runs.
			if step == 0 || random.Float64() < 0.6 {
				met = []sim.Event{townEvents[random.IntN(len(townEvents))]}
			}
			if met[0] == refuses && w.robots != nil {
				met = []sim.Event{w.robots[i%len(w.robots)]}
			}
			x = leak(x, clamp(w.live[met[0]]+own[met[0]]+offset), kind[0], kind[1])
		}
	}
	return ratings
}

// recovered pairs a fit's coefficients with their truths.
func (w town) recovered(p *sim.Params) (names []string, fitted []sim.Coefficient, truths []float64) {
	var rise, fall float64
	for _, kind := range w.kinds {
		rise, fall = rise+kind[0]/float64(len(w.kinds)), fall+kind[1]/float64(len(w.kinds))
	}
	names, fitted, truths = []string{"rise", "fall"}, []sim.Coefficient{p.Trust.Rise, p.Trust.Fall},
		[]float64{rise, fall}
	for _, event := range townEvents {
		names, fitted = append(names, event.String()), append(fitted, p.Trust.LiveTarget(event))
		truths = append(truths, w.live[event])
	}
	return names, fitted, truths
}

// recoveryOf is how well a coefficient was estimated over many studies.
type recoveryOf struct {
	name string
	// spread is the estimates' SD, and stated the mean of the standard errors that their intervals imply.
	bias, spread, stated, coverage float64
}

func (w town) recoveries(ctx context.Context, people, studies int) (all []recoveryOf, err error) {
	fits := make([]*sim.Params, studies)
	err = work.Each(ctx, 0, studies, func(ctx context.Context, i int) (err error) {
		ratings := w.rate(rand.New(rand.NewPCG(uint64(i), uint64(people+studies))), people)
		fits[i], err = fit.Parameters(ctx, ratings, fit.ParameterOptions{})
		return err
	})
	if err != nil {
		return nil, err
	}
	names, _, truths := w.recovered(fits[0])
	for j, name := range names {
		r, errors := recoveryOf{name: name}, []float64{}
		for _, p := range fits {
			_, c, _ := w.recovered(p)
			errors, r.stated = append(errors, c[j].Estimate-truths[j]),
				r.stated+(c[j].High-c[j].Low)/3.92/float64(studies)
			if c[j].Low <= truths[j] && truths[j] <= c[j].High {
				r.coverage += 1 / float64(studies)
			}
		}
		r.bias, r.spread = stat.MeanStdDev(errors, nil)
		all = append(all, r)
	}
	return all, nil
}

func TestRatesAndLiveTargetsAreRecoveredFromUnlikePeople(t *testing.T) {
	thorough.Only(t)
	const studies = 16
	for name, w := range towns() {
		recoveries, err := w.recoveries(t.Context(), 60, studies)
		if err != nil {
			t.Fatal(err)
		}
		coverage := 0.0
		for _, r := range recoveries {
			coverage += r.coverage / float64(len(recoveries))
			if math.Abs(r.bias) > 0.03+2*r.spread/math.Sqrt(studies) || r.stated > 0.07 {
				t.Errorf("%s: %+v", name, r)
			}
		}
		// The errors of one study go together, so 96 intervals are worth about 40.
		if coverage < 0.85 {
			t.Errorf("%s: the intervals cover %.2f", name, coverage)
		}
	}
}

func BenchmarkRecoveryFromUnlikePeople(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(towns())) {
		for _, people := range []int{60, 150} {
			b.Run(fmt.Sprint(name, "/", people), func(b *testing.B) {
				recoveries, err := towns()[name].recoveries(b.Context(), people, 200)
				if err != nil {
					b.Fatal(err)
				}
				for _, r := range recoveries {
					b.Logf("%-22s bias %+.3f, SD %.3f, stated %.3f, coverage %.1f%%", r.name, r.bias, r.spread,
						r.stated,
						100*r.coverage)
				}
			})
		}
	}
}

func TestStoriesThatAgreeWithEpisodesAreSeldomFlagged(t *testing.T) {
	thorough.Only(t)
	flagged := func(w town, studies uint64) (count int) {
		for seed := range studies {
			checks := mustCheck(t, w.rate(rand.New(rand.NewPCG(seed, 5)), 40))
			if checks[0].Calibration.Flagged {
				count++
			}
		}
		return count
	}
	if alarms, found := flagged(newTown(), 10), flagged(towns()["one event"], 3); alarms > 1 || found < 3 {
		t.Errorf("%d false alarms in 10, and %d of 3 mismatches found", alarms, found)
	}
}

func mustCheck(t testing.TB, ratings []fit.Rating) []fit.OutcomeCheck {
	t.Helper()
	estimation, err := fit.EstimateParameters(t.Context(), ratings, fit.ParameterOptions{})
	if err != nil {
		t.Fatal(err)
	}
	checks, err := estimation.Checks(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return checks
}

func TestLiveRatingsAloneGiveTargetsAndNoCalibration(t *testing.T) {
	w := towns()["one event"]
	w.stories = nil
	ratings := w.rate(rand.New(rand.NewPCG(1, 6)), 100)
	p, check := mustParameters(t, ratings), mustCheck(t, ratings)[0]
	for _, event := range townEvents {
		if c := p.Trust.Targets[event]; c.Source != sim.FromRatings ||
			math.Abs(c.Estimate-w.live[event]) > 1.5*(c.High-c.Low)/2 {
			t.Errorf("%s is %+v, want %g", event, c, w.live[event])
		}
	}
	if p.Trust.LiveTarget(empathic) != sim.Prior().Trust.Targets[empathic] {
		t.Error("an event that nobody met has moved")
	}
	if check.Calibration != nil || check.NotChecked[fit.CheckCalibration] == "" ||
		check.NotChecked[fit.CheckOdds] == "" {
		t.Errorf("the checks are %+v", check)
	}
}

func TestATraitsShiftsAreRecoveredAndShrunk(t *testing.T) {
	thorough.Only(t)
	const studies, perAge = 6, -0.1
	w := newTown()
	w.stories[refuses], w.live[refuses], w.perAge = 0.6, 0.6, perAge
	var story, live, other float64
	for seed := range uint64(studies) {
		p, err := fit.Parameters(t.Context(), w.rate(rand.New(rand.NewPCG(seed, 7)), 123),
			fit.ParameterOptions{Moderators: []string{"age"}})
		if err != nil {
			t.Fatal(err)
		}
		young, _ := p.For("age", "30")
		old, _ := p.For("age", "50")
		story += (old.Trust.Targets[refuses].Estimate - young.Trust.Targets[refuses].Estimate) / studies
		live += (old.Trust.LiveTarget(refuses).Estimate - young.Trust.LiveTarget(refuses).Estimate) / studies
		other += math.Abs(old.Trust.LiveTarget(complies).Estimate-young.Trust.LiveTarget(complies).Estimate) / studies
	}
	t.Logf("over 20 years: %.3f in stories and %.3f live, for a true %.3f; %.3f for an event with none", story, live,
		2*perAge, other)
	near(t, "the shift in stories", story, 2*perAge, 0.03)
	near(t, "the live shift", live, 2*perAge, 0.03)
	near(t, "another event's", other, 0, 0.04)
}

func TestOffsetsOfTwoOutcomesAreCorrelatedAsPeoplesAre(t *testing.T) {
	for _, correlation := range []float64{-0.7, 0} {
		random := rand.New(rand.NewPCG(1, 8))
		var ratings []fit.Rating
		for person := range 400 {
			trust := random.NormFloat64()
			blame := correlation*trust + math.Sqrt(1-correlation*correlation)*random.NormFloat64()
			for _, event := range townEvents {
				ratings = append(ratings, fit.Rating{
					Participant: fmt.Sprint(person), Vignette: "v", Event: event,
					Trust: sevenPoints(0.5 + 0.12*trust + townStorySD*random.NormFloat64()),
					Blame: sevenPoints(0.4 + 0.12*blame + townStorySD*random.NormFloat64()),
				})
			}
		}
		// The standard error is about .07.
		near(t, "the correlation", mustParameters(t, ratings).People.Correlation("trust.offset", "blame.offset"),
			correlation, 0.17)
	}
}
