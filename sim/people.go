package sim

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// People says how the traits of a set's people go together. A set from before version 3 of the file has none.
// Its people differ only in independent offsets, and their personas change their rates.
type People struct {
	// Correlations holds each pair of traits once, by names such as trust.start. Any other pair has 0.
	Correlations map[string]map[string]float64 `json:"correlations,omitempty"`
	Moderators   []Moderator                   `json:"moderators,omitempty"`
}

// Variation says how people differ in live episodes, and how their ratings stray from their states.
type Variation struct {
	// Offset is the SD of a shift in all of a person's targets, and Preference that of a shift in each. Both are
	// shares of the scale, and may be missing: see Process.LiveSpreads.
	Offset     Coefficient `json:"offset,omitzero"`
	Preference Coefficient `json:"preference,omitzero"`
	// Start, Rise and Fall are SDs in probits.
	Start Coefficient `json:"start"`
	Rise  Coefficient `json:"rise"`
	Fall  Coefficient `json:"fall"`
	// A rating is the state, plus a mood, plus an error with the SD Noise. Each step keeps the share
	// Persistence of the mood, and adds a change with the SD Drift.
	Noise       Coefficient `json:"noise"`
	Drift       Coefficient `json:"drift"`
	Persistence Coefficient `json:"persistence"`
}

// Coefficients lists them in the order of the fields.
func (v *Variation) Coefficients() []*Coefficient {
	return []*Coefficient{&v.Offset, &v.Preference, &v.Start, &v.Rise, &v.Fall, &v.Noise, &v.Drift, &v.Persistence}
}

// LiveSpreads returns the SDs of offsets and of preferences in live episodes. Where nobody has measured
// one, it is what the stories' SD amounts to in the middle of the scale.
func (p *Process) LiveSpreads() (offset, preference float64) {
	perLogit := p.perLogit()
	either := func(live, story Coefficient) float64 {
		if live == (Coefficient{}) {
			return perLogit * story.Estimate
		}
		return live.Estimate
	}
	return either(p.Variation.Offset, p.Spread), either(p.Variation.Preference, p.PreferenceSpread)
}

// perLogit is the share of the scale that a logit amounts to in its middle.
func (o *Outcome) perLogit() float64 {
	middle := o.Thresholds.Locate(0.5)
	return (o.Thresholds.Mean(middle+1) - o.Thresholds.Mean(middle-1)) / 2
}

// Preference returns the SD that decides how much people's preferences differ in an episode: that of live ratings
// or, without one, that of stories. It is the zero Coefficient if nobody has measured either.
func (o NamedOutcome) Preference() *Coefficient {
	if o.Process != nil && o.Process.Variation.Preference != (Coefficient{}) {
		return &o.Process.Variation.Preference
	}
	return &o.PreferenceSpread
}

// The traits that a person has for an outcome, in the order of Traits.
const (
	OffsetTrait = iota
	StartTrait
	RiseTrait
	FallTrait
)

// Traits names those that a person has for the outcome. One that does not move has an offset alone.
func (o NamedOutcome) Traits() []string {
	if o.Process == nil {
		return []string{o.Name + ".offset"}
	}
	return []string{o.Name + ".offset", o.Name + ".start", o.Name + ".rise", o.Name + ".fall"}
}

// Traits names all that a person has.
func (p *Params) Traits() (names []string) {
	for _, o := range p.Outcomes() {
		names = append(names, o.Traits()...)
	}
	return names
}

// Correlation returns that of two traits.
func (p *People) Correlation(a, b string) float64 {
	switch {
	case a == b:
		return 1
	case p == nil:
		return 0
	}
	return p.Correlations[a][b] + p.Correlations[b][a]
}

