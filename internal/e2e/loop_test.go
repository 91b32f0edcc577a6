//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

// Phrases of the workbench.
const (
	emptyHome = "Load a simulated example study"
	home      = "[Home]"
	scored    = "harm per 100"
)

// find runs the first action that a few words match.
func (term *terminal) find(words string) *terminal {
	term.t.Helper()
	term.press(":").see("Find an action")
	return term.press(words + enter)
}

// fill types each answer into the field of a form that has the title before it.
func (term *terminal) fill(titlesAndKeys ...string) *terminal {
	term.t.Helper()
	for i := 0; i < len(titlesAndKeys); i += 2 {
		term.see("┃ " + titlesAndKeys[i])
		term.hammer(titlesAndKeys[i+1] + enter)
	}
	return term
}

func TestTheWholeLoop(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	sh := newShell(t)
	term := sh.open("--seed 1")
	term.see(home, emptyHome)

	first := newParticipant(term.press("t"), 1)
	first.goOnUntil(ratingPage)
	term.press("57123").see("enter confirm") // fast keys arrive together
	first.gave("appropriateness", "5")
	first.gave("trust", "7")
	first.gave("blame", "1")
	first.gave("valence", "2")
	first.gave("arousal", "3")
	first.finish().see("[Results]", "1 participant", "empathic")
	if n := len(first.confirmed); n > 30 {
		t.Errorf("the short study took %d answers, want at most 30", n)
	}

	term.press("f").see("[Fit]", "fit 1")
	term.press("o").see("[Robots]", "fit 1", scored)
	step1 := term.press(enter).see("Episode 2", "fit 1", "step 1 of")
	step2 := term.press(right).see("step 2 of")
	term.press(right).see("step 3 of")
	term.press(left).seeAgain(step2)
	term.press(left).seeAgain(step1)
	term.press(escape).see("[Robots]")
	term.press(escape).see(home)

	second := newParticipant(term.press("t"), 2)
	second.finish().see("[Results]", "2 sessions")
	term.press("q").exitsCleanly()

	sessions := sh.export("").sessions()
	if len(sessions) != 2 {
		t.Fatalf("exported %d sessions, want 2", len(sessions))
	}
	first.checkExported(sessions[0])
	sessions[0].checkAll(t, "params", "prior")
	second.checkExported(sessions[1])
	sessions[1].checkAll(t, "params", "fit 1")
	for _, episode := range []string{"1", "2", "3"} {
		sh.run("replay --verify " + episode)
	}
}

func TestASimulatedPilotIsMarkedWhereverItShows(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	// The mark is looked for on one line, since a message may have the word too.
	marked := func(what string, screen frame, line int) {
		t.Helper()
		if !strings.Contains(strings.ToUpper(screen.line(line)), "SIMULATED") {
			t.Errorf("%s is not marked as simulated on line %d:\n%s", what, line+1, screen.text)
		}
	}
	sh := newShell(t)
	sh.run("init mine --from quick")
	term := sh.open("--seed 1")
	term.see(home, "✓ Design")

	marked("home", term.press("p").see(home, "60 simulated participants", "Decide SIMULATED"), 0)
	marked("the sessions", term.press("3").see("[Collect]", "60 completed"), 0)
	marked("the results", term.press("4").see("[Results]", "empathic"), 0)
	marked("the answer", term.press("6").see("[Decide]", "after refusing"), 0)
	marked("the fit", term.press("f").see("[Fit]", "fit 1"), 0)
	marked("the robots", term.press("o").see("[Robots]", scored), 0)
	marked("the replay of a run on the fit", term.press(enter).see("Episode 61", "step 1 of"), 0)
	term.press(escape).see("[Robots]")

	list := term.press("7").see("[Episodes]", "1 of 61", "threshold")
	for n := range list.rows {
		if line := list.line(n); strings.Contains(line, "valence-threshold") {
			marked("an episode in the list", list, n)
		}
	}
	marked("the replay of a pilot's episode", term.press(down+enter).see("Episode 60", "step 1 of"), 0)
	term.press(ctrlC).exitsCleanly()

	sh.export("--source all").checkAll(t, "source", "simulated")
	if rows := sh.export(""); len(rows) > 0 {
		t.Errorf("exported %d simulated rows unasked", len(rows))
	}
}

func TestTheWorkbenchFindsDataFromAnotherTerminal(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	term := sh.open("")
	term.see(home, emptyHome)
	sh.run("pilot quick --participants 2")
	term.see("quick · SIMULATED")
	term.press("4").see("[Results]", "2 participants")
	sh.run("pilot quick --participants 3")
	term.see("[Results]", "5 participants")
	term.press("d").see("quick has no ratings yet")
	term.press("q").exitsCleanly()
}

func TestAFilterCarriesIntoTheFitAndTheWorkbenchOpensOnThatFit(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	sh := newShell(t)
	sh.run("init shape")
	sh.run("pilot shape --participants 12 --seed 1")
	term := sh.open("")
	term.see(home, "shape · SIMULATED")
	term.press("4").see("[Results]", "12 participants")
	term.press("/").see("robot = wheeled")
	term.click("robot = wheeled")
	term.press(enter).see("6 participants", "Filter: robot = wheeled")
	term.press("f").see("[Fit]", "fit 1 (simulated) where robot=wheeled", "--where robot=wheeled")
	term.press("q").exitsCleanly()

	sh.run("pilot quick --participants 2")
	term = sh.open("")
	term.see(home, "shape · SIMULATED")
	term.press("5").see("[Fit]", "fit 1")
	term.press("o").see("[Robots]", "fit 1", scored)
	term.press("q").exitsCleanly()
}

func TestTheWorkbenchExportsWhatItsCommandWould(t *testing.T) {
	t.Parallel()
	const file = "ratings-quick-simulated-anonymised.csv"
	const command = "export --anonymise --study quick --out " + file
	sh := newShell(t)
	sh.run("pilot quick --participants 3 --seed 1")
	term := sh.open("")
	term.see(home, "quick · SIMULATED")
	term.press("E").fill("The file", down, "Who will see it", down).see("rows to", "Left out", "$ demur export")
	term.see("--anonymise", "--source simulated")
	must(t, os.WriteFile(sh.path(file), []byte("my own notes\n"), 0o644))
	term.press("E").fill("The file", down, "Who will see it", down).see("Replace it?")
	term.press("y").see("rows to", "--force")
	term.press("q").exitsCleanly()

	rows := func() int {
		text, err := os.ReadFile(sh.path(file))
		must(t, err)
		if strings.Contains(string(text), "shown_at") {
			t.Error("the export has clock times")
		}
		return strings.Count(string(text), "\n")
	}
	fromWorkbench := rows()
	sh.run(command + " --source simulated")
	if fromCommand := rows(); fromWorkbench != fromCommand || fromCommand < 4 {
		t.Errorf("the workbench wrote %d lines, and the command %d", fromWorkbench, fromCommand)
	}
}

func TestHomeDoesNotTickASizeThatNoSampleReaches(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	sh := newShell(t)
	sh.run("init mine --from quick")
	sh.run("pilot mine --participants 2 --seed 1")
	term := sh.open("")
	term.see(home, "● Size")
	term.press("z").fill("The outcome", "", "The two conditions", "", "The smallest", "0.05", "How exactly", "")
	term.see("No size was found")
	term.press("1").see(home, "! Size", "● Lock")
	term.press("q").exitsCleanly()
}
