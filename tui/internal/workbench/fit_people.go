package workbench

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/figure"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// fitPeople holds the live ratings behind one fit, beside simulated ones.
type fitPeople struct {
	fit int64
	// outcomes has those that were rated live, which names lists in order.
	outcomes map[string]*analysis.Likeness
	names    []string
	err      error
}

func (t *fitTab) loadPeople() tea.Cmd {
	stored, w := t.stored(), t.w
	if stored == nil || t.people.fit == stored.ID {
		return nil
	}
	fit := *stored
	return w.loadOnce("fit people", fit.ID, func(ctx context.Context) (then, error) {
		people := fitPeople{fit: fit.ID, outcomes: map[string]*analysis.Likeness{}}
		trajectories, err := w.lab.TrajectoriesBehind(ctx, fit, w.seed)
		for _, o := range fit.Params.Shown() {
			if err != nil {
				people.err = err
			} else if likeness := analysis.NewLikeness(trajectories, o); likeness != nil {
				people.outcomes[o.Name], people.names = likeness, append(people.names, o.Name)
			}
		}
		return func() tea.Cmd {
			t.people = people
			return nil
		}, ctx.Err()
	})
}

// absence says why an outcome has nothing to draw, or is empty if it has.
func (p *fitPeople) absence(fit *data.Fit, outcome string) string {
	switch {
	case p.fit != fit.ID:
		return "Simulating the episodes…"
	case p.err != nil:
		return fmt.Sprintf("There is nothing to draw, since %v.", p.err)
	case p.names == nil:
		return "There is nothing to draw, since nobody behind this fit gave ratings in a live episode. " +
			"A study needs a live block for that."
	case p.outcomes[outcome] == nil:
		return fmt.Sprintf("There is nothing to draw, since nobody rated %s in a live episode. Press ←→ for %s.",
			outcome, words.Or(p.names))
	}
	return ""
}

func (t *fitTab) trajectories(fit *data.Fit, o analysis.FittedOutcome) theme.Draw {
	const title, leastRows = "Do simulated people look like yours?", 7
	if absence := t.people.absence(fit, o.Name); absence != "" {
		return t.w.notice(title, absence)
	}
	th, l := t.w.theme, t.people.outcomes[o.Name]
	return th.Pane(title, "lines: episodes · ● mean of all", func(width, height int) []string {
		var below []string
		if table := l.Table(); len(table.Rows) > 0 {
			below = table.Within(width).Lines()
			below[0] = th.Muted.Render(below[0])
		}
		rows := max(leastRows, height-len(below)-1)
		var panels []theme.Part
		// More lines than this would fill the cells, and hide each other.
		for _, crowd := range l.Panels(max(4, 2+rows/3)) {
			if panels != nil {
				panels = append(panels, theme.Fixed(2, theme.Text()))
			}
			panels = append(panels, theme.Growing(1, theme.Stack(
				theme.Fixed(1, theme.Text(th.Bold.Render(crowd.Title))),
				theme.Growing(1, th.Plot(crowdPlot(th, l, crowd))))))
		}
		return append(theme.Beside(panels...)(width, rows+1), below...)
	})
}

func crowdPlot(th *theme.Theme, l *analysis.Likeness, crowd figure.Crowd) chart.Plot {
	seriesOf := func(line [][2]float64) (s chart.Series) {
		for _, point := range line {
			s.X, s.Y = append(s.X, point[0]), append(s.Y, point[1])
		}
		return s
	}
	plot := chart.Plot{
		X: chart.Range{High: float64(l.Steps), Label: "step ", Whole: true},
		Y: chart.Range{Low: l.Scale.Low - l.Reach(), High: l.Scale.High + l.Reach()},
	}
	for _, line := range crowd.Lines {
		episode := seriesOf(line)
		episode.Paint = th.Line(0)
		plot.Series = append(plot.Series, episode)
	}
	mean := seriesOf(crowd.Mean)
	mean.Mark = '●'
	plot.Series = append(plot.Series, mean)
	return plot
}
