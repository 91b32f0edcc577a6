package theme

import (
	"strings"
	"testing"
)

func TestMarkdownIsReflowedAndLosesNoWords(t *testing.T) {
	const document = "# Plan\n\nOne\ntwo\\_three four five.\n\n| A | B |\n|---|---|\n| x\\|y |  |\n\n" +
		"- first item of a list\n  - inner\n\n> Quoted.\n\n```\ny ~ x\n```\n"
	const want = "Plan\n\nOne two_three\nfour five.\n\n- A · B\n- x|y\n\n" +
		"- first item of\n  a list\n  - inner\n\n  Quoted.\n\ny ~ x\n"
	if got := strings.Join(New(false).Markdown(document, 16), "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
