package mixed

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Laplace is the negative log likelihood of a cumulative-logit mixed model,
//
//	F = Σ f_i + ½|û|² + ½ log det H,
//
// where f_i = −log P(y_i | η_i), û minimises the first two terms, and W holds the f″
// (Tierney and Kadane 1986). With G the logistic function, and θ⁻ and θ⁺ the cuts
// either side of y, P = G(θ⁺ − η) G(η − θ⁻) (1 − exp(θ⁻ − θ⁺)).
//
// It remembers û between calls, and is not safe for concurrent use.
type Laplace struct {
	*effects
	y []int

	u, step []float64
	// By row: η; the chances of a lower and of a higher category; f′ and f″.
	eta, lower, higher, slope, weight []float64
	scratch, byA                      []float64
}

// NewLaplace returns the likelihood of the categories y, which count from 0.
func NewLaplace(y []int, terms []Term) (*Laplace, error) {
	e, err := newEffects(len(y), terms)
	if err != nil {
		return nil, err
	}
	l := &Laplace{
		effects: e, y: y, u: make([]float64, e.size()), step: make([]float64, e.size()), byA: make([]float64, len(e.a)),
	}
	for _, byRow := range []*[]float64{&l.eta, &l.lower, &l.higher, &l.slope, &l.weight, &l.scratch} {
		*byRow = make([]float64, len(y))
	}
	return l, nil
}

// Point is a value of the parameters, or a gradient by them.
type Point struct {
	Cuts []float64
	// Offsets holds each row's fixed part, x′β.
	Offsets []float64
	Lambda  []float64
}

// farthest is a logit past which exp would overflow in a product.
const farthest = 300

// findMode runs Newton's method on u, and returns log det H at the mode. A step that
// moves some logit by M is cut to log(1 + M), which for a logistic loss always
// descends (Sun and Tran-Dinh 2019), so no line search is needed.
func (l *Laplace) findMode(at Point) (logDet float64, found bool) {
	const tolerance, maxSteps = 1e-8, 200
	odds := make([]float64, len(at.Cuts)+2) // exp(−θ), from θ = −∞ to +∞
	odds[0] = math.Inf(1)
	for j, cut := range at.Cuts {
		odds[j+1] = math.Exp(-cut)
	}
	l.times(l.eta, l.u)
	floats.Add(l.eta, at.Offsets)
	for range maxSteps {
		for i, y := range l.y {
			eta := l.eta[i]
			if !(math.Abs(eta) < farthest) {
				return 0, false
			}
			e := math.Exp(eta)
			lower, atMost := 1/(1+e*odds[y]), 1/(1+e*odds[y+1])
			higher := e * odds[y+1] * atMost
			l.lower[i], l.higher[i] = lower, higher
			l.slope[i], l.weight[i] = higher-lower, lower*(1-lower)+higher*atMost
		}
		logDet = l.factorH(l.weight)
		copy(l.step, l.u)
		l.addTransposed(l.step, l.slope)
		l.solve(l.h, l.step)
		l.times(l.scratch, l.step)
		reach := max(largest(l.scratch), largest(l.step))
		if reach < tolerance {
			return logDet, true
		}
		share := 1.0
		if reach > 0.5 {
			share = math.Log1p(reach) / reach
		}
		floats.AddScaled(l.u, -share, l.step)
		floats.AddScaled(l.eta, -share, l.scratch)
	}
	return 0, false
}

// largest is the greatest size of a value. It is several times as fast as floats.Norm.
func largest(values []float64) (size float64) {
	for _, value := range values {
		if !(math.Abs(value) <= size) && !math.IsNaN(size) {
			size = math.Abs(value)
		}
	}
	return size
}

