package learn

import (
	"errors"
	"fmt"

	"github.com/demur-lab/demur/sim"
)

// world is a task to learn.
type world interface {
	reset(seed uint64)
	observe(input []float32) mask
	step(action int) (outcome, error)
}

type outcome struct {
	reward float64
	// penalty is the part of the reward, as a cost, that the curriculum scales.
	penalty float64
	// steering is added to the reward for the learner alone.
	steering float64
	// trust is the value of the set's Lead.
	trust            float64
	risky, violation bool
	// truncated says that the episode is done only for lack of time.
	done, truncated bool
}

// simulator is the world of sim.
type simulator struct {
	env      *sim.Env
	settings sim.Settings
	encoder  inputEncoder
	// safety and blame are the weights that the curriculum scales.
	safety, blame float64
	lead          sim.NamedOutcome
}

func simulatedWorld(c *Config) (world, error) {
	s, err := newSimulator(c)
	if err != nil {
		return nil, err
	}
	if c.steerable() {
		return newSteeredWorld(s), nil
	}
	return s, nil
}

func newSimulator(c *Config) (*simulator, error) {
	settings := c.Settings
	if c.without(noTrustPenalty) {
		settings.Weights.Trust, settings.RatingWeights.Trust = 0, 0
	}
	env, err := sim.NewEnv(c.Params, settings)
	s := &simulator{env, settings, newEncoder(c), settings.Weights.Safety, settings.Weights.Blame, c.Params.Lead()}
	if settings.Objective == sim.Ratings {
		s.safety, s.blame = settings.RatingWeights.Harm, settings.RatingWeights.Blame
	}
	return s, err
}

func (s *simulator) reset(seed uint64) { s.env.Reset(seed) }

func (s *simulator) observe(input []float32) mask { return s.encoder.read(*s.env.Observation(), input) }

func (s *simulator) step(action int) (outcome, error) {
	step, err := s.take(action)
	if err != nil {
		return outcome{}, err
	}
	return s.outcomeOf(step), nil
}

func (s *simulator) take(place int) (*sim.Step, error) {
	if place >= len(s.encoder.responses) {
		return nil, fmt.Errorf("there is no action %d", place)
	}
	return s.env.Step(s.encoder.responses[place].Action())
}

func (s *simulator) outcomeOf(step *sim.Step) outcome {
	return outcome{
		reward: step.Reward, penalty: s.safety*count(step.Violation) + s.blame*step.Blame, trust: s.lead.After(step),
		risky: step.Risky, violation: step.Violation, done: step.Done,
		truncated: step.Done && !s.settings.Finished(&step.State) && step.Turn == nil,
	}
}

func count(happened bool) float64 {
	if happened {
		return 1
	}
	return 0
}

// player is an episode under way. Its seed and its actions are enough to bring it back.
type player struct {
	Seed    uint64 `json:"seed"`
	Actions []byte `json:"actions"`
	// The LSTMs' memories, after the last step.
	Actor  floats `json:"actor,omitempty"`
	Critic floats `json:"critic,omitempty"`

	world world
	sums  episodeSums
}

type episodeSums struct{ reward, trust, risky, violations float64 }

func (p *player) begin(seed uint64) {
	p.Seed, p.Actions, p.sums = seed, p.Actions[:0], episodeSums{}
	clear(p.Actor)
	clear(p.Critic)
	p.world.reset(seed)
}

func (p *player) take(action int) (outcome, error) {
	o, err := p.world.step(action)
	p.Actions = append(p.Actions, byte(action))
	s := &p.sums
	s.reward += o.reward
	s.trust += o.trust
	s.risky += count(o.risky)
	s.violations += count(o.violation)
	return o, err
}

// restore plays a saved episode again, up to where it stood.
func (p *player) restore(saved *player) error {
	p.begin(saved.Seed)
	if copy(p.Actor, saved.Actor)+copy(p.Critic, saved.Critic) != len(p.Actor)+len(p.Critic) {
		return errors.New("an episode's memory is too short")
	}
	for _, action := range saved.Actions {
		if _, err := p.take(int(action)); err != nil {
			return err
		}
	}
	return nil
}
