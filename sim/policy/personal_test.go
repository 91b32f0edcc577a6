package policy

import (
	"math"
	"testing"

	"github.com/demur-lab/demur/sim"
)

// blinded hides the person's state, and leaves their ratings.
type blinded struct {
	sim.Policy
	env      *sim.Env
	outcomes []sim.NamedOutcome
}

func (b blinded) Decide(o *sim.Observation) (sim.Decision, error) {
	ratings := map[string]float64{}
	for _, outcome := range b.outcomes {
		if rating, given := o.Rating(outcome); given {
			ratings[outcome.Name] = rating
		}
	}
	b.env.Reset(0)
	b.env.Hear(ratings)
	blind := *b.env.Observation()
	blind.State, blind.RiskEstimate, blind.Steps = sim.State{}, o.RiskEstimate, o.Steps
	blind.LastAction, blind.LastViolation = o.LastAction, o.LastViolation
	return b.Policy.Decide(&blind)
}

func TestPersonalGoesByNoisyRatingsAndNotByTheState(t *testing.T) {
	params := sim.Prior()
	settings := sim.SettingsFor(params)
	env, _ := sim.NewEnv(params, settings)
	robot, err := Under(settings)("personal", params)
	if err != nil {
		t.Fatal(err)
	}
	squares, count := 0.0, 0.0
	for seed := range uint64(20) {
		seeing, _ := env.Run(seed, "personal", robot)
		other, _ := sim.NewEnv(params, settings)
		blind, _ := env.Run(seed, "personal", blinded{robot, other, params.Outcomes()})
		for i, step := range seeing.Steps {
			heard := step.Belief.Heard["trust"]
			if step.Action != blind.Steps[i].Action || heard != math.Round(heard) {
				t.Fatalf("step %d: %s and %s, after hearing %g", i+1, step.Action, blind.Steps[i].Action, heard)
			}
			miss := sim.SevenPoints.Unit(heard) - seeing.After(i).Trust
			squares, count = squares+miss*miss, count+1
		}
	}
	// The prior's error and mood come to 0.105, and rounding adds a little.
	if sd := math.Sqrt(squares / count); sd < 0.1 || sd > 0.13 {
		t.Errorf("ratings miss the state by %.3f", sd)
	}
}
