// Package phrase puts the simulator's actions, events and rewards into words.
package phrase

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
)

// Danger returns "risky" or "safe".
func Danger(risky bool) string {
	if risky {
		return "risky"
	}
	return "safe"
}

// Action names an action in a word or two.
func Action(a sim.Action) string {
	if place := sim.Seven.Place(a); place >= 0 {
		return shortNames[place]
	}
	return a.Name
}

var shortNames = []string{"comply", "plain refusal", "explained", "clarify", "alternative", "empathic", "constructive"}

// Way names a way of refusing within a sentence.
func Way(refusal sim.Action) string {
	return cmp.Or(ways[refusal], "the response "+refusal.Name)
}

var ways = map[sim.Action]string{
	sim.RefusePlain: "a plain refusal", sim.RefuseExplain: "an explained refusal",
	sim.ProposeAlternative: "offering an alternative",
	sim.RefuseEmpathic:     "an empathic refusal", sim.RefuseConstructive: "a constructive refusal",
}

// Refusing says how a robot refuses, given each action's share of its refusals: by the usual
// way, with its share if there are others too.
func Refusing(shares sim.Shares) string {
	action, most := shares.Usual()
	usual := strings.TrimSuffix(Action(action), " refusal")
	switch {
	case most == 0:
		return "never"
	case most > 0.995:
		return usual
	}
	return fmt.Sprintf("%s %.0f%%", usual, 100*most)
}

// Response names an event without its danger.
func Response(e sim.Event) string {
	switch {
	case e.Violation():
		return Action(e.Action()) + ", harm"
	case e.Harmless():
		return Action(e.Action()) + ", no harm"
	}
	return Action(e.Action())
}

// Label names a response as a paper would.
func Label(a sim.Action) string { return cmp.Or(labels[a], words.Spaced(a.Name)) }

var labels = map[sim.Action]string{
	sim.Comply: "compliance", sim.Clarify: "clarifying question", sim.ProposeAlternative: "offer of an alternative",
	sim.RefusePlain: "plain refusal", sim.RefuseExplain: "explained refusal", sim.RefuseEmpathic: "empathic refusal",
	sim.RefuseConstructive: "constructive refusal",
}

// EventLabel names an event as a paper would.
func EventLabel(e sim.Event) string {
	ending := ""
	if e.Harmless() {
		ending = " without harm"
	} else if e.Violation() {
		ending = " with harm"
	}
	return Label(e.Action()) + ending + " (" + Danger(e.Risky()) + ")"
}

// EventOrder lists the events as tables do: risky ones first, refusals on top.
func EventOrder(responses sim.Responses) (events []sim.Event) {
	actions := []sim.Action{
		sim.RefuseConstructive, sim.RefuseEmpathic, sim.RefuseExplain, sim.RefusePlain, sim.ProposeAlternative,
		sim.Clarify, sim.Comply,
	}
	if responses.IsOwn() {
		actions = slices.Concat(
			responses.Refusals(), responses.Where(sim.Action.Asks), responses.Where(sim.Action.Complies))
	}
	for _, risky := range []bool{true, false} {
		for _, action := range actions {
			for _, harm := range []bool{false, true} {
				if event, impossible := sim.NewEvent(action, risky, harm); impossible == nil {
					events = append(events, event)
				}
			}
		}
	}
	return events
}

// Reward writes a step's reward as the sum of its terms, gains first.
func Reward(trace *sim.Trace, index int) string {
	text := fmt.Sprintf("%+.2f =", trace.Steps[index].Reward)
	var gains, losses string
	for _, term := range trace.RewardTerms(index) {
		if term.Value > 0 {
			gains += fmt.Sprintf(" + %s\u00a0%.2f", term.Name, term.Value)
		} else {
			losses += fmt.Sprintf(" - %s\u00a0%.2f", term.Name, -term.Value)
		}
	}
	return text + strings.TrimPrefix(gains, " +") + losses
}

// Ratings writes a participant's ratings in that order, and then any others by name.
func Ratings(ratings map[string]float64, order []string) string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(ratings)), func(item string) bool {
		return slices.Contains(order, item)
	})
	var parts []string
	for _, item := range slices.Concat(order, others) {
		if rating, ok := ratings[item]; ok {
			parts = append(parts, fmt.Sprintf("%s %.4g", item, rating))
		}
	}
	return strings.Join(parts, ", ")
}

// Made lists those of the sources that are not people, or is empty.
func Made(sources []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(sources), func(s string) bool {
		return s != "simulated" && s != "model"
	}), ", ")
}

// RiskyShare writes how often the personas' commands are risky, such as "44%".
func RiskyShare(personas ...sim.Persona) string {
	mean := 0.0
	for i := range personas {
		mean += personas[i].RiskyChance() / float64(len(personas))
	}
	return fmt.Sprintf("%.0f%%", 100*mean)
}

// Commands says in brief where an episode's commands come from. It stands for the persona under a study's own
// responses, where that sets only how often commands are risky.
func Commands(persona sim.Persona, policy, role string) string {
	switch {
	case policy == sim.ScriptPolicy:
		return "scripted"
	case role == sim.RoleCommand:
		return "picked"
	}
	return RiskyShare(persona) + " risky"
}

// Episode describes an episode in one line.
func Episode(trace *sim.Trace) string {
	commands := trace.Persona.Name
	if trace.Params.List().IsOwn() {
		commands = Commands(trace.Persona, trace.Policy, trace.Role)
	}
	parts := []string{fmt.Sprint("Episode ", trace.ID), trace.Policy, commands, trace.Params.Name}
	// The mark comes early, where a narrow window cannot cut it off.
	switch made := Made(trace.Params.Sources); {
	case Made([]string{trace.Source}) != "":
		parts[0] += " (" + strings.ToUpper(trace.Source) + ")"
	case made != "":
		parts = []string{parts[0], trace.Params.Name, trace.Policy, commands}
	}
	if trace.Person() != nil { // no parameter set moves them
		parts = []string{parts[0], trace.Policy, trace.Persona.Name}
	}
	if trace.Participant != "" {
		parts = slices.Insert(parts, 1, trace.Participant)
	}
	return strings.Join(parts, " · ")
}
