package fit_test

import (
	"encoding/csv"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/testkit/reference"
	"github.com/demur-lab/demur/sim"
)

// tastes has two robots, and likes the first's refusal by that much more than the second's.
func tastes(w town, lead float64) town {
	w.robots = []sim.Event{refuses, empathic}
	w.stories[refuses], w.stories[empathic] = 0.6+lead/2, 0.6-lead/2
	w.live[refuses], w.live[empathic] = 0.6+lead/2, 0.6-lead/2
	return w
}

func mustValidate(t testing.TB, params *sim.Params, ratings []fit.Rating) *fit.Validation {
	t.Helper()
	v, err := fit.Validate(t.Context(), params, ratings, 1)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// validations fits 60 people, and scores that on 100 more like them and on 100 of the opposite taste.
func validations(t testing.TB, name string, seed uint64) (alike, opposite *fit.Validation) {
	random := rand.New(rand.NewPCG(seed, 11))
	params := mustParameters(t, tastes(towns()[name], 0.3).rate(random, 60))
	return mustValidate(t, params, tastes(towns()[name], 0.3).rate(random, 100)),
		mustValidate(t, params, tastes(towns()[name], -0.3).rate(random, 100))
}

func TestAFitHoldsOnItsKindOfPeopleAndFailsOnTheOpposite(t *testing.T) {
	thorough.Only(t)
	const studies = 3
	held := 0
	for name := range towns() {
		coverage := 0.0
		for seed := range uint64(studies) {
			alike, opposite := validations(t, name, seed)
			trust, contrast := alike.Outcomes["trust"], opposite.Contrasts[0]
			coverage += *trust.Coverage / studies
			if alike.Holds {
				held++
			}
			if e := trust.RMSE; alike.Participants != 100 || trust.Ratings != 1500 ||
				e.Model > min(e.Prior, e.LastRating) {
				t.Errorf("%s: %+v", name, e)
			}
			if opposite.Holds || contrast.Predicted*contrast.Observed > 0 || contrast.Rows != "live" {
				t.Errorf("%s: opposite tastes give %+v", name, contrast)
			}
		}
		near(t, name+": the coverage", coverage, 0.9, 0.04)
	}
	if held < 4*studies-2 {
		t.Errorf("only %d of %d right fits hold", held, 4*studies)
	}
}

func BenchmarkValidation(b *testing.B) {
	const studies = 50
	for name := range towns() {
		low, high, mean := 1.0, 0.0, 0.0
		var held, within, exposed int
		count := func(of *int, happened bool) {
			if happened {
				*of++
			}
		}
		for seed := range uint64(studies) {
			alike, opposite := validations(b, name, 100+seed)
			coverage, c := *alike.Outcomes["trust"].Coverage, alike.Contrasts[0]
			low, high, mean = min(low, coverage), max(high, coverage), mean+coverage/studies
			count(&held, alike.Holds)
			count(&within, c.Low <= c.Observed && c.Observed <= c.High)
			count(&exposed, !opposite.Holds)
		}
		b.Logf("%s: coverage %.3f (%.3f to %.3f); of %d, %d hold, %d contrasts are in range, and %d opposites are "+
			"exposed",
			name, mean, low, high, studies, held, within, exposed)
	}
}

func TestStoriesAloneCanExposeAFit(t *testing.T) {
	stories := func(lead float64, seed uint64) []fit.Rating {
		return slices.DeleteFunc(tastes(newTown(), lead).rate(rand.New(rand.NewPCG(seed, 12)), 60),
			func(r fit.Rating) bool { return r.Episode != "" })
	}
	v := mustValidate(t, mustParameters(t, stories(0.3, 1)), stories(-0.3, 2))
	trust, c := v.Outcomes["trust"], v.Contrasts[0]
	if v.Holds || !c.Flagged || c.Rows != "stories" || math.Abs(c.Observed+0.3) > 0.1 || trust.RMSE != nil ||
		trust.NotChecked == "" {
		t.Errorf("%+v\n%+v", c, trust)
	}
}

func TestHeldOutPeopleOfRealSeriesAreForecastOrTheCheckSaysNot(t *testing.T) {
	thorough.Only(t)
	for _, name := range []string{"trust_av", "trust_du_real", "trust_du_vr"} {
		file, err := os.Open(reference.Path(t, "ratings/data/"+name+".csv"))
		if err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(file).ReadAll()
		if err := errors.Join(err, file.Close()); err != nil {
			t.Fatal(err)
		}
		var ratings []fit.Rating
		for _, row := range rows[1:] {
			step, _ := strconv.Atoi(row[1])
			trust, _ := strconv.ParseFloat(row[3], 64)
			ratings = append(ratings, fit.Rating{
				Participant: row[0], Episode: "e", Step: step, Values: map[string]float64{"trust": trust},
				Events: map[string][]sim.Event{"0": {harm}, "1": {complies}}[row[2]],
			})
		}
		vocabulary := sim.Vocabulary{Outcomes: []sim.Measure{{Name: "trust", Scale: sim.Scale{High: 1}}}}
		estimation, err := fit.EstimateParameters(t.Context(), ratings, fit.ParameterOptions{Vocabulary: vocabulary})
		if err != nil {
			t.Fatal(err)
		}
		checks, err := estimation.Checks(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		f, p := checks[0].Forecast, &estimation.Params.Trust
		t.Logf("%s: rise %.2f, fall %.2f, %+v", name, p.Rise.Estimate, p.Fall.Estimate, *f)
		beaten := f.Rule > min(f.Beta, f.LastRating) || f.RuleFromFirst > min(f.BetaFromFirst, f.FirstRating)
		if f.Rule > f.LastRating || f.RuleFromFirst > f.FirstRating || beaten != (f.BeatenBy != nil) ||
			checks[0].Calibration != nil {
			t.Errorf("%s: %+v", name, checks[0])
		}
	}
}

func TestAModeratorThatRunsTheOtherWayIsExposed(t *testing.T) {
	rate := func(perAge float64, seed uint64) []fit.Rating {
		w := newTown()
		w.stories[refuses], w.live[refuses], w.perAge = 0.6, 0.6, perAge
		return w.rate(rand.New(rand.NewPCG(seed, 13)), 82)
	}
	params, err := fit.Parameters(t.Context(), rate(0.1, 1), fit.ParameterOptions{Moderators: []string{"age"}})
	if err != nil {
		t.Fatal(err)
	}
	alike, opposite := mustValidate(t, params, rate(0.1, 2)), mustValidate(t, params, rate(-0.1, 3))
	if !alike.Holds || opposite.Holds {
		t.Errorf("it holds on the like: %t, and on the opposite: %t", alike.Holds, opposite.Holds)
	}
}
