package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// The views of the Collect screen.
const (
	viewProgress    = "Progress"
	viewSessions    = "People"
	viewConvergence = "Convergence"
)

// collectTab follows the study in hand as people take it.
type collectTab struct {
	w *Screen
	views
	scroll int
	// picked is the session in hand, so that the cursor keeps to one person while others come and go.
	picked int64
	// level and response count through an adaptive study's.
	level, response int
}

func (t *collectTab) title() string { return "Collect" }
func (t *collectTab) open() tea.Cmd { return nil }

func (t *collectTab) status() *analysis.StudyStatus { return t.w.shelf.detail.sessions }

func (t *collectTab) names() []string {
	if status := t.status(); status != nil && status.Adaptive != nil {
		return []string{viewConvergence, viewProgress, viewSessions}
	}
	return []string{viewProgress, viewSessions}
}

// listing is true while the list of people is in view, and takes the arrows.
func (t *collectTab) listing() bool {
	return t.at(t.names()) == viewSessions || t.w.wide && t.at(t.names()) == viewProgress
}

func (t *collectTab) actions() []theme.Action {
	w, status := t.w, t.status()
	if status == nil {
		return w.offer("n", "x")
	}
	actions := append(w.offer("s"), t.action(t.names(), do(func() { t.scroll = 0 })))
	if t.at(t.names()) == viewConvergence {
		actions = append(actions, hint("↑↓", "refusal", "Choose the refusal whose interval is drawn."),
			hint("←→", "", "Choose the level of the factor."))
	}
	return slices.Concat(actions, t.personActions(), []theme.Action{
		t.gate("P", data.GatePaused, "pause", "Pause the study: ask newcomers to come back later"),
		t.gate("C", data.GateClosed, "close", "Close the study: tell newcomers that it has ended"),
	}, w.offer("E", "d"))
}

// gate pauses or closes the study to remote newcomers. The same key again opens it.
func (t *collectTab) gate(key string, gate data.Gate, verb, name string) theme.Action {
	w, door, study := t.w, t.status().Door, t.status().Study
	label := ""
	if door.Gate == gate {
		gate, verb, name = data.GateOpen, "open", "Open the study to newcomers again"
	}
	if len(door.Addresses) > 0 || gate == data.GateOpen {
		label = verb
	}
	a := act(key, label, name, func() tea.Cmd {
		return w.start("Telling the server", func(ctx context.Context, _ work.Progress) (then, error) {
			store, err := w.lab.Store(ctx)
			if err == nil {
				err = store.Admission(study).SetGate(ctx, gate)
			}
			return func() tea.Cmd {
				w.say(fmt.Sprintf("%s is %s to remote newcomers. Those who have begun can go on.", study, gate))
				return w.refresh()
			}, err
		})
	})
	a.Command = w.command("serve", verb, w.inHand().ref)
	return a
}

func (t *collectTab) move(key string) tea.Cmd {
	switch status, by := t.status(), theme.Vertical(key); {
	case status == nil:
	case t.at(t.names()) == viewConvergence:
		t.response, t.level = t.response+by, t.level+horizontal(key)
	case t.listing() && len(status.People) > 0:
		t.picked = status.People[within(t.place()+by, len(status.People))].Session
	default:
		t.scroll += by
	}
	return nil
}

