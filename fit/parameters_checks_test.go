package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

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
			ratings = append(ratings, fit.Rating{Participant: fmt.Sprint(person), Vignette: "v", Event: sim.Event(event), Trust: rating})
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
		spread, target = spread+params.Trust.Spread.Estimate/samples, target+params.Trust.Targets[4].Estimate/samples
		predicted, observed = predicted+check.Events[4].Predicted/samples, observed+check.Events[4].Observed/samples
	}
	near(t, "the spread", spread, 1.5, 0.15)
	near(t, "the highest target", target, sim.Thresholds{-3.5, -2.1, -0.7, 0.7, 2.1, 3.5}.Mean(4), 0.01)
	near(t, "its predicted mean", predicted, observed, 0.005)
	if predicted > target-0.015 {
		t.Errorf("the population's mean %.3f is not nearer the middle than the target %.3f", predicted, target)
	}
}
