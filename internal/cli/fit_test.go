package cli

import (
	"math"
	"strings"
	"testing"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
	"github.com/demur-lab/demur/sim"
)

type fitOutput struct {
	DataHash string `json:"data_hash"`
	Params   struct{ Trust, Valence, Arousal sim.Process }
	Checks   []fit.OutcomeCheck
}

func TestAPilotWhoseLiveTargetsAreShrunkIsFlaggedAndItsRatesRecovered(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s, truth := newShell(t), sim.Prior()
	s.run("pilot --participants 1000 --live-slope 0.7 --seed 1")
	var got fitOutput
	s.json(&got, "fit --source simulated")
	for i, pair := range [][2]sim.Process{
		{got.Params.Trust, truth.Trust}, {got.Params.Valence, truth.Valence}, {got.Params.Arousal, truth.Arousal},
	} {
		if c := got.Checks[i].Calibration; !c.Flagged ||
			math.Abs(c.Slope.Estimate-0.7) > 0.1 {
			t.Errorf("%s: %+v", got.Checks[i].Outcome, c)
		}
		wantRates(t, got.Checks[i].Outcome, pair[0], pair[1])
	}

	// The simulator settles at the live target, and not at the vignette's 0.87.
	var script struct{ Steps []struct{ Trust float64 } }
	s.json(&script, "simulate --params 1 --script", s.write("s.csv",
		"episode,persona,risky,risk_estimate,action,violation\n"+
			strings.Repeat("1,balanced,1,0.8,refuse_constructive,0\n", 60)))
	if settled := script.Steps[59].Trust; math.Abs(settled-(0.5+0.7*(5.2/6-0.5))) > 0.03 {
		t.Errorf("trust settles at %.3f", settled)
	}
}

func TestFitIsTheMixedModelAndItsUncertaintyReachesEval(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	s.run("pilot --participants 60 --spread 1.2,0.6,0.6 --seed 1")
	var wald, bootstrapped fitOutput
	s.json(&wald, "fit --source simulated")
	var model struct {
		Random []struct{ SD float64 }
	}
	s.json(&model, "model --source simulated --family ordinal --formula trust~event+(1|participant)+(1|vignette)+(1|"+
		"vignette:event)")
	trust := wald.Params.Trust
	sds := []float64{trust.Spread.Estimate, trust.VignetteSpread.Estimate, trust.InteractionSpread.Estimate}
	for _, random := range model.Random {
		// The fit's prior, half a rating per event, is all that sets them apart.
		if math.Abs(random.SD-sds[0]) > 0.02 && math.Abs(random.SD-sds[1]) > 0.02 && math.Abs(random.SD-sds[2]) > 0.02 {
			t.Errorf("model has the SD %.3f, and fit has %.3f", random.SD, sds)
		}
	}
	if len(model.Random) != 3 || trust.Spread.Low > 1.2 || trust.Spread.High < 1.2 ||
		wald.Checks[0].Calibration.Flagged {
		t.Errorf("%+v", trust)
	}
	if check := wald.Checks[0]; check.ProportionalOdds.Flagged ||
		check.Forecast.Rule >= min(check.Forecast.Beta, check.Forecast.LastRating) {
		t.Errorf("%+v, %+v", check.ProportionalOdds, check.Forecast)
	}

	s.json(&bootstrapped, "fit --source simulated --bootstrap 60")
	ratio := 0.0
	for event, c := range bootstrapped.Params.Trust.Targets {
		ratio += (c.High - c.Low) / (trust.Targets[event].High - trust.Targets[event].Low) /
			float64(len(trust.Targets))
	}
	if ratio < 0.8 || ratio > 1.2 || ratio == 1 || bootstrapped.DataHash != wald.DataHash {
		t.Errorf("bootstrap intervals are %.2f times as wide as Wald's", ratio)
	}
	wantText(t, s.run("fit --show 2 --compare 1"), "Both rest on the same ratings")

	const eval = "eval --params 1 --draws 6 --episodes 200 --json --threads "
	var contest struct {
		Policies []struct {
			PBest     float64 `json:"p_best"`
			Intervals map[string]struct{ Low, High float64 }
		}
	}
	s.json(&contest, eval+"1")
	total := 0.0
	for _, policy := range contest.Policies {
		total += policy.PBest
		if policy.Intervals["mean_trust"].Low >= policy.Intervals["mean_trust"].High {
			t.Errorf("%+v", policy)
		}
	}
	// Later sessions are not part of the fit, so they must not reach its draws.
	before := s.run(eval + "1")
	s.run("pilot --participants 3")
	if len(contest.Policies) != 10 || math.Abs(total-1) > 1e-9 || s.run(eval+"2") != before {
		t.Errorf("the chances add to %g, or the draws changed", total)
	}
	s.fails(2, "needs the ratings behind a fit", "eval --params prior --draws 5")
	s.run("participants erase --yes sim-0001")
	s.fails(1, "was erased", eval+"1")
}
