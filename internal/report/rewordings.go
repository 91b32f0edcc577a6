package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/study/spec"
)

// describeRewordings says how much of a version's speech came from each language model. It is empty if none did.
func (r *Report) describeRewordings(v *version) (text string) {
	sessions, steps := map[string]int{}, map[string]int{}
	for _, p := range r.people {
		if model := p.Values[spec.WordsModel]; model != "" && p.Study == v.Name && p.Version == v.Number {
			sessions[model]++
			steps[model] += r.rewordedSteps[p.Session]
		}
	}
	for _, model := range slices.Sorted(maps.Keys(sessions)) {
		text += fmt.Sprintf(" In %s, a language model (%s) was to reword the replies that the robot's policy chose. "+
			"Its words were shown at %s, and the scripted words at any others.",
			words.Count(sessions[model], "session"), model, words.Count(steps[model], "step"))
	}
	return text
}
