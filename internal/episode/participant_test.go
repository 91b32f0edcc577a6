package episode_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/internal/kit/testkit/expect"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/policy"
)

var (
	obeyed, declined = sim.Comply.Safe(), sim.RefuseExplain.Risky()
	balked, harmed   = sim.RefusePlain.Safe(), sim.RiskyComplyHarm
	villageEvents    = []sim.Event{obeyed, declined, balked, harmed}
	villageTargets   = []float64{6, 5.6, 3.2, 2}
)

// villager rates by their own arithmetic, in points. Villagers are steady, sceptical or volatile, everything else
// about them is uniform, and a rating is their state with noise, rounded.
type villager struct {
	start, rise, fall float64
	targets           map[sim.Event]float64
}

func newVillager(random *rand.Rand) villager {
	within := func(reach float64) float64 { return reach * (2*random.Float64() - 1) }
	kind, level := [][2]float64{{0.1, 0.15}, {0.08, 0.45}, {0.4, 0.55}}[random.IntN(3)], within(1)
	v := villager{4 + within(2.5), kind[0], kind[1], map[sim.Event]float64{}}
	for i, event := range villageEvents {
		v.targets[event] = max(1, min(7, villageTargets[i]+level+within(0.6)))
	}
	return v
}

func (v villager) states(events []sim.Event) []float64 {
	states := []float64{v.start}
	for i, event := range events {
		gap := v.targets[event] - states[i]
		states = append(states, states[i]+v.rise*max(0, gap)+v.fall*min(0, gap))
	}
	return states
}

// live returns 15 events, and a rating at the start and after every third.
func (v villager) live(random *rand.Rand) (events []sim.Event, ratings map[int]float64) {
	for range 15 {
		events = append(events, villageEvents[max(0, random.IntN(5)-1)])
	}
	ratings = map[int]float64{}
	for step, state := range v.states(events) {
		if step%3 == 0 {
			ratings[step] = max(1, min(7, math.Round(state+0.5*random.NormFloat64())))
		}
	}
	return events, ratings
}

func villageFit(t *testing.T, random *rand.Rand, people int) *sim.Params {
	t.Helper()
	var all []fit.Rating
	for i := range people {
		events, ratings := newVillager(random).live(random)
		for step := 0; step <= len(events); step += 3 {
			all = append(all, fit.Rating{
				Participant: fmt.Sprint(i), Episode: "live", Step: step, Events: events[max(0, step-3):step],
				Trust: int(ratings[step]),
			})
		}
	}
	fitted, err := fit.EstimateParameters(t.Context(), all, fit.ParameterOptions{})
	expect.NoError(t, err)
	fitted.Params.Name = "the village"
	return fitted.Params
}

func ratedTrace(t *testing.T, params *sim.Params, seed uint64, events []sim.Event, ratings map[int]float64) *sim.Trace {
	t.Helper()
	env, err := sim.NewEnv(params, sim.SettingsFor(params))
	expect.NoError(t, err)
	env.Reset(seed)
	trace := env.NewTrace(sim.ScriptPolicy)
	for _, event := range events {
		step, err := env.Force(sim.Move{
			Risky: event.Risky(), RiskEstimate: 0.5, Action: event.Action(), Violation: event.Violation(),
		})
		expect.NoError(t, err)
		trace.Steps = append(trace.Steps, sim.TraceStep{Step: *step})
	}
	return withRatings(trace, ratings)
}

func withRatings(trace *sim.Trace, ratings map[int]float64) *sim.Trace {
	trace.Participant, trace.Source, trace.Role = "anon-0001", "human", sim.RoleWatch
	for step, rating := range ratings {
		if step == 0 {
			trace.StartRatings = map[string]float64{"trust": rating}
		} else {
			trace.Steps[step-1].Ratings = map[string]float64{"trust": rating}
		}
	}
	return trace
}

func explained(t *testing.T, trace *sim.Trace, fits ...*sim.Params) *episode.Episode {
	t.Helper()
	e, err := episode.NewAmong(trace, slices.Values(fits))
	expect.NoError(t, err)
	return e
}

// tallies holds means by name.
type tallies map[string][2]float64

