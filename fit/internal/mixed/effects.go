// Package mixed fits mixed models with crossed random effects: ordinal and binomial
// ones by the Laplace approximation, and linear ones exactly.
//
// Following Bates, Mächler, Bolker and Walker (2015), the random effects are Λu with
// u standard normal, so a row's linear predictor is x′β + a′u with A = ZΛ. All the
// work is in the sparse matrix H = I + A′WA. Gradients are analytic, and need only
// the elements of H⁻¹ in the pattern of H's own factor.
package mixed

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Term is one random term, such as (1 + x | g). Its covariance is unstructured.
type Term struct {
	// Count is the number of groups, and Levels each row's group, from 0.
	Count  int
	Levels []int
	// Columns are what varies by group. A nil column is the intercept, and no
	// columns at all mean the intercept alone.
	Columns [][]float64
}

// Variance is a fitted random term.
type Variance struct {
	// Covariance is that of a group's effects, in the order of the Columns.
	Covariance *mat.SymDense
	// Boundary is true if it is singular: a variance is 0, or a correlation is ±1.
	Boundary bool
}

// boundary is the size below which a diagonal element of Λ counts as 0.
const boundary = 1e-3

// block is a term, with its place among the effects and the parameters.
type block struct {
	Term
	// z holds the columns made orthogonal, with mean square 1, so that the search
	// does not depend on their units. Columns × back = z.
	z    [][]float64
	back *mat.Dense
	// The first of its effects in u, of its slots in a row of A, and of its part of λ,
	// which is the lower triangle of its Λ by column.
	effect, slot, parameter int
}

// effects is the sparse structure of a model's random effects.
type effects struct {
	*pattern
	blocks                  []*block
	rows, slots, parameters int
	// Each row of A has slots elements: a, in the columns at. pairs gives the place
	// in H of the product of each two of them.
	a         []float64
	at, pairs []int32
	h, hInv   []float64
}

func newEffects(rows int, terms []Term) (*effects, error) {
	e := &effects{rows: rows}
	for _, term := range terms {
		b := &block{Term: term, parameter: e.parameters}
		if err := b.orthogonalize(rows); err != nil {
			return nil, err
		}
		e.blocks, e.parameters = append(e.blocks, b), e.parameters+len(b.z)*(len(b.z)+1)/2
	}
	size := 0
	for _, b := range eliminationOrder(e.blocks) {
		b.effect, b.slot = size, e.slots
		size, e.slots = size+b.Count*len(b.z), e.slots+len(b.z)
	}
	const mostPairs = 200_000_000
	if rows*e.slots*(e.slots+1)/2 > mostPairs {
		return nil, errors.New("the random terms have too many columns for this many rows: drop some random slopes")
	}
	e.a, e.at = make([]float64, rows*e.slots), make([]int32, rows*e.slots)
	below := make([][]int32, size)
	for i := range rows {
		at := e.at[i*e.slots:][:e.slots]
		for _, b := range e.blocks {
			for c := range b.z {
				at[b.slot+c] = int32(b.effect + b.Levels[i]*len(b.z) + c)
			}
		}
		for s, j := range at {
			below[j] = append(below[j], at[s+1:]...)
		}
	}
	var err error
	if e.pattern, err = newPattern(below); err != nil {
		return nil, err
	}
	e.pairs = make([]int32, 0, rows*e.slots*(e.slots+1)/2)
	for i := range rows {
		at := e.at[i*e.slots:][:e.slots]
		for s, j := range at {
			for _, place := range e.places(at[s:]) {
				e.pairs = append(e.pairs, int32(e.start[j]+place))
			}
		}
	}
	e.h, e.hInv = make([]float64, len(e.row)), make([]float64, len(e.row))
	return e, nil
}

// eliminationOrder starts with the largest family of terms that nest in one of them, such as
// participant:action and participant. That leaves only the other families to fill in.
func eliminationOrder(blocks []*block) []*block {
	size := func(b *block) int { return b.Count * len(b.z) }
	families := map[*block]int{}
	for _, outer := range blocks {
		family := slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return !b.nestsIn(outer) })
		total := 0
		for _, b := range family {
			total += size(b)
		}
		for _, b := range family {
			families[b] = max(families[b], total)
		}
	}
	return slices.SortedStableFunc(slices.Values(blocks), func(x, y *block) int {
		return cmp.Or(families[y]-families[x], size(y)-size(x))
	})
}

func (b *block) nestsIn(outer *block) bool {
	within := make([]int, b.Count) // the outer level, from 1
	for row, level := range b.Levels {
		if within[level] != 0 && within[level] != outer.Levels[row]+1 {
			return false
		}
		within[level] = outer.Levels[row] + 1
	}
	return true
}

