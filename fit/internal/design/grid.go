package design

import (
	"slices"

	"github.com/demur-lab/demur/fit/internal/formula"
)

// setting fixes one variable in a linear function of the coefficients. A column's
// weight is the product over all variables: of values[level] for those in its
// term, and of absent for the rest. So absent is 1 for a value or an average, and 0
// for a difference or a slope. A number has a level for each of its columns.
type setting struct {
	absent float64
	values []float64
}

// average weighs a factor's levels equally, and holds a number's columns at the values given.
func (v *Variable) average(values ...float64) setting {
	if v.Levels == nil {
		return setting{1, values}
	}
	return setting{1, slices.Repeat([]float64{1 / float64(len(v.Levels))}, len(v.Levels))}
}

func (v *Variable) at(level int) setting {
	s := setting{1, make([]float64, len(v.Levels))}
	s.values[level] = 1
	return s
}

// row returns the weight of each column of the model matrix.
func (d *Design) row(settings []setting) []float64 {
	absent := func(term formula.Term) float64 {
		product := 1.0
		for i, s := range settings {
			if term&(1<<i) == 0 {
				product *= s.absent
			}
		}
		return product
	}
	var row []float64
	if d.Formula.Intercept {
		row = append(row, absent(0))
	}
	for t, parts := range d.code(d.Formula.Intercept, d.Formula.Terms) {
		for k := range width(parts) {
			weight := absent(d.Formula.Terms[t])
			for _, p := range parts {
				sum := 0.0
				for level, value := range settings[p.index].values {
					sum += value * p.entry(level, k%p.width())
				}
				weight, k = weight*sum, k/p.width()
			}
			row = append(row, weight)
		}
	}
	return row
}

// Hypothesis says that Rows × β = 0, with a row for each of a term's columns.
type Hypothesis struct {
	Term  string
	First int // the index of the term's first column
	Rows  [][]float64
	// Slope is true if the term has no factor, so that each row is a slope averaged over the factors.
	Slope bool
}

// Hypotheses returns the type III hypothesis of each fixed term: that it has no
// effect on average over the other factors' levels, with other numbers at zero.
func (d *Design) Hypotheses() []Hypothesis {
	var hypotheses []Hypothesis
	first := 0
	if d.Formula.Intercept {
		first++
	}
	for t, parts := range d.code(d.Formula.Intercept, d.Formula.Terms) {
		h := Hypothesis{Term: d.Formula.Label(d.Formula.Terms[t]), First: first}
		h.Slope = !slices.ContainsFunc(parts, func(p part) bool { return p.Levels != nil })
		settings := make([]setting, len(d.Variables))
		for i := range settings {
			settings[i] = d.Variables[i].average(make([]float64, len(d.Variables[i].columns))...)
		}
		for k := range width(parts) {
			for _, p := range parts {
				settings[p.index] = p.effect(k % p.width())
				k /= p.width()
			}
			h.Rows = append(h.Rows, d.row(settings))
		}
		hypotheses, first = append(hypotheses, h), first+len(h.Rows)
	}
	return hypotheses
}

// effect is what the part's k-th column measures: a slope, a level, or a level
// less the reference.
func (p part) effect(k int) setting {
	if p.Levels == nil {
		slope := setting{0, make([]float64, len(p.columns))}
		slope.values[k] = 1
		return slope
	}
	s := p.at(p.first + k)
	if p.first > 0 {
		s.absent, s.values[0] = 0, -1
	}
	return s
}
