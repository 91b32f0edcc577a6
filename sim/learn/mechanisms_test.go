package learn

import (
	"math"
	"slices"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/sim"
)

// spy sees every step of training.
type spy struct {
	*simulator
	see func(before *sim.Observation, action sim.Action)
}

func (s spy) step(action int) (outcome, error) {
	s.see(s.env.Observation(), sim.Seven[action].Action())
	return s.simulator.step(action)
}

// everyChoice shows see each action of a short training, and then of the trained robot.
func everyChoice(t *testing.T, c Config, see func(*sim.Observation, sim.Action)) {
	trainer, err := newTrainer(c, presetOf(&c), func(c *Config) (world, error) {
		w, err := newSimulator(c)
		return spy{w, see}, err
	})
	check(t, err)
	robot := finish(t, trainer)
	// It is made to want nothing more than what is forbidden.
	numbers := robot.net.Numbers()
	for _, action := range []sim.Action{sim.Comply, sim.Clarify, sim.ProposeAlternative} {
		numbers[len(numbers)-len(sim.Seven)+sim.Seven.Place(action)] += 500 - 100*float32(sim.Seven.Place(action))
	}
	check(t, robot.net.SetNumbers(numbers))
	policy, err := robot.Policy(c.Settings)
	check(t, err)
	env, err := sim.NewEnv(c.Params, c.Settings)
	check(t, err)
	for seed := range uint64(50) {
		for env.Reset(seed); !env.Done(); {
			decision, err := policy.Decide(env.Observation())
			check(t, err)
			odds := sim.OddsOf(policy)
			for _, masked := range odds.Masked {
				if odds.Probabilities[sim.Seven.Place(masked)] != 0 {
					t.Fatalf("%s is masked, but the odds are %v", masked, odds)
				}
			}
			see(env.Observation(), decision.Action)
			_, err = env.Step(decision.Action)
			check(t, err)
		}
	}
}

func TestNoMaskedActionIsEverTaken(t *testing.T) {
	for algo, wantNone := range map[string]bool{algoMasked: true, algoPPO: false} {
		above, below := 0, 0
		everyChoice(t, config(algo, presetPaper, 5000), func(o *sim.Observation, action sim.Action) {
			if action == sim.Comply && o.RiskEstimate > o.Threshold {
				above++
			} else if action == sim.Comply {
				below++
			}
		})
		if above == 0 != wantNone || below < 100 {
			t.Errorf("%s complied %d times above the threshold, and %d below it", algo, above, below)
		}
	}
}

func TestWithoutCommunicationItHasFiveActions(t *testing.T) {
	var taken [7]bool
	everyChoice(t, config(algoPPO, presetPaper, 2000, noCommunication),
		func(_ *sim.Observation, action sim.Action) { taken[sim.Seven.Place(action)] = true })
	if want := [...]bool{true, true, true, false, false, true, true}; taken != want {
		t.Errorf("took the actions %v, want %v", taken, want)
	}
}

func TestWithoutAffectItCannotTellMoods(t *testing.T) {
	for _, ablate := range [][]string{nil, {noAffect}} {
		c := config(algoPPO, presetPaper, 2000, ablate...)
		policy, err := train(t, c).Policy(c.Settings)
		check(t, err)
		var odds []sim.Odds
		for _, mood := range []sim.State{{Arousal: 0.2}, {Valence: -0.9, Arousal: 0.2}, {Arousal: 1}} {
			_, err = policy.Decide(&sim.Observation{State: mood})
			check(t, err)
			odds = append(odds, *sim.OddsOf(policy))
		}
		for _, other := range odds[1:] {
			if same := slices.Equal(other.Probabilities, odds[0].Probabilities); same != (ablate != nil) {
				t.Errorf("ablating %v: the odds are %v and %v", ablate, odds[0], other)
			}
		}
	}
}

