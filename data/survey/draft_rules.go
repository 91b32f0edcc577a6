package survey

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study/spec"
)

// siblings returns the columns that one entry can cover with this one: those of the same
// name, or else the rows of a grid. It also returns their pattern, and a part that differs.
func (d *drafter) siblings(column int) (columns []int, pattern, part string) {
	name := d.Columns[column].Name
	same := d.byName[fold(name)]
	if len(same) > 1 && fold(d.Columns[same[1]].Name) == fold(name) {
		return same, name, "block{repeat}"
	}
	grid := gridRow.FindStringSubmatch(tidy(name))
	if grid == nil || strings.ContainsAny(grid[1], "{}*") {
		return []int{column}, name, ""
	}
	for i, c := range d.Columns {
		if other := gridRow.FindStringSubmatch(tidy(c.Name)); other != nil && other[1] == grid[1] {
			columns = append(columns, i)
		}
	}
	unlike := func(i int) bool { return !d.isFree(i) || !d.isAnswer(i) || d.sureRating(i) != d.sureRating(column) }
	if len(columns) < leastGrid || slices.ContainsFunc(columns, unlike) {
		return []int{column}, name, ""
	}
	return columns, grid[1] + "{row}]", "{row}"
}

func (d *drafter) addRule(column int) {
	columns, pattern, part := d.siblings(column)
	if slices.ContainsFunc(columns, func(i int) bool { return d.in.Details[i].Kind == KindPersonal || d.used[i] }) {
		return
	}
	rule, wanted := d.contextOf(column)
	if !wanted {
		d.reasons[column] = "Continue buttons"
		return
	}
	itemByRow := rule.Item
	rule.Columns, rule.Item = []string{pattern}, d.sureRating(column)
	if question := d.Columns[column].Question; question != "" {
		rule.note(fmt.Sprintf("%q", Abridge(question, 96)))
	}
	for _, i := range columns {
		d.used[i] = true
		for _, code := range d.in.Details[i].codes {
			if !slices.Contains(foldAll(rule.Missing), fold(code)) {
				rule.Missing = append(rule.Missing, code)
			}
		}
	}
	d.guessScale(&rule, columns)
	d.placeByName(&rule, column, part)
	// Two columns must not land on one answer.
	trial := fmt.Sprint(rule.Item, rule.Vignette, rule.Condition)
	if rule.Item == "" && itemByRow != "" {
		rule.Item = itemByRow
	} else if rule.Item == "" || d.trials[trial] {
		d.makeOwn(&rule, column)
	}
	d.trials[trial] = true
	for _, i := range d.filledRecords(column) {
		d.placed[i] = d.placed[i] || rule.Vignette != nil || rule.Step != ""
	}
	d.m.Ratings = append(d.m.Ratings, rule)
}

func (r *Rule) note(text string) { r.Comment = strings.TrimSpace(r.Comment + " " + text) }

// placeByName takes a rule's vignette and condition from its header, where the records give none.
func (d *drafter) placeByName(rule *Rule, column int, part string) {
	condition, rest := cutCondition(d.nameOf(column))
	_, _, isEvent := parseCondition(condition, sim.Seven)
	switch {
	case rule.Condition != nil || condition == "":
	case isEvent:
		rule.Condition = []string{condition}
	default:
		rest = append(rest, condition)
		rule.note("Is the condition risky_" + condition + " or safe_" + condition + "?")
	}
	switch {
	case rule.Step != "":
	case part != "":
		rule.Vignette = []string{strings.Join(append(slices.Clip(rule.Vignette), part), " ")}
		if part != "{row}" {
			rule.note("Several columns have this name. List the vignettes and the conditions, which they take in turn.")
		}
	case rule.Vignette == nil && (rule.Item != "" || rule.Condition != nil):
		rule.Vignette = []string{d.vignetteOf(column, rest, rule.Item)}
	}
}

// makeOwn turns a rule into an item of the user's own, whose answers stay as they are.
func (d *drafter) makeOwn(rule *Rule, column int) {
	name := d.nameOf(column)
	if d.items[name] == "" {
		item := shortened(slug(name))
		// A second header's part of the name must not be the part that is cut.
		_, row, inGroup := strings.Cut(name, " [")
		if inGroup && d.reader.LabelLine() > 0 && item != slug(name) && rule.Columns[0] == d.Columns[column].Name {
			item = shortened(slug(row))
		}
		if slices.Contains(spec.LongColumns(), item) {
			item += "_answer"
		}
		d.items[name] = unique(item, d.taken)
	}
	rule.Item, rule.From, rule.To, rule.Decimals = d.items[name], nil, nil, false
	if rating := d.guesses[column].rating; rating != "" {
		rule.note("If this rates " + rating + ", make that its item, and give it a vignette and a scale.")
	}
}

// nameOf returns what a column's question is called, without its site's additions or its round.
func (d *drafter) nameOf(column int) string {
	if place, inLoop := d.loops[column]; inLoop {
		return ownName(place.name)
	}
	return ownName(d.Columns[column].Name)
}

var matrixRow = regexp.MustCompile(`^(.+)_\d+$`)

// vignetteOf names a vignette by what is left of a column's header, or by its matrix.
func (d *drafter) vignetteOf(column int, words []string, item string) string {
	if story := d.guesses[column].story; story != "" {
		return story
	}
	if !slices.Contains(words, item) && !strings.Contains(d.nameOf(column), " ") {
		return matrixRow.ReplaceAllString(slug(d.nameOf(column)), "$1")
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == item || slices.Contains(fillers, word) })
	if len(words) == 0 || len(words) > 3 || d.guesses[column].asked {
		return "story"
	}
	return strings.Join(words, "_")
}
