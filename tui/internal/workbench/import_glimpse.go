package workbench

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data/survey"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/table"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// glimpse is the top left corner of a file, or why that could not be read.
type glimpse struct {
	path    string
	rows    []string
	problem error
}

func (t *importTab) loadGlimpse() tea.Cmd {
	if len(t.files) == 0 {
		return nil
	}
	g := glimpse{path: t.files[t.cursor]}
	return t.w.loadOnce("glimpse", g.path, func(ctx context.Context) (then, error) {
		g.rows, g.problem = firstRows(g.path)
		return do(func() { t.glimpse = g }), ctx.Err()
	})
}

func firstRows(path string) ([]string, error) {
	const mostRows, mostColumns, longestCell = 60, 40, 18
	file, err := table.Open(path, table.Options{})
	if err != nil {
		return nil, err
	}
	brief := func(text string) string { return survey.Abridge(plaintext.Line(text), longestCell) }
	var headings []string
	for _, name := range file.Columns()[:min(len(file.Columns()), mostColumns)] {
		headings = append(headings, " "+brief(name)) // a leading > would align the column
	}
	corner, sample := document.NewTable(headings...), file.Sample()
	for _, row := range sample[:min(len(sample), mostRows)] {
		cells := make([]any, len(headings))
		for column := range cells {
			cells[column] = " " + brief(row.Text(column))
		}
		corner.Add(cells...)
	}
	return corner.Lines(), file.Close()
}

func (g *glimpse) lines(th *theme.Theme, path string) theme.Draw {
	switch {
	case g.path != path:
		return theme.Prose("Reading…")
	case g.problem != nil:
		return theme.Prose(words.Capital(g.problem.Error()) + ".")
	}
	return theme.Text(append([]string{th.Muted.Render(g.rows[0])}, g.rows[1:]...)...)
}
