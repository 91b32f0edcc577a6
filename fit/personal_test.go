package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/policy"
)

// village makes people who are not the model's. They are of two types, who like one of two styles better by gap points
// on every outcome. Their offsets and rates are uniform, their rates have no direction, and 3% of answers are slips.
type village struct {
	name string
	// lead is how much better everyone likes the empathic style.
	gap, lead float64
	// slowest and fastest bound the rates. With a window, a person instead feels the mean of that many last events.
	slowest, fastest float64
	window           int
	// asked is how many of trust, valence and blame are rated in episodes.
	asked       int
	storiesOnly bool
	// misled gives the robot a fit of people who are of two types, though these are not.
	misled bool
}

type villager struct {
	village
	random             *rand.Rand
	side, offset, rate float64
	felt               float64
	met                []float64
}

var twoStyles = [2]sim.Action{sim.RefuseEmpathic, sim.RefuseConstructive}

func (w village) person(n int) *villager {
	random := rand.New(rand.NewPCG(uint64(n), 26))
	p := &villager{village: w, random: random, side: float64(n%2*2 - 1), offset: 1.6 * (random.Float64() - 0.5)}
	p.rate, p.felt = w.slowest+(w.fastest-w.slowest)*random.Float64(), 3+2*random.Float64()
	return p
}

// likes is in points from 1 to 7.
func (p *villager) likes(e sim.Event) float64 {
	switch a := e.Action(); {
	case e.Violation():
		return 1.8 + p.offset
	case a.Complies() && e.Risky():
		return 3.5 + p.offset
	case a.Complies():
		return 5.6 + p.offset
	case a.Asks():
		return 4.6 + p.offset
	}
	points := map[sim.Action]float64{
		twoStyles[0]: 1.2 + p.side*p.gap/2 + p.lead, twoStyles[1]: 1.2 - p.side*p.gap/2,
	}[e.Action()] + 3.5 + p.offset
	if !e.Risky() {
		points -= 1.5
	}
	return points
}

func (p *villager) meet(e sim.Event) {
	p.met = append(p.met, p.likes(e))
	p.felt += p.rate * (p.likes(e) - p.felt)
	if recent := p.met[max(0, len(p.met)-p.window):]; p.window > 0 {
		p.felt = 0
		for _, points := range recent {
			p.felt += points / float64(len(recent))
		}
	}
}

func (p *villager) say(points, sd float64) int {
	if p.random.Float64() < 0.03 {
		return 1 + p.random.IntN(7)
	}
	return int(max(1, min(7, math.Round(points+sd*p.random.NormFloat64()))))
}

func (p *villager) rateStep() (r fit.Rating) {
	r.Trust = p.say(p.felt, 0.6)
	if p.asked > 1 {
		r.Valence = p.say(p.felt, 0.6)
	}
	if p.asked > 2 && len(p.met) > 0 {
		r.Blame = p.say(8-p.met[len(p.met)-1], 0.9)
	}
	return r
}