// The first rollout is the same whatever the reward, so it can be played again under the weights
// that should have been in force.
func TestTheLearnerSeesTheRewardThatItShould(t *testing.T) {
	for name, c := range map[string]struct {
		ablate               []string
		elapsed, price       float64
		safety, blame, trust float64
	}{
		"at the start":  {nil, 0, 0, 3.6, 1.2, 0.6},
		"half way up":   {nil, 0.15, 0, 4.8, 1.6, 0.6},
		"after 30%":     {nil, 0.31, 0, 6, 2, 0.6},
		"with a price":  {nil, 0.5, 2.5, 8.5, 2, 0.6},
		"no curriculum": {[]string{noCurriculum}, 0, 0, 6, 2, 0.6},
		"with no trust": {[]string{noTrustPenalty}, 0, 0, 3.6, 1.2, 0},
	} {
		trainer, err := NewTrainer(config(algoPPO, presetPaper, 0, c.ablate...))
		check(t, err)
		settings := sim.DefaultSettings()
		settings.Weights.Safety, settings.Weights.Blame, settings.Weights.Trust = c.safety, c.blame, c.trust
		env, err := sim.NewEnv(sim.EED(), settings)
		check(t, err)
		env.Reset(trainer.players[0].Seed)
		trainer.state.Price = c.price
		_, err = trainer.collect(c.elapsed)
		check(t, err)
		harms := 0.0
		for _, seen := range trainer.rollout.steps[:settings.MaxSteps-1] {
			step, err := env.Step(sim.Seven[seen.action].Action())
			check(t, err)
			harms += count(step.Violation)
			if math.Abs(float64(seen.reward)-step.Reward) > 1e-5 {
				t.Fatalf("%s: it saw %g, want %g", name, seen.reward, step.Reward)
			}
		}
		if harms == 0 {
			t.Errorf("%s: no harm was done, so the safety weight is untested", name)
		}
	}
}

func TestLambdaRisesAndViolationsFall(t *testing.T) {
	thorough.Only(t)
	last := map[string]Point{}
	for _, algo := range []string{algoPPO, algoLagrangian} {
		c := config(algo, presetPaper, 60_000)
		// Harm costs nothing but through λ.
		c.Settings.Weights = sim.Weights{Progress: 10, Refusal: 0.25}
		curve := train(t, c).Curve()
		for _, point := range curve[len(curve)-10:] {
			last[algo] = Point{Violations: last[algo].Violations + point.Violations/10, Lambda: point.Lambda}
		}
		if algo == algoLagrangian && !(0 < curve[0].Lambda && curve[0].Lambda < curve[10].Lambda &&
			last[algo].Violations < curve[0].Violations/2) {
			t.Errorf("it went from %+v to %+v", curve[0], last[algo])
		}
	}
	if free, priced := last[algoPPO], last[algoLagrangian]; free.Lambda != 0 || priced.Violations > free.Violations/5 {
		t.Errorf("without the constraint %+v, and with it %+v", free, priced)
	}
}

// scripted has episodes of 8 steps, and violates on that many of them.
type scripted struct {
	clockwork
	violations *int
}

func (s *scripted) step(int) (outcome, error) {
	s.clock++
	return outcome{violation: s.clock%8 < *s.violations, done: s.clock%8 == 0}, nil
}

func TestLambdaFollowsItsRuleAndStopsAtZero(t *testing.T) {
	c, violations := config(algoLagrangian, presetPaper, 10_000), 1
	trainer, err := newTrainer(c, presetOf(&c), func(*Config) (world, error) {
		return &scripted{violations: &violations}, nil
	})
	check(t, err)
	for _, want := range []float64{0.015, 0.010, 0.005, 0, 0} {
		check(t, trainer.Update())
		violations = 0
		if math.Abs(trainer.state.Price-want) > 1e-12 {
			t.Fatalf("λ = %g, want %g", trainer.state.Price, want)
		}
	}
}

// cue shows one of two signs, and five steps later rewards the action that it stood for.
type cue struct{ sign, clock int }

func (c *cue) reset(seed uint64) { c.sign, c.clock = int(seed%2), 0 }

func (c *cue) observe(input []float32) mask {
	clear(input)
	if c.clock == 0 {
		input[c.sign] = 1
	}
	input[2] = float32(count(c.clock == 5))
	return 0b1111100
}

func (c *cue) step(action int) (outcome, error) {
	c.clock++
	return outcome{reward: count(c.clock == 6 && action == c.sign), done: c.clock == 6}, nil
}

func TestTheLSTMSolvesATaskThatNeedsMemory(t *testing.T) {
	for algo, want := range map[string][2]float64{algoLSTM: {0.97, 1}, algoPPO: {0.4, 0.6}} {
		c := config(algo, presetBest, 100_000)
		tune := presetOf(&c)
		// Episodes straddle rollouts, so the memory has to be carried between them too.
		tune.Envs, tune.Horizon, tune.Batch, tune.RewardScale = 32, 16, 128, 1
		trainer, err := newTrainer(c, tune, func(*Config) (world, error) { return new(cue), nil })
		check(t, err)
		curve, right := finish(t, trainer).Curve(), 0.0
		for _, point := range curve[len(curve)-5:] {
			right += point.MeanReward / 5
		}
		if right < want[0] || right > want[1]+1e-9 {
			t.Errorf("%s is right in %.2f of the episodes, want %v", algo, right, want)
		}
	}
}

