package leaky

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/demur-lab/demur/fit/internal/stats"
)

// The prior on the noise is worth two ratings that each miss by a point in
// seven. It keeps the loss finite when a rule fits every rating exactly.
const (
	noiseRatings  = 2
	noiseVariance = 1.0 / 36
)

// Model is least squares with a weak prior. Its parameters u are the logits of
// the first Free coefficients, and with n ratings its loss is
//
//	(n + ν)/2 × log(SSE + νs²) + Σ (u − u₀)² / (2 PriorSD²):
//
// the negative log posterior once a scaled inverse χ² prior (ν, s²) on the noise
// variance is integrated out (Gelman et al. 2013, §3.3).
type Model struct {
	Series  []Series // each participant's must be adjacent
	Mode    Mode
	Prior   Rule
	PriorSD float64
	Free    int // the other coefficients stay at the prior
}

func (m *Model) rule(u []float64) Rule {
	r := slices.Clone(m.Prior)
	for j := range u {
		r[j] = stats.Sigmoid(u[j])
	}
	return r
}

// pull is the derivative of the prior's part of the loss by u[j].
func (m *Model) pull(u []float64, j int) float64 {
	return (u[j] - stats.Logit(m.Prior[j])) / (m.PriorSD * m.PriorSD)
}

func noise(sse float64, n int) float64 {
	return (sse + noiseRatings*noiseVariance) / float64(n+noiseRatings)
}

// each visits every rating with its residual and the prediction's gradient by u,
// and returns the noise variance.
func (m *Model) each(u []float64, visit func(participant int, residual float64, gradient []float64)) float64 {
	r, sse, n := m.rule(u), 0.0, 0
	slope, chain, gradient := make([]float64, len(u)), make([]float64, len(u)), make([]float64, len(u))
	for j := range u {
		chain[j] = stats.Density(u[j])
	}
	for _, s := range m.Series {
		r.walk(s, m.Mode, slope, func(residual float64) {
			sse += residual * residual
			n++
			visit(s.Participant, residual, floats.MulTo(gradient, slope, chain))
		})
	}
	return noise(sse, n)
}

// Value is the loss, up to a constant.
func (m *Model) Value(u []float64) float64 {
	sse, n := m.rule(u).SquaredError(m.Series, m.Mode)
	loss := float64(n+noiseRatings) / 2 * math.Log(noise(sse, n))
	for j := range u {
		z := m.pull(u, j) * m.PriorSD
		loss += z * z / 2
	}
	return loss
}

// Gradient is J′r/σ² plus the prior's pull, for residuals r with Jacobian J.
func (m *Model) Gradient(grad, u []float64) {
	clear(grad)
	variance := m.each(u, func(_ int, residual float64, gradient []float64) { floats.AddScaled(grad, residual, gradient) })
	for j := range grad {
		grad[j] = grad[j]/variance + m.pull(u, j)
	}
}

// Hessian is the Gauss–Newton approximation J′J/σ² plus the prior's precision,
// which is always positive definite. It adds the logit's own curvature where that
// is positive, without which the search crawls towards a target at 0 or 1.
func (m *Model) Hessian(hess *mat.SymDense, u []float64) {
	hess.Zero()
	score := make([]float64, len(u))
	variance := m.each(u, func(_ int, residual float64, gradient []float64) {
		addOuter(hess, gradient)
		floats.AddScaled(score, residual, gradient)
	})
	hess.ScaleSym(1/variance, hess)
	for j := range u {
		curvature := score[j] / variance * (1 - 2*stats.Sigmoid(u[j]))
		stats.Add(hess, j, j, max(0, curvature)+1/(m.PriorSD*m.PriorSD))
	}
}

// addOuter adds vv′. It runs once a rating, where SymRankOne's checks would cost
// more than the sum.
func addOuter(dst *mat.SymDense, v []float64) {
	raw := dst.RawSymmetric()
	for i, x := range v {
		if x != 0 {
			floats.AddScaled(raw.Data[i*raw.Stride+i:i*raw.Stride+len(v)], x, v[i:])
		}
	}
}
