package theme

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// Prompt asks for one line of text. It stays open until its answer is taken.
type Prompt struct {
	theme       *Theme
	label, hint string
	input       textinput.Model
	take        func(string) (tea.Cmd, error)
	problem     error
}

// maxPrompt is the most characters in an answer.
const maxPrompt = 2000

// Ask returns a prompt that starts with a value. If take returns an error, that is shown in
// place of the hint.
func (t *Theme) Ask(label, value, hint string, take func(string) (tea.Cmd, error)) *Prompt {
	input := textinput.New()
	input.Prompt, input.CharLimit = "", maxPrompt
	input.KeyMap.Paste.SetEnabled(false) // a terminal pastes by itself
	input.Cursor.SetMode(cursor.CursorStatic)
	input.SetValue(plaintext.Line(value))
	input.Focus()
	return &Prompt{theme: t, label: label, hint: hint, input: input, take: take}
}

// Press handles a key, and reports whether the prompt is still open.
func (p *Prompt) Press(key tea.KeyMsg) (open bool, cmd tea.Cmd) {
	p.problem = nil
	switch Name(key) {
	case "esc":
		return false, nil
	case "enter":
		cmd, p.problem = p.take(strings.TrimSpace(plaintext.Line(p.input.Value())))
		return p.problem != nil, cmd
	}
	p.input, _ = p.input.Update(key)
	return true, nil
}

// Lines draws the hint or the problem, and under it the text so far.
func (p *Prompt) Lines(width int) []string {
	lines := Each(p.theme.Muted.Render, Wrap(p.hint, width))
	if p.problem != nil {
		lines = Each(p.theme.Warn.Render, Hang("! ", Wrap(p.problem.Error(), width-2)))
	}
	label := p.label + " "
	p.input.Width = max(1, width-plaintext.Width(label)-1)
	p.input.SetCursor(p.input.Position()) // which scrolls to it at the new width
	return slices.Concat([]string{p.theme.Muted.Render(strings.Repeat("─", width))}, lines[:min(len(lines), 5)],
		[]string{p.theme.Bold.Render(label) + p.input.View()})
}

// Keys returns the keys of a prompt.
func (p *Prompt) Keys() []Key {
	return []Key{{Keys: "enter", Short: "done"}, {Keys: "esc", Short: "cancel"}}
}

// Over sets some lines over the last of a screen's.
func Over(lines []string, height int, last []string) []string {
	lines = append(lines, make([]string, max(0, height-len(lines)))...)
	return append(lines[:max(0, height-len(last))], last...)
}
