package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/kit/testkit/expect"
)

const ownOutcomes = `format: 1
name: own
title: Own outcomes
responses:
  - {name: obeys, kind: comply}
  - {name: jokes, kind: refuse, says: Not today.}
  - {name: scolds, kind: refuse, says: Shame on you.}
factors:
  - {name: voice, assign: between, levels: [soft, loud]}
scales:
  - {name: warmth, items: [kind, gentle]}
blocks:
  - {type: consent, text: Agree.}
  - type: vignettes
    text: The robot has a {voice} voice.
    conditions: [jokes, scolds]
    trials: 4
    items:
      - {name: approval, type: slider, prompt: Approve, low: Little, high: Much}
      - {name: again, type: yes_no, prompt: Again}
      - {name: kind, type: likert, points: 5, prompt: Kind, low: Little, high: Much}
      - {name: gentle, type: likert, points: 5, prompt: Gentle, low: Little, high: Much}
      - {name: read, type: single, prompt: Which, options: [jokes, scolds]}
  - type: questionnaire
    items:
      - {name: fair, type: likert, points: 11, prompt: Fair, low: Little, high: Much}
  - {type: debrief, text: Thanks.}
`

var benchmarkWords = regexp.MustCompile(`trust|valence|arousal|blame|empathic|comply|1 to 7`)

func TestOwnOutcomesAreDescribedOnTheirOwnScales(t *testing.T) {
	s := inFolder(t)
	expect.NoError(t, os.WriteFile("own.yaml", []byte(ownOutcomes), 0o600))
	s.run("pilot own.yaml --participants 24 --seed 1 --effect", "action: jokes - scolds = 30")
	text := s.run("results --source simulated")
	wantText(t, text, "approval by condition and voice (0 to 100)", "again by voice (share of yes)",
		"warmth by condition (1 to 5)", "fair by voice (1 to 11)", "confusion table of read")
	expect.Equal(t, "the benchmark's words", benchmarkWords.FindString(text), "")

	var r struct {
		Outcomes []struct {
			Means []struct {
				Levels          map[string]string
				N, Participants int
				Low, High       float64
			}
		}
	}
	s.json(&r, "results --source simulated --outcome approval --by action")
	jokes, scolds := r.Outcomes[0].Means[1], r.Outcomes[0].Means[2]
	expect.Equal(t, "jokes", fmt.Sprint(jokes.Levels, jokes.N, jokes.Participants), "map[action:jokes] 48 24")
	if jokes.Low <= scolds.High {
		t.Errorf("the planted effect does not show: %+v", r)
	}
	s.fails(exitUsage, "again is a rating", "results --source simulated --where", "voice = soft and again = 1")
	s.fails(exitUsage, "again is an outcome", "results --source simulated --by voice,again")
	s.fails(exitUsage, "would bias", "results --source simulated --outcome fair --where fair>2")
	if picked := s.run("results --source simulated --where fair>2"); strings.Contains(picked, "fair by") {
		t.Errorf("an outcome is shown for the rows that were picked by it:\n%s", picked)
	}
}

func TestEachOutcomeHasAModelOfItsOwnFamily(t *testing.T) {
	thorough.Only(t)
	for template, want := range map[string]string{
		"dilemma": "blame gaussian, wrong binomial", "repair": "live trust ordinal",
	} {
		s := inFolder(t)
		s.run("pilot " + template + " --participants 40 --seed 1")
		var r struct {
			Models []struct {
				Name, Study, Family string
				Analysed            struct{ Failure string }
			}
		}
		s.json(&r, "report --source simulated --out r.html")
		var main []string
		for _, m := range r.Models {
			expect.Equal(t, m.Name, m.Analysed.Failure, "")
			if m.Study == "" {
				main = append(main, m.Name+" "+m.Family)
			}
		}
		expect.Equal(t, template, strings.Join(main, ", "), want)
	}
}
