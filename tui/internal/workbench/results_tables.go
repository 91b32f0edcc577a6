package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// tables draws the one in hand, and in a large window the next ones beside it.
func (t *resultsTab) tables(large bool) theme.Draw {
	th := t.w.theme
	isItem := func(c *analysis.Confusion) bool { return c.Item == t.item }
	if at := slices.IndexFunc(t.results.Confusions, isItem); at >= 0 {
		return th.Pane(t.item, t.results.String(), th.Scrolling(&t.scroll, func(width int) []string {
			return t.results.Confusions[at].Table().Within(width).Lines()
		}))
	}
	all := t.breakdowns[t.item]
	t.breakdown %= len(all)
	b := all[t.breakdown]
	main := t.table(b, fmt.Sprintf("%d of %d · %s", t.breakdown+1, len(all), words.Count(t.results.Participants,
		"participant")), &t.scroll)
	if large {
		main = t.columns(main, slices.Concat(all[t.breakdown:], all[:t.breakdown]))
	}
	return t.w.headed(b.Finding(), main)
}

// columns adds each further table to the shorter of two columns, and draws one by step as a line.
func (t *resultsTab) columns(first theme.Draw, all []*analysis.Breakdown) theme.Draw {
	const frame, plotRows = 3, 12
	th := t.w.theme
	return func(width, height int) []string {
		used := [2]int{len(all[0].Groups) + frame}
		parts := [2][]theme.Part{{theme.Growing(used[0], first)}}
		add := func(rows int, pane theme.Draw) {
			if side := slices.Index(used[:], min(used[0], used[1])); used[side] == 0 || used[side]+rows <= height {
				parts[side], used[side] = append(parts[side], theme.Growing(rows, pane)), used[side]+rows
			}
		}
		for i, b := range all {
			if plot, byStep := courseOf(th, b); byStep {
				add(plotRows, th.Pane(b.Title(), "dotted: 95%", th.Plot(plot)))
			} else if i > 0 {
				add(len(b.Groups)+frame, t.table(b, "", new(int)))
			}
		}
		if parts[1] == nil {
			return first(width, height)
		}
		return theme.Beside(theme.Growing(1, theme.Stack(parts[0]...)),
			theme.Growing(1, theme.Stack(parts[1]...)))(width, height)
	}
}

func (t *resultsTab) table(b *analysis.Breakdown, note string, scroll *int) theme.Draw {
	th := t.w.theme
	return th.Pane(fmt.Sprintf("%s (%s)", b.Title(), b.Range()), note, func(width, height int) []string {
		lines := t.means(b, width)
		return append([]string{th.Muted.Render(lines[0])}, th.Scrolled(lines[1:], scroll, height-1)...)
	})
}

// courseOf draws a table by step as a line.
func courseOf(th *theme.Theme, b *analysis.Breakdown) (plot chart.Plot, byStep bool) {
	line := chart.Series{Paint: th.Line(0)}
	for _, g := range b.Groups {
		at, err := strconv.ParseFloat(g.Levels["step"], 64)
		if err != nil || len(g.Levels) > 1 {
			return plot, false
		}
		line.X, line.Y = append(line.X, at), append(line.Y, g.Mean.Mean)
		line.Low = append(line.Low, *cmp.Or(g.Low, &g.Mean.Mean))
		line.High = append(line.High, *cmp.Or(g.High, &g.Mean.Mean))
	}
	return chart.Plot{
		X: chart.Range{Label: "step", Whole: true}, Y: chart.Range{Low: b.Scale.Low, High: b.Scale.High},
		Series: []chart.Series{line},
	}, len(line.Y) > 1
}

// means returns a heading, and a line for each group with a plot between its labels and its numbers.
func (t *resultsTab) means(b *analysis.Breakdown, width int) []string {
	const leastPlot, mostPlot = 17, 81
	numbers := document.NewTable(">mean", ">95% interval", ">n")
	for _, g := range b.Groups {
		numbers.Add(document.Number(g.Mean.Mean, b.Decimals()), document.Interval(g.Low, g.High, b.Decimals()), g.N)
	}
	right := numbers.Lines()
	room := width - plaintext.Width(right[0]) - 4
	lines, labelWidth := labelLines(b, room-leastPlot)
	plots := t.plots(b, min(room-labelWidth, mostPlot))
	for i := range lines {
		lines[i] = theme.Pad(lines[i], labelWidth) + "  " + plots[i] + "  " + right[i]
	}
	return lines
}

// labelLines lines up the groups' labels under their headings. It shortens the longest until they fit the room.
func labelLines(b *analysis.Breakdown, room int) (lines []string, width int) {
	const shortest = 5
	for longest := room; ; longest-- {
		labels := document.NewTable(b.Headings()...)
		for i := range b.Groups {
			var row []any
			for _, label := range b.Labels(i) {
				row = append(row, withoutMiddle(label.Plain, longest))
			}
			labels.Add(row...)
		}
		lines, width = labels.Lines(), 0
		for _, line := range lines {
			width = max(width, plaintext.Width(line))
		}
		if width <= room || longest <= shortest {
			return lines, min(width, room)
		}
	}
}

// withoutMiddle keeps both ends of a long name, since names often differ only at one.
func withoutMiddle(name string, width int) string {
	length := plaintext.Width(name)
	if length <= width {
		return name
	}
	return plaintext.Cut(name, width-width/2) + ansi.TruncateLeft(name, length-width/2, "")
}

// plots returns a key, and a plot for each group: the shares of a short scale, or else the mean.
func (t *resultsTab) plots(b *analysis.Breakdown, width int) []string {
	th, low, high := t.w.theme, fmt.Sprintf("%.4g", b.Scale.Low), fmt.Sprintf("%.4g", b.Scale.High)
	if !b.Distributed() {
		plots := []string{low + strings.Repeat(" ", max(1, width-len(low+high))) + high}
		for _, g := range b.Groups {
			plot := chart.Point(b.Scale.Unit(g.Mean.Mean), width)
			if g.Low != nil {
				plot = chart.Interval(b.Scale.Unit(*g.Low), b.Scale.Unit(g.Mean.Mean), b.Scale.Unit(*g.High), width)
			}
			plots = append(plots, th.Accent.Render(plot))
		}
		return plots
	}
	bar := func(counts []int, width int) (pad, bar string) {
		pad, below, middle, above := chart.Diverging(counts, width)
		return pad, th.Warn.Render(below) + th.Muted.Render(middle) + th.Accent.Render(above)
	}
	_, key := bar(slices.Repeat([]int{1}, b.Scale.Points), 2*b.Scale.Points)
	key = low + " " + key + " " + high
	if named := "shares of " + key; plaintext.Width(named) <= width {
		key = named
	}
	plots := []string{theme.Centre(key, width)}
	for _, g := range b.Groups {
		pad, shares := bar(g.Counts, width)
		plots = append(plots, theme.Pad(pad+shares, width))
	}
	return plots
}
