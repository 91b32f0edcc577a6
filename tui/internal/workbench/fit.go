package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// The views of the Fit screen.
const (
	viewEstimates  = "Estimates"
	viewPeople     = "People"
	viewChecks     = "Checks"
	viewComparison = "Comparison"
	viewModerators = "Moderators"
)

// bootstrapDraws is enough for the ends of a 95% interval to rest on five draws each.
const bootstrapDraws = 200

type fitTab struct {
	w *Screen
	views
	outcome, scroll int
	// all also lists the events that nobody rated.
	all bool
	// other counts through the sets that the fit can be compared with.
	other  int
	people fitPeople
}

func (t *fitTab) title() string { return "Fit" }

func (t *fitTab) open() tea.Cmd { return t.loadPeople() }

// stored returns the newest fit of the current dataset, or nil.
func (t *fitTab) stored() *data.Fit {
	for i, fit := range t.w.shelf.fits {
		if t.w.dataset.Gave(fit.Params) {
			return &t.w.shelf.fits[i]
		}
	}
	return nil
}

// refit fits the dataset in hand, as the Results screen has filtered it.
func (t *fitTab) refit() tea.Cmd {
	return t.fitRequest(lab.FitRequest{Sample: t.w.results.sample()}, 0)
}

// bootstrap gives the model on show its intervals.
func (t *fitTab) bootstrap() tea.Cmd {
	fit := t.stored()
	return t.fitRequest(lab.FitRequest{
		Sample: t.w.results.sample(), Outcomes: fit.Outcomes, Moderators: fit.Moderators,
	}, bootstrapDraws)
}

func (t *fitTab) fitRequest(request lab.FitRequest, draws int) tea.Cmd {
	w := t.w
	return w.start("Fitting", func(ctx context.Context, progress work.Progress) (then, error) {
		request.Bootstrap = lab.Bootstrap(draws, 1, 0, progress)
		fit, _, err := w.lab.Fit(ctx, request)
		if roles, several := errors.AsType[lab.SeveralRoles](err); several {
			return func() tea.Cmd { return t.askRoles(request, draws, roles) }, nil
		}
		return func() tea.Cmd {
			w.current, w.params, t.scroll = t, nil, 0
			w.say("Stored as " + fit.Params.Name + ". Press o to try robots among people like these.")
			return w.refresh()
		}, err
	})
}

func (t *fitTab) askRoles(request lab.FitRequest, draws int, found []string) tea.Cmd {
	hint := "The live ratings come from the roles " + words.And(found) + ". Name one, or both to pool them."
	t.w.prompt = t.w.theme.Ask("Fit the roles:", "", hint, func(text string) (tea.Cmd, error) {
		request.Roles = strings.Fields(strings.NewReplacer(",", " ", " and ", " ", "both", strings.Join(found, " ")).
			Replace(strings.ToLower(text)))
		if len(request.Roles) == 0 ||
			slices.ContainsFunc(request.Roles, func(role string) bool { return !slices.Contains(found, role) }) {
			return nil, errors.New("type " + strings.Join(found, ", ") + " or both")
		}
		return t.fitRequest(request, draws), nil
	})
	return nil
}

func (t *fitTab) names() []string {
	names := []string{viewEstimates, viewPeople, viewChecks, viewComparison}
	if fit := t.stored(); fit != nil && fit.Params.Moderators() != nil {
		return append(names, viewModerators)
	}
	return names
}

func (t *fitTab) turn() tea.Cmd {
	t.scroll = 0
	return t.open()
}

func (t *fitTab) actions() []theme.Action {
	w, fit := t.w, t.stored()
	if fit == nil {
		return w.offer("f", "d")
	}
	bootstrap := act("", "", "Fit again, with intervals from 200 bootstrap draws", t.bootstrap)
	bootstrap.Command = w.ofDataset("fit", "--bootstrap", strconv.Itoa(bootstrapDraws))
	return slices.Concat([]theme.Action{
		hint("←→", "outcome", "Choose the outcome."), t.action(t.names(), t.turn), hint("↑↓", "", "Scroll."),
		act("c", "compare", "Compare the fit with the next earlier one, or the prior", do(func() {
			if t.showing == viewComparison {
				t.other++
			}
			t.showing, t.scroll = viewComparison, 0
		})), bootstrap,
		act("", "", "List or hide the events that nobody rated", do(func() { t.all = !t.all })),
		act("", "", "Use this fit in the live episodes that you take here", do(func() {
			w.params = fit.Params
			w.say("An unlocked study with params: latest now runs on " + fit.Params.Name + ", until you quit.")
		})),
	}, w.offer("o", "f", "d"))
}

func (t *fitTab) move(key string) tea.Cmd {
	if fit := t.stored(); fit != nil {
		t.outcome = step(t.outcome, horizontal(key), len(fit.Params.Outcomes()))
	}
	t.scroll += theme.Vertical(key)
	return nil
}

