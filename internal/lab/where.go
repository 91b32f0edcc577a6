package lab

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/condition"
	"github.com/demur-lab/demur/internal/spec"
	"github.com/demur-lab/demur/internal/suggest"
	"github.com/demur-lab/demur/study"
)

// eachCell visits what a row can be picked by: where it comes from, the study's factors, imported
// columns and the participant's answers. The ratings themselves are no way to pick.
func eachCell(p *data.Participant, row *data.Row, visit func(column, value string)) {
	origin := map[string]string{
		"study": p.Study, "version": strconv.Itoa(p.Version), "channel": p.Channel,
		"block": row.Block, "vignette": row.Trial.Vignette, "role": row.Trial.Role,
	}
	for _, values := range []map[string]string{p.Values, row.Values, origin} {
		for column, value := range values {
			if value != "" && !isRating(column) {
				visit(column, value)
			}
		}
	}
}

// isRating takes in the column in which an import keeps a rating as it was given.
func isRating(column string) bool { return spec.IsRating(strings.TrimSuffix(column, "_raw")) }

var firstName = regexp.MustCompile(`[\pL\pN_.]+`)

func cellsOf(p *data.Participant, row *data.Row) map[string]string {
	cells := map[string]string{}
	eachCell(p, row, func(column, value string) { cells[column] = value })
	return cells
}

// mostFacetValues is the most values that a column may have and be offered as a list.
const mostFacetValues = 20

// column is what a sample has in one.
type column struct {
	// values holds the distinct ones in order, and stops at one more than mostFacetValues.
	values []string
	// hasText is true if any is not a number.
	hasText bool
}

func (c *column) few() bool { return len(c.values) <= mostFacetValues }

// columns holds a sample's, by name.
type columns map[string]*column

func (all columns) note(name, value string) {
	if all[name] == nil {
		all[name] = new(column)
	}
	c := all[name]
	if c.few() {
		c.values = addName(c.values, value)
	}
	c.hasText = c.hasText || value != study.Declined && math.IsNaN(numberIn(value))
}

func (all columns) noteRows(p *data.Participant, rows []data.Row) {
	for i := range rows {
		eachCell(p, &rows[i], all.note)
	}
}

// facets lists the values of each column that has a few.
func (all columns) facets() map[string][]string {
	facets := map[string][]string{}
	for name, c := range all {
		if len(c.values) > 1 && c.few() {
			facets[name] = c.values
		}
	}
	return facets
}

// find takes a column's name as it is, or else as a condition would spell it.
func (all columns) find(typed string) (string, error) {
	names := slices.Sorted(maps.Keys(all))
	if all[typed] != nil {
		return typed, nil
	}
	if at := slices.IndexFunc(names, func(name string) bool { return condition.Name(name) == condition.Name(typed) }); at >= 0 {
		return names[at], nil
	}
	return "", fmt.Errorf("%.40q is not a factor, an imported column or a participant's answer here: %s", typed, suggest.Remedy(typed, names))
}

// numberIn is NaN for any text but a finite number.
func numberIn(text string) float64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(number, 0) {
		return math.NaN()
	}
	return number
}

// ErrWhere is wrapped by the error for a condition that cannot be applied.
var ErrWhere = errors.New("where")

// filter is a sample's conditions, all of which must hold. Its tests have the columns' own names.
type filter []condition.Condition

// filter reads conditions. Several that are each a plain COL=VALUE of one column are alternatives.
func (all columns) filter(conditions []string) (f filter, err error) {
	placeOf := map[string]int{}
	for _, text := range conditions {
		parsed, err := all.parse(text)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrWhere, err)
		}
		if len(parsed) == 1 && len(parsed[0]) == 1 && parsed[0][0].Op == "=" && !parsed[0][0].Not {
			name := parsed[0][0].Name
			if at, repeated := placeOf[name]; repeated {
				f[at] = append(f[at], parsed[0])
				continue
			}
			placeOf[name] = len(f)
		}
		f = append(f, parsed)
	}
	return f, nil
}

func (all columns) parse(text string) (condition.Condition, error) {
	if name := firstName.FindString(text); isRating(name) {
		return nil, fmt.Errorf("%s is a rating, and picking rows by their ratings would bias the result: use a factor or a participant's answer", name)
	}
	var names condition.Names
	for _, name := range slices.Sorted(maps.Keys(all)) {
		// A value that the column has needs no quotes, whatever is in it.
		if value, plain := strings.CutPrefix(text, name+"="); plain && slices.Contains(all[name].values, value) {
			return condition.Condition{{{Name: name, Op: "=", Text: value, Number: numberIn(value)}}}, nil
		}
		if all[name].hasText {
			names.Texts = append(names.Texts, condition.Name(name))
		} else {
			names.Numbers = append(names.Numbers, condition.Name(name))
		}
	}
	parsed, err := condition.Parse(text, names)
	if err == nil && parsed == nil {
		err = errors.New("the condition is empty: write one such as robot = arm, or leave it out")
	}
	for _, tests := range parsed {
		for i := range tests {
			err = cmp.Or(err, all.resolve(&tests[i]))
		}
	}
	return parsed, err
}

// resolve names the test's column. It refuses a text that is never there, since that is a slip.
func (all columns) resolve(test *condition.Test) (err error) {
	if test.Name, err = all.find(test.Name); err != nil {
		return err
	}
	c := all[test.Name]
	if !c.hasText {
		return nil
	}
	test.Number = math.NaN()
	if c.few() && !slices.ContainsFunc(c.values, func(value string) bool { return holds(value, test.Text) }) {
		return fmt.Errorf("%s is never %.40q: %s", test.Name, test.Text, suggest.Remedy(test.Text, c.values))
	}
	return nil
}

// holds reports whether a cell is that text, or has it among several ticked answers.
func holds(cell, text string) bool {
	same := func(part string) bool { return strings.EqualFold(part, text) }
	return same(cell) || slices.ContainsFunc(strings.Split(cell, study.Separator), same)
}

// passes is false for a row that lacks a tested column, with or without "not".
func (f filter) passes(cells map[string]string) bool {
	passes := func(test condition.Test) bool {
		switch cell := cells[test.Name]; {
		case cell == "":
			return test.Not
		case math.IsNaN(test.Number):
			return holds(cell, test.Text) == (test.Op == "=")
		default:
			return test.Compare(numberIn(cell))
		}
	}
	return !slices.ContainsFunc(f, func(c condition.Condition) bool { return !c.Holds(passes) })
}

// WhereText joins a sample's conditions, for a sentence or a name.
func WhereText(conditions []string) string { return strings.Join(conditions, ", ") }
