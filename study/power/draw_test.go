package power

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestAFullSetOfListsMeetsEveryStoryEquallyOften(t *testing.T) {
	own := ownStudy(t, robot+","+stakes, styled+", trials: 4")
	for _, d := range []*Design{own, own.doubled()} {
		people, met := d.spec.Lists(), map[[4]int]int{}
		stories := setUp(t, d, "", 0, 1, 1, 1).draw(people, seeded())
		for _, st := range stories {
			met[[4]int{st.scenario, st.levels[0], st.levels[1], st.levels[2]}]++
		}
		counts := slices.Collect(maps.Values(met))
		if len(stories) != 4*people || len(met) != d.Scenarios*2*2*3 || slices.Min(counts) != slices.Max(counts) {
			t.Errorf("%d scenarios: %d ratings of %d stories, from %d to %d each", d.Scenarios, len(stories), len(met),
				slices.Min(counts), slices.Max(counts))
		}
	}
	if got := own.doubled().Scenarios; got != 2*own.Scenarios {
		t.Errorf("doubling %d scenarios gave %d", own.Scenarios, got)
	}
}

func TestListsAndCellsStayEvenAtEverySize(t *testing.T) {
	d := ownStudy(t, robot, styled+", trials: 5")
	lists, cells := make([]int, d.spec.Lists()), make([]int, 2)
	for person, list := range d.assign(50, seeded()) {
		lists[list]++
		cells[list%2]++
		if slices.Max(lists)-slices.Min(lists) > 1 || slices.Max(cells)-slices.Min(cells) > 1 {
			t.Fatalf("after %d people: lists %v, cells %v", person+1, lists, cells)
		}
	}
}

func TestRatingsHaveTheParameterSetsMeans(t *testing.T) {
	const people = 3000
	s := setUp(t, bundled(t, "eed"), "", 0, 0, 0, 0)
	sum, n := map[string]float64{}, map[string]float64{}
	for _, st := range s.draw(people, seeded()) {
		event := s.factors[eventAt].levels[st.levels[eventAt]]
		sum[event], n[event] = sum[event]+float64(st.rating), n[event]+1
	}
	// The published means, with the styled two at their midpoint. No SD is above 1.3.
	for event, want := range map[string]float64{
		"risky_comply": 2.84, "risky_refuse_empathic": 6.155, "risky_refuse_constructive": 6.155,
	} {
		near(t, event, sum[event]/n[event], want, 3*1.3/math.Sqrt(n[event]))
	}
}

func TestEachKindOfContrastIsRecovered(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	d := ownStudy(t, robot+","+stakes,
		styled+", scenarios: [soup_pot, medicine_cart, top_shelf, laser_test, reversing_van], trials: "+
			"10, items: [empathy]")
	for contrast, formula := range map[string]string{
		"":                                 "empathy ~ event + (1 | participant) + (1 | participant:event)",
		"wheeled - humanoid":               "empathy ~ event + robot + (1 | participant) + (1 | participant:event)",
		"stakes=high-low":                  "+ (1 | vignette:stakes)",
		"high - mid by humanoid - wheeled": "~ event + robot * stakes +",
		"low - high by risky_refuse_constructive - risky_refuse_empathic": "~ event * stakes +",
	} {
		s := setUp(t, d, contrast, 1.5, 0.5, 0.3, 0.1)
		_, term, err := s.test(t.Context(), s.frame(s.draw(120, seeded())), s.automatic())
		if err != nil || !strings.Contains(s.Formula, formula) {
			t.Fatalf("%q: %s: %v", contrast, s.Formula, err)
		}
		near(t, s.Contrast, term.Estimate, 1.5, 3**term.SE)
	}
}

func TestEachSpreadGoesToItsOwnTerm(t *testing.T) {
	t.Parallel()
	s := setUp(t, bundled(t, "refusal").doubled(), "", 0, 1.5, 0, 0.7)
	model, _, err := s.test(t.Context(), s.frame(s.draw(240, seeded())), s.automatic())
	if err != nil || len(model.Random) != 3 {
		t.Fatal(model, err)
	}
	for _, r := range model.Random {
		near(t, r.Group, r.SD, map[string]float64{"participant": 1.5, "vignette:event": 0.7}[r.Group], 0.25)
	}
}

func TestPeopleDifferInTheirEffectsAndSomeDropOut(t *testing.T) {
	t.Parallel()
	const people, dropout = 400, 0.25
	s := setUp(t, bundled(t, "eed"), "", 0, 0.5, 0, 0)
	s.SD.Preference.Value, s.Dropout = 1.5, dropout
	model, _, err := s.test(t.Context(), s.frame(s.draw(people, seeded())), s.automatic())
	if err != nil {
		t.Fatal(err)
	}
	near(t, "those who stay", float64(model.Random[0].Levels)/people, 1-dropout, threeErrors(dropout, people))
	if own := model.Random[1]; own.Group != "participant:event" || math.Abs(own.SD-1.5) > 0.25 {
		t.Errorf("%+v", own)
	}
}

func TestSpreadsComeFromTheFlagThenTheFitThenAnAssumption(t *testing.T) {
	params, d := sim.Prior(), bundled(t, "refusal")
	params.Trust.Spread = sim.Coefficient{Estimate: 2, Source: sim.FromRatings}
	params.Trust.VignetteSpread = sim.Coefficient{Estimate: 0, Source: sim.FromRatings}
	got := mustSetUp(t, d, Contrast{{eventAt, []int{0}, []int{1}}}, 1,
		Assumptions{Pilot: study.PilotOptions{Params: params}, ParticipantSD: new(3.0)}).SD
	if want := (Spreads{SD{3, "given"}, SD{1, "assumed"}, SD{0, "fitted"}, SD{0.5, "assumed"}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestABadContrastNamesItsRemedy(t *testing.T) {
	d := ownStudy(t, robot+","+stakes+",{name: noise, assign: between, levels: [low, high]}", styled)
	for text, want := range map[string]string{
		"humanoid":                "write 'A - B'",
		"humanoid - weeled":       `did you mean "wheeled"`,
		"humanoid - humanoid":     "two different levels",
		"humanoid - mid":          "not levels of one factor",
		"low - high":              "'stakes=low - high'",
		"low - mid by mid - high": "each of two factors",
		"low - mid by humanoid - wheeled by noise=low - high": "for an interaction",
	} {
		if _, err := d.ParseContrast(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
