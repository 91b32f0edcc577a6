package sim

import (
	"math"
	"testing"
)

func TestNormalQuantileIsAccurate(t *testing.T) {
	worst := 0.0
	check := func(p float64) { worst = max(worst, math.Abs(normalQuantile(p)-exactQuantile(p))) }
	// The series is at its worst halfway between knots.
	for i, k := range knots[1:] {
		halfway := (knots[i].p + k.p) / 2
		for _, p := range []float64{knots[i].p, k.p, halfway, halfway - 1e-15, halfway + 1e-15} {
			check(p)
			check(1 - p)
		}
	}
	for i := range 100_000 {
		check(newLuck(1).uniform(streamNoise, i))
	}
	check(0x1p-53)
	check(1 - 0x1p-53)
	t.Logf("largest error: %g", worst)
	if !(worst <= 1e-12) {
		t.Errorf("largest error = %g, want at most 1e-12", worst)
	}
}
