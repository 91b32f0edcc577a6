// Package ordinal is the likelihood of the cumulative-logit model
// logit P(Y ≤ j) = θ_j − x′β (McCullagh 1980).
package ordinal

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/demur-lab/demur/fit/internal/stats"
)

// Model is the negative log likelihood of the parameters (θ, β), which is convex
// (Pratt 1981). With F the logistic function, a = θ_{y−1} − x′β and b = θ_y − x′β,
// a row's probability F(b) − F(a) is taken as F(b) F(−a) (1 − exp(a − b)), which
// loses no digits in the tails.
type Model struct {
	Cuts    int         // one fewer than the categories, each of which must occur
	X       [][]float64 // by column, with no intercept
	Y       []int       // from 0 to Cuts
	Weights []float64   // nil for all 1
}

// Start returns the maximum of the likelihood at β = 0.
func (m *Model) Start() []float64 {
	below := make([]float64, m.Cuts+1)
	for i, y := range m.Y {
		below[y] += m.weight(i)
	}
	floats.CumSum(below, below)
	start := make([]float64, m.Cuts+len(m.X))
	for j := range m.Cuts {
		start[j] = stats.Logit(below[j] / below[m.Cuts])
	}
	return start
}

func (m *Model) weight(row int) float64 {
	if m.Weights == nil {
		return 1
	}
	return m.Weights[row]
}

// each visits every row with its category, weight, a and b. The outer categories
// have an infinite a or b, at which every formula here takes its limit.
func (m *Model) each(x []float64, visit func(row, y int, w, a, b float64)) {
	for i, eta := range stats.Predict(len(m.Y), m.X, x[m.Cuts:]) {
		y, a, b := m.Y[i], math.Inf(-1), math.Inf(1)
		if y > 0 {
			a = x[y-1] - eta
		}
		if y < m.Cuts {
			b = x[y] - eta
		}
		visit(i, y, m.weight(i), a, b)
	}
}

// gaps returns θ_y − θ_{y−1} for each category, mapped through f.
func (m *Model) gaps(x []float64, f func(gap float64) float64) []float64 {
	values := make([]float64, m.Cuts+1)
	for y := 1; y < m.Cuts; y++ {
		values[y] = f(x[y] - x[y-1])
	}
	return values
}

// repulsion is h = 1 / (exp(b − a) − 1), the derivative of log(1 − exp(a − b)) by b.
func repulsion(gap float64) float64 { return 1 / math.Expm1(gap) }

// Value is +Inf unless the thresholds rise.
func (m *Model) Value(x []float64) float64 {
	for y := 1; y < m.Cuts; y++ {
		if !(x[y] > x[y-1]) {
			return math.Inf(1)
		}
	}
	logWidth := m.gaps(x, func(gap float64) float64 { return math.Log(-math.Expm1(-gap)) })
	sum := 0.0
	m.each(x, func(_, y int, w, a, b float64) { sum += w * (stats.Softplus(a) + stats.Softplus(-b) - logWidth[y]) })
	return sum
}

// Gradient uses ∂/∂a = F(a) + h and ∂/∂b = −F(−b) − h.
func (m *Model) Gradient(grad, x []float64) {
	clear(grad)
	h, byEta := m.gaps(x, repulsion), make([]float64, len(m.Y))
	m.each(x, func(row, y int, w, a, b float64) {
		below, above := stats.Sigmoid(a), stats.Sigmoid(-b)
		if y > 0 {
			grad[y-1] += w * (below + h[y])
		}
		if y < m.Cuts {
			grad[y] -= w * (above + h[y])
		}
		byEta[row] = w * (above - below)
	})
	for j, column := range m.X {
		grad[m.Cuts+j] = floats.Dot(column, byEta)
	}
}

// Hessian uses ∂²/∂a² = F′(a) + c, ∂²/∂b² = F′(b) + c and ∂²/∂a∂b = −c, where
// c = h(1 + h).
func (m *Model) Hessian(hess *mat.SymDense, x []float64) {
	hess.Zero()
	h, byEta := m.gaps(x, repulsion), make([]float64, len(m.Y))
	addCut := func(row, cut int, density, c float64) {
		stats.Add(hess, cut, cut, density+c)
		for j, column := range m.X {
			stats.Add(hess, cut, m.Cuts+j, -density*column[row])
		}
		byEta[row] += density
	}
	m.each(x, func(row, y int, w, a, b float64) {
		c := w * h[y] * (1 + h[y])
		if y > 0 {
			addCut(row, y-1, w*stats.Density(a), c)
		}
		if y < m.Cuts {
			addCut(row, y, w*stats.Density(b), c)
		}
		if y > 0 && y < m.Cuts {
			stats.Add(hess, y-1, y, -c)
		}
	})
	stats.SetGram(hess, m.Cuts, m.X, byEta)
}

// Reach returns the most that a step in the parameters moves any row's a or b.
func (m *Model) Reach(step []float64) float64 {
	most := 0.0
	m.each(step, func(_, _ int, _, a, b float64) {
		for _, move := range [...]float64{a, b} {
			if stats.Finite(move) {
				most = max(most, math.Abs(move))
			}
		}
	})
	return most
}
