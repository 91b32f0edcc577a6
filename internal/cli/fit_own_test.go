package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/charmbracelet/x/ansi"
)

const fitOwnStudy = `format: 1
name: own
title: Own ways
weights: {approval: 1, annoyance: -0.5}
responses:
  - {name: obeys, kind: comply}
  - {name: cites_rule, kind: refuse, says: "The rules forbid it."}
  - {name: scolds, kind: refuse, says: "You should know better."}
blocks:
  - {type: consent, text: Agree.}
  - type: vignettes
    trials: 7
    items:
      - &approval {name: approval, type: slider, prompt: "Do you approve?", low: Not at all, high: Fully}
      - {name: annoyance, type: likert, points: 5, prompt: "Are you annoyed?", low: Not at all, high: Very}
      - {name: again, type: yes_no, prompt: "Would you use it again?"}
  - {type: live, policy: "threshold:scolds", steps: 6, items: [*approval]}
  - {type: debrief, text: Thanks.}
`

func pilotOwnFit(t *testing.T, text string) *shell {
	t.Helper()
	s := newShell(t)
	s.run("pilot --participants 14 --seed 1", s.write("own.yaml", text))
	return s
}

func wantNoBenchmarkInFit(t *testing.T, text string) {
	t.Helper()
	benchmark := regexp.MustCompile(
		`(?i)\b(trust|valence|arousal|blame|empathic|constructive|comply|clarify|gate|band|eed|1 to 7)\b`)
	if found := benchmark.FindAllString(text, -1); found != nil {
		t.Errorf("the benchmark's words %q are in:\n%s", found, text)
	}
}

func TestAFitShowsEachOwnOutcomeOnItsScale(t *testing.T) {
	t.Parallel()
	s := pilotOwnFit(t, fitOwnStudy)
	text := s.run("fit --source simulated")
	wantNoBenchmarkInFit(t, text)
	wantText(t, text, "0 to 100", "1 to 5", "Checks of again", "threshold:cites_rule")
	var fitted struct {
		Params struct {
			Outcomes []struct {
				Targets map[string]struct{ Estimate float64 }
			}
		}
	}
	s.json(&fitted, "fit --show 1")
	approval, annoyance := fitted.Params.Outcomes[0].Targets, fitted.Params.Outcomes[1].Targets
	row := fmt.Sprintf(`risky +scolds +%.1f ±\S+ +%.2f ±`, 100*approval["risky_scolds"].Estimate,
		1+4*annoyance["risky_scolds"].Estimate)
	if !regexp.MustCompile(row).MatchString(text) {
		t.Errorf("no row matches %s in:\n%s", row, text)
	}

	compared := s.run("fit --show 1 --compare prior")
	wantNoBenchmarkInFit(t, compared)
	wantText(t, compared, "approval (0 to 100)", "prior 50.0", "prior 3.00")
	s.run("pilot quick --participants 4 --seed 1")
	s.fails(1, "the responses differ", "fit --source simulated --study quick --compare 1")
}

func TestAFitOfManyLongNamesFitsATerminal(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	var responses, items strings.Builder
	for i := range 29 {
		fmt.Fprintf(&responses,
			"  - {name: declines_with_a_very_long_explanation_%02d, kind: refuse, says: Never.}\n", i)
	}
	for i := range 5 {
		fmt.Fprintf(&items, "      - {name: a_further_long_outcome_%d, type: yes_no, prompt: Well}\n", i)
	}
	s := pilotOwnFit(t, strings.NewReplacer("blocks:\n", responses.String()+"blocks:\n",
		"    items:\n", "    items:\n"+items.String()).Replace(fitOwnStudy))
	text := s.run("fit --source simulated")
	wantText(t, text, "a_further_long_outcome_4", "threshold:declines_with_a_very_long_explanation_28")
	for line := range strings.SplitSeq(text, "\n") {
		if ansi.StringWidth(line) > 80 {
			t.Errorf("this line is too wide: %s", line)
		}
	}
}

func TestDrawsRankOwnOutcomesByTheSignOfTheirWeights(t *testing.T) {
	t.Parallel()
	s := pilotOwnFit(t, fitOwnStudy)
	s.run("fit --source simulated")
	var result struct {
		Policies []struct {
			Intervals map[string]*struct{ Low, High float64 }
			PBestBy   map[string]float64 `json:"p_best_by"`
		}
	}
	s.json(&result, "eval --params 1 --policy threshold:scolds --draws 2 --episodes 50")
	judged := 0
	for _, p := range result.Policies {
		if _, ranked := p.PBestBy["mean_again"]; ranked {
			t.Error("again has no weight, and so no better end, but it is ranked")
		}
		for _, other := range result.Policies {
			if p.PBestBy["mean_annoyance"] == 0 || other.PBestBy == nil {
				continue
			}
			judged++
			if own, theirs := p.Intervals["mean_annoyance"], other.Intervals["mean_annoyance"]; own.Low > theirs.High {
				t.Errorf("a policy that always annoys more (%v) than another (%v) won a draw", own, theirs)
			}
		}
	}
	if judged == 0 {
		t.Error("annoyance has a weight, but is not ranked")
	}
	s.fails(1, "seven bundled responses", "eval --params 1 --policy threshold:scolds --summaries", s.path("s.csv"))
}

func TestDynamicsTakesTheScaleFromTheStudy(t *testing.T) {
	t.Parallel()
	wantText(t, pilotOwnFit(t, fitOwnStudy).run("dynamics --source simulated --outcome approval --by action"),
		"its scale of 0 to 100")
}

func TestWavesRefitAStudysOwnResponses(t *testing.T) {
	t.Parallel()
	s := pilotOwnFit(t, fitOwnStudy+"params: latest\nwaves: {size: 8}\n")
	var listed struct {
		Fits []struct{ Responses, Outcomes []string }
	}
	s.json(&listed, "fit --list")
	if got := fmt.Sprint(listed.Fits); got != "[{[obeys cites_rule scolds] [approval annoyance again]}]" {
		t.Errorf("the waves' fits are %s", got)
	}
}

func TestTheReportsSimulatorFollowsTheStudy(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := pilotOwnFit(t, fitOwnStudy)
	var report struct {
		Manipulation []struct {
			Rates map[string]struct{ Estimate float64 }
		}
	}
	s.json(&report, "report --source simulated --out", s.path("report.html"))
	rates := report.Manipulation[0].Rates
	if _, has := rates["empathic_share"]; has || rates["share_scolds"].Estimate != 1 || len(rates) != 5 {
		t.Errorf("a robot that only scolds, and cannot ask, has the rates %v", rates)
	}
	text := read(t, s.path("report.md"))
	wantNoBenchmarkInFit(t, text)
	wantText(t, text, "refuse (cites rule; scolds)", "targets for approval (0 to 100)", "Robots under this fit")
}

func TestAStudyWithoutResponsesReportsNoSimulator(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run("pilot dilemma --participants 16 --seed 1")
	s.run("report --source simulated --out", s.path("report.html"))
	if text := read(t, s.path("report.md")); strings.Contains(text, "simulator") || strings.Contains(text, "(none)") {
		t.Errorf("the report speaks of a simulator, or of a condition none:\n%s", text)
	}
}

func TestAFitWithNoWayToComplyScoresNoRobot(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run("pilot tact --participants 12 --seed 1")
	wantText(t, s.run("fit --source simulated"), "harshness", "No robot is scored")
}
