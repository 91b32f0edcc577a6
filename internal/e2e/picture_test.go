//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"html"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	uv "github.com/charmbracelet/ultraviolet"
)

var redraw = flag.Bool("redraw", false, "write the README's picture again")

const (
	cellWidth, cellHeight = 9, 18
	dark, light           = "#16181d", "#ffffff"
)

// picture draws the window as SVG, on that background. Blocks are drawn as shapes, so that no font leaves
// gaps in a chart.
func (term *terminal) picture(background string) string {
	term.mu.Lock()
	defer term.mu.Unlock()
	e, ink := term.emulator, map[string]string{dark: "#e6e6e6", light: "#1c1c1c"}[background]
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="-8 -8 %[1]d `+
		`%[2]d" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">`+
		"\n"+`<rect x="-8" y="-8" width="%[1]d" height="%[2]d" rx="6" fill="%[3]s"/>`+"\n", e.Width()*cellWidth+16,
		e.Height()*cellHeight+16, background)
	for y := range e.Height() {
		for x, end := 0, 0; x < e.Width(); x = end {
			cell, text := e.CellAt(x, y), ""
			eighths := 1 + slices.Index(strings.Split("▁▂▃▄▅▆▇█", ""), cell.Content)
			isBlock := eighths > 0
			for end = x; end < e.Width() && (end == x || joins(cell, e.CellAt(end, y), isBlock)); end++ {
				text += e.CellAt(end, y).Content
			}
			fill, left, wide := hexOf(cell.Style.Fg, ink), x*cellWidth, (end-x)*cellWidth
			switch {
			case isBlock:
				tall := float64(eighths*cellHeight) / 8
				fmt.Fprintf(&svg, `<rect x="%d" y="%g" width="%d" height="%g" fill="%s" shape-rendering="crispEdges"/>`,
					left, float64((y+1)*cellHeight)-tall, wide, tall, fill)
			case strings.TrimSpace(text) != "":
				weight := ""
				if cell.Style.Attrs&uv.AttrBold != 0 {
					weight = ` font-weight="bold"`
				}
				fmt.Fprintf(&svg, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, left, (y+1)*cellHeight-5,
					wide, fill, weight, html.EscapeString(text))
			}
		}
		svg.WriteByte('\n')
	}
	return svg.String() + "</svg>\n"
}

// joins reports whether the next cell goes on a word, or a stretch of one block.
func joins(first, next *uv.Cell, isBlock bool) bool {
	plain := func(c *uv.Cell) bool { return len(c.Content) == 1 && c.Content != " " }
	return first.Style.Equal(&next.Style) && (isBlock && next.Content == first.Content || plain(first) && plain(next))
}

func hexOf(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func TestTheReadmesPictureIsOfTheProduct(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	if !goldensHold {
		t.Skip("the last digits differ on this processor")
	}
	const path = "../../docs/decide.svg"
	sh := newShell(t)
	term := sh.openAt(size{104, 26}, "")
	term.see(emptyHome)
	term.press("x").see("[Decide]", "1 of 2")
	term.press(right).see("humanoid", "price of harm")
	if *redraw {
		must(t, os.WriteFile(path, []byte(term.picture(dark)), 0o644))
	}
	if saved, err := os.ReadFile(path); err != nil || string(saved) != term.picture(dark) {
		t.Errorf("%s is out of date (%v): go test ./internal/e2e -run Picture -redraw\n%s", path, err,
			term.screen().text)
	}
	term.press("q").exitsCleanly()
}
