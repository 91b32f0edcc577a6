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

// town makes ratings of trust with no use of the model. Its ages are skewed, its people and scenarios have tastes of
// their own, and a liking is rounded onto the scale.
type town struct {
	people, each int
	// at40 holds each refusal's liking at the age of 40, and perDecade how it changes, in points.
	at40, perDecade []float64
	// halves makes age act only by whether it is over 40, as if those were 30 and 50, and gives it as a factor.
	halves bool
}

// The SDs of a liking, in points.
const townLeniency, townTaste, townScenario, townFit, townNoise = 0.6, 0.4, 0.3, 0.25, 0.8

func (w town) liking(refusal int, age float64) float64 {
	if w.halves {
		age = 40 + math.Copysign(10, age-40.5)
	}
	return w.at40[refusal] + w.perDecade[refusal]*(age-40)/10
}

// expected is the mean rating over people and scenarios at large, once it is rounded onto the scale.
func (w town) expected(refusal int, age float64) float64 {
	sd := math.Sqrt(townLeniency*townLeniency + townTaste*townTaste + townScenario*townScenario + townFit*townFit +
		townNoise*townNoise)
	mean := 1.0
	for cut := 1.5; cut < 7; cut++ {
		mean += math.Erfc((cut-w.liking(refusal, age))/sd/math.Sqrt2) / 2
	}
	return mean
}

// study returns what is found, the true gain among its people, and the gain of a robot that follows what is found.
func (w town) study(t *testing.T, seed uint64) (found *Tailoring, gain, followed float64) {
	const scenarios = 10
	random, n := rand.New(rand.NewPCG(seed, 5)), len(w.at40)
	normals := func(n int, sd float64) (values []float64) {
		for range n {
			values = append(values, sd*random.NormFloat64())
		}
		return values
	}
	scenario, fit := normals(scenarios, townScenario), normals(scenarios*n, townFit)
	ages, groups := map[string]float64{}, []Group{{Level: "young"}, {Level: "old"}}
	for person := range w.people {
		age := math.Round(18 + 55*math.Pow(random.Float64(), 1.4))
		leniency, taste := townLeniency*random.NormFloat64(), normals(n, townTaste)
		ages[fmt.Sprint(person)] = age
		for story := range w.each {
			refusal, s := (person+story)%n, (person/n+story)%scenarios
			felt := w.liking(refusal, age) + leniency + taste[refusal] + scenario[s] + fit[s*n+refusal] +
				townNoise*random.NormFloat64()
			group := &groups[int(share(age > 40, 1))]
			group.Ratings = append(group.Ratings, Rating{
				Participant: fmt.Sprint(person), Vignette: fmt.Sprint(s), Event: sim.Seven.Refusals()[refusal].Risky(),
				Trust: int(max(1, min(7, math.Round(felt)))),
			})
		}
	}
	options := TailoringOptions{RefusalOptions{Weights: sim.RatingWeights{Trust: 1}}, 1000, seed}
	var err error
	if w.halves {
		found, err = TailorToFactor(t.Context(), groups, options)
	} else {
		found, err = TailorToTrait(t.Context(), slices.Concat(groups[0].Ratings, groups[1].Ratings), ages, options)
	}
	if err != nil || found == nil {
		t.Fatal(found, err)
	}
	overall, place := make([]float64, n), func(a sim.Action) int { return slices.Index(sim.Seven.Refusals(), a) }
	for person := range w.people {
		age, own := ages[fmt.Sprint(person)], make([]float64, n)
		for refusal := range own {
			own[refusal] = w.expected(refusal, age) / float64(w.people)
			overall[refusal] += own[refusal]
		}
		var given sim.Action
		if w.halves {
			given = found.Levels[int(share(age > 40, 1))].Best
		} else {
			given = found.Stretches[slices.IndexFunc(found.Stretches, func(s Stretch) bool { return age <= s.To })].Best
		}
		gain, followed = gain+slices.Max(own), followed+own[place(given)]-own[place(found.Single)]
	}
	return found, gain - slices.Max(overall), followed
}

