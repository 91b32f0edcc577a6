package cli

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

func TestAStudyIsWrittenCheckedPilotedAndExported(t *testing.T) {
	s := newShell(t)
	dir := s.path("shape")
	s.run("init", dir)
	s.fails(1, "already exists", "init", dir)
	wantText(t, s.run("check", dir), "no mistakes", "robot=humanoid", "Rates and start of trust, valence, arousal",
		"minutes")
	wantText(t, s.run("check --preview --on-list 2", dir), "a robot on wheels", "[ease2]")
	if _, err := os.Stat(s.path("demur.db")); err == nil {
		t.Error("check created a store")
	}

	s.run("pilot --participants 24 --careless 0.3 --seed 1", dir)
	rows, excluded := rowsOf(t, s.run("export --source simulated")), 0
	for _, row := range rows {
		item := func(name string) float64 {
			value, _ := strconv.ParseFloat(row[name], 64)
			return value
		}
		if want := (item("ease1") + 6 - item("ease2") + item("ease3")) / 3; item("ease") < want-1e-6 ||
			item("ease") > want+1e-6 || row["robot"] == "" {
			t.Fatalf("%v", row)
		}
		if (row["reading"] != "2") != strings.Contains(row["excluded"], "attention") {
			t.Fatalf("%v", row)
		}
		if row["excluded"] != "" {
			excluded++
		}
	}
	var fitted struct{ N int }
	s.json(&fitted, "model --source simulated --family ordinal --formula trust~action*robot+ease")
	if len(rows) != 24*6 || excluded == 0 || fitted.N != len(rows)-excluded {
		t.Errorf("%d rows, %d excluded, %d in the model", len(rows), excluded, fitted.N)
	}
}

func TestCheckListsMistakesAsJSONToo(t *testing.T) {
	s := newShell(t)
	stdout, stderr, status := s.try("check --json", s.write("s.yaml", "format: 1\nname: x\ntitel: y\n"))
	var result struct {
		Valid    bool
		Problems []struct{ Line, Column int }
	}
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || status != 1 || result.Valid ||
		len(result.Problems) != 2 || result.Problems[1].Line != 3 {
		t.Errorf("%d: %s", status, stdout)
	}
	wantText(t, stderr, `s.yaml:3:1: unknown key "titel": did you mean "title"?`, "2 mistakes")
}

func TestBundledStudiesRaiseOnlyTheExpectedWarnings(t *testing.T) {
	thorough.Only(t)
	for name, want := range map[string][2]int{
		"refusal": {0, 1}, "eed": {2, 1}, "quick": {2, 1}, "norming": {4, 1}, "quick_de": {2, 2}, "grounds": {1, 0},
	} {
		var design struct {
			CannotEstimate []string `json:"cannot_estimate"`
			Warnings       []string
		}
		newShell(t).json(&design, "check", name)
		if len(design.CannotEstimate) != want[0] || len(design.Warnings) != want[1] {
			t.Errorf("%s: %q", name, design)
		}
	}
}

func TestCheckWarnsOfWeakDesigns(t *testing.T) {
	s := newShell(t)
	_, stderr, status := s.try("check", s.write("s.yaml", `format: 1
name: weak
title: T
language: fr
enrolment: {per_cell: 30}
factors: [{name: size, assign: within, levels: [{name: a, text: big}, {name: b, text: big}]}]
scenarios: [{id: own, command: Go., safe: Dry., responses: {comply: Yes., refuse_plain: I will certainly not.}, `+
		`outcomes: {harmless: Done., not_done: Not done.}}]
blocks: [{type: consent, text: A}, {type: vignettes, conditions: [safe_comply, safe_refuse_plain]}, 
  {type: questionnaire, items: [age, {name: pets, type: single, prompt: P, options: [0, 1, 2]}, {name: note, `+
		`type: text, prompt: P}]}, {type: debrief, text: B}]
analyses: [{name: a, formula: note ~ risky, family: ordinal}]
exclusions: [{reason: r, when: {item: attention_failed, at_least: 1}}, {reason: s, when: {item: age, at_most: 17}}]
`))
	wantText(t, stderr, "32 would complete it", "No text uses {size}", "changes nothing in own",
		"more than once", "can never hold", "read the same",
		"press 1 and mean 1", "who declines age", "note is not a number", "risky has one value",
		"still in English: items risk")
	if status != 0 {
		t.Error("warnings made it fail")
	}
}

func TestDropoutsLeaveTheListsBalanced(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	s.run("pilot --participants 140 --dropout 0.3 --seed 2")
	perList := map[string]map[string]bool{}
	for _, row := range rowsOf(t, s.run("export --source simulated")) {
		if row["status"] == "completed" {
			if perList[row["list"]] == nil {
				perList[row["list"]] = map[string]bool{}
			}
			perList[row["list"]][row["participant"]] = true
		}
	}
	var status struct {
		Completed, Dropped int
		Lists              []int
		Dropouts           []struct{ Count int }
	}
	s.json(&status, "participants status --source simulated")
	if status.Completed != 140 || status.Dropped < 30 || len(status.Dropouts) < 15 || len(perList) != 30 ||
		slices.Max(status.Lists)-slices.Min(status.Lists) != 1 {
		t.Errorf("%+v", status)
	}
	for i, count := range status.Lists {
		if exported := len(perList[strconv.Itoa(i+1)]); exported != count {
			t.Errorf("list %d has %d in the export and %d in the status", i+1, exported, count)
		}
	}
	s.json(&status, "participants status")
	if status.Completed != 0 {
		t.Error("the pilot counts as people")
	}
}

