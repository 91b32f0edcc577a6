package eval

import (
	"errors"

	"github.com/demur-lab/demur/sim"
)

// Traces scores recorded episodes, such as those in which people played the robot, as
// Run scores a policy's. Where a step has no probabilities, its action counts as certain.
func Traces(traces []*sim.Trace) (Metrics, error) {
	var t tally
	onPrior, steps := 0, 0
	for _, trace := range traces {
		var sums episodeSums
		for i := range trace.Steps {
			step := &trace.Steps[i]
			_, params := trace.At(i)
			t.bandLow, t.bandHigh = params.Band.Low.Estimate, params.Band.High.Estimate
			t.addStep(&step.Step, refusalProbability(step), &sums)
			settings := trace.SettingsAt(i)
			onPrior, steps = onPrior+bit(settings.Unrated(params, step.Event()) != nil), steps+1
		}
		if len(trace.Steps) > 0 {
			t.addEpisode(&sums)
		}
	}
	if steps == 0 {
		return Metrics{}, errors.New("there is no step to score")
	}
	metrics := t.metrics()
	metrics.PriorShare = float64(onPrior) / float64(steps) // each episode has its own parameter set
	return metrics, nil
}

func refusalProbability(step *sim.TraceStep) (sum float64) {
	if step.Odds == nil || step.Odds.Probabilities == [sim.NumActions]float64{} {
		return float64(bit(step.Action.Refusal()))
	}
	for action, probability := range step.Odds.Probabilities {
		sum += probability * float64(bit(sim.Action(action).Refusal()))
	}
	return sum
}
