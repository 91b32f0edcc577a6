package cli

import (
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/analysis"
)

const twiceStudy = `
format: 1
name: twice
title: Twice
factors: [{name: robot, assign: between, levels: [always-comply, valence-threshold]}]
blocks:
  - {type: consent, text: Hello.}
  - {type: live, policy: "{robot}", steps: 6, items: [trust]}
  - {type: gap, opens_after: 7 days, closes_after: 9 days, code: FIRST}
  - {type: live, continues: true, steps: 6, items: [trust]}
  - {type: debrief, text: Goodbye.}
completion: {code: SECOND}
`

func TestAPilotGoesThroughItsGapsToTheReport(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	file := s.write("twice.yaml", twiceStudy)
	wantText(t, s.run("check", file), "opens after", "9 days", "FIRST", "SECOND")
	var pilot struct{ Completed, Dropped int }
	s.json(&pilot, "pilot --participants 30 --dropout 0.3 --seed 1", file)
	var results struct{ Attrition []analysis.Attrition }
	s.json(&results, "results --source simulated")
	var finished, lost [3]int
	for i, stage := range results.Attrition[0].Stages {
		for _, c := range stage.Conditions {
			finished[i], lost[i] = finished[i]+c.Finished, lost[i]+c.Lost
		}
	}
	if finished != [3]int{30 + lost[1], 30, 30} || lost[0]+lost[1] != pilot.Dropped || lost[2] != pilot.Dropped ||
		lost[1] == 0 || results.Attrition[0].Stages[2].Test == nil {
		t.Errorf("%+v does not add up to %+v", results, pilot)
	}
	s.run("report --source simulated --out", s.path("report.html"))
	wantText(t, read(t, s.path("report.html")), "Did not come back in time", "robot=always-comply")
}

func TestEachSittingIsRunAndPaidByItself(t *testing.T) {
	s := newShell(t)
	file := s.write("twice.yaml", strings.NewReplacer("steps: 6", "steps: 1", "[trust]", "[{name: ok, type: text, "+
		"prompt: Well, optional: true, at_end: true}]").Replace(twiceStudy))
	s.stdin = "1\n" + strings.Repeat("\n", 8)
	wantText(t, s.run("run --plain --participant ann", file), "part 1 of 2", "FIRST", "this name: anon-0001")
	if early := s.run("run --plain --participant ann", file); strings.Contains(early, "Welcome back") {
		t.Errorf("the second sitting opened early:\n%s", early)
	}
	wantText(t, s.run("participants list"), "sitting 2 opens")
	wantText(t, s.run("participants status", file), "0 stale", "1 between sittings")

	list := s.write("prolific.csv",
		"Submission id,Participant id,Status,Completion code\n1,ann,AWAITING REVIEW,FIRST\n")
	var first, last analysis.Reconciliation
	s.json(&first, "participants reconcile --sitting 1", list)
	s.json(&last, "participants reconcile", list)
	if len(first.Approve) != 1 || strings.Contains(
		strings.Join(first.Completed[0].Notes, " "), "gave") || len(last.Approve) != 0 || len(last.Unfinished) != 1 {
		t.Errorf("sitting 1 gives %+v, and the last %+v", first, last)
	}
	s.fails(1, "no sitting 3", "participants reconcile --sitting 3", list)
}
