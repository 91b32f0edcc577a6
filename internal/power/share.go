package power

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

const z95 = 1.959963984540054

// Share is a simulated proportion, with its Monte Carlo standard error and 95%
// Monte Carlo interval.
type Share struct {
	Estimate float64 `json:"estimate"`
	Error    float64 `json:"mc_error"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// newShare uses Wilson's (1927) interval, which keeps a width at 0 and 1:
// (p + z²/2n ± z √(p(1−p)/n + z²/4n²)) / (1 + z²/n).
func newShare(hits, of int) Share {
	if of == 0 {
		return Share{High: 1}
	}
	n := float64(of)
	p, pull := float64(hits)/n, z95*z95/n
	variance := p * (1 - p) / n
	centre, half := (p+pull/2)/(1+pull), z95*math.Sqrt(variance+pull/(4*n))/(1+pull)
	return Share{p, math.Sqrt(variance), max(0, centre-half), min(1, centre+half)}
}

// meanAndError returns the mean of independent values and its standard error.
func meanAndError(values []float64) (mean, se float64) {
	mean, sd := stat.MeanStdDev(values, nil)
	return mean, sd / math.Sqrt(float64(len(values)))
}
