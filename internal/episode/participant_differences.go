package episode

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/sim"
)

// Difference is something that sets a participant apart from the sample's people at large.
type Difference struct {
	// Trait is start, rise, fall, level (the mean of all targets), or target. A target is that of the Event, and
	// differs only if it does so beyond their level.
	Trait string `json:"trait"`
	Event string `json:"event,omitempty"`
	// Theirs and Usual are means. All but the two rates are in points.
	Theirs float64 `json:"theirs"`
	Usual  float64 `json:"usual"`
	// Above is the probability that theirs is higher than that of someone drawn from the sample.
	Above float64 `json:"above"`
}

// leastApart is how near to 0 or 1 Above must be. It takes both an unusual value and enough ratings to show it, since
// doubt about them draws Above towards a half.
const leastApart = 0.85

// differencesFrom compares them with others. Of the targets, it takes those of the events that they met.
func (o *ratedOutcome) differencesFrom(others []fit.Individual, all, met []sim.Event) []Difference {
	both := func(trait func(fit.Individual) float64) (values [2][]float64) {
		for side, people := range [][]fit.Individual{o.people, others} {
			for _, person := range people {
				values[side] = append(values[side], trait(person))
			}
		}
		return values
	}
	differences := []Difference{}
	add := func(trait, event string, values [2][]float64, above float64) {
		if max(above, 1-above) >= leastApart {
			differences = append(differences,
				Difference{trait, event, stat.Mean(values[0], nil), stat.Mean(values[1], nil), above})
		}
	}
	compare := func(trait string, values [2][]float64) { add(trait, "", values, chanceAbove(values[0], values[1])) }
	compare("start", both(func(p fit.Individual) float64 { return o.scale.Answer(p.Start) }))
	compare("rise", both(func(p fit.Individual) float64 { return p.Rise }))
	compare("fall", both(func(p fit.Individual) float64 { return p.Fall }))
	levels := both(func(p fit.Individual) (mean float64) {
		for _, event := range all {
			mean += o.scale.Answer(p.Target(event)) / float64(len(all))
		}
		return mean
	})
	compare("level", levels)
	for _, event := range all {
		if slices.Contains(met, event) {
			targets := both(func(p fit.Individual) float64 { return o.scale.Answer(p.Target(event)) })
			beyondLevel := func(side int) []float64 {
				return floats.SubTo(make([]float64, len(levels[side])), targets[side], levels[side])
			}
			// Near an end of the scale, a usual target would otherwise stand out from an unusual level.
			above, beyond := chanceAbove(targets[0], targets[1]), chanceAbove(beyondLevel(0), beyondLevel(1))
			if max(beyond, 1-beyond) >= leastApart && (above > 0.5) == (beyond > 0.5) {
				add("target", event.String(), targets, above)
			}
		}
	}
	return differences
}

// chanceAbove is the share of all pairs in which theirs is the higher, with a tie as a half (Mann and Whitney's U).
func chanceAbove(theirs, others []float64) (chance float64) {
	others = slices.Sorted(slices.Values(others))
	for _, value := range theirs {
		below, _ := slices.BinarySearch(others, value)
		notAbove, _ := slices.BinarySearch(others, math.Nextafter(value, math.Inf(1)))
		chance += float64(below+notAbove) / 2
	}
	return chance / float64(len(theirs)*len(others))
}
