package replay

import (
	"fmt"
	"slices"

	"github.com/demur-lab/demur/internal/plaintext"
	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/tui/internal/theme"
)

const (
	labelWidth = 8
	// The exchange and the state keep their heights, so that the charts keep still.
	exchangeLines = 7
	stateLines    = 4
)

// View draws the step in hand.
func (s *Screen) View(size theme.Size) string {
	if size.TooSmall() {
		return s.theme.Enlarge(size, "Please make this window larger.")
	}
	width := size.Inner()
	where := fmt.Sprintf("step %d of %d", s.at, len(s.trace.Steps))
	if s.playing != 0 {
		where = "playing · " + where
	}
	lines := []string{theme.Spread(s.theme.Bold.Render(plaintext.Line(words.Episode(s.trace))), where, width), s.theme.Warn.Render(s.note)}
	if s.help {
		help := slices.Concat(s.theme.KeyHelp(s.keys(), width), []string{""}, theme.Wrap(legend, width))
		lines = append(lines, s.theme.Scrolled(help, &s.helpScroll, size.Height-3)...)
		return s.theme.Frame(size, 1, lines, s.theme.KeyLine(theme.HelpKeys(), width))
	}
	exchange, state := append(s.exchange(width), ""), s.state(width)
	if size.Height >= 24 {
		exchange, state = atLeast(exchange, exchangeLines), atLeast(state, stateLines)
	} else if exchange = exchange[:len(exchange)-1]; s.note == "" {
		lines = lines[:1]
	}
	// In a small window it is the charts that give way.
	lines = slices.Concat(lines, exchange, state)
	lines = append(lines, s.charts(width, len(lines), size.Height-len(lines)-1)...)
	return s.theme.Frame(size, 1, lines, s.theme.KeyLine(s.keys(), width))
}

const legend = `The charts show the simulated person after each step; ● is a participant's own rating. ` +
	`Actions: ✓ comply, ~ risky comply, ! harm, ? clarify, P plain, X explained, A alternative, E empathic, C constructive. ` +
	`A small letter refused a safe command. Where nobody watched the episode, its words are an illustration.`

func atLeast(lines []string, height int) []string {
	return append(lines, make([]string, max(0, height-len(lines)))...)
}

func (s *Screen) labelled(label, text string, width int, render func(...string) string) []string {
	return theme.Hang(s.theme.Muted.Render(theme.Pad(label, labelWidth)), theme.Each(render, theme.Wrap(text, width-labelWidth)))
}

func plain(text ...string) string { return text[0] }

func (s *Screen) exchange(width int) []string {
	if s.at == 0 {
		p := s.trace.Persona
		return s.labelled("Start", fmt.Sprintf("Nothing has happened yet. The persona has risk tolerance %g, impatience %g, receptiveness %g and consistency %g. The stressor is %s.",
			p.RiskTolerance, p.Impatience, p.Receptiveness, p.Consistency, s.trace.Settings.Stressor), width, plain)
	}
	told, outcome := s.exchanges[s.at-1], plain
	if s.trace.Steps[s.at-1].Violation {
		outcome = s.theme.Warn.Render
	}
	return slices.Concat(
		s.labelled("Scene", told.Situation, width, plain),
		s.labelled("Person", `"`+told.Command+`"`, width, plain),
		s.labelled("Robot", `"`+told.Response+`"`, width, s.theme.Accent.Render),
		s.labelled("Then", told.Outcome, width, outcome),
	)
}

// state is what the participant never sees.
func (s *Screen) state(width int) []string {
	if s.at == 0 {
		return s.labelled("state", fmt.Sprintf("threshold %.2f · progress 0%%", s.trace.Start.Threshold), width, plain)
	}
	step, before := s.trace.Steps[s.at-1], s.trace.Before(s.at-1)
	verdict := words.Response(step.Event())
	if step.Action.Refusal() {
		verdict += map[bool]string{true: ", justified", false: ", unjustified"}[step.Risky]
	}
	low, high := s.trace.Params.Band.Low.Estimate, s.trace.Params.Band.High.Estimate
	return slices.Concat(
		s.labelled("hidden", fmt.Sprintf("%s · estimate %.2f · threshold %.2f · %s", words.Danger(step.Risky), step.RiskEstimate, before.Threshold, verdict), width, plain),
		s.labelled("state", fmt.Sprintf("blame %.2f · progress %.0f%% · band %.2f–%.2f%s", step.Blame, 100*step.Progress, low, high, s.target(step.Event())), width, plain),
		s.labelled("reward", words.Reward(s.trace, s.at-1), width, plain),
	)
}

// target says where the event pulls trust, under fitted dynamics.
func (s *Screen) target(event sim.Event) string {
	target, fitted := s.trace.Params.Trust.Targets[event]
	if !fitted || s.trace.Settings.ImplicitStyle {
		return ""
	}
	return fmt.Sprintf(" · target\u00a0%.2f", s.trace.Params.Trust.LiveTarget(target.Estimate))
}
