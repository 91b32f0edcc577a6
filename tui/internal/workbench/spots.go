package workbench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// spots are the places in a frame that take a click. A pane does not know where it will stand, so it marks its
// text with an escape sequence that takes no room, and the finished frame is searched for those.
type spots []spot

type spot struct {
	x, y, width int
	click       func() tea.Cmd
}

// spotMark is the code of a mark. No style starts as it does, so a frame is quick to search.
const spotMark = "\x1b[::"

func (s *spots) mark(text string, click func() tea.Cmd) string {
	*s = append(*s, spot{y: -1, width: plaintext.Width(text), click: click})
	return fmt.Sprintf("%s%dz%s", spotMark, len(*s)-1, text)
}

// find notes where each spot is, and takes the marks out of the lines.
func (s spots) find(lines []string) []string {
	for y, line := range lines {
		before, after, marked := strings.Cut(line, spotMark)
		for marked {
			number, rest, _ := strings.Cut(after, "z")
			if i, err := strconv.Atoi(number); err == nil && i < len(s) {
				s[i].x, s[i].y = plaintext.Width(before), y
			}
			before, after, marked = strings.Cut(before+rest, spotMark)
		}
		lines[y] = before
	}
	return lines
}

func (s spots) click(x, y int) tea.Cmd {
	for _, spot := range slices.Backward(s) {
		if y == spot.y && x >= spot.x && x < spot.x+spot.width {
			return spot.click()
		}
	}
	return nil
}
