package participant

import (
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// zone is a stretch of one line that can be clicked.
type zone struct {
	x, y, width int
	// click is given the column within the zone.
	click func(column int)
}

func (z zone) holds(x, y int) bool { return y == z.y && x >= z.x && x < z.x+z.width }

// panel is lines of one width, with the places in them that can be clicked.
type panel struct {
	width int
	lines []string
	zones []zone
	// focus is the line that must stay in view.
	focus int
	// pinned counts the first lines, which stay in view too.
	pinned int
}

func (p *panel) add(lines ...string) { p.lines = append(p.lines, lines...) }

func plain(text ...string) string { return text[0] }

// wrap adds text from a file or a person, hanging from a lead.
func (p *panel) wrap(lead, text string, render func(...string) string) {
	p.add(theme.Hang(lead, theme.Each(render, theme.Wrap(text, p.width-plaintext.Width(lead))))...)
}

// clickable makes part of the next line to be added clickable.
func (p *panel) clickable(x, width int, click func(column int)) {
	p.zones = append(p.zones, zone{x, len(p.lines), width, click})
}

// place adds as much of another panel as fits in the height: its pinned lines, and
// those round its focus. If some are left out, more draws a line that says so.
func (p *panel) place(other *panel, height int, more func(arrows string) string) {
	if len(other.lines) <= height {
		p.take(other, 0, len(other.lines))
		return
	}
	pinned := max(0, min(other.pinned, height-2))
	height -= pinned
	if more != nil {
		height--
	}
	first := max(pinned, min(other.focus-height/2, len(other.lines)-height))
	p.take(other, 0, pinned)
	p.take(other, first, min(len(other.lines), first+height))
	if more != nil {
		p.add(more(arrows(first > pinned, first+height < len(other.lines))))
	}
}

func (p *panel) take(other *panel, first, end int) {
	for _, z := range other.zones {
		if z.y >= first && z.y < end {
			z.y += len(p.lines) - first
			p.zones = append(p.zones, z)
		}
	}
	if first < end {
		p.add(other.lines[first:end]...)
	}
}

func arrows(up, down bool) string {
	switch {
	case up && down:
		return "↑↓"
	case up:
		return "↑"
	case down:
		return "↓"
	}
	return ""
}
