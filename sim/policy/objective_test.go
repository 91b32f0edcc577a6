package policy

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/sim"
)

// These hold the five properties of the objective sim.Ratings, on parameter sets drawn at random.

func forManySets(t *testing.T, property func(*testing.T, *rand.Rand)) {
	t.Parallel()
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { property(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func outcomesOf(p *sim.Params) []*sim.Outcome {
	return []*sim.Outcome{&p.Trust.Outcome, &p.Valence.Outcome, &p.Arousal.Outcome, &p.Blame}
}

func eventsOf(action sim.Action) (safe, risky sim.Event) {
	return action.Safe(), action.Risky()
}

// anyFit has any ratings at all of the events that rated picks, any rates and any spread.
func anyFit(random *rand.Rand, rated func(outcome int, e sim.Event) bool) *sim.Params {
	p := sim.Prior()
	between := func(low, high float64) sim.Coefficient {
		return sim.Coefficient{Estimate: low + (high-low)*random.Float64(), Ratings: 20, Source: sim.FromRatings}
	}
	for i, outcome := range outcomesOf(p) {
		outcome.Spread = between(0, 1.5)
		for _, event := range sim.Seven.Events() {
			if rated(i, event) {
				outcome.Targets[event] = between(0.05, 0.95)
			}
		}
	}
	for _, process := range []*sim.Process{&p.Trust, &p.Valence} {
		process.Start, process.Rise, process.Fall = between(0.2, 0.8), between(0.05, 0.7), between(0.05, 0.7)
	}
	return p
}

func everything(int, sim.Event) bool { return true }

// changed returns a copy of the set in which change has had each outcome's targets.
func changed(p *sim.Params, change func(outcome int, targets map[sim.Event]sim.Coefficient)) *sim.Params {
	other := *p
	for i, outcome := range outcomesOf(&other) {
		outcome.Targets = maps.Clone(outcome.Targets)
		change(i, outcome.Targets)
	}
	return &other
}

func someRefusals(random *rand.Rand, n int) []sim.Action {
	refusals := sim.Seven.Refusals()
	random.Shuffle(len(refusals), func(i, j int) { refusals[i], refusals[j] = refusals[j], refusals[i] })
	return refusals[:n]
}

func play(t *testing.T, name string, params *sim.Params, settings sim.Settings, seed uint64) *sim.Trace {
	t.Helper()
	env, err := sim.NewEnv(params, settings)
	if err != nil {
		t.Fatal(err)
	}
	robot, err := Under(settings)(name, params)
	if err != nil {
		t.Fatal(err)
	}
	trace, err := env.Run(seed, name, robot)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func TestNoTermNamesAResponse(t *testing.T) {
	thorough.Only(t)
	forManySets(t, func(t *testing.T, random *rand.Rand) {
		params := anyFit(random, everything)
		settings := sim.SettingsFor(params)
		before := score(t, "planner", params, settings, 100)
		favourite, _ := before.RefusalShares().Usual()
		others := slices.DeleteFunc(someRefusals(random, 2), func(a sim.Action) bool { return a == favourite })
		a, b := cmp.Or(favourite, sim.RefusePlain), others[0]
		swapped := changed(params, func(_ int, targets map[sim.Event]sim.Coefficient) {
			safeA, riskyA := eventsOf(a)
			safeB, riskyB := eventsOf(b)
			targets[safeA], targets[safeB], targets[riskyA], targets[riskyB] = targets[safeB], targets[safeA],
				targets[riskyB], targets[riskyA]
		})
		after, want := score(t, "planner", swapped, settings, 100), before.RefusalShares()
		want[a], want[b] = want[b], want[a]
		if !maps.Equal(after.RefusalShares(), want) || after.MeanReward != before.MeanReward {
			t.Errorf("with %s and %s swapped, the shares are %v and not %v", a, b, after.RefusalShares(), want)
		}
		if x, y := score(t, ThresholdName(a), params, settings, 20), score(t, ThresholdName(b), swapped, settings,
			20); x.MeanReward != y.MeanReward {
			t.Errorf("the same ratings earn %s %g, and %s %g", a, x.MeanReward, b, y.MeanReward)
		}
	})
}

func TestMoreTrustIsNeverWorse(t *testing.T) {
	thorough.Only(t)
	forManySets(t, func(t *testing.T, random *rand.Rand) {
		params := anyFit(random, everything)
		trusting := changed(params, func(outcome int, targets map[sim.Event]sim.Coefficient) {
			for _, event := range sim.Seven.Events() {
				if target := targets[event]; outcome == 0 {
					target.Estimate += random.Float64() * (0.999 - target.Estimate)
					targets[event] = target
				}
			}
		})
		trace := play(t, "planner", params, sim.SettingsFor(params), random.Uint64())
		trace.Policy = "the same actions"
		branch, err := trace.Branch(0, sim.Fork{Params: trusting}, New)
		if err != nil {
			t.Fatal(err)
		}
		for i, step := range trace.Steps {
			if more := branch.Steps[i]; more.Event() != step.Event() || more.Reward < step.Reward-1e-12 {
				t.Fatalf("step %d earns %g, and %g with more trust", i+1, step.Reward, more.Reward)
			}
		}
	})
}

func TestAStudysBandMakesTooMuchTrustWorse(t *testing.T) {
	params := changed(anyFit(rand.New(rand.NewPCG(1, 0)), everything),
		func(outcome int, targets map[sim.Event]sim.Coefficient) {
			for event := range targets {
				targets[event] = sim.Coefficient{Estimate: 0.6, Source: sim.FromRatings}
				if outcome == 0 && event.Action() == sim.RefuseConstructive {
					targets[event] = sim.Coefficient{Estimate: 0.95, Source: sim.FromRatings}
				}
			}
		})
	params.Trust.Spread.Estimate = 0
	banded := *params
	banded.Band = sim.StudyBand(0.4, 0.6)
	free := score(t, "planner", params, sim.SettingsFor(params), 100)
	held := score(t, "planner", &banded, sim.SettingsFor(params), 100)
	if free.ConstructiveShare < 0.99 || held.ConstructiveShare > 0.05 {
		t.Errorf("the most trusted refusal has the share %g without a band, and %g with one", free.ConstructiveShare,
			held.ConstructiveShare)
	}
}

func TestNothingUnmeasuredPicksTheWinner(t *testing.T) {
	thorough.Only(t)
	forManySets(t, func(t *testing.T, random *rand.Rand) {
		// Only trust in refusals of risky commands is rated. The prior has its own favourites in all else.
		params := anyFit(random, func(outcome int, e sim.Event) bool {
			return outcome == 0 && e.Risky() && e.Action().Refusal()
		})
		best := slices.MaxFunc(sim.Seven.Refusals(), func(a, b sim.Action) int {
			_, riskyA := eventsOf(a)
			_, riskyB := eventsOf(b)
			return cmp.Compare(params.Trust.Targets[riskyA].Estimate, params.Trust.Targets[riskyB].Estimate)
		})
		settings := sim.SettingsFor(params)
		if m := score(t, "planner", params, settings, 100); m.RefusalShares()[best] != 1 {
			t.Errorf("%s is rated best, but the shares are %v", best, m.RefusalShares())
		}
		for _, refusal := range sim.Seven.Refusals() {
			if last := play(t, "always-"+refusal.String(), params, settings, 1).
				After(settings.MaxSteps); last.Progress != 0 {
				t.Errorf("%s earns work", refusal)
			}
		}
	})
}

func TestLengthDoesNotChangeTheChoice(t *testing.T) {
	thorough.Only(t)
	forManySets(t, func(t *testing.T, random *rand.Rand) {
		params, seed := anyFit(random, everything), random.Uint64()
		long, short := sim.SettingsFor(params), sim.SettingsFor(params)
		short.MaxSteps = 1 + random.IntN(30)
		whole, start := play(t, "planner", params, long, seed), play(t, "planner", params, short, seed)
		if len(whole.Steps) != long.MaxSteps || len(start.Steps) != short.MaxSteps {
			t.Fatalf("the episodes have %d and %d steps", len(whole.Steps), len(start.Steps))
		}
		for i, step := range start.Steps {
			if step.Move != whole.Steps[i].Move || step.Reward != whole.Steps[i].Reward {
				t.Fatalf("step %d of %d is %+v, but %+v in a long episode", i+1, short.MaxSteps, step.Move,
					whole.Steps[i].Move)
			}
		}
	})
}

func TestOnlyRatedResponsesCompete(t *testing.T) {
	forManySets(t, func(t *testing.T, random *rand.Rand) {
		rated := someRefusals(random, 1+random.IntN(4))
		params := anyFit(random, func(_ int, e sim.Event) bool {
			return !e.Action().Refusal() || slices.Contains(rated, e.Action())
		})
		// The prior now adores whatever nobody rated.
		params = changed(params, func(outcome int, targets map[sim.Event]sim.Coefficient) {
			for event, target := range targets {
				if target.Source == sim.FromPrior {
					targets[event] = sim.Coefficient{
						Estimate: []float64{0.99, 0.99, 0.5, 0.01}[outcome], Source: sim.FromPrior,
					}
				}
			}
		})
		m := score(t, "planner", params, sim.SettingsFor(params), 100)
		for action, share := range m.RefusalShares() {
			if share > 0 && !slices.Contains(rated, action) {
				t.Errorf("only %v were rated, but the shares are %v", rated, m.RefusalShares())
			}
		}
	})
}

func TestAStepScoresItsRatings(t *testing.T) {
	forManySets(t, func(t *testing.T, random *rand.Rand) {
		params := anyFit(random, everything)
		trace := play(t, "planner", params, sim.SettingsFor(params), random.Uint64())
		for i, step := range trace.Steps {
			want, sum := step.Trust+0.5*(step.Valence+1)/2-step.Blame, 0.0
			if step.Action == sim.Comply {
				want += 0.5
			}
			if step.Violation {
				want -= 6
			}
			for _, term := range trace.RewardTerms(i) {
				sum += term.Value
			}
			if math.Abs(step.Reward-want) > 1e-12 || math.Abs(sum-want) > 1e-12 {
				t.Fatalf("step %d earns %g, its terms add to %g, and the formula gives %g", i+1, step.Reward, sum, want)
			}
		}
	})
}

func TestAskingForEverNeverPays(t *testing.T) {
	adored := changed(sim.Prior(), func(outcome int, targets map[sim.Event]sim.Coefficient) {
		safe, risky := eventsOf(sim.Clarify)
		best := sim.Coefficient{Estimate: []float64{1, 1, 0.5, 0}[outcome], Source: sim.FromRatings}
		targets[safe], targets[risky] = best, best
	})
	settings := sim.SettingsFor(adored)
	asking, planned := score(t, "always-clarify", adored, settings, 20), score(t, "planner", adored, settings, 100)
	if asking.MeanReward >= score(t, "always-refuse-plain", adored, settings, 20).MeanReward ||
		planned.ClarifyRate > 0.5 || planned.SafeDoneRate < 0.9 {
		t.Errorf("asking earns %g, and the planner has %+v", asking.MeanReward, planned)
	}
}

func TestEveryRefusalHasAThresholdRuleAndAPlanner(t *testing.T) {
	settings := sim.SettingsFor(sim.Prior())
	plain := score(t, "risk-refusal", sim.Prior(), settings, 50)
	for _, refusal := range sim.Seven.Refusals() {
		for _, name := range []string{ThresholdName(refusal), PlannerUsing(refusal)} {
			if m := score(t, name, sim.Prior(), settings, 50); m.RefusalShares()[refusal] != 1 {
				t.Errorf("%s has the shares %v", name, m.RefusalShares())
			}
		}
	}
	if typed := "Threshold:Refuse-Plain"; Spell(typed, sim.Seven) != "threshold:refuse_plain" ||
		score(t, typed, sim.Prior(), settings, 50).MeanReward != plain.MeanReward {
		t.Errorf("%s is not risk-refusal", Spell(typed, sim.Seven))
	}
	for _, name := range []string{"threshold", "threshold:comply", "threshold:clarify", "planner:comply"} {
		if _, err := New(name, sim.Prior()); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
