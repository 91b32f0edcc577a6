package recommend

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/sim/policy"
	"github.com/demur-lab/demur/sim/run"
)

// Headline is a group's answer in a sentence or two, for a screen that draws the evidence.
func (a *Advice) Headline(g *Group) string {
	if g.Best == nil || g.Confound != nil || g.workDecides() || g.liveDiffers() {
		return a.verdict(g) // these need their reasons
	}
	way, sure := phrase.Way(*g.Best), chance(g.Responses[0].PBest)
	text := fmt.Sprintf("go with %s. It is the best of %d with probability %s.", way, len(g.ranking), sure)
	if !a.Answered(g) {
		text = "the ratings cannot decide yet. " + g.undecidedLead(fmt.Sprint(len(g.ranking))) + " " + a.needText(g)
	} else if !g.Decided {
		text += " No rival is likely to be better by an amount that matters."
	}
	if whom := a.whom(g); whom != "" {
		return "Where " + whom + ", " + text
	}
	return words.Capital(text)
}

// Answered reports whether the group's leader is decided, or close enough to the best for an adaptive study.
func (a *Advice) Answered(g *Group) bool { return g.Best != nil && (g.Decided || a.goodEnough(g)) }

// Columns names those that By could usefully be, the factors first.
func (a *Advice) Columns() []string { return a.ratings.Splitting() }

// Outcomes returns those that count, the weightiest first.
func (g *Group) Outcomes() fit.RatedOutcomes {
	outcomes := slices.Clone(g.comparison.Outcomes)
	slices.SortStableFunc(outcomes, func(a, b fit.RatedOutcome) int {
		return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight))
	})
	return outcomes
}

// Mean returns that of one of the rated Responses, in points.
func (g *Group) Mean(outcome fit.RatedOutcome, response int) fit.Contrast {
	return outcome.Points.Mean(g.ranking[response])
}

// Robot returns the simulation of one that refuses in that way. It is false if the group has nothing to simulate.
func (a *Advice) Robot(g *Group, refusal sim.Action) (s run.Simulation, playable bool) {
	if g.params == nil {
		return s, false
	}
	s = run.DefaultSimulation(g.params)
	s.Policy, s.Settings, s.Seed = policy.PlannerUsing(refusal), a.settings(), a.Seed
	return s, true
}

// Doubts lists what qualifies a group's Headline. The group must have a Best.
func (a *Advice) Doubts(g *Group) []string {
	lines := []string{"- " + a.leadText(g)}
	if a.Tailoring != nil {
		lines = append(lines, "- "+a.tailoringText())
	}
	if a.Adaptive != nil {
		lines = append(lines, "- "+a.stoppingText())
	}
	return append(lines, g.changeLines()...)
}
