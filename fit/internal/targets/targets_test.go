package targets

import (
	"math/rand/v2"
	"testing"

	"github.com/demur-lab/demur/fit/internal/derivative"
	"github.com/demur-lab/demur/sim"
)

func TestDerivatives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var counts Counts
	for range 200 {
		counts[random.IntN(levels)][random.IntN(cuts+1)]++
	}
	m := newModel(&counts, sim.Prior().Trust.Outcome)
	x := []float64{-3, -1.5, -0.2, 0.5, 1.9, 3.4}
	for range levels {
		x = append(x, 1.5*random.NormFloat64())
	}
	derivative.CheckGradient(t, m, x)
	derivative.CheckHessian(t, m, x)
	derivative.CheckGradient(t, tied{m}, x[:place(Untold)])
	derivative.CheckHessian(t, tied{m}, x[:place(Untold)])
}

// Lopsided and contradictory counts are where a search is likeliest to fail.
func TestAnyCountsFit(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var counts Counts
		for range 1 + random.IntN(8) {
			level := []sim.Event{harm, harmless, Untold, sim.Event(random.IntN(levels))}[random.IntN(4)]
			counts[level][random.IntN(cuts+1)] += []int{1, 3, 40, 1000, 100_000}[random.IntN(5)]
		}
		fit, err := pooled(t.Context(), &counts, sim.Prior().Trust.Outcome)
		if err != nil {
			t.Errorf("seed %d: %v\n%v", seed, err, counts)
			continue
		}
		for e, c := range fit.Targets {
			if c.Source == sim.FromRatings && !(0 < c.Low && c.Low <= c.Estimate && c.Estimate <= c.High && c.High < 1) {
				t.Errorf("seed %d: %v = %+v\n%v", seed, e, c, counts)
			}
		}
	}
}
