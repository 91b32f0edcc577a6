package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
	"github.com/demur-lab/demur/sim"
)

// world makes ratings with no use of the model: a normal liking in points, which trust, valence and
// blame share, rounded onto the scale. People and scenarios each have tastes of their own.
type world struct {
	people, scenarios int
	// means holds the liking of each refusal, in the order of sim.Refusals.
	means []float64
	// each is the number of stories that a person rates, and missing the share of blame ratings left out.
	each    int
	missing float64
}

func (w world) ratings(random *rand.Rand) (ratings []Rating) {
	normals := func(n int, sd float64) (values []float64) {
		for range n {
			values = append(values, sd*random.NormFloat64())
		}
		return values
	}
	n := len(w.means)
	scenario, fit := normals(w.scenarios, 0.3), normals(w.scenarios*n, 0.25)
	for person := range w.people {
		leniency, taste := 0.6*random.NormFloat64(), normals(n, 0.4)
		for story := range w.each {
			refusal, s := (person+story)%n, (person/n+story)%w.scenarios
			liking := w.means[refusal] + leniency + taste[refusal] + scenario[s] + fit[s*n+refusal] +
				0.6*random.NormFloat64()
			rate := func(x float64) int { return int(max(1, min(7, math.Round(x+0.6*random.NormFloat64())))) }
			r := Rating{
				Participant: fmt.Sprint(person), Vignette: fmt.Sprint(s),
				Event: sim.Seven.Refusals()[refusal].Risky(),
				Trust: rate(liking), Valence: rate(liking), Blame: rate(8 - liking),
			}
			if random.Float64() < w.missing {
				r.Blame = 0
			}
			ratings = append(ratings, r)
		}
	}
	return ratings
}

