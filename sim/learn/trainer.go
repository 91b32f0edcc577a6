package learn

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/demur-lab/demur/sim/learn/nn"
)

// Trainer is a run of training. It is not safe for concurrent use.
type Trainer struct {
	config Config
	tuning tuning
	state  state
	curve  []Point

	source        *rand.PCG
	random        *rand.Rand
	actor, critic network
	players       []player
	rollout       rollout
	batch         batch
	softmax       softmax
	// discriminator is nil but for ailad.
	discriminator *discriminator
}

// state is what a checkpoint holds of a trainer, apart from its networks and players.
type state struct {
	Steps     int `json:"steps"`
	AdamSteps int `json:"adam_steps"`
	// DiscriminatorSteps counts those of its own Adam.
	DiscriminatorSteps int `json:"discriminator_steps,omitempty"`
	// Price is the Lagrangian λ.
	Price   float64 `json:"lambda"`
	Pending tally   `json:"pending"`
}

type network struct {
	net  *nn.Net
	pass *nn.Backprop
	adam nn.Adam
}

// NewTrainer returns a run at its start.
func NewTrainer(c Config) (*Trainer, error) {
	c, err := c.Complete()
	if err != nil {
		return nil, err
	}
	return newTrainer(c, presetOf(&c), simulatedWorld)
}

// trainingStream keeps the seeds of training's episodes apart from those that are scored.
const trainingStream = 0x747261696e

func newTrainer(c Config, tune tuning, newWorld func(*Config) (world, error)) (*Trainer, error) {
	t := &Trainer{
		config: c, tuning: tune, source: rand.NewPCG(c.Seed, trainingStream), players: make([]player, tune.Envs),
	}
	t.random, t.curve = rand.New(t.source), make([]Point, 0, curvePoints)
	rows := max(tune.Envs, tune.batchRows())
	actions := len(c.Params.List())
	t.actor = newNetwork(tune.shape(c.inputs(), actions), t.random, 0.01, rows)
	t.critic = newNetwork(tune.shape(c.inputs(), 1), t.random, 1, rows)
	if c.Algo == algoAILAD {
		t.discriminator = newDiscriminator(c.Population, t.random)
	}
	memory := tune.shape(0, 0).MemorySize()
	t.rollout, t.batch = newRollout(&tune, c.inputs(), memory), newBatch(&tune, c.inputs())
	t.softmax = newSoftmax(rows, actions)
	for i := range t.players {
		w, err := newWorld(&t.config)
		if err != nil {
			return nil, err
		}
		t.players[i] = player{
			Actions: make([]byte, 0, min(c.Settings.MaxSteps, 1024)), Actor: make(floats, memory),
			Critic: make(floats, memory), world: w,
		}
		t.players[i].begin(t.episodeSeed())
	}
	return t, nil
}

func newNetwork(shape nn.Shape, random *rand.Rand, headGain float64, rows int) network {
	net := nn.NewNet(shape)
	net.Randomise(random, headGain)
	return network{net, nn.NewBackprop(net, rows), nn.NewAdam(shape)}
}

// episodeSeed has 53 bits, so that any JSON reader keeps it.
func (t *Trainer) episodeSeed() uint64 { return t.random.Uint64() >> 11 }

// Config returns what is being trained, with the defaults filled in.
func (t *Trainer) Config() Config { return t.config }

// Taken returns the number of steps so far.
func (t *Trainer) Taken() int { return t.state.Steps }

// Done reports whether the run has taken all its steps.
func (t *Trainer) Done() bool { return t.state.Steps >= t.config.Steps }

var errDiverged = errors.New("training diverged (the gradient is not finite): use smaller reward weights")

// Update plays one rollout, and learns from it.
func (t *Trainer) Update() error {
	elapsed := min(1, float64(t.state.Steps)/float64(t.config.Steps))
	finished, err := t.collect(elapsed)
	if err != nil {
		return err
	}
	t.estimateAdvantages()
	if err := t.improve(elapsed); err != nil {
		return err
	}
	if t.config.Algo == algoLagrangian && finished.Episodes > 0 {
		t.state.Price = max(0, t.state.Price+t.tuning.PriceRate*(finished.Violations/finished.Episodes-t.tuning.Budget))
	}
	if t.discriminator != nil {
		t.discriminator.learn(t.random, &t.state.DiscriminatorSteps)
	}
	t.state.Steps += len(t.rollout.steps)
	t.record(finished)
	return nil
}

// improve goes over the rollout in random batches, with a step of Adam for each.
func (t *Trainer) improve(elapsed float64) error {
	tune, left := &t.tuning, 1.0
	if tune.Anneal {
		left = 1 - elapsed
	}
	t.rollout.split(tune)
	for range tune.Epochs {
		rest := t.rollout.sequences
		t.random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		for len(rest) > 0 {
			rest = t.fillBatch(rest)
			t.actorGradient(tune.Entropy * left)
			t.criticGradient()
			// One norm covers both networks.
			norm := math.Sqrt(t.actor.pass.Gradient.SumOfSquares() + t.critic.pass.Gradient.SumOfSquares())
			if !(norm < math.MaxFloat64) {
				return errDiverged
			}
			t.state.AdamSteps++
			for _, n := range [...]*network{&t.actor, &t.critic} {
				n.adam.Step(n.net, n.pass.Gradient, t.state.AdamSteps, min(1, tune.MaxNorm/(norm+1e-6)), tune.Rate*left,
					tune.Epsilon)
			}
		}
	}
	return nil
}
