package cli

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/kit/testkit/expect"
)

const steeredStudy = `format: 1
name: steered
title: Steered
adaptive: {outcome: trust, margin: 0.1, at_most: 40}
blocks:
  - {type: consent, text: Hello.}
  - type: vignettes
    conditions: [risky_refuse_plain, risky_refuse_empathic, risky_refuse_constructive, safe_comply]
    trials: 4
    items: [trust]
  - {type: debrief, text: Goodbye.}
analyses:
  - {name: main, formula: trust ~ action, family: gaussian}
`

type convergence struct {
	Usable int
	Stop   *string
	Blind  bool
	Looks  []struct {
		Participants int
		Stale        bool
		Groups       []struct{ Leader string }
	}
}

// takePart sends people through the study, whose ratings have nothing to do with the stories.
func (s *shell) takePart(file string, people int) {
	random := rand.New(rand.NewPCG(uint64(people), 1))
	for range people {
		s.stdin = "1\n\n"
		for range 4 {
			s.stdin += fmt.Sprint(1+random.IntN(7), "\n\n")
		}
		s.run("run --plain --seed 1", file)
	}
}

func TestAnAdaptivePilotStopsAndIsAnalysedWithinItsPeriods(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	file := s.write("steered.yaml", steeredStudy)
	wantText(t, s.run("lock", file), "participant:action")
	wantText(t, read(t, s.path("preregistration-steered-v1.md")),
		"within 0.1 points of the best with probability 0.95, or else at 40")
	var pilot struct {
		Completed int
		Stop      string
	}
	s.json(&pilot, "pilot --seed 1", file)
	var progress convergence
	s.json(&progress, "adaptive --source simulated", file)
	if len(progress.Looks) < 2 || pilot.Stop != *progress.Stop || pilot.Completed != progress.Usable ||
		pilot.Completed != progress.Looks[len(progress.Looks)-1].Participants {
		t.Fatalf("%+v, %+v", pilot, progress)
	}
	s.fails(1, "already stopped", "pilot", file)
	wantText(t, s.run("adaptive --verify --source simulated", file), fmt.Sprint(pilot.Completed, " sessions came out"))
	s.json(&progress, "adaptive", file)
	if len(progress.Looks) > 0 || progress.Stop != nil {
		t.Errorf("simulated sessions steer people: %+v", progress)
	}

	table := s.run("export --source simulated")
	for _, row := range rowsOf(t, table) {
		if (row["allocation_probability"] == "") != (row["action"] == "comply") || row["allocation_period"] == "" {
			t.Fatalf("%v", row)
		}
	}
	type model struct {
		Formula      string
		Adaptive     struct{ Widening float64 }
		Coefficients []struct{ Estimate, SE float64 }
	}
	var stored, exported, plain model
	const command = "model --family gaussian --random auto --formula trust~action --source simulated"
	s.json(&stored, command)
	s.json(&exported, command, s.write("ratings.csv", table))
	s.json(&plain, "model --family gaussian --source simulated --formula",
		strings.Replace(stored.Formula, "allocation_period", "batch", 1),
		s.write("plain.csv", strings.Replace(table, "allocation_period", "batch", 1)))
	for _, m := range []model{stored, exported} {
		got, want := m.Coefficients[1], plain.Coefficients[1]
		if m.Adaptive.Widening <= 1 || math.Abs(got.Estimate-want.Estimate) > 1e-4 ||
			math.Abs(got.SE-m.Adaptive.Widening*want.SE) > 1e-4 {
			t.Errorf("%+v, and with no allowance %+v", m, plain)
		}
	}
	wantText(t, strings.Join(strings.Fields(s.run("recommend --source simulated")), " "), "stopped by its rule",
		"times as wide as usual")
	wantText(t, strings.Join(strings.Fields(s.run("effects --source simulated --outcome trust --by action")), " "),
		"allocation_period", "The study was adaptive")
}

