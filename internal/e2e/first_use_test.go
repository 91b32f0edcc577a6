//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/demur-lab/demur/internal/serve/servetest"
)

const editedStudy = `format: 1
name: mine
title: Refusals
enrolment: {per_cell: 24}
blocks:
  - {type: consent, text: Agree?}
  - type: vignettes
    conditions: [risky_refuse_plain, risky_refuse_empathic, risky_comply_harm, safe_comply]
    trials: 8
    items: [trust]
  - {type: debrief, text: The end.}
analyses:
  - {name: main, formula: trust ~ event, family: gaussian}
`

var (
	siteOnShow = regexp.MustCompile(`http://(127\.0\.0\.1|localhost):\d+/`)
	empathy    = regexp.MustCompile(`(?i)I (can see|understand|know) `)
)

// browse takes a served study as someone who likes empathy. It stops before the page with that number, if there is one.
func browse(t *testing.T, site string, person, pages int) error {
	browser, random := servetest.NewBrowser(site), rand.New(rand.NewPCG(uint64(person), 28))
	defer browser.CloseIdleConnections()
	page, err := browser.Get(t.Context(), "")
	for ; err == nil && pages > 0 && page.Form().Has("page"); pages-- {
		form := page.Form()
		for _, item := range form["asked"] {
			answer := 2 + random.IntN(3)
			if item == "consent" {
				answer = 1
			} else if empathy.MatchString(page.HTML) {
				answer += 3
			}
			form.Set("a."+item, strconv.Itoa(answer))
		}
		if page, err = browser.Post(t.Context(), "", form); err == nil && page.Status >= 400 {
			err = fmt.Errorf("status %d: %s", page.Status, page.HTML)
		}
	}
	return err
}

// serveTo starts the server from the workbench, and sends people through it.
func serveTo(t *testing.T, term *terminal, people int) (site string) {
	t.Helper()
	term.press("s").fill("Who can reach it", "", "The port for browsers", ctrlU+"0", "The port for terminals", "")
	site = siteOnShow.FindString(term.see("[Collect]", "http://", "stop serving").text)
	failures := make([]error, people)
	var crowd sync.WaitGroup
	for person := range people {
		crowd.Go(func() { failures[person] = browse(t, site, person, 100) })
	}
	crowd.Wait()
	must(t, errors.Join(failures...))
	return site
}

func TestAStudyGoesRoundTheLoopByKeysAlone(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	must(t, os.WriteFile(sh.path("edited.txt"), []byte(editedStudy), 0o644))
	sh.env = append(sh.env, "EDITOR=/bin/cp edited.txt")
	term := sh.open("--seed 1")
	term.see(home, emptyHome)

	term.press("n").fill("Its name", "mine", "Start from", "").see("[Design]", "No mistakes", "$ demur init mine")
	term.press("e").see("No mistakes", "4 conditions")
	term.press("1").see(home, "● Size")
	term.press(enter).fill("The outcome", "", "The two", "", "The smallest", "2", "How exactly", "").
		see("How many people", "power, %", "$ demur power mine")
	term.press("1").see(home, "enter pilot")
	term.press(enter).see("simulated participants have completed", "● Lock")
	term.press(enter).see("Preregistration", "Lock mine as version 1")
	term.press("y").see("Locked version 1")

	site := serveTo(t, term, 23)
	must(t, browse(t, site, 23, 3))
	term.see("23 of 24 usable sessions, and 1 under way")
	term.press("q").see("1 participant under way", "Quit?")
	term.press(enter).see("stop serving")
	term.press("s").see("Stop?")
	term.press("y").see("The server has stopped")

	term.press("6").see("[Decide]", "Go with an empathic refusal", "price of harm")
	term.press("+").see("--weights harm=")
	term.press("r").see("Wrote report-mine.html")
	term.press("N").see(home, "mine-next", "✓ Design")
	serveTo(t, term, 8)
	term.see("8 of")
	term.press("V").see("The earlier fit, on these people", "On 8 new participants", "trust empathic plain")
	term.press("r").see("Wrote report-mine-next.html")
	term.press("q").see("Quit?")
	term.press("y").exitsCleanly()

	if sessions := sh.export("--study mine").sessions(); len(sessions) != 24 {
		t.Errorf("exported %d sessions, want 23 and the unfinished one", len(sessions))
	}
	report, err := os.ReadFile(sh.path("report-mine.html"))
	if err != nil || !strings.Contains(string(report), "empath") || strings.Contains(string(report), "NOT PEOPLE") {
		t.Errorf("the report is not of the people's ratings (%v)", err)
	}
}