func (t *fitTab) view(width, height int) []string {
	w, fit := t.w, t.stored()
	if w.dataset.Sessions == 0 {
		return w.notice("Fit", w.noRatings())(width, height)
	} else if fit == nil {
		return w.notice("Fit", "Press f to fit "+describe(w.dataset)+". A fit says where each event takes a person's "+
			"ratings, how fast, and how people differ. Robots can then be tried among such people.")(width, height)
	}
	outcomes := analysis.FittedOutcomes(fit.Params)
	t.outcome = within(t.outcome, len(outcomes)) // another dataset may have had more
	o, view := outcomes[t.outcome].AsRated(), t.at(t.names())
	var names []string
	for _, o := range outcomes {
		names = append(names, o.Name)
	}
	body := t.pane(view, fit, o, &t.scroll)
	if roomy(width, height) {
		others := slices.DeleteFunc(t.names(), func(name string) bool { return name == view })
		body = theme.Beside(theme.Growing(1, body), theme.Growing(1, theme.Stack(
			theme.Growing(1, t.pane(others[0], fit, o, new(int))),
			theme.Growing(1, t.pane(others[1], fit, o, new(int))))))
	}
	strip := w.choices(names, t.outcome, width, func(i int) tea.Cmd { return do(func() { t.outcome = i })() })
	note := fit.Params.Name + " · " + words.Count(fit.Params.Participants, "participant")
	if now := w.shelf.detail.sessions; now != nil && now.Usable != fit.Params.Participants {
		note += fmt.Sprintf(", and %d usable now", now.Usable)
	}
	return w.over(&t.views, t.names(), note, t.turn, theme.Stack(theme.Fixed(1, theme.Text(strip)),
		theme.Growing(1, w.headed(t.finding(view, fit, o), body))))(width, height)
}

func (t *fitTab) pane(view string, fit *data.Fit, o analysis.FittedOutcome, scroll *int) theme.Draw {
	th := t.w.theme
	type rows func(fit *data.Fit, o analysis.FittedOutcome, width int) (heading string, lines []string)
	table := func(title, legend string, draw rows) theme.Draw {
		return th.Pane(title, legend, func(width, height int) (lines []string) {
			heading, rows := draw(fit, o, width)
			if heading != "" {
				lines = []string{th.Muted.Render(heading)}
			}
			return append(lines, th.Scrolled(rows, scroll, height-len(lines))...)
		})
	}
	switch view {
	case viewPeople:
		return t.trajectories(fit, o)
	case viewChecks:
		return table("Does the fit match the ratings?", "", t.checks)
	case viewComparison:
		return table("Beside another fit", "c picks the next", t.comparison)
	case viewModerators:
		return table("How the moderators move the targets", "", t.moderators)
	}
	return table("Estimates", "● estimate, with its 95% interval · ○ assumed", t.estimates)
}

// finding is that of the view in hand.
func (t *fitTab) finding(view string, stored *data.Fit, o analysis.FittedOutcome) string {
	at := slices.IndexFunc(stored.Checks, func(c fit.OutcomeCheck) bool { return c.Outcome == o.Name })
	switch {
	case view == viewPeople && t.people.absence(stored, o.Name) == "":
		return t.people.outcomes[o.Name].Verdict()
	case view == viewChecks && at >= 0:
		failed := slices.DeleteFunc(analysis.Findings(&stored.Checks[at], o), func(f analysis.Finding) bool {
			return !f.Flagged
		})
		if len(failed) > 0 {
			return fmt.Sprintf("The fit of %s fails %s, marked with !.", o.Name, words.Count(len(failed), "check"))
		}
		if c := &stored.Checks[at]; c.ProportionalOdds == nil && c.Calibration == nil && c.Forecast == nil {
			return "These ratings allow no test of the fit of " + o.Name + "."
		}
		return "The fit of " + o.Name + " passes the checks that could be made."
	}
	return extremes(stored.Params, o)
}

// extremes names the rated events with the highest and the lowest target.
func extremes(p *sim.Params, o analysis.FittedOutcome) string {
	rated := slices.DeleteFunc(phrase.EventOrder(p.List()), func(e sim.Event) bool {
		return o.Targets[e].Source == sim.FromPrior
	})
	if len(rated) < 2 {
		return "The ratings say little of " + o.Name + ", so it rests mostly on assumptions."
	}
	byTarget := func(a, b sim.Event) int { return cmp.Compare(o.Targets[a].Estimate, o.Targets[b].Estimate) }
	named := func(e sim.Event) string {
		return fmt.Sprintf("%s (%s, %s)", o.Format(o.Targets[e].Estimate), phrase.Danger(e.Risky()), phrase.Response(e))
	}
	lead := "Events"
	if o.Process != nil && len(o.Process.Live) > 0 {
		lead = "Live targets aside, events"
	}
	return fmt.Sprintf("%s take %s from %s to %s.", lead, o.Name, named(slices.MinFunc(rated, byTarget)),
		named(slices.MaxFunc(rated, byTarget)))
}
