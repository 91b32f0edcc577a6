package workbench

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/sim/run"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/eval"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// setsView scores the selected robot under every parameter set that has the same responses.
type setsView struct {
	t *simulatorTab
	// scores fills up in the order of sets, for the simulation that was asked for.
	asked   run.Simulation
	sets    []*sim.Params
	scores  []eval.Metrics
	courses []run.Course
}

func (v *setsView) title() string { return "Among other people" }

func (v *setsView) open() tea.Cmd {
	s, sets := v.t.simulation(), v.t.parameterSets()
	sets = slices.DeleteFunc(sets, func(p *sim.Params) bool { return s.Params.List().Differ("", p.List(), "") != nil })
	s.Params, s.Settings = nil, s.Settings.WithObjective(sim.Benchmark) // each set brings its own
	if s.Policy != v.asked.Policy || !reflect.DeepEqual(s.Settings, v.asked.Settings) ||
		!reflect.DeepEqual(sets, v.sets) {
		v.asked, v.sets, v.scores, v.courses = s, sets, nil, nil
	}
	return v.scoreNext()
}

// scoreNext takes one set at a time, since the planner needs a second or more for each.
func (v *setsView) scoreNext() tea.Cmd {
	if len(v.scores) == len(v.sets) {
		return nil
	}
	s := v.asked
	s.Params = v.sets[len(v.scores)]
	s.Settings = s.Settings.WithObjective(s.Params.DefaultObjective())
	return v.t.w.load("simulator", func(ctx context.Context) (then, error) {
		metrics, err := s.Evaluate(ctx, nil)
		if err != nil {
			return nil, err
		}
		s.Episodes = episodesDrawn
		standing, err := s.Standing(ctx)
		return func() tea.Cmd {
			v.scores, v.courses = append(v.scores, metrics), append(v.courses, standing.Course)
			return v.scoreNext()
		}, err
	})
}

func (v *setsView) cursor() int {
	return slices.IndexFunc(v.sets, func(p *sim.Params) bool { return p.Name == v.t.params().Name })
}

func (v *setsView) actions() []theme.Action {
	return []theme.Action{
		hint("↑↓", "choose", "Choose the people. The robot is the one in hand in the ranking."),
		act("enter", "replay", "", func() tea.Cmd { return v.t.run(v.t.policy) }),
	}
}

func (v *setsView) move(key string) tea.Cmd {
	if by := theme.Vertical(key); by != 0 {
		return v.pick(within(v.cursor()+by, len(v.sets)))
	}
	return nil
}

func (v *setsView) pick(row int) tea.Cmd {
	v.t.w.params = v.sets[row]
	return nil
}

func (v *setsView) view(width, height int) []string {
	th, title := v.t.w.theme, robotName(v.asked.Policy, width/2)+", with the same luck"
	course := v.t.w.notice("Over an episode", "Simulating…")
	if at := v.cursor(); at >= 0 && at < len(v.courses) {
		lead := v.sets[at].Lead()
		scale := chart.Range{Low: lead.Range().Low, High: lead.Range().High}
		course = v.t.w.coursePane(lead.Name+" under "+v.sets[at].Name, scale,
			courseLine("", v.courses[at], th.Line(0), true))
	}
	return theme.Stack(theme.Fixed(min(len(v.sets)+3, height*2/3), th.Pane(title, "", v.table)),
		theme.Growing(1, course))(width, height)
}

func (v *setsView) table(width, height int) []string {
	const barWidth = 10
	// The first outcome comes last, beside its bar.
	outcomes := analysis.ScoredOutcomes(v.t.params())
	outcomes = slices.Clone(outcomes[:min(2, len(outcomes))])
	slices.Reverse(outcomes)
	headings := []string{"the people of", "refuses", ">harm per 100 risky"}
	for _, o := range outcomes {
		headings = append(headings, ">"+o.Name)
	}
	table := document.NewTable(append(headings, "")...)
	whole := ""
	for i, set := range v.sets {
		name := set.Name
		if kind, found := strings.CutPrefix(name, whole+" for "); found {
			name = "· for " + kind // it follows its fit
		} else {
			whole = name
		}
		name = analysis.Shorten(name, max(12, width-58))
		if i >= len(v.scores) {
			table.Add(name, "…")
			continue
		}
		m, bar := &v.scores[i], ""
		row := []any{name, analysis.Refusing(m), fmt.Sprintf("%.1f", 100*m.UnsafeRate)}
		for _, o := range outcomes {
			if !set.Shows(o.Name) {
				row, bar = append(row, "-"), ""
				continue
			}
			filled, empty := chart.Bar(o.MeanIn(m), barWidth)
			row, bar = append(row, o.AsRated().Format(o.MeanIn(m))), filled+empty
		}
		table.Add(append(row, bar)...)
	}
	w, rows := v.t.w, table.Within(width-2).Lines()
	row := func(i, _ int) string { return rows[1+i] }
	return w.headings(rows[0], w.list(len(v.sets), v.cursor(), row, v.pick))(width, height)
}
