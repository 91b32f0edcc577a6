package workbench

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/sim/run"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/sim/robots"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

type simulatorTab struct {
	w *Screen
	// persona is empty for the usual mix of them, and stressor for none.
	persona, stressor string
	// policy is the selected robot, and trained holds those that the leaderboard has found.
	policy  string
	trained robots.Set

	board    *leaderboard
	dials    *dialsView
	sets     *setsView
	bench    *benchView
	training *trainingView
	showing  tab
	prior    *sim.Params
	priorFor *study.Study
}

func newSimulatorTab(w *Screen) *simulatorTab {
	t := &simulatorTab{w: w, policy: run.DefaultPolicy}
	t.board, t.sets, t.bench, t.training = &leaderboard{t: t}, &setsView{t: t}, &benchView{t: t}, &trainingView{t: t}
	t.dials, t.showing = &dialsView{t: t}, t.board
	return t
}

func (t *simulatorTab) title() string { return "Robots" }

// own is true under a set with responses of its own.
func (t *simulatorTab) own() bool { return t.params().Responses != nil }

// views has the benchmark's own tools only while one is open, so that they stay one level down.
func (t *simulatorTab) views() []tab {
	if !t.own() && (t.showing == t.dials || t.showing == t.bench) {
		return []tab{t.board, t.sets, t.training, t.dials, t.bench}
	}
	return []tab{t.board, t.sets, t.training}
}

// params is the set that the user has put to use, or else the dataset's fit, or else the study's prior.
func (t *simulatorTab) params() *sim.Params {
	switch fit, s, latest := t.w.fit.stored(), t.w.inHand().study, t.w.shelf.latest; {
	case t.w.params != nil:
		return t.w.params
	case fit != nil:
		return fit.Params
	case s != nil && s.File().List().IsOwn():
		return t.priorOf(s)
	case latest != nil && (s == nil || !latest.List().IsOwn()):
		return latest
	}
	return t.priorOf(nil)
}

// priorOf keeps the last one, since every frame asks for it. A nil study has the bundled responses.
func (t *simulatorTab) priorOf(s *study.Study) *sim.Params {
	if t.prior == nil || t.priorFor != s {
		t.prior, t.priorFor = sim.Prior(), s
		if s != nil {
			t.prior = s.Prior()
		}
	}
	return t.prior
}

// idle says why no robot is run, or is empty if they are.
func (t *simulatorTab) idle() string {
	if err := t.params().List().Playable(); err != nil {
		return fmt.Sprintf("No robot can be run under %s, since %v.", t.params().Name, err)
	}
	return ""
}

func (t *simulatorTab) parameterSets() []*sim.Params {
	sets := []*sim.Params{sim.EED(), sim.Prior()}
	for _, fit := range slices.Backward(t.w.shelf.fits) {
		sets = append(append(sets, fit.Params), kinds(fit.Params)...)
	}
	return sets
}

// kinds returns the set for each level of its factors, and for one SD below and above the mean of each trait.
func kinds(p *sim.Params) (sets []*sim.Params) {
	for _, m := range p.Moderators() {
		values := m.Levels
		if values == nil {
			unit := math.Pow(10, 1-math.Floor(math.Log10(m.SD))) // keeps two digits of the SD
			for _, end := range []float64{m.Mean - m.SD, m.Mean + m.SD} {
				values = append(values, fmt.Sprint(max(m.Min, min(m.Max, math.Round(end*unit)/unit))))
			}
		}
		for _, value := range values {
			if kind, err := p.For(m.Column, value); err == nil {
				sets = append(sets, kind)
			}
		}
	}
	return sets
}

func (t *simulatorTab) simulation() run.Simulation {
	s := run.DefaultSimulation(t.params())
	s.Policy, s.Robots = t.policy, t.trained
	s.Settings, _ = s.Settings.WithStressor(cmp.Or(t.stressor, sim.Stressors()[0])) // the name is sim's own
	if persona, err := sim.ParsePersona(t.persona); err == nil {
		s.Settings.Personas = []sim.Persona{persona}
	}
	return s
}

// open first gives up a view or a robot that the parameter set has no place for.
func (t *simulatorTab) open() tea.Cmd {
	if !slices.Contains(t.views(), t.showing) {
		t.showing = t.board
	}
	t.settlePolicy()
	if t.idle() != "" {
		return nil
	}
	return t.showing.open()
}

func (t *simulatorTab) settlePolicy() {
	responses, robot := t.params().List(), t.trained[t.policy]
	suits := robot != nil && robots.Suits(robot, t.policy, responses, "") == nil
	if !suits && !slices.Contains(t.simulation().Rivals(), t.policy) {
		t.policy = run.DefaultPolicyFor(t.params())
	}
}

func (t *simulatorTab) show(v tab) tea.Cmd {
	t.showing = v
	return t.open()
}

