package theme

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// blank is the only frame that Bubble Tea gets from a painter. It draws that whenever the window has been cleared.
const blank = "\ue000"

// painter writes each frame as soon as it is made. Bubble Tea would hold it back until its next tick, which alone can
// take half of the 16 ms that a key may. Bubble Tea still sets the terminal's modes, through Write.
type painter struct {
	term.File
	mu           sync.Mutex
	width        int
	frame, shown []string
}

func (p *painter) Write(output []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !bytes.Contains(output, []byte(blank)) {
		return p.File.Write(output)
	}
	p.shown = nil
	return len(output), p.paint()
}

// forget drops a frame that was made for another size, so that the next is drawn whole.
func (p *painter) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.frame, p.shown = nil, nil
}

// show draws a frame, with as many lines as the window has.
func (p *painter) show(frame string, size Size) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.frame, p.width = make([]string, size.Height), size.Width
	copy(p.frame, strings.Split(frame, "\n"))
	_ = p.paint() // a terminal that has gone also ends the input
}

// paint rewrites the lines that have changed, and parks the cursor on the last.
func (p *painter) paint() error {
	if slices.Equal(p.frame, p.shown) {
		return nil
	}
	changes := make([]string, len(p.frame))
	for i, line := range p.frame {
		if i < len(p.shown) && line == p.shown[i] {
			continue
		}
		switch width := plaintext.Width(line); {
		case width < p.width:
			changes[i] = line + ansi.EraseLineRight
		case width == p.width: // erasing the rest would take the last cell
			changes[i] = line
		default: // a line that wrapped would move all the rest
			changes[i] = ansi.EraseEntireLine + plaintext.Cut(line, p.width)
		}
	}
	p.shown = p.frame
	_, err := io.WriteString(p.File,
		ansi.CursorHomePosition+strings.Join(changes, "\r\n")+ansi.CursorPosition(0, len(p.frame)))
	return err
}