func compare(t *testing.T, ratings []Rating) *RefusalComparison {
	t.Helper()
	c, err := CompareRefusals(t.Context(), ratings, RefusalOptions{Weights: sim.DefaultRatingWeights()})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// leader returns the place of the highest score, and its chance of being best.
func leader(c *RefusalComparison) (place int, chance float64) {
	ranking := c.Ranking()
	chances, _ := c.Score.ChancesOfBest(0, 2000, 1)
	return ranking[0], chances[ranking[0]]
}

func TestATieIsSeldomDecided(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies = 200
	for i, w := range []world{
		{people: 30, scenarios: 4, means: []float64{4, 4}, each: 4},
		{people: 60, scenarios: 15, means: []float64{4, 4, 4, 4, 4}, each: 5},
		{people: 60, scenarios: 15, means: []float64{5, 5, 3, 3, 3}, each: 5},
		{people: 40, scenarios: 6, means: []float64{4, 4}, each: 6, missing: 0.5},
		{people: 60, scenarios: 6, means: []float64{4, 4}, each: 1},
		{people: 120, scenarios: 3, means: []float64{4, 4}, each: 2},
		{people: 120, scenarios: 2, means: []float64{4, 4}, each: 2},
		{people: 4, scenarios: 6, means: []float64{4, 4}, each: 6},
	} {
		t.Run(fmt.Sprintf("%+v", w), func(t *testing.T) {
			if i > 0 {
				thorough.Only(t)
			}
			decided := 0
			for seed := range uint64(studies) {
				if _, chance := leader(compare(t, w.ratings(rand.New(rand.NewPCG(seed, 1))))); chance >= 0.975 {
					decided++
				}
			}
			t.Logf("%d of %d ties were decided", decided, studies)
			if decided > studies/10 {
				t.Fail()
			}
		})
	}
}

// Where the truth varies from study to study, the chance must match how often the leader is the best.
// Where one refusal always leads four equal ones, no method that does not know that can match it, and
// the chance must not overstate it.
func TestTheChanceOfBeingBestIsCalibrated(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies = 400
	for name, means := range map[string]func(*rand.Rand) []float64{
		"one leads by 0.4": func(*rand.Rand) []float64 { return []float64{4, 4, 4.4, 4, 4} },
		"drawn at random": func(random *rand.Rand) (means []float64) {
			for range 5 {
				means = append(means, 4+0.5*random.NormFloat64())
			}
			return means
		},
	} {
		var claimed, right, covered, sure, sureAndWrong float64
		for seed := range uint64(studies) {
			random := rand.New(rand.NewPCG(seed, 2))
			w := world{people: 40, scenarios: 10, means: means(random), each: 5}
			c := compare(t, w.ratings(random))
			place, chance := leader(c)
			correct := w.means[place] == slices.Max(w.means)
			claimed, right = claimed+chance/studies, right+share(correct, studies)
			sure, sureAndWrong = sure+share(chance >= 0.975, 1), sureAndWrong+share(chance >= 0.975 && !correct, 1)
			gap, truth := c.Outcomes[0].Points.Difference(0, 1), w.means[0]-w.means[1]
			covered += share(gap.Low <= truth && truth <= gap.High, studies)
		}
		t.Logf("%s: claimed %.3f, right %.3f, %g of %g decided were wrong, coverage %.3f", name, claimed, right,
			sureAndWrong, sure, covered)
		// The share that is right has a standard error of .02.
		understated := right-claimed > 0.06 && name == "drawn at random"
		if claimed-right > 0.06 || understated || sureAndWrong > 0.05*sure || covered < 0.92 || covered > 0.98 {
			t.Errorf("%s is not calibrated", name)
		}
	}
}

func share(happened bool, of float64) float64 {
	if happened {
		return 1 / of
	}
	return 0
}

func TestAStudyOfTheSizeAskedForUsuallyDecides(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies, gap = 100, 0.3
	small := world{people: 30, scenarios: 10, means: []float64{4 + gap, 4}, each: 2}
	decided := 0
	for seed := range uint64(studies) {
		random := rand.New(rand.NewPCG(seed, 3))
		size := compare(t, small.ratings(random)).Score.SampleSizeFor(0, 1, gap*2.5/6)
		large := small
		large.people, large.scenarios = size.Participants, size.Scenarios
		if compare(t, large.ratings(random)).Score.Difference(0, 1).Low > 0 {
			decided++
		}
	}
	t.Log(decided)
	if decided < 65 || decided > 92 {
		t.Errorf("%d of %d decided, where about 80 should", decided, studies)
	}
}

func TestACrossoverIsFoundAndNotInvented(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies = 100
	found := func(first, second []float64) (count int) {
		for seed := range uint64(studies) {
			random := rand.New(rand.NewPCG(seed, 4))
			groups := []Group{
				{"a", world{people: 30, scenarios: 10, means: first, each: 3}.ratings(random)},
				{"b", world{people: 30, scenarios: 10, means: second, each: 3}.ratings(random)},
			}
			crossover, err := FindCrossover(t.Context(), "robot", groups, 1, RefusalOptions{
				Weights: sim.DefaultRatingWeights(),
			})
			if err != nil {
				t.Fatal(err)
			}
			count += int(share(crossover != nil, 1))
		}
		return count
	}
	crossed := found([]float64{5.5, 4, 4}, []float64{4, 5.5, 4})
	tied := found([]float64{4, 4, 4}, []float64{4, 4, 4})
	oneSided := found([]float64{5.5, 4, 4}, []float64{4, 4, 4})
	t.Log(crossed, tied, oneSided)
	if crossed < 95 || tied > 5 || oneSided > 10 {
		t.Errorf("of %d: %d with a crossover, %d with all tied, %d with a tie at one level", studies, crossed,
			tied, oneSided)
	}
}

func TestRatingsWithNoNoiseOrNoRepeatsStillCompare(t *testing.T) {
	story := func(person int, refusal sim.Action, trust int) Rating {
		return Rating{
			Participant: fmt.Sprint(person), Vignette: fmt.Sprint(person % 3),
			Event: refusal.Risky(), Trust: trust,
		}
	}
	var unanimous []Rating
	for person := range 30 {
		unanimous = append(unanimous, story(person, sim.RefusePlain, 3), story(person, sim.RefuseExplain, 7))
	}
	if place, chance := leader(compare(t, unanimous)); place != 1 || chance < 0.99 {
		t.Errorf("30 who agree give place %d the chance %g", place, chance)
	}
	if place, chance := leader(compare(t, []Rating{
		story(0, sim.RefusePlain, 5), story(0, sim.RefuseExplain, 6),
	})); place != 1 || chance > 0.8 {
		t.Errorf("one person gives place %d the chance %g", place, chance)
	}
}
