package fit

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/demur-lab/demur/fit/internal/live"
	"github.com/demur-lab/demur/sim"
)

// Episode is what happened to someone, and their ratings of one outcome.
type Episode struct {
	Events []sim.Event
	// Ratings holds the one at the start, and then one after each event. Each is from 0 to 1, or NaN if there is none.
	Ratings []float64
}

// Individual is one person whom a participant may be. Every value is from 0 to 1.
type Individual struct {
	Start, Rise, Fall float64
	// targets follow the set's events, whose places all the draws share.
	targets     []float64
	places      map[sim.Event]int
	moods       []float64
	persistence float64
}

// Individuals draws from the posterior of the person who rated an episode, among the people of a set. The draws also
// carry the doubt about the set. With no ratings, they are the set's people at large.
func Individuals(params *sim.Params, outcome string, episode Episode, count int, seed uint64) ([]Individual, error) {
	o, found := params.Outcome(outcome)
	if !found || o.Process == nil {
		return nil, fmt.Errorf("%s has no outcome %.40q that moves from step to step", params.Name, outcome)
	}
	if len(episode.Ratings) != len(episode.Events)+1 {
		return nil, errors.New("an episode needs a rating, or NaN, for its start and for each event")
	}
	events := params.List().Events()
	steps := []live.Step{{Event: live.Begin, Rating: episode.Ratings[0]}}
	for i, event := range episode.Events {
		at := slices.Index(events, event)
		if at < 0 {
			return nil, fmt.Errorf("%s has no event %s", params.Name, event)
		}
		steps = append(steps, live.Step{Event: at, Rating: episode.Ratings[i+1]})
	}
	population := populationOf(params, o)
	doubtModerators(population, params)
	places := map[sim.Event]int{}
	for i, event := range events {
		places[event] = i
	}
	individuals := make([]Individual, count)
	for i, drawn := range population.Individuals(steps, count, rand.New(rand.NewPCG(seed, 0))) {
		individuals[i] = Individual{
			Start: drawn.Values[live.Start], Rise: drawn.Values[live.Rise], Fall: drawn.Values[live.Fall],
			targets: drawn.Values[live.Targets:], places: places,
			moods: drawn.Moods, persistence: population.Persistence,
		}
	}
	return individuals, nil
}

// Target is where one of the set's events pulls them.
func (p *Individual) Target(event sim.Event) float64 { return p.targets[p.places[event]] }

// doubtModerators is for a person whose values of them are unknown.
func doubtModerators(p *live.Population, params *sim.Params) {
	var variances []float64
	for _, m := range params.Moderators() {
		variances = append(variances, m.Variances()...)
	}
	for term, variance := range variances {
		for event := range p.Events {
			p.Doubt[live.Targets+event] += variance * math.Pow(p.Means[p.Shift(term, event)], 2)
		}
	}
}

// States returns where the rule takes them: their start, and their state after each event.
func (p *Individual) States(events []sim.Event) []float64 {
	states := append(make([]float64, 0, 1+len(events)), p.Start)
	for i, event := range events {
		gap, rate := p.Target(event)-states[i], p.Fall
		if gap > 0 {
			rate = p.Rise
		}
		states = append(states, states[i]+rate*gap)
	}
	return states
}

// Curve is States with their moods added, and so is the rating to expect of them. The events need not be those that
// they met: each step keeps the mood that it had, and after the episode's end the last mood fades.
func (p *Individual) Curve(events []sim.Event) []float64 {
	curve, mood := p.States(events), 0.0
	for i := range curve {
		mood *= p.persistence
		if i < len(p.moods) {
			mood = p.moods[i]
		}
		curve[i] = max(0, min(1, curve[i]+mood))
	}
	return curve
}
