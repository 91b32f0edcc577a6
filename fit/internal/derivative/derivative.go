// Package derivative lets tests check analytic derivatives by finite differences.
package derivative

import (
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/demur-lab/demur/fit/internal/newton"
)

const tolerance = 1e-6

// CheckGradient compares the gradient at x with central differences of the value.
func CheckGradient(t *testing.T, f newton.Objective, x []float64) {
	t.Helper()
	got := make([]float64, len(x))
	f.Gradient(got, x)
	want := fd.Gradient(nil, f.Value, x, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("gradient = %v\nfinite differences give %v", got, want)
	}
}

// CheckHessian compares the Hessian at x with central differences of the gradient.
func CheckHessian(t *testing.T, f newton.Objective, x []float64) {
	t.Helper()
	got, want := mat.NewSymDense(len(x), nil), mat.NewDense(len(x), len(x), nil)
	f.Hessian(got, x)
	fd.Jacobian(want, f.Gradient, x, &fd.JacobianSettings{Formula: fd.Central})
	if !mat.EqualApprox(got, want, tolerance) {
		t.Errorf("Hessian =\n%.4g\nfinite differences give\n%.4g", mat.Formatted(got), mat.Formatted(want))
	}
}
