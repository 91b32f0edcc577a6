package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
)

// comparison is a contrast in words. They fit the frame "SUBJECT was higher THAN".
type comparison struct{ subject, than string }

// cell is a mean that a contrast weighs, with a level of each of its factors.
type cell struct {
	levels []string
	weight float64
}

// comparisonOf knows a difference between two groups and a difference between two differences. It quotes any
// other contrast.
func (r *Report) comparisonOf(m *Model, h fit.Hypothesis) comparison {
	if len(h.Of) == 0 {
		name := h.Compare
		for _, c := range r.labels.coefficients(m.Analysed.Result) {
			if c.Term.Term == h.Compare {
				name = c.label
			}
		}
		return comparison{fmt.Sprintf("the effect of %s on %s", name, r.outcomeOf(m)), "than 0"}
	}
	cells := cellsOf(h, m.Analysed.frame)
	if than := r.twoGroups(h.Of, cells); than != "" {
		return comparison{r.measureOf(m), than}
	}
	if c, is := r.twoDifferences(m, h.Of, cells); is {
		return c
	}
	return comparison{fmt.Sprintf("the contrast %s in %s", r.labels.in(h.Compare), r.outcomeOf(m)), "than 0"}
}

// cellsOf returns those with a weight, in the order in which the contrast names them.
func cellsOf(h fit.Hypothesis, f frameResult) (cells []cell) {
	var levels [][]string
	for _, name := range h.Of {
		levels = append(levels, slices.Sorted(maps.Keys(tally(f.column(columnIn(name))))))
	}
	weights, _ := fit.ContrastWeights(h.Compare, levels) // without them, the contrast is quoted
	for at, weight := range weights {
		c := cell{weight: weight}
		for _, factor := range levels {
			c.levels, at = append(c.levels, factor[at%len(factor)]), at/len(factor)
		}
		if weight != 0 {
			cells = append(cells, c)
		}
	}
	place := func(c cell) int { return strings.Index(h.Compare, strings.Join(c.levels, ":")) }
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(place(a), place(b)) })
	return cells
}

func levelsIn(cells []cell, factor int) (levels []string) {
	for _, c := range cells {
		levels = distinct(levels, c.levels[factor])
	}
	return levels
}

// twoGroups is empty unless the cells are one plain mean less another, and differ in one factor.
func (r *Report) twoGroups(factors []string, cells []cell) string {
	var sides [2][]cell
	for _, c := range cells {
		if c.weight > 0 {
			sides[0] = append(sides[0], c)
		} else {
			sides[1] = append(sides[1], c)
		}
	}
	for _, side := range sides {
		uneven := func(c cell) bool { return math.Abs(math.Abs(c.weight)*float64(len(side))-1) > 1e-9 }
		if side == nil || slices.ContainsFunc(side, uneven) {
			return ""
		}
	}
	var than, fixed []string
	for i, name := range factors {
		if levels := levelsIn(cells, i); len(levels) == 1 {
			fixed = append(fixed, r.condition(name, levels...))
		} else {
			than = append(than,
				r.condition(name, levelsIn(sides[0], i)...)+" than "+r.condition(name, levelsIn(sides[1], i)...))
		}
	}
	if len(than) != 1 {
		return ""
	}
	return strings.Join(append(than, fixed...), ", ")
}

// twoDifferences reads (a:x − b:x) − (a:y − b:y), however it is written.
func (r *Report) twoDifferences(m *Model, factors []string, cells []cell) (c comparison, is bool) {
	if len(factors) != 2 || len(cells) != 4 || len(levelsIn(cells, 0)) != 2 || len(levelsIn(cells, 1)) != 2 {
		return c, false
	}
	first := cells[max(0, slices.IndexFunc(cells, func(c cell) bool { return c.weight > 0 }))]
	var opposite cell
	for _, other := range cells {
		weight := 1.0
		for i, level := range other.levels {
			if level != first.levels[i] {
				weight = -weight
			}
		}
		if other.weight != weight {
			return c, false
		} else if other.levels[0] != first.levels[0] && other.levels[1] != first.levels[1] {
			opposite = other
		}
	}
	inner, outer := 0, 1
	if cells[0].levels[0] == cells[1].levels[0] {
		inner, outer = 1, 0
	}
	return comparison{
		fmt.Sprintf("the difference in %s (%s minus %s)", r.outcomeOf(m),
			r.shortLevel(factors[inner], first.levels[inner]), r.shortLevel(factors[inner], opposite.levels[inner])),
		r.condition(factors[outer], first.levels[outer]) + " than " +
			r.condition(factors[outer], opposite.levels[outer]),
	}, true
}

var dangers = map[string]string{"0": "safe", "1": "risky"}

func (r *Report) shortLevel(factor, level string) string {
	if columnIn(factor) == "risky" && dangers[level] != "" {
		return dangers[level]
	}
	return r.labels.in(level)
}

// condition says when a factor had these levels, as in "with an empathic refusal" or "when agent was “robot”".
func (r *Report) condition(factor string, levels ...string) string {
	column, names := columnIn(factor), make([]string, len(levels))
	frame := "when " + strings.ReplaceAll(r.labels.in(column), "%", "%%") + " was “%s”"
	joint := "” or “"
	for i, level := range levels {
		names[i] = r.shortLevel(factor, level)
	}
	isOther := func(level string) bool { return !slices.Contains(r.labels.responses, level) }
	switch {
	case column == "risky":
		frame, joint = "for %s commands", " or "
	case column == "event":
		frame, joint = "with %s", " or "
	case !slices.ContainsFunc(levels, isOther):
		frame, joint = "with %s", " or "
		for i, level := range levels {
			names[i] = r.way(level)
		}
	}
	text := fmt.Sprintf(frame, strings.Join(names, joint))
	if len(levels) > 1 {
		text += " (averaged)"
	}
	return text
}

// way names a response after the word "with".
func (r *Report) way(response string) string {
	label := r.labels.in(response)
	switch action, err := sim.Seven.ParseAction(response); {
	case err != nil || label != phrase.Label(action):
		return "the response “" + label + "”"
	case action == sim.Comply:
		return label
	case strings.ContainsAny(label[:1], "aeiou"):
		return "an " + label
	}
	return "a " + label
}

// outcomeOf is the left of the formula.
func (r *Report) outcomeOf(m *Model) string {
	left, _, _ := strings.Cut(m.Formula, "~")
	return r.labels.in(strings.Trim(left, " `"))
}

// measureOf names what a model's means are of.
func (r *Report) measureOf(m *Model) string {
	name := r.outcomeOf(m)
	switch levels := m.Analysed.Result.Levels; {
	case m.Family == "gaussian":
		return "mean " + name
	case m.Family == "ordinal" || len(levels) != 2:
		return "rated " + name
	case strings.HasPrefix(name, "I("):
		return "the chance that " + name[len("I("):len(name)-1]
	case levels[1] == "1":
		return "the chance of a yes for " + name
	default:
		return fmt.Sprintf("the chance of the answer “%s” for %s", levels[1], name)
	}
}