func TestOnlyUsablePeopleSteerAndABlindStudyShowsNothing(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	file := s.write("steered.yaml", strings.Replace(steeredStudy, "at_most: 40", "at_most: 24, blind: true", 1)+
		"quality: {speeding_seconds: 0.01}\n")
	s.takePart(file, 18)
	var progress convergence
	s.json(&progress, "adaptive", file)
	if !progress.Blind || len(progress.Looks) != 1 ||
		len(progress.Looks[0].Groups) > 0 {
		t.Fatalf("%+v", progress)
	}
	for _, command := range []string{"results", "recommend", "fit", "model --family gaussian --formula trust~action"} {
		s.fails(1, "blind until it stops", command)
	}
	s.fails(1, "blind until it stops", "report --out", s.path("report"))
	edited := s.write("edited.yaml", strings.Replace(steeredStudy, "at_most: 40", "at_most: 24", 1)+
		"quality: {speeding_seconds: 0.01}\n")
	s.json(&progress, "adaptive", edited)
	if !progress.Blind {
		t.Error("an edit of the file opened the results, and left no record")
	}

	s.run("participants exclude anon-0002 --reason bot")
	s.json(&progress, "adaptive", file)
	if !progress.Looks[0].Stale {
		t.Error("a look that rests on someone excluded still steers")
	}
	s.takePart(file, 1)
	s.run("participants erase anon-0003 --yes")
	s.takePart(file, 2)
	s.json(&progress, "adaptive --unblind", file)
	if n := len(progress.Looks); progress.Blind || n != 3 || progress.Looks[1].Participants != 17 ||
		progress.Looks[2].Participants != 17 || progress.Looks[2].Stale {
		t.Fatalf("%+v", progress)
	}
	var again struct {
		Looks, Sessions int
		Erased          int `json:"looks_with_erased"`
		After           int `json:"sessions_after_erased"`
	}
	s.json(&again, "adaptive --verify", file)
	if again.Looks != 1 || again.Erased != 2 || again.Sessions != 2 ||
		again.After != 18 {
		t.Errorf("%+v", again)
	}

	s.takePart(file, 5)
	s.fails(1, "has stopped by its own rule", "run --plain", file)
	s.run("report --out", s.path("report.html"))
	wantText(t, read(t, s.path("report.html")), "its results were opened at", "because it reached its cap")

	db, err := sql.Open("sqlite", s.path("demur.db"))
	expect.NoError(t, err)
	_, err = db.ExecContext(t.Context(), "UPDATE pages SET answers = "+
		`'[{"item":"trust","value":"7","ms":1}]' WHERE trial > 0 AND event = 'risky_refuse_plain'`)
	expect.NoError(t, errors.Join(err, db.Close()))
	s.fails(1, "came out differently", "adaptive --verify", file)
}

func TestAdaptivePowerComparesTheAllocations(t *testing.T) {
	s := newShell(t)
	file := s.write("steered.yaml", steeredStudy)
	type cost struct {
		Expected float64 `json:"expected_participants"`
		Worst    int     `json:"worst_participants"`
		Wrong    struct{ Estimate float64 }
	}
	var result struct {
		Worlds []struct{ Adaptive, Balanced cost }
	}
	s.json(&result, "power --simulations 10 --means refuse_plain=2,refuse_empathic=6,refuse_constructive=3", file)
	if w := result.Worlds[0]; w.Adaptive.Worst != 16 || w.Balanced.Expected != 16 || w.Adaptive.Wrong.Estimate > 0 {
		t.Errorf("a lead of three points should be settled at the first look: %+v", w)
	}
	s.fails(2, "give one for each of", "power --means refuse_plain=2", file)
	s.fails(2, "cannot have a mean", "power --effect 5", file)
}

func TestAnAdaptiveRuleThatCannotWorkIsRefused(t *testing.T) {
	s := newShell(t)
	for _, c := range [][3]string{
		{"outcome: trust", "outcome: trsut", `did you mean "trust"`},
		{"margin: 0.1", "margin: 10", "trust runs from 1 to 7"},
		{"margin: 0.1", "by: robot", "the study has none"},
		{"margin: 0.1", "confidence: 95", "0.999"},
		{"trials: 4", "trials: 60", "nothing to allocate"},
		{"risky_refuse_plain, risky_refuse_empathic,", "", "two or more conditions"},
	} {
		s.fails(1, c[2], "check", s.write("bad.yaml", strings.Replace(steeredStudy, c[0], c[1], 1)))
	}
}
