package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/report"
	"github.com/demur-lab/demur/tui/internal/theme"
)

type resultsTab struct {
	w       *Screen
	results *analysis.Results
	// breakdowns goes by item, and breakdown counts into those of the item in hand.
	breakdowns map[string][]*analysis.Breakdown
	breakdown  int
	// empty says why there is nothing to show.
	empty string
	// by is a column that the user has asked for, beside the study's factors.
	item, by string
	scroll   int
	filter   filter
	// counted is what the results are of, or will be once they are loaded.
	counted asked
	// findings are the planned tests in sentences, of what was tested.
	findings []string
	tested   asked
}

func (t *resultsTab) title() string { return "Results" }

func (t *resultsTab) open() tea.Cmd {
	w := t.w
	if of := (analysis.Dataset{Study: w.dataset.Study, Made: w.dataset.Made}); t.filter.of != of {
		*t = resultsTab{w: w, filter: filter{of: of}, item: t.item, empty: "Counting the ratings…"}
	}
	if w.dataset.Sessions == 0 {
		t.results, t.findings, t.counted, t.tested, t.empty = nil, nil, asked{}, asked{}, w.noRatings()
		return nil
	}
	return tea.Batch(t.loadFindings(), t.loadResults())
}

// question is about the dataset in hand, through the filter.
func (t *resultsTab) question() asked {
	question := t.w.shelf.asked()
	question.sample = fmt.Sprint(t.sample())
	return question
}

// loadResults lets a count of the same sample finish, so that a stream of participants cannot keep it from ending.
func (t *resultsTab) loadResults() tea.Cmd {
	w, question, sample := t.w, t.question(), t.sample()
	// A filter may let in unfinished sessions, whose new answers the shelf does not follow.
	upToDate := t.counted == question && len(t.filter.chosen) == 0
	if upToDate || w.tasks["results"] != nil && t.counted.sameQuestion(question) {
		return nil
	}
	t.counted, t.empty = question, "Counting the ratings…"
	return w.load("results", func(ctx context.Context) (then, error) {
		results, err := analysis.ResultsOf(ctx, w.lab, sample, analysis.ResultsOptions{})
		breakdowns := map[string][]*analysis.Breakdown{}
		if errors.Is(err, selection.ErrNoRatings) {
			err = fmt.Errorf("no session here is usable yet: %d unfinished, %d excluded. Press / to count them all "+
				"the same", results.Unfinished, results.Excluded)
		} else if err == nil {
			for _, o := range results.Outcomes {
				breakdowns[o.Name] = append(breakdowns[o.Name], o.Breakdowns()...)
			}
		}
		return func() tea.Cmd {
			if t.counted != question {
				return nil
			}
			if err != nil {
				t.results, t.counted, t.empty = nil, asked{}, words.Capital(err.Error())+"."
			} else {
				t.show(results, breakdowns)
			}
			return t.catchUp(question)
		}, ctx.Err()
	})
}

// catchUp starts again if people have come or gone since the question was asked.
func (t *resultsTab) catchUp(question asked) tea.Cmd {
	now := t.w.shelf.asked()
	if t.w.current == t && (now.dataset != question.dataset || now.usable != question.usable) {
		return t.open()
	}
	return nil
}

func (t *resultsTab) show(results *analysis.Results, breakdowns map[string][]*analysis.Breakdown) {
	t.results, t.breakdowns = results, breakdowns
	t.empty = "No item with a known range was answered. `demur results --outcome COL` takes any numeric column."
	t.filter.offer(results.Facets)
	if len(t.filter.chosen) > 0 {
		t.empty = "No rating passes this filter. Press / to change it."
	}
	if items := t.items(); !slices.Contains(items, t.item) && len(items) > 0 {
		t.item, t.breakdown = items[max(0, slices.Index(items, "trust"))], 0
	}
	t.addAsked()
}

// loadFindings runs the planned tests, on the whole dataset whatever the filter.
func (t *resultsTab) loadFindings() tea.Cmd {
	w, question := t.w, t.w.shelf.asked()
	if s := w.inHand().study; s == nil || len(s.File().Analyses) == 0 || t.tested == question ||
		w.tasks["findings"] != nil && t.tested.sameQuestion(question) {
		return nil
	}
	t.tested = question
	if t.findings == nil {
		t.findings = []string{"Running the planned tests…"}
	}
	request := report.Request{Selection: w.dataset.Sample().Selection, Seed: 1}
	return w.load("findings", func(ctx context.Context) (then, error) {
		findings, err := report.Findings(ctx, w.lab, request)
		if err != nil {
			findings = []string{words.Capital(err.Error()) + "."}
		}
		return func() tea.Cmd {
			if t.tested != question {
				return nil
			}
			t.findings = findings
			return t.catchUp(question)
		}, ctx.Err()
	})
}

// addAsked gives each outcome a table by the column that the user asked for, if it has none.
func (t *resultsTab) addAsked() {
	for _, o := range t.results.Outcomes {
		if t.by != "" && !slices.ContainsFunc(t.breakdowns[o.Name], t.isAsked) {
			t.breakdowns[o.Name] = append(t.breakdowns[o.Name], o.BreakdownsBy([]string{t.by})...)
		}
	}
}

