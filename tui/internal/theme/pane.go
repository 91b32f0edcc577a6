package theme

import (
	"strings"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// Draw returns the lines for an area. It may give more or fewer than fit, and of any width.
type Draw func(width, height int) []string

// Filled returns exactly that many lines, each exactly that wide.
func (d Draw) Filled(width, height int) []string {
	lines := d.Rows(width, height)
	for i := range lines {
		lines[i] = Pad(lines[i], width)
	}
	return lines
}

// Rows returns exactly that many lines. Their width is left to the caller, since measuring it is slow.
func (d Draw) Rows(width, height int) []string {
	lines := make([]string, max(0, height))
	if width > 0 && height > 0 {
		copy(lines, d(width, height))
	}
	return lines
}

// Text draws lines that need no size.
func Text(lines ...string) Draw { return func(int, int) []string { return lines } }

// Border is how many columns, and half as many rows, a pane's frame and padding take.
const Border = 4

// Pane puts a frame round an area, with a title at its left and a note at its right. The note gives way.
func (t *Theme) Pane(title, note string, inside Draw) Draw {
	return func(width, height int) []string {
		if width <= Border || height <= Border/2 {
			return nil
		}
		title := " " + plaintext.Cut(plaintext.Line(title), width-Border) + " "
		note := " " + plaintext.Line(note) + " "
		gap := width - 2 - plaintext.Width(title)
		if note == "  " || plaintext.Width(note) > gap {
			note = ""
		}
		rule, side := strings.Repeat("─", max(0, gap-plaintext.Width(note))), t.Muted.Render("│")
		lines := []string{t.Muted.Render("╭") + t.Bold.Render(title) + t.Muted.Render(rule+note+"╮")}
		for _, line := range inside.Filled(width-Border, height-Border/2) {
			lines = append(lines, side+" "+line+" "+side)
		}
		return append(lines, t.Muted.Render("╰"+strings.Repeat("─", width-2)+"╯"))
	}
}

// Part is a share of a row or a column. It has Size cells, and Grow shares of what is left over.
type Part struct {
	Size, Grow int
	Draw       Draw
}

// Fixed is a part of that size.
func Fixed(size int, draw Draw) Part { return Part{Size: size, Draw: draw} }

// Growing is a part that takes that many shares of the room that the fixed ones leave.
func Growing(shares int, draw Draw) Part { return Part{Grow: shares, Draw: draw} }

// sizes gives way from the end, if the fixed parts do not fit.
func sizes(parts []Part, room int) []int {
	sizes, shares := make([]int, len(parts)), 0
	for i, part := range parts {
		sizes[i] = max(0, min(part.Size, room))
		room, shares = room-sizes[i], shares+part.Grow
	}
	for i, part := range parts {
		if part.Grow > 0 {
			extra := room * part.Grow / shares
			sizes[i], room, shares = sizes[i]+extra, room-extra, shares-part.Grow
		}
	}
	return sizes
}

// Stack sets parts one above another.
func Stack(parts ...Part) Draw {
	return func(width, height int) (lines []string) {
		for i, size := range sizes(parts, height) {
			lines = append(lines, parts[i].Draw.Rows(width, size)...)
		}
		return lines
	}
}

// Beside sets parts side by side.
func Beside(parts ...Part) Draw {
	return func(width, height int) []string {
		lines := make([]string, height)
		for i, size := range sizes(parts, width) {
			for row, line := range parts[i].Draw.Filled(size, height) {
				lines[row] += line
			}
		}
		return lines
	}
}
