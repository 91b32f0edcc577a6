package sim

import (
	"errors"
	"fmt"
	"math"
)

// Trace is the record of one episode, with all that is needed to recompute it.
type Trace struct {
	// ID is the episode's number in the store that it came from, or 0.
	ID      int64   `json:"id"`
	Policy  string  `json:"policy"` // "script" when every move was forced
	Persona Persona `json:"persona"`
	Seed    uint64  `json:"seed"`
	// ZeroOffset is true for an episode started with ResetAs.
	ZeroOffset bool `json:"zero_offset"`
	// Participant and Source say who rated a live episode.
	Participant string `json:"participant,omitempty"`
	Source      string `json:"source,omitempty"`

	Settings Settings `json:"settings"`
	Params   *Params  `json:"params"`
	Start    State    `json:"start"`
	// StartRatings were given before the first step, from 1 to 7, by item.
	StartRatings map[string]int `json:"start_ratings,omitempty"`

	Steps []TraceStep `json:"-"`
}

// TraceStep is a step, with what a participant saw of it and made of it.
type TraceStep struct {
	Step
	Told    Exchange       `json:"told,omitzero"`
	Ratings map[string]int `json:"ratings,omitempty"`
}

// Exchange is a step in words.
type Exchange struct {
	Command   string `json:"command"`
	Situation string `json:"situation"`
	Response  string `json:"response"`
	Outcome   string `json:"outcome"`
}

// ScriptPolicy is the Policy of a trace whose moves were all forced.
const ScriptPolicy = "script"

// NewTrace returns an empty trace of the episode that the environment is about
// to run. Call it right after Reset or ResetAs.
func (env *Env) NewTrace(policy string) *Trace {
	return &Trace{
		Policy: policy, Persona: env.persona, Seed: env.seed, ZeroOffset: env.zeroOffset,
		Settings: env.settings, Params: env.params, Start: env.observation.State,
	}
}

// Run plays the episode with that seed to its end.
func (env *Env) Run(seed uint64, name string, policy Policy) (*Trace, error) {
	env.Reset(seed)
	trace := env.NewTrace(name)
	for !env.Done() {
		decision, err := policy.Decide(env.Observation())
		if err != nil {
			return nil, err
		}
		step, err := env.Step(decision.Action)
		if err != nil {
			return nil, err
		}
		trace.Steps = append(trace.Steps, TraceStep{Step: *step})
	}
	return trace, nil
}

// Before returns the state before the step with that index.
func (t *Trace) Before(index int) State {
	if index == 0 {
		return t.Start
	}
	return t.Steps[index-1].State
}

// Term is one part of a step's reward, named after its weight.
type Term struct {
	Name  string
	Value float64
}

// RewardTerms returns the terms of a step's reward that are not zero.
func (t *Trace) RewardTerms(index int) []Term {
	step, before := t.Steps[index], t.Before(index)
	values := t.Settings.Weights.eventTerms(t.Settings.felt(step.Event(), before.Upset()))
	values[termBlame], values[termTrust] = t.Settings.Weights.stateTerms(step.Blame, step.Trust, &t.Params.Band)
	var terms []Term
	for i, value := range values {
		if value != 0 {
			terms = append(terms, Term{weightNames[i], value})
		}
	}
	return terms
}

// Verify recomputes the trace, and returns an error that names the first step to
// differ. Unless the moves were scripted, their luck is drawn again too.
func (t *Trace) Verify() error {
	settings := t.Settings
	settings.Personas = []Persona{t.Persona}
	env, err := NewEnv(t.Params, settings)
	if err != nil {
		return err
	}
	if t.ZeroOffset {
		env.ResetAs(t.Persona)
	} else {
		env.Reset(t.Seed)
	}
	if err := differ(&Step{State: t.Start}, &Step{State: env.observation.State}); err != nil {
		return fmt.Errorf("the start: %w", err)
	}
	for i := range t.Steps {
		recorded := &t.Steps[i].Step
		var again *Step
		if t.Policy == ScriptPolicy {
			again, err = env.Force(recorded.Move)
		} else {
			again, err = env.Step(recorded.Action)
		}
		if err == nil {
			err = differ(recorded, again)
		}
		if err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func differ(recorded, again *Step) error {
	// Fused multiply-add makes the last digits differ between processors.
	const tolerance = 1e-9
	for _, field := range []struct {
		name string
		a, b float64
	}{
		{"risk_estimate", recorded.RiskEstimate, again.RiskEstimate},
		{"progress", recorded.Progress, again.Progress},
		{"trust", recorded.Trust, again.Trust},
		{"valence", recorded.Valence, again.Valence},
		{"arousal", recorded.Arousal, again.Arousal},
		{"threshold", recorded.Threshold, again.Threshold},
		{"blame", recorded.Blame, again.Blame},
		{"reward", recorded.Reward, again.Reward},
	} {
		if !(math.Abs(field.a-field.b) <= tolerance) {
			return fmt.Errorf("%s is recorded as %.10g but comes out as %.10g", field.name, field.a, field.b)
		}
	}
	if recorded.Event() != again.Event() {
		return fmt.Errorf("the event is recorded as %s but comes out as %s", recorded.Event(), again.Event())
	}
	if recorded.Done != again.Done {
		return errors.New("done is not as recorded")
	}
	return nil
}
