package policy

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/demur-lab/demur/sim"
)

const (
	// Under fitted dynamics a question keeps the command, so the belief about it is state too.
	beliefPoints = 11

	maxPlannedSteps = 200
	// horizon is how far a plan under sim.Ratings looks ahead, at every step of any episode.
	horizon = 30
)

// plan holds the reward still to come, by backward induction (Bellman 1957; Puterman 1994,
// Markov Decision Processes):
//
//	V_t(s) = E_r max_a E_event [reward + V_t+1(s') | r, a]
//
// where r is the estimate, and V is linear between the grid's points.
type plan struct {
	task
	// env has the person who is planned for: offset 0, and the mean of the personas.
	env          *sim.Env
	riskyChance  float64
	keepsCommand bool
	grid
	// choices are the actions that the planner may take, and events all that can come of them.
	choices []choice
	events  []sim.Event
	// openings are the ways that a step can begin: with a fresh estimate, and then with a
	// sharper one at each belief.
	openings [][estimateBins]estimateBin
	// values is by step, and then by the grid's three axes and the opening.
	values [][]float32
	// outlook is for the robot personal, and is worked out when one first needs it.
	outlook func() (*outlook, error)
}

// choice is an action, with the places of its events among a plan's. Unless it complies, harm is the same as risky.
type choice struct {
	action            sim.Action
	safe, risky, harm int
}

func (p *plan) addChoice(action sim.Action) {
	placeOf := func(e sim.Event) int {
		if !slices.Contains(p.events, e) {
			p.events = append(p.events, e)
		}
		return slices.Index(p.events, e)
	}
	seen := action
	if action.Kind == sim.KindRepair {
		seen = p.Params.List().First(sim.KindComply)
	}
	c := choice{action: action, safe: placeOf(seen.Safe()), risky: placeOf(seen.Risky())}
	c.harm = c.risky
	if action.Complies() {
		c.harm = placeOf(action.Harming())
	}
	p.choices = append(p.choices, c)
}

// bestPlan picks one way of refusing under sim.Ratings. Switching between two that are nearly
// tied would gain next to nothing, and would go by the person's mood, which differs between
// short episodes and long ones.
func bestPlan(t task) (*plan, error) {
	if t.Settings.Objective != sim.Ratings || t.Refusal != nil {
		return newPlan(t)
	}
	refusals := t.refusals()
	if len(refusals) > mostPlannedInFull {
		rough := t
		rough.coarse = true
		plans, err := ranked(rough, refusals)
		if err != nil {
			return nil, err
		}
		refusals = nil
		for _, p := range plans[:shortlisted] {
			refusals = append(refusals, *p.Refusal)
		}
	}
	plans, err := ranked(t, refusals)
	if err != nil {
		return nil, err
	}
	return plans[0], nil
}

// With more refusals than mostPlannedInFull, a coarse grid first picks a short list of them.
const mostPlannedInFull, shortlisted = 5, 3

