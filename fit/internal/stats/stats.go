// Package stats holds the scalar functions that the models share.
package stats

import "math"

// Z95 is the normal quantile that gives a two-sided 95% interval.
const Z95 = 1.959963984540054

// Sigmoid is the logistic function 1 / (1 + exp(−x)).
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Density is the derivative of Sigmoid, accurate in both tails.
func Density(x float64) float64 {
	e := math.Exp(-math.Abs(x))
	return e / ((1 + e) * (1 + e))
}

// Logit is the inverse of Sigmoid.
func Logit(p float64) float64 { return math.Log(p / (1 - p)) }

// Softplus is log(1 + exp(x)), without overflow.
func Softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// UnitInterval returns the 95% interval of a value in (0, 1) whose logit has the
// given standard error. The ends stay inside (0, 1) even after rounding.
func UnitInterval(value, logitSE float64) (low, high float64) {
	centre, half := Logit(value), Z95*logitSE
	return max(Sigmoid(centre-half), math.SmallestNonzeroFloat64), min(Sigmoid(centre+half), math.Nextafter(1, 0))
}