// Root returns the lower Cholesky factor of the traits' correlations, or nil if no people could have those.
func (p *People) Root(traits []string) *mat.TriDense {
	matrix := mat.NewSymDense(len(traits), nil)
	for i, a := range traits {
		for j, b := range traits[:i+1] {
			matrix.SetSym(i, j, p.Correlation(a, b))
		}
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(matrix) {
		return nil
	}
	var root mat.TriDense
	cholesky.LTo(&root)
	return &root
}

// SetCorrelation replaces that of two traits.
func (p *People) SetCorrelation(a, b string, value float64) {
	if p.Correlations == nil {
		p.Correlations = map[string]map[string]float64{}
	}
	if p.Correlations[a] == nil {
		p.Correlations[a] = map[string]float64{}
	}
	delete(p.Correlations[b], a)
	p.Correlations[a][b] = value
}

func (p *People) clone() *People {
	if p == nil {
		return nil
	}
	clone := &People{cloneTables(p.Correlations), slices.Clone(p.Moderators)}
	for i, m := range clone.Moderators {
		clone.Moderators[i].Levels, clone.Moderators[i].Shares = slices.Clone(m.Levels), slices.Clone(m.Shares)
	}
	return clone
}

func cloneTables[K comparable, V any](tables map[string]map[K]V) map[string]map[K]V {
	tables = maps.Clone(tables)
	for name, table := range tables {
		tables[name] = maps.Clone(table)
	}
	return tables
}

func (p *People) validate(traits []string) error {
	if p == nil {
		return nil
	}
	for _, a := range slices.Sorted(maps.Keys(p.Correlations)) {
		for _, b := range slices.Sorted(maps.Keys(p.Correlations[a])) {
			_, twice := p.Correlations[b][a]
			switch {
			case !slices.Contains(traits, a):
				return fmt.Errorf("people.correlations: %w", unknownName("trait", a, traits))
			case !slices.Contains(traits, b):
				return fmt.Errorf("people.correlations: %w", unknownName("trait", b, traits))
			case twice || !(math.Abs(p.Correlations[a][b]) < 1):
				return fmt.Errorf("people.correlations: give that of %s and %s once, above -1 and below 1", a, b)
			}
		}
	}
	if p.Root(traits) == nil {
		return errors.New("people.correlations contradict each other: bring them nearer to 0")
	}
	for i := range p.Moderators {
		if err := p.Moderators[i].validate(); err != nil {
			return err
		}
	}
	return nil
}

// assumedVariation is of the size found in public series of trust ratings.
func assumedVariation() Variation {
	sd := func(value float64) Coefficient { return Coefficient{Estimate: value, High: 1, Source: FromPrior} }
	return Variation{
		Start: sd(0.4), Rise: sd(0.25), Fall: sd(0.25), Noise: sd(0.1), Drift: sd(0.02), Persistence: sd(0.8),
	}
}

// VariationOrAssumed returns the prior's for a set that has none.
func (p *Process) VariationOrAssumed() Variation {
	if p.Variation == (Variation{}) {
		return assumedVariation()
	}
	return p.Variation
}

// AllAlike returns a copy of the set in which every person is the typical one.
func (p *Params) AllAlike() *Params {
	alike := p.Clone()
	for _, o := range alike.Outcomes() {
		o.Spread, o.Shifts = exactly(0), nil
		if alike.People == nil {
			continue
		}
		o.PreferenceSpread, alike.People = Coefficient{}, new(People)
		if o.Process != nil {
			v := &o.Process.Variation
			v.Offset, v.Preference, o.Process.LiveShifts = Coefficient{}, Coefficient{}, nil
			v.Start, v.Rise, v.Fall = exactly(0), exactly(0), exactly(0)
		}
	}
	return alike
}

// WithoutPeople returns a copy of the set as version 2 of the file would hold it.
func (p *Params) WithoutPeople() *Params {
	older := p.Clone()
	older.People = nil
	for _, o := range older.Outcomes() {
		o.Shifts = nil
		if o.Process != nil {
			o.Process.Variation, o.Process.Live, o.Process.LiveShifts = Variation{}, nil, nil
		}
	}
	return older
}
