package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/plaintext"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

type studyTab struct {
	w       *Screen
	names   []string
	chosen  int
	stopped []data.Participant
	cursor  int
}

func newStudyTab(w *Screen) *studyTab {
	names := study.Bundled()
	return &studyTab{w: w, names: names, chosen: slices.Index(names, "refusal")}
}

func (t *studyTab) title() string { return "Study" }

func (t *studyTab) open() tea.Cmd {
	name := t.names[t.chosen]
	t.stopped, t.cursor = nil, 0
	return t.w.load("study", func(ctx context.Context) (then, error) {
		var people []data.Participant
		store, err := t.w.lab.Store(ctx)
		if err == nil {
			people, err = store.Participants(ctx, data.Selection{Sources: []study.Source{study.Human}, Studies: []string{name}})
		}
		if errors.Is(err, lab.ErrNoStore) || errors.Is(err, data.ErrNotFound) {
			err = nil
		}
		return func() tea.Cmd {
			t.stopped = slices.DeleteFunc(people, func(p data.Participant) bool { return p.Status == study.Completed })
			return nil
		}, err
	})
}

func (t *studyTab) keys() []theme.Key {
	return []theme.Key{
		{Keys: "←→", Short: "study", Long: "Choose a study."},
		{Keys: "enter", Short: "go", Long: "Take the study, pilot it, or resume a session."},
	}
}

func (t *studyTab) press(key string) tea.Cmd {
	switch by := horizontal(key); {
	case by != 0:
		t.chosen = step(t.chosen, by, len(t.names))
		return t.open()
	case key != "enter":
		t.cursor = within(t.cursor+vertical(key), 2+len(t.stopped))
		return nil
	case t.cursor == 0:
		return t.w.takeStudy(t.names[t.chosen])
	case t.cursor == 1:
		return t.w.pilot(t.names[t.chosen])
	}
	return t.w.resume(t.stopped[t.cursor-2].Session)
}

func (t *studyTab) click(int) tea.Cmd { return nil }

func (t *studyTab) view(width, height int) []string {
	rows := []string{t.w.row("Take the study", t.cursor == 0), t.w.row("Fill in a simulated pilot", t.cursor == 1)}
	for i, p := range t.stopped {
		rows = append(rows, t.w.row(plaintext.Line(fmt.Sprintf("Resume %s after page %d", p.Name(), p.Pages)), t.cursor == i+2))
	}
	return append([]string{t.w.choices(t.names, t.chosen, width), ""}, theme.Window(rows, t.cursor, height-2)...)
}
