package mixed

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// crossed draws rows with a slope by one factor, an intercept by another, and their
// interaction. The third result is the latent outcome.
func crossed(seed uint64, rows, first, second int) ([]Term, []float64, []float64) {
	random := rand.New(rand.NewPCG(seed, 1))
	x, latent, effects := make([]float64, rows), make([]float64, rows), make([]float64, 2*first+second)
	for i := range effects {
		effects[i] = random.NormFloat64()
	}
	terms := []Term{{Count: first, Columns: [][]float64{nil, x}}, {Count: second}, {Count: first * second}}
	for i := range rows {
		g, h, u := random.IntN(first), random.IntN(second), random.Float64()
		for j, level := range []int{g, h, g*second + h} {
			terms[j].Levels = append(terms[j].Levels, level)
		}
		x[i] = 1 + random.NormFloat64()
		latent[i] = effects[g] + x[i]*(0.5+0.5*effects[first+g]) + effects[2*first+h] + math.Log(u/(1-u))
	}
	return terms, x, latent
}

func cut(latent []float64, cuts ...float64) []int {
	y := make([]int, len(latent))
	for i, value := range latent {
		y[i], _ = slices.BinarySearch(cuts, value)
	}
	return y
}

func TestSparseAlgebraAgreesWithDense(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		terms, _, weights := crossed(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(3, 60).Draw(t, "rows"),
			rapid.IntRange(1, 9).Draw(t, "g"), rapid.IntRange(1, 9).Draw(t, "h"))
		e, err := newEffects(len(weights), terms[:rapid.IntRange(1, 3).Draw(t, "terms")])
		if err != nil {
			t.Fatal(err)
		}
		e.setLambda([]float64{1, 0.4, 0.8, 1.2, 0.5}[:e.parameters])
		a, h := mat.NewDense(e.rows, e.size(), nil), mat.NewSymDense(e.size(), nil)
		for k, value := range e.a {
			a.Set(k/e.slots, int(e.at[k]), value)
		}
		for j := range e.size() {
			h.SetSym(j, j, 1)
		}
		for i := range weights {
			weights[i] = math.Abs(weights[i])
			h.SymRankOne(h, weights[i], a.RowView(i))
		}
		var inverse, product mat.Dense
		if err := inverse.Inverse(h); err != nil {
			t.Fatal(err)
		}
		product.Mul(a, &inverse)
		logDet, _ := mat.LogDet(h)
		if got := e.factorH(weights); math.Abs(got-logDet) > 1e-9 {
			t.Fatalf("log det is %g, want %g", got, logDet)
		}
		leverage, solved := make([]float64, len(e.a)), mat.Row(nil, 0, a)
		e.leverage(leverage)
		for k, got := range leverage {
			if want := product.At(k/e.slots, int(e.at[k])); math.Abs(got-want) > 1e-9 {
				t.Fatalf("element %d of AH⁻¹ is %g, want %g", k, got, want)
			}
		}
		e.solve(e.h, solved)
		if !floats.EqualApprox(solved, mat.Row(nil, 0, &product), 1e-9) {
			t.Fatal("solve is wrong")
		}
	})
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	terms, x, latent := crossed(1, 200, 8, 5)
	ones, lambda := slices.Repeat([]float64{1}, len(x)), []float64{0.9, -0.3, 0.5, 1.1, 0.4}
	ordinal := &Ordinal{Cuts: 3, Y: cut(latent, -1, 0, 2), X: [][]float64{x}}
	binomial := &Ordinal{Y: cut(latent, 0), X: [][]float64{ones, x}, Binomial: true}
	laplace := func(m *Ordinal) Objective {
		l, _ := NewLaplace(m.Y, terms)
		return m.search(l).Objective
	}
	linear := func(reml bool) Objective {
		p, _ := (&Linear{Y: latent, X: [][]float64{ones, x}, Terms: terms, REML: reml}).profile()
		return p.evaluate
	}
	for name, c := range map[string]struct {
		objective Objective
		fixed     []float64
	}{
		"ordinal":          {laplace(ordinal), []float64{-1.2, 0.1, 1.7, 0.4}},
		"far in the tails": {laplace(ordinal), []float64{-1.2, 0.1, 1.7, 40}},
		"binomial":         {laplace(binomial), []float64{0.2, 0.4}}, "REML": {linear(true), nil},
		"ML": {linear(false), nil},
	} {
		at := slices.Concat(c.fixed, lambda)
		got, scratch := make([]float64, len(at)), make([]float64, len(at))
		c.objective(at, got)
		want := fd.Gradient(nil, func(x []float64) float64 {
			return c.objective(x, scratch)
		}, at, &fd.Settings{Formula: fd.Central, Step: 1e-4})
		if !floats.EqualApprox(got, want, 1e-4) || floats.Norm(got, 2) == 0 {
			t.Errorf("%s: gradient %.6g\nfinite differences %.6g", name, got, want)
		}
	}
}

