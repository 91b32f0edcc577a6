package ordinal

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/demur-lab/demur/fit/internal/derivative"
)

func TestDerivatives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	m := &Model{Cuts: 3, X: make([][]float64, 2)}
	for i := range 40 {
		m.X[0], m.X[1] = append(m.X[0], random.NormFloat64()), append(m.X[1], random.Float64())
		m.Y, m.Weights = append(m.Y, i%4), append(m.Weights, 2*random.Float64())
	}
	for _, x := range [][]float64{{-1, 0.2, 1.5, 0.7, -0.4}, {-9, -8.9, 12, 25, 3}} {
		derivative.CheckGradient(t, m, x)
		derivative.CheckHessian(t, m, x)
	}
}

func TestValueInTheTail(t *testing.T) {
	// F(801) − F(800) rounds to 0, but is exp(−800)(1 − 1/e) to all digits.
	m := &Model{Cuts: 2, Y: []int{1}}
	if got, want := m.Value([]float64{800, 801}), 800-math.Log(1-1/math.E); math.Abs(got-want) > 1e-10 {
		t.Errorf("value = %v, want %v", got, want)
	}
	if got := m.Value([]float64{1, 0}); !math.IsInf(got, 1) {
		t.Errorf("value with falling thresholds = %v, want +Inf", got)
	}
}
