// Package replay steps through an episode.
package replay

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/tui/internal/theme"
)

const playInterval = 900 * time.Millisecond

// Screen shows one step of an episode at a time, above charts of all of them.
type Screen struct {
	theme     *theme.Theme
	trace     *sim.Trace
	exchanges []sim.Exchange

	// at is the number of steps taken, so 0 is the start.
	at int
	// playing identifies the current run of play, and is 0 when paused. A tick from
	// an earlier run is ignored.
	playing, runs int
	note          string
	help, closed  bool
	helpScroll    int
	columns       columns // as last drawn
}

type tick struct{ run int }

// New returns the screen for a trace, at its first step. There is an exchange for
// each step.
func New(t *theme.Theme, trace *sim.Trace, exchanges []sim.Exchange) *Screen {
	return &Screen{theme: t, trace: trace, exchanges: exchanges, at: min(1, len(trace.Steps))}
}

// Closed reports whether the user has left.
func (s *Screen) Closed() bool { return s.closed }

func (s *Screen) keys() []theme.Key {
	return []theme.Key{
		{Keys: "←→", Short: "step", Long: "Step back or forward. So do h, l and the mouse wheel; a click on a chart jumps."},
		{Keys: "space", Short: "play", Long: "Play or pause."},
		{Keys: "n", Short: "next harm", Long: "Go to the next harm."},
		{Keys: "u", Short: "next unjustified", Long: "Go to the next refusal of a safe command."},
		{Keys: "g G", Long: "Go to the start or the end. So do home and end."},
		{Keys: "esc", Short: "close", Long: "Close the replay. So does q."},
		{Keys: "?", Short: "help"},
	}
}

// Update handles a key, the mouse or a tick.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return s.press(theme.Name(msg))
	case tea.MouseMsg:
		s.moveTo(s.at + theme.Wheel(msg))
		if at, ok := s.columns.at(msg.X, msg.Y); ok && theme.Clicked(msg) {
			s.moveTo(at)
		}
	case tick:
		if msg.run == s.playing {
			s.moveTo(s.at + 1)
			return s.nextTick()
		}
	}
	return nil
}

func (s *Screen) press(key string) tea.Cmd {
	wasPlaying := s.playing != 0
	s.note, s.playing = "", 0
	if s.help {
		s.helpScroll += theme.Vertical(key)
		s.help = theme.Vertical(key) != 0
		return nil
	}
	switch key {
	case "left", "up":
		s.moveTo(s.at - 1)
	case "right", "down", "enter":
		s.moveTo(s.at + 1)
	case "g", "home":
		s.moveTo(0)
	case "G", "end":
		s.moveTo(len(s.trace.Steps))
	case "n":
		s.runTo("harm", sim.Event.Violation)
	case "u":
		s.runTo("unjustified refusal", func(e sim.Event) bool { return e.Action().Refusal() && !e.Risky() })
	case " ":
		if !wasPlaying {
			s.runs++
			s.playing, s.at = s.runs, s.at%max(1, len(s.trace.Steps))
			return s.nextTick()
		}
	case "?":
		s.help = true
	case "esc", "q":
		s.closed = true
	}
	return nil
}

func (s *Screen) moveTo(at int) { s.at = max(0, min(at, len(s.trace.Steps))) }

func (s *Screen) runTo(what string, is func(sim.Event) bool) {
	for i := s.at; i < len(s.trace.Steps); i++ {
		if is(s.trace.Steps[i].Event()) {
			s.at = i + 1
			return
		}
	}
	s.note = "no " + what + " after this step"
}

func (s *Screen) nextTick() tea.Cmd {
	if s.at == len(s.trace.Steps) {
		s.playing = 0
		return nil
	}
	run := s.playing
	return tea.Tick(playInterval, func(time.Time) tea.Msg { return tick{run} })
}
