package plaintext

import (
	"github.com/charmbracelet/x/ansi"
)

// Width is ansi.StringWidth. Each level of panes measures every line again, and splitting lines into graphemes was
// most of a frame's time, so lines with only narrow characters and styles are counted here.
func Width(text string) (count int) {
	styling := false
	for i, r := range text {
		switch {
		case r == ansi.ESC && i+1 < len(text) && text[i+1] == '[' && !styling:
			styling = true
		case styling && (r == 'm' || r == 'z'):
			styling = false
		case styling && (r >= '0' && r <= ';' || r == '[' && text[i-1] == ansi.ESC):
		case !styling && isNarrow(r):
			count++
		default:
			return ansi.StringWidth(text)
		}
	}
	return count
}

// isNarrow is true of ASCII, of the screens' own symbols, and of boxes, blocks and braille.
func isNarrow(r rune) bool {
	switch r {
	case '·', '…', '–', '✓', '▸', '◂', '●', '○', '←', '→', '↑', '↓', '×', '±', '\u00a0':
		return true
	}
	return r >= ' ' && r <= '~' || r >= '─' && r <= '▟' || r >= '\u2800' && r <= '\u28ff'
}

// Cut ends a text with dots if it is wider than the room.
func Cut(text string, room int) string {
	if Width(text) <= room {
		return text
	}
	return ansi.Truncate(text, max(0, room), "…")
}
