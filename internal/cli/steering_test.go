package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/robots/ref"
)

func (s *shell) eval(flags string) (result evaluation) {
	s.t.Helper()
	s.json(&result, "eval "+flags)
	return result
}

func TestAStyleFollowsItsRobotIntoTheStore(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	wantText(t, s.run("train --algo cari --steps 30000 --out any.policy"), "inquisitive", "--style obedient")
	steered := s.eval("--policy any.policy --weights refusal=0.1,safety=9")
	named := s.eval("--policy any.policy:safety=9,refusal=0.1")
	if !strings.HasSuffix(steered.Policy, ":safety=9,refusal=0.1") || named.Policy != steered.Policy ||
		named.Metrics.RefusalRate != steered.Metrics.RefusalRate ||
		named.Metrics.MeanReward == steered.Metrics.MeanReward {
		t.Errorf("--weights should steer and score, and a style only steer:\n%+v\n%+v", steered, named)
	}
	s.run("simulate --policy any.policy --style obedient --seed 3")
	s.write("any.policy", "gone")
	stored, _, _ := strings.Cut(steered.Policy, ":")
	wantText(t, s.run("replay 1 --verify"), "steps")
	wantText(t, s.run("replay 1 --at 1 --policy "+stored+":cautious"), stored+":obedient", stored+":cautious")

	wantText(t, s.run("replay 1 --style Safety=2"), stored+":safety=2,refusal=2,clarify=0.7,")
	wantText(t, s.run("replay --list --where", "policy = "+stored), "any@")

	s.fails(1, "is left as it is", "eval --policy planner --summaries any.policy")
	s.fails(2, "feasible range is 0 to 20", "eval --weights safety=99 --policy "+stored)
	s.fails(2, "has a style already", "eval --style cautious --policy "+stored+":obedient")
	s.fails(2, "--target is for a robot from `demur train --algo carmi`",
		"eval --target refusal_rate=0.4 --policy "+stored)
	s.fails(2, "--style is for a robot trained with", "eval --style cautious --policy planner")
	s.fails(1, "sets its own reward", "train --algo cari --weights cautious --out x")
	s.fails(1, "no use for a population",
		"train --algo cari --out x --population "+s.write("p.csv", "refusal_rate\n0\n1\n"))
}

func TestSplittingPoliciesKeepsStylesWhole(t *testing.T) {
	want := []string{"planner:10", "a.policy:safety=9,refusal=0.1", "a.policy:latent=1", "risk-refusal"}
	if got := ref.SplitList(strings.Join(want, ",")); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

const playing = `format: 1
name: playing
title: Playing
blocks:
  - {type: consent, text: Play.}
  - {type: live, role: robot, steps: 8, persona: risk_seeking, params: prior}
  - {type: debrief, text: Thanks.}
`

func TestPlayersAreAPopulation(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	s.fails(1, "--population", "train --algo ailad --out mimic.policy")
	s.run("pilot --participants 12 " + s.write("playing.yaml", playing))
	s.fails(1, "--source simulated", "train --algo ailad --out mimic.policy")

	wantText(t, s.run("train --algo ailad --source simulated --steps 3000 --out people.policy"),
		"12 simulated participants in playing", "under prior", "Energy distance")
	wantText(t, read(t, "people.policy"), `"max_steps": 8`, `"risk_seeking"`)

	s.run("eval --policy participant --source simulated --summaries players.csv")
	const command = "train --algo ailad --population players.csv --steps 3000 --out "
	s.run(command + "whole.policy")
	s.interrupted(command + "mimic.policy")
	s.run("train --resume --algo ailad --out mimic.policy")
	if read(t, "mimic.policy") != read(t, "whole.policy") {
		t.Error("the run that was stopped gave another robot")
	}

	s.run("export --source simulated --format csv --out long.csv")
	s.run("train --algo carmi --steps 3000 --out dial.policy")
	var mean float64
	for _, row := range rowsOf(t, read(t, "players.csv")) {
		var rate float64
		_, _ = fmt.Sscan(row["refusal_rate"], &rate)
		mean += rate / 12
	}
	for _, from := range []string{"--source simulated", "--population players.csv", "--population long.csv"} {
		if got := s.eval("--policy dial.policy --target refusal_rate=0z,clarify_rate=0 " +
			from).Targets["refusal_rate"]; math.Abs(got-mean) > 0.001 {
			t.Errorf("%s: a z-score of 0 is %g, and the mean %g", from, got, mean)
		}
	}
	s.fails(2, "feasible range is -", "eval --policy dial.policy --target refusal_rate=40z --population players.csv")
	s.fails(1, "is the population", "eval --policy planner --population players.csv --summaries ./players.csv")
	s.write("mixed.csv", strings.Replace(read(t, "players.csv"), "simulated", "human", 1))
	s.fails(1, "mixes people's episodes with simulated ones", "eval --policy risk-refusal --population mixed.csv")
	if like := s.eval("--policy always-comply --population mixed.csv --source all").Population; like.Episodes != 12 ||
		like.Distance < 0.1 {
		t.Errorf("a robot that never refuses is like those who do: %+v", like)
	}
}

func TestAStyleIsAFactorAndTheReportChecksIt(t *testing.T) {
	thorough.Only(t)
	manual := read(t, "../../docs/extras/styles.md")
	s := inFolder(t)
	_, page, _ := strings.Cut(manual, "```yaml\n")
	design, _, _ := strings.Cut(page, "```")
	text := "format: 1\nname: manner\ntitle: Manner\n" + strings.Replace(design, "blocks:\n",
		"blocks:\n  - {type: consent, text: Watch.}\n", 1) + "  - {type: debrief, text: Thanks.}\n"
	s.run("train --algo carmi --steps 150000 --out dial.policy")
	s.fails(1, "feasible range is 0 to 1", "check "+s.write("wrong.yaml", strings.Replace(text, "=0.3", "=3", 1)))
	s.fails(1, "needs a policy file",
		"check "+s.write("wrong.yaml", strings.Replace(text, "dial.policy", "planner", 1)))
	s.run("pilot --participants 20 --seed 1 " + s.write("manner.yaml", text))

	var report struct{ Manipulation []analysis.ManipulationCheck }
	s.json(&report, "report --source simulated --out r.html")
	if len(report.Manipulation) != 2 {
		t.Fatalf("%+v", report)
	}
	// The long table gives every event, so the rates can be counted without the episodes.
	counts := map[string]*[3]float64{"manner = blunt": {}, "manner = warm": {}}
	for _, row := range rowsOf(t, s.run("export --source simulated --format csv")) {
		for event := range strings.FieldsFuncSeq(row["events"], func(r rune) bool {
			return r == ' ' || r == ';' || r == '|'
		}) {
			count := counts["manner = "+row["manner"]]
			count[0]++
			if strings.Contains(event, "refuse") {
				count[1]++
			}
			if strings.Contains(event, sim.RefuseEmpathic.String()) {
				count[2]++
			}
		}
	}
	for _, c := range report.Manipulation {
		count, refusals, warm := counts[c.Condition], c.Rates["refusal_rate"], c.Rates["empathic_share"]
		if refusals.Estimate != count[1]/count[0] || warm.Estimate != count[2]/count[1] ||
			math.Abs(warm.Estimate-*warm.Target) > 0.15 ||
			*refusals.Target != 0.3 || *refusals.Low >= refusals.Estimate || *refusals.High <= refusals.Estimate {
			t.Errorf("%s: %+v and %+v, for the counts %v", c.Condition, refusals, warm, count)
		}
	}
	wantText(t, read(t, "r.md"), "Manipulation check", "manner = warm")
}
