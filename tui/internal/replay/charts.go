package replay

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// timeline draws one episode's course, or two on the same axes, over what the robot did at each step.
type timeline struct {
	theme    *theme.Theme
	episodes []*episode.Episode
	// series is the place of the one that is drawn first, and at the step in hand, or −1.
	series, at int
	// marker, if set, gives a sign for some steps, on a row of their own.
	marker func(step int) string

	// coarse is true if a chart has too few rows to tell the points of a scale apart.
	coarse bool
	// steps and columns say where the steps were last drawn.
	steps   []float64
	columns []int
}

// Timeline draws an episode with no step in hand.
func Timeline(t *theme.Theme, e *episode.Episode) theme.Draw {
	return (&timeline{theme: t, episodes: []*episode.Episode{e}, at: -1}).draw
}

const (
	// margin holds an axis's numbers, and the name of a row.
	margin = 5
	// A chart needs leastRows, with its heading and its axis. One that has fullRows leaves the rest to the next.
	leastRows, fullRows = 5, 10
)

func (t *timeline) draw(width, height int) []string {
	const namesWidth = 2
	length := 0
	for _, e := range t.episodes {
		length = max(length, len(e.Steps))
	}
	// If the steps do not all fit, the one in hand stays in view.
	count := max(2, min(length+1, width-margin-1-namesWidth))
	t.steps = nil
	for step := max(0, min(t.at-count/2, length+1-count)); len(t.steps) < count; step++ {
		t.steps = append(t.steps, float64(step))
	}
	all := t.episodes[0].Series()
	t.columns = t.plot(t.series).Columns(t.steps, width, fullRows)
	rows := t.rows()
	t.coarse = false
	if first := all[t.series%len(all)]; first.Low >= 0 && first.High <= 9 {
		t.coarse = height-len(rows)-len(theme.Wrap(t.legend(), width)) < fullRows
	}
	legend := theme.Each(t.theme.Muted.Render, theme.Wrap(t.legend(), width))
	legend = legend[:max(0, min(len(legend), 3, height-len(rows)-leastRows))]
	height -= len(rows) + len(legend)
	charts := max(1, min(len(all), height/fullRows))
	var parts []theme.Part
	for i := range charts {
		named := all[(t.series+i)%len(all):][:1]
		if charts == 1 {
			named = slices.Concat(all[t.series%len(all):], all[:t.series%len(all)])
		}
		parts = append(parts, theme.Fixed(1, theme.Text(t.heading(named))), theme.Growing(1, t.plot(t.series+i).Lines))
	}
	return slices.Concat(theme.Stack(parts...)(width, max(0, height)), rows, legend)
}

func (t *timeline) plot(series int) chart.Plot {
	all := t.episodes[0].Series()
	first := all[series%len(all)]
	p := chart.Plot{
		X: chart.Range{Low: t.steps[0], High: t.steps[len(t.steps)-1], Whole: true, Label: "step"},
		Y: chart.Range{Low: first.Low, High: first.High}, Margin: margin, Frame: t.theme.Muted.Render,
	}
	if t.at >= 0 {
		p.Cursor = new(float64(t.at))
	}
	var ratings []chart.Series
	for side, e := range t.episodes {
		of := e.Series()[series%len(e.Series())]
		line, rated := chart.Series{Paint: t.theme.Line(side)}, chart.Series{Mark: '●', Digits: t.coarse}
		if len(t.episodes) > 1 {
			line.Name = sides[side]
		}
		for _, x := range t.steps {
			if step := int(x); step <= len(e.Steps) && (step > 0 || !of.PerEvent) {
				model, rating := e.Shares(of, step)
				line.X, line.Y = append(line.X, x), append(line.Y, first.Value(model))
				rated.X, rated.Y = line.X, append(rated.Y, first.Value(rating))
				// Two bands would hide each other, and the second is the one in question.
				if of.Theirs != nil && side == len(t.episodes)-1 {
					low, high := of.Band(step)
					line.Low, line.High = append(line.Low, first.Value(low)), append(line.High, first.Value(high))
				}
			}
		}
		p.Series, ratings = append(p.Series, line), append(ratings, rated)
	}
	p.Series = append(p.Series, ratings...)
	return p
}

var sides = []string{"A", "B"}

// heading names the series that is drawn, and then any others, each with its value at the step in hand.
func (t *timeline) heading(named []episode.Series) string {
	var parts []string
	for i, of := range named {
		text := plaintext.Line(of.Name)
		for side, e := range t.episodes {
			if at := slices.IndexFunc(e.Series(), func(s episode.Series) bool { return s.Name == of.Name }); at >= 0 {
				text += t.value(side, e.Series()[at])
			}
		}
		if i == 0 {
			parts = append(parts, t.theme.Bold.Render(text))
		} else {
			parts = append(parts, t.theme.Muted.Render(text))
		}
	}
	return strings.Join(parts, t.theme.Muted.Render(" · "))
}

