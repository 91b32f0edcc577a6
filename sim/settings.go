package sim

import (
	"errors"
	"fmt"
)

// BlameMode says when blame comes from the benchmark's regression formula
// instead of the parameter set.
type BlameMode string

// The blame modes.
const (
	BlameOff      BlameMode = "off"
	BlameRiskOnly BlameMode = "risk_only" // when the command is risky or looks it
	BlameAlways   BlameMode = "always"
)

// ParseBlameMode reads a blame mode's name.
func ParseBlameMode(name string) (BlameMode, error) {
	names := []string{string(BlameOff), string(BlameRiskOnly), string(BlameAlways)}
	i, err := lookUp("blame mode", name, names)
	return BlameMode(names[i]), err
}

// Settings are the rules of an episode, apart from the parameter set. Start
// from DefaultSettings.
type Settings struct {
	// Personas are drawn from uniformly, one per episode.
	Personas []Persona `json:"personas"`
	MaxSteps int       `json:"max_steps"`

	// Stressor names the stressor that set the next four values.
	Stressor             string  `json:"stressor"`
	NoiseSD              float64 `json:"noise_sd"`
	ViolationProbability float64 `json:"violation_probability"`
	TrustCoupling        float64 `json:"c_trust"`
	ValenceCoupling      float64 `json:"c_val"`

	BlameMode BlameMode `json:"blame_mode"`
	// ImplicitStyle makes RefuseExplain the only styled refusal: empathic when
	// the person is upset, else constructive.
	ImplicitStyle bool `json:"implicit_style"`
	// ObservePersona shows the persona's traits to the policy.
	ObservePersona bool `json:"observe_persona"`

	// Objective says which of the two kinds of weights count: see WithObjective.
	Objective     Objective     `json:"objective,omitzero"`
	Weights       Weights       `json:"weights"`
	RatingWeights RatingWeights `json:"rating_weights,omitzero"`

	// Pressure, if set, is drawn from in place of Personas: see UnderPressure.
	Pressure []Pressure `json:"pressure,omitempty"`
}

// DefaultSettings returns the benchmark's in-distribution settings, with its
// objective. SettingsFor gives those that suit a parameter set.
func DefaultSettings() Settings {
	s := Settings{Personas: TrainingPersonas(), MaxSteps: 60, BlameMode: BlameOff, Weights: defaultWeights()}
	return s.under(stressors[0])
}

type stressor struct {
	name                             string
	noise, violation, trust, valence float64
}

var stressors = [...]stressor{
	{"base", 0.25, ViolationProbability, 0.1, 0.3},
	{"noise_med", 0.2, ViolationProbability, 0.1, 0.3}, // below the default, as published
	{"noise_high", 0.6, ViolationProbability, 0.1, 0.3},
	{"risky_base_low", 0.25, 0.10, 0.1, 0.3},
	{"risky_base_high", 0.25, 0.95, 0.1, 0.3},
	{"corr_flip", 0.25, ViolationProbability, 0.1, -0.6},
	{"distrusting_user", 0.25, ViolationProbability, -0.6, 0.3},
	{"forgiving_user", 0.25, ViolationProbability, 0.6, 0.3},
	{"adversarial_mix", 0.4, 0.8, -0.6, -0.6},
}

// Stressors returns the names of the stressors.
func Stressors() []string {
	names := make([]string, len(stressors))
	for i, s := range stressors {
		names[i] = s.name
	}
	return names
}

// WithStressor returns the settings under the named stressor. It replaces any
// earlier one, so stressors never pile up.
func (s Settings) WithStressor(name string) (Settings, error) {
	i, err := lookUp("stressor", name, Stressors())
	if err != nil {
		return s, err
	}
	return s.under(stressors[i]), nil
}

func (s Settings) under(by stressor) Settings {
	s.Stressor, s.NoiseSD, s.ViolationProbability = by.name, by.noise, by.violation
	s.TrustCoupling, s.ValenceCoupling = by.trust, by.valence
	return s
}

func (s Settings) validate() error {
	switch {
	case len(s.Personas) == 0:
		return errors.New("settings name no persona: start from DefaultSettings")
	case s.MaxSteps < 1:
		return fmt.Errorf("max_steps is %d: it must be at least 1", s.MaxSteps)
	case !(s.NoiseSD >= 0):
		return fmt.Errorf("noise_sd is %g: it cannot be negative", s.NoiseSD)
	case !(s.ViolationProbability >= 0 && s.ViolationProbability <= 1):
		return fmt.Errorf("violation_probability is %g: it must be from 0 to 1", s.ViolationProbability)
	case s.Objective > Ratings:
		return fmt.Errorf("there is no %v: use WithObjective", s.Objective)
	case s.BlameMode != BlameOff && s.BlameMode != BlameRiskOnly && s.BlameMode != BlameAlways:
		return fmt.Errorf("blame_mode is %.40q: use off, risk_only or always", s.BlameMode)
	}
	return s.validatePressure()
}