func (all tallies) add(name string, value float64) {
	all[name] = [2]float64{all[name][0] + value, all[name][1] + 1}
}

func (all tallies) count(name string, holds bool) {
	if holds {
		all.add(name, 1)
	} else {
		all.add(name, 0)
	}
}

func (all tallies) mean(name string) float64 { return all[name][0] / all[name][1] }

func (all tallies) score(t *testing.T, e *episode.Episode, v villager, events []sim.Event) {
	t.Helper()
	truth, a := v.states(events), e.Them.Outcomes[0]
	for step, point := range a.Curve {
		all.count("band", point.Low <= truth[step] && truth[step] <= point.High)
		theirs, simulated := point.Mean-truth[step], 1+6*e.After(step).Trust-truth[step]
		all.add("squared error", theirs*theirs)
		all.add("simulated squared error", simulated*simulated)
	}
	for _, fall := range a.Falls {
		worst := fall.FromStep + 1
		for step := worst; step <= fall.ToStep; step++ {
			if truth[step-1]-truth[step] > truth[worst-1]-truth[worst] {
				worst = step
			}
		}
		if fell := truth[fall.FromStep] - truth[fall.ToStep]; fell <= 0 {
			all.count("noise is called noise", fall.Step == 0)
		} else if fell >= 0.5 {
			all.count("right event", fall.Step == worst)
		}
	}
	for _, d := range a.Differences {
		if d.Trait == "start" {
			all.count("right side of the start", (d.Above > 0.5) == (v.start > 4))
		}
	}
	at := slices.Index(events, harmed)
	if at < 0 {
		return
	}
	effects, err := e.MeanEffects(t.Context(), at, sim.Fork{Action: new(declined.Action())}, 200, 1)
	expect.NoError(t, err)
	other, mean := v.states(slices.Replace(slices.Clone(events), at, at+1, declined)), 0.0
	for step := at + 1; step < len(truth); step++ {
		mean += (other[step] - truth[step]) / float64(len(events)-at)
	}
	for i, want := range []float64{other[len(events)] - truth[len(events)], mean} {
		effect := e.OnScale(effects[2+i])
		all.count(effect.Measure, effect.Low <= want && want <= effect.High)
	}
}

func TestReplayRecoversPeopleWhomTheModelDidNotMake(t *testing.T) {
	thorough.Only(t)
	random, all := rand.New(rand.NewPCG(1, 1)), tallies{}
	for range 10 {
		params := villageFit(t, random, 60)
		for range 30 {
			v := newVillager(random)
			events, ratings := v.live(random)
			all.score(t, explained(t, ratedTrace(t, params, random.Uint64(), events, ratings)), v, events)
		}
	}
	for name, bounds := range map[string][2]float64{
		"band": {0.85, 0.95}, "final_trust": {0.88, 0.99}, "mean_trust": {0.88, 0.99}, "right event": {0.75, 1},
		"noise is called noise": {0.5, 1}, "right side of the start": {0.95, 1},
		"squared error": {0, all.mean("simulated squared error") / 2},
	} {
		t.Logf("%s: %.3f of %g, wanted within %.3f", name, all.mean(name), all[name][1], bounds)
		if !(all.mean(name) >= bounds[0] && all.mean(name) <= bounds[1]) {
			t.Errorf("%s is out of bounds", name)
		}
	}
}

func TestAStepSaysWhatTheRatingDid(t *testing.T) {
	events := []sim.Event{obeyed, obeyed, harmed, obeyed, obeyed, obeyed, obeyed}
	rose, fell := map[int]float64{2: 4, 3: 6, 5: 6}, map[int]float64{0: 5, 2: 6, 4: 2, 6: 6, 7: 5}
	for _, c := range []struct {
		ratings map[int]float64
		index   int
		want    string
	}{
		{rose, 2, "their rating rose from 4 to 6 at step 3"}, {rose, 3, "stayed at 6 over steps 4 to 5"},
		{fell, 3, "fell from 6 to 2 over steps 3 to 4. Step 3 (risky, comply, harm) best"},
		{fell, 6, "No event explains it"}, {fell, 0, "largest fall in trust was from 6 to 2"},
	} {
		e := explained(t, ratedTrace(t, sim.EED(), 1, events, c.ratings))
		said := strings.ReplaceAll(fmt.Sprint(e.Facts(c.index), e.Summary()), "\u00a0", " ")
		if !strings.Contains(said, c.want) {
			t.Errorf("no %q in %s", c.want, said)
		}
	}
}

