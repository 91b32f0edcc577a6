//go:build unix

package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

func TestTheFitAndSimulatorScreensFollowAStudysOwnResponses(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	must(t, os.WriteFile(sh.path("own.yaml"), []byte(`format: 1
name: own
title: Own ways
weights: {approval: 1}
responses:
  - {name: obeys, kind: comply}
  - {name: scolds, kind: refuse, says: You should know better.}
blocks:
  - {type: consent, text: Agree.}
  - {type: vignettes, items: [{name: approval, type: slider, prompt: Well, low: Bad, high: Good}]}
  - {type: debrief, text: Thanks.}
`), 0o644))
	sh.run("pilot own.yaml --participants 10 --seed 1")
	term := sh.open("")
	term.see(home, "SIMULATED")
	benchmark := regexp.MustCompile(`(?i)\b(trust|valence|arousal|blame|empathic|comply|clarify|band|eed|dials)\b`)
	for _, visit := range []struct {
		keys    string
		phrases []string
	}{
		{"o", []string{"[Robots]", "threshold:scolds"}},
		{"6", []string{"[Decide]", "nothing to recommend"}},
		{"f", []string{"[Fit]", "[approval]", "obeys, no harm"}},
		{"vv", []string{"observed", "scolds"}},
		{"c", []string{"approval (0 to 100)", "prior 50.0"}},
		{"o", []string{"[Ranking]", "threshold:scolds", "Simulated approval"}},
		{"v", []string{"[Among other people]", "approval", "█"}},
		{"T", []string{"How it learns"}},
	} {
		screen := term.press(visit.keys).see(visit.phrases...)
		if found := benchmark.FindAllString(screen.text, -1); found != nil {
			t.Errorf("the benchmark's words %q are on:\n%s", found, screen.text)
		}
	}
	term.kill()
}

func TestAFitsPeopleAndModeratorsReachTheScreensAndTheReport(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	sh := newShell(t)
	must(t, os.WriteFile(sh.path("own.yaml"), []byte(`format: 1
name: own
title: Own ways
weights: {approval: 1}
factors: [{name: body, assign: between, levels: [wheeled, legged, winged]}]
responses:
  - {name: obeys, kind: comply}
  - {name: scolds, kind: refuse, says: You should know better.}
blocks:
  - {type: consent, text: Agree.}
  - {type: vignettes, items: [&a {name: approval, type: slider, prompt: Well, low: Bad, high: Good}, blame]}
  - {type: live, policy: "threshold:scolds", steps: 4, items: [*a]}
  - {type: debrief, text: Thanks.}
`), 0o644))
	sh.run("pilot own.yaml --participants 12 --seed 1")
	sh.run("fit --source simulated --moderator body")
	term := sh.open("--ascii")
	term.see("SIMULATED")
	term.press("5v").see("[Fit]", "nobody rated blame in a live episode")
	people := term.press(right).see("Pilot data, not people", "Simulated from the fit", "* mean of all")
	if found := regexp.MustCompile(`[^\x00-\x7f]`).FindAllString(people.text, -1); found != nil {
		t.Errorf("--ascii drew %q", found)
	}
	term.press("vvv").see("by body", "legged", "wheeled", "winged")
	term.press("o"+right).see("[Ranking]", "for body=legged", scored)
	term.kill()

	sh.run("report --source simulated --out report.md")
	report, err := os.ReadFile(sh.path("report.md"))
	must(t, err)
	for _, want := range []string{"for body=winged", "Pilot data, not people: the mean", "SD of individual means"} {
		if !strings.Contains(string(report), want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}
