package lab

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/demur-lab/demur/data/table"
	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/study"
)

// maxFrameCells bounds the memory that a table for analysis takes.
const maxFrameCells = 50_000_000

// Uses says which of a table's columns an analysis reads. Values may be numbers or
// categories; Labels, such as ids, are categories whatever they look like.
type Uses struct {
	Values, Labels []string
	// IfPresent are labels that the table need not have.
	IfPresent []string
}

type columnReader struct {
	label   bool
	texts   []string
	numbers []float64
	// numeric and other count the filled cells, and trouble is the first other one.
	numeric, other int
	trouble        error
}

// ReadFrame reads the columns that an analysis uses. A column is numeric if all of
// its filled cells are numbers. The warnings point out categories that may be typos.
// Rows whose source is simulated or model are left out, unless sources names them.
func ReadFrame(ctx context.Context, path string, options table.Options, uses Uses, sources []study.Source) (frame fit.Frame, warnings []string, err error) {
	options.Expect = slices.Concat(uses.Values, uses.Labels)
	reader, err := table.Open(path, options)
	if err != nil {
		return frame, nil, err
	}
	defer func() { _ = reader.Close() }() // only read
	var names []string
	var columns []*columnReader
	for i, name := range slices.Concat(options.Expect, uses.IfPresent) {
		if _, found := reader.Find(name); (found || i < len(options.Expect)) && !slices.Contains(names, name) {
			names, columns = append(names, name), append(columns, &columnReader{label: i >= len(uses.Values)})
		}
	}
	at, err := reader.Require(names...)
	if err != nil {
		return frame, nil, err
	}
	filter := newSourceFilter(reader, sources)
	for row, err := range reader.Rows() {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return frame, nil, err
		}
		if !filter.keeps(row) {
			continue
		}
		if frame.Lines = append(frame.Lines, row.Line()); len(frame.Lines)*len(columns) > maxFrameCells {
			return frame, nil, row.Errorf(-1, "an analysis takes at most %d cells: use fewer rows", maxFrameCells)
		}
		for i, column := range columns {
			column.read(row, at[i])
		}
	}
	if filter.dropped > 0 {
		warnings = []string{fmt.Sprintf("Other sources: %d rows were left out for their source column. Add --source all to keep them.", filter.dropped)}
		if frame.Lines == nil {
			return frame, nil, fmt.Errorf("%s has no rows from the chosen sources: add --source simulated, or --source all", path)
		}
	}
	for i, c := range columns {
		switch {
		case c.other == 0 && c.numeric > 0:
			frame.Columns = append(frame.Columns, fit.Column{Name: names[i], Numbers: c.numbers})
		case !c.label && (errors.Is(c.trouble, table.ErrAmbiguous) || c.numeric > c.other):
			// One typo must not turn a column of numbers into categories.
			return frame, nil, c.trouble
		default:
			frame.Columns = append(frame.Columns, fit.Column{Name: names[i], Texts: c.texts})
			warnings = append(warnings, lookAlikes(names[i], c.texts)...)
		}
	}
	return frame, warnings, nil
}

// sourceFilter keeps made-up ratings out of a table that demur exported. A source
// column with other words in it is somebody's own variable, and filters nothing.
type sourceFilter struct {
	at, dropped int
	unwanted    []study.Source
}

func newSourceFilter(reader *table.Reader, wanted []study.Source) *sourceFilter {
	f := &sourceFilter{at: -1, unwanted: []study.Source{study.Simulated, study.Model}}
	_, hasStatus := reader.Find("status")
	if _, hasVignette := reader.Find("vignette"); hasStatus || hasVignette {
		f.at, _ = reader.Find("source")
	}
	if wanted != nil {
		f.unwanted = slices.DeleteFunc(append(f.unwanted, study.Human, study.Imported), func(s study.Source) bool { return slices.Contains(wanted, s) })
	}
	return f
}

func (f *sourceFilter) keeps(row table.Row) bool {
	if slices.Contains(f.unwanted, study.Source(strings.ToLower(row.Text(f.at)))) {
		f.dropped++
		return false
	}
	return true
}

func (c *columnReader) read(row table.Row, at int) {
	text, number := "", math.NaN()
	if !row.Missing(at) {
		text = norm.NFC.String(row.Text(at))
		var err error
		if number, err = row.Number(at); err == nil {
			c.numeric++
		} else if c.other++; c.trouble == nil {
			c.trouble = err
		}
	}
	c.texts, c.numbers = append(c.texts, text), append(c.numbers, number)
}

func lookAlikes(column string, texts []string) []string {
	seen := map[string]string{}
	for _, text := range texts {
		folded := strings.ToLower(text)
		if other, ok := seen[folded]; ok && other != text {
			return []string{fmt.Sprintf("Look-alike levels: %s has both %.40q and %.40q, which count as two. If they are one, spell them alike.", column, other, text)}
		}
		seen[folded] = text
	}
	return nil
}