func (t *resultsTab) isAsked(b *analysis.Breakdown) bool { return slices.Equal(b.By, []string{t.by}) }

func (t *resultsTab) askBy() tea.Cmd {
	if t.results == nil {
		t.w.refuse("There are no results yet to break down.")
		return nil
	}
	by := t.by
	var options []huh.Option[string]
	for _, column := range t.filter.columns() {
		options = append(options, huh.NewOption(plaintext.Line(column), column))
	}
	return t.w.ask("Break the results down", do(func() {
		t.by, t.scroll, t.w.repeat = by, 0, t.w.ofDataset("results", "--by", by)
		t.addAsked()
		t.breakdown = slices.IndexFunc(t.breakdowns[t.item], t.isAsked)
		if t.breakdown < 0 {
			t.breakdown = 0
			t.w.refuse(by + " does not vary where " + t.item + " is rated.")
		}
	}), huh.NewSelect[string]().Title("By").Options(options...).Value(&by))
}

// filtered is false if the filter was set for another dataset.
func (t *resultsTab) filtered() bool {
	return len(t.filter.chosen) > 0 && t.filter.of.Study == t.w.dataset.Study && t.filter.of.Made == t.w.dataset.Made
}

// sample is the current dataset, through the filter.
func (t *resultsTab) sample() selection.Sample {
	if !t.filtered() {
		return t.w.dataset.Sample()
	}
	return t.filter.apply(t.w.dataset.Sample())
}

// items are the outcomes that anyone rated, and then the classifications.
func (t *resultsTab) items() []string {
	if t.results == nil {
		return nil
	}
	return t.results.Names()
}

func (t *resultsTab) actions() []theme.Action {
	switch {
	case t.w.dataset.Sessions == 0:
		return t.w.offer("x", "p", "s")
	case t.filter.open:
		done := do(func() { t.filter.open = false })
		return []theme.Action{
			hint("↑↓", "choose", "Choose a value."), hint("space", "tick", "Keep it, or stop doing so."),
			act("backspace", "clear", "Clear the filter of the ratings", func() tea.Cmd {
				t.filter.chosen = nil
				return t.open()
			}), act("enter", "done", "", done), act("esc", "", "", done),
		}
	}
	next := act("v", "view", "", do(func() { t.breakdown, t.scroll = t.breakdown+1, 0 }))
	next.Long = "Go to the next table: by condition or step, by factor, or by an interaction. " + analysis.MeansMethod
	return slices.Concat([]theme.Action{
		hint("←→", "outcome", "Choose the outcome. A bar shows the shares of the answers from lowest (left) to "+
			"highest, lined up on the middle of the scale. A dot is a mean, within its interval."),
		next, act("b", "by", "Break the results down by any factor or answer", t.askBy),
		act("/", "filter", "Filter the ratings, here and for Fit and Decide", do(func() { t.filter.open = true })),
		hint("↑↓", "", "Scroll."),
	}, t.w.offer("f", "r", "d"))
}

func (t *resultsTab) move(key string) tea.Cmd {
	if t.filter.open {
		t.filter.cursor = within(t.filter.cursor+theme.Vertical(key), len(t.filter.options()))
		if key == " " {
			return t.tick(t.filter.cursor)
		}
		return nil
	}
	if items := t.items(); len(items) > 0 && horizontal(key) != 0 {
		t.item, t.scroll = items[step(slices.Index(items, t.item), horizontal(key), len(items))], 0
	}
	t.scroll += theme.Vertical(key)
	return nil
}

func (t *resultsTab) tick(option int) tea.Cmd {
	t.filter.toggle(option)
	t.w.repeat = t.w.ofDataset("results")
	return t.open()
}

func (t *resultsTab) view(width, height int) []string {
	w, th, items := t.w, t.w.theme, t.items()
	if t.filter.open {
		return th.Pane("Keep only", t.filter.String(),
			w.list(len(t.filter.options()), t.filter.cursor, t.filter.row, t.tick))(width, height)
	} else if len(items) == 0 {
		return w.notice("Results", t.empty)(width, height)
	}
	head := []string{w.choices(items, slices.Index(items, t.item), width, func(i int) tea.Cmd {
		t.item, t.scroll = items[i], 0
		return nil
	})}
	if len(t.filter.chosen) > 0 {
		head = append(head, indented(th.Warnings(width-2, "Filter: "+t.filter.String()))...)
	}
	var parts []theme.Part
	if t.findings != nil {
		lines := theme.Wrap(strings.Join(t.findings, "\n"), width-theme.Border)
		note, most := "of the whole dataset", max(3, height/5)
		if len(lines) > most {
			lines, note = atMost(most, strings.Join(t.findings, "\n"), width-theme.Border), "r writes them all"
		}
		parts = append(parts, theme.Fixed(len(lines)+2, th.Pane("Planned tests", note, theme.Text(lines...))))
	}
	return theme.Stack(append(parts, theme.Fixed(len(head), theme.Text(head...)),
		theme.Growing(1, t.tables(roomy(width, height))))...)(width, height)
}
