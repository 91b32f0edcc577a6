package leaky

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/demur-lab/demur/fit/internal/newton"
	"github.com/demur-lab/demur/fit/internal/stats"
)

// Fit is a fitted rule.
type Fit struct {
	Rule Rule
	// Settled is false if the search was still moving when it was stopped.
	Settled  bool
	model    *Model
	solution *newton.Solution
}

// Fit minimises the loss. Switching between two rates can give it several minima,
// so the search starts from the prior and from each corner of slow and fast rates.
func (m *Model) Fit(ctx context.Context) (*Fit, error) {
	const slow, fast = 0.05, 0.6
	start := make([]float64, m.Free)
	for j := range start {
		start[j] = stats.Logit(m.Prior[j])
	}
	var best *newton.Solution
	for _, rates := range [...][2]float64{{m.Prior[Rise], m.Prior[Fall]}, {slow, slow}, {slow, fast}, {fast, slow}, {fast, fast}} {
		start[Rise], start[Fall] = stats.Logit(rates[0]), stats.Logit(rates[1])
		s, err := newton.Minimize(ctx, m, start)
		if err != nil {
			return nil, err
		}
		if s.Covariance != nil && (best == nil || s.Value < best.Value) {
			best = s
		}
	}
	if best == nil {
		return nil, errors.New("the ratings do not settle the rates: add series in which the rating both rises and falls")
	}
	// A minimum may lie on a kink, where the state meets a target, so a stall counts.
	return &Fit{Rule: m.rule(best.X), Settled: best.Status != newton.OutOfSteps, model: m, solution: best}, nil
}

// Estimate is a coefficient with its 95% interval.
type Estimate struct {
	Value, Low, High float64
	Ratings          int // how many ratings' predictions depend on it
}

// Estimates describes the free coefficients. Each variance is the larger of the
// model's own, from H⁻¹, and the sandwich G/(G − 1) × H⁻¹ (Σ s s′) H⁻¹ over the
// scores s of G participants (Liang and Zeger 1986), which alone would be too
// small with few of them.
func (f *Fit) Estimates() []Estimate {
	u, bread := f.solution.X, f.solution.Covariance
	estimates := make([]Estimate, len(u))
	meat, score := mat.NewSymDense(len(u), nil), make([]float64, len(u))
	groups, current := 0, 0
	variance := f.model.each(u, func(participant int, residual float64, gradient []float64) {
		if groups == 0 || participant != current {
			addOuter(meat, score)
			clear(score)
			groups, current = groups+1, participant
		}
		floats.AddScaled(score, residual, gradient)
		for j, g := range gradient {
			if g != 0 {
				estimates[j].Ratings++
			}
		}
	})
	addOuter(meat, score)

	for j := range estimates {
		e, v := &estimates[j], bread.At(j, j)
		if groups > 1 {
			sandwich := stats.Variance(mat.Row(nil, j, bread), meat) / (variance * variance)
			v = max(v, sandwich*float64(groups)/float64(groups-1))
		}
		e.Value = f.Rule[j]
		e.Low, e.High = stats.UnitInterval(e.Value, math.Sqrt(v))
	}
	return estimates
}
