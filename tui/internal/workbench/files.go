package workbench

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"github.com/demur-lab/demur/data/export"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/atomicfile"
	"github.com/demur-lab/demur/internal/kit/provenance"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/internal/report"
	"github.com/demur-lab/demur/study"
)

// fileStem names a file that is made from a dataset.
func fileStem(kind string, d analysis.Dataset) string {
	name := kind + "-" + study.NameFrom(d.Study)
	if d.Made != "" {
		name += "-" + string(d.Made)
	}
	return name
}

// fileCommand leaves the filter out, since a report or an export is of a whole study.
func (w *Screen) fileCommand(name string, d analysis.Dataset, path string) string {
	args := append(strings.Fields(name), "--study", cmp.Or(d.Study, "NAME"), "--out", path)
	if d.Made != "" {
		args = append(args, "--source", string(d.Made))
	}
	return w.command(args...)
}

func (w *Screen) reportPath() string { return fileStem("report", w.dataset) + ".html" }

func (w *Screen) report() tea.Cmd {
	paths, err := report.PathsFor(w.reportPath())
	if err != nil {
		w.refuse(err.Error())
		return nil
	}
	request := report.Request{Selection: w.dataset.Sample().Selection, Seed: 1, Version: provenance.Build()}
	return w.start("Writing the report", func(ctx context.Context, progress work.Progress) (then, error) {
		request.Progress = progress
		r, err := report.Build(ctx, w.lab, request)
		if err == nil {
			_, err = r.Save(ctx, paths, false)
		}
		return do(func() {
			w.say(fmt.Sprintf("Wrote %s, to open in a browser. Its figures, tables and data are in %s.", paths.HTML,
				paths.Folder))
		}), err
	})
}

func (w *Screen) askToExport() tea.Cmd {
	const forSharing = "others"
	dataset, format, readers := w.dataset, export.Workbook, ""
	return w.ask("Export "+describe(dataset), func() tea.Cmd {
		request := export.Request{Selection: dataset.Sample().Selection, Format: format}
		command, stem := "export", fileStem("ratings", dataset)
		if readers == forSharing {
			request.Anonymise, command, stem = true, "export --anonymise", stem+"-anonymised"
		}
		path := stem + "." + format
		if !atomicfile.Holds(path) {
			w.repeat = w.fileCommand(command, dataset, path)
			return w.export(request, path)
		}
		// The user has not named this file, and may have worked in it.
		request.Force, w.repeat = true, w.fileCommand(command+" --force", dataset, path)
		w.confirm("replace", path+" is already there. Replace it?", func() tea.Cmd { return w.export(request, path) })
		return nil
	},
		huh.NewSelect[string]().Title("The file").Value(&format).Options(
			huh.NewOption("A workbook of the ratings, episodes and fits, with a codebook", export.Workbook),
			huh.NewOption("A CSV table of the ratings", export.CSV)).
			Description("Unfinished and excluded sessions are in it, and are marked."),
		huh.NewSelect[string]().Title("Who will see it").Value(&readers).Options(
			huh.NewOption("Only the lab: keep everything", ""),
			huh.NewOption("Others: leave out ids, clock times and free text", forSharing)))
}

func (w *Screen) export(request export.Request, path string) tea.Cmd {
	return w.start("Exporting", func(ctx context.Context, _ work.Progress) (then, error) {
		store, err := w.lab.Store(ctx)
		if err != nil {
			return nil, err
		}
		summary, err := export.Save(ctx, store, request, path)
		message := fmt.Sprintf("Wrote %s to %s.", words.Count(summary.Rows, "row"), path)
		if request.Anonymise {
			message += " " + summary.LeftOut()
		}
		return do(func() { w.say(message) }), err
	})
}
