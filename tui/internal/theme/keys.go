package theme

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// Key is a key on offer. Short goes on the last line, and Long in the help.
type Key struct {
	Keys, Short, Long string
}

// KeyLine lists the keys that have a Short. If they do not fit, those before the
// last two give way, from the right.
func (t *Theme) KeyLine(keys []Key, width int) string {
	var parts []string
	for _, key := range keys {
		if key.Short != "" {
			parts = append(parts, t.Bold.Render(plaintext.Line(key.Keys))+" "+t.Muted.Render(plaintext.Line(key.Short)))
		}
	}
	for {
		line := strings.Join(parts, t.Muted.Render(" · "))
		if plaintext.Width(line) <= width || len(parts) < 4 {
			return line
		}
		parts = slices.Delete(parts, len(parts)-3, len(parts)-2)
	}
}

// KeyHelp explains the keys that have a Long.
func (t *Theme) KeyHelp(keys []Key, width int) (lines []string) {
	const column = 12
	for _, key := range keys {
		if key.Long != "" {
			lines = append(lines, Hang(t.Bold.Render(Pad(key.Keys, column)), Wrap(key.Long, width-column))...)
		}
	}
	return lines
}

// Presses splits a message into single keys, since fast typing arrives as one.
// A paste stays whole.
func Presses(msg tea.KeyMsg) []tea.KeyMsg {
	if msg.Type != tea.KeyRunes || msg.Paste {
		return []tea.KeyMsg{msg}
	}
	presses := make([]tea.KeyMsg, len(msg.Runes))
	for i, r := range msg.Runes {
		presses[i] = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt && i == 0}
	}
	return presses
}

// Name returns a key's name, with hjkl read as the arrows and a line feed as enter.
func Name(key tea.KeyMsg) string {
	name := key.String()
	if alias, ok := map[string]string{"h": "left", "j": "down", "k": "up", "l": "right", "ctrl+j": "enter"}[name]; ok {
		return alias
	}
	return name
}

// Wheel returns -1 or +1 for a turn of the mouse wheel, else 0.
func Wheel(msg tea.MouseMsg) int {
	return map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[msg.Button]
}

// Clicked reports whether the left button went down.
func Clicked(msg tea.MouseMsg) bool {
	return msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress
}

// Vertical returns how far a key moves a cursor or scrolls.
func Vertical(key string) int {
	const page, far = 10, 1 << 30
	return map[string]int{
		"up": -1, "down": 1, "pgup": -page, "pgdown": page, "home": -far, "g": -far, "end": far, "G": far,
	}[key]
}

// HelpKeys are the keys of a help page.
func HelpKeys() []Key {
	return []Key{{Keys: "↑↓", Short: "scroll"}, {Keys: "any other key", Short: "back"}}
}
