package design

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/demur-lab/demur/fit/internal/formula"
	"github.com/demur-lab/demur/fit/internal/table"
)

// A term's covariance has columns²/2 parameters.
const maxRandomColumns = 12

// Random is a set of effects that vary together between the levels of a group.
type Random struct {
	At     int // byte offset in the formula
	Group  string
	Count  int   // of levels
	Levels []int // each row's, numbered by first appearance
	// Columns are the effects, each divided by its entry in the basis's Scales.
	Columns [][]float64
	*Basis
}

// Random returns the formula's random terms: one for each group, and under || one
// for each column too.
func (d *Design) Random(ctx context.Context) ([]Random, error) {
	var terms []Random
	for _, written := range d.Formula.Random {
		sets, err := d.randomEffects(ctx, written)
		if err != nil {
			return nil, err
		}
		for _, group := range written.Groups {
			count, levels := d.group(group)
			for _, r := range sets {
				r.Group, r.Count, r.Levels = d.Formula.Join(group), count, levels
				terms = append(terms, r)
			}
		}
	}
	return terms, nil
}

// randomEffects returns what is left of the bar, without the group.
func (d *Design) randomEffects(ctx context.Context, written formula.Random) ([]Random, error) {
	columns, err := d.matrix(written.Intercept, written.Slopes)
	if err != nil {
		return nil, err
	}
	if len(columns) > maxRandomColumns {
		return nil, d.Formula.Errorf(written.At, "this term has %d effects for each group, over the limit of %d: for a factor with many levels, write (1 | group/factor)",
			len(columns), maxRandomColumns)
	}
	size := len(columns)
	if written.Uncorrelated {
		size = 1
	}
	var sets []Random
	for together := range slices.Chunk(columns, size) {
		r := Random{At: written.At}
		for _, column := range together {
			values := slices.Clone(column.Values)
			Normalize(values)
			r.Columns = append(r.Columns, values)
		}
		if r.Basis, err = Orthonormalize(ctx, together); err != nil {
			return nil, err
		}
		if len(r.Aliased) > 0 {
			return nil, d.Formula.Errorf(written.At, "the random slope of %s is zero, or follows from the others in its term: remove it", table.List(r.Aliased))
		}
		sets = append(sets, r)
	}
	return sets, nil
}

// group numbers the combinations of the variables' values that occur.
func (d *Design) group(variables []int) (count int, levels []int) {
	levels = make([]int, len(d.Rows))
	for _, i := range variables {
		codes := d.Variables[i].Codes
		if codes == nil {
			_, codes = d.Variables[i].Source.Levels(d.Rows, formula.FormatNumber)
		}
		seen := make(map[[2]int]int)
		for row, code := range codes {
			key := [2]int{levels[row], code}
			level, ok := seen[key]
			if !ok {
				level = len(seen)
				seen[key] = level
			}
			levels[row] = level
		}
		count = len(seen)
	}
	return count, levels
}

// Constant reports whether the values, one for each row, are the same throughout
// each level.
func (r Random) Constant(values []float64) bool {
	tolerance := roundingTolerance * floats.Norm(values, math.Inf(1))
	first := make([]float64, 0, r.Count)
	for row, level := range r.Levels {
		if level == len(first) {
			first = append(first, values[row])
		} else if math.Abs(values[row]-first[level]) > tolerance {
			return false
		}
	}
	return true
}

// Within reports whether the fixed columns b already give every level its own
// value of the term's first effect.
func (r Random) Within(b *Basis) bool {
	if r.Count > len(b.Q) {
		return false
	}
	v := make([]float64, len(r.Levels))
	for level := range r.Count {
		for row := range v {
			if v[row] = 0; r.Levels[row] == level {
				v[row] = r.Q[0][row]
			}
		}
		if !b.Spans(v) {
			return false
		}
	}
	return true
}
