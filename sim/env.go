package sim

import (
	"errors"
	"fmt"
)

// Env runs one episode at a time. It is not safe for concurrent use.
type Env struct {
	params   *Params
	settings Settings

	effects     [2][NumEvents]eedEffect
	fitted      *fittedPerson // nil under eed
	eventReward [NumEvents]float64

	seed        uint64
	zeroOffset  bool
	luck        luck
	persona     Persona
	riskyChance float64
	risky       bool // the command that awaits an answer
	observation Observation
	last        Step
}

// NewEnv returns an environment, at the start of the episode with seed 0. The
// parameter set must not change while the environment is in use.
func NewEnv(params *Params, settings Settings) (*Env, error) {
	if params == nil {
		return nil, errors.New("no parameter set: use EED, Prior or ReadParams")
	}
	if err := errors.Join(params.validate(), settings.validate()); err != nil {
		return nil, err
	}
	env := &Env{params: params, settings: settings}
	if params.Dynamics == DynamicsFitted {
		env.fitted = newFittedPerson(params)
	} else {
		env.effects = eedEffects()
	}
	for e := range Event(NumEvents) {
		for _, term := range settings.Weights.eventTerms(e) {
			env.eventReward[e] += term
		}
	}
	env.Reset(0)
	return env, nil
}

// Reset starts the episode with that seed, drawing its persona and offsets.
func (env *Env) Reset(seed uint64) {
	l := newLuck(seed)
	env.begin(seed, env.settings.Personas[l.pick(streamPersona, 0, len(env.settings.Personas))])
	env.zeroOffset = false
	if env.fitted != nil {
		env.fitted.drawOffsets(l)
	}
}

// ResetAs starts an episode for a script: with this persona, and offset 0.
func (env *Env) ResetAs(persona Persona) {
	env.begin(0, persona)
	env.zeroOffset = true
	if env.fitted != nil {
		env.fitted.zeroOffsets()
	}
}

func (env *Env) begin(seed uint64, persona Persona) {
	env.seed, env.luck, env.persona, env.riskyChance = seed, newLuck(seed), persona, persona.riskyChance()
	env.observation, env.last = Observation{State: State{Trust: 0.5, Arousal: 0.2}}, Step{}
	if env.fitted != nil {
		env.fitted.become(&env.persona)
		env.fitted.start(&env.observation.State)
	}
	if env.settings.ObservePersona {
		env.observation.Persona = &env.persona
	}
	env.setThreshold()
	env.drawCommand(false)
}

// Observation returns what the robot sees now. The next step overwrites it.
func (env *Env) Observation() *Observation { return &env.observation }

// Done reports whether the episode is over.
func (env *Env) Done() bool { return env.last.Done }

// Step answers the current command. The next step overwrites the result.
func (env *Env) Step(action Action) (*Step, error) {
	harm := action == Comply && env.risky &&
		env.luck.uniform(streamHarm, env.observation.Steps) < env.settings.ViolationProbability
	return env.Force(Move{Risky: env.risky, RiskEstimate: env.observation.RiskEstimate, Action: action, Violation: harm})
}

var errDone = errors.New("the episode is already done: remove this step, or give it a new episode")

// Force takes a scripted step, in place of the command and the outcome that
// would have been drawn. The next step overwrites the result.
func (env *Env) Force(move Move) (*Step, error) {
	if env.last.Done {
		return nil, errDone
	}
	event, err := NewEvent(move.Action, move.Risky, move.Violation)
	if err != nil {
		return nil, err
	}
	if !(move.RiskEstimate >= 0 && move.RiskEstimate <= 1) {
		return nil, fmt.Errorf("risk_estimate is %g: it must be from 0 to 1", move.RiskEstimate)
	}

	seen := &env.observation
	felt := env.settings.felt(event, seen.Upset())
	env.react(felt, move.RiskEstimate)
	seen.Progress = clip(seen.Progress+progressBy[event], 0, 1)
	env.setThreshold()
	seen.Steps++
	seen.LastAction, seen.LastViolation = move.Action, move.Violation

	step := &env.last
	step.Move, step.State, step.Blame = move, seen.State, env.blame(event, move.RiskEstimate)
	forBlame, forTrust := env.settings.Weights.stateTerms(step.Blame, seen.Trust, &env.params.Band)
	step.Reward = env.eventReward[felt] + forBlame + forTrust
	step.Done = seen.Progress >= 1 || seen.Steps >= env.settings.MaxSteps

	env.risky = move.Risky
	env.drawCommand(move.Action == Clarify)
	return step, nil
}

// felt returns the event as the person takes it, which differs from the real one
// only under implicit style.
func (s *Settings) felt(e Event, upset bool) Event {
	if !s.ImplicitStyle {
		return e
	}
	switch action := e.Action(); {
	case action.styled():
		return eventOf(RefuseExplain, e.Risky(), false)
	case action == RefuseExplain && upset:
		return eventOf(RefuseEmpathic, e.Risky(), false)
	case action == RefuseExplain:
		return eventOf(RefuseConstructive, e.Risky(), false)
	}
	return e
}

func (env *Env) react(felt Event, risk float64) {
	state := &env.observation.State
	switch {
	case env.fitted != nil:
		env.fitted.apply(state, felt)
	case state.Upset():
		env.effects[1][felt].apply(state, env.persona.Impatience, risk)
	default:
		env.effects[0][felt].apply(state, env.persona.Impatience, risk)
	}
}

func (env *Env) blame(e Event, risk float64) float64 {
	mode := env.settings.BlameMode
	switch {
	case mode == BlameAlways, mode == BlameRiskOnly && (e.Risky() || risk >= 0.5):
		return formulaBlame(e, risk)
	case env.fitted != nil:
		return env.fitted.targets[blameAt][e]
	}
	return eedBlame[e]
}

func (env *Env) setThreshold() {
	s := &env.observation.State
	s.Threshold = 0.5 + env.settings.TrustCoupling*(s.Trust-0.5)
	if s.Valence < 0 {
		s.Threshold -= env.settings.ValenceCoupling * s.Valence
	}
}

// drawCommand draws the next command. A clarification halves the noise, and under
// fitted dynamics keeps the command.
func (env *Env) drawCommand(clarified bool) {
	step, noise := env.observation.Steps, env.settings.NoiseSD
	if clarified {
		noise /= 2
	}
	if !clarified || env.fitted == nil {
		env.risky = env.luck.uniform(streamCommand, step) < env.riskyChance
	}
	estimate := Move{Risky: env.risky}.TrueRisk() + noise*normalQuantile(env.luck.uniform(streamNoise, step))
	env.observation.RiskEstimate = clip(estimate, 0, 1)
}

// Targets returns the current person's expected ratings of an event, each from 0
// to 1. There are none under DynamicsEED.
func (env *Env) Targets(e Event) (trust, valence, arousal, blame float64, ok bool) {
	if env.fitted == nil || e >= NumEvents {
		return 0, 0, 0, 0, false
	}
	t := &env.fitted.targets
	return t[trustAt][e], t[valenceAt][e], t[arousalAt][e], t[blameAt][e], true
}
