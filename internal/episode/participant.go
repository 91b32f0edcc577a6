package episode

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
)

// draws is how many people stand for a participant. The seed is fixed, so that a replay always reads the same.
const (
	draws    = 1000
	drawSeed = 1
)

// posterior is what an episode's ratings say of whoever gave them. Its what-ifs share it.
type posterior struct {
	// sample is the set among whose people they are placed.
	sample *sim.Params
	// outcomes are those that move and that they rated, with any Lead first.
	outcomes []ratedOutcome
}

type ratedOutcome struct {
	sim.NamedOutcome
	scale       sim.Scale
	people      []fit.Individual
	differences []Difference
}

// newPosterior is nil unless someone rated their own state. The sample is the first of the fits that suits the
// episode, or else its own set, or else the prior.
func newPosterior(t *sim.Trace, fits iter.Seq[*sim.Params]) (*posterior, error) {
	p := &posterior{outcomes: ratedOutcomes(t)}
	if p.outcomes == nil {
		return nil, nil
	}
	p.sample = p.chooseSample(t, fits)
	events := eventsOf(t)
	for i := range p.outcomes {
		o := &p.outcomes[i]
		ratings := slices.Repeat([]float64{math.NaN()}, len(events)+1)
		for steps, rating := range ratingsOf(t, o.Name) {
			ratings[steps] = o.scale.Unit(rating)
		}
		rated := fit.Episode{Events: events, Ratings: ratings}
		var err error
		o.people, err = fit.Individuals(p.sample, o.Name, rated, draws, drawSeed)
		if err != nil {
			return nil, err
		}
		others, err := fit.Individuals(p.sample, o.Name, fit.Episode{Ratings: []float64{math.NaN()}}, draws, drawSeed+1)
		if err != nil {
			return nil, err
		}
		o.differences = o.differencesFrom(others, t.Params.List().Events(), events)
	}
	return p, nil
}

func ratedOutcomes(t *sim.Trace) (outcomes []ratedOutcome) {
	if t.Role == sim.RoleRobot || t.Role == sim.RoleJudge || t.Person() != nil {
		return nil
	}
	for _, o := range t.Params.Shown() { // which lists the Lead before any other that moves
		// A file from before traces held their Scales may have ratings on one that is not known.
		scale, rated, known := t.ScaleOf(o), false, true
		for _, rating := range ratingsOf(t, o.Name) {
			rated, known = true, known && scale.Holds(rating)
		}
		if o.Process != nil && rated && known {
			outcomes = append(outcomes, ratedOutcome{NamedOutcome: o, scale: scale})
		}
	}
	return outcomes
}

func (p *posterior) chooseSample(t *sim.Trace, fits iter.Seq[*sim.Params]) *sim.Params {
	for set := range fits {
		if p.suits(t, set) {
			return set
		}
	}
	if p.suits(t, t.Params) {
		return t.Params
	}
	asked := sim.Vocabulary{Responses: t.Params.Responses}
	for _, o := range p.outcomes {
		asked.Outcomes = append(asked.Outcomes, sim.Measure{Name: o.Name, Scale: o.scale, Live: true})
	}
	return asked.Prior()
}

// suits reports whether a set has the episode's events and rated outcomes. Ratings that no person gave explain only
// an episode from the same source.
func (p *posterior) suits(t *sim.Trace, set *sim.Params) bool {
	events := set.List().Events()
	unasked := func(source string) bool { return source != t.Source && phrase.Made([]string{source}) != "" }
	lacksEvent := func(event sim.Event) bool { return !slices.Contains(events, event) }
	lacksOutcome := func(rated ratedOutcome) bool {
		o, found := set.Outcome(rated.Name)
		return !found || o.Process == nil || o.Range().Low != rated.scale.Low || o.Range().High != rated.scale.High
	}
	return !slices.ContainsFunc(set.Sources, unasked) && !slices.ContainsFunc(t.Params.List().Events(), lacksEvent) &&
		!slices.ContainsFunc(p.outcomes, lacksOutcome)
}

