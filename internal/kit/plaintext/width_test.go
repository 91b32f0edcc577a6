package plaintext

import (
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestEachNarrowCharacterTakesOneCell(t *testing.T) {
	for r := range rune(0x3000) {
		if text := "a" + string(r) + string(r); isNarrow(r) && ansi.StringWidth(text) != 3 {
			t.Errorf("%q takes %d cells", text, ansi.StringWidth(text))
		}
	}
}

func FuzzWidthAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{
		"╭ a ⣀─\x1b[1;38;5;9mb\x1b[0m\x1b[12z", "拒否", "e\u0301", "1\ufe0f\u20e3", "\x1b[2J\x1b[\x1b[",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, want := Width(text), ansi.StringWidth(text); got != want {
			t.Errorf("%q takes %d cells, not %d", text, want, got)
		}
	})
}
