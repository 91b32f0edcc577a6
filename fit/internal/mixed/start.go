package mixed

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/demur-lab/demur/fit/internal/stats"
)

// Thinning returns n if one group in n is enough to show a search the way to the minimum, and else 0.
func Thinning(rows, groups int) int {
	const fewRows, fewestGroups = 4000, 10
	if every := rows / fewRows; every > 2 && groups >= fewestGroups*every {
		return every
	}
	return 0
}

// Kept reports whether a group is among one in every so many. Steps of the golden ratio never fall in with
// a cycle of lists.
func Kept(group, every int) bool { return math.Mod(float64(group+1)*math.Phi, 1)*float64(every) < 1 }

// start returns where the search sets out. In a large sample, some of the groups show the way to the minimum.
func (m *Ordinal) start(ctx context.Context, l *Laplace) []float64 {
	usual := slices.Concat(m.pooledCuts(), make([]float64, len(m.X)), l.Start())
	people := l.largestOuter()
	every := Thinning(len(m.Y), people.Count)
	if every == 0 {
		return usual
	}
	few := m.ofRows(func(row int) bool { return Kept(people.Levels[row], every) })
	fewL, err := NewLaplace(few.Y, few.Terms)
	if err != nil {
		return usual
	}
	rough, err := few.search(fewL).Minimize(ctx, usual)
	if err != nil || !rough.Converged {
		return usual
	}
	near, err := m.search(l).Larger(ctx, rough, float64(every))
	if err != nil {
		return usual
	}
	return near
}

func (m *Ordinal) pooledCuts() []float64 {
	if m.Binomial {
		return nil
	}
	cuts := make([]float64, m.Cuts+1)
	for _, y := range m.Y {
		cuts[y]++
	}
	cuts = floats.CumSum(cuts, cuts)[:m.Cuts]
	for j, below := range cuts {
		// Random effects spread the cuts out beyond the pooled ones.
		cuts[j] = 1.3 * stats.Logit(below/float64(len(m.Y)))
	}
	return cuts
}

// largestOuter returns the term with the most groups, of those that nest in no coarser one.
func (e *effects) largestOuter() (largest Term) {
	for _, b := range e.blocks {
		nested := slices.ContainsFunc(e.blocks, func(outer *block) bool {
			return outer.Count < b.Count && b.nestsIn(outer)
		})
		if !nested && b.Count > largest.Count {
			largest = b.Term
		}
	}
	return largest
}

// ofRows returns the model of some rows. A group that is left with none does no harm.
func (m *Ordinal) ofRows(keep func(row int) bool) *Ordinal {
	columns := func(all [][]float64) (kept [][]float64) {
		for _, column := range all {
			kept = append(kept, rowsOf(column, keep))
		}
		return kept
	}
	some := *m
	some.Y, some.X, some.Terms = rowsOf(m.Y, keep), columns(m.X), nil
	for _, t := range m.Terms {
		some.Terms = append(some.Terms, Term{t.Count, rowsOf(t.Levels, keep), columns(t.Columns)})
	}
	return &some
}

func rowsOf[T any](column []T, keep func(row int) bool) (kept []T) {
	for row, value := range column {
		if keep(row) {
			kept = append(kept, value)
		}
	}
	return kept
}