// With groups of equal size, REML gives the analysis of variance's own estimates.
func TestBalancedGroupsGiveTheTextbookAnswer(t *testing.T) {
	y := []float64{1, 2, 3, 6, 8, 10, 3, 5, 4, 9, 9, 12}
	term := Term{Count: 4, Levels: []int{0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3}}
	fit, err := (&Linear{Y: y, X: [][]float64{slices.Repeat([]float64{1}, 12)}, Terms: []Term{term}, REML: true}).Fit(
		t.Context())
	if err != nil || !fit.Converged {
		t.Fatal(fit, err)
	}
	const within, between = 18.0 / 8, 120.0 / 3 // the mean squares
	got := []float64{
		fit.Fixed[0], fit.Sigma * fit.Sigma, fit.Variances[0].Covariance.At(0, 0), fit.Covariance.At(0, 0),
		fit.DF([]float64{1}),
	}
	if want := []float64{6, within, (between - within) / 3, between / 12, 3}; !floats.EqualApprox(got, want, 1e-4) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSmallAwkwardTablesConverge(t *testing.T) {
	boundaries := 0
	for seed := range uint64(40) {
		terms, x, latent := crossed(seed, 150, 6, 4)
		ordinal, err := (&Ordinal{Cuts: 2, Y: cut(latent, -0.5, 1), X: [][]float64{x}, Terms: terms}).Fit(t.Context())
		if err != nil || !ordinal.Converged {
			t.Fatalf("ordinal, seed %d: %v", seed, err)
		}
		linear, err := (&Linear{
			Y: latent, X: [][]float64{slices.Repeat([]float64{1}, len(x)), x}, Terms: terms, REML: true,
		}).Fit(t.Context())
		if err != nil || !linear.Converged {
			t.Fatalf("linear, seed %d: %v", seed, err)
		}
		if v := ordinal.Variances[2]; v.Boundary && v.Covariance.At(0, 0) == 0 {
			boundaries++
		}
	}
	// The true interaction is 0, so about half the estimates should be.
	if boundaries < 12 {
		t.Errorf("only %d variances at 0", boundaries)
	}
}

func TestALargeSampleStartsNearTheMinimumThatAColdSearchFinds(t *testing.T) {
	terms, x, latent := crossed(2, 12_000, 600, 6)
	m := &Ordinal{Cuts: 3, Y: cut(latent, -1, 0, 2), X: [][]float64{x}, Terms: terms[:2]}
	l, _ := NewLaplace(m.Y, m.Terms)
	cold, err := m.search(l).Minimize(t.Context(), slices.Concat(m.pooledCuts(), []float64{0}, l.Start()))
	if err != nil || !cold.Converged {
		t.Fatal(cold, err)
	}
	start := m.start(t.Context(), l)
	if loss := m.search(l).Objective(start, make([]float64, len(start))); math.Abs(loss-cold.Value) > 1e-4 {
		t.Errorf("the start has the loss %f, and the minimum %f", loss, cold.Value)
	}
}
