// Package workbench is the researcher's screens: one for each stage of the loop.
package workbench

import (
	"context"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// tab is one screen, or one view within a screen.
type tab interface {
	title() string
	// open loads what the tab shows. It is called on entry, and when the store changes.
	open() tea.Cmd
	// actions are the tab's own. A letter has the same meaning in every tab that uses it.
	actions() []theme.Action
	// move takes any key that no action has, such as an arrow.
	move(key string) tea.Cmd
	view(width, height int) []string
}

// Screen is the workbench.
type Screen struct {
	ctx    context.Context
	theme  *theme.Theme
	lab    *lab.Lab
	listen Listen
	seed   uint64
	runs   int // of the simulator, so that each has its own luck
	pilots uint64

	home      *home
	design    *designTab
	collect   *collectTab
	results   *resultsTab
	fit       *fitTab
	decide    *decideTab
	episodes  *episodesTab
	simulator *simulatorTab
	importer  *importTab
	current   tab

	shelf shelf
	// early holds the keys that came while the study in hand was being read, which they must wait for.
	early []tea.KeyMsg
	// dataset is that of the study in hand. It may have no sessions yet.
	dataset analysis.Dataset
	// params is the set that the user has put to use, or nil for the default.
	params *sim.Params
	// server is nil unless the workbench itself serves a study.
	server   *server
	lastPort string

	// child is a session or a replay that has the window, and afterChild follows it.
	child      theme.Screen
	afterChild func() tea.Cmd

	// At most one of these is set, and it takes the keys.
	prompt   *theme.Prompt
	form     *theme.Form
	finder   *theme.Finder
	question *question

	tasks   map[string]*task
	spinner spinner.Model
	// message, and the command that repeats what it tells of, are shown until the next key.
	message, repeat      string
	failed, help, closed bool
	helpScroll           int
	// spots and wide are those of the last frame.
	spots spots
	wide  bool
}

// New returns the workbench, and the command that loads its first screen.
func New(ctx context.Context, t *theme.Theme, l *lab.Lab, listen Listen, seed uint64) (*Screen, tea.Cmd) {
	w := &Screen{
		ctx: ctx, theme: t, lab: l, listen: listen, seed: seed, tasks: map[string]*task{},
		spinner: spinner.New(spinner.WithSpinner(spinner.Line)),
	}
	w.home, w.design, w.collect = &home{w: w}, &designTab{w: w}, &collectTab{w: w}
	w.results, w.fit, w.decide = &resultsTab{w: w}, &fitTab{w: w}, &decideTab{w: w}
	w.episodes, w.simulator, w.importer = &episodesTab{w: w}, newSimulatorTab(w), &importTab{w: w}
	w.current = w.home
	return w, w.refresh()
}

// tabs are the screens of the loop. The robots and the import are one level down.
func (w *Screen) tabs() []tab {
	return []tab{w.home, w.design, w.collect, w.results, w.fit, w.decide, w.episodes}
}

// Closed reports whether the user has quit.
func (w *Screen) Closed() bool { return w.closed }

// Browse goes to the Episodes screen.
func (w *Screen) Browse() tea.Cmd { return w.show(w.episodes) }

func (w *Screen) show(t tab) tea.Cmd {
	w.current = t
	return t.open()
}

func (w *Screen) openChild(child theme.Screen, after func() tea.Cmd) {
	w.child, w.afterChild = child, after
}

// Update handles a key, the mouse, or the end of some work.
func (w *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case finished:
		return w.finish(msg)
	case then:
		return msg()
	case spinner.TickMsg:
		if w.tasks[jobTask] == nil {
			return nil
		}
		var cmd tea.Cmd
		w.spinner, cmd = w.spinner.Update(msg)
		return cmd
	}
	switch key, pressed := msg.(tea.KeyMsg); {
	case w.question != nil && pressed:
		return w.answer(theme.Name(key))
	case w.child != nil:
		cmd := w.child.Update(msg)
		if w.child.Closed() {
			w.child = nil
			return w.afterChild()
		}
		return cmd
	case w.form != nil:
		form := w.form
		open, cmd := form.Update(msg)
		if !open && w.form == form { // its end may have opened the next
			w.form = nil
		}
		return cmd
	case pressed:
		return w.press(key)
	}
	if mouse, moved := msg.(tea.MouseMsg); moved && w.prompt == nil && w.finder == nil && w.question == nil {
		return w.point(mouse)
	}
	return nil
}

func (w *Screen) press(msg tea.KeyMsg) tea.Cmd {
	w.message, w.repeat = "", ""
	switch key := theme.Name(msg); {
	case w.prompt != nil:
		prompt := w.prompt
		open, cmd := prompt.Press(msg)
		if !open && w.prompt == prompt {
			w.prompt = nil
		}
		return cmd
	case w.finder != nil:
		open, chosen := w.finder.Press(msg)
		if !open {
			w.finder = nil
		}
		if chosen != nil {
			return w.run(chosen)
		}
	case w.help:
		w.helpScroll += theme.Vertical(key)
		w.help = theme.Vertical(key) != 0
	case !w.shelf.loaded && (w.early != nil || theme.Vertical(key) == 0 && key != "q"):
		w.early = append(w.early, msg)
	default:
		if action := theme.Bound(w.actions(), key); action != nil {
			return w.run(action)
		}
		return w.current.move(key)
	}
	return nil
}

// run shows an action's command, which the action may then make more exact.
func (w *Screen) run(action *theme.Action) tea.Cmd {
	w.repeat = action.Command
	return action.Run()
}

func (w *Screen) point(msg tea.MouseMsg) tea.Cmd {
	switch wheel := theme.Wheel(msg); {
	case wheel < 0:
		return w.current.move("up")
	case wheel > 0:
		return w.current.move("down")
	case !theme.Clicked(msg) || w.help:
		return nil
	}
	w.message, w.repeat = "", ""
	return w.spots.click(msg.X, msg.Y)
}

// step moves round a ring of n places.
func step(at, by, n int) int { return ((at+by)%n + n) % n }

func horizontal(key string) int { return map[string]int{"left": -1, "right": 1}[key] }

func within(at, n int) int { return max(0, min(at, n-1)) }
