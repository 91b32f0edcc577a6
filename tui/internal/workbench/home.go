package workbench

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// home shows where each study stands.
type home struct{ w *Screen }

func (h *home) title() string { return "Home" }

func (h *home) open() tea.Cmd { return h.w.decide.load(true) }

func (h *home) actions() []theme.Action {
	if len(h.w.shelf.entries) == 0 {
		example := h.w.offer("x")[0]
		example.Keys = "enter"
		return append([]theme.Action{example}, h.w.offer("n", "t", "i")...)
	}
	next := h.w.nextStep()
	next.Key, next.Name = theme.Key{Keys: "enter", Short: next.Short, Long: "Do the study's next step."}, ""
	return slices.Concat([]theme.Action{hint("↑↓", "study", "Choose the study that every screen shows."), next},
		h.w.offer("n", "i"))
}

func (h *home) move(key string) tea.Cmd {
	if by := theme.Vertical(key); by != 0 && len(h.w.shelf.entries) > 0 {
		return h.pick(within(h.w.shelf.place()+by, len(h.w.shelf.entries)))
	}
	return nil
}

func (h *home) pick(place int) tea.Cmd { return h.w.choose(h.w.shelf.entries[place].key(), nil) }

func (h *home) view(width, height int) []string {
	w, th := h.w, h.w.theme
	if len(w.shelf.entries) == 0 {
		return h.welcome()(width, height)
	}
	side := min(34, max(24, width/4))
	studies := th.Pane("Studies", "", w.list(len(w.shelf.entries), w.shelf.place(), h.row, h.pick))
	steps := h.steps(width-side-theme.Border, max(2, height/10))
	below := w.decide.glance()
	if height >= roomyHeight {
		const leastRows = 6
		rows, more := leastRows, w.collect.arrivals()
		if g := w.decide.inHand(); g != nil && g.Best != nil {
			rows, more = min(len(g.Responses)+3, height/3), w.decide.doubts(g)
			if roomy(width, height) {
				beside := theme.Stack(theme.Growing(1, w.decide.words(g)), theme.Growing(2, w.collect.arrivals()))
				more = theme.Beside(theme.Growing(1, more), theme.Growing(1, beside))
			}
		}
		below = theme.Stack(theme.Fixed(rows, below), theme.Growing(1, more))
	}
	return theme.Beside(theme.Fixed(side, studies), theme.Growing(1, theme.Stack(
		theme.Fixed(len(steps)+2, th.Pane(w.inHand().name, w.inHand().file, theme.Text(steps...))),
		theme.Growing(1, below))))(width, height)
}

func (h *home) row(place, width int) string {
	e := h.w.shelf.entries[place]
	state := "draft"
	switch own := h.w.shelf.datasetsOf(e.name); {
	case e.problem != nil:
		state = "mistakes"
	case own[0].Sessions > 0:
		state = strconv.Itoa(own[0].Sessions)
	case len(own) > 1:
		state = string(own[1].Made)
	}
	return theme.Spread(plaintext.Line(e.name), state, width)
}

// steps gives each text at most that many lines.
func (h *home) steps(width, most int) (lines []string) {
	const nameWidth = 11
	th := h.w.theme
	if s := h.w.inHand().study; s != nil && s.File().Description != "" {
		lines = append(atMost(most, strings.Join(strings.Fields(s.File().Plain(s.File().Description)), " "), width), "")
	}
	stages := h.w.stages()
	next := firstOpen(stages)
	for i, stage := range stages {
		label := th.Muted.Render(theme.Pad("○ "+stage.name, nameWidth))
		switch {
		case i == next:
			label = th.Accent.Bold(true).Render(theme.Pad("● "+stage.name, nameWidth))
		case stage.done && stage.fallsShort:
			label = th.Warn.Render(theme.Pad("! "+stage.name, nameWidth))
		case stage.done:
			label = th.Good.Render(theme.Pad("✓ "+stage.name, nameWidth))
		}
		lines = append(lines, theme.Hang(label, atMost(most, stage.text, width-nameWidth))...)
	}
	return lines
}

func (h *home) welcome() theme.Draw {
	w, th := h.w, h.w.theme
	start := func(width, _ int) []string {
		lines := slices.Concat([]string{""},
			theme.Each(th.Bold.Render, theme.Wrap("How should my robot say no, to whom, and how sure am I?", width)),
			theme.Wrap("People rate robots that refuse. demur finds the refusal that they take best, and writes "+
				"the study that would confirm it.", width), []string{""})
		for _, a := range w.offer("x", "n", "t", "i") {
			if !w.shelf.loaded {
				break
			} else if a.Keys == "t" {
				a.Name = "Take a five-minute study yourself, as a participant"
			}
			line := th.Accent.Bold(true).Render(a.Keys) + "  " + a.Name
			lines = append(lines, w.spots.mark(line, func() tea.Cmd { return w.run(&a) }))
		}
		return lines
	}
	loop := func(width, _ int) (lines []string) {
		for _, stage := range unbegun() {
			name := th.Bold.Render(theme.Pad(stage.name, 9))
			lines = append(lines, theme.Hang(name, theme.Wrap(stage.text, width-9))...)
		}
		return lines
	}
	startPane := th.Pane("demur", "data go in "+w.lab.Path(), start)
	loopPane := th.Pane("Each study goes round this loop", "", loop)
	return func(width, height int) []string {
		if !roomy(width, height) {
			return theme.Stack(theme.Growing(3, startPane), theme.Growing(2, loopPane))(width, height)
		}
		const upperRows = 16
		var listed []string
		for _, t := range templates {
			listed = append(listed, templateLine(t))
		}
		keys := func(width, _ int) []string { return th.KeyHelp(theme.KeysOf(w.loop()), width) }
		return theme.Stack(
			theme.Fixed(upperRows, theme.Beside(theme.Growing(1, startPane),
				theme.Growing(1, th.Pane("Templates to start from", "n", theme.Text(listed...))))),
			theme.Growing(1, theme.Beside(theme.Growing(1, loopPane),
				theme.Growing(1, th.Pane("Keys that work on every screen", "", keys)))))(width, height)
	}
}
