package fit

import (
	"context"
	"math"
	"slices"

	"github.com/demur-lab/demur/fit/internal/design"
	"github.com/demur-lab/demur/fit/internal/ordinal"
)

const maxCategories = 50

func fitOrdinal(ctx context.Context, r *Regression, d *design.Design) error {
	levels, y := categories(d)
	if err := r.checkCategories(d, levels); err != nil {
		return err
	}
	if !d.Formula.Intercept {
		d.Formula.Intercept = true
		r.warn("Intercept kept: an ordinal model's thresholds take its place. Remove the 0 or -1 from the formula.")
	}
	b, err := r.basis(ctx, d)
	if err != nil {
		return err
	}

	// The model runs on Q without its constant first column. The other columns are
	// centred, which hides an intercept that the thresholds have to take back.
	cuts := len(levels) - 1
	var contrasts []contrast
	for j := range cuts {
		weights := make([]float64, cuts, cuts+len(b.Q)-1)
		weights[j] = 1
		for _, w := range b.Inverse[0][1:] {
			weights = append(weights, -w/b.Scales[0])
		}
		contrasts = append(contrasts, contrast{levels[j] + "|" + levels[j+1], weights, 1})
	}
	for j := 1; j < len(b.Q); j++ {
		contrasts = append(contrasts, contrast{b.Names[j], append(make([]float64, cuts), b.Inverse[j][1:]...), b.Scales[j]})
	}
	terms, err := r.maximize(ctx, &ordinal.Model{Cuts: cuts, X: b.Q[1:], Y: y}, contrasts)
	if err != nil {
		return err
	}
	r.Levels, r.Thresholds, r.Coefficients = levels, terms[:cuts:cuts], terms[cuts:]
	return nil
}

func (r *Regression) checkCategories(d *design.Design, levels []string) error {
	v := &d.Variables[0]
	switch {
	case len(levels) == 2:
		r.warn("Two categories: this is a logistic regression whose threshold is minus the intercept. The binomial family gives the usual form.")
	case !v.Source.Numeric():
		// Sorting would put "agree" below "disagree" and "neutral" above both.
		return d.Formula.Errorf(v.At, "an ordinal outcome needs an order: %w", d.Table.NeedNumbers(v.Source))
	case len(levels) > maxCategories:
		return d.Formula.Errorf(v.At, "the outcome has %d distinct values, over the %d of an ordinal model: use the gaussian family, or group the values",
			len(levels), maxCategories)
	}
	if v.Numbers == nil || slices.ContainsFunc(v.Numbers, func(y float64) bool { return y != math.Round(y) }) {
		return nil
	}
	// Values spaced far apart, such as 0, 25, 50, are codes and not a scale with holes.
	span := slices.Max(v.Numbers) - slices.Min(v.Numbers) + 1
	if unused := span - float64(len(levels)); unused > 0 && unused < float64(len(levels)) {
		r.warn("Unused category: no row has %g of the whole numbers from %s to %s, so their neighbours share a threshold. Collect more ratings to tell them apart.",
			unused, levels[0], levels[len(levels)-1])
	}
	return nil
}
