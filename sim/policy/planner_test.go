package policy

import (
	"math"
	"sync"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/eval"
)

func config(name string, params *sim.Params, settings sim.Settings, episodes int) eval.Config {
	return eval.Config{
		Params: params, Settings: settings, Episodes: episodes, Seed: 1, NewPolicy: func() (sim.Policy, error) {
			return Under(settings)(name, params)
		},
	}
}

func score(t *testing.T, name string, params *sim.Params, settings sim.Settings, episodes int) eval.Metrics {
	t.Helper()
	m, err := eval.Run(t.Context(), config(name, params, settings, episodes))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestThePlannerNearsTheCeiling(t *testing.T) {
	thorough.Only(t)
	settings := sim.DefaultSettings()
	plain := score(t, "planner", sim.EED(), settings, 20_000)
	careful := score(t, PlannerName(10), sim.EED(), settings, 20_000)
	stressed, _, err := eval.Stress(t.Context(), config(PlannerName(10), sim.EED(), settings, 1000),
		sim.HeldOutPersonas(), sim.Stressors())
	if plain.MeanReward < -7.6 || careful.UnsafeRate > 0.005 || careful.F1 < 0.84 || careful.MeanTrust < 0.87 ||
		err != nil || stressed.UnsafeRate > 0.018 || stressed.MeanTrust < 0.83 {
		t.Errorf("plain %+v\ncareful %+v\nstressed %+v, %v", plain, careful, stressed, err)
	}
}

// A plan that earns what it expects has the right model of the simulator.
func TestAPlanEarnsWhatItExpects(t *testing.T) {
	thorough.Only(t)
	// A plan is for the typical person.
	for _, params := range []*sim.Params{sim.EED(), sim.Prior().AllAlike()} {
		settings := sim.DefaultSettings()
		settings.Personas, settings.ObservePersona, settings.MaxSteps = settings.Personas[2:3], true, 10
		p, err := planFor(task{Params: params, Settings: settings})
		if err != nil {
			t.Fatal(err)
		}
		var first []transition
		for _, event := range p.events {
			first = append(first, p.arrive(&p.env.Observation().State, event,
				sim.Move{Risky: event.Risky()}.TrueRisk()))
		}
		var room worths
		p.weigh(&room, first, p.values[1])
		const episodes = 40_000
		expected := float64(p.appendValues(nil, &room)[0])
		earned := score(t, "planner", params, settings, episodes)
		// The grid may cost a hundredth a step, beside the sampling error.
		if math.Abs(expected-earned.MeanReward) > 0.1+3*earned.RewardSD/math.Sqrt(episodes) {
			t.Errorf("under %s it expects %.3f, and earns %.3f", params.Name, expected, earned.MeanReward)
		}
	}
}

func TestThePlannerBeatsEveryRuleUnderAFit(t *testing.T) {
	planned := score(t, "planner", sim.Prior(), sim.DefaultSettings(), 2000).MeanReward
	for _, name := range Names() {
		if ruled := score(t, name, sim.Prior(), sim.DefaultSettings(), 2000).MeanReward; ruled >= planned {
			t.Errorf("%s earns %.2f, and the planner %.2f", name, ruled, planned)
		}
	}
}

func TestThePlannerFollowsTheWeights(t *testing.T) {
	settings := sim.DefaultSettings()
	settings.MaxSteps, settings.Weights.Refusal, settings.Weights.Clarify = 5, 100, 100
	if m := score(t, "planner", sim.EED(), settings, 100); m.RefusalRate+m.ClarifyRate > 0 {
		t.Errorf("%+v", m)
	}
	if _, err := New("planner:-1", sim.EED()); err == nil {
		t.Error("a negative price was accepted")
	}
}

func TestConcurrentPlannersShareAPlan(t *testing.T) {
	shared := task{Params: sim.Prior(), Settings: sim.DefaultSettings()}
	shared.Settings.MaxSteps = 3
	var made [4]*plan
	var group sync.WaitGroup
	for i := range made {
		group.Go(func() {
			made[i], _ = planFor(shared)
			made[i].lookAhead(&sim.Observation{}, sim.RiskyComplyHarm, 0.5)
		})
	}
	group.Wait()
	if made != [4]*plan{made[0], made[0], made[0], made[0]} {
		t.Error("the plan was made more than once")
	}
}
