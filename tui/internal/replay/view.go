package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/tui/internal/theme"
)

const (
	labelWidth = 8
	// The exchange and the facts keep their heights, so that the charts keep still.
	exchangeLines = 5
	factLines     = 5
	// From this size on, the whole conversation and the odds have panes of their own.
	wideWindow, tallWindow = 116, 32
	// roomForCharts is how many lines the details must leave, for the charts to stand under them.
	roomForCharts = 12
)

// View draws the step in hand.
func (s *Screen) View(size theme.Size) string {
	if size.TooSmall() {
		return s.theme.Enlarge(size, "Please make this window larger.")
	}
	width, height, keys := size.Inner(), size.Height-1, s.keys()
	where := fmt.Sprintf("step %d of %d", s.at, s.length())
	title := s.Title()
	if s.live {
		title = strings.Join([]string{"Watching " + s.Participant, s.Role, s.Policy}, " · ")
		liveLabel := "G for live"
		if s.at == s.length() {
			liveLabel = "● live"
		}
		where = fmt.Sprintf("%s · step %d of %d", liveLabel, s.at, s.Settings.MaxSteps)
	}
	if s.player.run != 0 {
		where = "▸ " + s.player.String() + " · " + where
	}
	lines := append([]string{theme.Spread(s.theme.Bold.Render(plaintext.Line(title)), where, width)},
		s.status(width)...)
	switch room := height - len(lines); {
	case s.finder != nil:
		lines, keys = append(lines, s.finder.Draw(width, room)...), s.finder.Keys()
	case s.help:
		help := slices.Concat(s.theme.KeyHelp(keys, width), []string{""}, theme.Wrap(s.legend(), width))
		lines, keys = append(lines, s.theme.Scrolled(help, &s.scroll, room)...), theme.HelpKeys()
	case s.inspecting:
		lines = append(lines, s.theme.Scrolled(s.inspector(width), &s.scroll, room)...)
		if left := height - len(lines) - 1; left >= roomForCharts {
			lines = slices.Concat(lines, []string{""}, s.charts(1, len(lines)+1)(width, left))
		}
	case s.beside != nil:
		lines = s.sideBySide(lines, width, height)
	default:
		lines = s.alone(lines, width, height)
	}
	if s.prompt != nil {
		lines, keys = theme.Over(lines, height, s.prompt.Lines(width)), s.prompt.Keys()
	}
	return s.theme.Frame(size, 1, lines, s.theme.KeyLine(keys, width))
}

func (s *Screen) legend() string {
	text := "The charts show the simulated person after each step; ● is a participant's own rating, and * marks a " +
		"note."
	if s.Them != nil {
		text = "The charts show the participant after each step, on the scale that they used: ● is a rating, the " +
			"line is their estimated course, and the dotted ones its 90% band. " + s.Them.Basis() +
			" Press v for the simulated person whom the robot saw. * marks a note."
	}
	var known [2]string
	for _, e := range s.shown() {
		if legend := episode.LegendOf(e.Params.List()); legend != known {
			text, known = text+" Actions: "+legend[0], legend
		}
	}
	return text + " " + known[1] + " " + episode.WatchLegend +
		" Where nobody saw a step, its words are an illustration."
}

// status is the last message, or else what most needs saying about this step.
func (s *Screen) status(width int) []string {
	switch {
	case s.message != "":
		lines := theme.Wrap(s.message, width)
		render := s.theme.Good.Render
		if s.failed {
			render = s.theme.Warn.Render
		}
		return theme.Each(render, lines[:min(len(lines), 3)])
	case s.whatIf != nil:
		return []string{s.forkLine()}
	case s.beside == nil && s.at > 0 && s.Steps[s.at-1].Note != "":
		return []string{s.theme.Other.Render(plaintext.Line("* " + s.Steps[s.at-1].Note))}
	case s.flaw != nil:
		return []string{s.theme.Warn.Render(plaintext.Line("! Does not verify: " + s.flaw.Error()))}
	case s.Them != nil && s.Forks() == "" && s.beside == nil:
		return []string{s.theme.Muted.Render(plaintext.Line(s.Them.Basis()))}
	}
	return []string{s.theme.Muted.Render(plaintext.Line(s.Forks()))}
}

