//go:build unix

package e2e

import (
	"strings"
	"testing"
)

// Phrases of the workbench.
const (
	emptyHome = "no ratings yet"
	home      = "Take the short study"
	scored    = "always-comply"
)

func TestTheWholeLoop(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	term := sh.open("--seed 1")
	term.see(home, emptyHome)

	first := newParticipant(term.press(enter), 1)
	first.goOnUntil(ratingPage)
	term.press("57123").see("enter confirm") // fast keys arrive together
	first.gave("appropriateness", "5")
	first.gave("trust", "7")
	first.gave("blame", "1")
	first.gave("valence", "2")
	first.gave("arousal", "3")
	first.finish().see(home, "1 episode")
	if n := len(first.confirmed); n > 30 {
		t.Errorf("the short study took %d answers, want at most 30", n)
	}

	term.press(enter).see("[Results]", "1 participant", "empathic")
	term.press("f").see("[Fit]", "fit 1")
	term.press("s").see("[Simulator]", "fit 1", scored)
	step1 := term.press(enter).see("Episode 2", "fit 1", "step 1 of")
	step2 := term.press(right).see("step 2 of")
	term.press(right).see("step 3 of")
	term.press(left).seeAgain(step2)
	term.press(left).seeAgain(step1)
	term.press(escape).see("[Simulator]")
	term.press(escape).see(home)

	second := newParticipant(term.press("1"), 2)
	second.finish().see(home, "2 sessions")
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
	t.Parallel()
	// The mark is looked for on one line, since the home screen's offer of a pilot
	// has the word too.
	marked := func(what string, screen frame, line int) {
		t.Helper()
		if !strings.Contains(strings.ToUpper(screen.line(line)), "SIMULATED") {
			t.Errorf("%s is not marked as simulated on line %d:\n%s", what, line+1, screen.text)
		}
	}
	sh := newShell(t)
	term := sh.open("--seed 1")
	term.see(home, emptyHome)

	marked("home", term.press("2").see(home, "60 episodes"), 0)
	marked("the results", term.press(enter).see("[Results]", "empathic"), 0)
	marked("the fit", term.press("f").see("[Fit]", "fit 1"), 0)
	marked("the simulator", term.press("s").see("[Simulator]", scored), 0)
	marked("the replay of a run on the fit", term.press(enter).see("Episode 61", "step 1 of"), 0)
	term.press(escape).see("[Simulator]")
	term.press(escape).see(home, "61 episodes")

	list := term.press("6").see("[Episodes]", "script")
	for n := range list.rows {
		if line := list.line(n); strings.Contains(line, "script") || strings.Contains(line, "fit 1") {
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
	term.press("\t\t").see("[Results]", "2 simulated participants in quick")
	term.press("d").see("no other dataset")
	sh.run("pilot eed --participants 3")
	term.press("d").see("3 simulated participants in eed")
	term.press("q").exitsCleanly()
}

func TestAFilterCarriesIntoTheFitAndTheWorkbenchOpensOnThatFit(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run("init shape")
	sh.run("pilot shape --participants 12 --seed 1")
	term := sh.open("")
	term.see(home, "12 SIMULATED sessions")
	term.press("3").see("[Results]", "12 simulated participants")
	term.press("/").see("robot = wheeled")
	term.click("robot = wheeled")
	term.press(enter).see("6 simulated participants", "Filter: robot = wheeled")
	term.press(enter).see("[Fit]", "where robot=wheeled · 6 p")
	term.press("q").exitsCleanly()

	sh.run("pilot quick --participants 2")
	term = sh.open("")
	term.see(home, "under fit 1")
	term.press("4").see("[Fit]", "fit 1")
	term.press("\t").see("[Simulator]", "fit 1", "refuses", scored)
	term.press("q").exitsCleanly()
}
