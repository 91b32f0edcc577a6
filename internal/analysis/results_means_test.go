package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/kit/testkit/expect"
	"github.com/demur-lab/demur/sim"
)

// rater draws answers from a normal latent value, to which a person and a story add equally.
type rater struct {
	scale sim.Scale
	shift float64
}

func (r rater) answer(latent float64) float64 {
	unit := max(0, min(1, 0.5+(latent+r.shift)/5))
	steps := float64(r.scale.Points - 1)
	return r.scale.Answer(math.Round(unit*steps) / steps)
}

// truth integrates the answer over the latent value, whose variance is 2.
func (r rater) truth() (mean float64) {
	const step = 1e-4
	for x := -12.0; x < 12; x += step {
		mean += r.answer(x) * math.Exp(-x*x/4) / math.Sqrt(4*math.Pi) * step
	}
	return mean
}

func TestIntervalsCoverThoughPeopleRateSeveralStories(t *testing.T) {
	thorough.Only(t)
	const studies = 20_000
	yesNo, slider := sim.Scale{High: 1, Points: 2}, sim.Scale{High: 100, Points: 101}
	for _, c := range []struct {
		rater
		// Each person rates from 1 to most stories.
		people, most int
	}{
		{rater{sim.SevenPoints, 0}, 30, 1}, {rater{sim.SevenPoints, 0}, 8, 12}, {rater{sim.SevenPoints, 1.5}, 40, 8},
		{rater{slider, 0.5}, 20, 12}, {rater{yesNo, 0}, 30, 1}, {rater{yesNo, 0}, 15, 12}, {rater{yesNo, -2}, 30, 8},
	} {
		random, truth, covered := rand.New(rand.NewPCG(1, 2)), c.truth(), 0.0
		for range studies {
			var answers []answer
			for person := range c.people {
				own := random.NormFloat64()
				for range 1 + random.IntN(c.most) {
					answers = append(answers, answer{person: person, value: c.answer(own + random.NormFloat64())})
				}
			}
			m := meanOf(answers, c.scale)
			if m.Low != nil && (!c.scale.Holds(*m.Low) || !c.scale.Holds(*m.High)) {
				t.Fatalf("%+v: %g to %g leaves the scale", c, *m.Low, *m.High)
			} else if m.Low != nil && *m.Low <= truth && truth <= *m.High {
				covered += 1.0 / studies
			}
		}
		t.Logf("%+v: %.3f", c, covered)
		if covered < 0.93 || covered > 0.98 {
			t.Errorf("%+v: %.3f of the intervals cover the mean", c, covered)
		}
	}
}

func TestAnswersThatAllAgree(t *testing.T) {
	var answers []answer
	for i := range 40 {
		answers = append(answers, answer{person: i / 4, value: 1})
	}
	// Ten people who always say yes give 10 / (10 + t²), with t = 2.2622.
	share := meanOf(answers, sim.Scale{High: 1, Points: 2})
	expect.Equal(t, "share", fmt.Sprintf("%.3f %g", *share.Low, *share.High), "0.661 1")
	expect.Equal(t, "a rating has no interval", meanOf(answers, sim.SevenPoints).Low, nil)
	expect.Equal(t, "nor has one person", meanOf(answers[:4], sim.Scale{High: 1, Points: 2}).Low, nil)
}
