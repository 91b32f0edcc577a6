package targets

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/demur-lab/demur/sim"
)

func mix(ifHarm, ifHarmless float64) float64 { return harmShare*ifHarm + (1-harmShare)*ifHarmless }

// tied is the model under the constraint
//
//	c = mean(Untold) − mix(mean(harm), mean(harmless)) = 0,
//
// which fixes Untold's place, the last parameter. Mixing expected ratings, rather
// than logits, is what the trust band and the simulator do.
type tied struct{ free *model }

// withUntold appends the place that meets the constraint.
func withUntold(x []float64) []float64 {
	return append(slices.Clone(x), sim.Thresholds(x[:cuts]).Locate(mix(mean(x, harm), mean(x, harmless))))
}

// linearize returns the full parameters, and there the loss's gradient and c's.
func (t tied) linearize(x []float64) (full, loss, constraint []float64) {
	full = withUntold(x)
	loss = make([]float64, len(full))
	t.free.Gradient(loss, full)
	return full, loss, constraintGradient(full)
}

func constraintGradient(full []float64) []float64 {
	constraint := meanGradient(full, Untold)
	floats.AddScaled(constraint, -harmShare, meanGradient(full, harm))
	floats.AddScaled(constraint, harmShare-1, meanGradient(full, harmless))
	return constraint
}

// alongConstraint sets grad to that of the Lagrangian, loss − λc, with the λ that
// makes its last element 0.
func alongConstraint(grad, loss, constraint []float64) {
	last := len(grad)
	floats.AddScaledTo(grad, loss[:last], -loss[last]/constraint[last], constraint[:last])
}

func (t tied) Value(x []float64) float64 { return t.free.Value(withUntold(x)) }

func (t tied) Gradient(grad, x []float64) {
	_, loss, constraint := t.linearize(x)
	alongConstraint(grad, loss, constraint)
}

// Hessian is the Lagrangian's, projected along the constraint (Nocedal and Wright
// 2006, §12.5).
func (t tied) Hessian(hess *mat.SymDense, x []float64) {
	full, loss, constraint := t.linearize(x)
	last := len(x)
	lambda := loss[last] / constraint[last]
	h := mat.NewSymDense(len(full), nil)
	t.free.Hessian(h, full)
	addMeanHessian(h, -lambda, full, Untold)
	addMeanHessian(h, lambda*harmShare, full, harm)
	addMeanHessian(h, lambda*(1-harmShare), full, harmless)
	for i := range last {
		for j := i; j < last; j++ {
			di, dj := -constraint[i]/constraint[last], -constraint[j]/constraint[last]
			hess.SetSym(i, j, h.At(i, j)+di*h.At(last, j)+dj*h.At(i, last)+di*dj*h.At(last, last))
		}
	}
}

// split returns the target of one outcome of risky compliance, once both prior
// logits are shifted by the amount that gives their mix the value.
func split(prior sim.Outcome, e sim.Event, value float64) float64 {
	t := prior.Thresholds
	logit := func(e sim.Event) float64 { return t.Locate(prior.Targets[e].Estimate) }
	ifHarm, ifHarmless := logit(harm), logit(harmless)
	// Past a shift of 30, a target would round to 0 or 1.
	low, high := -30.0, 30.0
	for range 52 {
		if shift := (low + high) / 2; mix(t.Mean(ifHarm+shift), t.Mean(ifHarmless+shift)) < value {
			low = shift
		} else {
			high = shift
		}
	}
	return t.Mean(logit(e) + (low+high)/2)
}
