package theme

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// The smallest window that the screens draw in.
const (
	MinWidth  = 60
	MinHeight = 16
)

// Size is a window's size.
type Size struct{ Width, Height int }

// TooSmall reports whether the screens cannot be drawn.
func (s Size) TooSmall() bool { return s.Width < MinWidth || s.Height < MinHeight }

// Inner is the width between the margins.
func (s Size) Inner() int { return s.Width - 2 }

// Frame sets the lines in the window, at the margin, with the keys on its last line.
func (t *Theme) Frame(size Size, margin int, lines []string, keys string) string {
	rows := make([]string, max(1, size.Height))
	copy(rows, lines)
	rows[len(rows)-1] = keys
	for i, row := range rows {
		if row != "" {
			rows[i] = plaintext.Cut(strings.Repeat(" ", margin)+row, size.Width)
		}
	}
	return t.charset.Fit(strings.Join(rows, "\n"))
}

// Enlarge is the frame for a window that is too small.
func (t *Theme) Enlarge(size Size, request string) string {
	return t.Frame(size, 0, Wrap(request+" (60x16)", max(1, size.Width)), "")
}

// Wrap cleans text and breaks it into lines. The lines of a "- " list hang.
func Wrap(text string, width int) (lines []string) {
	for _, line := range strings.Split(plaintext.Clean(text), "\n") {
		if item, listed := strings.CutPrefix(line, "- "); listed && width > 4 {
			lines = append(lines, Hang("- ", Wrap(item, width-2))...)
			continue
		}
		for _, wrapped := range strings.Split(plaintext.Wrap(line, max(1, width), ansi.Wrap), "\n") {
			lines = append(lines, strings.TrimRight(wrapped, " "))
		}
	}
	return lines
}

// Hang puts a lead before the first line, and indents the others to match.
func Hang(lead string, lines []string) []string {
	indent := strings.Repeat(" ", plaintext.Width(lead))
	for i := range lines {
		lines[i], lead = lead+lines[i], indent
	}
	return lines
}

// Each applies a style's Render to every line.
func Each(render func(...string) string, lines []string) []string {
	for i := range lines {
		lines[i] = render(lines[i])
	}
	return lines
}

// Pad fills or cuts text to a width.
func Pad(text string, width int) string {
	taken := plaintext.Width(text)
	if taken > width {
		text = plaintext.Cut(text, width)
		taken = plaintext.Width(text)
	}
	return text + strings.Repeat(" ", max(0, width-taken))
}

// Centre sets text in the middle of a width.
func Centre(text string, width int) string {
	return Pad(strings.Repeat(" ", max(0, width-plaintext.Width(text))/2)+text, width)
}

// Spread sets one text at the left and one at the right. The left one gives way.
func Spread(left, right string, width int) string {
	return Pad(left, width-plaintext.Width(right)-1) + " " + right
}

// Scrolled returns the lines from the position on, and keeps the position in range.
func (t *Theme) Scrolled(lines []string, position *int, height int) []string {
	height = max(1, height)
	if len(lines) <= height {
		*position = 0
		return lines
	}
	*position = max(0, min(*position, len(lines)-height))
	shown := slices.Clone(lines[*position : *position+height])
	if below := len(lines) - *position - height; below > 0 {
		shown[height-1] = t.Muted.Render(fmt.Sprintf("↓ %d more lines", below+1))
	}
	return shown
}

// Row draws a line of a list, with a pointer if it is the one in hand.
func (t *Theme) Row(text string, inHand bool) string {
	if inHand {
		return t.Accent.Bold(true).Render("▸ " + text)
	}
	return "  " + text
}

// Warnings wraps each, after a mark.
func (t *Theme) Warnings(width int, warnings ...string) (lines []string) {
	for _, warning := range warnings {
		lines = append(lines, Each(t.Warn.Render, Hang("! ", Wrap(warning, width-2)))...)
	}
	return lines
}

// Flow wraps sentences, and the last column of a table if that has room. It knows tables by their runs of spaces.
func Flow(content []string, width int) (lines []string) {
	for _, line := range content {
		const gap, leastRoom = "  ", 24
		at := strings.LastIndex(line, gap)
		if at < 0 {
			lines = append(lines, Wrap(line, width)...)
			continue
		}
		cells, last := plaintext.Line(line[:at+len(gap)]), line[at+len(gap):]
		if room := width - plaintext.Width(cells); room >= leastRoom {
			lines = append(lines, Hang(cells, Wrap(last, room))...)
		} else {
			lines = append(lines, plaintext.Line(line))
		}
	}
	return lines
}

// Prose draws wrapped text.
func Prose(text string) Draw { return func(width, _ int) []string { return Wrap(text, width) } }

// Scrolling draws lines from the position on.
func (t *Theme) Scrolling(position *int, lines func(width int) []string) Draw {
	return func(width, height int) []string { return t.Scrolled(lines(width), position, height) }
}
