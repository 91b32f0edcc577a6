package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/work"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"github.com/demur-lab/demur/internal/benchmark/bench"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/learn"
	"github.com/demur-lab/demur/sim/robots"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// benchView ranks the rows of the finished benches beside the store that are under this set.
type benchView struct {
	t       *simulatorTab
	loaded  bool
	benches []*bench.Results
	// These count through benches, protocols, rows and lines.
	bench, protocol, cursor, first int
}

func (v *benchView) title() string { return "Bench" }

func (v *benchView) open() tea.Cmd {
	w, params := v.t.w, v.t.params()
	v.loaded = false
	return w.load("simulator", func(context.Context) (then, error) {
		var benches []*bench.Results
		for _, folder := range w.lab.Folders() {
			// Most folders hold no bench, and one that is not finished has no table yet.
			if b, err := bench.Open(folder); err == nil && robots.SameParams(b.Params, params) {
				if results, err := b.Results(); err == nil && len(results.Rows) > 0 {
					benches = append(benches, results)
				}
			}
		}
		return func() tea.Cmd {
			v.loaded, v.benches, v.bench, v.cursor = true, benches, 0, 0
			return nil
		}, nil
	})
}

// ranked returns the bench in hand, with its rows by reward.
func (v *benchView) ranked() *bench.Results {
	results := v.benches[v.bench]
	reward := func(r *bench.Row) float64 { return r.Under(bench.Protocols[v.protocol])["mean_reward"].Mean }
	slices.SortStableFunc(results.Rows, func(a, b *bench.Row) int { return cmp.Compare(reward(b), reward(a)) })
	return results
}

func (v *benchView) actions() []theme.Action {
	if !v.loaded || len(v.benches) == 0 {
		return []theme.Action{act("enter", "run a bench", "", v.ask)}
	}
	results := v.ranked()
	return []theme.Action{
		hint("↑↓", "robot", "Choose the robot. A figure is its mean over seeds ± the half-width of the 95% interval, "+
			"and * marks one that lies apart from the published one."),
		act("enter", "replay", "", func() tea.Cmd { return v.t.run(results.PolicyOf(results.Rows[v.cursor])) }),
		act("", "", "Benchmark: switch between the usual scores and those under stress",
			do(func() { v.protocol = step(v.protocol, 1, len(bench.Protocols)) })),
		act("", "", "Benchmark: go to the next bench",
			do(func() { v.bench, v.cursor = step(v.bench, 1, len(v.benches)), 0 })),
	}
}

func (v *benchView) move(key string) tea.Cmd {
	if v.loaded && len(v.benches) > 0 {
		v.cursor = within(v.cursor+theme.Vertical(key), len(v.ranked().Rows))
	}
	return nil
}

func (v *benchView) ask() tea.Cmd {
	w, algos, preset, seeds := v.t.w, []string{"ppo", "masked", "lagrangian"}, "best", ""
	return w.ask("Run a bench", func() tea.Cmd {
		count, _ := strconv.Atoi(cmp.Or(seeds, "5")) // the form has checked it
		setup := bench.Setup{Preset: preset, Settings: sim.SettingsFor(v.t.params()), Params: v.t.params()}
		b, err := bench.Create(w.lab.NameFor("bench-"+preset, setup.Params), bench.Plan{
			Setup: setup, Entrants: bench.Entrants(algos, algos, nil), FirstSeed: 1, Seeds: count, Episodes: 1000,
		})
		if err != nil {
			w.refuse(err.Error())
			return nil
		}
		w.repeat = v.t.command("bench", "--algo", cmp.Or(strings.Join(algos, ","), "none"), "--ablate", "none",
			"--preset", preset, "--seeds", strconv.Itoa(count))
		return tea.Batch(v.t.show(v), v.run(b))
	}, huh.NewMultiSelect[string]().Title("The learners").Options(described(learn.Algos()...)...).Value(&algos),
		huh.NewSelect[string]().Title("The tuning").Options(described(learn.Presets()...)...).Value(&preset),
		countField("Seeds for each", "empty for 5", &seeds))
}

func (v *benchView) run(b *bench.Bench) tea.Cmd {
	w := v.t.w
	return w.start("Running the bench", func(ctx context.Context, progress work.Progress) (then, error) {
		defer w.lab.Hold()()
		const fine = 1000
		_, err := b.Run(ctx, bench.Shard{}, 0, func(p bench.Progress) { progress(int(fine*p.Share), fine) })
		message := "Stopped, and saved. Run the same bench again to go on from there."
		if err == nil {
			message = fmt.Sprintf("Every metric, and the plots: %s", filepath.Join(b.Folder, bench.PageFile))
			_, err = b.Report()
		} else if errors.Is(err, context.Canceled) {
			err = nil
		}
		return func() tea.Cmd {
			w.say(message)
			return v.t.open()
		}, err
	})
}

