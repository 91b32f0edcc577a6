package cli

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

func wantEightyColumns(t *testing.T, text string) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		if utf8.RuneCountInString(line) > 80 {
			t.Errorf("wider than 80 columns: %s", line)
		}
	}
}

func TestPowerNeedsNoStoreAndIgnoresThreads(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	const command = "power eed --participants 12 --simulations 10"
	text := s.run(command + " --threads 1")
	wantText(t, text, "Simulated power of eed", "risky_refuse_empathic - risky_refuse_constructive",
		"(1 | participant:event)", "false positives", "10% of people drop out", "(assumed)", "twice the scenarios")
	wantEightyColumns(t, text)
	if again := s.run(command + " --threads 3"); again != text {
		t.Errorf("three threads gave:\n%s\none gave:\n%s", again, text)
	}
	if _, err := os.Stat(s.path("demur.db")); err == nil {
		t.Error("power made a store")
	}
}

func TestPowerChoosesItsSizesAndKeepsTermsForFewScenarios(t *testing.T) {
	thorough.Only(t)
	var got struct {
		Simulated bool
		Formula   string
		Points    []struct{ Participants int }
		Needed    struct{ Participants, Low, High int }
	}
	newShell(t).json(&got, "power quick --effect 3 --simulations 20")
	if n := got.Needed; !got.Simulated ||
		got.Formula != "trust ~ event + (1 | participant) + (1 | vignette) + (1 | vignette:event)" ||
		n.Low > n.Participants || n.High < n.Participants ||
		len(got.Points) < 4 || n.High < got.Points[0].Participants ||
		n.Low > got.Points[len(got.Points)-1].Participants {
		t.Errorf("%+v", got)
	}
}

func TestCoverageShowsItsBars(t *testing.T) {
	s := newShell(t)
	text := s.run("coverage eed --studies 10 --participants 12")
	wantText(t, text, "Simulated coverage of eed: 10 studies of 12 people", "fit: covered overall",
		"model: covered least", "92 to 97%", "false positives")
	wantEightyColumns(t, text)
	text = s.run("coverage eed --studies 10 --participants 12 --outcome empathy")
	if strings.Contains(text, "fit: covered") {
		t.Errorf("fit has no targets for empathy:\n%s", text)
	}
}

func TestPowerAndCoverageRefuseWrongUsage(t *testing.T) {
	s := newShell(t)
	for command, want := range map[string]string{
		"power --outcome trsut":         `did you mean "trust"`,
		"power --contrast safe_comply":  "write 'A - B'",
		"power --effect NaN":            "--effect is NaN",
		"power --alpha 0":               "--alpha is 0",
		"power --target 80":             "at most 0.999",
		"power --simulations 1":         "from 10 to",
		"power --participants 40,99999": "from 4 to 5000",
		"power --scenario-sd -1":        "--scenario-sd is -1",
		"coverage --studies 0":          "--studies is 0",
		"coverage --participants 1":     "from 4 to 5000",
	} {
		s.fails(2, want, command)
	}
}
