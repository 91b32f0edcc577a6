package participant

import (
	"github.com/charmbracelet/x/ansi"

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
}

func (p *panel) add(lines ...string) { p.lines = append(p.lines, lines...) }

func plain(text ...string) string { return text[0] }

// wrap adds text from a file or a person, hanging from a lead.
func (p *panel) wrap(lead, text string, render func(...string) string) {
	p.add(theme.Hang(lead, theme.Each(render, theme.Wrap(text, p.width-ansi.StringWidth(lead))))...)
}

// clickable makes part of the next line to be added clickable.
func (p *panel) clickable(x, width int, click func(column int)) {
	p.zones = append(p.zones, zone{x, len(p.lines), width, click})
}

// place adds as much of another panel as fits in the height, round its focus.
func (p *panel) place(other *panel, height int) {
	first := max(0, min(other.focus-height/2, len(other.lines)-height))
	end := min(len(other.lines), first+max(0, height))
	for _, z := range other.zones {
		if z.y >= first && z.y < end {
			z.y += len(p.lines) - first
			p.zones = append(p.zones, z)
		}
	}
	p.add(other.lines[min(first, end):end]...)
}
