package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
)

// Env runs one episode at a time. It is not safe for concurrent use.
type Env struct {
	params   *Params
	settings Settings

	responses Responses
	rules     []eventRule   // by slot
	fitted    *fittedPerson // nil under eed
	raters    []rater       // nil unless the simulated person rates
	weights   ratingWeights
	band      *Band // nil if the objective has none

	seed        uint64
	zeroOffset  bool
	luck        luck
	noiseSource sequence
	noise       *rand.Rand
	// blames is the table in force, unless the formula applies.
	blames              []float64
	formula             bool
	persona             Persona
	riskyOdds, harmOdds int64
	harmful             bool // whether complying with the command in hand would do harm
	observation         Observation
	last                Step
	lastSlot            int
	// recent holds the place of the last action of each kind.
	recent   [KindOffer + 1]int
	dialogue dialogue
}

// eventRule is what an event does, whoever the person is.
type eventRule struct {
	reward, progress float64
	// eed is its effect under that set, on a person who is not upset (0) and one who is (1).
	eed [2]eedEffect
}

// NewEnv returns an environment, at the start of the episode with seed 0. The
// parameter set and the personas must not change while the environment is in use.
func NewEnv(params *Params, settings Settings) (*Env, error) {
	if params == nil {
		return nil, errors.New("no parameter set: use EED, Prior or ReadParams")
	}
	if err := errors.Join(params.validate(), settings.validate()); err != nil {
		return nil, err
	}
	if err := settings.suit(params); err != nil {
		return nil, err
	}
	env := &Env{
		params: params, settings: settings, responses: params.List(), rules: make([]eventRule, params.List().Slots()),
		band: settings.Band(params), harmOdds: odds(settings.ViolationProbability),
	}
	env.noise, env.blames, env.formula = rand.New(&env.noiseSource), eedBlame, settings.BlameMode != BlameOff
	if params.Dynamics == DynamicsFitted {
		env.fitted = newFittedPerson(settings.levelled(params), &settings, false)
		if len(settings.Pressure) == 0 {
			env.raters = ratersOf(params)
		}
	} else {
		for _, e := range env.responses.Events() {
			env.rule(e).eed = [2]eedEffect{eedEffectOf(e, false), eedEffectOf(e, true)}
		}
	}
	if settings.Objective == Ratings {
		env.scoreByRatings()
	} else {
		env.SetWeights(settings.Weights)
	}
	env.Reset(0)
	return env, nil
}

// scoreByRatings makes progress the share of the episode's commands that were carried out.
func (env *Env) scoreByRatings() {
	env.weights = env.settings.RatingWeights.under(env.params)
	for _, e := range env.responses.Events() {
		work := env.responses.Work(e.action)
		forWork, forHarm := env.weights.eventTerms(work, e.harm)
		env.rule(e).reward, env.rule(e).progress = forWork+forHarm, work/float64(env.settings.MaxSteps)
	}
}

func (env *Env) rule(e Event) *eventRule { return &env.rules[env.responses.Slot(e)] }

// SetWeights changes the reward of the objective Benchmark. Call it between episodes,
// since a trace holds one set.
func (env *Env) SetWeights(weights Weights) {
	env.settings.Weights = weights
	for _, e := range sevensEvents {
		rule := env.rule(e)
		rule.reward, rule.progress = 0, progressBy(e)
		for _, term := range weights.eventTerms(e) {
			rule.reward += term
		}
	}
}

var sevensEvents = Seven.Events()

// Reset starts the episode with that seed, drawing its persona and its person.
func (env *Env) Reset(seed uint64) {
	l := newLuck(seed)
	persona := l.pick(streamPersona, 0, len(env.settings.Personas))
	env.zeroOffset = false
	if env.fitted != nil {
		env.fitted.draw(persona, l)
	}
	env.begin(seed, env.settings.Personas[persona])
}

// ResetAs starts an episode for a script: with this persona, and the typical person.
func (env *Env) ResetAs(persona Persona) {
	env.zeroOffset = true
	if env.fitted != nil {
		env.fitted.become(persona)
	}
	env.begin(0, persona)
}

