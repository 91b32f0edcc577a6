package learn

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/demur-lab/demur/sim"
)

func written(t testing.TB, write func(io.Writer) error) string {
	var text strings.Builder
	check(t, write(&text))
	return text.String()
}

func TestAResumedRunEndsWithTheSameRobot(t *testing.T) {
	fitted := config(algoLagrangian, presetPaper, 3000, noAffect)
	fitted.Params, fitted.Settings.ObservePersona = sim.Prior(), true
	for _, c := range []Config{
		fitted, config(algoLSTM, presetBest, 4000), config(algoCARI, presetBest, 3000),
		config(algoCARMI, presetBest, 3000), imitating(3000),
	} {
		trainer, err := NewTrainer(c)
		for ; err == nil && !trainer.Done(); trainer, err = Resume(strings.NewReader(written(t, trainer.Checkpoint))) {
			check(t, trainer.Update())
		}
		check(t, err)
		if want := train(t, c); written(t, finish(t, trainer).Write) != written(t, want.Write) {
			t.Errorf("%s differs for having been stopped after each rollout", c.Learner())
		} else {
			c.Seed++
			if train(t, c).Checksum() == want.Checksum() {
				t.Errorf("%s is the same with another seed", c.Learner())
			}
		}
	}
}

// resealed edits a file and gives it a checksum that matches.
func resealed(t testing.TB, text string, edit func(map[string]any)) string {
	var tree map[string]any
	if json.Unmarshal([]byte(text), &tree) != nil || tree == nil {
		return text
	}
	edit(tree)
	raw, err := json.Marshal(tree)
	check(t, err)
	tree["sha256"], err = checksum(raw)
	check(t, err)
	raw, err = json.Marshal(tree)
	check(t, err)
	return string(raw)
}

func TestAPolicyFileOpensAsSavedOrNotAtAll(t *testing.T) {
	trainer, err := NewTrainer(config(algoMasked, presetBest, 1))
	check(t, err)
	robot := finish(t, trainer)
	text := written(t, robot.Write)
	for _, same := range []string{
		text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), resealed(t, text, func(map[string]any) {}),
	} {
		again, err := Read(strings.NewReader(same))
		check(t, err)
		if written(t, again.Write) != text {
			t.Error("the file changed in the reading")
		}
	}
	weights := strings.Index(text, `"actor": "`) + 500
	otherLetter := "A"
	if text[weights] == 'A' {
		otherLetter = "B"
	}
	for want, changed := range map[string][]string{
		"checksum does not match": {
			text[:weights] + otherLetter + text[weights+1:],
			strings.Replace(text, `"masked"`, `"ppo"`, 1), strings.Replace(text, `"safety": 6`, `"safety": 7`, 1),
		},
		"damaged":       {text[:len(text)/2], text + text},
		"weights for a": {resealed(t, text, func(tree map[string]any) { tree["actor"] = "AAAA" })},
		"multiple of 16": {
			resealed(t, text, func(tree map[string]any) { tree["tuning"].(map[string]any)["memory"] = 1 << 30 }),
		},
		"no parameter set":   {resealed(t, text, func(tree map[string]any) { delete(tree, "params") })},
		"upgrade demur":      {strings.Replace(text, `"version": 1`, `"version": 3`, 1)},
		"not a demur-policy": {"", "a,b\n1,2\n", "[]", written(t, sim.EED().Write)},
		"did not finish":     {written(t, trainer.Checkpoint)},
	} {
		for i, file := range changed {
			if _, err := Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("case %d of %q: %v", i, want, err)
			}
		}
	}
}

func TestMismatchedSettingsAreRefused(t *testing.T) {
	plain := config(algoPPO, presetPaper, 1)
	persona, implicit := plain, plain
	persona.Settings.ObservePersona, implicit.Settings.ImplicitStyle = true, true
	configs := []Config{plain, persona, implicit}
	for i, trained := range configs {
		robot := train(t, trained)
		for j, used := range configs {
			if _, err := robot.Policy(used.Settings); (err == nil) != (i == j) {
				t.Errorf("trained as %d and used as %d: %v", i, j, err)
			}
		}
	}
}

func TestARewardTooLargeToLearnFromIsAnError(t *testing.T) {
	c := config(algoPPO, presetPaper, 1000)
	c.Settings.Weights.Blame = 1e30
	trainer, err := NewTrainer(c)
	check(t, err)
	if trainer.Update() == nil {
		t.Error("it went on with a gradient that is not finite")
	}
}

// FuzzRead reseals what it is given, or the checksum would stop everything.
func FuzzRead(f *testing.F) {
	c := config(algoLSTM, presetPaper, 1)
	tune := presetOf(&c)
	tune.Hidden, tune.Memory = nil, 16
	small, err := newTrainer(c, tune, simulatedWorld)
	check(f, err)
	stopped, err := NewTrainer(config(algoPPO, presetBest, 1))
	check(f, err)
	f.Add(written(f, finish(f, small).Write))
	f.Add(written(f, stopped.Checkpoint))
	f.Add(written(f, untrained(f, imitating(1)).Write))
	f.Fuzz(func(t *testing.T, text string) {
		text = resealed(t, text, func(map[string]any) {})
		if trainer, err := Resume(strings.NewReader(text)); err == nil {
			_ = trainer.Update() // an error is fine, and a panic is not
		}
		robot, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		policy, err := robot.Policy(robot.Config().Settings)
		check(t, err)
		env, err := sim.NewEnv(robot.Config().Params, robot.Config().Settings)
		check(t, err)
		if decision, err := policy.Decide(env.Observation()); err == nil &&
			!(decision.RefusalProbability >= 0 && decision.RefusalProbability <= 1) {
			t.Errorf("the decision is %+v", decision)
		}
	})
}
