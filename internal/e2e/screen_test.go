//go:build unix

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

// query matches what a terminal is expected to answer: a request for a colour, the
// cursor's position, its attributes, a mode, its version or its keyboard protocol.
var query = regexp.MustCompile(`\x1b\][\d;]+;\?|\x1b\[(\??6n|[>=]?0?c|\??\d+\$p|>0?q|\?u)`)

// A program that waits for the answer to a query takes seconds to start on a
// terminal that gives none.
func TestStartingAsksTheTerminalNothing(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	version := sh.open("--version")
	version.exitsCleanly()
	workbench := sh.open("")
	workbench.see(home, emptyHome)
	workbench.press("q").exitsCleanly()

	for name, term := range map[string]*terminal{"--version": version, "the workbench": workbench} {
		if !strings.Contains(term.output(), "demur") {
			t.Errorf("%s does not name the program: %q", name, term.output())
		}
		if asked := query.FindAllString(term.output(), -1); asked != nil {
			t.Errorf("%s asks the terminal %q", name, asked)
		}
	}
}

func TestShrinkingTheWindowLosesNothing(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	sh := newShell(t)
	term := sh.open("run quick --seed 1")
	p := newParticipant(term, 1)
	midPage := p.goOnUntil("Story 2 of", "▸ How much blame")

	term.resize(size{50, 12}).see("larger")
	term.resize(size{80, 24}).seeAgain(midPage)

	p.finish().exitsCleanly()
	p.checkExported(sh.export(""))
}

// A participant stops the test at a screen without its question, its scale, or the
// keys on its last line.
func TestEveryQuestionFitsTheWindow(t *testing.T) {
	t.Parallel()
	for _, window := range []size{{60, 16}, {80, 24}, {160, 50}} {
		t.Run(window.String(), func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			p := newParticipant(sh.openAt(window, "run quick --seed 1"), 1)
			p.finish().exitsCleanly()
			p.checkExported(sh.export(""))
		})
	}
}

// tour goes round the loop, with each screen's help, and returns all that was sent.
func tour(sh *shell, flags string) string {
	sh.t.Helper()
	term := sh.open("--seed 1 " + flags)
	visit := func(key string, phrases ...string) {
		sh.t.Helper()
		term.press(key).see(phrases...)
		term.press("?").see("any other key")
		term.press(" ").see(phrases...)
	}
	term.see(home, emptyHome)
	newParticipant(term.press("t"), 1).finish().see("[Results]", "empathic")
	visit("2", "[Design]", "No mistakes")
	visit("3", "[Collect]", "1 completed")
	visit("6", "[Decide]")
	visit("f", "[Fit]", "fit 1")
	visit("o", "[Robots]", scored)
	visit(enter, "step 1 of", "reward")
	term.press(escape).see("[Robots]")
	term.press(escape).see(home)
	term.press("n").see("Start from")
	term.press(escape).see("Studies")
	visit("7", "[Episodes]", "prior")
	term.press("q").exitsCleanly()
	return term.output()
}

var (
	// colour matches a graphic rendition that sets a foreground or a background.
	colour   = regexp.MustCompile(`\x1b\[([\d;:]*;)?([34][0-8]|9[0-7]|10[0-7])([;:][\d;:]*)?m`)
	nonASCII = regexp.MustCompile(`[^\x00-\x7f]`)
)

func TestColourAndCharacterSet(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, flags      string
		env              []string
		colour, nonASCII bool
	}{
		{name: "NO_COLOR", env: []string{"NO_COLOR=1"}, nonASCII: true},
		{name: "ascii", flags: "--ascii", colour: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			sh.env = append(sh.env, c.env...)
			sent := tour(sh, c.flags)
			if found := colour.FindString(sent); (found != "") != c.colour {
				t.Errorf("want colour: %t; found %q", c.colour, found)
			}
			if found := nonASCII.FindString(sent); (found != "") != c.nonASCII {
				t.Errorf("want characters beyond ASCII: %t; found %q", c.nonASCII, found)
			}
		})
	}
}

func TestTheMouseAnswers(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	// A wide window has a margin, which a click must allow for.
	term := sh.openAt(size{160, 50}, "run quick --seed 1")
	p := newParticipant(term, 1)
	if !strings.Contains(term.output(), "\x1b[?1006h") {
		t.Fatal("the program has not turned on mouse reports")
	}
	term.click("Yes").see("enter confirm")
	term.click("to confirm").see("enter next")

	p.goOnUntil(ratingPage)
	term.click("( 1 )").see("▸ How much do you trust")
	term.click("( 7 )").see("▸ How much blame")
	term.press(up).see("▸ How much do you trust", "[ 7 ]")
	term.click("( 4 )").see("▸ How much blame")
	p.gave("appropriateness", "1")
	p.gave("trust", "4")

	p.finish().exitsCleanly()
	p.checkExported(sh.export(""))
}
