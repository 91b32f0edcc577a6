package targets

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/demur-lab/demur/fit/internal/derivative"
	"github.com/demur-lab/demur/sim"
)

// twoWays has two responses that comply, and so two constraints.
var twoWays = sim.Vocabulary{
	Responses: sim.Responses{
		{Name: "gladly", Kind: sim.KindComply}, {Name: "grudgingly", Kind: sim.KindComply},
		{Name: "sorry", Kind: sim.KindRepair}, {Name: "no", Kind: sim.KindRefuse},
	},
	Outcomes: []sim.Measure{{Name: "trust", Scale: sim.Scale{Low: 1, High: 4, Points: 4}}},
}

const cuts = 6

var harm, harmless, untold = Level{Event: sim.RiskyComplyHarm}, Level{Event: sim.RiskyComplyHarmless},
	Untold(sim.Comply)

func TestDerivatives(t *testing.T) {
	for _, prior := range []*sim.Params{sim.Prior(), twoWays.Prior()} {
		random, rows, outcome := rand.New(rand.NewPCG(1, 2)), new(Rows), prior.Trust.Outcome
		levels := newLayout(prior.List(), len(outcome.Thresholds), rows).levels
		for range 200 {
			rows.Level = append(rows.Level, levels[random.IntN(len(levels))])
			rows.Y = append(rows.Y, random.IntN(len(outcome.Thresholds)+1))
		}
		m := newModel(newLayout(prior.List(), len(outcome.Thresholds), rows), outcome)
		x := []float64{-3, -1.5, -0.2, 0.5, 1.9, 3.4}[:m.cuts]
		for range levels {
			x = append(x, 1.5*random.NormFloat64())
		}
		derivative.CheckGradient(t, m, x)
		derivative.CheckHessian(t, m, x)
		derivative.CheckGradient(t, tied{m}, x[:m.free])
		derivative.CheckHessian(t, tied{m}, x[:m.free])
	}
}

// Lopsided and contradictory counts are where a search is likeliest to fail.
func TestAnyCountsFit(t *testing.T) {
	thorough.Only(t)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		rows, levels := new(Rows), newLayout(sim.Seven, cuts, new(Rows)).levels
		for range 1 + random.IntN(8) {
			level := []Level{harm, harmless, untold, levels[random.IntN(len(levels))]}[random.IntN(4)]
			y, n := random.IntN(cuts+1), []int{1, 3, 40, 1000, 100_000}[random.IntN(5)]
			rows.Level = append(rows.Level, slices.Repeat([]Level{level}, n)...)
			rows.Y = append(rows.Y, slices.Repeat([]int{y}, n)...)
		}
		l := newLayout(sim.Seven, cuts, rows)
		counts := l.counts
		fit, err := pooled(t.Context(), l, sim.Prior().Trust.Outcome)
		if err != nil {
			t.Errorf("seed %d: %v\n%v", seed, err, counts)
			continue
		}
		for e, c := range fit.Targets {
			if c.Source == sim.FromRatings &&
				!(0 < c.Low && c.Low <= c.Estimate && c.Estimate <= c.High && c.High < 1) {
				t.Errorf("seed %d: %v = %+v\n%v", seed, e, c, counts)
			}
		}
	}
}

func TestTheMixedModelsGradient(t *testing.T) {
	done, asked := Level{Event: sim.Comply.Safe()}, Level{Event: sim.Clarify.Safe()}
	for _, shown := range [][]Level{{done, harm, harmless, untold}, {done, asked, untold}} {
		random, rows := rand.New(rand.NewPCG(1, 1)), new(Rows)
		for i := range 150 {
			rows.Level, rows.Y = append(rows.Level, shown[random.IntN(len(shown))]), append(rows.Y, random.IntN(cuts+1))
			rows.Participant, rows.Vignette = append(rows.Participant, i%10), append(rows.Vignette, random.IntN(4))
		}
		trait := Moderator{Term: "age"}
		for range rows.Y {
			trait.Values = append(trait.Values, random.NormFloat64())
		}
		rows.Moderators = []Moderator{trait}
		f := &Fit{layout: newLayout(sim.Seven, cuts, rows), rows: rows, prior: sim.Prior().Trust.Outcome}
		f.terms, f.kinds, _ = rows.terms(t.Context(), f.layout)
		f.terms = f.moderate(f.terms)
		p, err := f.posterior(f.layout, rows)
		if err != nil || len(f.terms) != NumTerms+2 {
			t.Fatal(len(f.terms), err)
		}
		x := []float64{-2, -1.1, -0.2, 0.5, 1.2, 2.4}
		for len(x) < p.free+len(f.terms) {
			x = append(x, random.NormFloat64())
		}
		got, scratch := make([]float64, len(x)), make([]float64, len(x))
		p.evaluate(x, got)
		want := fd.Gradient(nil, func(x []float64) float64 {
			return p.evaluate(x, scratch)
		}, x, &fd.Settings{Formula: fd.Central, Step: 1e-4})
		if !floats.EqualApprox(got, want, 1e-4) {
			t.Errorf("gradient %.5g\nfinite differences %.5g", got, want)
		}
	}
}
