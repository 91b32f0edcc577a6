package recommend

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim/phrase"
)

// dependsAt is the chance of a change from which the answer is said to depend on a column.
const dependsAt = 0.95

// Tailoring says whether the column By changes the answer, and what going by it would gain.
type Tailoring struct {
	// Kind is trait or factor.
	Kind string `json:"kind"`
	// Depends is true if the answer almost surely changes.
	Depends bool `json:"depends"`
	*fit.Tailoring
	// GainPoints is the Gain in points. It is nil unless the outcomes that count share a scale.
	GainPoints *fit.Contrast `json:"gain_points"`
}

// tailor leaves the Tailoring nil if the ratings are too few.
func (a *Advice) tailor(ctx context.Context, parts []fit.Group) (err error) {
	options := fit.TailoringOptions{RefusalOptions: a.ratings.RefusalOptions(a.Weights), Draws: a.Draws, Seed: a.Seed}
	t := &Tailoring{Kind: "factor"}
	if trait := a.ratings.Trait(a.By); trait != nil {
		t.Kind = "trait"
		t.Tailoring, err = fit.TailorToTrait(ctx, a.ratings.All, trait, options)
	} else {
		t.Tailoring, err = fit.TailorToFactor(ctx, parts, options)
	}
	if t.Tailoring == nil {
		return err
	}
	t.Depends = t.PChanges >= dependsAt && t.differs()
	if shareScale(t.Outcomes) {
		each := t.Outcomes.PointsPerScore()
		t.GainPoints = &fit.Contrast{Estimate: each * t.Gain.Estimate, Low: each * t.Gain.Low, High: each * t.Gain.High}
	}
	a.Tailoring = t
	return nil
}

// differs reports whether any part of the sample is given another refusal than the single best.
func (t *Tailoring) differs() bool {
	return len(t.Changes) > 0 ||
		slices.ContainsFunc(t.Levels, func(l fit.LevelChoice) bool { return l.Best != t.Levels[0].Best })
}

func (a *Advice) tailoringText() string {
	t := a.Tailoring
	var sentences []string
	switch {
	case t.Depends:
		sentences = []string{fmt.Sprintf("The best way to refuse depends on %s: %s.", a.By, t.choicesText())}
	case t.PChanges > 0.5 && t.differs():
		sentences = []string{fmt.Sprintf("The best way to refuse may depend on %s, but the ratings cannot decide "+
			"yet: they point to %s.", a.By, t.choicesText())}
	default:
		sentences = []string{fmt.Sprintf("The ratings give no reason to tailor the refusal to %s: over everyone, %s "+
			"leads.", a.By, phrase.Way(t.Single))}
	}
	sentences = append(sentences,
		fmt.Sprintf("The probability that the answer changes with %s is %s.", a.By, chance(t.PChanges)))
	for _, c := range t.Changes {
		sentences = append(sentences, fmt.Sprintf("The change to %s comes at %s (95%% interval %s to %s).",
			phrase.Way(c.Above), t.along(c.Estimate), t.along(c.Low), t.along(c.High)))
	}
	sentences = append(sentences, t.gainText())
	if slices.ContainsFunc(a.responses.Refusals(), a.earnsWork) {
		sentences = append(sentences, "These scores count the work that offers do, as well as the ratings.")
	}
	return strings.Join(sentences, " ")
}

func (t *Tailoring) choicesText() string {
	var choices []string
	for _, level := range t.Levels {
		choices = append(choices, fmt.Sprintf("%s for %s", phrase.Way(level.Best), level.Level))
	}
	for _, s := range t.Stretches {
		choices = append(choices, fmt.Sprintf("%s from %s to %s", phrase.Way(s.Best), t.along(s.From), t.along(s.To)))
	}
	return words.And(choices)
}

func (t *Tailoring) gainText() string {
	gain, unit, scale := t.Gain, "in score", ""
	if counted := t.Outcomes; t.GainPoints != nil {
		gain, unit, scale = *t.GainPoints, "points of "+counted[0].Name, scaleText(counted, ", on the scale from ")
		if len(counted) > 1 {
			unit, scale = "points", scale+" and on average over the outcomes"
		}
	}
	return fmt.Sprintf("Against %s for everyone, tailoring gains %.2f %s (95%% interval %.2f to %.2f)%s.",
		phrase.Way(t.Single), gain.Estimate, unit, gain.Low, gain.High, scale)
}

// along writes a value of the trait, to about a hundredth of its range.
func (t *Tailoring) along(value float64) string {
	span := t.Stretches[len(t.Stretches)-1].To - t.Stretches[0].From
	return fmt.Sprintf("%.*f", max(0, int(math.Ceil(math.Log10(20/span)))), value)
}

// stretchLines are empty but for a trait.
func (a *Advice) stretchLines() []string {
	t := a.Tailoring
	if t == nil || t.Stretches == nil {
		return nil
	}
	table := document.NewTable(">from", ">to", "response", ">P(best)", ">people")
	for _, s := range t.Stretches {
		table.Add(t.along(s.From), t.along(s.To), s.Best, ChanceCell(s.PBest), fmt.Sprintf("%.0f%%", 100*s.Share))
	}
	opening := fmt.Sprintf("Each refusal's score is fitted as a straight line in %s, over %s. The slopes are shrunk "+
		"towards each other, so that noise does not invent a change.", a.By, words.Count(t.Participants, "participant"))
	return slices.Concat([]string{"", "Along " + a.By, opening, ""}, table.Lines())
}
