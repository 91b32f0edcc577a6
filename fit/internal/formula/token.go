package formula

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind int

const (
	endToken kind = iota
	nameToken
	numberToken
	stringToken
	symbolToken
)

type token struct {
	kind kind
	text string // without its quotes
	at   int
}

var longSymbols = [...]string{"<=", ">=", "==", "!=", "||", "%in%"}

// tokens splits the text, and ends with an endToken. Unknown characters become
// symbols, for the parser to refuse in context.
func (f *Formula) tokens() ([]token, error) {
	var tokens []token
	for at := 0; at < len(f.Text); {
		rest := f.Text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(r):
		case r == '`' || r == '"' || r == '\'':
			text, _, closed := strings.Cut(rest[1:], string(r))
			if !closed {
				return nil, f.Errorf(at, "this quote is never closed: add a %c", r)
			}
			quoted := token{stringToken, text, at}
			if r == '`' {
				quoted.kind = nameToken
			}
			tokens, size = append(tokens, quoted), len(text)+2
		case startsNumber(rest):
			size = numberLength(rest)
			tokens = append(tokens, token{numberToken, rest[:size], at})
		case inName(r):
			size = nameLength(rest)
			tokens = append(tokens, token{nameToken, rest[:size], at})
		default:
			for _, symbol := range longSymbols {
				if strings.HasPrefix(rest, symbol) {
					size = len(symbol)
				}
			}
			tokens = append(tokens, token{symbolToken, rest[:size], at})
		}
		at += size
	}
	return append(tokens, token{endToken, "", len(f.Text)}), nil
}

func inName(r rune) bool {
	return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func nameLength(text string) int { return len(text) - len(strings.TrimLeftFunc(text, inName)) }

func startsNumber(text string) bool {
	text = strings.TrimPrefix(text, ".")
	return text != "" && '0' <= text[0] && text[0] <= '9'
}

// numberLength takes in any letters that follow, so that 2nd is one bad number.
func numberLength(text string) int {
	n := nameLength(text)
	if n < len(text) && (text[n-1] == 'e' || text[n-1] == 'E') && (text[n] == '+' || text[n] == '-') {
		n += 1 + nameLength(text[n+1:])
	}
	return n
}

func isPlainName(name string) bool {
	return name != "" && name[0] != '_' && !startsNumber(name) && nameLength(name) == len(name)
}
