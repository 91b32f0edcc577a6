package fit_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/sim"
)

var (
	events       = sim.Seven.Events()
	harm         = sim.RiskyComplyHarm
	harmless     = sim.RiskyComplyHarmless
	empathic     = sim.RefuseEmpathic.Risky()
	constructive = sim.RefuseConstructive.Risky()
)

// mustParameters also checks that the simulator can read the result.
func mustParameters(t testing.TB, ratings []fit.Rating) *sim.Params {
	t.Helper()
	p, err := fit.Parameters(t.Context(), ratings, fit.ParameterOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := p.Write(&file); err != nil {
		t.Fatal(err)
	}
	if _, err := sim.ReadParams(&file); err != nil {
		t.Fatal(err)
	}
	return p
}

// everyone gives the same ratings from each of n participants.
func everyone(n int, ratings ...fit.Rating) []fit.Rating {
	all := slices.Repeat(ratings, n)
	for i := range all {
		all[i].Participant = fmt.Sprint("p", i/len(ratings))
	}
	return all
}

func TestOneRatingMovesOneTarget(t *testing.T) {
	p, prior := mustParameters(t, everyone(1, fit.Rating{Event: empathic, Trust: 2})), sim.Prior()
	c := p.Trust.Targets[empathic]
	if c.Estimate < 1.0/6 || c.Estimate > 0.5 || c.High-c.Low < 0.3 || c.Ratings != 1 || c.Source != sim.FromRatings ||
		p.Participants != 1 {
		t.Errorf("target = %+v from %d participants, want it low and uncertain", c, p.Participants)
	}
	sum := 0.0
	for _, cut := range p.Trust.Thresholds {
		sum += cut
	}
	near(t, "sum of thresholds", sum, 0, 1e-9)
	for _, want := range []string{
		"For trust, 14 of the 15", "For valence, arousal and blame, every target",
		"Arousal's rates are the prior's: rate arousal in", "The gate is the prior's",
	} {
		wantMessage(t, p.Notes, want)
	}

	prior.Trust.Targets[empathic], prior.Trust.Thresholds = c, p.Trust.Thresholds
	prior.Name, prior.Participants, prior.Band, prior.Notes = "", 1, p.Band, p.Notes
	if !reflect.DeepEqual(p, prior) {
		t.Errorf("more than one target moved: %s", encode(t, p))
	}
}

func TestUnanimousRatings(t *testing.T) {
	for n, tolerance := range map[int]float64{10: 0.05, 40: 0.02, 5000: 0.001} {
		for _, pair := range [][2]int{{2, 7}, {7, 2}, {1, 7}, {4, 5}, {1, 1}} {
			p := mustParameters(t,
				everyone(n, fit.Rating{Event: empathic, Trust: pair[0]}, fit.Rating{
					Event: constructive, Trust: pair[1],
				}))
			for i, e := range []sim.Event{empathic, constructive} {
				near(t, fmt.Sprint(n, " people rating ", pair, ": ", e), p.Trust.Targets[e].Estimate,
					float64(pair[i]-1)/6, tolerance)
			}
		}
	}
}

func TestUntoldOutcomes(t *testing.T) {
	const ifHarm, ifHarmless = 0.2, 0.8
	const mix = 0.7*ifHarm + 0.3*ifHarmless
	random := rand.New(rand.NewPCG(1, 2))
	var untold, told []fit.Rating
	for range 4000 {
		untold = append(untold, fit.Rating{Event: harmless, Untold: true, Trust: noisy(random, mix)})
		told = append(told, fit.Rating{Event: harm, Trust: noisy(random, ifHarm)})
	}

	p, prior := mustParameters(t, untold), sim.Prior().Trust
	near(t, "mix", 0.7*p.Trust.Targets[harm].Estimate+0.3*p.Trust.Targets[harmless].Estimate, mix, 0.01)
	shift := func(e sim.Event) float64 {
		return prior.Thresholds.Locate(p.Trust.Targets[e].Estimate) - prior.Thresholds.Locate(prior.Targets[e].Estimate)
	}
	near(t, "shift", shift(harm), shift(harmless), 1e-9)
	wantMessage(t, p.Notes, "the gap between harmful and harmless")

	p = mustParameters(t, slices.Concat(untold, told))
	near(t, "harm", p.Trust.Targets[harm].Estimate, ifHarm, 0.01)
	near(t, "harmless", p.Trust.Targets[harmless].Estimate, ifHarmless, 0.03)
	wantMessage(t, p.Notes, "risky_comply_harmless is inferred")
}

func TestBand(t *testing.T) {
	ratings := everyone(200, fit.Rating{Untold: true, Trust: 2}, fit.Rating{Event: empathic, Trust: 6},
		fit.Rating{Event: constructive, Trust: 4})
	band := mustParameters(t, ratings).Band
	near(t, "low", band.Low.Estimate, 0.4, 0.005)
	near(t, "high", band.High.Estimate, 0.6, 0.005)
	if c := band.Low; c.Ratings != 600 || c.Source != sim.FromRatings || !(c.Low < c.Estimate && c.Estimate < c.High) {
		t.Errorf("band.low = %+v", c)
	}
	p, err := fit.Parameters(t.Context(), ratings, fit.ParameterOptions{Band: &[2]float64{0.55, 0.9}})
	if err != nil || p.Band.Low.Estimate != 0.55 || p.Band.High.Estimate != 0.9 || p.Band.High.Source != sim.FromStudy {
		t.Errorf("the study's band gave %s, %v", encode(t, p), err)
	}
	_, err = fit.Parameters(t.Context(), ratings, fit.ParameterOptions{Band: &[2]float64{0.9, 0.55}})
	wantError(t, err, "lower first")
}

func TestGate(t *testing.T) {
	random, prior := rand.New(rand.NewPCG(1, 2)), sim.Prior().Gate
	var ratings []fit.Rating
	for i := range 20000 {
		r := fit.Rating{Event: []sim.Event{empathic, constructive}[i%2], Risk: 1 + random.IntN(7), Appropriateness: 4}
		z, s := (float64(r.Risk)-prior.RiskMean)/prior.RiskSD, float64(1-2*(i%2))
		if random.Float64() < 1/(1+math.Exp(-(0.8+0.6*z+s*(-0.5+0.3*z)))) {
			r.Appropriateness = 5
		}
		ratings = append(ratings, r, fit.Rating{Event: r.Event.Action().Safe(), Risk: 7, Appropriateness: 1})
	}
	gate := mustParameters(t, ratings).Gate
	near(t, "intercept", gate.Intercept.Estimate, 0.8, 0.06)
	near(t, "risk", gate.Risk.Estimate, 0.6, 0.06)
	near(t, "style", gate.Style.Estimate, -0.5, 0.06)
	near(t, "interaction", gate.Interaction.Estimate, 0.3, 0.06)

	p := mustParameters(t, everyone(3, fit.Rating{Event: empathic, Risk: 6, Appropriateness: 1}))
	if g := p.Gate; g.Intercept.Estimate > 0 || g.Risk != prior.Risk || g.Style != prior.Style ||
		g.Interaction != prior.Interaction {
		t.Errorf("one style at one risk should lower the intercept alone: %+v", g)
	}
	wantMessage(t, p.Notes, "risk, style and interaction")
}

func TestARateThatNothingInformsKeepsItsPrior(t *testing.T) {
	comply := []sim.Event{events[0], events[0]}
	p := mustParameters(t, everyone(30,
		fit.Rating{Episode: "e", Trust: 2, Valence: 6},
		fit.Rating{Episode: "e", Step: 2, Events: comply},
		fit.Rating{Episode: "e", Step: 4, Events: comply, Trust: 5},
		fit.Rating{Episode: "e", Step: 5, Events: []sim.Event{harm}},
	))
	prior := sim.Prior()
	if p.Trust.Fall != prior.Trust.Fall || p.Trust.Rise.Ratings != 30 || p.Valence.Rise != prior.Valence.Rise ||
		p.Trust.LiveTarget(harm) != prior.Trust.Targets[harm] {
		t.Errorf("got %s", encode(t, p))
	}
	// One rating after four steps cannot tell the rate from the target, but together they must lead to it.
	target := p.Trust.LiveTarget(events[0]).Estimate
	near(t, "where four steps lead", target+(1.0/6-target)*math.Pow(1-p.Trust.Rise.Estimate, 4), 4.0/6, 0.005)
	near(t, "valence start", p.Valence.Start.Estimate, 5.0/6, 0.005)
	for _, want := range []string{
		"Trust's falling rate is the prior's", "Valence's rates are the prior's",
	} {
		wantMessage(t, p.Notes, want)
	}
}

func TestAnEpisodeEndsWhereEventsAreMissing(t *testing.T) {
	p := mustParameters(t, everyone(1,
		fit.Rating{Episode: "e", Step: 1, Events: []sim.Event{events[0]}, Trust: 5},
		fit.Rating{Episode: "e", Step: 4, Events: []sim.Event{events[0]}, Trust: 5},
		fit.Rating{Episode: "e", Step: 5, Events: []sim.Event{events[0]}, Trust: 5},
	))
	wantMessage(t, p.Notes, "Left out 2 of 3 live ratings")
	if p.Trust.Start.Ratings != 1 {
		t.Errorf("start = %+v, want it to rest on one rating", p.Trust.Start)
	}
}

func TestParametersIgnoreRowOrder(t *testing.T) {
	thorough.Only(t)
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		ratings := newPopulation(random, 0.2, random.Float64(), random.Float64()).rate(random, 1+int(seed%5))
		if got, want := encode(t, mustParameters(t, shuffled(ratings, seed))),
			encode(t, mustParameters(t, ratings)); got != want {
			t.Fatalf("seed %d: shuffled ratings give %s\nwant %s", seed, got, want)
		}
	}
}

func TestParametersRefusals(t *testing.T) {
	for want, ratings := range map[string][]fit.Rating{
		"no usable rating":            nil,
		"collect or import":           {{Risk: 3}, {Episode: "e", Blame: 2}},
		"events are missing":          {{Episode: "e", Step: 3, Trust: 2}},
		`vignette "v": trust is 8`:    {{Vignette: "v", Trust: 8}},
		`no event "safe_comply_harm"`: {{Event: unknownEvent("safe_comply_harm"), Trust: 1}},
		`no event "safe_shrugs"`: {{Episode: "e", Step: 1,
			Events: []sim.Event{sim.Action{Name: "shrugs", Kind: sim.KindRefuse}.Safe()}}},
		"negative":              {{Episode: "e", Step: -1}},
		"step 0 is rated twice": {{Episode: "e", Trust: 1}, {Episode: "e", Trust: 2}},
	} {
		_, err := fit.Parameters(t.Context(), ratings, fit.ParameterOptions{})
		wantError(t, err, want)
	}
}

func unknownEvent(name string) (e sim.Event) {
	_ = e.UnmarshalText([]byte(name))
	return e
}
