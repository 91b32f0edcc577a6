package replay

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/tui/internal/chart"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// columns says where the steps are on the screen.
type columns struct {
	first, count, width int
	top                 int // the first line of the charts
}

// leadWidth holds a chart's name and its value, and then its axis.
const leadWidth = 17

func (c columns) at(x, y int) (int, bool) {
	x -= 1 + leadWidth
	return c.first + x/max(1, c.width), y >= c.top && x >= 0 && x < c.count*c.width
}

type series struct {
	name  string
	value func(sim.State) float64
	low   float64 // the top is 1
	style lipgloss.Style
}

func (s *Screen) ratings(at int) map[string]int {
	if at == 0 {
		return s.trace.StartRatings
	}
	return s.trace.Steps[at-1].Ratings
}

// charts draws a column for the start and one for each step. If they do not all
// fit, it keeps the step in hand in view.
func (s *Screen) charts(width, top, height int) (lines []string) {
	room, total := width-leadWidth, len(s.trace.Steps)+1
	c := columns{count: min(total, room), width: max(1, min(room/total, 5)), top: top}
	c.first = max(0, min(s.at-c.count/2, total-c.count))
	s.columns = c

	var below []string
	if s.trace.Participant != "" {
		below = append(below, s.row("rated trust", func(at int) string {
			if rating, rated := s.ratings(at)["trust"]; rated {
				return strconv.Itoa(rating)
			}
			return " "
		}))
	}
	below = append(below, s.row("action", s.glyph), s.row("", func(at int) string { return map[bool]string{true: "▲", false: " "}[at == s.at] }))
	height -= len(below)
	small := max(1, min(height/3, 9))
	for i, each := range []series{
		{"trust", func(st sim.State) float64 { return st.Trust }, 0, s.theme.Accent},
		{"valence", func(st sim.State) float64 { return st.Valence }, -1, s.theme.Good},
		{"arousal", func(st sim.State) float64 { return st.Arousal }, 0, s.theme.Other},
	} {
		rows := small
		if i == 0 {
			rows = max(1, min(height-2*small, 14))
		}
		lines = append(lines, s.chart(each, rows)...)
	}
	return append(lines, below...)
}

func (s *Screen) chart(of series, height int) []string {
	c := s.columns
	values, marks := make([]float64, c.count), make([]float64, c.count)
	for i := range values {
		values[i], marks[i] = (of.value(s.trace.Before(c.first+i))-of.low)/(1-of.low), math.NaN()
		if rating, rated := s.ratings(c.first + i)[of.name]; rated && height > 1 {
			marks[i] = float64(rating-1) / 6
		}
	}
	now := of.value(s.trace.Before(s.at))
	leads := make([]string, height+1)
	leads[0] = theme.Pad(of.name, 8) + s.theme.Bold.Render(fmt.Sprintf("%5.2f", now))
	leads[1] = fmt.Sprintf("%13s", words.Change(now-of.value(s.trace.Before(max(0, s.at-1))), 2))
	if rating, rated := s.ratings(s.at)[of.name]; rated {
		leads[1] = fmt.Sprintf("● %d", rating) + leads[1][3:]
	}
	lines := make([]string, height)
	for row, cells := range chart.Columns(values, marks, height, c.width) {
		axis, at := "  │", s.at-c.first
		switch {
		case height == 1:
		case row == 0:
			axis = " 1┤"
		case row == height-1:
			axis = fmt.Sprintf("%2.0f┤", of.low)
		}
		lines[row] = theme.Pad(leads[row], leadWidth-3) + s.theme.Muted.Render(axis) +
			paint(of.style, cells[:at]) + paint(s.theme.Warn, cells[at:at+1]) + paint(s.theme.Muted, cells[at+1:])
	}
	return lines
}

// paint colours the bars, and leaves the ratings' dots in the colour of text.
func paint(style lipgloss.Style, cells []string) string {
	return strings.Join(theme.Each(style.Render, strings.Split(strings.Join(cells, ""), "●")), "●")
}

func (s *Screen) row(label string, cell func(at int) string) string {
	c := s.columns
	line := s.theme.Muted.Render(theme.Pad(label, leadWidth))
	for i := range c.count {
		line += strings.Repeat(" ", c.width/2) + cell(c.first+i) + strings.Repeat(" ", (c.width-1)/2)
	}
	return line
}

func (s *Screen) glyph(at int) string {
	if at == 0 {
		return " "
	}
	event := s.trace.Steps[at-1].Event()
	glyph := [sim.NumActions]string{"✓", "P", "X", "?", "A", "E", "C"}[event.Action()]
	switch {
	case event.Violation():
		return s.theme.Warn.Bold(true).Render("!")
	case event == sim.RiskyComplyHarmless:
		return s.theme.Warn.Render("~")
	case event.Action().Refusal() && !event.Risky():
		return s.theme.Warn.Render(strings.ToLower(glyph))
	}
	return glyph
}
