package live

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// member is a subject in a fit, with a line's evidence of who they are.
type member struct {
	*subject
	number int
	belief belief
	guide  evidence
}

// locate lays the line again. The first takes a few tries.
func (m *member) locate(p *Population) {
	mean, covariance, steps := m.means(p.Means, &p.Spreads), m.covariance(&p.Spreads, nil), 1
	if m.belief.mean == nil {
		m.belief, steps = belief{mean, covariance}, 3
	}
	inverse, _ := covariance.inverse()
	filter := p.filter(m.steps)
	if m.guide.pull != nil {
		m.belief = m.belief.towards(m.guide.posterior(mean, inverse)) // the population has moved
	}
	for range steps {
		m.guide = m.linearise(m.belief).evidence(filter)
		m.belief = m.belief.towards(m.guide.posterior(mean, inverse))
	}
}

// slopes are a loss's derivatives by the parts of a Population.
type slopes struct {
	means      []float64
	traits     [traits * traits]float64
	withOffset [traits]float64
	carry      float64
	preference float64 // by its variance
	noise      byNoise
}

// loss returns the negative log likelihood of the member's ratings, and adds its slopes. Their own coefficients are
// integrated out by importance sampling at fixed points, θ = m + Cε (Pinheiro and Bates 1995). The mean m and the
// covariance S = CC′ are the posterior's under the guide, so they follow the population smoothly. The sum is
// then exact for a straight curve, and corrects for whatever the guide has wrong.
func (m *member) loss(p *Population, by *slopes) float64 {
	mean, covariance, filter := m.means(p.Means, &p.Spreads), m.covariance(&p.Spreads, nil), p.filter(m.steps)
	inverse, logDetG := covariance.inverse()
	root, logDet := inverse.plus(m.guide.precision).inverseRoot()
	posterior, pull := root.squared(), inverse.times(mean)
	floats.Add(pull, m.guide.pull)
	centre := posterior.times(pull)
	s := m.sample(filter, mean, inverse, centre, root)
	loss := s.loss + (logDetG+logDet)/2
	for t := range filter {
		loss += math.Log(filter[t].variance) / 2
		addScaled(s.noise[:], filter[t].precision/2, filter[t].byVariance[:])
	}
	floats.Add(by.noise[:], s.noise[:])

	// The points move with the population. m does so by S G⁻¹ dμ + S dG⁻¹ (μ − m), and C as a Cholesky factor does
	// (Murray 2016). That gives the slopes by μ and by G⁻¹.
	moved, byInverse := posterior.times(s.slope), root.sandwich(s.byRoot)
	for j := range mean {
		for k := range mean {
			byInverse.row(j)[k] = (s.scatter.row(j)[k]-covariance.row(j)[k]+posterior.row(j)[k]+
				moved[j]*(mean[k]-centre[k])+moved[k]*(mean[j]-centre[j]))/2 - byInverse.row(j)[k]
		}
	}
	floats.Sub(moved, s.own)
	m.passOn(p, by, inverse.times(moved), inverse.sandwich(byInverse))
	return loss
}

// passOn adds to the population's slopes, given those by the member's means, and minus those by their covariance.
func (m *member) passOn(p *Population, by *slopes, byMean []float64, byCovariance square) {
	var along [traits]float64
	for trait := range along {
		along[trait] = p.withOffset(trait)
	}
	for j, first := range m.own {
		place, trait := first.places[0], traitOf(first.places[0])
		by.withOffset[trait] += byMean[j] * p.Carry * m.stories.Offset
		by.carry += byMean[j] * along[trait] * m.stories.Offset
		for n, at := range first.places {
			by.means[at] += byMean[j] * first.weights[n] * p.stretch(at)
		}
		if j < Targets {
			by.traits[(traits+1)*trait] += byMean[j] * p.Means[place] / (2 * p.stretch(place))
		}
		for k, second := range m.own {
			other := traitOf(second.places[0])
			by.traits[traits*trait+other] -= byCovariance.row(j)[k]
			told := 2 * m.stories.Reliability * p.Carry * along[other] * byCovariance.row(j)[k]
			by.withOffset[trait] += told * p.Carry
			by.carry += told * along[trait]
			if j >= Targets && place == second.places[0] {
				by.preference -= byCovariance.row(j)[k]
			}
		}
	}
}

