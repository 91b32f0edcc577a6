package power

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

// twoGroups gives each person one rating, so that it is a plain two-sample test.
func twoGroups(t *testing.T, effect float64) *Setup {
	d := ownStudy(t, robot, "conditions: [risky_refuse_plain], scenarios: [soup_pot], items: [empathy]")
	return setUp(t, d, "", effect, 0, 0, 0)
}

// Whitehead (1993) gives the log odds ratio of two equal groups the variance
// 12 / (n (1 − Σp³)), where p are the categories' mean shares.
func TestPowerAgreesWithWhiteheadsFormula(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const effect, simulations, zPower = 0.6, 1000, 0.8416212
	s := twoGroups(t, effect)
	cubes, below := 0.0, 0.0
	for _, cut := range []float64{-3.5, -2.1, -0.7, 0.7, 2.1, 3.5, math.Inf(1)} {
		upTo := (1/(1+math.Exp(effect/2-cut)) + 1/(1+math.Exp(-effect/2-cut))) / 2
		share := upTo - below
		cubes, below = cubes+share*share*share, upTo
	}
	variance := 12 / (1 - cubes)

	a := analyse(t, s, simulations, 100, 200, 400)
	for _, p := range a.Points {
		want := distuv.UnitNormal.CDF(effect/math.Sqrt(variance/float64(p.Participants)) - z95)
		near(t, "power", p.Power.Estimate, want, threeErrors(want, simulations))
	}
	want, n := variance*(z95+zPower)*(z95+zPower)/(effect*effect), a.Needed
	if float64(*n.Low) > want || float64(*n.High) < want || *n.High > 3**n.Low/2 || n.Extrapolated {
		t.Errorf("needed %d (%d to %d), want %.0f", *n.Participants, *n.Low, *n.High, want)
	}
}

func TestNoEffectGivesAlpha(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const simulations = 1000
	a, err := twoGroups(t, 0).Power(t.Context(), Options{
		Alpha: 0.2, Target: 0.8, Participants: []int{100}, Simulations: simulations, Run: Run{Seed: 1},
	})
	if err != nil || a.Needed != nil || len(a.Points) != 1 {
		t.Fatal(a, err)
	}
	near(t, "power", a.Points[0].Power.Estimate, 0.2, threeErrors(0.2, simulations))
}

func TestScenariosHelpOnlyWhereEffectsVaryByScenario(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	d := ownStudy(t, "", styled+", trials: 4, items: [empathy]")
	const simulations = 120 // the ceiling is extrapolated, so it needs more than a share does
	varied := analyse(t, setUp(t, d, "", 0.7, 0.5, 0.5, 1.2), simulations, 60)
	if varied.Doubling.Better != "scenarios" || varied.Needed.Participants != nil {
		t.Errorf("varied effects: %s help more, and %+v", varied.Doubling.Better, varied.Needed)
	}
	// With endless people this is a paired test on 15 scenarios, with variance 2σ²/15.
	paired := distuv.NoncentralT{Nu: 14, Mu: 0.7 / (1.2 * math.Sqrt(2.0/15))}
	ceiling := 1 - paired.CDF(distuv.StudentsT{Sigma: 1, Nu: 14}.Quantile(0.975))
	near(t, "the ceiling", varied.Needed.Ceiling, ceiling, threeErrors(ceiling, 2*simulations))

	alike := analyse(t, setUp(t, d, "", 0.7, 0.5, 0.5, 0), 30, 60)
	if alike.Doubling.Better != "people" || alike.Needed.Participants == nil {
		t.Errorf("alike effects: %s help more, and %+v", alike.Doubling.Better, alike.Needed)
	}
}

// Here the standard errors are too small by a fifth, which the counts must correct.
func TestTheIntervalOfTheSizeCoversAKnownCurve(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const runs, simulations = 30, 200
	truth, random := curve{effect: 0.9, z: z95, a: 7, b: 0.03}, rand.New(rand.NewPCG(3, 4))
	want, covered := truth.people(0.8), 0
	near(t, "the size", want, 7/(0.9*0.9/(2.801585*2.801585)-0.03), 0.01)
	for range runs {
		var points []Point
		for _, n := range []float64{50, 100, 200} {
			variance := 0.64 * (truth.a/n + truth.b)
			points = append(points, Point{
				Participants: int(n), Simulations: simulations,
				Significant: int(distuv.Binomial{N: simulations, P: truth.power(n), Src: random}.Rand()),
				variance:    variance * (1 + 0.02*random.NormFloat64()), varianceError: 0.02 * variance,
			})
		}
		fitted := curve{effect: truth.effect, z: truth.z}.shaped(points).scaled(points)
		low, high := interval(fitted.redraws(points, random), func(c curve) float64 { return c.people(0.8) })
		if low <= want && want <= high && high < 1.6*low {
			covered++
		}
	}
	near(t, "coverage", float64(covered)/runs, 0.95, threeErrors(0.95, runs))
}

func TestAFailedFitIsNeverAHit(t *testing.T) {
	failure := errors.New("no fit")
	p := tally([]result{{p: 0.01, se: 1, df: 9}, {err: failure}, {p: 0.5, se: 1, df: 9}, {err: errors.New("later")}},
		0.05)
	if p.Significant != 1 || p.Failed != 2 || p.Power.Estimate != 0.25 || !errors.Is(p.failure, failure) {
		t.Errorf("%+v", p)
	}
}

func TestWilsonsInterval(t *testing.T) {
	// R: prop.test(81, 263, correct = FALSE)
	s := newShare(81, 263)
	near(t, "low", s.Low, 0.2553, 1e-4)
	near(t, "high", s.High, 0.3662, 1e-4)
}

func TestCancellingStopsTheSimulations(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := 0
	run := Run{Threads: 1, Progress: func(done, _ int) { last = done; cancel() }}
	_, err := twoGroups(t, 1).Power(ctx, Options{
		Alpha: 0.05, Target: 0.8, Participants: []int{50}, Simulations: 1000, Run: run,
	})
	if !errors.Is(err, context.Canceled) || last > 2 {
		t.Errorf("%v after %d studies", err, last)
	}
}
