package cli

import (
	"strings"
	"testing"
)

func TestTheManualsWalkThroughRuns(t *testing.T) {
	_, page, _ := strings.Cut(read(t, "../../docs/studies.md"), "```sh\n")
	script, _, _ := strings.Cut(page, "```")
	s := newShell(t)
	t.Chdir(s.dir)
	s.stdin = strings.Repeat("1\n", 80)
	output := ""
	for line := range strings.Lines(script) {
		command, _, _ := strings.Cut(strings.TrimPrefix(line, "demur "), "#")
		output += s.run(command)
	}
	wantText(t, output, "no mistakes", "Wrote 144 rows", "Locked shape@1", "Your answers are saved", "1 enrolled: 1 completed", "checked the copy")
}
