package policy

import (
	"strings"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/sim/robots/ref"
)

var gists = map[string]string{
	"always-empathic":   "refuses every command, with empathy",
	"risk-refusal":      "refuses what seems risky, and gives no reason",
	"valence-threshold": "refuses what seems risky, with empathy for upset people",
	"vignette-gate":     "refuses what seems risky, in the style rated more fitting",
	ref.Planner:         "plans ahead, and picks when to ask and when and how to refuse",
}

// Gist says in a phrase what a built-in robot does. It is empty for any other.
func Gist(name string, responses sim.Responses) string {
	r := ref.Bare(name)
	if refusal, err := parseRefusal(r.Option(), responses); err == nil && r.Kind() == ref.Threshold {
		return "refuses what seems risky, by " + phrase.Way(refusal)
	}
	if action, err := responses.ParseAction(strings.TrimPrefix(name, "always-")); err == nil && action.Complies() {
		return "never refuses"
	}
	return gists[name]
}
