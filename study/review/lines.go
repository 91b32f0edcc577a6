package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/study/adaptive"
	"github.com/demur-lab/demur/study/spec"
)

// mostListed is the most combinations of a fraction that are listed unasked.
const mostListed = 40

// Length says how long a session is.
func (d *Design) Length() string {
	return fmt.Sprintf("up to %d pages and %d answers, about %s", d.Pages, d.Answers,
		words.Count(max(1, int(d.Minutes+0.5)), "minute"))
}

// Lines describes the design, with its first few lists. A long line is for the
// caller to wrap.
func (d *Design) Lines(lists int) []string {
	blocks := document.NewTable("block", ">items", "")
	for _, b := range d.Blocks {
		var items any = ""
		if len(b.Items) > 0 {
			items = len(b.Items)
		}
		blocks.Add(b.Name, items, b.Summary)
	}
	lines := blocks.Lines()
	if len(d.Factors) > 0 {
		factors := document.NewTable("factor", "assigned", "levels")
		for _, f := range d.Factors {
			factors.Add(f.Name, f.Assign, strings.Join(f.Levels, ", "))
		}
		lines = append(append(lines, ""), factors.Lines()...)
	}
	lines = slices.Concat(lines, d.sittingLines(), d.mediaLines())
	for _, b := range d.Blocks {
		if b.Conditions == nil || slices.Equal(b.Conditions, []string{spec.NoEvent}) {
			continue
		}
		if b.Versions != "" {
			lines = append(lines, "", b.Versions)
		}
		if b.Fraction != nil {
			lines = append(lines, "", strings.Join(b.Fraction.Sentences(b.Name), " "))
		}
		if b.Fraction != nil && len(b.Conditions) > mostListed && lists < d.Lists {
			lines = append(lines, "`demur check --lists` shows those combinations.")
			continue
		}
		lines = append(append(lines, ""), d.conditionLines(&b)...)
	}
	lines = append(append(lines, ""), d.listLines(min(lists, d.Lists))...)
	if rule := adaptive.RuleOf(d.spec); rule != nil {
		lines = append(lines, "", strings.Join(rule.Sentences(), " "))
	}
	switch {
	case !FeedsSimulator(d.spec):
		return append(lines, "", "No block shows a response, so this study is analysed by its factors, "+
			"without the simulator.")
	case len(d.CannotEstimate) == 0 && d.spec.List().IsOwn():
		return append(lines, "", "This design can estimate all of the simulator's targets and rates.")
	case len(d.CannotEstimate) == 0:
		return append(lines, "", "This design can estimate all of the simulator's targets, rates, band and gate.")
	}
	lines = append(lines, "", "The simulator's coefficients that this design cannot estimate:")
	for _, gap := range d.CannotEstimate {
		lines = append(lines, "- "+gap)
	}
	return lines
}

func (d *Design) conditionLines(b *Block) []string {
	table := document.NewTable(">no.", "condition in "+b.Name, "in words")
	for i, name := range b.Conditions {
		eventName, _, _ := strings.Cut(name, " ") // the levels of any factors follow
		label := ""
		if event, unknown := d.spec.List().ParseEvent(eventName); unknown == nil {
			label = phrase.EventLabel(event)
		}
		table.Add(i+1, name, label)
	}
	each := float64(b.Trials) / float64(len(b.Conditions))
	stories := fmt.Sprintf("Stories of each condition: %.3g per person", each)
	if d.PerCell > 0 {
		stories += fmt.Sprintf(", and %.4g per cell at the target", each*float64(d.PerCell))
	}
	return append(table.WithoutEmpty().Lines(), stories+".")
}

func (d *Design) listLines(shown int) []string {
	headings := []string{">list"}
	if len(d.Cells) > 1 {
		headings = append(headings, "cell")
	}
	first := d.List(1)
	for _, b := range d.Blocks {
		if first.Conditions[b.Name] != nil || first.Scripts[b.Name] > 0 || first.Episodes[b.Name] != nil {
			headings = append(headings, b.Name)
		}
	}
	table := document.NewTable(headings...)
	for number := 1; number <= shown; number++ {
		list := d.List(number)
		row := []any{number}
		if len(d.Cells) > 1 {
			row = append(row, list.Cell)
		}
		for _, b := range d.Blocks {
			if order := list.Conditions[b.Name]; order != nil {
				row = append(row, strings.Trim(fmt.Sprintf("%*d", len(fmt.Sprint(len(b.Conditions))), order), "[]"))
			} else if script, episodes := list.Scripts[b.Name], list.Episodes[b.Name]; script > 0 || episodes != nil {
				text := strings.Join(episodes, ", then ")
				if script > 0 {
					text = fmt.Sprintf("script %d %s", script, text)
				}
				row = append(row, strings.TrimSpace(text))
			}
		}
		table.Add(row...)
	}
	if shown < d.Lists {
		return append(table.Lines(),
			fmt.Sprintf("and %d more: `demur check --lists` shows all %d", d.Lists-shown, d.Lists))
	}
	return table.Lines()
}
