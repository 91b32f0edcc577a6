package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// The places of the bundled outcomes. A set's own come after them.
const (
	trustAt = iota
	valenceAt
	arousalAt
	blameAt
	firstOwn
)

var bundledOutcomes = []string{"trust", "valence", "arousal", "blame"}

// BundledOutcomes returns the names of the four outcomes that the benchmark has.
func BundledOutcomes() []string { return slices.Clone(bundledOutcomes) }

// MostOwnOutcomes is how many further outcomes a set can have.
const MostOwnOutcomes = 16

// OwnOutcome is one that a study brings. It moves step by step if it has rates, and is otherwise a value per event.
type OwnOutcome struct {
	Name string `json:"name"`
	// Weight is what its whole scale adds to the objective Ratings, unless the settings give it another.
	Weight float64 `json:"weight,omitempty"`
	Process
}

// NamedOutcome points to one of a set's outcomes, bundled or its own.
type NamedOutcome struct {
	Name string
	*Outcome
	// Process is nil if the outcome is a value per event.
	Process *Process
	at      int
}

// Outcomes lists those that the set has. There are none under DynamicsEED.
func (p *Params) Outcomes() []NamedOutcome {
	return slices.DeleteFunc(p.everyOutcome(), func(o NamedOutcome) bool { return o.Targets == nil })
}

// Outcome finds one of the set's outcomes by name.
func (p *Params) Outcome(name string) (o NamedOutcome, found bool) {
	for _, o := range p.Outcomes() {
		if o.Name == name {
			return o, true
		}
	}
	return o, false
}

// Shown lists the outcomes that an episode under the set has values of. Under DynamicsEED, those are the bundled four.
func (p *Params) Shown() []NamedOutcome {
	if p.Dynamics == DynamicsEED {
		return p.everyOutcome()
	}
	return p.Outcomes()
}

// Lead returns the outcome that stands for all where there is room for one: trust, or else the first that
// moves, or else the first.
func (p *Params) Lead() NamedOutcome {
	if p.Responses == nil {
		return NamedOutcome{bundledOutcomes[trustAt], &p.Trust.Outcome, &p.Trust, trustAt}
	}
	shown := p.Shown()
	return shown[max(0, slices.IndexFunc(shown, func(o NamedOutcome) bool { return o.Process != nil }))]
}

// Shows reports whether the outcome is among those Shown.
func (p *Params) Shows(name string) bool {
	return slices.ContainsFunc(p.Shown(), func(o NamedOutcome) bool { return o.Name == name })
}

// OwnNames returns the names of the set's own outcomes.
func (p *Params) OwnNames() (names []string) {
	for i := range p.Own {
		names = append(names, p.Own[i].Name)
	}
	return names
}

func (p *Params) everyOutcome() []NamedOutcome {
	all := make([]NamedOutcome, 0, firstOwn+len(p.Own))
	for at, process := range []*Process{&p.Trust, &p.Valence, &p.Arousal} {
		all = append(all, NamedOutcome{bundledOutcomes[at], &process.Outcome, process, at})
	}
	all = append(all, NamedOutcome{bundledOutcomes[blameAt], &p.Blame, nil, blameAt})
	for i := range p.Own {
		own := &p.Own[i]
		named := NamedOutcome{own.Name, &own.Outcome, nil, firstOwn + i}
		if own.Start != (Coefficient{}) || own.Rise != (Coefficient{}) || own.Fall != (Coefficient{}) {
			named.Process = &own.Process
		}
		all = append(all, named)
	}
	return all
}

// Clone returns a copy that can be changed.
func (p *Params) Clone() *Params {
	clone := *p
	clone.Responses, clone.Own, clone.People = slices.Clone(p.Responses), slices.Clone(p.Own), p.People.clone()
	for _, o := range clone.Outcomes() {
		o.Targets, o.Thresholds, o.Shifts = maps.Clone(o.Targets), slices.Clone(o.Thresholds), cloneTables(o.Shifts)
		if o.Process == nil {
			continue
		}
		o.Process.Live, o.Process.LiveShifts = maps.Clone(o.Process.Live), cloneTables(o.Process.LiveShifts)
		if o.Process.Calibration != nil {
			o.Process.Calibration = new(*o.Process.Calibration)
		}
	}
	return &clone
}

// Range returns the outcome's scale.
func (o *Outcome) Range() Scale { return cmp.Or(o.Scale, SevenPoints) }

// IsOwn reports whether the outcome is not one of the bundled four.
func (o NamedOutcome) IsOwn() bool { return o.at >= firstOwn }

// After returns the outcome's value after a step, from 0 to 1.
func (o NamedOutcome) After(step *Step) float64 {
	if o.at == blameAt {
		return step.Blame
	}
	return o.In(&step.State)
}

// In returns the value of an outcome that moves, from 0 to 1.
func (o NamedOutcome) In(s *State) float64 {
	switch o.at {
	case trustAt:
		return s.Trust
	case valenceAt:
		return (s.Valence + 1) / 2
	case arousalAt:
		return s.Arousal
	}
	return s.Own.values[o.at-firstOwn]
}

// Set is the reverse of In.
func (o NamedOutcome) Set(s *State, unit float64) {
	switch o.at {
	case trustAt:
		s.Trust = unit
	case valenceAt:
		s.Valence = 2*unit - 1
	case arousalAt:
		s.Arousal = unit
	default:
		s.Own.values[o.at-firstOwn] = unit
	}
}

// OwnValues holds a value from 0 to 1 for each of a set's own outcomes, in its order. It is an
// array so that a step can be copied and compared, and allocates nothing.
type OwnValues struct {
	count  int
	values [MostOwnOutcomes]float64
}

// All returns the values.
func (v *OwnValues) All() []float64 { return v.values[:v.count] }

// MarshalJSON writes a list.
func (v OwnValues) MarshalJSON() ([]byte, error) { return json.Marshal(v.All()) }

// UnmarshalJSON reads a list.
func (v *OwnValues) UnmarshalJSON(text []byte) error {
	var list []float64
	if err := json.Unmarshal(text, &list); err != nil {
		return err
	}
	if len(list) > MostOwnOutcomes {
		return fmt.Errorf("there are %d values of outcomes, and a set has at most %d", len(list), MostOwnOutcomes)
	}
	*v = OwnValues{}
	v.count = copy(v.values[:], list)
	return nil
}

// tables lists all that the outcome holds by event.
func (o NamedOutcome) tables() []map[Event]Coefficient {
	tables := slices.AppendSeq([]map[Event]Coefficient{o.Targets}, maps.Values(o.Shifts))
	if o.Process != nil {
		tables = slices.AppendSeq(append(tables, o.Process.Live), maps.Values(o.Process.LiveShifts))
	}
	return tables
}
