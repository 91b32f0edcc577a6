package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/study/spec"
)

// labels are the words that the report uses for the codes in the data, and the one order in which it lists them.
type labels struct {
	of map[string]string
	// responses and events are in the order of phrase.EventOrder, and levels in that of the study's file.
	responses, events []string
	levels            map[string][]string
	// shown holds the codes whose labels have been used.
	shown map[string]bool
}

// Labels returns what puts the report's labels in the place of a text's codes for responses and events.
func Labels(v sim.Vocabulary) func(text string) string {
	return newLabels([]*sim.Vocabulary{&v}, nil).in
}

func newLabels(vocabularies []*sim.Vocabulary, files []*spec.Study) *labels {
	l := &labels{of: map[string]string{}, levels: map[string][]string{}, shown: map[string]bool{}}
	var names []string
	for _, file := range files {
		ofTrials, ofSessions := file.Columns()
		names = slices.Concat(names, ofTrials, ofSessions)
		for _, b := range file.Blocks {
			for _, it := range b.Items {
				for _, option := range it.Options {
					l.levels[it.Name], names = distinct(l.levels[it.Name], option.Value), append(names, option.Value)
				}
			}
		}
		for _, f := range file.Factors {
			for _, level := range f.Levels {
				l.levels[f.Name], names = distinct(l.levels[f.Name], level.Name), append(names, level.Name)
			}
		}
	}
	for _, name := range names {
		l.of[name] = words.Spaced(name)
	}
	for _, v := range vocabularies {
		for _, e := range phrase.EventOrder(v.Responses.OrSeven()) {
			l.addEvent(e)
		}
	}
	return l
}

func (l *labels) addEvent(e sim.Event) {
	response := phrase.Label(e.Action())
	l.of[e.Action().Name], l.responses = response, distinct(l.responses, e.Action().Name)
	if e.Harmless() {
		l.of[e.Untold()], l.events = response+" (risky)", distinct(l.events, e.Untold())
	}
	l.of[e.String()], l.events = phrase.EventLabel(e), distinct(l.events, e.String())
}

// code finds a name, with anything before it that marks it as a response. A command in backticks and a placeholder
// are found whole, so that they stay as they are.
var code = regexp.MustCompile("`[^`]*`" + `|\{[^{}]*\}|(planner:|threshold:|[Tt]he response )?([\pL\pN_]+)`)

// in puts labels in the place of a text's codes. Within a sentence, a code that is a plain word stays.
func (l *labels) in(text string) string {
	if label, known := l.of[text]; known {
		l.shown[text] = true
		return label
	}
	return code.ReplaceAllStringFunc(text, func(found string) string {
		parts := code.FindStringSubmatch(found)
		mark, name := parts[1], parts[2]
		label, known := l.of[name]
		isResponse := mark != "" && slices.Contains(l.responses, name)
		if !known || !isResponse && !strings.Contains(name, "_") {
			return found
		}
		l.shown[name] = true
		switch mark {
		case "":
			return label
		case "planner:":
			return "planner (" + label + ")"
		case "threshold:":
			return "threshold rule (" + label + ")"
		}
		return mark + "“" + label + "”"
	})
}

func (l *labels) inEach(texts []string) []string {
	labelled := make([]string, len(texts))
	for i, text := range texts {
		labelled[i] = l.in(text)
	}
	return labelled
}

// rank is a level's place in its column. Levels that no study lists have the same rank.
func (l *labels) rank(column, level string) int {
	switch column {
	case "event":
		return slices.Index(l.events, level)
	case "action":
		return slices.Index(l.responses, level)
	}
	return slices.Index(l.levels[column], level)
}

// sorted puts a column's levels in order.
func (l *labels) sorted(column string, levels []string) []string {
	return slices.SortedStableFunc(slices.Values(levels), func(a, b string) int {
		return cmp.Compare(l.rank(column, a), l.rank(column, b))
	})
}

// coefficient is a term of a model, in words.
type coefficient struct {
	fit.Term
	label string
	// place is that in the fit. Columns and ranks go by the parts of an interaction.
	place   int
	columns []string
	ranks   []int
}

// coefficients lists those of interest, with each factor's levels in order.
func (l *labels) coefficients(result *fit.Regression) (all []coefficient) {
	for place, term := range result.OfInterest() {
		c := coefficient{Term: term, place: place}
		var parts []string
		for rest := term.Term; rest != ""; {
			part := l.firstPart(rest, result.Factors)
			parts, c.columns = append(parts, part.label), append(c.columns, part.column)
			c.ranks = append(c.ranks, part.rank)
			rest = strings.TrimPrefix(rest[part.length:], ":")
		}
		c.label = strings.Join(parts, " × ")
		all = append(all, c)
	}
	for from, to := 0, 0; from < len(all); from = to {
		for to < len(all) && slices.Equal(all[to].columns, all[from].columns) {
			to++
		}
		slices.SortStableFunc(all[from:to], func(a, b coefficient) int { return slices.Compare(a.ranks, b.ranks) })
	}
	return all
}

type termPart struct {
	label, column string
	rank, length  int
}

// firstPart reads a term as R names it: a factor and its level run together, or else a variable.
func (l *labels) firstPart(term string, factors []fit.Factor) (part termPart) {
	for _, f := range factors {
		column := columnIn(f.Name)
		for i, level := range f.Levels {
			name, label := f.Name+level, l.level(column, level)
			if f.Coding == "sum" {
				name, label = f.Name+strconv.Itoa(i+1), label+", against the mean"
			}
			if (term == name || strings.HasPrefix(term, name+":")) && len(name) > part.length {
				part = termPart{label, column, l.rank(column, level), len(name)}
			}
		}
	}
	if part.length > 0 {
		return part
	}
	name, _, _ := strings.Cut(term, ":")
	if name == "(Intercept)" {
		return termPart{label: "intercept", column: name, length: len(name)}
	}
	return termPart{label: l.in(name), column: name, length: max(1, len(name))}
}

// level names its column too, unless it is an event or a response, which speaks for itself.
func (l *labels) level(column, level string) string {
	if column == "event" || column == "action" {
		return l.in(level)
	}
	return l.in(column) + ": " + l.in(level)
}

// columnIn returns the column of a variable such as factor(risky).
func columnIn(variable string) string {
	if columns := columnsOf(variable + " ~ 1"); len(columns) == 1 {
		return columns[0]
	}
	return variable
}

// relabel puts the coefficients at the top of a model's table into words and into order. CSV keeps R's names.
func relabel(t *document.Table, coefficients []coefficient) {
	rows := slices.Clone(t.Rows)
	for i, c := range coefficients {
		t.Rows[i] = rows[c.place]
		t.Rows[i][0].Text = document.Words(c.label).Text
	}
	for _, row := range t.Rows[len(coefficients):] {
		row[0].Text = strings.ReplaceAll(row[0].Text, ":", " × ")
	}
}
