//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

const everyItem = `format: 1
name: items
title: Every item
enrolment: {ask_id: true, per_cell: 2}
blocks:
  - {type: consent, text: Agree?}
  - type: questionnaire
    items:
      - age
      - {name: wide, type: bipolar, prompt: How wide?, points: 11, low: Thin, high: Wide}
      - {name: slid, type: slider, prompt: How far?, low: Near, high: Far}
      - {name: many, type: multiple, prompt: Which ones?, options: [ant, bee, cat]}
      - {name: maybe, type: number, prompt: How many?, optional: true}
      - {name: sure, type: yes_no, prompt: Any more?}
      - {name: note, type: text, prompt: What more?, show_if: {item: sure, is: yes}}
  - {type: debrief, text: Why we asked.}
`

func withEveryItem(t *testing.T) *shell {
	sh := newShell(t)
	must(t, os.WriteFile(sh.path("study.yaml"), []byte(everyItem), 0o644))
	return sh
}

func TestEveryKindOfItemByKeys(t *testing.T) {
	t.Parallel()
	sh := withEveryItem(t)
	term := sh.open("run . --participant P1")
	term.see("Agree?")
	term.press("1\r").see("▸ How old")
	term.press("130\r").see("from 0 to 120")
	term.press("\x7f\x7f\x7f41\r").see("▸ How wide?")
	term.press("10").see("▸ How wide?") // two digits, so it waits for enter
	if screen := term.press("\r").see("▸ How far?"); screen.shows("●") {
		t.Errorf("the slider starts with a handle:\n%v", screen)
	}
	term.press("\r").see("Please answer")
	term.press("llL\r").see("▸ Which ones?")
	term.press("3212\r").see("▸ How many?")
	term.press("\ry").see("▸ What more?")
	term.press("jq? 信頼\r").see("Press enter to confirm")
	term.press("\r").see("Why we asked.", "Your answers are saved")
	term.press("\r").exitsCleanly()
	rows := sh.export("")
	for column, want := range map[string]string{
		"age": "41", "wide": "10", "slid": "61", "many": "ant|cat", "maybe": "", "sure": "1", "note": "jq? 信頼",
	} {
		rows.checkAll(t, column, want)
	}
}

func TestAKioskLeadsNowhereButToTheNextPerson(t *testing.T) {
	t.Parallel()
	sh := withEveryItem(t)
	term := sh.open("run . --repeat")
	const welcome, menu = "when you are ready", "\x1b"
	term.see(welcome)
	term.press("q\t\r").see("participant id")
	term.press("first\r1\r").see("▸ How old")
	term.press("41\r").see("▸ How wide?")
	term.press(menu).see("Stop for now")
	term.press("2").see("anon-0001")
	if screen := term.press("\r").see(welcome); screen.shows("anon-0001") {
		t.Errorf("the last person is still on show:\n%v", screen)
	}

	// Neither that person's id nor their code opens their session.
	term.press("\r").see("participant id")
	for _, id := range []string{"FIRST", "anon-0001"} {
		term.press(id + "\r").see("Agree?")
		term.press("1\r").see("already been used")
	}
	term.press("second\r").see("Agree?")
	term.press("\r").see("▸ How old")
	term.press(menu).see("erase my answers")
	term.press("32").see("have been erased", "Why we asked.", "Your code")
	term.press("\r").see(welcome)
	term.press("\x03").exitsCleanly()
	if listed := sh.run("participants"); !strings.Contains(listed, "first") || strings.Contains(listed, "second") {
		t.Errorf("the store has:\n%s", listed)
	}
	sh.open("run . --participant first").see("▸ How wide?")
}

func TestDesignAndCollectFollowAStudy(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run("init mine")
	term := sh.open("")
	term.see(home, "✓ Design")
	term.press("3").see("[Collect]", "0 enrolled", "robot=humanoid", "0 of 30")
	term.press("2").see("[Design]", "No mistakes", "between", "Latin square")
	term.press(enter).see("library_cart", "risky_comply_harm", "human shape", "bruise a reader")
	term.press("jlb").see("soup_pot", "risky_refuse_empathic", "on wheels", "I can see you feel worried")
	term.press("q3").see("[Collect]")
	if _, err := os.Stat(sh.path("demur.db")); err == nil {
		t.Error("a preview created a store")
	}

	sh.run("pilot mine --participants 12 --dropout 0.3 --seed 1")
	term.see("SIMULATED", "12 completed", "6 of 30", "Median time")

	term.press("2").see("No mistakes")
	must(t, os.WriteFile(sh.path("mine/study.yaml"), []byte("format: 1\nnmae: x\n"), 0o644))
	term.see(`did you mean "name"`)
}

