package workbench

import (
	"context"
	"fmt"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/review"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// draft is the preregistration that the version with that hash has, or would have.
type draft struct {
	hash, note, text string
	warnings         []string

	// wrapped is the text at the width that it was last drawn in.
	wrapped []string
	width   int
}

func (d *draft) lines(th *theme.Theme, hash string, width int) []string {
	if d.hash != hash {
		return []string{"Rehearsing the planned analyses…"}
	}
	if d.width != width {
		d.width, d.wrapped = width, append(th.Warnings(width, d.warnings...), th.Markdown(d.text, width)...)
	}
	return d.wrapped
}

// loadDraft shows the saved file, if the study is locked and has one. Next may be nil.
func (w *Screen) loadDraft(s *study.Study, next func()) tea.Cmd {
	ref, version := w.inHand().ref, w.shelf.detail.version
	return w.load("preregistration", func(ctx context.Context) (then, error) {
		d := draft{hash: s.Hash(), note: lab.PreregistrationPath(ref, s, version.Version)}
		saved, _ := os.ReadFile(d.note) // there may be none
		d.text = string(saved)
		if !version.Locked || !strings.Contains(d.text, s.Hash()) {
			lock, err := w.lab.DraftLock(ctx, s)
			if err != nil {
				return nil, err
			}
			design, err := review.Describe(s)
			if err != nil {
				return nil, err
			}
			var text strings.Builder
			_ = design.Preregistration(&text, lock) // a builder takes any write
			d.text, d.note, d.warnings = text.String(), "as it would be written now", lock.Warnings
		}
		return do(func() {
			w.design.draft = d
			if next != nil {
				next()
			}
		}), nil
	})
}

// askToLock asks only once the preregistration is in view.
func (w *Screen) askToLock(s *study.Study) tea.Cmd {
	ref, version, design := w.inHand().ref, w.shelf.detail.version, w.shelf.detail.design
	w.current, w.design.showing, w.design.scroll = w.design, viewPreregistration, 0
	if version.Locked {
		w.say(fmt.Sprintf("Version %d is already locked.", version.Version))
		return w.loadDraft(s, nil)
	}
	lock := func(ctx context.Context, _ work.Progress) (then, error) {
		lock, err := w.lab.Lock(ctx, s)
		if err != nil {
			return nil, err
		}
		path := lab.PreregistrationPath(ref, s, lock.Version)
		if _, err := lab.KeepPreregistration(path, design, lock); err != nil {
			return nil, fmt.Errorf("version %d is locked, but %w", lock.Version, err)
		}
		return func() tea.Cmd {
			w.say(fmt.Sprintf("Locked version %d, and wrote %s. Press s to serve it.", lock.Version, path))
			w.design.draft = draft{}
			return w.refresh()
		}, nil
	}
	return w.loadDraft(s, func() {
		if w.current != w.design || w.design.showing != viewPreregistration || w.form != nil || w.child != nil ||
			w.shelf.detail.hash != s.Hash() {
			return // the user has moved on
		}
		text := fmt.Sprintf("Lock %s as version %d, with this preregistration? A later edit makes a new version.",
			s.Name(), version.Version)
		if w.target() == 0 {
			text += " It has NO TARGET: set per_cell under enrolment first, if you want one."
		}
		w.confirm("lock", text+" ↑↓ scroll.", func() tea.Cmd { return w.start("Locking", lock) })
	})
}
