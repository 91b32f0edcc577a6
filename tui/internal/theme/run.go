package theme

import (
	"context"
	"errors"
	"fmt"
	"io"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/term"

	"github.com/demur-lab/demur/tui/internal/quietterm"
)

// Bubble Tea has been initialised by now, since this package imports it.
func init() { quietterm.Restore() }

// Screen is something that fills the window. It can run alone, or inside another.
type Screen interface {
	Update(tea.Msg) tea.Cmd
	View(Size) string
	// Closed reports whether the user has left the screen.
	Closed() bool
}

// Guarded is a screen that may have to ask before ctrl+c ends the program.
type Guarded interface {
	// Interrupt reports whether the program may end now.
	Interrupt() bool
}

// Run shows the screen until it closes, the user presses ctrl+c, or the context
// ends. The terminal is left as it was found.
func Run(ctx context.Context, in io.Reader, out io.Writer, screen Screen, first tea.Cmd) error {
	program := &host{screen: screen, first: first}
	if terminal, isFile := out.(term.File); isFile {
		program.painter = &painter{File: terminal}
		out = program.painter
	}
	return run(ctx, program, tea.WithInput(in), tea.WithOutput(out))
}

// RunRemote is Run for a terminal at the other end of a connection. Each call of nextSize waits
// for its window's size to change, and the first returns at once.
func RunRemote(ctx context.Context, in io.Reader, out io.Writer, screen Screen, nextSize func() (Size, bool)) error {
	resized := func() tea.Msg {
		if size, open := nextSize(); open {
			return tea.WindowSizeMsg{Width: size.Width, Height: size.Height}
		}
		return nil
	}
	// Every connection wakes for each frame, whether or not it has one to draw.
	return run(ctx, &host{screen: screen, first: resized, resized: resized}, tea.WithInput(in), tea.WithOutput(out),
		tea.WithFPS(40))
}

func run(ctx context.Context, program *host, options ...tea.ProgramOption) error {
	options = append(options, tea.WithContext(ctx), tea.WithAltScreen(), tea.WithMouseCellMotion(),
		tea.WithoutSignalHandler())
	_, err := tea.NewProgram(program, options...).Run()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(err, program.crash)
}

// host adapts a Screen to Bubble Tea, and turns a panic into an error.
type host struct {
	screen Screen
	first  tea.Cmd
	// resized follows each change of size.
	resized tea.Cmd
	// painter is nil where Bubble Tea draws the frames.
	painter *painter
	size    Size
	crash   error
}

// Crash is the error for a recovered panic.
func Crash(recovered any) error {
	return fmt.Errorf("internal error (%v): all that was saved is safe; please report this", recovered)
}

func (h *host) Init() tea.Cmd { return h.first }

func (h *host) Update(msg tea.Msg) (model tea.Model, cmd tea.Cmd) {
	defer func() {
		if recovered := recover(); recovered != nil {
			h.crash, model, cmd = Crash(recovered), h, tea.Quit
		}
	}()
	messages := []tea.Msg{msg}
	var cmds []tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		// A terminal that does not know its size reports 0.
		h.size = (Size{msg.Width, msg.Height})
		if msg.Width == 0 || msg.Height == 0 {
			h.size = Size{80, 24}
		}
		cmds = append(cmds, h.resized)
		if h.painter != nil {
			h.painter.forget()
		}
	case tea.KeyMsg:
		if msg.Type == tea.KeyCtrlC {
			if guarded, asks := h.screen.(Guarded); asks && !h.size.TooSmall() && !guarded.Interrupt() {
				return h, nil
			}
			return h, tea.Quit
		}
		messages = nil
		for _, press := range Presses(msg) {
			messages = append(messages, press)
		}
	}
	for _, message := range messages {
		switch message.(type) {
		case tea.KeyMsg, tea.MouseMsg:
			// Nobody should answer a question that they cannot see.
			if h.size != (Size{}) && h.size.TooSmall() {
				continue
			}
		}
		cmds = append(cmds, h.screen.Update(message))
		if h.screen.Closed() || h.crash != nil {
			return h, tea.Quit
		}
	}
	return h, tea.Batch(cmds...)
}

func (h *host) View() string {
	if h.painter == nil || h.size == (Size{}) {
		return h.frame()
	}
	h.painter.show(h.frame(), h.size)
	return blank
}

func (h *host) frame() (frame string) {
	defer func() {
		if recovered := recover(); recovered != nil {
			h.crash = Crash(recovered)
			frame = h.crash.Error()
		}
	}()
	if h.size == (Size{}) {
		return ""
	}
	return h.screen.View(h.size)
}
