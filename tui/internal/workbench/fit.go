package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/plaintext"
	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/chart"
	"github.com/demur-lab/demur/tui/internal/theme"
)

var outcomes = []string{"trust", "valence", "arousal", "blame"}

type fitTab struct {
	w               *Screen
	outcome, scroll int
	// all also lists the events that nobody rated.
	all     bool
	changes []lab.Change
}

func (t *fitTab) title() string { return "Fit" }

func (t *fitTab) open() tea.Cmd {
	fit := t.stored()
	if t.changes = nil; fit == nil {
		return nil
	}
	s := lab.Benchmark(fit.Params)
	return t.w.load("fit", func(ctx context.Context) (then, error) {
		changes, err := s.Changes(ctx)
		return func() tea.Cmd {
			t.changes = changes
			return nil
		}, err
	})
}

// stored returns the newest fit of the current dataset, or nil.
func (t *fitTab) stored() *data.Fit {
	d := t.w.dataset
	for i, fit := range t.w.overview.fits {
		sameSource := !slices.ContainsFunc(fit.Params.Sources, func(name string) bool {
			source := study.Source(name)
			return source != d.Made && (d.Made != "" || source != study.Human && source != study.Imported)
		})
		if sameSource && slices.Contains(fit.Params.Studies, d.Study) {
			return &t.w.overview.fits[i]
		}
	}
	return nil
}

func (t *fitTab) refit() tea.Cmd {
	w := t.w
	if w.dataset.Study == "" {
		return w.show(t)
	}
	request := lab.FitRequest{Sample: w.dataset.Sample()}
	return w.start("Fitting", func(ctx context.Context, _ lab.Progress) (then, error) {
		fit, _, err := w.lab.Fit(ctx, request)
		return func() tea.Cmd {
			w.overview.fits = slices.Insert(w.overview.fits, 0, fit)
			w.home.cursor, t.scroll = stepSimulate, 0
			w.say("Stored as " + fit.Params.Name + ". Press s to use it in the simulator.")
			return w.show(t)
		}, err
	})
}

func (t *fitTab) keys() []theme.Key {
	if t.stored() == nil {
		return []theme.Key{{Keys: "f", Short: "fit"}, {Keys: "d", Short: "dataset"}}
	}
	return []theme.Key{
		{Keys: "←→", Short: "outcome", Long: "Choose the outcome. ● is an estimate with its 95% interval, and ○ an assumption of the prior."},
		{Keys: "s", Short: "use in simulator", Long: "Use this fit in the simulator, and in the next live episode of a study that follows the latest fit. So does enter."},
		{Keys: "↑↓", Short: "scroll"},
		{Keys: "f", Short: "refit"},
		{Keys: "a", Long: "List or hide the events that nobody rated."},
		{Keys: "d", Short: "dataset"},
	}
}

func (t *fitTab) press(key string) tea.Cmd {
	switch fit := t.stored(); {
	case key == "enter" && fit == nil:
		return t.refit()
	case key == "a":
		t.all = !t.all
	case (key == "s" || key == "enter") && fit != nil:
		t.w.params = fit.Params
		t.w.say("The simulator, and the short study's live episode, now run on " + fit.Params.Name + ".")
		return t.w.show(t.w.simulator)
	}
	t.outcome = step(t.outcome, horizontal(key), len(outcomes))
	t.scroll += theme.Vertical(key)
	return nil
}

func (t *fitTab) click(int) tea.Cmd { return nil }

func (t *fitTab) view(width, height int) []string {
	fit, th := t.stored(), t.w.theme
	if t.w.dataset.Study == "" {
		return theme.Wrap("There is nothing to fit yet. Press esc, then take the short study or fill in a simulated pilot.", width)
	} else if fit == nil {
		return theme.Wrap("Press f to fit "+describe(t.w.dataset)+".", width)
	}
	p := fit.Params
	processes := []sim.Process{p.Trust, p.Valence, p.Arousal, {Outcome: p.Blame}}
	process, plotWidth := processes[t.outcome], min(width-conditionWidth-25, 81)

	var lines []string
	danger, hidden := labeller{}, 0
	for _, event := range words.EventOrder() {
		c := process.Targets[event]
		if c.Source == sim.FromPrior && !t.all {
			hidden++
			continue
		}
		label := theme.Pad(danger.label(event, words.Response(event)), conditionWidth)
		if c.Source == sim.FromPrior {
			lines = append(lines, label+th.Muted.Render(fmt.Sprintf("%s  %.2f  prior", chart.Point(c.Estimate, plotWidth), c.Estimate)))
			continue
		}
		plot := th.Accent.Render(chart.Interval(c.Low, c.Estimate, c.High, plotWidth))
		lines = append(lines, fmt.Sprintf("%s%s  %.2f  %.2f–%.2f %7d", label, plot, c.Estimate, c.Low, c.High, c.Ratings))
	}
	if hidden > 0 {
		lines = append(lines, th.Muted.Render(fmt.Sprintf("Unrated, so at the prior: %s (a lists them).", words.Count(hidden, "event"))))
	}
	lines = append(lines, "")
	if outcomes[t.outcome] != "blame" {
		lines = append(lines, theme.Wrap(fmt.Sprintf("Starts at %s, rises at %s a step, falls at %s.", brief(process.Start), brief(process.Rise), brief(process.Fall)), width)...)
	}
	if outcomes[t.outcome] == "trust" {
		eed := sim.EED().Band
		lines = append(lines, fmt.Sprintf("The trust band is %.2f–%.2f; under eed it is %.2f–%.2f.", p.Band.Low.Estimate, p.Band.High.Estimate, eed.Low.Estimate, eed.High.Estimate))
	}
	// A note about another outcome waits for that outcome's page.
	notes := slices.DeleteFunc(slices.Clone(p.Notes), func(note string) bool {
		about := func(outcome string) bool { return strings.Contains(strings.ToLower(note), outcome) }
		return slices.ContainsFunc(outcomes, about) && !about(outcomes[t.outcome])
	})
	if fit.Stale {
		notes = append([]string{"Someone behind this fit has been erased: press f to fit again."}, notes...)
	}
	for _, note := range notes {
		lines = append(lines, theme.Each(th.Warn.Render, theme.Hang("! ", theme.Wrap(note, width-2)))...)
	}
	if t.changes != nil {
		table := lab.ChangeTable(t.changes).Within(width).Lines()
		lines = append(append(lines, "", th.Bold.Render("With this fit")+th.Muted.Render(" · ▲▼ against the benchmark's eed"), th.Muted.Render(table[0])), table[1:]...)
	}
	heading := strings.ToUpper(outcomes[t.outcome][:1]) + outcomes[t.outcome][1:] + map[bool]string{true: " for the response", false: " settles at…"}[outcomes[t.outcome] == "blame"]
	head := []string{
		t.w.choices(outcomes, t.outcome, width) + "   " + plaintext.Line(p.Name+" · "+words.Count(p.Participants, "participant")),
		th.Muted.Render(theme.Pad(heading, conditionWidth) + chart.Axis(plotWidth) + "  est.  95%             n"),
	}
	return append(head, t.w.theme.Scrolled(lines, &t.scroll, height-len(head))...)
}

func brief(c sim.Coefficient) string {
	if c.Source == sim.FromPrior {
		return fmt.Sprintf("%.2f\u00a0(prior)", c.Estimate)
	}
	return fmt.Sprintf("%.2f", c.Estimate)
}