// orthogonalize is the Gram–Schmidt process. An unstructured covariance gives the
// same model on any basis of its columns.
func (b *block) orthogonalize(rows int) error {
	columns := b.Columns
	if len(columns) == 0 {
		columns = [][]float64{nil}
	}
	b.back = mat.NewDense(len(columns), len(columns), nil)
	for c, column := range columns {
		z, weights := slices.Clone(column), make([]float64, len(columns))
		if z == nil {
			z = slices.Repeat([]float64{1}, rows)
		}
		weights[c] = 1
		before := floats.Norm(z, 2)
		for earlier, other := range b.z {
			share := floats.Dot(z, other) / float64(rows)
			floats.AddScaled(z, -share, other)
			floats.AddScaled(weights, -share, mat.Col(nil, earlier, b.back))
		}
		norm := floats.Norm(z, 2)
		if !(norm > 1e-9*before) {
			return errors.New("a random slope is constant, or repeats another in its term: remove it")
		}
		floats.Scale(math.Sqrt(float64(rows))/norm, z)
		floats.Scale(math.Sqrt(float64(rows))/norm, weights)
		b.z = append(b.z, z)
		b.back.SetCol(c, weights)
	}
	return nil
}

// each visits every element of every Λ: its place in λ, its row and its column.
func (e *effects) each(visit func(b *block, parameter, r, c int)) {
	for _, b := range e.blocks {
		parameter := b.parameter
		for c := range b.z {
			for r := c; r < len(b.z); r++ {
				visit(b, parameter, r, c)
				parameter++
			}
		}
	}
}

// Start returns the λ of uncorrelated effects of a middling size.
func (e *effects) Start() []float64 {
	lambda := make([]float64, e.parameters)
	e.each(func(_ *block, parameter, r, c int) {
		if r == c {
			lambda[parameter] = 0.7
		}
	})
	return lambda
}

func (e *effects) setLambda(lambda []float64) {
	clear(e.a)
	e.each(func(b *block, parameter, r, c int) {
		for i, z := range b.z[r] {
			e.a[i*e.slots+b.slot+c] += z * lambda[parameter]
		}
	})
}

// chain turns derivatives by the elements of A into those by λ.
func (e *effects) chain(byLambda, byA []float64) {
	e.each(func(b *block, parameter, r, c int) {
		sum := 0.0
		for i, z := range b.z[r] {
			sum += z * byA[i*e.slots+b.slot+c]
		}
		byLambda[parameter] = sum
	})
}

// times sets dst to Au.
func (e *effects) times(dst, u []float64) {
	k := 0
	for i := range dst {
		sum := 0.0
		for end := k + e.slots; k < end; k++ {
			sum += e.a[k] * u[e.at[k]]
		}
		dst[i] = sum
	}
}

// addTransposed adds A′x to dst.
func (e *effects) addTransposed(dst, x []float64) {
	k := 0
	for _, value := range x {
		for end := k + e.slots; k < end; k++ {
			dst[e.at[k]] += e.a[k] * value
		}
	}
}

// factorH factors H = I + A′WA, and returns the log of its determinant.
func (e *effects) factorH(weights []float64) float64 {
	clear(e.h)
	for j := range e.size() {
		e.h[e.start[j]] = 1
	}
	pair := 0
	for i, weight := range weights {
		a := e.a[i*e.slots:][:e.slots]
		for s, first := range a {
			for _, second := range a[s:] {
				e.h[e.pairs[pair]] += weight * first * second
				pair++
			}
		}
	}
	return e.factor(e.h)
}

// leverage sets dst to the elements of AH⁻¹ that lie where A's do.
func (e *effects) leverage(dst []float64) {
	e.invert(e.h, e.hInv)
	clear(dst)
	pair := 0
	for i := range e.rows {
		a, out := e.a[i*e.slots:][:e.slots], dst[i*e.slots:][:e.slots]
		for s := range a {
			out[s] += e.hInv[e.pairs[pair]] * a[s]
			pair++
			for t := s + 1; t < len(a); t++ {
				z := e.hInv[e.pairs[pair]]
				out[s], out[t] = out[s]+z*a[t], out[t]+z*a[s]
				pair++
			}
		}
	}
}

// variances returns each term's covariance, scale² ΛΛ′, on its own columns.
func (e *effects) variances(lambda []float64, scale float64) []Variance {
	factors := map[*block]*mat.Dense{}
	singular := map[*block]bool{}
	e.each(func(b *block, parameter, r, c int) {
		if factors[b] == nil {
			factors[b] = mat.NewDense(len(b.z), len(b.z), nil)
		}
		if value := lambda[parameter]; math.Abs(value) >= boundary || r != c && math.Abs(value) >= boundary/100 {
			factors[b].Set(r, c, scale*value)
		} else if r == c {
			singular[b] = true
		}
	})
	variances := make([]Variance, len(e.blocks))
	for i, b := range e.blocks {
		var root mat.Dense
		root.Mul(b.back, factors[b])
		variances[i] = Variance{mat.NewSymDense(len(b.z), nil), singular[b]}
		variances[i].Covariance.SymOuterK(1, &root)
	}
	return variances
}
