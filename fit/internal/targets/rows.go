package targets

import (
	"context"

	"github.com/demur-lab/demur/fit/internal/design"
	"github.com/demur-lab/demur/fit/internal/mixed"
)

// The random terms, in the order of Fit.SDs.
const (
	ByParticipant = iota
	ByVignette
	ByInteraction // vignette:event
	ByPreference  // participant:event
	ByPairing     // participant:vignette
	NumTerms
)

// minGroups is the fewest groups from which a spread is estimated at all.
const minGroups = 3

// Rows are one outcome's ratings. Participants and vignettes are numbered from 0.
type Rows struct {
	Level                 []Level
	Y                     []int // from 0
	Participant, Vignette []int
	// Moderators holds each of their terms.
	Moderators []Moderator
}

func (r *Rows) count(cuts int) Counts {
	counts := Counts{}
	for i, level := range r.Level {
		if counts[level] == nil {
			counts[level] = make([]int, cuts+1)
		}
		counts[level][r.Y[i]]++
	}
	return counts
}

// kindOf gives each term of design.OneFactor its place.
var kindOf = map[string]int{
	design.People:                           ByParticipant,
	design.Stories:                          ByVignette,
	design.Stories + ":" + design.Condition: ByInteraction,
	design.People + ":" + design.Condition:  ByPreference,
	design.People + ":" + design.Stories:    ByPairing,
}

// terms returns the random terms that the rows call for, and which each is.
func (r *Rows) terms(ctx context.Context, l *layout) (terms []mixed.Term, kinds []int, err error) {
	if len(r.Y) == 0 {
		return nil, nil, nil
	}
	events := make([]int, len(r.Level))
	for i, level := range r.Level {
		events[i] = l.places[level] - l.cuts
	}
	called, err := design.OneFactor(ctx, events, r.Participant, r.Vignette)
	for _, term := range called {
		if term.Count >= minGroups {
			terms = append(terms, mixed.Term{Count: term.Count, Levels: term.Levels})
			kinds = append(kinds, kindOf[term.Name()])
		}
	}
	return terms, kinds, err
}

// ofSomePeople returns the rows of about one participant in every so many.
func (r *Rows) ofSomePeople(every int) *Rows {
	some := new(Rows)
	for _, m := range r.Moderators {
		some.Moderators = append(some.Moderators, Moderator{Term: m.Term})
	}
	for i, participant := range r.Participant {
		if !mixed.Kept(participant, every) {
			continue
		}
		some.Level, some.Y = append(some.Level, r.Level[i]), append(some.Y, r.Y[i])
		some.Participant, some.Vignette = append(some.Participant, participant), append(some.Vignette, r.Vignette[i])
		for t, m := range r.Moderators {
			some.Moderators[t].Values = append(some.Moderators[t].Values, m.Values[i])
		}
	}
	return some
}
