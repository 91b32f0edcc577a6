// Package formula parses R's notation for models (Wilkinson and Rogers 1973).
package formula

import (
	"math/bits"
	"strconv"
	"strings"
)

// Formula is a parsed model.
type Formula struct {
	Text string
	// Variables are in order of first appearance, so the response comes first.
	Variables []Variable
	Intercept bool
	// Terms are in R's order: by degree, then as written.
	Terms  []Term
	Random []Random
	tilde  int // byte offset in Text
}

// WithOutcome returns the text with another column as the outcome, inside the
// same function or comparison if there is one.
func (f *Formula) WithOutcome(column string) string {
	outcome := f.Variables[0]
	if outcome.Value != nil {
		outcome.Value = outcome.Value.replacing(outcome.Column, column)
	}
	outcome.Column = column
	return outcome.String() + " " + f.Text[f.tilde:]
}

// Random is a term such as (1 | g).
type Random struct {
	At        int // byte offset in the text
	Intercept bool
	Slopes    []Term
	// Groups each list the indexes of their variables, as written.
	Groups       [][]int
	Uncorrelated bool // written with ||
}

// Term is a product of variables, as a set: bit i stands for Variables[i].
type Term uint64

// Degree returns the number of variables in the term.
func (t Term) Degree() int { return bits.OnesCount64(uint64(t)) }

// Has reports whether the variable with that index is in the term.
func (t Term) Has(variable int) bool { return t&(1<<variable) != 0 }

// Members returns the indexes of the term's variables, in rising order.
func (t Term) Members() []int {
	var members []int
	for ; t != 0; t &= t - 1 {
		members = append(members, bits.TrailingZeros64(uint64(t)))
	}
	return members
}

// FormatNumber writes a finite number as R does: to 15 digits, and in scientific
// notation only where that is shorter.
func FormatNumber(x float64) string {
	if x == 0 {
		return "0"
	}
	if rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64); err == nil {
		x = rounded
	}
	fixed, scientific := strconv.FormatFloat(x, 'f', -1, 64), strconv.FormatFloat(x, 'e', -1, 64)
	if len(scientific) < len(fixed) {
		return scientific
	}
	return fixed
}

// Label names a term as R does, such as "a:b".
func (f *Formula) Label(t Term) string { return f.Join(t.Members()) }

// Join names the product of the variables with the given indexes.
func (f *Formula) Join(variables []int) string {
	var names []string
	for _, i := range variables {
		names = append(names, f.Variables[i].String())
	}
	return strings.Join(names, ":")
}

// Fixed returns the variables of the fixed terms.
func (f *Formula) Fixed() (used Term) {
	for _, term := range f.Terms {
		used |= term
	}
	return used
}

// Valued returns the variables that serve as more than the names of groups.
func (f *Formula) Valued() Term {
	used := 1 | f.Fixed()
	for _, random := range f.Random {
		for _, term := range random.Slopes {
			used |= term
		}
	}
	return used
}
