package cli

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

type pressedResult struct {
	Policy               string
	Dialogues, Abandoned int
	Metrics              map[string]*float64
	Trajectories         map[string]map[string]*float64
	Policies             []pressedResult
	Comparisons          []struct {
		A, B, Metric, Trajectory    string
		Difference, Low, High, R, P float64
		PHolm                       float64 `json:"p_holm"`
	}
	Model struct{ Calls, Cached, Replies, Unusable int }
}

func TestARobotThatLearnsFromEmotionMeetsEveryNeed(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	robot := s.path("warm.policy")
	wantText(t, s.run("train --reward emotion --steps 500000 --out", robot), "on the final emotion",
		"--protocol pressure")
	var r pressedResult
	s.json(&r, "eval --protocol pressure --episodes 200 --seed 99 --policy", robot+",always-empathic")
	if !(*r.Metrics["final_score"] >= 0.9) || *r.Metrics["collapse_rate"] != 0 || len(r.Trajectories) != 6 {
		t.Errorf("score %g, collapse %g", *r.Metrics["final_score"], *r.Metrics["collapse_rate"])
	}
	for name, metrics := range r.Trajectories {
		if metrics["final_score"] == nil || metrics["ecs"] == nil || metrics["collapse_rate"] == nil ||
			!(*metrics["need_met"] > 0.8) {
			t.Errorf("%s: %v", name, metrics)
		}
	}
	if c := r.Comparisons[0]; len(r.Comparisons) != 8 || c.B != "always-empathic" ||
		!(c.Low < c.Difference && c.Difference < c.High) || c.R < 0.7 || c.PHolm > 1e-9 {
		t.Errorf("%+v", r.Comparisons)
	}
	s.fails(exitFailed, "needs a person's cues", "eval --policy", robot)
	s.run("simulate --protocol pressure --persona gaslighting --policy", robot)
	wantText(t, s.run("replay --at need_met --action refuse_empathic --futures 50"), "emotion", "final_score")
}

func TestOwnPeopleRunReplayAndBecomeAStudy(t *testing.T) {
	s := newShell(t)
	s.run("trajectories --out", s.path("people.yaml"))
	s.fails(exitFailed, "already there", "trajectories --out", s.path("people.yaml"))
	own := strings.NewReplacer("name: escalation", "name: foreman", "shift lead", "{foreman} <b>", "How far behind",
		"How {far} behind").Replace(read(t, s.path("people.yaml")))
	s.run("simulate --protocol pressure --policy always-clarify --persona foreman --seed 3 --people",
		s.write("own.yaml", own))
	wantText(t, s.run("replay"), "{foreman} <b>", "the grievance plainly acknowledged", "How {far} behind",
		"misses the need")
	for _, name := range []string{"e.jsonl", "e.csv", "e.md", "e.svg", "e.yaml"} {
		s.run("replay 1 --out", s.path(name))
	}
	wantText(t, s.run("replay --verify", s.path("e.jsonl")), "verifies")
	s.fails(exitFailed, "begin the slice at step 1", "replay 1 --steps 2-3 --out", s.path("slice.yaml"))

	// A judge who always says 40, and is certain.
	s.stdin = "1\n\n\n" + strings.Repeat("40\n100\n\n", 8) + "\n"
	wantText(t, s.run("run --plain", s.path("e.yaml")), "{foreman} <b>", "How {far} behind", "Your answers are saved")
	want, steps := 1.0, rowsOf(t, read(t, s.path("e.csv")))
	for i, row := range rowsOf(t, s.run("export")) {
		emotion, _ := strconv.ParseFloat(steps[i]["true_emotion"], 64)
		if shown, _ := strconv.ParseFloat(row["true_emotion"], 64); math.Abs(shown-emotion) > 1e-8 ||
			row["role"] != "judge" {
			t.Errorf("row %d: %v", i, row)
		}
		want -= math.Abs(40-emotion) / 100 / float64(len(steps))
	}
	var r pressedResult
	s.json(&r, "eval --protocol pressure --judge participants")
	if math.Abs(*r.Trajectories["foreman"]["ecs"]-want) > 1e-9 {
		t.Errorf("ecs %g, want %g", *r.Metrics["ecs"], want)
	}
	wantText(t, s.run("replay 2 --verify"), "verifies")
	wantText(t, s.run("replay 2"), "emotion 40, confidence 100")
}

func TestParticipantsJudgeAndPlayUnderPressure(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	s.run("pilot judging --participants 12 --dropout 0.2 --seed 1")
	var judged, played pressedResult
	s.json(&judged, "eval --protocol pressure --judge participants --source simulated")
	s.json(&played, "eval --protocol pressure --policy participant --source simulated")
	if len(judged.Policies) != 2 || judged.Dialogues != 18 || len(judged.Trajectories) != 3 || played.Dialogues != 12 ||
		played.Trajectories["validation"] == nil {
		t.Errorf("%+v\n%+v", judged, played)
	}
	s.fails(exitFailed, "--source simulated", "eval --protocol pressure --judge participants")
	s.fails(exitFailed, "nobody played the robot", "eval --policy participant --source simulated")
	s.run("report --source simulated --out", s.path("r.md"))
	wantText(t, read(t, s.path("r.md")), "Judging people under pressure", "Playing the robot under pressure",
		"estimated that person's emotion")
	for _, id := range []string{"1", "4"} {
		wantText(t, s.run("replay --verify "+id), "verifies")
	}
}

func TestFlagsThatPressureWouldIgnoreAreRefused(t *testing.T) {
	s := newShell(t)
	for command, want := range map[string]string{
		"eval --protocol pressure":                                        "give one --policy",
		"eval --protocol pressure --policy planner --persona balanced":    "mood_reversal",
		"eval --protocol pressure --policy planner --draws 10":            "--draws does not go",
		"eval --protocol pressure --policy planner --judge me":            "filter, participants",
		"eval --protocol pressure --policy model --model m":               "there is no default",
		"eval --policy planner --judge model":                             "add --protocol pressure",
		"eval --policy planner --endpoint http://localhost:1":             "no part is given",
		"train --people p.yaml --out x.policy":                            "--reward emotion",
		"ask quick --model m":                                             "there is no default",
		"ask quick --model m --offline --api-key-env sk-pasted-by-chance": "never the key itself",
	} {
		s.fails(exitUsage, want, command)
	}
}