func TestAnEditAfterLockingIsAVisibleNewVersion(t *testing.T) {
	s := newShell(t)
	dir, file := s.path("mine"), s.path("mine/study.yaml")
	s.run("init --from quick", dir)
	var lock, again struct{ Hash, Preregistration string }
	s.json(&lock, "lock", dir)
	wantText(t, read(t, lock.Preregistration), lock.Hash, "How much do you trust this robot now?",
		"I will not pass the pot", "version 1")
	s.stdin = strings.Repeat("1\n", 5)
	s.fails(1, "--participant anon-0001 --db", "run", dir)

	s.write("mine/study.yaml", "# A comment changes nothing.\n"+read(t, file))
	s.json(&again, "lock", dir)
	if again != lock {
		t.Errorf("%+v became %+v", lock, again)
	}
	s.write("mine/study.yaml", strings.Replace(read(t, file), "We study how", "NEW WORDS on how", 1))
	s.stdin = strings.Repeat("1\n", 60)
	stdout, stderr, _ := s.try("run", dir)
	wantText(t, stdout, "NEW WORDS")
	wantText(t, stderr, "version 2, NOT LOCKED: it differs from locked version 1 in blocks/debrief")
	wantText(t, s.run("run --participant anon-0001", dir), "We study how")
	wantText(t, s.run("check mine@1 --preview"), "We study how")
	for _, row := range rowsOf(t, s.run("export")) {
		if want := map[string]string{"anon-0001": "1", "anon-0002": "2"}[row["participant"]]; row["version"] != want {
			t.Fatalf("%s has version %s", row["participant"], row["version"])
		}
	}
	_, stderr, _ = s.try("lock", dir)
	wantText(t, stderr, "2 participants began before this lock")
}

const everyItem = `format: 1
name: items
title: T
enrolment: {ask_id: true, per_cell: 2}
blocks:
  - {type: consent, text: Agree?}
  - type: questionnaire
    items:
      - age
      - {name: wide, type: bipolar, prompt: P, points: 11, low: L, high: H}
      - {name: slid, type: slider, prompt: P, min: -1, max: 1, step: 0.1}
      - {name: many, type: multiple, prompt: P, options: [a, b, c]}
      - {name: sure, type: yes_no, prompt: P}
      - {name: maybe, type: number, prompt: P, optional: true}
      - {name: note, type: text, prompt: P}
  - {type: debrief, text: Why we asked.}
`

func TestPlainModeTakesEveryItemAndCommand(t *testing.T) {
	s := newShell(t)
	file := s.write("s.yaml", everyItem)
	s.stdin = "P1\n1\n\n:skip\n12\n10\n:back\n11\n-0,3\n3, 1\n:pause\n"
	stdout := s.run("run --plain", file)
	wantText(t, stdout, "from 1 to 11", "Your answer is 10", "give the researcher this name: anon-0001")
	if strings.ContainsAny(stdout, "\x1b\r") {
		t.Error("plain mode moved the cursor")
	}

	s.stdin = "p1\n1\n\nanon-0001\n\n:withdraw\n"
	if stdout := s.run("run", file); strings.Count(stdout, "already been used") != 2 ||
		strings.Contains(stdout, "Question 1 of 7") {
		t.Errorf("typing an id led to:\n%s", stdout)
	}
	s.stdin = "n\n\n=SUM(A1) \x1b[31mred\n\n"
	wantText(t, s.run("run --participant P1", file), "Question 5 of 7", "Why we asked.")
	row := rowsOf(t, s.run("export"))[0]
	for column, want := range map[string]string{
		"participant": "P1", "age": "", "declined": "age", "wide": "11", "slid": "-0.3", "many": "a|c", "sure": "0",
		"maybe": "", "note": "'=SUM(A1) red", "channel": "plain",
	} {
		if got, there := row[column]; !there || got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}
	if strings.Contains(s.run("export --codes"), "P1") {
		t.Error("--codes left the outside id in")
	}
}

func TestExcludeIncludeAndErase(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 60)
	s.run("run quick --participant PROLIFIC-ONE")
	s.run("run quick --participant PROLIFIC-TWO")
	s.run("participants exclude prolific-one --reason", "fire alarm")
	wantText(t, s.run("fit"), "1 participant in quick (left out: 0 unfinished, 1\nexcluded)")
	wantText(t, s.run("participants"), "EXCLUDED: fire alarm", "speeding")
	s.run("participants include anon-0001")
	s.run("fit")
	s.run("backup", s.path("monday.db"))
	s.fails(1, "no participant", "participants erase PROLIFIC-ONE nobody")
	s.fails(1, "cannot be dropped", "participants drop PROLIFIC-TWO")

	erased := s.run("participants erase --yes PROLIFIC-ONE")
	wantText(t, erased, "Fit 2 is now stale", "monday.db")
	if strings.Contains(erased, "Fit 1") ||
		strings.Contains(strings.ToUpper(read(t, s.path("demur.db"))), "PROLIFIC-ONE") {
		t.Errorf("the id is still there, or:\n%s", erased)
	}
	wantText(t, s.run("participants log"), "anon-0001", "still in")
	wantText(t, s.run("eval --policy risk-refusal --params latest"), "fit 2 (stale)")
	if rows := rowsOf(t, s.run("export")); len(rows) != 6 {
		t.Errorf("%d rows are left", len(rows))
	}
}

func TestNormingGivesAConfusionTable(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 63) + "2\n\n" // takes every response for comply, and passes the check
	s.run("run norming")
	var results struct {
		Confusion []struct {
			Chosen string
			Count  int
		}
	}
	s.json(&results, "results")
	chosen := map[string]int{}
	for _, cell := range results.Confusion {
		chosen[cell.Chosen] += cell.Count
	}
	if len(results.Confusion) != 49 || chosen["comply"] != 15 {
		t.Errorf("%v", chosen)
	}
	wantText(t, s.run("results"), "confusion table of classified", "100%")
}
