package workbench

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/analysis/recommend"
	"github.com/demur-lab/demur/internal/kit/atomicfile"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

// nextSuffix ends the name of the folder of a study that confirms another.
const nextSuffix = "-next"

func (w *Screen) nextFolder() string { return study.NameFrom(w.dataset.Study) + nextSuffix }

// writeNext writes the study at the price of harm that the dial has, and puts it in hand.
func (t *decideTab) writeNext() tea.Cmd {
	w, folder, next := t.w, t.w.nextFolder(), answer{asked: t.question()}
	request := recommend.Request{
		FitRequest: lab.FitRequest{Sample: w.results.sample()}, Draws: recommend.UsualDraws, Seed: 1,
	}
	w.repeat = t.command("--out", folder)
	if t.price != nil {
		request.Weights = []sim.Term{{Name: "harm", Value: *t.price}}
		w.repeat = t.command("--out", folder, "--weights", fmt.Sprint("harm=", *t.price))
	}
	return w.start("Writing the next study", func(ctx context.Context, _ work.Progress) (then, error) {
		if err := next.work(ctx, w.lab, request); err != nil {
			return nil, err
		}
		studies, err := next.advice.NextStudies(folder)
		if err != nil {
			return nil, err
		}
		var written []string
		for _, s := range studies {
			if path := s.InTheWay(); path != "" {
				return nil, atomicfile.CheckOverwrite(path)
			}
			written = append(written, fmt.Sprintf("Wrote %s, for %d people. %s", s.Name, s.Participants, s.SizeNote))
		}
		for _, s := range studies {
			if err := s.Write(); err != nil {
				return nil, err
			}
		}
		return func() tea.Cmd {
			w.current = w.home
			w.say(strings.Join(written, " ") + " Press e to put in your own consent text.")
			return w.choose(filepath.Join(studies[0].Folder, study.FileName), nil)
		}, nil
	})
}
