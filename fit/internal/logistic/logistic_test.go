package logistic

import (
	"math/rand/v2"
	"testing"

	"github.com/demur-lab/demur/fit/internal/derivative"
)

func TestDerivatives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	m := &Model{X: make([][]float64, 2), Precision: []float64{0.3, 2}}
	for range 40 {
		m.X[0], m.X[1] = append(m.X[0], 1), append(m.X[1], random.NormFloat64())
		m.Y, m.Offset = append(m.Y, random.IntN(2)), append(m.Offset, random.NormFloat64())
	}
	for _, x := range [][]float64{{0.4, -1}, {3, 25}} {
		derivative.CheckGradient(t, m, x)
		derivative.CheckHessian(t, m, x)
	}
}

func TestValueInTheTail(t *testing.T) {
	m := &Model{X: [][]float64{{1, 1}}, Y: []int{0, 1}}
	if got := m.Value([]float64{900}); got != 900 {
		t.Errorf("value = %v, want 900", got)
	}
}
