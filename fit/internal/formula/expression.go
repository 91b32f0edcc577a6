package formula

import (
	"cmp"
	"slices"
)

// What an expression says of the intercept, if anything. The last word wins.
const (
	added   = 1
	removed = -1
)

// expression is the value of part of a formula: distinct terms, in order.
type expression struct {
	terms     []Term
	intercept int
	random    bool
}

func (a expression) onlyTerms() bool { return a.intercept == 0 && !a.random }

func (a expression) plus(b expression) expression {
	return expression{distinct(slices.Concat(a.terms, b.terms)), cmp.Or(b.intercept, a.intercept), a.random || b.random}
}

func (a expression) minus(b expression) expression {
	kept := slices.DeleteFunc(slices.Clone(a.terms), func(t Term) bool { return slices.Contains(b.terms, t) })
	return expression{kept, cmp.Or(-b.intercept, a.intercept), a.random}
}

func (a expression) cross(b expression) expression {
	terms := make([]Term, 0, len(a.terms)*len(b.terms))
	for _, left := range a.terms {
		for _, right := range b.terms {
			terms = append(terms, left|right)
		}
	}
	return expression{terms: distinct(terms)}
}

func (a expression) times(b expression) expression { return a.plus(b).plus(a.cross(b)) }

// within crosses each of a's terms with all of b's variables at once.
func (a expression) within(b expression) expression {
	var all Term
	for _, term := range b.terms {
		all |= term
	}
	return a.cross(expression{terms: []Term{all}})
}

func distinct(terms []Term) []Term {
	seen := make(map[Term]bool)
	return slices.DeleteFunc(terms, func(t Term) bool {
		repeat := seen[t]
		seen[t] = true
		return repeat
	})
}

func byDegree(terms []Term) []Term {
	slices.SortStableFunc(terms, func(a, b Term) int { return a.Degree() - b.Degree() })
	return terms
}