func TestTailoringIsNotInvented(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies = 200
	tied, flat := []float64{4, 4, 4, 4, 4}, make([]float64, 5)
	for i, w := range []town{
		{people: 60, each: 2, at40: tied[:2], perDecade: flat},
		{people: 60, each: 5, at40: tied, perDecade: flat},
		{people: 60, each: 5, at40: tied, perDecade: []float64{0.4, 0.4, 0.4, 0.4, 0.4}},
		{people: 150, each: 1, at40: tied[:3], perDecade: flat},
		{people: 12, each: 5, at40: tied, perDecade: flat},
		{people: 100, each: 3, at40: []float64{5.2, 3.8, 3.5}, perDecade: []float64{0, 0.25, 0}},
		{people: 60, each: 5, at40: tied, perDecade: flat, halves: true},
		{people: 150, each: 1, at40: tied[:2], perDecade: []float64{0.5, 0.5}, halves: true},
	} {
		t.Run(fmt.Sprintf("%+v", w), func(t *testing.T) {
			if i > 0 {
				thorough.OnRequest(t)
			}
			var alarms, likely, gain, most float64
			for seed := range uint64(studies) {
				found, _, _ := w.study(t, seed)
				alarms += share(found.PChanges >= 0.95, studies)
				likely += share(found.PChanges > 0.5, studies)
				gain, most = gain+6*found.Gain.Estimate/studies, most+6*found.Gain.High/studies
			}
			t.Logf("false alarms %.3f, more likely than not %.3f, gain %.3f, at most %.3f", alarms, likely, gain, most)
			if alarms > 0.05 || gain > 0.03 {
				t.Fail()
			}
		})
	}
}

func TestTheChangePointAndTheGainAreCovered(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies, changeAt = 200, 45
	at40, slopes := []float64{4.5, 4.2, 3.6, 3.4, 3.2}, []float64{-0.3, 0.3, 0, 0.1, 0}
	for i, w := range []town{
		{people: 80, each: 2, at40: at40[:2], perDecade: slopes},
		{people: 60, each: 5, at40: at40, perDecade: slopes},
		{people: 150, each: 5, at40: at40, perDecade: slopes},
		{people: 200, each: 1, at40: at40[:3], perDecade: slopes},
		{people: 150, each: 3, at40: []float64{4.5, 4.35, 3.6}, perDecade: []float64{-0.15, 0.15, 0}},
		{people: 100, each: 3, at40: []float64{4.5, 4.4, 3.6}, perDecade: []float64{-0.5, 0.5, 0}, halves: true},
	} {
		t.Run(fmt.Sprintf("%+v", w), func(t *testing.T) {
			if i > 0 {
				thorough.OnRequest(t)
			}
			var sure, points, pointCovered, gainCovered, claimed, truth, followed float64
			for seed := range uint64(studies) {
				found, gain, got := w.study(t, seed)
				sure += share(found.PChanges >= 0.95, studies)
				gainCovered += share(6*found.Gain.Low <= gain && gain <= 6*found.Gain.High, studies)
				claimed, truth = claimed+6*found.Gain.Estimate/studies, truth+gain/studies
				followed += got / studies
				for _, change := range found.Changes {
					if change.Below == sim.Seven.Refusals()[0] && change.Above == sim.Seven.Refusals()[1] {
						points++
						pointCovered += share(change.Low <= changeAt && changeAt <= change.High, 1)
					}
				}
			}
			t.Logf("found %.3f, point covered in %g of %g, gain covered %.3f, gain %.3f, true %.3f, followed %.3f",
				sure, pointCovered, points, gainCovered, claimed, truth, followed)
			if pointCovered < 0.9*points || !w.halves && points < studies/2 || gainCovered < 0.9 ||
				claimed > truth+0.02 {
				t.Fail()
			}
		})
	}
}

func TestATraitCanHaveThreeStretches(t *testing.T) {
	t.Parallel()
	// The lines cross at 30 and at 55.
	w := town{people: 600, each: 3, at40: []float64{3.8, 4.5, 3.45}, perDecade: []float64{-0.7, 0, 0.7}}
	found, _, _ := w.study(t, 0)
	if len(found.Changes) != 2 || math.Abs(found.Changes[0].Estimate-30) > 5 ||
		math.Abs(found.Changes[1].Estimate-55) > 5 || found.Stretches[1].Best != sim.Seven.Refusals()[1] {
		t.Errorf("%+v", found)
	}
}