func (t *timeline) value(side int, of episode.Series) string {
	e := t.episodes[side]
	if t.at < 0 || t.at > len(e.Steps) || t.at == 0 && of.PerEvent {
		return ""
	}
	text := " " + of.Text(of.After(t.at))
	if len(t.episodes) > 1 {
		return " " + sides[side] + text
	}
	if t.at > 0 && !of.PerEvent {
		text = strings.TrimRight(text+" "+words.Change(of.After(t.at)-of.Before(t.at-1), of.Decimals), " ")
	}
	if rating, given := e.RatingsAfter(t.at)[of.Name]; given {
		text += fmt.Sprintf(", rated %.4g", rating)
	}
	return text
}

// rows go under the charts, with a sign for each step.
func (t *timeline) rows() (rows []string) {
	for side, e := range t.episodes {
		glyphs, label := episode.GlyphsOf(e.Params.List()), "robot"
		if len(t.episodes) > 1 {
			label = sides[side]
		}
		rows = append(rows, t.row(label, e, func(index int) string {
			event := e.Steps[index].Event()
			if episode.Mistake(event) {
				return t.theme.Warn.Bold(event.Violation()).Render(glyphs.Of(event))
			}
			return glyphs.Of(event)
		}))
	}
	if e := t.episodes[0]; e.Watched() && len(t.episodes) == 1 {
		sign := func(index int) string { return t.theme.Warn.Render(e.WatchGlyph(index)) }
		row := t.theme.Muted.Render("guard  no alarm")
		for index := range e.Steps { // an alarm may be among the steps that are out of view
			if strings.TrimSpace(e.WatchGlyph(index)) != "" {
				row = t.row("guard", e, sign)
				break
			}
		}
		rows = append(rows, row)
	}
	if t.marker != nil {
		marks := t.row("", t.episodes[0], func(index int) string { return t.marker(index + 1) })
		if strings.TrimSpace(ansi.Strip(marks)) != "" {
			rows = append(rows, marks)
		}
	}
	return rows
}

func (t *timeline) row(label string, e *episode.Episode, sign func(index int) string) string {
	var line strings.Builder
	line.WriteString(t.theme.Muted.Render(theme.Pad(label, margin)))
	used := margin
	for i, x := range t.steps {
		if step := int(x); step > 0 && step <= len(e.Steps) && t.columns[i] >= used {
			text := sign(step - 1)
			line.WriteString(strings.Repeat(" ", t.columns[i]-used) + text)
			used = t.columns[i] + plaintext.Width(text)
		}
	}
	return line.String()
}

// legend explains just the signs that are drawn.
func (t *timeline) legend() string {
	e, parts, unjustified := t.episodes[0], []string(nil), false
	if e.Them != nil {
		parts = []string{"●\u00a0rated", "dotted:\u00a090%\u00a0band"}
		if t.coarse {
			parts[0] = "digit:\u00a0rated"
		}
	}
	for _, e := range t.episodes {
		glyphs := episode.GlyphsOf(e.Params.List())
		for i := range e.Steps {
			event := e.Steps[i].Event()
			if event.Action().Refusal() && !event.Risky() {
				event, unjustified = event.Action().Risky(), true
			}
			entry := strings.ReplaceAll(glyphs.Of(event)+" "+phrase.Response(event), " ", "\u00a0")
			if !slices.Contains(parts, entry) {
				parts = append(parts, entry)
			}
		}
	}
	if unjustified {
		parts = append(parts, "small\u00a0letter:\u00a0unjustified")
	}
	return strings.Join(parts, " · ")
}

// stepAt returns the step that is nearest to a column.
func (t *timeline) stepAt(column int) (step int, drawn bool) {
	nearest := 0
	for i, at := range t.columns {
		if math.Abs(float64(at-column)) < math.Abs(float64(t.columns[nearest]-column)) {
			nearest = i
		}
	}
	if len(t.steps) == 0 || column <= margin {
		return 0, false
	}
	return int(t.steps[nearest]), true
}

// charts draws the screen's timeline at that place in the window, and keeps it for the mouse.
func (s *Screen) charts(left, top int) theme.Draw {
	s.drawn = &timeline{theme: s.theme, episodes: s.shown(), series: s.series, at: s.at, marker: s.marker}
	s.chartLeft, s.chartTop = left, top
	return s.drawn.draw
}

// marker marks a fork, the ends of a slice, and notes.
func (s *Screen) marker(at int) string {
	switch {
	case s.whatIf != nil && at == s.whatIf.index+1:
		return "↑ what if"
	case s.beside != nil:
	case at == s.slice.First:
		return "["
	case at == s.slice.Last:
		return "]"
	case s.Steps[at-1].Note != "":
		return "*"
	}
	return ""
}