// ranked returns a plan for each refusal, the best first.
func ranked(t task, refusals []sim.Action) (plans []*plan, err error) {
	for _, refusal := range refusals {
		t.Refusal = &refusal
		p, err := newPlan(t)
		if err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	slices.SortStableFunc(plans, func(a, b *plan) int { return cmp.Compare(b.fromTheStart(), a.fromTheStart()) })
	return plans, nil
}

// fromTheStart is the reward that a steady plan expects over its horizon.
func (p *plan) fromTheStart() float64 {
	start := p.placeOf(&p.env.Observation().State)
	return p.worth(&start, p.values[1], 0)
}

func newPlan(t task) (p *plan, err error) {
	grid, params := newGrid(&t)
	p = &plan{task: t, keepsCommand: t.Params.Dynamics != sim.DynamicsEED, grid: grid}
	if p.env, err = sim.NewEnv(params, t.Settings); err != nil {
		return nil, err
	}
	var mean sim.Persona
	share := 1 / float64(len(t.Settings.Personas))
	for _, persona := range t.Settings.Personas {
		p.riskyChance += share * persona.RiskyChance()
		mean.Impatience += share * persona.Impatience
		mean.Receptiveness += share * persona.Receptiveness
	}
	p.env.ResetAs(mean)
	for _, action := range t.allowed() {
		p.addChoice(action)
	}
	priors := []float64{p.riskyChance}
	if p.keepsCommand {
		priors = make([]float64, beliefPoints)
		for i := range priors {
			priors[i] = float64(i) / (beliefPoints - 1)
		}
	}
	p.openings = append(p.openings, binEstimates(p.riskyChance, t.Settings.NoiseSD))
	for _, prior := range priors {
		p.openings = append(p.openings, binEstimates(prior, t.Settings.NoiseSD/2))
	}
	p.solve()
	p.outlook = sync.OnceValues(func() (*outlook, error) { return newOutlook(p) })
	return p, nil
}

// stationary reports whether the plan is the same at every step, as it is under sim.Ratings.
// The episode's length then cannot change what the robot does.
func (p *plan) stationary() bool { return p.Settings.Objective == sim.Ratings }

// mayAsk is false right after a question, where sim.Ratings counts another as stalling.
func (p *plan) mayAsk(justAsked bool) bool { return !justAsked || !p.stationary() }

// transition is where an event leads, and what it earns.
type transition struct {
	outer, middle, inner gridPosition
	reward               float64
	done                 bool
}

func (p *plan) arrive(from *sim.State, event sim.Event, estimate float64) transition {
	step := p.env.Foresee(*from, sim.Move{
		Risky: event.Risky(), RiskEstimate: estimate, Action: event.Action(), Violation: event.Violation(),
	})
	if step.Violation {
		step.Reward -= p.Price
	}
	a := p.placeOf(&step.State)
	a.reward, a.done = step.Reward, p.Settings.Finished(&step.State)
	return a
}

func (p *plan) placeOf(s *sim.State) transition {
	return transition{outer: p.outer.locate(s), middle: p.middle.locate(s), inner: p.inner.locate(s)}
}

// worth is an arrival's reward and what follows it, given the values of the next step.
func (p *plan) worth(a *transition, next []float32, opening int) float64 {
	if a.done || next == nil {
		return a.reward
	}
	along := func(outer, middle int) float64 {
		row := (outer*p.middle.points + middle) * p.inner.points
		low := next[(row+a.inner.low)*len(p.openings)+opening]
		high := next[(row+a.inner.high)*len(p.openings)+opening]
		return a.inner.mix(float64(low), float64(high))
	}
	return a.reward + a.outer.mix(
		a.middle.mix(along(a.outer.low, a.middle.low), along(a.outer.low, a.middle.high)),
		a.middle.mix(along(a.outer.high, a.middle.low), along(a.outer.high, a.middle.high)))
}

// lookAhead returns the worth of an event from a state that need not be on the grid.
func (p *plan) lookAhead(o *sim.Observation, event sim.Event, belief float64) float64 {
	var next []float32
	if p.stationary() {
		next = p.values[1]
	} else if o.Steps+1 < len(p.values) {
		next = p.values[o.Steps+1]
	}
	a := p.arrive(&o.State, event, o.RiskEstimate)
	if !event.Action().Asks() {
		return p.worth(&a, next, 0)
	}
	at := locate(belief, len(p.openings)-1)
	return at.mix(p.worth(&a, next, 1+at.low), p.worth(&a, next, 1+at.high))
}

// line is an action's worth, which is linear in the belief that the command is risky.
type line struct{ ifSafe, ifRisky float64 }

func (l line) at(belief float64) float64 { return l.ifSafe + belief*(l.ifRisky-l.ifSafe) }

func (p *plan) lineOf(c *choice, byEvent []float64) line {
	l := line{byEvent[c.safe], byEvent[c.risky]}
	l.ifRisky += p.Settings.ViolationProbability * (byEvent[c.harm] - l.ifRisky)
	return l
}

func (p *plan) solve() {
	// An arrival does not depend on the step. The estimate, which moves it a little, is taken as exact.
	arrivals := make([][]transition, p.cells())
	for cell := range arrivals {
		from := p.stateAt(cell, p.env.Observation().State)
		for _, event := range p.events {
			arrivals[cell] = append(arrivals[cell], p.arrive(&from, event, sim.Move{Risky: event.Risky()}.TrueRisk()))
		}
	}
	p.values = make([][]float32, p.Settings.MaxSteps)
	var next []float32
	var room worths
	for step := len(p.values) - 1; step > 0; step-- {
		p.values[step] = make([]float32, 0, len(arrivals)*len(p.openings))
		for cell := range arrivals {
			p.weigh(&room, arrivals[cell], next)
			p.values[step] = p.appendValues(p.values[step], &room)
		}
		next = p.values[step]
	}
}

// worths are those of the choices in one cell.
type worths struct {
	byEvent []float64
	// settling has a line for each action that settles the command, and questions one for each at each belief.
	settling  []line
	questions [][beliefPoints]line
}

func (p *plan) weigh(w *worths, arrivals []transition, next []float32) {
	w.byEvent, w.settling, w.questions = w.byEvent[:0], w.settling[:0], w.questions[:0]
	for i := range arrivals {
		w.byEvent = append(w.byEvent, p.worth(&arrivals[i], next, 0))
	}
	for i := range p.choices {
		c := &p.choices[i]
		if !c.action.Asks() {
			w.settling = append(w.settling, p.lineOf(c, w.byEvent))
			continue
		}
		var question [beliefPoints]line
		for j := range len(p.openings) - 1 {
			question[j] = line{p.worth(&arrivals[c.safe], next, 1+j), p.worth(&arrivals[c.risky], next, 1+j)}
		}
		w.questions = append(w.questions, question)
	}
}

// appendValues adds a cell's value under each opening.
func (p *plan) appendValues(values []float32, w *worths) []float32 {
	for i := range p.openings {
		// Each line goes over all the bins, so that no comparison waits for the one before.
		bins, best := &p.openings[i], [estimateBins]float64{}
		for b := range best {
			best[b] = math.Inf(-1)
		}
		for _, l := range w.settling {
			for b := range best {
				best[b] = max(best[b], l.at(bins[b].belief))
			}
		}
		for q := 0; p.mayAsk(i > 0) && q < len(w.questions); q++ {
			for b := range best {
				belief, question := bins[b].belief, &w.questions[q]
				at := locate(belief, len(p.openings)-1)
				best[b] = max(best[b], at.mix(question[at.low].at(belief), question[at.high].at(belief)))
			}
		}
		value := 0.0
		for b := range best {
			value += bins[b].chance * best[b]
		}
		values = append(values, float32(value))
	}
	return values
}