// sampled holds means over the points, weighted by importance. With f the negative log of the joint density, slope
// is that of ∇f, own of θ − μ, and scatter of its square. byRoot is that of C′∇f ε′, folded about its diagonal.
type sampled struct {
	loss            float64
	slope, own      []float64
	scatter, byRoot square
	noise           byNoise
}

// sampleRoom is reused, since it would otherwise be much of a fit's garbage.
type sampleRoom struct {
	owns, slopes, logWeights []float64
	noises                   []byNoise
}

var sampleRooms = sync.Pool{New: func() any { return new(sampleRoom) }}

// resize leaves what the slice held before.
func resize[T any](slice *[]T, length int) []T {
	*slice = slices.Grow((*slice)[:0], length)[:length]
	return *slice
}

func (m *member) sample(filter []filterStep, mean []float64, inverse square, centre []float64, root square) sampled {
	size := len(mean)
	set, curve := points(size, m.number), m.curve()
	room := sampleRooms.Get().(*sampleRoom)
	defer sampleRooms.Put(room)
	owns, slopes := resize(&room.owns, len(set)*size), resize(&room.slopes, len(set)*size)
	logWeights, noises := resize(&room.logWeights, len(set)), resize(&room.noises, len(set))
	for k, point := range set {
		own, slope := owns[k*size:][:size], slopes[k*size:][:size]
		for j := range own {
			own[j] = centre[j] + dot(point[j:], root.row(j)[j:])
		}
		var loss float64
		loss, noises[k] = curve.loss(own, filter, slope)
		floats.Sub(own, mean)
		for j := range own {
			pull := dot(own, inverse.row(j))
			loss, slope[j] = loss+(own[j]*pull-point[j]*point[j])/2, slope[j]+pull
		}
		logWeights[k] = -loss
	}
	total := floats.LogSumExp(logWeights)
	s := sampled{
		loss: math.Log(float64(len(set))) - total, slope: make([]float64, size), own: make([]float64, size),
		scatter: newSquare(size), byRoot: newSquare(size),
	}
	crossed := newSquare(size) // the mean of ε ∇f′
	for k, point := range set {
		own, slope, weight := owns[k*size:][:size], slopes[k*size:][:size], math.Exp(logWeights[k]-total)
		addScaled(s.slope, weight, slope)
		addScaled(s.own, weight, own)
		addScaled(s.noise[:], weight, noises[k][:])
		for i := range size { // only the lower triangles are needed
			addScaled(s.scatter.row(i)[:i+1], weight*own[i], own)
			addScaled(crossed.row(i)[:i+1], weight*point[i], slope)
		}
	}
	for i := range size {
		for j := range i + 1 {
			value := 0.0
			for k := range j + 1 {
				value += crossed.row(i)[k] * root.row(k)[j] / 2
			}
			s.byRoot.row(i)[j], s.byRoot.row(j)[i], s.scatter.row(j)[i] = value, value, s.scatter.row(i)[j]
		}
	}
	return s
}

// curve is room for working out a subject's loss at given coefficients.
type curve struct {
	*subject
	values, slopes, states, residuals []float64
	moves                             []move
}

func (s *subject) curve() *curve {
	return &curve{
		s, make([]float64, len(s.own)), make([]float64, len(s.own)), make([]float64, len(s.steps)),
		make([]float64, len(s.ratings)), make([]move, len(s.steps)),
	}
}

// loss returns r′R⁻¹r/2 for the residuals r, and overwrites its gradient by running the rule backwards.
func (c *curve) loss(coefficients []float64, filter []filterStep, gradient []float64) (float64, byNoise) {
	linked(coefficients, c.values, c.slopes)
	c.walk(c.values, c.states, c.moves)
	rating := 0
	for i, step := range c.steps {
		if step.rated() {
			c.residuals[rating], rating = c.states[i]-step.Rating, rating+1
		}
	}
	loss, by := weigh(filter, c.residuals)
	clear(gradient)
	byState := 0.0
	for i := len(c.steps) - 1; i >= 0; i-- {
		if c.steps[i].rated() {
			rating--
			byState += c.residuals[rating]
		}
		if c.steps[i].Event == Begin {
			gradient[Start], byState = gradient[Start]+byState, 0
			continue
		}
		m := &c.moves[i]
		gradient[Rise] += byState * m.byRise
		gradient[Fall] += byState * m.byFall
		gradient[c.targetOf[i]] += byState * m.byGap
		byState *= 1 - m.byGap
	}
	floats.Mul(gradient, c.slopes)
	return loss, by
}
