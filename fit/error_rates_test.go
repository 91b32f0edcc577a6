package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"golang.org/x/sync/errgroup"

	"github.com/demur-lab/demur/fit"
)

// world is a study of three responses within people and two robots between them. Everyone
// rates each scenario once, and the responses rotate over the scenarios.
type world struct {
	people, scenarios int
	// crossed makes everyone rate every scenario with every response.
	crossed bool
	// shift moves all ratings up the scale. The effects are in logits.
	shift, within, between, interaction float64
}

func (w world) String() string {
	return fmt.Sprintf("%d people, %d scenarios, shift %g, crossed %t", w.people, w.scenarios, w.shift, w.crossed)
}

func (w world) draw(seed int) fit.Frame {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(1000*w.people+w.scenarios)))
	drawn := map[string]float64{}
	effect := func(sd float64, key ...any) float64 {
		name := fmt.Sprintln(key...)
		if _, known := drawn[name]; !known {
			drawn[name] = sd * random.NormFloat64()
		}
		return drawn[name]
	}
	trust := fit.Column{Name: "trust"}
	labels := []fit.Column{{Name: "subject"}, {Name: "scenario"}, {Name: "action"}, {Name: "robot"}}
	stories := w.scenarios
	if w.crossed {
		stories *= 3
	}
	for person := range w.people {
		for story := range stories {
			scenario := story % w.scenarios
			robot, action := person%2, (scenario+story/w.scenarios+person/2)%3
			a, r := float64(action-1)/2, float64(robot)-0.5
			latent := w.shift + w.within*a + w.between*r + w.interaction*a*r +
				effect(1, "person", person) + effect(1, "person", person, action) +
				effect(0.5, "scenario", scenario) + effect(0.5, "scenario", scenario, action) + effect(0.3, "robot",
				scenario, robot)
			u := random.Float64()
			below, _ := slices.BinarySearch([]float64{-3.5, -2.1, -0.7, 0.7, 2.1, 3.5}, latent+math.Log(u/(1-u)))
			trust.Numbers = append(trust.Numbers, float64(below+1))
			for i, level := range []int{person, scenario, action, robot} {
				labels[i].Texts = append(labels[i].Texts, "n"+strconv.Itoa(level))
			}
		}
	}
	return fit.Frame{Columns: append(labels, trust)}
}

