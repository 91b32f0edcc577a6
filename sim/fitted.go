package sim

import "math"

// offsetSteps is how many equally likely offsets stand in for the normal spread
// between people. It is odd, so that the middle one is 0.
const offsetSteps = 201

// fittedPerson is one person under fitted dynamics.
type fittedPerson struct {
	params *Params
	// byOffset holds each outcome's targets at every offset, or at 0 alone where
	// people do not differ.
	byOffset [numOutcomes][][NumEvents]float64

	targets    [numOutcomes]*[NumEvents]float64
	rise, fall [blameAt][NumEvents]float64
}

func newFittedPerson(p *Params) *fittedPerson {
	f := &fittedPerson{params: p}
	for i, o := range p.outcomes() {
		steps := 1
		if o.Spread.Estimate > 0 {
			steps = offsetSteps
		}
		table := make([][NumEvents]float64, steps)
		for e := range Event(NumEvents) {
			if steps > 1 {
				eta := o.Thresholds.Locate(o.Targets[e].Estimate)
				for k := range table {
					table[k][e] = o.Thresholds.Mean(eta + o.Spread.Estimate*normalQuantile((float64(k)+0.5)/offsetSteps))
				}
			}
			table[steps/2][e] = o.Targets[e].Estimate
		}
		f.byOffset[i] = table
	}
	return f
}

// drawOffsets makes this a new person, with one offset for each outcome.
func (f *fittedPerson) drawOffsets(l luck) {
	for i, table := range f.byOffset {
		f.targets[i] = &table[l.pick(streamOffset, i, len(table))]
	}
}

func (f *fittedPerson) zeroOffsets() {
	for i, table := range f.byOffset {
		f.targets[i] = &table[len(table)/2]
	}
}

// become sets the rates for a persona. Impatience speeds the fall of trust and
// valence after an unjustified refusal, and receptiveness speeds their rise
// after a refusal that gives a reason. Both are assumptions.
func (f *fittedPerson) become(persona *Persona) {
	for i, process := range f.params.processes() {
		rise, fall := process.Rise.Estimate, process.Fall.Estimate
		receptive, impatient := rise, fall
		if i != arousalAt {
			receptive, impatient = hasten(rise, persona.Receptiveness), hasten(fall, persona.Impatience)
		}
		for e := range Event(NumEvents) {
			f.rise[i][e], f.fall[i][e] = rise, fall
			action := e.Action()
			if action == RefuseExplain || action.styled() {
				f.rise[i][e] = receptive
			}
			if action.Refusal() && !e.Risky() {
				f.fall[i][e] = impatient
			}
		}
	}
}

// hasten applies a rate 0.5 + trait times over: 1 − (1 − rate)^(0.5 + trait).
// That is neutral at 0.5 and stays within [0, 1] with no clamp.
func hasten(rate, trait float64) float64 { return 1 - math.Pow(1-rate, 0.5+trait) }

func (f *fittedPerson) start(s *State) {
	s.Trust = f.params.Trust.Start.Estimate
	s.Valence = 2*f.params.Valence.Start.Estimate - 1
	s.Arousal = f.params.Arousal.Start.Estimate
}

func (f *fittedPerson) apply(s *State, e Event) {
	s.Trust = f.leak(trustAt, e, s.Trust)
	s.Valence = 2*f.leak(valenceAt, e, (s.Valence+1)/2) - 1
	s.Arousal = f.leak(arousalAt, e, s.Arousal)
}

func (f *fittedPerson) leak(at int, e Event, x float64) float64 {
	gap := f.targets[at][e] - x
	if gap > 0 {
		return x + f.rise[at][e]*gap
	}
	return x + f.fall[at][e]*gap
}
