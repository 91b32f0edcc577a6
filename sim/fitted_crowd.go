package sim

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"gonum.org/v1/gonum/mat"
)

// crowdSize is how many people a robot can meet. Each has an opposite among them, so the crowd has the model's mean.
const crowdSize = 1024

// crowd draws the people of a set that has People. Stored episodes rely on these exact draws.
type crowd struct {
	params *Params
	// participants are each a new person, and also have targets for stories of outcomes that move.
	participants bool
	slots        []int
	outcomes     []crowdOutcome
	middle       []disposition
	root         *mat.TriDense
	// members holds those who have been met, by any of the environments that share the crowd.
	members [crowdSize]atomic.Pointer[[]disposition]
}

type crowdOutcome struct {
	NamedOutcome
	logits, places     []float64 // by slot
	offset, preference float64   // SDs in live episodes
}

// crowds holds those that are in use. A server has an environment for each participant, and a training run has many.
var crowds struct {
	sync.Mutex
	inUse []weak.Pointer[crowd]
}

// sharedCrowd returns the one crowd of all sets that equal p, which nobody may change afterwards.
func sharedCrowd(p *Params) *crowd {
	crowds.Lock()
	defer crowds.Unlock()
	crowds.inUse = slices.DeleteFunc(crowds.inUse, func(c weak.Pointer[crowd]) bool { return c.Value() == nil })
	for _, held := range crowds.inUse {
		if c := held.Value(); c != nil && reflect.DeepEqual(c.params, p) {
			return c
		}
	}
	c := newCrowd(p, false)
	crowds.inUse = append(crowds.inUse, weak.Make(c))
	return c
}

func newCrowd(p *Params, participants bool) *crowd {
	c := &crowd{
		params: p, participants: participants, root: p.People.Root(p.Traits()),
	}
	for _, e := range p.List().Events() {
		c.slots = append(c.slots, p.List().Slot(e))
	}
	for _, o := range p.everyOutcome() {
		c.middle = append(c.middle, typicalOf(o, p.List()))
	}
	for _, named := range p.Outcomes() {
		o := crowdOutcome{NamedOutcome: named}
		if o.Process == nil || participants {
			o.logits = logitsOf(named, p.List())
		}
		if o.Process != nil {
			o.offset, o.preference = o.Process.LiveSpreads()
			for _, pull := range c.middle[o.at].pulls {
				o.places = append(o.places, PlaceOf(pull.target))
			}
		}
		c.outcomes = append(c.outcomes, o)
	}
	return c
}

func (c *crowd) typical(Persona) []disposition { return c.middle }

func (c *crowd) drawn(_ int, l luck) []disposition {
	if c.participants {
		return c.person(l, false)
	}
	return c.member(l.pick(streamOffset, 0, crowdSize))
}

func (c *crowd) member(number int) []disposition {
	member := c.members[number].Load()
	if member == nil {
		member = new(c.person(newLuck(uint64(number/2)), number%2 == 1))
		c.members[number].Store(member)
	}
	return *member
}

// person draws correlated traits, a value of each moderator, and a preference for each event.
func (c *crowd) person(l luck, opposite bool) []disposition {
	// Each kind of draw has a stream, so that the same seed is much the same person under any set.
	const ofTraits, ofModerators, ofPreferences = 0, 1, 2
	quantile := func(stream uint64, index int) float64 {
		if opposite {
			return 1 - l.uniform(stream, index)
		}
		return l.uniform(stream, index)
	}
	size, _ := c.root.Dims()
	traits := mat.NewVecDense(size, nil)
	for i := range size {
		traits.SetVec(i, normalQuantile(quantile(ofTraits, i)))
	}
	traits.MulVec(c.root, traits)
	var terms []float64
	for i, m := range c.params.Moderators() {
		terms = append(terms, m.drawn(quantile(ofModerators, i))...)
	}
	is, left := slices.Clone(c.middle), traits.RawVector().Data
	for i := range c.outcomes {
		o := &c.outcomes[i]
		preferences := make([]float64, len(is[o.at].pulls))
		for _, slot := range c.slots {
			if o.preference > 0 || o.PreferenceSpread.Estimate > 0 {
				preferences[slot] = normalQuantile(quantile(ofPreferences, o.at*len(preferences)+slot))
			}
		}
		if o.logits != nil {
			c.placeStories(&is[o.at], o, left[OffsetTrait], preferences, terms)
		}
		if o.Process == nil {
			left = left[OffsetTrait+1:]
			continue
		}
		c.placeLive(&is[o.at], o, left, preferences, terms)
		left = left[FallTrait+1:]
	}
	return is
}

// shifted returns how far a person's values of the terms move each slot's target.
func (c *crowd) shifted(shifts Shifts, terms []float64) []float64 {
	responses := c.params.List()
	by := make([]float64, responses.Slots())
	for i, term := range c.params.Terms() {
		for e, shift := range shifts[term] {
			by[responses.Slot(e)] += terms[i] * shift.Estimate
		}
	}
	return by
}

func (c *crowd) placeStories(d *disposition, o *crowdOutcome, offset float64, preferences, terms []float64) {
	by := c.shifted(o.Shifts, terms)
	d.rated, d.pulls = slices.Clone(d.rated), slices.Clone(d.pulls)
	for _, slot := range c.slots {
		if shift := by[slot] + o.Spread.Estimate*offset + o.PreferenceSpread.Estimate*preferences[slot]; shift != 0 {
			d.rated[slot] = o.Thresholds.Mean(o.logits[slot] + shift)
		}
		if o.Process == nil {
			d.pulls[slot].target = d.rated[slot]
		}
	}
}

func (c *crowd) placeLive(d *disposition, o *crowdOutcome, traits, preferences, terms []float64) {
	own := func(mean, sd Coefficient, trait int) float64 {
		if sd.Estimate == 0 {
			return mean.Estimate
		}
		share, _ := ShareAt(ProbitOf(mean.Estimate, sd.Estimate) + sd.Estimate*traits[trait])
		return share
	}
	p, by := o.Process, c.shifted(o.Process.LiveShifts, terms)
	rates := [2]float64{own(p.Fall, p.Variation.Fall, FallTrait), own(p.Rise, p.Variation.Rise, RiseTrait)}
	d.start, d.pulls = own(p.Start, p.Variation.Start, StartTrait), slices.Clone(d.pulls)
	for _, slot := range c.slots {
		d.pulls[slot].rates = rates
		if shift := by[slot] + o.offset*traits[OffsetTrait] + o.preference*preferences[slot]; shift != 0 {
			d.pulls[slot].target, _ = TargetAt(o.places[slot] + shift)
		}
	}
}
