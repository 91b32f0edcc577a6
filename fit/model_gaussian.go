package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/demur-lab/demur/fit/internal/design"
)

// fitGaussian is least squares by QR: β = R⁻¹Q′y, with covariance σ²R⁻¹R⁻ᵀ and
// σ² = RSS/(n − p). The log likelihood is −n/2 × (log(2π RSS/n) + 1).
func fitGaussian(ctx context.Context, r *Regression, d *design.Design) error {
	y, err := numericOutcome(d)
	if err != nil {
		return err
	}
	b, err := r.basis(ctx, d)
	if err != nil {
		return err
	}
	n, df := float64(r.N), float64(r.N-len(b.Q))
	if df < 1 {
		return fmt.Errorf("%d rows leave nothing over after %d coefficients: remove terms, or add rows", r.N, len(b.Q))
	}
	scale := design.Normalize(y)
	length := floats.Norm(y, 2)
	gamma := b.Project(y)
	residual := floats.Norm(y, 2)
	if residual < 1e-14*length {
		residual = 0
		r.warn("Perfect fit: the terms give the outcome exactly, so nothing can be tested. Remove any term that was computed from the outcome.")
	}
	sigma := residual / math.Sqrt(df)
	for j, row := range b.Inverse {
		unit := scale / b.Scales[j]
		r.Coefficients = append(r.Coefficients, newTerm(b.Names[j], floats.Dot(row, gamma)*unit, sigma*floats.Norm(row, 2)*unit, df))
	}
	r.Converged, r.Sigma = true, defined(sigma*scale)
	r.setLikelihood(-n*(math.Log(residual)+math.Log(scale)+(math.Log(2*math.Pi/n)+1)/2), len(b.Q)+1)
	return nil
}

// numericOutcome returns a copy of the outcome, with a comparison as 0 or 1.
func numericOutcome(d *design.Design) ([]float64, error) {
	v := &d.Variables[0]
	switch {
	case v.Numbers != nil:
		return slices.Clone(v.Numbers), nil
	case v.Factor:
		return nil, d.Formula.Errorf(v.At, "a gaussian outcome is a number: remove factor(), or use the ordinal family")
	case v.Operator == "":
		return nil, d.Table.NeedNumbers(v.Source)
	}
	y := make([]float64, len(v.Codes))
	for i, code := range v.Codes {
		y[i] = float64(code)
	}
	return y, nil
}