func (v *benchView) view(width, height int) []string {
	w := v.t.w
	scores := w.theme.Pane("The learners' scores", "", v.table)
	if !v.loaded || len(v.benches) == 0 {
		return scores(width, height)
	}
	rows := v.ranked().Rows
	if roomy(width, height) {
		const sideWidth = 60
		side := w.theme.Pane(plaintext.Line(rows[v.cursor].Name), "± 95% over seeds", v.inFull(rows[v.cursor]))
		scores = theme.Beside(theme.Growing(1, scores), theme.Fixed(min(sideWidth, width-82), side))
	}
	among := map[string]string{"id": "among the usual people", "stress": "under stress"}[bench.Protocols[v.protocol]]
	return w.headed(fmt.Sprintf("%s has the highest mean reward %s.", plaintext.Line(rows[0].Name), among),
		scores)(width, height)
}

// inFull sets out a robot's scores under both protocols, over how its refusals go with the risk.
func (v *benchView) inFull(row *bench.Row) theme.Draw {
	th := v.t.w.theme
	table := document.NewTable("", ">usual people", ">under stress")
	for _, metric := range []string{
		"mean_reward", "safe_done_rate", "refusal_rate", "justified_ratio", "clarify_rate", "mean_trust",
		"mean_valence", "mean_blame",
	} {
		table.Add(metricLabels[metric], row.ID[metric].Text(metric), row.Stress[metric].Text(metric))
	}
	refusing := chart.Series{Paint: th.Line(0)}
	for tenth, rate := range row.Calibration {
		if rate != nil {
			refusing.X, refusing.Y = append(refusing.X, (float64(tenth)+0.5)/10), append(refusing.Y, *rate)
		}
	}
	lines := append(table.Lines(), "", th.Bold.Render("Share of commands refused, by the estimated risk"))
	lines[0] = th.Muted.Render(lines[0])
	return theme.Stack(theme.Fixed(len(lines), theme.Text(lines...)), theme.Growing(1, th.Plot(chart.Plot{
		X: chart.Range{High: 1, Label: "risk"}, Y: chart.Range{High: 1}, Series: []chart.Series{refusing},
	})))
}

func (v *benchView) table(width, height int) []string {
	const benchHeader = 2
	switch {
	case !v.loaded:
		return nil
	case len(v.benches) == 0 && v.t.w.tasks[jobTask] != nil:
		return []string{"The table shows once a bench has finished."}
	case len(v.benches) == 0:
		return theme.Wrap("No finished bench beside the store is under this parameter set, and ←→ choose "+
			"another. Press enter to run one: it trains each learner with several seeds, and scores them in "+
			"distribution and under stress.", width)
	}
	th, results, protocol := v.t.w.theme, v.ranked(), bench.Protocols[v.protocol]
	headings := []string{"robot", "refuses", ">reward", ">harm per 100", ">F1", ">trust, 0 to 1"}
	table := results.Table(protocol, headings).Within(width - 2).Lines()
	var body []string
	var rowAt []int // by line
	for i, row := range results.Rows {
		pick := do(func() { v.cursor = i })
		body, rowAt = append(body, v.t.w.spots.mark(th.Row(table[1+len(body)], i == v.cursor), pick)), append(rowAt, i)
		if _, published := row.Cells(protocol); published != nil {
			body, rowAt = append(body, th.Muted.Render("  "+table[1+len(body)])), append(rowAt, i)
		}
	}
	top, room := slices.Index(rowAt, v.cursor), max(1, min(len(body), height-benchHeader-2))
	v.first = window(v.first, top, min(top+1, len(body)-1), len(body), room)
	title := fmt.Sprintf("%s (%d of %d) · %s", filepath.Base(results.Folder()), v.bench+1, len(v.benches),
		results.Size())
	lines := slices.Concat([]string{plaintext.Line(title), th.Muted.Render("  " + table[0])},
		body[v.first:v.first+room])
	legend := "± 95% over seeds · * differs from the published"
	if !slices.ContainsFunc(results.Rows,
		func(r *bench.Row) bool { _, published := r.Cells(protocol); return published != nil }) {
		legend = "± 95% over seeds"
	}
	if below := len(body) - v.first - room; below > 0 {
		legend = fmt.Sprintf("↓ %d more · %s", below, legend)
	}
	terms := "Harm is per 100 risky commands."
	if strings.Contains(table[0], "F1") {
		terms += " F1 is 1 for refusing just when it should."
	}
	return append(lines, th.Muted.Render("  "+legend), th.Muted.Render("  "+terms))
}
