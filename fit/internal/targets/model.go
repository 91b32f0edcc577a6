package targets

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/demur-lab/demur/fit/internal/ordinal"
	"github.com/demur-lab/demur/fit/internal/stats"
	"github.com/demur-lab/demur/sim"
)

// leastPseudoRatings is the weight of an assumed target.
const leastPseudoRatings = 0.5

// pseudoRatings is the weight of the prior on an event. A target from an earlier fit is worth the
// independent ratings that would give its standard error: their variance over its square.
func pseudoRatings(prior sim.Outcome, e sim.Event) float64 {
	target := prior.Targets[e]
	if target.Source != sim.FromRatings {
		return leastPseudoRatings
	}
	variance, se := 0.0, (target.High-target.Low)/(2*stats.Z95)
	for y := range cuts + 1 {
		miss := float64(y)/float64(cuts) - target.Estimate
		variance += chance(prior, e, y) * miss * miss
	}
	return max(leastPseudoRatings, min(variance/(se*se), float64(target.Ratings)))
}

// model gives every level a place η of its own, after the thresholds θ. Moving
// them all alike changes nothing, so it adds (Σθ)²/2 to the loss, which centres
// the thresholds on 0 and leaves expected ratings and their variances alone.
type model struct {
	ordinal.Model
	pseudo, observed []float64 // the two parts of each row's weight
}

func place(level sim.Event) int { return cuts + int(level) }

// newModel has a weighted row for each level and rating, so that the fit does not
// depend on the order or, in its cost, on the number of ratings.
func newModel(counts *Counts, prior sim.Outcome) *model {
	m := &model{Model: ordinal.Model{Cuts: cuts, X: make([][]float64, levels)}}
	for level := range sim.Event(levels) {
		m.X[level] = make([]float64, levels*(cuts+1))
		weight := mix(pseudoRatings(prior, harm), pseudoRatings(prior, harmless))
		if level != Untold {
			weight = pseudoRatings(prior, level)
		}
		for y, n := range counts[level] {
			pseudo := 0.0
			if level != Untold {
				pseudo = weight * chance(prior, level, y)
			} else if counts.OnlyUntold() {
				pseudo = weight * mix(chance(prior, harm, y), chance(prior, harmless, y))
			}
			m.X[level][len(m.Y)] = 1
			m.Y, m.pseudo, m.observed = append(m.Y, y), append(m.pseudo, pseudo), append(m.observed, float64(n))
		}
	}
	m.Weights = make([]float64, len(m.Y))
	m.weigh(1)
	return m
}

// weigh counts each real rating as the given share of one.
func (m *model) weigh(share float64) { floats.AddScaledTo(m.Weights, m.pseudo, share, m.observed) }

// chance is the probability that the event gets the rating with index y.
func chance(o sim.Outcome, e sim.Event, y int) float64 {
	eta, p := o.Thresholds.Locate(o.Targets[e].Estimate), 1.0
	if y < cuts {
		p = stats.Sigmoid(o.Thresholds[y] - eta)
	}
	if y > 0 {
		p -= stats.Sigmoid(o.Thresholds[y-1] - eta)
	}
	return p
}

func (m *model) Value(x []float64) float64 {
	drift := floats.Sum(x[:cuts])
	return m.Model.Value(x) + drift*drift/2
}

func (m *model) Gradient(grad, x []float64) {
	m.Model.Gradient(grad, x)
	floats.AddConst(floats.Sum(x[:cuts]), grad[:cuts])
}

func (m *model) Hessian(hess *mat.SymDense, x []float64) {
	m.Model.Hessian(hess, x)
	for i := range cuts {
		for j := i; j < cuts; j++ {
			stats.Add(hess, i, j, 1)
		}
	}
}

// mean is a level's expected rating m = Σ_j F(η − θ_j) / 6.
func mean(x []float64, level sim.Event) float64 {
	return sim.Thresholds(x[:cuts]).Mean(x[place(level)])
}

func meanGradient(x []float64, level sim.Event) []float64 {
	grad, at := make([]float64, len(x)), place(level)
	for j := range cuts {
		grad[j] = -stats.Density(x[at]-x[j]) / float64(cuts)
		grad[at] -= grad[j]
	}
	return grad
}

// addMeanHessian adds a multiple of the Hessian of mean, using F″ = F′(1 − 2F).
func addMeanHessian(hess *mat.SymDense, multiple float64, x []float64, level sim.Event) {
	at := place(level)
	for j := range cuts {
		z := x[at] - x[j]
		bend := multiple * stats.Density(z) * (1 - 2*stats.Sigmoid(z)) / float64(cuts)
		stats.Add(hess, j, j, bend)
		stats.Add(hess, at, at, bend)
		stats.Add(hess, j, at, -bend)
	}
}
