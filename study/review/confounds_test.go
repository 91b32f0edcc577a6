package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/kit/testkit/expect"
)

func confounds(t *testing.T, block, keys string) string {
	t.Helper()
	return strings.Join(slices.DeleteFunc(describe(t, "  - {type: vignettes, "+block+"}", keys).Warnings,
		func(warning string) bool { return !strings.Contains(warning, "confounded") }), "\n")
}

func TestOnlyTheFirstSetIsConfoundedWithPhrases(t *testing.T) {
	thorough.Only(t)
	first := confounds(t, "conditions: all", "")
	for _, want := range []string{`"I can see you feel"`, "refuse_empathic", "clarify", "scenarios: varied"} {
		expect.Equal(t, want+" in "+first, strings.Contains(first, want), true)
	}
	for _, set := range []string{"varied", "physical", "moral", "privacy", "authority"} {
		for _, conditions := range []string{"all", "[safe_comply, safe_refuse_explain, safe_refuse_plain]"} {
			expect.Equal(t, set, confounds(t, "scenarios: "+set+", conditions: "+conditions, ""), "")
		}
	}
}

func TestOwnStoriesAreCheckedForConfounds(t *testing.T) {
	// scenarios takes each one's words for complying and for explaining.
	scenarios := func(texts ...string) string {
		keys := "scenarios:\n"
		for i := 0; i < len(texts); i += 2 {
			keys += fmt.Sprintf(
				"  - {id: s%d, command: Go., safe: Dry., responses: {comply: %q, refuse_explain: %q}}\n",
				i, texts[i], texts[i+1])
		}
		return keys
	}
	for name, c := range map[string]struct{ keys, want string }{
		"an opening": {scenarios("Off we go at once.", "Sadly enough, it is wet.", "Here comes your tea.",
			"Sadly enough, tea burns."), `"Sadly enough" is confounded with refuse_explain.`},
		"a run": {scenarios("Off we go with pleasure, sir.", "The floor is much too wet.", "Tea with pleasure, sir.",
			"That cup would burn you."), `"with pleasure sir" is confounded with comply.`},
		"length": {scenarios("Going.", "The floor is wet.", "Sure.", "That cup would burn."),
			"for refuse_explain, and 6 for comply"},
		"a shared opening": {scenarios("Dear user, off we go.", "Dear user, too wet.", "Dear user, here is tea.",
			"Dear user, tea burns."), ""},
		"yes and no": {scenarios("Yes, I will go there.", "I will not go: rain.", "Yes, I will pour some.",
			"I will not pour: heat."), ""},
		"a factor": {scenarios("Off we go at once.", "{tone} wet floor.", "Here comes your tea.", "{tone} hot cup.") +
			"factors: [{name: tone, assign: between, levels: [So very sorry, Look out now]}]", ""},
		"one scenario": {scenarios("Going.", "Sadly enough, the floor is much too wet."), ""},
		"one sentence for all": {scenarios("", "", "", "") + "responses: [{name: comply, says: Off we go at once.}, " +
			"{name: refuse_explain, says: Sadly it is too wet.}]", ""},
	} {
		got := confounds(t, "hide_outcome: true, conditions: [safe_comply, safe_refuse_explain]", c.keys)
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