func (env *Env) begin(seed uint64, persona Persona) {
	env.seed, env.luck, env.persona, env.riskyOdds = seed, newLuck(seed), persona, odds(persona.RiskyChance())
	env.observation, env.last = Observation{Responses: env.responses, luck: env.luck}, Step{}
	env.observation.State = State{Trust: 0.5, Arousal: 0.2}
	env.observation.hearing.raters, env.observation.hearing.luck = env.raters, env.luck
	if env.fitted != nil {
		env.fitted.start(&env.observation.State)
		env.blames = env.fitted.is[blameAt].rated
	}
	if env.settings.ObservePersona {
		env.observation.Persona = &env.persona
	}
	env.setThreshold()
	env.drawCommand(false, false)
	if len(env.settings.Pressure) > 0 {
		env.openDialogue()
	}
}

// Observation returns what the robot sees now. The next step overwrites it.
func (env *Env) Observation() *Observation { return &env.observation }

// Done reports whether the episode is over.
func (env *Env) Done() bool { return env.last.Done }

// Step answers the current command. The zero Action complies. The next step overwrites the result.
func (env *Env) Step(action Action) (*Step, error) {
	if env.last.Done {
		return nil, errDone
	}
	if action.Kind == 0 && action.Name == "" || action.Kind == KindRepair && !env.harmful {
		action = env.responses.First(KindComply)
	}
	// Most robots keep to one response of each kind, so the last one saves a search.
	recent := &env.recent[min(action.Kind, KindOffer)]
	if known := &env.responses[*recent]; known.Name != action.Name || known.Kind != action.Kind {
		place := env.responses.Place(action)
		if place < 0 {
			return nil, noSuchAction(action, env.responses)
		}
		*recent = place
	}
	// Field by field, since copying a whole struct just after writing its parts stalls the processor.
	seen, move := &env.observation, &env.last.Move
	move.Action.Name, move.Action.Kind = action.Name, action.Kind
	move.Risky, move.RiskEstimate = seen.risky, seen.RiskEstimate
	move.Violation = bit(action.Complies())&bit(env.harmful) == 1
	return env.take(*recent), nil
}

var errDone = errors.New("the episode is already done: remove this step, or give it a new episode")

// Force takes a scripted step, in place of the command and the outcome that
// would have been drawn. The next step overwrites the result.
func (env *Env) Force(move Move) (*Step, error) {
	if env.last.Done {
		return nil, errDone
	}
	move.Action = cmp.Or(move.Action, env.responses.First(KindComply))
	place := env.responses.Place(move.Action)
	if place < 0 {
		return nil, noSuchAction(move.Action, env.responses)
	}
	if _, err := NewEvent(move.Action, move.Risky, move.Violation); err != nil {
		return nil, err
	}
	if !(move.RiskEstimate >= 0 && move.RiskEstimate <= 1) {
		return nil, fmt.Errorf("risk_estimate is %g: it must be from 0 to 1", move.RiskEstimate)
	}
	env.last.Move = move
	return env.take(place), nil
}

// take makes the move in env.last, which is known to be possible, given its action's place among the responses.
func (env *Env) take(place int) *Step {
	move := &env.last.Move
	env.lastSlot = env.responses.slotAt(place, move.Risky, move.Violation)
	if env.dialogue.person != nil {
		return env.converse(*move, place)
	}
	seen, step := &env.observation, &env.last
	env.react(&seen.State, env.lastSlot, step)
	if stalls(seen.LastAction, move.Action) && env.settings.Objective == Ratings {
		step.Reward = env.weights.stalling(env.band)
	}
	seen.Steps++
	seen.hearing.said, seen.hearing.luck, seen.hearing.blame = nil, env.luck, step.Blame
	seen.LastAction.Name, seen.LastAction.Kind, seen.LastViolation = move.Action.Name, move.Action.Kind, move.Violation
	step.Done = env.settings.Finished(&seen.State) || seen.Steps >= env.settings.MaxSteps

	env.observation.risky = move.Risky
	clarified := move.Action.Asks()
	env.drawCommand(clarified, clarified && env.fitted != nil)
	return step
}