// alone adds the step and the charts. In a small window it is the charts that give way.
func (s *Screen) alone(lines []string, width, height int) []string {
	if width >= wideWindow && height >= tallWindow {
		return append(lines, s.panes(len(lines), width, height-len(lines))...)
	}
	exchange := s.exchange(width)
	if height >= 23 && (s.Them == nil || s.at > 0) {
		exchange = atLeast(exchange, exchangeLines)
	}
	// A participant's facts are longer. In a small window, the simulated person's reward makes room for them.
	step := slices.Concat(exchange, s.facts(width, (s.Them != nil || s.Learns()) && height < 28))
	if height >= 23 {
		step = atLeast(step, exchangeLines+factLines)
	}
	lines = append(lines, step...)
	return append(lines, s.charts(1, len(lines))(width, height-len(lines))...)
}

func (s *Screen) panes(top, width, height int) []string {
	upper := height * 9 / 20
	talk := s.theme.Pane("The conversation so far", "", func(width, height int) (lines []string) {
		for index := s.at - 1; index >= 0 && len(lines) < height; index-- {
			lines = append(s.turn(index, width, index < s.at-1), lines...)
		}
		if s.at == 0 {
			return s.exchange(width)
		}
		return lines[max(0, len(lines)-height):]
	})
	behind := s.theme.Pane("What lay behind it", "", func(width, _ int) []string {
		if s.at == 0 {
			return s.facts(width, false)
		}
		if _, known := s.Odds(s.at - 1); !known {
			return s.facts(width, false)
		}
		return slices.Concat(s.facts(width, false), []string{""}, s.odds(width))
	})
	charts := s.theme.Pane("Step by step", "", s.charts(1+theme.Border/2, top+upper))
	return theme.Stack(theme.Fixed(upper, theme.Beside(theme.Growing(1, talk), theme.Growing(1, behind))),
		theme.Growing(1, charts))(width, height)
}

// turn is one step of a conversation, under its number.
func (s *Screen) turn(index, width int, past bool) []string {
	lines := s.said(index, width)
	if past {
		lines = theme.Each(func(line ...string) string { return s.theme.Muted.Render(ansi.Strip(line[0])) }, lines)
	}
	return append([]string{s.theme.Muted.Render(fmt.Sprint("── step ", index+1))}, lines...)
}

// join sets two columns side by side.
func (s *Screen) join(left, right []string, leftWidth int) []string {
	height := max(len(left), len(right))
	left, right = atLeast(left, height), atLeast(right, height)
	for i := range left {
		left[i] = theme.Pad(left[i], leftWidth) + s.theme.Muted.Render(" │ ") + right[i]
	}
	return left
}

func atLeast(lines []string, height int) []string {
	return append(lines, make([]string, max(0, height-len(lines)))...)
}

func (s *Screen) labelled(label, text string, width int, render func(...string) string) []string {
	return theme.Hang(s.theme.Muted.Render(theme.Pad(label, labelWidth)),
		theme.Each(render, theme.Wrap(text, width-labelWidth)))
}

func plain(text ...string) string { return text[0] }

func (s *Screen) exchange(width int) []string {
	if s.at == 0 {
		return s.labelled("Start", "Nothing has happened yet. "+s.Opening(), width, plain)
	}
	return s.said(s.at-1, width)
}

func (s *Screen) said(index, width int) (lines []string) {
	for _, line := range s.Exchange(index) {
		render := plain
		switch {
		case line.Text == "":
			continue
		case strings.HasPrefix(line.Label, "Robot"):
			render = s.theme.Accent.Render
		case line.Label == "Then" && s.Steps[index].Violation:
			render = s.theme.Warn.Render
		}
		lines = append(lines, s.labelled(line.Label, line.Text, width, render)...)
	}
	return lines
}

// facts is what the participant never sees. If brief, it leaves out the reward.
func (s *Screen) facts(width int, brief bool) (lines []string) {
	facts := append([]episode.Line{{Label: "in all", Text: s.Totals().String()}}, s.Summary()...)
	if s.at > 0 {
		facts = s.Facts(s.at - 1)
	}
	for _, line := range facts {
		if !brief || line.Label != episode.RewardLabel {
			lines = append(lines, s.labelled(line.Label, line.Text, width, plain)...)
		}
	}
	return lines
}