// significant returns the share of studies in which each test gives p < .05. A test that
// is missing counts under "failed".
func (w world) significant(
	t testing.TB, studies int, tests func(fit.Frame) (map[string]*float64, error),
) map[string]float64 {
	t.Helper()
	var group errgroup.Group
	var mu sync.Mutex
	group.SetLimit(runtime.GOMAXPROCS(0))
	shares := map[string]float64{}
	for study := range studies {
		group.Go(func() error {
			ps, err := tests(w.draw(study))
			mu.Lock()
			defer mu.Unlock()
			for name, p := range ps {
				if p == nil {
					shares["failed"] += 1 / float64(studies*len(ps))
				} else if *p < 0.05 {
					shares[name] += 1 / float64(studies)
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	return shares
}

func autoTests(t testing.TB, family string) func(fit.Frame) (map[string]*float64, error) {
	return func(frame fit.Frame) (map[string]*float64, error) {
		r, err := fit.Model(t.Context(), frame, fit.ModelOptions{
			Formula: "trust ~ action * robot", Family: family, AutoRandom: true, FTests: true,
			Means: []string{"action"}, Contrasts: []string{"n2 - n0"},
		})
		if err != nil {
			return nil, err
		}
		ps := map[string]*float64{"contrast": r.Contrasts[0].P}
		for _, test := range r.FTests {
			ps[test.Term] = test.P
		}
		return ps, nil
	}
}

// With 200 studies, a true rate of 5% passes 10% one time in a thousand.
func TestFewScenariosDoNotInflateFalsePositives(t *testing.T) {
	thorough.Only(t)
	const studies, most = 200, 0.1
	small := world{people: 30, scenarios: 4}
	shares := small.significant(t, studies, autoTests(t, "ordinal"))
	for name, share := range shares {
		if share > most {
			t.Errorf("%s is significant in %.3f of null studies", name, share)
		}
	}
	if shares["failed"] > 0.01 {
		t.Errorf("%.3f of the tests are missing", shares["failed"])
	}
	usual := small.significant(t, studies, func(frame fit.Frame) (map[string]*float64, error) {
		r, err := fit.Model(t.Context(), frame, fit.ModelOptions{
			Formula: "trust ~ action * robot + (1 | subject) + (1 | scenario)", Family: "ordinal", Wald: true,
			FTests: true,
		})
		if err != nil {
			return nil, err
		}
		return map[string]*float64{"action": r.FTests[0].P}, nil
	})
	if usual["action"] <= most {
		t.Errorf("intercepts alone give only %.3f, so the generator is too easy", usual["action"])
	}
}

func effectsTests(t testing.TB) func(fit.Frame) (map[string]*float64, error) {
	return func(frame fit.Frame) (map[string]*float64, error) {
		ps := map[string]*float64{}
		for _, by := range []string{"action", "robot"} {
			e, err := fit.Effects(t.Context(), frame, fit.EffectsOptions{Outcome: "trust", By: by, Draws: -1})
			if err != nil {
				return nil, err
			}
			ps[by], ps[by+"-pair"] = e.ANOVA.P, e.Pairs[0].P
		}
		return ps, nil
	}
}

func TestEffectsKeepsItsRateWhenPeopleAndStoriesRepeat(t *testing.T) {
	thorough.Only(t)
	for name, share := range (world{people: 30, scenarios: 6}).significant(t, 200, effectsTests(t)) {
		if share > 0.1 {
			t.Errorf("%s is significant in %.3f of null studies", name, share)
		}
	}
}

// BenchmarkErrorRates is too long for a test. It fails if a rate is outside 3 to 7%.
func BenchmarkErrorRates(b *testing.B) {
	for _, w := range []world{
		{people: 60, scenarios: 4}, {people: 60, scenarios: 6}, {people: 60, scenarios: 10},
		{people: 60, scenarios: 15},
		{people: 30, scenarios: 6}, {people: 60, scenarios: 6, shift: 3.5},
	} {
		b.Run(w.String(), func(b *testing.B) {
			for name, share := range w.significant(b, 1000, autoTests(b, "ordinal")) {
				b.ReportMetric(100*share, name)
				if name != "failed" && math.Abs(share-0.05) > 0.0201 {
					b.Errorf("%s is significant in %.3f of null studies", name, share)
				}
			}
		})
	}
}

// BenchmarkErrorRatesAtTheLimit has the hardest design that is known: few scenarios, each rated very often.
func BenchmarkErrorRatesAtTheLimit(b *testing.B) {
	for name, share := range (world{people: 60, scenarios: 4, crossed: true}).significant(b, 1000,
		autoTests(b, "ordinal")) {
		b.ReportMetric(100*share, name)
	}
}

func BenchmarkErrorRatesOfEffects(b *testing.B) {
	for _, w := range []world{{people: 60, scenarios: 4}, {people: 60, scenarios: 6}, {people: 60, scenarios: 15}} {
		b.Run(w.String(), func(b *testing.B) {
			for name, share := range w.significant(b, 1000, effectsTests(b)) {
				b.ReportMetric(100*share, name)
			}
		})
	}
}

// BenchmarkPowerBesideGaussian gives the ordinal model's power, and its lead over the gaussian one's.
func BenchmarkPowerBesideGaussian(b *testing.B) {
	for _, w := range []world{
		{people: 60, scenarios: 4, within: 1.5, between: 1.2, interaction: 1.8},
		{people: 60, scenarios: 6, within: 1.2, between: 1, interaction: 1.5},
		{people: 60, scenarios: 10, within: 1, between: 0.9, interaction: 1.3},
	} {
		b.Run(w.String(), func(b *testing.B) {
			gaussian := w.significant(b, 300, autoTests(b, "gaussian"))
			for name, share := range w.significant(b, 300, autoTests(b, "ordinal")) {
				b.ReportMetric(100*share, name)
				b.ReportMetric(100*(share-gaussian[name]), name+"-lead")
			}
		})
	}
}

func BenchmarkAutomaticModel(b *testing.B) {
	for seed := 0; b.Loop(); seed++ {
		frame := world{people: 60, scenarios: 15}.draw(seed)
		mustModel(b, frame, fit.ModelOptions{Formula: "trust ~ action * robot", Family: "ordinal", AutoRandom: true})
	}
}
