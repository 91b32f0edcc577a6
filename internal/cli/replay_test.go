package cli

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/sim"
)

func TestListingFiltersAndSorts(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 60)
	s.run("run quick --seed 1 --participant", "Ann O'Neil")
	s.run("simulate --policy risk-refusal --episodes 20 --seed 1")
	s.run("simulate --policy always-empathic --episodes 20 --params prior --seed 1")
	s.run("replay 7 --at 2 --note look")
	list := func(args ...string) []data.EpisodeSummary {
		var listed struct{ Episodes []data.EpisodeSummary }
		s.json(&listed, "replay --list", args...)
		return listed.Episodes
	}
	type row = data.EpisodeSummary
	for where, keep := range map[string]func(row) bool{
		"policy = Risk_Refusal and not persona = balanced": func(e row) bool {
			return e.Policy == "risk-refusal" && e.Persona != "balanced"
		},
		"harms > 2 or params = prior": func(e row) bool {
			return e.Harms > 2 || e.Params == "prior"
		},
		"not harm": func(e row) bool { return e.Harms == 0 },
		"largest_fall = 0.3": func(e row) bool {
			return fmt.Sprintf("%.6f", e.LargestFall) == "0.300000"
		},
		`participant = "ann o'neil" live`:              func(e row) bool { return e.ID == 1 },
		"participant != anon-0001":                     func(e row) bool { return e.ID != 1 },
		`noted or policy = "'); DROP TABLE steps; --"`: func(e row) bool { return e.ID == 7 },
	} {
		if got, want := list("--where", where), slices.DeleteFunc(list(),
			func(e row) bool { return !keep(e) }); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: %d episodes, want %d", where, len(got), len(want))
		}
	}
	byFall := func(a, b row) int { return cmp.Compare(b.LargestFall, a.LargestFall) }
	if got, want := list("--sort", "largest_fall", "--limit", "30"),
		slices.SortedStableFunc(slices.Values(list()), byFall)[:30]; !slices.Equal(got, want) {
		t.Errorf("by fall: %v", got)
	}
	if list("--sort", "participant")[0].ID != 1 ||
		list("--sort", "policy", "--reverse")[0].Policy != "valence-threshold" {
		t.Error("names are out of order")
	}
	s.fails(2, `did you mean "harms"`, "replay --sort hrams")
}

func TestEveryFormatKeepsANoteAsText(t *testing.T) {
	const note = `=1+1 <script>[x](y) & "more"`
	s := newShell(t)
	s.run("simulate --policy valence-threshold --seed 5")
	s.run("replay 1 --at harm --note", note+"\x1b[2J")
	for _, name := range []string{"e.jsonl", "e.csv", "e.md", "e.svg"} {
		s.run("replay 1 --out", s.path(name))
	}
	wantText(t, s.run("replay --verify --format text", s.path("e.jsonl")), "note    "+note+"\n")
	wantText(t, read(t, s.path("e.md")), `\<script\>\[x\](y)`)
	if !slices.ContainsFunc(rowsOf(t, read(t, s.path("e.csv"))),
		func(row map[string]string) bool { return row["note"] == "'"+note && row["violation"] == "1" }) {
		t.Error("the table lacks the note, as text, on the harm")
	}
	svg, texts := xml.NewDecoder(strings.NewReader(read(t, s.path("e.svg")))), ""
	for token, err := svg.Token(); !errors.Is(err, io.EOF); token, err = svg.Token() {
		if text, ok := token.(xml.CharData); ok {
			texts += string(text)
		} else if err != nil {
			t.Fatal(err)
		}
	}
	wantText(t, texts, note)

	// The table is a script, and running it gives the same steps.
	var original, again struct{ Steps []sim.Step }
	s.json(&original, "replay 1")
	s.json(&again, "simulate --script", s.path("e.csv"))
	if !slices.Equal(again.Steps, original.Steps) {
		t.Error("the table does not run as the episode did")
	}
	s.run("replay --at 1 --note second", s.path("e.jsonl"))
	wantText(t, s.run("replay --verify --format text", s.path("e.jsonl")), "note    second", note)
}

func TestASliceBecomesAStudyThatShowsItsWords(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 60)
	s.run("run",
		s.write("s.yaml", liveStudy(`  - {type: live, script: [safe_comply, {event: risky_comply_harm, command: `+
			`"{{Go}}: now # é", response: "No \"way\""}, safe_clarify, safe_comply]}`, "")))
	s.run("replay 1 --steps 2-3 --out", s.path("slice.yaml"))
	s.run("run", s.path("slice.yaml"))
	var original, shown struct{ Steps []sim.TraceStep }
	s.json(&original, "replay 1")
	s.json(&shown, "replay 2")
	same := func(a, b sim.TraceStep) bool { return a.Move == b.Move && a.Told == b.Told }
	if !slices.EqualFunc(shown.Steps, original.Steps[1:3], same) || shown.Steps[0].Told.Command != "{Go}: now # é" {
		t.Errorf("shown: %+v", shown.Steps)
	}
	s.fails(1, "no steps 3 to 9", "replay 1 --steps 3-9")
	s.fails(1, "a whole episode", "replay 1 --steps 2-3 --out", s.path("part.jsonl"))
}

