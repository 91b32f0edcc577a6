package mixed

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Fit is a fitted mixed model.
type Fit struct {
	// Fixed holds an ordinal model's cuts, and then the coefficients of X.
	Fixed []float64
	// Covariance is that of Fixed. It is nil unless the fit Converged.
	Covariance *mat.SymDense
	Converged  bool
	// Variances follow the Terms, and have Parameters free elements in all.
	Variances  []Variance
	Parameters int
	LogLik     float64
}

// OrdinalFit is a fitted ordinal or binomial mixed model.
type OrdinalFit struct {
	Fit
	cuts int
	df   DF
}

// DF is a DF for w′Fixed.
func (f *OrdinalFit) DF(w []float64, contrasts int) float64 {
	if f.cuts > 0 {
		// Together the cuts are minus an intercept.
		w = slices.Concat([]float64{-floats.Sum(w[:f.cuts])}, w[f.cuts:])
	}
	return f.df(w, contrasts)
}

// Ordinal is the model logit P(Y ≤ j) = θ_j − (x′β + random effects).
type Ordinal struct {
	Cuts  int         // one fewer than the categories, each of which must occur
	Y     []int       // from 0 to Cuts
	X     [][]float64 // by column, each of about unit size, with no intercept
	Terms []Term
	// Binomial makes it logit P(Y = 1) = x′β + random effects. Cuts is then ignored,
	// and X holds the intercept if there is one.
	Binomial bool
	// Ridge adds Ridge/2 × the squares of the cuts and β to the loss, and so takes it
	// from LogLik. A tiny one gives a separated model a maximum.
	Ridge float64
}

// cuts is how many of the parameters are cuts.
func (m *Ordinal) cuts() int {
	if m.Binomial {
		return 0
	}
	return m.Cuts
}

// search is for the minimum of F by the cuts, β and λ.
func (m *Ordinal) search(l *Laplace) Search {
	at := Point{Cuts: []float64{0}, Offsets: make([]float64, len(m.Y))}
	by := Point{Cuts: []float64{0}, Offsets: make([]float64, len(m.Y))}
	cuts, fixed := m.cuts(), m.cuts()+len(m.X)
	return Search{Variances: l.parameters, Objective: func(x, gradient []float64) float64 {
		if !m.Binomial {
			at.Cuts, by.Cuts = x[:cuts], gradient[:cuts]
		}
		at.Lambda, by.Lambda = x[fixed:], gradient[fixed:]
		clear(at.Offsets)
		for j, column := range m.X {
			floats.AddScaled(at.Offsets, x[cuts+j], column)
		}
		value := l.Evaluate(at, by)
		for j, column := range m.X {
			gradient[cuts+j] = floats.Dot(column, by.Offsets)
		}
		floats.AddScaled(gradient[:fixed], m.Ridge, x[:fixed])
		return value + m.Ridge/2*floats.Dot(x[:fixed], x[:fixed])
	}}
}

// Fit maximises the Laplace approximation. As in R's clmm and glmer, standard errors
// come from the Hessian of all the parameters together. It does not look for
// separation, under which it may converge on huge standard errors.
func (m *Ordinal) Fit(ctx context.Context) (*OrdinalFit, error) {
	l, err := NewLaplace(m.Y, m.Terms)
	if err != nil {
		return nil, err
	}
	search, fixed := m.search(l), m.cuts()+len(m.X)
	best, err := search.Minimize(ctx, m.start(ctx, l))
	if err != nil {
		return nil, err
	}
	lambda := best.X[fixed:]
	fit := &OrdinalFit{cuts: m.cuts()}
	fit.Fit = Fit{
		Fixed: best.X[:fixed], Converged: best.Converged, Variances: l.variances(lambda, 1), Parameters: l.parameters,
		LogLik: -best.Value,
	}
	if best.Converged && fixed > 0 {
		fit.Covariance = best.Covariance.SliceSym(0, fixed).(*mat.SymDense)
		x := m.X
		if !m.Binomial {
			x = slices.Concat([][]float64{slices.Repeat([]float64{1}, len(m.Y))}, x)
		}
		fit.df = l.DF(x, lambda, func(lambda []float64) float64 {
			return search.Objective(slices.Concat(fit.Fixed, lambda), make([]float64, len(best.X)))
		})
	}
	return fit, nil
}
