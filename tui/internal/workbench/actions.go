package workbench

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// act is an action that the finder lists. Its key and label may be empty.
func act(key, label, name string, run func() tea.Cmd) theme.Action {
	return theme.Action{Key: theme.Key{Keys: key, Short: label}, Name: name, Run: run}
}

// hint explains keys that a tab's move takes.
func hint(keys, label, help string) theme.Action {
	return theme.Action{Key: theme.Key{Keys: keys, Short: label, Long: help}}
}

// do is a change that needs no further work.
func do(change func()) func() tea.Cmd {
	return func() tea.Cmd {
		change()
		return nil
	}
}

// command writes one as a shell would take it.
func (w *Screen) command(args ...string) string {
	args = slices.Clone(args)
	if w.lab.Path() != "demur.db" {
		args = append(args, "--db", w.lab.Path())
	}
	for i, arg := range args {
		args[i] = words.Shell(plaintext.Line(arg))
	}
	return "demur " + strings.Join(args, " ")
}

// ofDataset writes a command that analyses the dataset in hand, through the filter.
func (w *Screen) ofDataset(args ...string) string {
	args = append(slices.Clone(args), "--study", cmp.Or(w.dataset.Study, "NAME"))
	if w.dataset.Made != "" {
		args = append(args, "--source", string(w.dataset.Made))
	}
	sample := w.results.sample()
	for _, condition := range sample.Where {
		args = append(args, "--where", condition)
	}
	if sample.WithUnfinished {
		args = append(args, "--include", "unfinished")
	}
	if sample.WithExcluded {
		args = append(args, "--include", "excluded")
	}
	return w.command(args...)
}

// loop lists what can be done to the study in hand, from any screen. Each has a label for the last line.
func (w *Screen) loop() []theme.Action {
	ref := cmp.Or(w.inHand().ref, "STUDY")
	with := func(command string, a theme.Action) theme.Action {
		a.Command = command
		return a
	}
	serve := with(w.command("serve", ref),
		act("s", "serve", "Serve the study to participants", w.onStudy(w.askToServe)))
	if w.server != nil {
		serve = act("s", "stop serving", "Stop serving", w.askToStop)
	}
	return []theme.Action{
		with("demur init FOLDER --from TEMPLATE",
			act("n", "new study", "Start a new study from a template", w.newStudy)),
		with(w.command("check", ref), act("e", "edit", "Edit the study in your editor", w.edit)),
		with(w.command("power", ref), act("z", "size", "Choose a sample size, by the power", w.onStudy(w.askToSize))),
		with(w.command("pilot", ref), act("p", "pilot", "Pilot the study with simulated people", w.onStudy(w.pilot))),
		with(w.command("lock", ref), act("L", "lock", "Lock and preregister the study", w.onStudy(w.askToLock))),
		serve,
		with(w.command("run", cmp.Or(w.inHand().ref, shortStudy)),
			act("t", "take", "Take the study yourself, as a participant", w.takeStudy)),
		with(w.ofDataset("fit"), act("f", "fit", "Fit the simulator to the ratings", w.onRatings(w.fit.refit))),
		with(w.ofDataset("recommend", "--out", w.nextFolder()),
			act("N", "next study", "Write the next study, to confirm the answer", w.onRatings(w.decide.writeNext))),
		with(w.ofDataset("validate", "--params", w.ranOn()),
			act("V", "validate", "Validate the earlier fit on these people", w.onRatings(w.decide.validate))),
		with(w.fileCommand("report", w.dataset, w.reportPath()),
			act("r", "report", "Write the report", w.onRatings(w.report))),
		with(w.fileCommand("export", w.dataset, "FILE"),
			act("E", "export", "Export the ratings for other tools", w.onRatings(w.askToExport))),
		act("o", "robots", "Compare, train and replay robots", func() tea.Cmd { return w.show(w.simulator) }),
		with(w.command("import", "FILE"), act("i", "import", "Import ratings from a table or a survey site",
			func() tea.Cmd { return w.show(w.importer) })),
		with(w.command("example"), act("x", "example", "Load a simulated example study", w.loadExample)),
		act("d", "dataset", "Switch between the study's people and its simulated ones", w.nextDataset),
	}
}

// offer returns the loop's actions that have those keys, so that a tab shows them on its last line.
func (w *Screen) offer(keys ...string) (offered []theme.Action) {
	all := w.loop()
	for _, key := range keys {
		offered = append(offered, *theme.Bound(all, key))
	}
	return offered
}