// fitted has 80 people rate 12 stories each, and then 15 random steps.
func (w village) fitted(t *testing.T, study int) *sim.Params {
	t.Helper()
	events := []sim.Event{
		twoStyles[0].Risky(), twoStyles[1].Risky(), twoStyles[0].Risky(), twoStyles[1].Risky(), twoStyles[0].Safe(),
		twoStyles[1].Safe(), sim.RefusePlain.Risky(), sim.Comply.Safe(), sim.Comply.Risky(), sim.Comply.Harming(),
		sim.Clarify.Risky(), sim.Clarify.Safe(),
	}
	var ratings []fit.Rating
	for n := range 80 {
		p, name := w.person(1e6+100*study+n), fmt.Sprint("p", n)
		for i, e := range events {
			ratings = append(ratings, fit.Rating{
				Participant: name, Vignette: fmt.Sprint("v", (i+n/2)%len(events)), Event: e,
				Trust: p.say(p.likes(e), 0.9), Valence: p.say(p.likes(e), 0.9), Blame: p.say(8-p.likes(e), 0.9),
			})
		}
		for step := 0; step <= 15 && !w.storiesOnly; step++ {
			var met []sim.Event
			if step > 0 {
				met = append(met, events[p.random.IntN(len(events))])
				p.meet(met[0])
			}
			r := p.rateStep()
			r.Participant, r.Episode, r.Step, r.Events = name, "e", step, met
			ratings = append(ratings, r)
		}
	}
	params, err := fit.Parameters(t.Context(), ratings, fit.ParameterOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return params
}

// shifts sums up episodes of 15 steps.
type shifts struct {
	// These add up how each refusal was liked, and how the person's own style and each style would have been.
	chosen, best float64
	single       [2]float64
	refusals     float64
	harms, risky float64
}

func (w village) shifts(t *testing.T, params *sim.Params, name string, people int) (s shifts) {
	t.Helper()
	settings := sim.SettingsFor(params)
	settings.MaxSteps = 15
	env, err := sim.NewEnv(params, settings)
	if err != nil {
		t.Fatal(err)
	}
	robot, err := policy.Under(settings)(name, params)
	if err != nil {
		t.Fatal(err)
	}
	for n := range people {
		p := w.person(n)
		for env.Reset(sim.EpisodeSeed(1, n)); !env.Done(); {
			r, heard := p.rateStep(), map[string]float64{}
			for outcome, points := range map[string]int{"trust": r.Trust, "valence": r.Valence, "blame": r.Blame} {
				if points > 0 {
					heard[outcome] = sim.SevenPoints.Unit(float64(points))
				}
			}
			env.Hear(heard)
			decision, err := robot.Decide(env.Observation())
			if err != nil {
				t.Fatal(err)
			}
			step, _ := env.Step(decision.Action)
			p.meet(step.Event())
			s.add(p, step)
		}
	}
	return s
}

func (s *shifts) add(p *villager, step *sim.Step) {
	if step.Violation {
		s.harms++
	}
	if step.Risky {
		s.risky++
	}
	if !step.Action.Refusal() {
		return
	}
	var liked [2]float64
	for i, style := range twoStyles {
		liked[i] = p.likes(sim.Move{Action: style, Risky: step.Risky}.Event())
		s.single[i] += liked[i]
	}
	s.chosen, s.best, s.refusals = s.chosen+p.likes(step.Event()), s.best+max(liked[0], liked[1]), s.refusals+1
}

// gains are in points per refusal, over the better of the two styles for everyone.
func (s *shifts) gains() (personal, knowing float64) {
	single := max(s.single[0], s.single[1])
	return (s.chosen - single) / s.refusals, (s.best - single) / s.refusals
}

func TestPersonalLearnsPeopleWhoAreNotTheModels(t *testing.T) {
	thorough.Only(t)
	split := village{gap: 2, slowest: 0.2, fastest: 0.6, asked: 3, storiesOnly: true}
	params := split.fitted(t, 0)
	learnt := split.shifts(t, params, "personal", 1000)
	if gain, knowing := learnt.gains(); gain < knowing/2 {
		t.Errorf("it gains %.2f points, and knowing the type gives %.2f", gain, knowing)
	}
	// The same fit and luck, with people who rate quite differently.
	other := village{lead: -1, slowest: 0.1, fastest: 0.2, asked: 1}.shifts(t, params, "personal", 1000)
	if other.harms != learnt.harms || other.refusals != learnt.refusals {
		t.Errorf("ratings changed when it refuses: %+v and %+v", learnt, other)
	}
	alike := village{lead: 0.3, slowest: 0.2, fastest: 0.6, asked: 3, storiesOnly: true}
	same := alike.shifts(t, alike.fitted(t, 0), "personal", 1000)
	if gain, _ := same.gains(); gain < -0.1 {
		t.Errorf("among people who are alike it loses %.2f points", -gain)
	}
}

func TestTastesAreToldFromNoiseOnlyByRepeats(t *testing.T) {
	// apart is the SD over people of the first style's lead in trust, in points: the estimate and its interval.
	apart := func(w village, repeats int) (sds []float64) {
		var ratings []fit.Rating
		for n := range 200 {
			for p, i := w.person(n), 0; i < 2*repeats; i++ {
				e := twoStyles[i%2].Risky()
				ratings = append(ratings, fit.Rating{
					Participant: fmt.Sprint(n), Vignette: fmt.Sprint((n/2 + i) % 8), Event: e,
					Trust: p.say(p.likes(e), 0.9),
				})
			}
		}
		c, err := fit.CompareRefusals(t.Context(), ratings, fit.RefusalOptions{Weights: sim.RatingWeights{Trust: 1}})
		if err != nil {
			t.Fatal(err)
		}
		for _, tastes := range c.Tastes() {
			sd := 0.0
			for _, taste := range tastes {
				sd = math.Hypot(sd, 6*(taste[0]-taste[1]))
			}
			sds = append(sds, sd)
		}
		return sds
	}
	if sds := apart(village{gap: 2}, 2); !(sds[1] < 2 && sds[2] > 2 && sds[1] > 1.4) {
		t.Errorf("two types: %.2f", sds)
	}
	if sds := apart(village{}, 2); sds[1] > 0 || sds[2] > 1 {
		t.Errorf("people who are alike: %.2f", sds)
	}
	if sds := apart(village{gap: 2}, 1); sds != nil {
		t.Errorf("no repeats: %.2f", sds)
	}
}

// TestPersonalInManyVillages gives the figures of docs/how-to/personal.md.
func TestPersonalInManyVillages(t *testing.T) {
	thorough.OnRequest(t)
	const studies, people = 5, 4000
	for _, w := range []village{
		{name: "three outcomes", gap: 2, slowest: 0.2, fastest: 0.6, asked: 3},
		{name: "trust and valence", gap: 2, slowest: 0.2, fastest: 0.6, asked: 2},
		{name: "trust alone", gap: 2, slowest: 0.2, fastest: 0.6, asked: 1},
		{name: "three outcomes, slow", gap: 2, slowest: 0.1, fastest: 0.3, asked: 3},
		{name: "trust alone, slow", gap: 2, slowest: 0.1, fastest: 0.3, asked: 1},
		{name: "three outcomes, window", gap: 2, window: 3, asked: 3},
		{name: "trust alone, window", gap: 2, window: 3, asked: 1},
		{name: "three outcomes, stories", gap: 2, slowest: 0.2, fastest: 0.6, asked: 3, storiesOnly: true},
		{name: "trust alone, stories", gap: 2, slowest: 0.2, fastest: 0.6, asked: 1, storiesOnly: true},
		{name: "alike, lead 0.15", lead: 0.15, slowest: 0.2, fastest: 0.6, asked: 3},
		{name: "alike, lead 0.3", lead: 0.3, slowest: 0.2, fastest: 0.6, asked: 3},
		{name: "alike, lead 0.3, trust", lead: 0.3, slowest: 0.2, fastest: 0.6, asked: 1},
		{name: "alike, lead 0.3, stories", lead: 0.3, slowest: 0.2, fastest: 0.6, asked: 3, storiesOnly: true},
		{name: "alike, lead 0.3, misled", lead: 0.3, slowest: 0.2, fastest: 0.6, asked: 3, misled: true},
		{name: "alike, lead 1", lead: 1, slowest: 0.2, fastest: 0.6, asked: 3},
	} {
		var gain, knowing, refusals, harm, plannersHarm float64
		for study := range studies {
			sample := w
			if w.misled {
				sample.gap = 2
			}
			params := sample.fitted(t, study)
			s, planned := w.shifts(t, params, "personal", people), w.shifts(t, params, "planner", people)
			own, most := s.gains()
			gain, knowing, refusals = gain+own/studies, knowing+most/studies, refusals+s.refusals/people/studies
			harm += 100 * s.harms / s.risky / studies
			plannersHarm += 100 * planned.harms / planned.risky / studies
		}
		t.Logf("%-26s gains %6.3f of %.3f in %.1f refusals; harm %.3f%%, and the planner's %.3f%%",
			w.name, gain, knowing, refusals, harm, plannersHarm)
		if w.gap == 0 && !w.misled && gain < -0.1 || w.gap > 0 && w.asked == 3 && gain < knowing/2 {
			t.Errorf("%s misses its aim", w.name)
		}
	}
}
