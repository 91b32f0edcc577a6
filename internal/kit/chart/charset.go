package chart

import (
	"os"
	"strings"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"
)

// Charset is what a terminal can show.
type Charset struct{ ascii bool }

// NewCharset is ASCII if asked to be, or if the locale has another character set than UTF-8.
func NewCharset(ascii bool) Charset { return CharsetOf(os.Getenv, ascii) }

// CharsetOf is NewCharset for a terminal that has an environment of its own.
func CharsetOf(getenv func(string) string, ascii bool) Charset {
	for _, name := range []string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if locale := strings.ToLower(getenv(name)); locale != "" {
			ascii = ascii || !strings.Contains(strings.ReplaceAll(locale, "-", ""), "utf8")
			break
		}
	}
	return Charset{ascii}
}

// ASCII reports whether the terminal has no other characters.
func (c Charset) ASCII() bool { return c.ascii }

// asciiFor maps each symbol that the screens draw to one character, so that the
// layout is the same either way.
var asciiFor = map[rune]rune{
	'━': '=', '─': '-', '┃': '|', '│': '|', '├': '|', '┤': '|', '·': '.', '…': '~', '–': '-',
	'✓': '+', '▸': '>', '●': '*', '○': 'o', '▲': '^', '▼': 'v', '←': '<', '→': '>', '↑': '^', '↓': 'v',
	'▁': '_', '▂': '_', '▃': '.', '▄': '-', '▅': '-', '▆': '=', '▇': '#', '█': '#', '▓': '%', '▒': '+', '░': '.',

	'×': 'x', '±': '~', '└': '+', '┬': '+', '╭': '+', '╮': '+', '╰': '+', '╯': '+', '◂': '<', '•': '*',
}

// Fit replaces the symbols that the terminal cannot show.
func (c Charset) Fit(text string) string {
	text = strings.ReplaceAll(text, "\u00a0", " ")
	if !c.ascii {
		return text
	}
	return strings.Map(func(r rune) rune {
		if plain, ok := asciiFor[r]; ok {
			return plain
		} else if runes.IsBraillePattern(r) {
			return asciiBraille(r)
		}
		return r
	}, text)
}

// asciiBraille keeps whether a pattern's dots are high or low in the cell.
func asciiBraille(pattern rune) rune {
	const upper, lower = 0x1b, 0xe4
	switch {
	case pattern&upper == 0:
		return '.'
	case pattern&lower == 0:
		return '\''
	}
	return ':'
}