// rater is the participant as futures need them.
func (p *posterior) rater() *sim.Rater {
	r := &sim.Rater{People: draws, Curve: func(person, outcome int, events []sim.Event) []float64 {
		return p.outcomes[outcome].people[person].Curve(events)
	}}
	for _, o := range p.outcomes {
		r.Outcomes = append(r.Outcomes, o.NamedOutcome)
	}
	return r
}

func eventsOf(t *sim.Trace) (events []sim.Event) {
	for i := range t.Steps {
		events = append(events, t.Steps[i].Event())
	}
	return events
}

// ratingsOf yields an item's ratings in order, each with the number of steps that it follows.
func ratingsOf(t *sim.Trace, item string) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for steps := range len(t.Steps) + 1 {
			if rating, given := ratingsAfter(t, steps)[item]; given && !yield(steps, rating) {
				return
			}
		}
	}
}

// Participant is what can be said of whoever rated an episode. Its values are in the points of their scales.
type Participant struct {
	// Sample names the set among whose people they are placed. Fitted is false if that only states assumptions.
	Sample string `json:"sample"`
	Fitted bool   `json:"sample_is_fitted"`
	// Outcomes are those that move and that they rated. Words and what-ifs speak of the first.
	Outcomes []Account `json:"outcomes"`
}

// Account is that of one outcome.
type Account struct {
	Name  string    `json:"name"`
	Scale sim.Scale `json:"scale"`
	// Curve holds the start, and then each step.
	Curve       []Point      `json:"curve"`
	Falls       []Fall       `json:"falls"`
	Differences []Difference `json:"differences"`
}

// Point is where they stood after a step: the posterior mean, within a 90% band.
type Point struct {
	Step  int      `json:"step"`
	Mean  float64  `json:"mean"`
	Low   float64  `json:"low"`
	High  float64  `json:"high"`
	Rated *float64 `json:"rated,omitempty"`
	// Pull is how far the step's event moved them, at their Rate towards their Target. All three are posterior
	// means. Any further change is their mood's.
	Pull   float64 `json:"pull,omitempty"`
	Rate   float64 `json:"rate,omitempty"`
	Target float64 `json:"target,omitempty"`
}

// along takes them through the events of their episode, or of one of its what-ifs.
func (p *posterior) along(t *sim.Trace) *Participant {
	if p == nil {
		return nil
	}
	them, events := &Participant{Sample: p.sample.Name, Fitted: p.sample.Participants > 0}, eventsOf(t)
	for _, o := range p.outcomes {
		states := make([][]float64, len(o.people))
		for i := range states {
			states[i] = o.people[i].States(events)
		}
		a := Account{Name: o.Name, Scale: o.scale, Curve: o.curve(events, states), Differences: o.differences}
		for steps, rating := range ratingsOf(t, o.Name) {
			a.Curve[steps].Rated = &rating
		}
		a.Falls = a.explainFalls(events, states)
		them.Outcomes = append(them.Outcomes, a)
	}
	return them
}

func (o *ratedOutcome) curve(events []sim.Event, states [][]float64) []Point {
	curves := make([][]float64, len(o.people))
	for i := range curves {
		curves[i] = o.people[i].Curve(events)
	}
	points, values, count := make([]Point, len(events)+1), make([]float64, len(curves)), float64(len(curves))
	for step := range points {
		for i := range values {
			values[i] = o.scale.Answer(curves[i][step])
		}
		slices.Sort(values)
		point := Point{
			Step: step, Mean: stat.Mean(values, nil), Low: stat.Quantile(0.05, stat.Empirical, values, nil),
			High: stat.Quantile(0.95, stat.Empirical, values, nil),
		}
		for i := 0; i < len(o.people) && step > 0; i++ {
			person := &o.people[i]
			pull, rate := states[i][step]-states[i][step-1], person.Fall
			if pull > 0 {
				rate = person.Rise
			}
			point.Pull += pull * o.scale.Span() / count
			point.Rate += rate / count
			point.Target += o.scale.Answer(person.Target(events[step-1])) / count
		}
		points[step] = point
	}
	return points
}