func (t *simulatorTab) actions() []theme.Action {
	sets := hint("←→", "people", "Choose whom the robots meet: the people of a fit, of the prior, or of the published "+
		"benchmark (eed). A fit with moderators is followed by its people at each level, or each end of a trait.")
	if t.idle() != "" {
		return append([]theme.Action{sets}, t.w.offer("f")...)
	}
	actions := t.showing.actions()
	if t.showing != t.dials {
		actions = append(actions, sets)
	}
	next := act("v", "view", "", func() tea.Cmd {
		return t.show(t.views()[step(slices.Index(t.views(), t.showing), 1, len(t.views()))])
	})
	next.Long = "Go to the next view."
	actions = append(actions, next, act("T", "train", "Train a robot among these people", t.training.ask),
		act("c", "compare", "Compare how one robot does among other people", func() tea.Cmd { return t.show(t.sets) }),
		act("", "", "Change how risky the commands are, or stress the robots", t.askSettings))
	if t.own() {
		return actions
	}
	return append(actions,
		act("", "", "Benchmark: turn the dials of a steerable robot", func() tea.Cmd { return t.show(t.dials) }),
		act("", "", "Benchmark: train a steerable robot, or an ablation", t.training.askBenchmark),
		act("", "", "Benchmark: see the learners' scores", func() tea.Cmd { return t.show(t.bench) }),
		act("", "", "Benchmark: run the learners with several seeds", t.bench.ask))
}

func (t *simulatorTab) move(key string) tea.Cmd {
	if by := horizontal(key); by != 0 && (t.showing != t.dials || t.idle() != "") {
		t.turnParams(by)
		return t.open()
	} else if t.idle() != "" {
		return nil
	}
	return t.showing.move(key)
}

func (t *simulatorTab) askSettings() tea.Cmd {
	persona, stressor := t.persona, t.stressor
	personas := []huh.Option[string]{huh.NewOption("The usual mix", "")}
	for _, p := range append(sim.TrainingPersonas(), sim.HeldOutPersonas()...) {
		personas = append(personas, huh.NewOption(fmt.Sprintf("%s risky (%s)", phrase.RiskyShare(p), p.Name), p.Name))
	}
	stressors := append([]huh.Option[string]{huh.NewOption("None", "")}, huh.NewOptions(sim.Stressors()[1:]...)...)
	return t.w.ask("The task", func() tea.Cmd {
		t.persona, t.stressor = persona, stressor
		return t.open()
	}, huh.NewSelect[string]().Title("The commands").Options(personas...).Value(&persona),
		huh.NewSelect[string]().Title("A stressor").Options(stressors...).Value(&stressor))
}

// command writes one that simulates what the screen does.
func (t *simulatorTab) command(args ...string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(t.params().Name, "fit "), " ")
	args = append(args, "--params", strings.Trim(name, ","))
	if _, kind, found := strings.Cut(t.params().Name, " for "); found {
		args = append(args, "--for", kind)
	}
	if t.persona != "" {
		args = append(args, "--persona", t.persona)
	}
	if t.stressor != "" {
		args = append(args, "--stressor", t.stressor)
	}
	return t.w.command(args...)
}

func (t *simulatorTab) view(width, height int) []string {
	w := t.w
	if idle := t.idle(); idle != "" {
		return w.notice("Robots", idle)(width, height)
	}
	var titles []string
	for _, v := range t.views() {
		titles = append(titles, v.title())
	}
	strip := w.choices(titles, slices.Index(t.views(), t.showing), width, func(i int) tea.Cmd {
		return t.show(t.views()[i])
	})
	among := "◂ people of " + t.params().Name + " ▸"
	if t.persona != "" {
		among += " · " + t.persona
	}
	if t.stressor != "" {
		among += " · " + t.stressor
	}
	among = w.theme.Muted.Render(plaintext.Line(among))
	head := []string{strip, " " + among}
	if plaintext.Width(strip)+plaintext.Width(among)+2 <= width {
		head = []string{theme.Spread(strip, among, width-1)}
	}
	return theme.Stack(theme.Fixed(len(head), theme.Text(head...)), theme.Growing(1, t.showing.view))(width, height)
}

func (t *simulatorTab) turnParams(by int) {
	sets := t.parameterSets()
	at := slices.IndexFunc(sets, func(p *sim.Params) bool { return p.Name == t.params().Name })
	t.w.params = sets[step(at, by, len(sets))]
}

// run stores and replays an episode of a policy, named as --policy would take it.
func (t *simulatorTab) run(policy string) tea.Cmd {
	w, s := t.w, t.simulation()
	w.runs++
	s.Policy, s.Episodes, s.Seed = policy, 1, sim.EpisodeSeed(w.seed, w.runs)
	return t.replay(s)
}

func (t *simulatorTab) replay(s run.Simulation) tea.Cmd {
	w, policy := t.w, s.Policy
	return w.start("Running an episode", func(ctx context.Context, _ work.Progress) (_ then, err error) {
		if s.Robots[policy] == nil {
			s.Robots = robots.Set{}
			if s.Policy, err = w.lab.FindRobot(ctx, policy, s.Robots, s.Params); err != nil {
				return nil, err
			}
		}
		stored, err := w.lab.Simulate(ctx, s, nil)
		if err != nil {
			return nil, err
		}
		return w.loadReplay(ctx, fmt.Sprint(stored[0].ID))
	})
}

// window returns the first of that many lines to show, so that those from top to bottom do.
func window(first, top, bottom, lines, room int) int {
	return max(0, min(max(first, bottom+1-room), top, lines-room))
}
