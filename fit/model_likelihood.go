package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/demur-lab/demur/fit/internal/newton"
	"github.com/demur-lab/demur/fit/internal/stats"
	"github.com/demur-lab/demur/fit/internal/table"
)

// likelihood is a model on the logit scale, over an orthonormal basis.
type likelihood interface {
	newton.Objective
	Start() []float64
	// Reach is the most that a step in the parameters moves any row's logit.
	Reach(step []float64) float64
}

// contrast gives a reported term from the parameters x, as weights′x / scale.
type contrast struct {
	name    string
	weights []float64
	scale   float64
}

// Under separation the loss falls like exp(−t) along some direction (Albert and
// Anderson 1984), so each Newton step moves a logit by about 1 however little it
// gains. At a true maximum the step vanishes. The terms that run off are those
// whose standard error is vast beside that of a linear model with unit noise.
const (
	separatedReach     = 0.1
	separatedInflation = 300
)

// maximize fits the model, records how that went, and returns the contrasts.
func (r *Regression) maximize(ctx context.Context, model likelihood, contrasts []contrast) ([]Term, error) {
	s, err := newton.Minimize(ctx, model, model.Start())
	if err != nil {
		return nil, err
	}
	separated := s.Covariance != nil && model.Reach(s.Step) > separatedReach
	var runaways []string
	terms := make([]Term, len(contrasts))
	for i, c := range contrasts {
		se := math.NaN()
		if s.Status == newton.Converged {
			se = math.Sqrt(stats.Variance(c.weights, s.Covariance))
		}
		if separated && se > separatedInflation*floats.Norm(c.weights, 2) {
			runaways, se = append(runaways, c.name), math.NaN()
		}
		terms[i] = newTerm(c.name, floats.Dot(c.weights, s.X)/c.scale, se/c.scale, 0)
	}

	switch {
	case len(runaways) > 0:
		r.warn("Separation: the terms predict some outcomes perfectly, so there is no finite estimate of %s, and the size shown is arbitrary. "+
			"Merge rare levels, remove the term, or collect more ratings.", table.List(runaways))
	case separated || s.Status != newton.Converged:
		r.warn("No convergence: the likelihood has no clear maximum, which separation can cause. Remove terms, or collect more ratings.")
	default:
		r.Converged = true
	}
	r.setLikelihood(-s.Value, len(s.X))
	return terms, nil
}