// actions lists all that a key can do now, the current tab's first.
func (w *Screen) actions() []theme.Action {
	actions := w.current.actions()
	if w.current == w.results && w.results.filter.open {
		return actions // a stray letter must not start a fit
	}
	for _, a := range w.loop() {
		if theme.Bound(actions, a.Keys) == nil {
			a.Short = ""
			actions = append(actions, a)
		}
	}
	tabs := w.tabs()
	for i, t := range tabs {
		actions = append(actions, act(strconv.Itoa(i+1), "", "Go to "+t.title(), func() tea.Cmd { return w.show(t) }))
	}
	turn := func(by int) func() tea.Cmd {
		return func() tea.Cmd { return w.show(tabs[step(slices.Index(tabs, w.current), by, len(tabs))]) }
	}
	silent := func(key, label, help string, run func() tea.Cmd) theme.Action {
		return theme.Action{Key: theme.Key{Keys: key, Short: label, Long: help}, Run: run}
	}
	return append(actions,
		silent("tab", "", "Go to the next screen. You can also click its name.", turn(1)),
		silent("shift+tab", "", "Go to the screen before.", turn(-1)),
		silent("esc", "", "Cancel the work under way, or go back.", w.back),
		hint("hjkl", "", "The same as the arrows."),
		act("q", "quit", "Quit", w.askToQuit),
		silent(":", "find", "Find any action by name, with the command that repeats it.", do(w.find)),
		silent("?", "help", "Explain the keys.", do(func() { w.help = true })))
}

// find also offers the actions of the other screens, which it goes to first.
func (w *Screen) find() {
	actions := w.actions()
	for _, t := range append(w.tabs(), w.simulator) {
		for _, a := range t.actions() {
			if run := a.Run; t != w.current && run != nil && a.Keys != "enter" {
				a.Keys, a.Run = "", func() tea.Cmd { return tea.Batch(w.show(t), run()) }
				actions = append(actions, a)
			}
		}
	}
	w.finder = w.theme.Find(actions)
}

func (w *Screen) back() tea.Cmd {
	if job := w.tasks[jobTask]; job != nil {
		job.cancel()
		return nil
	}
	return w.show(w.home)
}

// onStudy refuses an action unless the study in hand has a design that loads.
func (w *Screen) onStudy(run func(*study.Study) tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd {
		switch e := w.inHand(); {
		case e.study != nil:
			return run(e.study)
		case e.problem != nil:
			w.refuse("The study has mistakes. Press e to mend them.")
			return w.show(w.design)
		case e.name != "":
			w.refuse(e.name + " was imported, so it has ratings but no design.")
		default:
			w.refuse("There is no study yet. Press n to start one, or x to load the example.")
		}
		return nil
	}
}

// onRatings refuses an action unless the dataset in hand has sessions.
func (w *Screen) onRatings(run func() tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd {
		if w.dataset.Sessions == 0 {
			w.refuse(w.noRatings())
			return nil
		}
		return run()
	}
}

// noRatings says what to do about that.
func (w *Screen) noRatings() string {
	if w.inHand().name == "" {
		return "There are no ratings yet. Press x to load a simulated example, n to start a study, or i to import some."
	}
	if len(w.shelf.datasetsOf(w.inHand().name)) > 1 {
		return w.inHand().name + " has no ratings yet from people. Press d for its other ratings, or s to serve it."
	}
	return w.inHand().name + " has no ratings yet. Press p for a simulated pilot, or s to serve it."
}

// question is one that only y answers with yes.
type question struct {
	text, label string
	yes         func() tea.Cmd
}

func (w *Screen) confirm(label, text string, yes func() tea.Cmd) {
	w.question, w.prompt, w.form, w.finder, w.help = &question{text, label, yes}, nil, nil, nil, false
}

// answer lets the arrows scroll what the question is about.
func (w *Screen) answer(key string) tea.Cmd {
	if theme.Vertical(key) != 0 && w.child == nil && w.current == w.design {
		return w.current.move(key)
	}
	asked := w.question
	w.question = nil
	if key == "y" {
		return asked.yes()
	}
	w.repeat = ""
	return nil
}

func (w *Screen) ask(title string, done func() tea.Cmd, fields ...huh.Field) (cmd tea.Cmd) {
	w.form, cmd = w.theme.Form(title, done, fields...)
	return cmd
}