func TestExcludingAndErasingAskFirst(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run("pilot quick --participants 3 --seed 1")
	term := sh.open("")
	term.see(home, "✓ Design")
	term.press("3v").see("▸ sim-0003")
	term.press("X").see("Exclude sim-0003")
	term.press("a bot" + enter).see("sim-0003 is excluded")
	term.press(down+"D").see("Erase sim-0002", "cannot be undone")
	term.press(enter + down + "D").see("Erase sim-0001")
	term.press("y").see("of 2 ╮")
	term.press("q").exitsCleanly()
	if listed := sh.run("participants --source simulated"); !strings.Contains(listed, "a bot") ||
		!strings.Contains(listed, "sim-0002") || strings.Contains(listed, "sim-0001") {
		t.Errorf("the store has:\n%s", listed)
	}
}

func TestDecideFollowsWhoIsExcludedAndNotJustHowMany(t *testing.T) {
	t.Parallel()
	thorough.Only(t)
	sh := newShell(t)
	sh.run("pilot quick --participants 12 --seed 1")
	sh.run("participants exclude sim-0012 --reason bot")
	term := sh.open("")
	term.see(home, "✓ Design")
	before := term.press("6").see("[Decide]", "price of harm")
	term.press("3v").see("▸ sim-0012")
	term.press("Xy").see("sim-0012 counts again")
	term.press(down + "X").see("Exclude sim-0011")
	term.press("bot"+enter).see("sim-0011 is excluded", "EXCLUDED: bot")
	term.press("6").await("another answer", func(f frame) bool {
		return f.shows("[Decide]", "price of harm") && !f.shows("Updating") && f.text != before.text
	})
}

func TestAPilotShowsItsTestsAndDecideItsFilter(t *testing.T) {
	t.Parallel()
	thorough.Only(t)
	sh := newShell(t)
	sh.run("init mine")
	sh.run("pilot mine --participants 24 --seed 1")
	term := sh.open("")
	term.see(home, "✓ Design")
	term.press("4").see("[Results]", "Planned tests", "not preregistered", "[trust]")
	term.press("/").see("Keep only")
	term.press(" ").see("[✓] add unfinished")
	term.press(enter+"6").see("[Decide]", "Filtered on Results: add unfinished sessions")
}

func TestTheEditorGetsTheTerminalAndTheScreenComesBack(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run("init mine")
	must(t, os.WriteFile(sh.path("editor.sh"), []byte("test -t 0 && test -t 1 && touch opened\n"), 0o644))
	sh.env = append(sh.env, "EDITOR=/bin/sh editor.sh")
	term := sh.open("")
	term.see(home, "✓ Design")
	term.press("2").see("[Design]", "No mistakes")
	term.press("e").await("the screen after the editor", func(f frame) bool {
		_, after, left := strings.Cut(term.output(), "\x1b[?1049l")
		return left && strings.Contains(after, "Latin square") && f.shows("[Design]", "No mistakes", "Latin square")
	})
	if _, err := os.Stat(sh.path("opened")); err != nil {
		t.Error("the editor had no terminal")
	}
}

func TestConsentNeedsItsWholeTextToHaveBeenInView(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	long := strings.Replace(everyItem, "text: Agree?",
		`text: "`+strings.Repeat(`A paragraph.\n\n`, 12)+`The small print."`, 1)
	must(t, os.WriteFile(sh.path("study.yaml"), []byte(long), 0o644))
	term := sh.open("run . --participant P1")
	term.see("Do you agree")
	term.press("1").see("enter more text")
	term.press("\r").see("The small print.", "enter confirm")
	if rows := sh.export(""); len(rows) != 0 {
		t.Fatal("consent was taken before the end of its text was shown")
	}
	term.press("\r").see("▸ How old")
}

func TestResultsFilterAndTheFitsChecksAndComparison(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	sh := newShell(t)
	sh.run("init mine")
	sh.run("pilot mine --participants 12 --spread 1,0.5,0.5 --seed 1")
	term := sh.open("")
	term.see(home, "SIMULATED")
	if screen := term.press("4").see("[Results]", "comply, harm"); !screen.shows(" 24") {
		t.Errorf("no count of 24 stories:\n%v", screen)
	}
	term.press("/").see("robot = humanoid")
	term.click("robot = humanoid").see("[✓] robot = humanoid")
	term.press("\r").await("half the stories", func(screen frame) bool {
		return screen.shows("Filter: robot = humanoid") && !screen.shows(" 24")
	})

	term.press("f").see("[Fit]", "SD in logits")
	term.press("vv").see("Predicted means", "● observed")
	term.press("vv").find("bootstrap").see("95% boot", "fit 2")
	term.press("c").see("fit 1", "the same ratings")
}
