package sim

import "math"

// Thresholds are the rising cut points of a cumulative-logit model of a rating
// from 1 to 7: logit P(Y ≤ j) = threshold_j − η (McCullagh 1980).
type Thresholds [6]float64

// Mean returns the expected rating at η, scaled to [0, 1]:
// (E[Y] − 1) / 6 = Σ_j P(Y > j) / 6.
func (t Thresholds) Mean(eta float64) float64 {
	sum := 0.0
	for _, cut := range t {
		sum += 1 / (1 + math.Exp(cut-eta))
	}
	return sum / float64(len(t))
}

// Locate returns the η at which Mean gives the value.
func (t Thresholds) Locate(mean float64) float64 {
	// Beyond 40 logits from the outer cuts, Mean is 0 or 1 in float64.
	low, high := t[0]-40, t[len(t)-1]+40
	for range 52 {
		if mid := (low + high) / 2; t.Mean(mid) < mean {
			low = mid
		} else {
			high = mid
		}
	}
	return (low + high) / 2
}
