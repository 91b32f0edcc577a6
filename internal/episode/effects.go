package episode

import (
	"context"
	"fmt"
	"strings"

	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
)

// Futures is how many are played unless the user asks for another number.
const Futures = 1000

// MeanEffects returns a fork's effects over that many futures: on the participant, if the episode has one.
func (e *Episode) MeanEffects(
	ctx context.Context, index int, fork sim.Fork, futures int, seed uint64,
) ([]sim.Effect, error) {
	if e.Them == nil {
		return e.SimulatedEffects(ctx, index, fork, futures, seed)
	}
	return e.EffectsOn(ctx, e.posterior.rater(), index, fork, e.robot, futures, seed)
}

// SimulatedEffects is MeanEffects on the simulated person.
func (e *Episode) SimulatedEffects(
	ctx context.Context, index int, fork sim.Fork, futures int, seed uint64,
) ([]sim.Effect, error) {
	return e.Effects(ctx, index, fork, e.robot, futures, seed)
}

// EffectsBasis says whom the MeanEffects are computed on. It is empty if there is only the simulated person.
func (e *Episode) EffectsBasis() string {
	if e.Them == nil {
		return ""
	}
	var rated []string
	for _, a := range e.Them.Outcomes {
		rated = append(rated, a.Name)
	}
	return "These are effects on this participant, and the intervals include the doubt about them. The reward counts " +
		"their " + words.And(rated) + ", and takes any other outcome from the simulated person."
}

// OnScale returns one of the MeanEffects in the units of the first chart if it is on that outcome, and otherwise
// as it is.
func (e *Episode) OnScale(effect sim.Effect) sim.Effect {
	if lead := e.Series()[0]; e.isOnLead(effect) {
		effect.Original, effect.Branch = lead.Value(effect.Original), lead.Value(effect.Branch)
		effect.Difference *= lead.span()
		effect.Low, effect.High = effect.Low*lead.span(), effect.High*lead.span()
	}
	return effect
}

func (e *Episode) isOnLead(effect sim.Effect) bool {
	name := e.Series()[0].Name
	return e.Person() == nil && (effect.Measure == "final_"+name || effect.Measure == "mean_"+name)
}

// EffectText writes an effect with its interval, in a piece that wrapping keeps whole.
func (e *Episode) EffectText(effect sim.Effect) string {
	name, decimals := strings.ReplaceAll(effect.Measure, "_", " "), 2
	switch {
	case e.isOnLead(effect):
		name, decimals = strings.Replace(name, "final ", "end ", 1), e.Series()[0].Decimals+1
	case effect.Measure == "final_score":
		decimals = 3
	}
	effect = e.OnScale(effect)
	for _, value := range []*float64{&effect.Difference, &effect.Low, &effect.High} {
		if words.Change(*value, decimals) == "" {
			*value = 0 // or it might read -0.00
		}
	}
	text := fmt.Sprintf("%s %+.*f (%.[2]*[4]f to %.[2]*[5]f)", name, decimals, effect.Difference, effect.Low,
		effect.High)
	return strings.ReplaceAll(text, " ", "\u00a0")
}