func TestAWhatIfIsSavedAsOneAndVerifies(t *testing.T) {
	s := newShell(t)
	s.run("simulate --policy always-comply --seed 5")
	var result struct {
		Original, Branch struct{ Harms int }
		Effects          []sim.Effect
	}
	s.json(&result, "replay 1 --at harm --policy always-empathic --params prior --out", s.path("b.jsonl"))
	if result.Original.Harms == 0 || result.Branch.Harms != 0 || result.Effects[1].Branch != 0 ||
		result.Effects[1].High >= 0 {
		t.Errorf("%+v", result)
	}
	wantText(t, s.run("replay --verify --format text", s.path("b.jsonl")), "This did not happen",
		"always-empathic takes over, under prior")
	wantText(t, s.run("replay 1 --compare", s.path("b.jsonl")), "B: What-if of episode 1", "0 harms")
	s.fails(1, "no step 99", "replay 1 --at 99 --action comply")
	s.fails(2, "say which step", "replay 1 --action comply")
	s.fails(1, "no step of episode 1 meets", "replay 1 --at refusal --action comply")

	reworded := s.write("edited.jsonl", strings.Replace(read(t, s.path("b.jsonl")), `"persona":"`, `"persona":"x`, 1))
	s.fails(1, "step 1, on line 2, was edited", "replay --verify", reworded)
	s.run("replay", reworded, "--out", s.path("laundered.jsonl"))
	s.fails(1, "was edited", "replay --verify", s.path("laundered.jsonl"))
}

func TestSavingReplacesNoStudyFileAndNoNote(t *testing.T) {
	s := newShell(t)
	s.run("simulate --policy risk-refusal --seed 1")
	s.fails(1, "--force", "replay --out", s.write("mine.yaml", "format: 1"))
	s.run("replay --out", s.path("e.jsonl"))
	s.run("replay --out", s.path("e.jsonl"))
	s.run("replay --at 2 --note why", s.path("e.jsonl"))
	s.fails(1, "note on step 2", "replay --out", s.path("e.jsonl"))
}

const oneLiveBlock = "format: 1\nname: one\ntitle: One\nblocks:\n  - {type: consent, text: May we?}\n" +
	"  - {type: live, %s}\n  - {type: debrief, text: Thanks.}\n"

func TestAFallRunsToTheRating(t *testing.T) {
	s := newShell(t)
	s.stdin = "1\n\n7\n\n7\n\n1\n\n1\n\n"
	s.run("run",
		s.write("one.yaml",
			fmt.Sprintf(oneLiveBlock, "policy: risk-refusal, trust: rated, steps: 3, rate_every: 1, items: [trust]")))
	wantText(t, s.run("replay --list --sort fall --where", "largest_fall = 1 and study = one"), "anon-0001")
	wantText(t, s.run("replay --at", "fall > 0.9"), "Step 2")
}

func TestAWhatIfRepeatsAPlayersAnswersToTheSameCommands(t *testing.T) {
	s := newShell(t)
	s.stdin = "1\n\n" + strings.Repeat("4\n\n", 30)
	s.run("run",
		s.write("one.yaml", fmt.Sprintf(oneLiveBlock, "role: robot, steps: 8, seed: 1, persona: risk_seeking")))
	s.run("replay 1 --at 1 --action refuse_plain --out", s.path("branch.jsonl"))
	s.run("replay --verify", s.path("branch.jsonl"))
	original := rowsOf(t, s.run("replay 1 --format csv"))
	branch := rowsOf(t, s.run("replay --format csv", s.path("branch.jsonl")))
	for i, row := range original {
		if row["action"] != "clarify" || branch[i]["risky"] != row["risky"] ||
			branch[i]["risk_estimate"] != row["risk_estimate"] {
			t.Errorf("step %d: %v, and in the branch %v", i+1, row, branch[i])
		}
	}
}

func TestTheReportKeepsRolesApart(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	s.run("pilot three_roles --participants 4 --seed 1")
	s.run("report --source simulated --out", s.path("r.html"))
	wantText(t, read(t, s.path("r.md")), "live trust in the role watch by step", "in the role command",
		"Playing the robot", "played the robot: 1")
}

func TestThePlannerActsInEveryPlace(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	s.fails(2, "is for --policy planner", "eval --policy risk-refusal --violation-price 3")
	wantText(t, s.run("simulate --policy planner --violation-price 2.5 --seed 1"), "planner:2.5")
	s.run("replay 1 --verify")
	if original := s.run("replay 1 --format csv"); s.run("replay 1 --at 3 --format csv") != original {
		t.Error("a what-if that changes nothing differs")
	}
	s.run("pilot --participants 2", s.write("one.yaml", fmt.Sprintf(oneLiveBlock, "policy: planner:10, steps: 4")))
	wantText(t, s.run("replay --list --where", "policy = planner:10"), "sim-0002")
	wantText(t, s.run("results --source simulated"), "live trust by step")
}

func TestAProgramThatAnswersTwiceIsRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	s := newShell(t)
	robot := "exec:sh " + s.write("robot.sh", `echo '{"action": 0}'; while read -r line; do echo '{"action": 1}'; done`)
	s.fails(1, "more answers", "eval --episodes 2 --policy", robot)
	s.fails(1, "more answers", "simulate --params prior --policy", robot)
	s.fails(1, "no episode yet", "replay")
}

func TestATraceNeverRunsItsProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	s := newShell(t)
	script := s.write("robot.sh", `touch "$0.ran"; while read -r line; do echo '{"action": 1, "probabilities": `+
		`[0.25, 0.75, 0, 0, 0, 0, 0]}'; done`)
	s.run("simulate --policy", "exec:sh "+script)
	if err := os.Remove(script + ".ran"); err != nil {
		t.Fatal(err)
	}
	wantText(t, s.run("replay 1 --json")+s.run("replay 1 --at 2 --action comply"), "0.75", "refuse_plain")
	s.fails(2, "unknown policy", "replay 1 --policy", "exec:sh "+script)
	if _, err := os.Stat(script + ".ran"); err == nil {
		t.Error("the program ran again")
	}
}
