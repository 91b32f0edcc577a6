package fit_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/sim"
)

// checkOf fits 200 people who differ, and whose ratings of the first event are that many
// times as scattered as those of the others.
func checkOf(t *testing.T, seed uint64, scatter float64) (fit.OutcomeCheck, *sim.Params) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 3))
	var ratings []fit.Rating
	for person := range 200 {
		offset := 1.5 * random.NormFloat64()
		for event := range 5 {
			u := random.Float64()
			noise := math.Log(u/(1-u)) * []float64{scatter, 1, 1, 1, 1}[event]
			rating := int(min(7, max(1, math.Round(4+(float64(event)+offset+noise)/1.4))))
			ratings = append(ratings, fit.Rating{
				Participant: fmt.Sprint(person), Vignette: "v", Event: events[event], Trust: rating,
			})
		}
	}
	estimation, err := fit.EstimateParameters(t.Context(), ratings, fit.ParameterOptions{})
	if err != nil {
		t.Fatal(err)
	}
	checks, err := estimation.Checks(t.Context())
	if err != nil || len(checks) != 1 {
		t.Fatal(checks, err)
	}
	return checks[0], estimation.Params
}

func TestProportionalOddsIsFlaggedOnlyWhereItFails(t *testing.T) {
	falseAlarms := 0
	for seed := range uint64(20) {
		if check, _ := checkOf(t, seed, 1); check.ProportionalOdds.Flagged {
			falseAlarms++
		}
	}
	if check, _ := checkOf(t, 0, 3); !check.ProportionalOdds.Flagged || falseAlarms > 1 {
		t.Errorf("%d false alarms in 20; with one polarising event, %+v", falseAlarms, check.ProportionalOdds)
	}
}

func TestPredictionsAreForThePopulationAndTargetsForItsMiddle(t *testing.T) {
	const samples = 20
	var spread, target, predicted, observed float64
	for seed := range uint64(samples) {
		check, params := checkOf(t, seed, 1)
		spread, target = spread+params.Trust.Spread.Estimate/samples,
			target+params.Trust.Targets[events[4]].Estimate/samples
		predicted, observed = predicted+check.Events[4].Predicted/samples, observed+check.Events[4].Observed/samples
	}
	near(t, "the spread", spread, 1.5, 0.15)
	near(t, "the highest target", target, sim.Thresholds{-3.5, -2.1, -0.7, 0.7, 2.1, 3.5}.Mean(4), 0.01)
	near(t, "its predicted mean", predicted, observed, 0.005)
	if predicted > target-0.015 {
		t.Errorf("the population's mean %.3f is not nearer the middle than the target %.3f", predicted, target)
	}
}

// Small tables are where a mixed model goes wrong: people who repeat one answer,
// vignettes seen once, outcomes that were not told.
func TestAnySmallStudyGivesAUsableSetAndDraws(t *testing.T) {
	thorough.Only(t)
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 9))
		people := 1 + random.IntN(9)
		vignettes := 1 + random.IntN(8)
		events := 1 + random.IntN(5)
		noise := []float64{0, 0.3, 2}[seed%3]
		var ratings []fit.Rating
		for person := range people {
			offset := float64(seed%2) * 2 * random.NormFloat64()
			rate := func(level int) int {
				return int(min(7, max(1, math.Round(float64(level)+offset+noise*random.NormFloat64()))))
			}
			for range 1 + random.IntN(8) {
				event := 7 + random.IntN(events)
				ratings = append(ratings, fit.Rating{
					Participant: fmt.Sprint(person), Vignette: fmt.Sprint(random.IntN(vignettes)),
					Event:  sim.Seven.Events()[event],
					Untold: event == 7 && seed%4 == 0, Trust: rate(2 * (event - 7)),
				})
			}
			ratings = append(ratings, fit.Rating{
				Participant: fmt.Sprint(person), Episode: "e", Step: 2,
				Events: []sim.Event{harmless, sim.RefuseExplain.Risky()}, Trust: rate(4),
			})
		}
		estimation, err := fit.EstimateParameters(t.Context(), ratings, fit.ParameterOptions{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		checks, err := estimation.Checks(t.Context())
		if _, encoding := json.Marshal(checks); err != nil || encoding != nil {
			t.Fatalf("seed %d: checks: %v, %v", seed, err, encoding)
		}
		draws, err := estimation.Bootstrap(t.Context(), fit.BootstrapOptions{Draws: 3, Seed: seed})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, params := range append(draws, estimation.Params, estimation.WithIntervals(draws)) {
			if _, err := sim.NewEnv(params, sim.DefaultSettings()); err != nil || params.Write(io.Discard) != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		for _, event := range checks[0].Events {
			// Where people differ, an event's few raters need not be like the population.
			if seed%2 == 0 && event.Ratings >= 8 && math.Abs(event.Predicted-event.Observed) > 0.12 {
				t.Errorf("seed %d: %+v", seed, event)
			}
		}
	}
}

func TestThreadsDoNotChangeTheDraws(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	estimation, err := fit.EstimateParameters(t.Context(), newPopulation(random, 0.1, 0.14, 0.31).rate(random, 12),
		fit.ParameterOptions{})
	if err != nil {
		t.Fatal(err)
	}
	before := encode(t, estimation.Params)
	var encoded []string
	for _, threads := range []int{1, 4} {
		draws, err := estimation.Bootstrap(t.Context(), fit.BootstrapOptions{Draws: 6, Seed: 1, Threads: threads})
		if err != nil || draws[0].Trust.Rise == draws[1].Trust.Rise || draws[0].Gate == draws[1].Gate {
			t.Fatalf("the draws do not vary: %v", err)
		}
		estimation.WithIntervals(draws)
		encoded = append(encoded, encode(t, draws))
	}
	if encoded[0] != encoded[1] || encode(t, estimation.Params) != before {
		t.Error("the threads changed the draws, or the bootstrap changed the fit")
	}
}
