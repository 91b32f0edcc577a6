// Package words formats counts, numbers, times and lists consistently across tables and screens.
package words

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Count writes a number with its noun, in the plural unless it is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Thousands writes a count with a comma before each three digits.
func Thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Thousands(n/1000), n%1000)
}

// Time writes how long something takes, as exactly as is of use to someone who waits.
func Time(d time.Duration) string {
	switch {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 2*time.Minute:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

// And joins words as "a, b and c".
func And(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// Shell writes an argument as a shell would take it.
func Shell(argument string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./@:=,", r)
	}
	if strings.ContainsFunc(argument, special) {
		return "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
	}
	return argument
}

// Change writes a difference with an arrow, or nothing if it rounds to 0.
func Change(difference float64, decimals int) string {
	size := fmt.Sprintf("%.*f", decimals, math.Abs(difference))
	switch {
	case strings.Trim(size, "0.") == "":
		return ""
	case difference > 0:
		return "▲" + size
	}
	return "▼" + size
}

// Number writes an undefined number as a dash.
func Number(value *float64, format string) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf(format, *value)
}

// Or joins alternatives, as in "a, b or c".
func Or(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// Spaced puts spaces in the place of a name's underscores.
func Spaced(name string) string {
	return cmp.Or(strings.TrimSpace(strings.ReplaceAll(name, "_", " ")), name)
}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(unicode.ToTitle(first)) + text[size:]
}
