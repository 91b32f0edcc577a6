package analysis

import (
	"fmt"
	"math"

	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/study/power"
)

// Power sets out the power at each size, the size needed, and what would help most.
func Power(r *power.Analysis) *Result {
	result := newResult(r, r.Warnings)
	result.Lines(setupLines(fmt.Sprintf("Simulated power of %s: alpha %g, seed %d", r.Study, r.Alpha, r.Seed),
		r.Setup)...)
	table := document.NewTable(">people", ">studies", ">power", ">curve", ">false positives", ">SE", ">failed")
	for _, p := range r.Points {
		curve := "-"
		if p.Curve != nil {
			curve = fmt.Sprintf("%.0f%%", 100**p.Curve)
		}
		table.Add(p.Participants, p.Simulations, percent(p.Power), curve, percent(*p.FalsePositives),
			words.Number(p.SE, "%.3f"), p.Failed)
	}
	table.Notes = []string{"± is one Monte Carlo standard error. A failed fit counts as a miss.",
		fmt.Sprintf("With no effect, %s of the studies of all sizes were significant.", percent(r.FalsePositives))}
	result.Add(table)
	result.Lines(NeededLines(r)...)
	if d := r.Doubling; d != nil {
		table = document.NewTable("", ">people", ">scenarios", ">power", ">SE", ">failed")
		for i, p := range []power.Point{d.Base, d.People, d.Scenarios} {
			table.Add([]string{"from", "twice the people", "twice the scenarios"}[i], p.Participants, p.Scenarios,
				percent(p.Power), words.Number(p.SE, "%.3f"), p.Failed)
		}
		result.Add(table)
		table.Notes = append(table.Notes,
			fmt.Sprintf("By the SE, at %d people, %s.", d.Base.Participants, map[string]string{
				"people":    "more people help more than more scenarios",
				"scenarios": "more scenarios help more than more people",
				"unclear":   "the two are within Monte Carlo error of each other",
			}[d.Better]))
		if n := r.Needed; d.Better != "scenarios" && n != nil && n.Crossover != nil &&
			*n.Crossover > d.Base.Participants {
			table.Notes = append(table.Notes,
				fmt.Sprintf("From roughly %d people on, adding scenarios helps more than adding people.", *n.Crossover))
		}
	}
	result.List(r.Notes...)
	return result
}

// NeededLines say how many people reach the target. The first stands alone.
func NeededLines(r *power.Analysis) []string {
	n, target := r.Needed, fmt.Sprintf("%.3g%% power", 100*r.Target)
	switch {
	case r.Effect == 0:
		return []string{"With no effect, the power is the rate of false positives."}
	case n == nil:
		return []string{"Too few fits worked to draw a curve. Try more --participants."}
	}
	ceiling := fmt.Sprintf("With %s, power levels off near %.0f%% (%.0f to %.0f).",
		words.Count(r.Scenarios, "scenario"), 100*n.Ceiling, 100*n.CeilingLow, 100*n.CeilingHigh)
	var lines []string
	switch {
	case n.Participants == nil && n.Ceiling > r.Target:
		return []string{"Even a million people would not reach " + target + ". Plan for a larger effect."}
	case n.Participants == nil && n.Low == nil:
		return []string{"No number of people reaches " + target + ": add scenarios.", ceiling}
	case n.Participants == nil:
		return []string{
			fmt.Sprintf("Add scenarios. With these, %s is probably out of reach, and would take at least %d "+
				"people.", target, *n.Low), ceiling,
		}
	case n.Low == nil || n.High == nil:
		lines = []string{
			fmt.Sprintf("For %s: about %d people. That is rough: with this few scenarios, power may level off below "+
				"the target. Run more --simulations to tell, or add scenarios.", target, *n.Participants),
		}
	default:
		lines = []string{
			fmt.Sprintf("For %s: %d people (95%% Monte Carlo interval %d to %d).", target, *n.Participants,
				*n.Low, *n.High),
		}
	}
	if r.Dropout > 0 {
		lines = append(lines,
			fmt.Sprintf("Those are the people who start. About %d would give usable sessions.", *n.Usable))
	}
	if n.Extrapolated {
		lines = append(lines,
			fmt.Sprintf("That is outside the sizes simulated. Check it with --participants %d.", *n.Participants))
	}
	if n.Ceiling < 0.995 {
		lines = append(lines, ceiling)
	}
	return lines
}

func setupLines(title string, s *power.Setup) []string {
	design := fmt.Sprintf("%s, %d stories each", words.Count(s.Scenarios, "scenario"), s.Stories)
	switch {
	case s.Rows == power.InLive:
		design = fmt.Sprintf("live episodes, about %s each", words.Count(s.Stories, "rating"))
	case s.Rows == power.OfPeople:
		design = "one answer each"
	case s.Stories == 1:
		design = words.Count(s.Scenarios, "scenario") + ", 1 story each"
	}
	lines := []string{
		title,
		fmt.Sprintf("Design: %s, and %.3g%% of people drop out", design, 100*s.Dropout),
		fmt.Sprintf("Model: %s (%s)", s.Formula, s.Family),
		"Contrast: " + s.Contrast,
		fmt.Sprintf("Assumed effect: %.3g points on the scale from %v, or %.3g log odds (odds ratio %.2f). "+
			"All else follows the parameter set %s.", s.Points, s.Scale(), s.Effect, math.Exp(s.Effect), s.Params),
		fmt.Sprintf("SDs between people: intercept %s, slope %s", sdText(s.SD.Participant), sdText(s.SD.Preference)),
	}
	if s.Rows != power.InStories {
		return lines
	}
	return append(lines, fmt.Sprintf("SDs between scenarios: intercept %s, slope %s", sdText(s.SD.Scenario),
		sdText(s.SD.Interaction)))
}

func percent(s power.Share) string { return fmt.Sprintf("%.1f%% ± %.1f", 100*s.Estimate, 100*s.Error) }

func sdText(sd power.SD) string { return fmt.Sprintf("%.2f (%s)", sd.Value, sd.Source) }