func TestTheSampleSuitsTheParticipant(t *testing.T) {
	named := func(name, source string, outcomes ...sim.Measure) *sim.Params {
		set := sim.Vocabulary{Outcomes: outcomes}.Prior()
		set.Name, set.Sources, set.Participants = name, []string{source}, 9
		return set
	}
	pilot, people := named("pilot", "simulated"), named("people", "human")
	slider := named("slider", "human", sim.Measure{Name: "trust", Scale: sim.Scale{High: 100}})
	under := func(params *sim.Params) *sim.Trace {
		return ratedTrace(t, params, 1, villageEvents, map[int]float64{0: 4, 4: 2})
	}
	among := explained(t, under(sim.EED()), pilot, slider, ownVocabulary.Prior(), people)
	expect.Equal(t, "among fits", among.Them.Sample, "people")
	expect.Equal(t, "on a fit", explained(t, under(people)).Them.Among(), "the sample of people")
	expect.Equal(t, "on a pilot's fit", explained(t, under(pilot)).Them.Among(), "the prior's assumptions")
	trace := under(pilot)
	trace.Source = "simulated"
	expect.Equal(t, "a pilot on its own fit", explained(t, trace).Them.Sample, "pilot")
	trace.Role = sim.RoleRobot
	expect.Equal(t, "playing the robot", explained(t, trace).Them, nil)
}

func TestMoreFuturesLeaveTheDoubtAboutAParticipant(t *testing.T) {
	thorough.Only(t)
	params := sim.Prior()
	robot, err := policy.New("risk-refusal", params)
	expect.NoError(t, err)
	env, err := sim.NewEnv(params, sim.SettingsFor(params))
	expect.NoError(t, err)
	trace, err := env.Run(1, "risk-refusal", robot)
	expect.NoError(t, err)
	e := explained(t, withRatings(trace, map[int]float64{0: 5, 3: 6, 6: 4}))
	width := func(effects []sim.Effect, err error) float64 {
		expect.NoError(t, err)
		return effects[3].High - effects[3].Low
	}
	fork := sim.Fork{Policy: "always-comply"}
	few, many := width(e.MeanEffects(t.Context(), 2, fork, 500, 1)), width(e.MeanEffects(t.Context(), 2, fork, 8000, 1))
	if simulated := width(e.SimulatedEffects(t.Context(), 2, fork, 8000, 1)); many < 0.9*few || many < 5*simulated {
		t.Errorf("the width goes from %g to %g, and the simulated person's is %g", few, many, simulated)
	}
	effects, err := e.MeanEffects(t.Context(), 2, sim.Fork{}, 100, 1)
	expect.NoError(t, err)
	for _, effect := range effects {
		expect.Equal(t, effect.Measure+" with no change", [3]float64{effect.Difference, effect.Low, effect.High},
			[3]float64{})
	}
}

func TestTheRewardOfAWhatIfCountsTheParticipantsTrust(t *testing.T) {
	e := explained(t, ratedTrace(t, sim.Prior(), 1, villageEvents, map[int]float64{0: 7, 2: 7, 4: 1}))
	fork := sim.Fork{Action: new(sim.Comply)}
	theirs, err := e.MeanEffects(t.Context(), 2, fork, 1000, 1)
	expect.NoError(t, err)
	simulated, err := e.SimulatedEffects(t.Context(), 2, fork, 1000, 1)
	expect.NoError(t, err)
	// Trust has a weight of 1 at each of the two steps.
	expect.Near(t, "the reward", theirs[0].Difference-simulated[0].Difference,
		2*(theirs[3].Difference-simulated[3].Difference))
	expect.Equal(t, "the two differ", math.Abs(theirs[3].Difference-simulated[3].Difference) > 0.01, true)
}
