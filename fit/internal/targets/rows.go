package targets

import (
	"github.com/demur-lab/demur/fit/internal/mixed"
	"github.com/demur-lab/demur/sim"
)

// The random terms, in the order of Fit.SDs.
const (
	ByParticipant = iota
	ByVignette
	ByInteraction
	NumTerms
)

// minGroups is the fewest groups from which a spread is estimated at all.
const minGroups = 3

// Rows are one outcome's ratings. Participants and vignettes are numbered from 0.
type Rows struct {
	Level                 []sim.Event
	Y                     []int // from 0
	Participant, Vignette []int
}

// Counts tallies the ratings.
func (r *Rows) Counts() *Counts {
	counts := new(Counts)
	for i, level := range r.Level {
		counts[level][r.Y[i]]++
	}
	return counts
}

// terms returns the random terms that the rows can tell apart, and which each is.
// A term needs groups to compare, and a group with two rows to tell it from noise.
func (r *Rows) terms() (terms []mixed.Term, kinds []int) {
	number := func(key func(i int) int) mixed.Term {
		seen, term := map[int]int{}, mixed.Term{Levels: make([]int, len(r.Y))}
		for i := range r.Y {
			if _, ok := seen[key(i)]; !ok {
				seen[key(i)] = len(seen)
			}
			term.Levels[i] = seen[key(i)]
		}
		term.Count = len(seen)
		return term
	}
	events := number(func(i int) int { return int(r.Level[i]) })
	all := [NumTerms]mixed.Term{
		number(func(i int) int { return r.Participant[i] }),
		number(func(i int) int { return r.Vignette[i] }),
		number(func(i int) int { return r.Vignette[i]*levels + int(r.Level[i]) }),
	}
	// Where each event has one vignette, the events absorb both terms. Where each
	// vignette has one event, the two terms are the same.
	cells := all[ByInteraction].Count
	distinct := [NumTerms]bool{true, cells > events.Count, cells > events.Count && cells > all[ByVignette].Count && all[ByVignette].Count >= minGroups}
	for kind, term := range all {
		if distinct[kind] && term.Count >= minGroups && term.Count < len(r.Y) {
			terms, kinds = append(terms, term), append(kinds, kind)
		}
	}
	return terms, kinds
}
