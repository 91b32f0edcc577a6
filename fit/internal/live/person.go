package live

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// learner works out one person's posterior.
type learner struct {
	*subject
	noise   Noise
	prior   belief
	inverse square // of the prior's covariance
	belief  belief
}

func (p *Population) learner(s *subject) *learner {
	l := &learner{subject: s, noise: p.Noise,
		prior: belief{s.means(p.Means, &p.Spreads), s.covariance(&p.Spreads, p.Doubt)}}
	l.inverse, _ = l.prior.covariance.inverse()
	l.belief = l.prior
	return l
}

// upTo returns the subject as far as a number of their ratings.
func (s *subject) upTo(ratings int) *subject {
	part, left := *s, ratings
	part.ratings = s.ratings[:ratings]
	for i := 0; left > 0; i++ {
		if s.steps[i].rated() {
			part.steps, left = s.steps[:i+1], left-1
		}
	}
	return &part
}

// learn moves the belief to what the first known ratings say. It returns a line as far as a number of ratings.
func (l *learner) learn(known, reach, steps int) (last *line) {
	part := l.upTo(reach)
	filter := l.noise.filter(part.steps)[:known]
	for range steps {
		last = part.linearise(l.belief)
		l.belief = l.belief.towards(l.given(last, filter))
	}
	return last
}

// given returns the belief after the ratings that the filter covers.
func (l *learner) given(along *line, filter []filterStep) belief {
	return along.evidence(filter).posterior(l.prior.mean, l.inverse)
}

// Forecast is what was expected of a rating.
type Forecast struct {
	// Step is its place among the episode's Steps.
	Step int
	// Mean and SD rest on all the earlier ratings, and FromFirst on the first alone.
	Mean, SD, FromFirst float64
}

// Forecasts returns one for each rating of an episode but the first.
func (p *Population) Forecasts(episode Person) (forecasts []Forecast) {
	s := p.subject(episode)
	all, size := len(s.ratings), len(s.own)
	if all < 2 {
		return nil
	}
	var rated []int
	for i, step := range s.steps {
		if step.rated() {
			rated = append(rated, i)
		}
	}
	l, filter := p.learner(s), p.filter(s.steps)
	l.learn(1, 1, 3)
	line := l.learn(1, all, 1)
	fromFirst := l.forecastsFromFirst(line, filter)
	for known, reach := 1, 0; known < all; known++ {
		// In a long episode, a line serves until there are an eighth more ratings.
		if known >= reach {
			reach = min(all, known+1+known/8)
			line = l.learn(known, reach, 2)
		}
		b := l.given(line, filter[:known])
		row := whiten(filter[:known+1], line.rows[:(known+1)*(size+1)])[known*(size+1):]
		sd := math.Sqrt(filter[known].variance)
		miss := sd * (row[size] - dot(floats.SubTo(b.mean, b.mean, line.centre), row))
		forecasts = append(forecasts, Forecast{
			Step: rated[known], Mean: unit(s.ratings[known] - miss), FromFirst: unit(fromFirst[known]),
			SD: sd * math.Sqrt(1+dot(b.covariance.times(row[:size]), row)),
		})
	}
	return forecasts
}

func (l *learner) forecastsFromFirst(line *line, filter []filterStep) (forecasts []float64) {
	b := l.given(line, filter[:1])
	moved, mood := floats.SubTo(b.mean, b.mean, line.centre), 0.0
	for t, rating := range l.ratings {
		residual := line.row(t)[len(moved)] - dot(moved, line.row(t))
		mood *= filter[t].kept
		if t == 0 {
			mood = filter[t].gain * residual
		}
		forecasts = append(forecasts, rating-residual+mood)
	}
	return forecasts
}

func unit(x float64) float64 { return max(0, min(1, x)) }

func (b belief) drawer(random *rand.Rand) func() (values []float64) {
	root, normals := b.covariance.root(), make([]float64, len(b.mean))
	return func() []float64 {
		for j := range normals {
			normals[j] = random.NormFloat64()
		}
		values := root.times(normals)
		floats.Add(values, b.mean)
		linked(values, values, normals)
		return values
	}
}

// Simulator returns what draws a new person, who meets the same events as this one. Given the population's means,
// it returns their rating after each step, which is not yet rounded or kept on the scale.
func (p *Population) Simulator(like Person, random *rand.Rand) func(means []float64) []float64 {
	s := p.subject(like)
	b := belief{make([]float64, len(s.own)), s.covariance(&p.Spreads, nil)}
	draw := b.drawer(random)
	return func(means []float64) []float64 {
		copy(b.mean, s.means(means, &p.Spreads))
		ratings := s.states(draw())
		for i, mood := range p.moods(s.steps, random.NormFloat64) {
			ratings[i] += mood + p.Error*random.NormFloat64()
		}
		return ratings
	}
}

// Individual is one person whom someone may be.
type Individual struct {
	// Values holds their start, rates and targets, at the places of the population's coefficients.
	Values []float64
	// Moods holds their mood after each step.
	Moods []float64
}

// Individuals draws from the posterior of whoever gave an episode's ratings. Moods are drawn by the
// simulation smoother of Durbin and Koopman (2002).
func (p *Population) Individuals(episode []Step, count int, random *rand.Rand) []Individual {
	s := p.subject(Person{Steps: episode})
	places := []int{Start, Rise, Fall}
	for event := range p.Events {
		places = append(places, s.track(p.target(event, nil)))
	}
	l := p.learner(s)
	if len(s.ratings) > 0 {
		l.learn(len(s.ratings), len(s.ratings), 10)
	}
	draw, individuals := l.belief.drawer(random), make([]Individual, count)
	for i := range individuals {
		values, moods := draw(), p.moods(episode, random.NormFloat64)
		residuals := s.states(values)
		for t, step := range episode {
			residuals[t] = step.Rating - residuals[t] - moods[t] - p.Error*random.NormFloat64()
		}
		floats.Add(moods, p.expectedMoods(episode, residuals))
		individuals[i] = Individual{Values: make([]float64, 0, len(places)), Moods: moods}
		for _, place := range places {
			individuals[i].Values = append(individuals[i].Values, values[place])
		}
	}
	return individuals
}
