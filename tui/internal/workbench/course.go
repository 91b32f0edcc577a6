package workbench

import (
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/sim/run"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// courseLine is the mean of simulated people's ratings over an episode, within their range if it is banded.
func courseLine(name string, c run.Course, paint chart.Paint, banded bool) chart.Series {
	line := chart.Series{Name: name, Y: c.Mean, Paint: paint}
	if banded {
		line.Low, line.High = c.Low, c.High
	}
	return line
}

func (w *Screen) coursePane(title string, y chart.Range, lines ...chart.Series) theme.Draw {
	plot := chart.Plot{X: chart.Range{Whole: true, Label: "commands"}, Y: y, Series: lines}
	legend := "dotted: 8 in 10"
	if w.wide {
		legend += " people"
	}
	return w.theme.Pane("Simulated "+title, legend, w.theme.Plot(plot))
}
