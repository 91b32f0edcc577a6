package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/participant"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// The views of the Design screen.
const (
	viewDesign          = "Design"
	viewPages           = "Pages"
	viewPower           = "Power"
	viewPreregistration = "Preregistration"
)

var designViews = []string{viewDesign, viewPages, viewPower, viewPreregistration}

// designTab shows the study in hand as its file now has it.
type designTab struct {
	w *Screen
	views
	// page counts through a participant's. It starts at the first story.
	page, scroll int
	paged        string
	sized        *sizing
	draft        draft
	// warnings are those that take a rehearsal, for the version with that hash.
	warnings []string
	checked  string
}

func (t *designTab) title() string { return "Design" }

func (t *designTab) open() tea.Cmd {
	w, e, pages := t.w, t.w.inHand(), t.w.shelf.detail.pages
	if pages == nil {
		return nil
	}
	if t.paged != e.key() {
		t.paged, t.scroll = e.key(), 0
		t.page = max(0, slices.IndexFunc(pages, func(p study.Page) bool {
			return slices.ContainsFunc(p.Body, func(passage study.Passage) bool { return passage.Voice == study.Robot })
		}))
	}
	if t.showing == viewPreregistration && t.draft.hash != e.study.Hash() {
		return w.loadDraft(e.study, nil)
	}
	if t.checked == e.study.Hash() {
		return nil
	}
	return w.loadOnce("design", e.study.Hash(), func(ctx context.Context) (then, error) {
		var warnings []string
		err := w.lab.CheckFiles(ctx, e.study)
		if err == nil {
			warnings, err = w.lab.PlanWarnings(ctx, e.study)
		}
		if err != nil {
			warnings = append(warnings, err.Error())
		}
		return do(func() { t.warnings, t.checked = warnings, e.study.Hash() }), ctx.Err()
	})
}

func (t *designTab) turn() tea.Cmd {
	t.scroll = 0
	return t.open()
}

func (t *designTab) actions() []theme.Action {
	if t.w.inHand().ref == "" {
		return t.w.offer("n", "x")
	}
	return slices.Concat(t.w.offer("e", "z", "p", "L"), []theme.Action{
		t.action(designViews, t.turn), hint("←→", "page", "Turn the participant's pages."), hint("↑↓", "", "Scroll."),
		act("enter", "stories", "Read any story in any condition", t.w.onStudy(t.w.preview)),
	})
}

func (t *designTab) move(key string) tea.Cmd {
	if by := horizontal(key); by != 0 {
		if t.showing != viewPages && !t.w.wide {
			t.showing, by = viewPages, 0
		}
		t.page, t.scroll = within(t.page+by, len(t.w.shelf.detail.pages)), 0
	}
	t.scroll += theme.Vertical(key)
	return nil
}

func (t *designTab) view(width, height int) []string {
	w, e, d := t.w, t.w.inHand(), &t.w.shelf.detail
	switch {
	case e.problem != nil:
		mistakes := strings.Split(e.problem.Error(), "\n")
		pane := w.theme.Pane("Mistakes", e.file, w.theme.Scrolling(&t.scroll, func(width int) []string {
			return w.theme.Warnings(width, mistakes...)
		}))
		return w.headed("The file cannot be used yet. Press e to mend it: this screen follows each save.", pane)(width,
			height)
	case e.name == "" && !w.shelf.loaded:
		return w.notice("Design", "Reading the study…")(width, height)
	case e.name == "":
		return w.notice("Design", "There is no study yet. Press n to start one from a template.")(width, height)
	case e.study == nil:
		return w.notice("Design", e.name+" was imported, so it has ratings but no design.")(width, height)
	case d.design == nil:
		return w.notice("Design", "Reading the study…")(width, height)
	}
	body := t.pane(t.at(designViews), &t.scroll)
	if roomy(width, height) {
		others := slices.DeleteFunc([]string{viewPages, viewPower, viewDesign}, func(name string) bool {
			return name == t.at(designViews)
		})
		var parts []theme.Part
		for i, name := range others[:2] {
			part := theme.Growing(3-i, t.pane(name, new(int)))
			if name == viewPower && t.sizedFor(d.hash) == nil {
				part.Size, part.Grow = 3, 0 // it has one line to say
			}
			parts = append(parts, part)
		}
		body = theme.Beside(theme.Growing(1, body), theme.Growing(1, theme.Stack(parts...)))
	}
	return w.over(&t.views, designViews, d.version.String(), t.turn, body)(width, height)
}

func (t *designTab) pane(view string, scroll *int) theme.Draw {
	th, d := t.w.theme, &t.w.shelf.detail
	switch view {
	case viewPages:
		t.page = within(t.page, len(d.pages))
		return th.Pane("What a participant sees", fmt.Sprintf("page %d of %d", t.page+1, len(d.pages)),
			th.Scrolling(scroll, func(width int) []string { return pageLines(th, d.pages[t.page], width) }))
	case viewPower:
		return t.powerPane(scroll)
	case viewPreregistration:
		return th.Pane("Preregistration", t.draft.note, th.Scrolling(scroll, func(width int) []string {
			return t.draft.lines(th, d.hash, width)
		}))
	}
	const listsShown = 6
	warnings := d.design.Warnings
	if t.checked == d.hash {
		warnings = slices.Concat(warnings, t.warnings)
	}
	title := fmt.Sprintf("No mistakes, and %s", words.Count(len(warnings), "warning"))
	if len(warnings) == 0 {
		title = "No mistakes or warnings"
	}
	return th.Pane(title, d.design.Length(), th.Scrolling(scroll, func(width int) []string {
		return slices.Concat(th.Warnings(width, warnings...), theme.Flow(d.design.Lines(listsShown), width))
	}))
}

func pageLines(th *theme.Theme, page study.Page, width int) []string {
	lines := slices.Concat(theme.Each(th.Bold.Render, theme.Wrap(page.Heading, width)),
		participant.Body(th, page, width))
	for _, item := range page.Items {
		lines = append(lines, theme.Each(th.Muted.Render, theme.Wrap("- "+item.Wording(), width))...)
	}
	return lines
}
