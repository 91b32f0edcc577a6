package workbench

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

const roomyWidth, roomyHeight = 120, 30

// roomy reports whether an area has room for panes that a small window shows one at a time.
func roomy(width, height int) bool { return width >= roomyWidth && height >= roomyHeight }

// View draws the current tab, or the session or replay that has the window.
func (w *Screen) View(size theme.Size) string {
	if w.child != nil && w.question == nil {
		return w.child.View(size)
	}
	if size.TooSmall() {
		return w.theme.Enlarge(size, "Please make this window larger.")
	}
	w.spots, w.wide = spots{}, roomy(size.Width, size.Height-2)
	width, keys := size.Width, theme.KeysOf(w.actions())
	body, below := theme.Draw(w.current.view), w.status(size.Inner())
	switch {
	case w.question != nil:
		below = theme.Each(w.theme.Warn.Bold(true).Render, theme.Wrap(w.question.text, size.Inner()))
		keys = []theme.Key{{Keys: "y", Short: w.question.label}, {Keys: "any other key", Short: "cancel"}}
	case w.form != nil:
		body, keys = w.besideScreen(w.form.Draw), w.form.Keys()
	case w.finder != nil:
		body, keys = w.besideScreen(w.finder.Draw), w.finder.Keys()
	case w.prompt != nil:
		below, keys = w.prompt.Lines(size.Inner()), w.prompt.Keys()
	case w.help:
		explained := keys
		help := w.theme.Pane("Keys", "", w.theme.Scrolling(&w.helpScroll, func(width int) []string {
			return w.theme.KeyHelp(explained, width)
		}))
		body, keys = w.besideScreen(help), theme.HelpKeys()
	}
	lines := slices.Concat([]string{w.header(width - 1)}, body.Rows(width, size.Height-2-len(below)), indented(below))
	return w.theme.Frame(size, 0, w.spots.find(lines), " "+w.theme.KeyLine(keys, size.Inner()))
}

// besideScreen keeps the current screen in view next to a dialogue, where both have the room of a small window.
func (w *Screen) besideScreen(dialogue theme.Draw) theme.Draw {
	const dialogueWidth = 80
	return func(width, height int) []string {
		if width < dialogueWidth+theme.MinWidth {
			return dialogue(width, height)
		}
		return theme.Beside(theme.Fixed(dialogueWidth, dialogue), theme.Growing(1, w.current.view))(width, height)
	}
}

func indented(lines []string) []string {
	return theme.Each(func(line ...string) string { return " " + line[0] }, lines)
}

func (w *Screen) header(width int) string {
	tabs := w.tabs()
	if !slices.Contains(tabs, w.current) {
		tabs = []tab{w.home, w.current}
	}
	var line string
	for _, t := range tabs {
		label := " " + t.title() + " "
		if t == w.current {
			label = w.theme.Accent.Bold(true).Render("[" + t.title() + "]")
		}
		line += w.spots.mark(label, func() tea.Cmd { return w.show(t) })
	}
	if w.dataset.Study == "" {
		return line
	}
	// The mark of simulated data comes last, where a long name cannot cut it off.
	who, style := words.Count(w.dataset.Sessions, "session"), w.theme.Muted
	if w.dataset.Made != "" {
		who, style = mark(w.dataset.Made), w.theme.Warn.Bold(true)
	}
	if room := width - plaintext.Width(line) - len(who) - 4; room > 3 {
		who = plaintext.Cut(plaintext.Line(w.dataset.Study), room) + " · " + who
	}
	return theme.Spread(line, style.Render(who), width)
}

func mark(source study.Source) string { return strings.ToUpper(string(source)) }

func describe(d analysis.Dataset) string {
	if d.Made != "" {
		return words.Count(d.Sessions, mark(d.Made)+" session") + " of " + d.Study
	}
	return words.Count(d.Sessions, "session") + " of " + d.Study
}

// status is the filter that an answer rests on, the last message, the job under way, and the command that repeats the
// last action.
func (w *Screen) status(width int) (lines []string) {
	const mostLines = 6
	job := w.tasks[jobTask]
	if w.message != "" && w.failed {
		lines = w.theme.Warnings(width, w.message)
	} else if w.message != "" && job == nil {
		lines = theme.Each(w.theme.Good.Render, theme.Hang("✓ ", theme.Wrap(w.message, width-2)))
	}
	lines = lines[:min(len(lines), mostLines)]
	if w.results.filtered() && slices.Contains([]tab{w.home, w.fit, w.decide}, w.current) {
		lines = append(w.theme.Warnings(width, "Filtered on Results: "+w.results.filter.String()), lines...)
	}
	if job != nil {
		lines = append(lines, w.progress(job))
	}
	if w.repeat != "" {
		lines = append(lines, theme.Each(w.theme.Muted.Render, theme.Hang("$ ", theme.Wrap(w.repeat, width-2)))...)
	}
	return lines
}