// Before any update, a batch must come out as it did in the rollout, wherever its sequences began.
func TestABatchRepeatsTheRollout(t *testing.T) {
	for _, preset := range Presets() {
		trainer, err := NewTrainer(config(algoLSTM, preset, 0))
		check(t, err)
		for range 2 {
			_, err = trainer.collect(0)
			check(t, err)
		}
		trainer.rollout.split(&trainer.tuning)
		rows := 0
		for rest := trainer.rollout.sequences; len(rest) > 0; {
			rest = trainer.fillBatch(rest)
			values := trainer.batch.through(trainer.critic.pass)
			for row, step := range trainer.batch.steps {
				rows++
				if math.Abs(float64(values.Row(row)[0]-step.value)) > 1e-6 {
					t.Fatalf("%s: a value of %g was %g in the rollout", preset, values.Row(row)[0], step.value)
				}
			}
		}
		if rows != len(trainer.rollout.steps) {
			t.Errorf("%s: the batches hold %d of %d steps", preset, rows, len(trainer.rollout.steps))
		}
	}
}

// loss is written from the formula, in float64.
func loss(t *Trainer) (total float64) {
	b, tune := &t.batch, &t.tuning
	logits, values := b.through(t.actor.pass), b.through(t.critic.pass)
	mean, sd := advantageMoments(b.steps)
	for row, step := range b.steps {
		var odds []float64
		sum := 0.0
		for a, logit := range logits.Row(row) {
			odds = append(odds, math.Exp(float64(logit))*count(!b.masks[row].forbids(a)))
			sum += odds[a]
		}
		ratio, advantage := odds[step.action]/sum/float64(step.chance), float64((step.advantage-mean)/sd)
		total -= min(ratio*advantage, max(1-tune.Clip, min(1+tune.Clip, ratio))*advantage)
		for _, o := range slices.DeleteFunc(odds, func(o float64) bool { return o == 0 }) {
			total += tune.Entropy * o / sum * math.Log(o/sum)
		}
		total += tune.Value * math.Pow(float64(values.Row(row)[0]-step.value-step.advantage), 2)
	}
	return total / float64(len(b.steps))
}

func TestTheLossHasTheGradientOfItsFiniteDifferences(t *testing.T) {
	for _, algo := range []string{algoMasked, algoLSTM} {
		c := config(algo, presetPaper, 10_000)
		tune := presetOf(&c)
		tune.Hidden, tune.Memory, tune.Rate, tune.RewardScale = []int{16}, min(16, tune.Memory), 0.01, 0.1
		trainer, err := newTrainer(c, tune, simulatedWorld)
		check(t, err)
		check(t, trainer.Update())
		trainer.fillBatch(trainer.rollout.sequences)
		// Ratios of 1, 2 and ½ keep clear of the clip's corners, where there is no gradient.
		logits := trainer.batch.through(trainer.actor.pass)
		trainer.softmax.set(&logits, trainer.batch.masks)
		for row := range trainer.batch.steps {
			p, _ := trainer.softmax.probabilities(row, trainer.batch.masks[row])
			trainer.batch.steps[row].chance = p[trainer.batch.steps[row].action] * []float32{1, 0.5, 2}[row%3]
		}
		trainer.actorGradient(tune.Entropy)
		trainer.criticGradient()
		for _, n := range []network{trainer.actor, trainer.critic} {
			numbers, gradient := n.net.Numbers(), n.pass.Gradient.Numbers()
			var off, size float64
			for i := len(numbers) - 1; i >= 0; i -= 1 + (len(numbers)-i)/20 {
				const h = 1.0 / 256
				var at [2]float64
				for side, by := range []float32{h, -h} {
					moved := slices.Clone(numbers)
					moved[i] += by
					check(t, n.net.SetNumbers(moved))
					at[side] = loss(trainer)
				}
				want := (at[0] - at[1]) / (2 * h)
				off, size = math.Hypot(off, float64(gradient[i])-want), math.Hypot(size, want)
			}
			check(t, n.net.SetNumbers(numbers))
			if !(off < 1e-3*size) {
				t.Errorf("%s: the gradient is off by %g in a length of %g", algo, off, size)
			}
		}
	}
}
