package sim

import "math"

// The quantile is tabulated at 128 evenly spaced knots in each halving of the
// lower tail, so a float's exponent and first 7 bits number its knot.
const (
	knotShift    = 52 - 7
	smallestTail = 1.0 / 512
	knotCount    = 8<<7 + 1 // up to one half
)

// knot is a probability, its normal quantile z, and the slope dz/dp = 1/φ(z).
type knot struct{ p, z, slope float64 }

var knots = func() (table [knotCount]knot) {
	for i := range table {
		p := math.Float64frombits(math.Float64bits(smallestTail) + uint64(i)<<knotShift)
		z := exactQuantile(p)
		table[i] = knot{p, z, math.Sqrt(2*math.Pi) * math.Exp(z*z/2)}
	}
	return table
}()

func exactQuantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }

// normalQuantile is within 1e-12 of exactQuantile, whose branches and logarithm
// would take a third of a step. It is the Taylor series at the nearest knot, which
// follows from z′ = 1/φ(z) and φ′ = −zφ. With t = Δp/φ(z),
//
//	z + t + z t²/2 + (1 + 2z²) t³/6 + z (7 + 6z²) t⁴/24.
func normalQuantile(p float64) float64 {
	tail := 0.5 - math.Abs(p-0.5)
	if tail < smallestTail {
		return exactQuantile(p)
	}
	k := &knots[(math.Float64bits(tail)-math.Float64bits(smallestTail)+1<<(knotShift-1))>>knotShift]
	z, t := k.z, (tail-k.p)*k.slope
	lower := z + t + t*t*(z/2+t*(1.0/6+z*z*(1.0/3))+t*t*z*(7.0/24+z*z/4))
	return math.Copysign(lower, p-0.5)
}