// Evaluate returns F and overwrites the gradient, or returns +Inf where F is not
// defined. The mode moves with the parameters, which matters only to the determinant.
// With h_i = a_i′H⁻¹a_i and v = H⁻¹A′(½ h f‴), a parameter φ that acts on row i gets
//
//	∂f/∂φ + ½ h_i ∂f″/∂φ − (Av)_i ∂f′/∂φ.
func (l *Laplace) Evaluate(at, gradient Point) float64 {
	for j, cut := range at.Cuts {
		if !(math.Abs(cut) < farthest) || j > 0 && cut <= at.Cuts[j-1] {
			return math.Inf(1)
		}
	}
	l.setLambda(at.Lambda)
	logDet, found := l.findMode(at)
	if !found {
		clear(l.u)
		return math.Inf(1)
	}
	l.leverage(l.byA)
	// bend is G″ where G is p.
	bend := func(p float64) float64 { return p * (1 - p) * (1 - 2*p) }
	halfH, v := l.scratch, l.step
	for i := range l.y {
		halfH[i] = 0
		for k := i * l.slots; k < (i+1)*l.slots; k++ {
			halfH[i] += l.a[k] * l.byA[k] / 2
		}
		gradient.Offsets[i] = halfH[i] * (bend(l.higher[i]) - bend(l.lower[i]))
	}
	clear(v)
	l.addTransposed(v, gradient.Offsets)
	l.solve(l.h, v)

	value := (logDet + floats.Dot(l.u, l.u)) / 2
	byCut, counts := make([]float64, len(at.Cuts)+2), make([]float64, len(at.Cuts)+1)
	for i, y := range l.y {
		lower, higher, av := l.lower[i], l.higher[i], 0.0
		for k := i * l.slots; k < (i+1)*l.slots; k++ {
			av += l.a[k] * v[l.at[k]]
		}
		byLower := lower + halfH[i]*bend(lower) + av*lower*(1-lower)
		byHigher := -higher - halfH[i]*bend(higher) + av*higher*(1-higher)
		byCut[y], byCut[y+1], counts[y] = byCut[y]+byLower, byCut[y+1]+byHigher, counts[y]+1
		gradient.Offsets[i] = -byLower - byHigher
		for k := i * l.slots; k < (i+1)*l.slots; k++ {
			l.byA[k] = gradient.Offsets[i]*l.u[l.at[k]] - l.slope[i]*v[l.at[k]] + l.weight[i]*l.byA[k]
		}
	}
	value += l.rowLosses(at.Cuts)
	for y := 1; y < len(at.Cuts); y++ {
		gap := at.Cuts[y] - at.Cuts[y-1]
		value -= counts[y] * math.Log(-math.Expm1(-gap))
		pull := counts[y] / math.Expm1(gap)
		byCut[y], byCut[y+1] = byCut[y]+pull, byCut[y+1]-pull
	}
	copy(gradient.Cuts, byCut[1:])
	l.chain(gradient.Lambda, l.byA)
	return value
}

// rowLosses is Σ f_i without its part that depends on the cuts alone. One logarithm serves many rows.
func (l *Laplace) rowLosses(cuts []float64) (loss float64) {
	// Far in a tail, 1 − p has lost its digits, and the loss is the distance to the cut.
	const tail, nearUnderflow = 1e-6, 1e-200
	product := 1.0
	for i, y := range l.y {
		switch notLower, notHigher := 1-l.lower[i], 1-l.higher[i]; {
		case notLower < tail:
			loss += cuts[y-1] - l.eta[i] - math.Log(l.lower[i]*notHigher)
		case notHigher < tail:
			loss += l.eta[i] - cuts[y] - math.Log(l.higher[i]*notLower)
		default:
			product *= notLower * notHigher
		}
		if product < nearUnderflow {
			loss, product = loss-math.Log(product), 1
		}
	}
	return loss - math.Log(product)
}

// Standardised returns a term's most likely effects in SDs, by group, as of the last Evaluate at this λ.
// The term must have one column.
func (l *Laplace) Standardised(term int, lambda []float64) []float64 {
	b := l.blocks[term]
	return floats.ScaleTo(make([]float64, b.Count), math.Copysign(1, lambda[b.parameter]), l.u[b.effect:][:b.Count])
}

// Effect is one group's, in a term that has one column.
type Effect struct{ Term, Group int }

// Sums returns the most likely value of each sum of effects, and their covariance given the other parameters,
// as of the last Evaluate at this λ.
func (l *Laplace) Sums(sums [][]Effect, lambda []float64) (estimates []float64, covariance *mat.SymDense) {
	weight := func(e Effect) (place int, weight float64) {
		b := l.blocks[e.Term]
		return b.effect + e.Group, lambda[b.parameter] * b.back.At(0, 0)
	}
	estimates, covariance = make([]float64, len(sums)), mat.NewSymDense(len(sums), nil)
	solved := make([]float64, len(l.u))
	for i, sum := range sums {
		clear(solved)
		for _, effect := range sum {
			place, w := weight(effect)
			solved[place], estimates[i] = w, estimates[i]+w*l.u[place]
		}
		l.solve(l.h, solved)
		for j, other := range sums[:i+1] {
			for _, effect := range other {
				place, w := weight(effect)
				covariance.SetSym(i, j, covariance.At(i, j)+w*solved[place])
			}
		}
	}
	return estimates, covariance
}
