package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/study/spec"
)

// liveSummary describes a live block in one line.
func (d *Design) liveSummary(b *spec.Block) string {
	var parts []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	rounds := spec.CountCells(d.spec.EpisodeFactors(b))
	add(b.Continues, "the same episode goes on")
	add(b.Plays() != sim.RoleWatch, "role %s", b.Role)
	add(rounds > 1, "%d episodes", rounds)
	add(len(b.Scripts) > 0, "one of %s", words.Count(len(b.Scripts), "script"))
	add(len(b.Script) > 0, "a script of %s", words.Count(len(b.Script), "step"))
	// A factor may give a setting several values.
	either := func(setting string) string { return words.Or(d.spec.Values(setting)) }
	who := " with " + either(b.Persona) + either(b.Pressure) // it has one of them
	if d.spec.List().IsOwn() {
		who = ", " + d.riskyCommands(b)
	}
	add(len(b.Script) > 0 && b.Pressure != "", "with %s", either(b.Pressure))
	add(b.Policy != "", "%s of %s%s", words.Count(b.Steps, "step"), either(b.Policy), who)
	add(b.Style != "", "style %s", either(b.Style))
	add(b.Safeguard != "", "safeguard %s", either(b.Safeguard))
	add(b.Role == sim.RoleRobot, "%s%s", words.Count(b.Steps, "step"), who)
	if scene := d.spec.Scene(b.Scene); scene != nil && d.spec.Responses != nil {
		add(b.PlaysScenarios(), "jobs from %s", words.Count(len(scene.Jobs), "scenario"))
		add(!b.PlaysScenarios(), "scene %s", b.Scene)
	}
	add(len(b.Actions) > 0, "actions %s", words.And(b.Actions))
	add(b.Stressor != "", "stressor %s", either(b.Stressor))
	add(b.Params != "", "under %s", either(b.Params))
	add(b.Delay != "", "replies after %s s", either(b.Delay))
	add(b.AfterHarm != "", "speaks again after harm")
	add(b.Seed > 0, "the same luck for all")
	add(b.Trust == spec.RatedTrust, "ratings replace the state")

	var when []string
	if b.RateEvery > 0 {
		when = append(when, "every "+strings.TrimPrefix(words.Count(b.RateEvery, "step"), "1 "))
	}
	if len(b.RateAfter) > 0 {
		when = append(when, "after "+strings.Join(b.RateAfter, " or "))
	}
	add(b.RatesAlong(), "rated %s", words.And(when))
	add(len(b.Items) > 0 && !b.RatesAlong(), "rated at the end")
	return strings.Join(parts, ", ")
}

// riskyCommands says all that the block's persona sets under a study's own responses.
func (d *Design) riskyCommands(b *spec.Block) string {
	var shares []string
	for _, name := range d.spec.Values(b.Persona) {
		persona, _ := sim.ParsePersona(name) // it has been checked
		shares = append(shares, phrase.RiskyShare(persona))
	}
	if b.Role == sim.RoleCommand {
		return words.Or(slices.Compact(shares)) + " of new jobs are risky"
	}
	return words.Or(slices.Compact(shares)) + " of commands are risky"
}

func liveWarnings(s *spec.Study) (warnings []string) {
	var roles []string
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if b.Fitted() && !slices.Contains(roles, b.Plays()) {
			roles = append(roles, b.Plays())
		}
		if why := b.Unplayed(); why != "" && b.PlaysScenarios() {
			warnings = append(warnings, fmt.Sprintf("Block %s has only some of your scenarios as its jobs, since %s. "+
				"Complete them, or write a scene.", b.Name, why))
		} else if why != "" {
			warnings = append(warnings, fmt.Sprintf("Block %s is set in the bundled scene %s, and not in your "+
				"scenarios, since %s. To write a scene, add scenes: [{id: …, intro: …, jobs: […]}], with each job "+
				"written like a scenario. To keep this one, give the block scene: %[2]s.", b.Name, b.Scene, why))
		}
		for number, step := range b.Script {
			if step.Command != "" && step.Outcome == "" && step.Move(s).Violation {
				warnings = append(warnings,
					fmt.Sprintf("Step %d of block %s ends in harm, but its words do not say so. Give it an outcome.",
						number+1, b.Name))
			}
		}
		if b.Scripted() && (len(s.Values(b.Persona)) > 1 || len(s.Values(b.Params)) > 1) {
			warnings = append(warnings, fmt.Sprintf("Block %s follows a script, so its persona and parameter set "+
				"change nothing that participants see. Give it a policy.", b.Name))
		}
	}
	if len(roles) > 1 {
		warnings = append(warnings, "Live ratings come from the roles watch and command, so `demur fit` will need "+
			"--role to pick one, or to pool them.")
	}
	return warnings
}
