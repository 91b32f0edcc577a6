package document

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// Text writes the document for a terminal, with an empty line between blocks.
// It leaves out figures, and warnings, which belong on another stream.
func (d *Document) Text(width int) string {
	var text strings.Builder
	gap := ""
	for _, b := range d.Blocks {
		var lines []string
		switch {
		case b.Warnings != nil || b.Figure != nil:
			continue
		case b.Table != nil:
			lines = slices.Concat(wrapEach(b.Table.Caption, width), b.Table.folded(width),
				wrapEach(strings.Join(b.Table.Notes, "\n"), width))
		case b.List != nil:
			for _, entry := range b.List {
				lines = append(lines, Wrap("- "+entry, width, "  "))
			}
		case b.Lead != "":
			lines = wrapEach(b.Lead+" "+b.Paragraph, width)
		default:
			lines = wrapEach(cmp.Or(b.Section, b.Subsection, b.Code, b.Paragraph), width)
		}
		text.WriteString(gap + strings.Join(lines, "\n") + "\n")
		gap = "\n"
		if b.Section != "" || b.Subsection != "" {
			gap = ""
		}
	}
	return text.String()
}

// Wrap breaks text at spaces, and indents the lines after the first.
func Wrap(text string, width int, indent string) string {
	return strings.ReplaceAll(plaintext.Wrap(text, width-len(indent), ansi.Wordwrap), "\n", "\n"+indent)
}

func wrapEach(text string, width int) (lines []string) {
	for sentence := range strings.Lines(plaintext.Clean(text)) {
		lines = append(lines, Wrap(strings.TrimSuffix(sentence, "\n"), width, ""))
	}
	return lines
}

// Within drops columns from the right until the table fits the width.
func (t *Table) Within(width int) *Table {
	const gap, alwaysKept = 2, 2
	kept, taken := 0, -gap
	for i, column := range t.Columns {
		widest := plaintext.Width(column.Plain)
		for _, row := range t.Rows {
			widest = max(widest, plaintext.Width(row[i].Plain))
		}
		if taken += gap + widest; taken <= width || i < alwaysKept {
			kept++
		}
	}
	t.dropColumns(func(i int) bool { return i >= kept })
	return t
}

// Lines returns the header and the rows, lined up.
func (t *Table) Lines() []string { return t.lines(math.MaxInt) }

func (t *Table) String() string { return strings.Join(t.Lines(), "\n") + "\n" }

// lines leaves out the names in the first column that are wider than room.
func (t *Table) lines(room int) []string {
	lines := make([]string, 1+len(t.Rows))
	for i, column := range t.Columns {
		cells := []string{column.Plain}
		for _, row := range t.Rows {
			if i == 0 && plaintext.Width(row[0].Plain) > room {
				cells = append(cells, "")
			} else {
				cells = append(cells, row[i].Plain)
			}
		}
		width := widest(cells)
		for n, cell := range cells {
			pad := strings.Repeat(" ", width-plaintext.Width(cell))
			if column.Numeric {
				lines[n] += pad + cell + "  "
			} else {
				lines[n] += cell + pad + "  "
			}
		}
	}
	for n := range lines {
		lines[n] = strings.TrimRight(lines[n], " ")
	}
	return lines
}

// folded gives a line of its own to each name that would take the table past the width.
func (t *Table) folded(width int) (lines []string) {
	// Folding a name as short as this would gain little.
	const shortName = 12
	// Without any names, the first column is as wide as its heading.
	room := max(shortName, width+plaintext.Width(t.Columns[0].Plain)-widest(t.lines(0)))
	for n, text := range t.lines(room) {
		if n > 0 && plaintext.Width(t.Rows[n-1][0].Plain) > room {
			lines = append(lines, ansi.Wrap(line(t.Rows[n-1][0].Plain), width, ":"))
			if text == "" {
				continue
			}
		}
		lines = append(lines, text)
	}
	return lines
}

func widest(texts []string) (width int) {
	for _, text := range texts {
		width = max(width, plaintext.Width(text))
	}
	return width
}
