package sim

import "math"

// These compare floats by their bits, which as signed integers put every negative
// float below 0 and keep the others in order. A branch would be mispredicted, and
// the built-in min and max spend several instructions on NaN, which cannot occur here.

func ordered(x float64) int64 { return int64(math.Float64bits(x)) }

// clip holds x within [0, 1].
func clip(x float64) float64 {
	return math.Float64frombits(uint64(min(max(ordered(x), 0), ordered(1))))
}

// positive returns x, or 0 if x is negative.
func positive(x float64) float64 { return math.Float64frombits(uint64(max(ordered(x), 0))) }

// clipSigned holds x within [−1, 1].
func clipSigned(x float64) float64 {
	const sign = math.MinInt64
	return math.Float64frombits(uint64(ordered(x)&sign | min(ordered(x)&^sign, ordered(1))))
}
