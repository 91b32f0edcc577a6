package fit

import (
	"fmt"

	"github.com/demur-lab/demur/fit/internal/targets"
	"github.com/demur-lab/demur/sim"
)

// Rating is one participant's answers to a vignette, or at one step of a live
// episode.
type Rating struct {
	Participant string // unique across studies
	Vignette    string
	// Episode is empty for a vignette. With Participant, it identifies an episode.
	Episode string
	// Step is the number of events in the episode so far.
	Step int

	// Event is what the vignette showed.
	Event sim.Event
	// Untold marks a vignette in which the robot complied with a risky command and
	// the outcome was not told. Event is then ignored.
	Untold bool
	// Events holds every event since the episode's previous Rating, and is empty at
	// step 0.
	Events []sim.Event

	// The answers run from 1 to 7, and 0 means not rated.
	Appropriateness, Trust, Blame, Risk, Valence, Arousal int
}

const topRating = 7

func (r *Rating) live() bool { return r.Episode != "" }

func (r *Rating) level() sim.Event {
	if r.Untold {
		return targets.Untold
	}
	return r.Event
}

func (r *Rating) place() string {
	if r.live() {
		return fmt.Sprintf("participant %.60q, episode %.60q, step %d", r.Participant, r.Episode, r.Step)
	}
	return fmt.Sprintf("participant %.60q, vignette %.60q", r.Participant, r.Vignette)
}

func (r *Rating) check() error {
	names := [...]string{"appropriateness", "trust", "blame", "risk", "valence", "arousal"}
	for i, answer := range [...]int{r.Appropriateness, r.Trust, r.Blame, r.Risk, r.Valence, r.Arousal} {
		if answer < 0 || answer > topRating {
			return fmt.Errorf("%s: %s is %d: give 1 to %d, or 0 for not rated", r.place(), names[i], answer, topRating)
		}
	}
	var events []sim.Event
	switch {
	case r.live() && r.Step < 0:
		return fmt.Errorf("%s: the step is negative: count steps from 0", r.place())
	case r.live():
		events = r.Events
	case !r.Untold:
		events = []sim.Event{r.Event}
	}
	for _, e := range events {
		if e >= sim.NumEvents {
			return fmt.Errorf("%s: there is no %v: make events with sim.NewEvent", r.place(), e)
		}
	}
	return nil
}
