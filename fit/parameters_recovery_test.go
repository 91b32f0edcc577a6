package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/testkit/recovery"
	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
	"github.com/demur-lab/demur/sim"
)

// population makes ratings by its own arithmetic, apart from the simulator's.
type population struct {
	targets                    map[sim.Event]float64
	start, startSD, rise, fall float64
	// shrink brings live targets that share of the way to the midpoint.
	shrink float64
}

func newPopulation(random *rand.Rand, startSD, rise, fall float64) population {
	p := population{start: 0.4, startSD: startSD, rise: rise, fall: fall}
	p.targets = map[sim.Event]float64{}
	for e, k := range random.Perm(len(events)) {
		p.targets[events[e]] = 0.1 + 0.8*float64(k)/float64(len(events)-1)
	}
	return p
}

func noisy(random *rand.Rand, x float64) int {
	return int(min(7, max(1, math.Round(1+6*x+0.8*random.NormFloat64()))))
}

// meanOfNoisy is what noisy averages, from 0 to 1. The ends of the scale pull it in from x.
func meanOfNoisy(x float64) (mean float64) {
	unrounded := distuv.Normal{Mu: 1 + 6*x, Sigma: 0.8}
	for cut := 1.5; cut < 7; cut++ {
		mean += unrounded.Survival(cut) / 6
	}
	return mean
}

// rate has everyone rate each event's vignette, then every third step of a script.
func (p population) rate(random *rand.Rand, people int) []fit.Rating {
	scripts := make([][]sim.Event, 5)
	for i := range scripts {
		for range 12 + i {
			scripts[i] = append(scripts[i], events[random.IntN(len(events))])
		}
	}
	var ratings []fit.Rating
	for i := range people {
		who := fmt.Sprint("p", i)
		for _, e := range events {
			target := p.targets[e]
			ratings = append(ratings, fit.Rating{
				Participant: who, Vignette: "v", Event: e,
				Trust: noisy(random, target), Blame: noisy(random, 1-target), Appropriateness: noisy(random, 0.6),
				Risk: 1 + random.IntN(7),
			})
		}
		x, script := min(1, max(0, p.start+p.startSD*random.NormFloat64())), scripts[i%len(scripts)]
		ratings = append(ratings, fit.Rating{Participant: who, Episode: "live", Trust: noisy(random, x)})
		for k, e := range script {
			x = leak(x, p.targets[e]+p.shrink*(0.5-p.targets[e]), p.rise, p.fall)
			if step := k + 1; step%3 == 0 {
				ratings = append(ratings, fit.Rating{
					Participant: who, Episode: "live", Step: step, Events: script[step-3 : step],
					Trust: noisy(random, x),
				})
			}
		}
	}
	return ratings
}

func TestRecoveryFromAThousandParticipants(t *testing.T) {
	thorough.OnRequest(t)
	const studies = 12
	var worstTarget, worstRate, fallBias float64
	scores := map[string][]float64{}
	score := func(name string, c sim.Coefficient, want float64) {
		scores[name] = append(scores[name], recovery.Z(c.Estimate, c.Low, c.High, want))
	}
	for seed := range uint64(studies) {
		random := rand.New(rand.NewPCG(seed, 0))
		rates := [][2]float64{{0.14, 0.31}, {0.31, 0.14}, {0.08, 0.4}}[seed%3]
		truth := newPopulation(random, []float64{0, 0.12}[seed%2], rates[0], rates[1])
		p := mustParameters(t, truth.rate(random, 1000))
		check := func(name string, c sim.Coefficient, want float64, worst *float64) {
			near(t, fmt.Sprint("seed ", seed, ": ", name), c.Estimate, want, 0.03)
			*worst = max(*worst, math.Abs(c.Estimate-want))
		}
		for _, e := range sim.Seven.Events() {
			check("trust in "+e.String(), p.Trust.Targets[e], truth.targets[e], &worstTarget)
			check("blame for "+e.String(), p.Blame.Targets[e], 1-truth.targets[e], &worstTarget)
			score("trust's targets", p.Trust.Targets[e], meanOfNoisy(truth.targets[e]))
			score("blame's targets", p.Blame.Targets[e], meanOfNoisy(1-truth.targets[e]))
		}
		check("rise", p.Trust.Rise, truth.rise, &worstRate)
		check("start", p.Trust.Start, truth.start, &worstRate)
		// Rated every third step, a faster fall is hard to tell from lower live targets: its standard error is up to
		// .025.
		fallBias += (p.Trust.Fall.Estimate - truth.fall) / studies
		score("rise", p.Trust.Rise, truth.rise)
		score("fall", p.Trust.Fall, truth.fall)
		score("start", p.Trust.Start, truth.start)
	}
	near(t, "the bias of the fall", fallBias, 0, 0.015)
	for name, z := range scores {
		recovery.CheckZ(t, name, z)
	}
	t.Logf("largest errors: targets %.4f, rates and start %.4f", worstTarget, worstRate)
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	thorough.Only(t)
	const studies = 150
	covered := make(map[string]float64)
	for seed := range uint64(studies) {
		random := rand.New(rand.NewPCG(seed, 1))
		truth := newPopulation(random, 0.1, 0.14, 0.31)
		p := mustParameters(t, truth.rate(random, 40))
		check := func(name string, c sim.Coefficient, want float64) {
			share := 0.0
			if c.Low <= want && want <= c.High {
				share = 1.0 / studies
			}
			covered[name] += share
		}
		check("target", p.Trust.Targets[events[0]], truth.targets[events[0]])
		check("rise", p.Trust.Rise, truth.rise)
		check("fall", p.Trust.Fall, truth.fall)
		check("start", p.Trust.Start, truth.start)
		check("gate", p.Gate.Risk, 0)
		mix := 0.7*truth.targets[sim.RiskyComplyHarm] + 0.3*truth.targets[sim.RiskyComplyHarmless]
		check("band", p.Band.Low, (mix+truth.targets[empathic]+truth.targets[constructive])/3-0.1)
	}
	t.Logf("coverage: %s", encode(t, covered))
	for name, share := range covered {
		// Three Monte Carlo errors below 95%; no misses at all means too wide.
		if share < 0.89 || share > 0.999 {
			t.Errorf("%s: 95%% intervals cover %.3f", name, share)
		}
	}
}

func BenchmarkParameters(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	ratings := newPopulation(random, 0.1, 0.14, 0.31).rate(random, 1000)
	for b.Loop() {
		mustParameters(b, ratings)
	}
}
