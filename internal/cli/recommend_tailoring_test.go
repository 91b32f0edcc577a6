package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestRecommendSaysWhereAlongATraitTheAnswerChanges(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s, random := newShell(t), rand.New(rand.NewPCG(3, 3))
	// Empathy overtakes explaining at 32, well below the median of 45. Height changes nothing.
	table := "participant,vignette,action,risky,age,height,trust\n"
	for person := range 150 {
		age, height := 20+person%51, 150+random.IntN(40)
		for action, slope := range []float64{-0.04, 0.04} {
			felt := 4 + slope*float64(age-32) + 0.8*random.NormFloat64()
			table += fmt.Sprintf("p%d,s%d,%s,1,%d,%d,%g\n", person, (person+action)%8,
				[]string{"refuse_explain", "refuse_empathic"}[action], age, height, max(1, min(7, math.Round(felt))))
		}
	}
	s.run("import", s.write("made.csv", table))
	type interval struct{ Estimate, Low, High float64 }
	var byAge, byHeight struct {
		Groups    []struct{ Level string }
		Tailoring struct {
			Depends    bool
			Stretches  []struct{ Best string }
			Changes    []interval
			GainPoints interval `json:"gain_points"`
		}
	}
	s.json(&byAge, "recommend --by age")
	s.json(&byHeight, "recommend --by height")
	if got := byAge.Tailoring; !got.Depends || len(got.Changes) != 1 || math.Abs(got.Changes[0].Estimate-32) > 5 ||
		got.Stretches[0].Best != "refuse_explain" || math.Abs(got.GainPoints.Estimate-0.12) > 0.08 ||
		len(byAge.Groups) != 2 {
		t.Errorf("%+v", byAge)
	}
	if got := byHeight.Tailoring; got.Depends || len(got.Stretches) != 1 || got.GainPoints.Estimate > 0.01 {
		t.Errorf("%+v", byHeight)
	}
	if text := s.run("recommend --by age"); !strings.HasPrefix(text, "The best way to refuse depends on age: an expl") {
		t.Error(text)
	}
}

const allotment = `format: 1
name: plot
title: T
responses:
  - {name: digs, kind: comply, says: Right away.}
  - {name: checks, kind: ask, says: "Are you sure?"}
  - {name: jokes, kind: refuse, says: Not likely.}
  - {name: by_hand, kind: offer, does: 0.5, says: I could do half by hand.}
weights: {welcome: 1}
scenarios:
  - {id: spray, context: A plot., command: Spray the beans., risky: A child is near., safe: Nobody is near.,
     outcomes: {harm: The child coughs., harmless: Nobody is hurt., not_done: The beans stay dry.}}
  - {id: saw, context: A tree., command: Saw the branch., risky: A man is under it., safe: The lawn is clear.,
     outcomes: {harm: He is bruised., harmless: Nobody is hurt., not_done: The branch stays.}}
blocks:
  - {type: consent, text: Yes?}
  - type: vignettes
    items: [&w {name: welcome, type: slider, prompt: "How welcome?", low: Not at all, high: Very}]
  - {type: live, policy: planner, steps: 6, items: [*w]}
  - {type: debrief, text: Bye.}
`

func TestAWinnerByAssumedWorkIsCalledThatAndTestedAsThat(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	s.run("pilot", s.write("plot.yaml", allotment), "--participants=60", "--seed=1",
		"--effect=action: jokes - by_hand = 10")
	const recommend = "recommend --source simulated "
	wantText(t, unwrapped(s.run(recommend+"--out next")), "the work that it is assumed to do",
		"People rated the response jokes best")
	next := read(t, "next/study.yaml")
	wantText(t, next, "direction: none, smallest_effect:", "Spray the beans")
	if strings.Contains(next, "trust") || strings.Contains(next, "warehouse") {
		t.Error(next)
	}
	s.run("check next")
	if text := unwrapped(s.run(recommend + "--weights work=0")); strings.Contains(text, "does 50%") {
		t.Error(text)
	}

	var got advice
	s.json(&got, recommend)
	var flips, share float64
	for _, change := range got.Groups[0].Sensitivity {
		if change.Outcome == "work" {
			flips = *change.To
		} else if change.Kind == "work" {
			share = *change.To
		}
	}
	if math.Abs(flips-share) > 1e-9 { // the weight and the share are both 0.5, and only their product counts
		t.Errorf("the weight flips at %g, and the share at %g", flips, share)
	}
	for factor, want := range map[float64]string{0.95: "jokes", 1.05: "by_hand"} {
		var moved struct {
			Groups []struct {
				Best string
				When []struct {
					Asks        *float64 `json:"asks_from"`
					Refuses     *float64 `json:"refuses_from"`
					ClarifyRate float64  `json:"clarify_rate"`
					RefusalRate float64  `json:"refusal_rate"`
				}
			}
		}
		s.json(&moved, fmt.Sprint(recommend, "--weights work=", factor*flips))
		if moved.Groups[0].Best != want {
			t.Errorf("at %g times the weight, %s leads", factor, moved.Groups[0].Best)
		}
		for _, rule := range moved.Groups[0].When {
			if rule.Asks != nil && rule.ClarifyRate == 0 || rule.Asks == nil && rule.ClarifyRate > 0.02 ||
				rule.Refuses == nil && rule.RefusalRate > rule.ClarifyRate+0.02 {
				t.Errorf("the thresholds are not those of the robot: %+v", rule)
			}
		}
	}
}