func (w *Screen) progress(job *task) string {
	line := w.spinner.View() + " " + plaintext.Line(job.label)
	if total := job.total.Load(); total > 0 {
		share := float64(job.done.Load()) / float64(total)
		filled, empty := chart.Bar(share, 20)
		line += fmt.Sprintf(" %s%s %3.0f%%", w.theme.Accent.Render(filled), w.theme.Muted.Render(empty), 100*share)
	}
	return line + w.theme.Muted.Render(" · esc cancels")
}

// atMost wraps a text, and ends it with dots if it takes more than that many lines.
func atMost(count int, text string, width int) []string {
	lines := theme.Wrap(text, width)
	if len(lines) > count {
		lines = append(lines[:count-1], ansi.Truncate(lines[count-1], width-2, "")+" …")
	}
	return lines
}

// headed sets a finding, in a sentence or a few, over the panes that bear it out.
func (w *Screen) headed(finding string, panes theme.Draw) theme.Draw {
	return func(width, height int) []string {
		lines := indented(theme.Each(w.theme.Bold.Render, atMost(max(2, height/5), finding, width-2)))
		return theme.Stack(theme.Fixed(len(lines), theme.Text(lines...)), theme.Growing(1, panes))(width, height)
	}
}

// notice fills a screen that has nothing to show but what to do next.
func (w *Screen) notice(title, text string) theme.Draw {
	return w.theme.Pane(title, "", theme.Prose(text))
}

// choices draws some options on a line, with the one in hand in brackets. Pick takes a click.
func (w *Screen) choices(names []string, inHand, width int, pick func(int) tea.Cmd) string {
	first := 0
	for used := plaintext.Width(strings.Join(names[:inHand+1], "  ")) + 2; used > width && first < inHand; first++ {
		used -= plaintext.Width(names[first]) + 2
	}
	var line string
	for i := first; i < len(names); i++ {
		label := w.theme.Muted.Render(" " + plaintext.Line(names[i]) + " ")
		if i == inHand {
			label = w.theme.Bold.Render("[" + plaintext.Line(names[i]) + "]")
		}
		line += w.spots.mark(label, func() tea.Cmd { return pick(i) })
	}
	return line
}

// views are the parts of a screen that v goes through.
type views struct{ showing string }

// at returns the view in hand, which is the first unless it is among those on offer.
func (v *views) at(names []string) string { return names[max(0, slices.Index(names, v.showing))] }

func (v *views) action(names []string, open func() tea.Cmd) theme.Action {
	return theme.Action{
		Key: theme.Key{Keys: "v", Short: "view", Long: "Go to the next view: " + strings.Join(names, ", ") + "."},
		Run: func() tea.Cmd {
			v.showing = names[step(slices.Index(names, v.at(names)), 1, len(names))]
			return open()
		},
	}
}

// over sets the names of the views over the one in hand.
func (w *Screen) over(v *views, names []string, note string, open func() tea.Cmd, body theme.Draw) theme.Draw {
	strip := func(width, _ int) []string {
		line := w.choices(names, slices.Index(names, v.at(names)), width, func(i int) tea.Cmd {
			v.showing = names[i]
			return open()
		})
		if room := width - plaintext.Width(line) - 2; room > 8 {
			line = theme.Spread(line, w.theme.Muted.Render(plaintext.Cut(plaintext.Line(note), room)), width-1)
		}
		return []string{line}
	}
	return theme.Stack(theme.Fixed(1, strip), theme.Growing(1, body))
}

// list draws the rows round the one in hand. Pick takes a click.
func (w *Screen) list(count, inHand int, row func(i, width int) string, pick func(int) tea.Cmd) theme.Draw {
	return func(width, height int) (lines []string) {
		// The top stays in view for as long as it can, with a row to spare under the one in hand.
		first := max(0, min(inHand, inHand+2-height, count-height))
		for i := first; i < min(count, first+height); i++ {
			line := w.theme.Row(theme.Pad(row(i, width-2), width-2), i == inHand)
			if below := count - i; i == first+height-1 && below > 1 && i != inHand {
				return append(lines, w.theme.Muted.Render(fmt.Sprintf("  ↓ %d more", below)))
			}
			lines = append(lines, w.spots.mark(line, func() tea.Cmd { return pick(i) }))
		}
		return lines
	}
}

// headings sets a line of muted headings over a list.
func (w *Screen) headings(line string, list theme.Draw) theme.Draw {
	return theme.Stack(theme.Fixed(1, theme.Text(w.theme.Muted.Render("  "+line))), theme.Growing(1, list))
}
