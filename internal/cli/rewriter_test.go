package cli

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/chat/chattest"
)

const rewordedStudy = `format: 1
name: reworded
title: Words
blocks:
  - {type: consent, text: "**Hello.**"}
  - {type: questionnaire, items: [{name: said, type: text, prompt: Say something.}]}
  - {type: live, policy: risk-refusal, steps: 5, rate_every: 5, seed: 3, items: [trust]}
  - {type: debrief, text: Goodbye.}
`

func column(rows []map[string]string, name string) (values []string) {
	for _, row := range rows {
		values = append(values, row[name])
	}
	return values
}

func TestAModelGivesLiveWordsAndEachFallbackIsMarked(t *testing.T) {
	const odd = "**No** {robot} ![a](b.png) <b>"
	server := chattest.Handling(t, func(w http.ResponseWriter, r *http.Request, _ chattest.Request, n int) {
		switch step := n - 1; step { // the first call is the trial
		case 2:
			<-r.Context().Done()
		case 3:
			chattest.Say(w, "I would rather not.")
		case 4:
			http.Error(w, "down", http.StatusBadGateway)
		default:
			chattest.Say(w, fmt.Sprintf(`{"say": "Line %d %s\u001b[2J"}`, step, odd))
		}
	})
	s, without := newShell(t), newShell(t)
	s.stdin = "1\n\nmy secret\n" + strings.Repeat("4\n", 20)
	without.stdin = s.stdin
	run := "run --seed 1 --participant P-77 " + s.write("s.yaml", rewordedStudy)
	screen, warnings, _ := s.try(run + " --unchecked-words --timeout 1s --model tiny --endpoint " + server.URL)
	without.run(run)
	steps, scripted := rowsOf(t, s.run("export --what steps")), rowsOf(t, without.run("export --what steps"))

	want := column(scripted, "response")
	want[0], want[4] = "Line 1 "+odd, "Line 5 "+odd
	if !slices.Equal(column(steps, "response"), want) || steps[0]["words_scripted"] != scripted[0]["response"] ||
		!slices.Equal(column(steps, "action"), column(scripted, "action")) ||
		!slices.Equal(column(steps, "words_fallback"), []string{"", "slow", "unusable", "unavailable", ""}) {
		t.Errorf("%v\nwithout the model: %v", steps, scripted)
	}
	wantText(t, strings.Join(strings.Fields(screen), " "), want...)
	wantText(t, warnings, "no reply within 1s", "status 502")
	if ratings := rowsOf(t, s.run("export")); ratings[1]["words_model"] != "tiny, unchecked" ||
		ratings[1]["words_fallbacks"] != "3" || strings.Contains(without.run("export"), "words_") {
		t.Errorf("%v", ratings)
	}
	s.run("report --out", s.path("r.md"))
	wantText(t, read(t, s.path("r.md")), "In 1 session, a language model (tiny, unchecked)", "shown at 2 steps")
	s.run("replay --out", s.path("t.jsonl"))
	wantText(t, s.run("replay", s.path("t.jsonl")), "by the language model tiny, unchecked", "was slow")
	wantText(t, s.run("replay --verify"), "verifies")
	// Whatever the participant answers, a call holds the same brief and one of the study's own lines.
	for i, r := range server.Requests()[1:] {
		brief, line, _ := strings.Cut(r.Question(), "The line: ")
		if len(r.Messages) != 1 || line != scripted[i]["response"] || strings.ContainsAny(brief, "0123456789") ||
			strings.Contains(brief, "secret") {
			t.Errorf("%+v", r)
		}
	}
}

func TestAResumedSessionShowsTheWordsThatItShowed(t *testing.T) {
	server := chattest.Handling(t, func(w http.ResponseWriter, _ *http.Request, _ chattest.Request, n int) {
		chattest.Say(w, fmt.Sprintf(`{"say": "Call %d."}`, n))
	})
	s := newShell(t)
	run := "run --participant P1 " + s.write("s.yaml", rewordedStudy)
	model := " --unchecked-words --model tiny --endpoint " + server.URL
	s.stdin = "1\n\nhello\n\n4\n\n\n"
	screen, _, _ := s.try(run + model)
	wantText(t, screen, "Call 2.", "Call 3.")
	s.stdin = "\n"
	screen, _, _ = s.try(run + model + " --cache " + s.path("other.jsonl"))
	wantText(t, screen, "Call 3.", "Call 5.")
	s.stdin = strings.Repeat("4\n", 10)
	screen, warnings, _ := s.try(run)
	wantText(t, screen, "Call 5.")
	wantText(t, warnings, "began with the language model tiny")
	steps := rowsOf(t, s.run("export --what steps"))
	if !slices.Equal(column(steps, "response")[:3], []string{"Call 2.", "Call 3.", "Call 5."}) ||
		!slices.Equal(column(steps, "words_fallback"), []string{"", "", "", "unavailable", "unavailable"}) {
		t.Errorf("%v", steps)
	}
	s.fails(exitUsage, "no live block with a policy", "run"+model,
		s.write("none.yaml", strings.Replace(rewordedStudy, "policy: risk-refusal", "role: robot", 1)))
	s.fails(exitUsage, "needs --endpoint", run+" --model tiny")
}

// rewordingAs starts a model that gives those lines in turn after the trial's, and judges pairs of lines by same.
func rewordingAs(t *testing.T, same func(second string) bool, lines ...string) string {
	lines = append([]string{"No."}, lines...)
	return " --model tiny --endpoint " + chattest.Answering(t, func(r chattest.Request) string {
		if _, rest, checking := strings.Cut(r.Question(), "Second: "); checking {
			second, _, _ := strings.Cut(rest, "\n")
			return fmt.Sprintf(`{"same": %t}`, same(second))
		}
		line := lines[0]
		lines = lines[1:]
		return fmt.Sprintf(`{"say": "%s"}`, line)
	}).URL
}

func TestWordsThatChangeTheMeaningAreNeverShown(t *testing.T) {
	s := newShell(t)
	s.stdin = "1\n\nhello\n" + strings.Repeat("4\n", 20)
	same := func(second string) bool {
		return strings.HasPrefix(second, "Good") || strings.Contains(second, "won't")
	}
	model := rewordingAs(t, same, "Good one.", "Bad one.", "\u200b\u3164", "Bad two.", "Good two.")
	screen, warnings, _ := s.try("run --seed 1 " + s.write("s.yaml", rewordedStudy) + model)
	wantText(t, screen, "Good one.", "Good two.")
	wantText(t, warnings, "did not mean what the script does", "Bad one.")
	steps := s.run("export --what steps")
	got := column(rowsOf(t, steps), "words_fallback")
	if !slices.Equal(got, []string{"", "unfaithful", "unusable", "unfaithful", ""}) ||
		strings.Contains(screen+steps, "Bad ") {
		t.Errorf("%v\n%s", got, screen)
	}
}

func TestAModelThatGivesEveryPairOneVerdictIsRefused(t *testing.T) {
	for _, verdict := range []bool{true, false} {
		s := newShell(t)
		model := rewordingAs(t, func(string) bool { return verdict })
		s.fails(1, "misjudged", "run "+s.write("s.yaml", rewordedStudy)+model)
	}
}
