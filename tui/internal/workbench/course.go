package workbench

import (
	"slices"

	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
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
	title, whose := "Simulated "+title, ""
	if at := slices.IndexFunc(lines, func(s chart.Series) bool { return s.Low != nil }); at >= 0 && len(lines) > 1 {
		whose = ", with " + lines[at].Name
	}
	return func(width, height int) []string {
		legend := "dotted: 8 in 10"
		for _, more := range []string{" people", whose} {
			if plaintext.Width(title+legend+more)+theme.Border+2 > width {
				break
			}
			legend += more
		}
		return w.theme.Pane(title, legend, w.theme.Plot(plot))(width, height)
	}
}