func (t *collectTab) view(width, height int) []string {
	w, status := t.w, t.status()
	switch e := w.inHand(); {
	case status != nil:
	case e.problem != nil:
		return w.notice("Collect", "The study's file has mistakes. Press e to mend them.")(width, height)
	case e.study != nil:
		return w.notice("Collect", "Counting…")(width, height)
	case e.name != "":
		return w.notice("Collect", e.name+" was imported, so it was collected elsewhere.")(width, height)
	default:
		return w.notice("Collect", w.noRatings())(width, height)
	}
	counts := w.theme.Pane("Cells, flags and dropouts", "", w.theme.Scrolling(&t.scroll, func(width int) []string {
		return theme.Flow(status.CountLines(), width)
	}))
	body := counts
	switch view := t.at(t.names()); {
	case view == viewConvergence:
		body = t.convergence(status.Adaptive)
	case roomy(width, height):
		if w.dataset.Made == "" {
			counts = theme.Stack(theme.Growing(3, counts), theme.Growing(2, t.arrivals()))
		}
		body = theme.Beside(theme.Growing(1, counts), theme.Growing(1, t.people()))
	case view == viewSessions:
		body = t.people()
	}
	finding := words.Capital(w.collected(status))
	if w.dataset.Made != "" {
		finding = mark(w.dataset.Made) + ": " + finding + " Press d for the real people."
	}
	if c := status.Adaptive; c != nil && len(c.Looks) > 0 && c.Looks[len(c.Looks)-1].Stop != "" {
		finding += " These ratings have met the rule for stopping."
	}
	door := t.door(width - theme.Border)
	return w.headed(finding, theme.Stack(theme.Fixed(len(door)+2, w.theme.Pane("Server", "", theme.Text(door...))),
		theme.Growing(1, w.over(&t.views, t.names(), "", t.open, body))))(width, height)
}

// door says where the study is served, and what the server has complained of.
func (t *collectTab) door(width int) (lines []string) {
	th, door, s := t.w.theme, t.status().Door, t.w.server
	switch {
	case s != nil && s.study == t.status().Study:
		lines = theme.Each(th.Accent.Bold(true).Render, theme.Flow(s.ways, width))
		if s.hash != t.w.shelf.detail.hash {
			lines = append(lines, th.Warnings(width, "The file has changed, and the server still has the old one.")...)
		}
		for _, trouble := range s.troubles.last() {
			lines = append(lines, th.Warn.Render(plaintext.Cut("! "+plaintext.Line(trouble), 2*width)))
		}
	case len(door.Addresses) > 0:
		lines = theme.Wrap("Served by another program at "+words.And(door.Addresses), width)
	case s != nil:
		lines = theme.Wrap("The workbench is serving "+s.study+", and serves one study at a time.", width)
	default:
		lines = []string{"Not served. Press s to start."}
	}
	if door.Gate != data.GateOpen {
		lines = append(lines, th.Warnings(width, strings.ToUpper(string(door.Gate))+" to remote newcomers")...)
	}
	return lines
}

// arrivals draws the usable sessions over time.
func (t *collectTab) arrivals() theme.Draw {
	const title = "Usable sessions"
	th, status := t.w.theme, t.status()
	if status == nil || status.Usable == 0 {
		return t.w.notice(title, "They are drawn here over time, once someone has finished.")
	}
	if t.w.dataset.Made != "" {
		return th.Pane("Sessions in each cell", mark(t.w.dataset.Made), func(width, _ int) []string {
			return theme.Flow(status.CellLines(), width)
		})
	}
	var ends []time.Time
	for i := range status.People {
		if status.People[i].Usable() {
			ends = append(ends, status.People[i].Updated)
		}
	}
	slices.SortFunc(ends, time.Time.Compare)
	first := status.People[len(status.People)-1].Started
	unit, label := time.Minute, "minutes"
	if span := ends[len(ends)-1].Sub(first); span > 72*time.Hour {
		unit, label = 24*time.Hour, "days"
	} else if span > 3*time.Hour {
		unit, label = time.Hour, "hours"
	}
	const mostPoints = 200
	usable := chart.Series{Name: "usable", X: []float64{0}, Y: []float64{0}, Paint: th.Line(0)}
	for i := (len(ends) - 1) % (1 + len(ends)/mostPoints); i < len(ends); i += 1 + len(ends)/mostPoints {
		usable.X, usable.Y = append(usable.X, float64(ends[i].Sub(first))/float64(unit)), append(usable.Y, float64(i+1))
	}
	plot := chart.Plot{
		X: chart.Range{Label: label}, Y: chart.Range{High: float64(max(len(ends), t.w.target())), Whole: true},
		Series: []chart.Series{usable},
	}
	return th.Pane(title, "since "+first.Local().Format("2 January, 15:04"), th.Plot(plot))
}
