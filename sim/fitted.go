package sim

// Person is a simulated one under a fitted set. They need no task, so their set may have any responses.
type Person struct {
	fitted *fittedPerson
	state  State
}

// NewPerson returns a person whom no persona hastens or slows, so that a fit can recover their rates.
func NewPerson(p *Params) *Person {
	neutral := Settings{Personas: []Persona{{Impatience: 0.5, Receptiveness: 0.5}}}
	return &Person{fitted: newFittedPerson(p, &neutral, true)}
}

// Reset makes this the person with that seed, at the start of an episode.
func (p *Person) Reset(seed uint64) {
	p.fitted.draw(0, newLuck(seed))
	p.fitted.start(&p.state)
}

// Target returns the rating that they would give a story of the event, from 0 to 1.
func (p *Person) Target(o NamedOutcome, e Event) float64 {
	return p.fitted.is[o.at].rated[p.fitted.responses.Slot(e)]
}

// Meet moves their state on by an event of an episode.
func (p *Person) Meet(e Event) { p.fitted.apply(&p.state, p.fitted.responses.Slot(e)) }

// State returns where they stand.
func (p *Person) State() State { return p.state }

// fittedPerson is one person under fitted dynamics.
type fittedPerson struct {
	responses Responses
	outcomes  []NamedOutcome
	from      population
	// is has a disposition for each outcome's place. One that the set lacks never moves.
	is []disposition
}

// population is where a set's people come from. What it returns holds until its next call.
type population interface {
	// drawn is the person of an episode, who has one of the settings' personas.
	drawn(persona int, l luck) []disposition
	typical(persona Persona) []disposition
}

// disposition is how one person responds on one outcome.
type disposition struct {
	// rated holds the targets of stories by slot, and pulls what each event does in an episode.
	rated []float64
	pulls []pull
	start float64
}

// pull is a target, with the rates of a fall (0) and of a rise (1) towards it.
type pull struct {
	target float64
	rates  [2]float64
}

// newFittedPerson draws from a fixed crowd, unless it is for participants, who also rate stories.
func newFittedPerson(p *Params, settings *Settings, participants bool) *fittedPerson {
	var from population
	switch {
	case p.People == nil:
		from = newPersonas(p, settings)
	case participants:
		from = newCrowd(p, true)
	default:
		shared := sharedCrowd(p)
		from, p = shared, shared.params
	}
	return &fittedPerson{responses: p.List(), outcomes: p.everyOutcome(), from: from}
}

func (f *fittedPerson) draw(persona int, l luck) { f.is = f.from.drawn(persona, l) }

func (f *fittedPerson) become(persona Persona) { f.is = f.from.typical(persona) }

func (f *fittedPerson) start(s *State) {
	s.Own = OwnValues{count: len(f.outcomes) - firstOwn}
	for at := range f.outcomes {
		if o := &f.outcomes[at]; o.Process != nil && o.Targets != nil {
			o.Set(s, f.is[at].start)
		}
	}
}

func (f *fittedPerson) apply(s *State, slot int) {
	bundled, own := f.is[:firstOwn], f.is[firstOwn:]
	s.Trust = bundled[trustAt].pulls[slot].leak(s.Trust)
	s.Valence = 2*bundled[valenceAt].pulls[slot].leak((s.Valence+1)/2) - 1
	s.Arousal = bundled[arousalAt].pulls[slot].leak(s.Arousal)
	for i := range own {
		s.Own.values[i] = own[i].pulls[slot].leak(s.Own.values[i])
	}
}

func (p *pull) leak(x float64) float64 {
	gap := p.target - x
	return x + p.rates[bit(gap > 0)]*gap
}

// typicalOf returns the disposition at the set's own numbers. A value per event reaches its target at once.
func typicalOf(o NamedOutcome, responses Responses) disposition {
	d := disposition{rated: make([]float64, responses.Slots()), pulls: make([]pull, responses.Slots())}
	for _, e := range responses.Events() {
		slot, target := responses.Slot(e), o.Targets[e].Estimate
		d.rated[slot], d.pulls[slot] = target, pull{target, [2]float64{1, 1}}
		if p := o.Process; p != nil {
			d.start, d.pulls[slot] = p.Start.Estimate,
				pull{p.LiveTarget(e).Estimate, [2]float64{p.Fall.Estimate, p.Rise.Estimate}}
		}
	}
	return d
}

// logitsOf returns where the targets of stories lie on the logit scale, by slot.
func logitsOf(o NamedOutcome, responses Responses) []float64 {
	logits := make([]float64, responses.Slots())
	for e, target := range o.Targets {
		logits[responses.Slot(e)] = o.Thresholds.Locate(target.Estimate)
	}
	return logits
}