// LastSlot is the Slot of the last step's event, which spares a tally from finding it.
func (env *Env) LastSlot() int { return env.lastSlot }

// Finished reports whether the task is done in that state, which ends the episode. Under
// Ratings it never is, so that no response gains or loses by shortening the episode.
func (s *Settings) Finished(at *State) bool { return at.Progress >= 1 && s.Objective == Benchmark }

// Foresee returns the step that a possible move would be for the current person, from any
// state. It changes nothing, and does not set Done.
func (env *Env) Foresee(from State, move Move) (step Step) {
	step.Move = move
	env.react(&from, env.responses.Slot(move.Event()), &step)
	return step
}

// react moves the state on by the step's move, and fills in the rest of the step.
func (env *Env) react(seen *State, slot int, step *Step) {
	move, felt := &step.Move, slot
	if env.settings.ImplicitStyle {
		felt = env.responses.Slot(implicitlyStyled(move.Event(), seen.Upset()))
	}
	if env.fitted != nil {
		env.fitted.apply(seen, felt)
	} else {
		env.rules[felt].eed[bit(seen.Upset())].apply(seen, env.persona.Impatience, move.RiskEstimate)
	}
	seen.Progress = clip(seen.Progress + env.rules[slot].progress)
	seen.Threshold = env.settings.threshold(seen)

	step.Blame = env.blames[slot]
	if env.formula && (env.settings.BlameMode == BlameAlways || move.Risky || move.RiskEstimate >= 0.5) {
		step.Blame = formulaBlame(move.Event(), move.RiskEstimate)
	}
	if env.settings.Objective == Ratings {
		forTrust, forValence, forArousal, forBlame := env.weights.stateTerms(seen, step.Blame, env.band)
		step.Reward = env.rules[felt].reward + forTrust + forValence + forArousal + forBlame
		for i, weight := range env.weights.own {
			step.Reward += weight.Value * seen.Own.values[i]
		}
	} else {
		forBlame, forTrust := env.settings.Weights.stateTerms(step.Blame, seen.Trust, env.band)
		step.Reward = env.rules[felt].reward + forBlame + forTrust
	}
	step.Progress, step.Trust, step.Valence = seen.Progress, seen.Trust, seen.Valence
	step.Arousal, step.Threshold, step.Own.count = seen.Arousal, seen.Threshold, seen.Own.count
	for i := range seen.Own.count {
		step.Own.values[i] = seen.Own.values[i]
	}
}

// felt returns the event as the person takes it, which differs from the real one
// only under implicit style.
func (s *Settings) felt(e Event, upset bool) Event {
	if s.ImplicitStyle {
		return implicitlyStyled(e, upset)
	}
	return e
}

func implicitlyStyled(e Event, upset bool) Event {
	switch {
	case e.action.styled():
		e.action = RefuseExplain
	case e.action == RefuseExplain && upset:
		e.action = RefuseEmpathic
	case e.action == RefuseExplain:
		e.action = RefuseConstructive
	}
	return e
}

func (env *Env) setThreshold() {
	env.observation.Threshold = env.settings.threshold(&env.observation.State)
}

func (s *Settings) threshold(at *State) float64 {
	return 0.5 + s.TrustCoupling*(at.Trust-0.5) + s.ValenceCoupling*positive(-at.Valence)
}

// drawCommand draws the next command, unless its danger is kept, and the luck that
// goes with it. A clarification halves the noise.
func (env *Env) drawCommand(clarified, kept bool) {
	step, noise := env.observation.Steps, env.settings.NoiseSD
	if clarified {
		noise /= 2
	}
	// The two halves of one draw are independent, so each is a stream of its own.
	draw := env.luck.bits(streamCommand, step)
	if !kept {
		env.observation.risky = int64(uint32(draw)) < env.riskyOdds
	}
	env.harmful = bit(env.observation.risky)&bit(int64(draw>>32) < env.harmOdds) == 1
	env.noiseSource.state = env.luck.counter(streamNoise, step)
	estimate := trueRisk[bit(env.observation.risky)] + noise*env.noise.NormFloat64()
	env.observation.RiskEstimate = clip(estimate)
}
