package mixed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/demur-lab/demur/fit/internal/stats"
)

// working is the linear model that a logit model is like at its mode: that of Breslow and
// Clayton (1993), whose rows have the variances 1/weight.
type working struct {
	*effects
	x       [][]float64
	weights []float64
	// sigmas holds each term's covariance, and steps a small change in each of its variances.
	sigmas []*mat.SymDense
	steps  [][]float64
}

// element is one variance or covariance of a term.
type element struct{ term, r, c int }

// stepShare keeps the differences accurate to about that share.
const stepShare = 1e-3

func newWorking(e *effects, x [][]float64, weights, lambda []float64) *working {
	w := &working{effects: e, x: x, weights: weights}
	for _, b := range e.blocks {
		size, parameter := len(b.z), b.parameter
		root, sigma, steps := mat.NewDense(size, size, nil), mat.NewSymDense(size, nil), make([]float64, size)
		for c := range size {
			for r := c; r < size; r++ {
				root.Set(r, c, lambda[parameter])
				parameter++
			}
		}
		sigma.SymOuterK(1, root)
		for r := range size {
			// A variance acts on the scale of its own size plus the noise in one group's effect.
			steps[r] = stepShare * (sigma.At(r, r) + float64(b.Count)/floats.Sum(weights))
			stats.Add(sigma, r, r, 3*steps[r]) // so that no step leaves it singular
		}
		w.sigmas, w.steps = append(w.sigmas, sigma), append(w.steps, steps)
	}
	return w
}

func (w *working) elements() (elements []element) {
	for term, steps := range w.steps {
		for c := range steps {
			for r := c; r < len(steps); r++ {
				elements = append(elements, element{term, r, c})
			}
		}
	}
	return elements
}

// floors returns how many steps take each variance to 0. A covariance has no floor.
func (w *working) floors(elements []element) []float64 {
	floors := slices.Repeat([]float64{math.Inf(-1)}, len(elements))
	for j, e := range elements {
		if e.r == e.c {
			floors[j] = -w.sigmas[e.term].At(e.r, e.r) / w.steps[e.term][e.r]
		}
	}
	return floors
}

// state is the working model at some variances, where V is the covariance of its rows.
type state struct {
	lambda []float64
	// restriction is ½ log det X′V⁻¹X, and d is D: that plus ½ log det V, up to a constant.
	restriction, d float64
	// covariance is (X′V⁻¹X)⁻¹, or nil if there is none.
	covariance *mat.SymDense
}

// moved returns the state after a step in each of the elements.
func (w *working) moved(elements ...element) state {
	var lambda []float64
	var chol mat.Cholesky
	for term, sigma := range w.sigmas {
		stepped := mat.NewSymDense(sigma.SymmetricDim(), slices.Clone(sigma.RawSymmetric().Data))
		for _, e := range elements {
			if e.term == term {
				stats.Add(stepped, e.r, e.c, math.Sqrt(w.steps[term][e.r]*w.steps[term][e.c]))
			}
		}
		if !chol.Factorize(stepped) {
			return state{}
		}
		for c := range w.steps[term] {
			for r := c; r < len(w.steps[term]); r++ {
				lambda = append(lambda, chol.RawU().At(c, r))
			}
		}
	}
	w.setLambda(lambda)
	logDet, k := w.factorH(w.weights), len(w.x)
	information, along := mat.NewSymDense(k, nil), make([][]float64, k)
	stats.SetGram(information, 0, w.x, w.weights)
	weighted := make([]float64, w.rows)
	for j, column := range w.x {
		along[j] = make([]float64, w.size())
		w.addTransposed(along[j], floats.MulTo(weighted, column, w.weights))
		mode := slices.Clone(along[j])
		w.solve(w.h, mode)
		for i := range j + 1 {
			stats.Add(information, i, j, -floats.Dot(along[i], mode))
		}
	}
	if !chol.Factorize(information) || chol.InverseTo(information) != nil {
		return state{}
	}
	return state{lambda, chol.LogDet() / 2, (logDet + chol.LogDet()) / 2, information}
}
