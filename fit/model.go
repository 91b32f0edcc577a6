package fit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/demur-lab/demur/fit/internal/design"
	"github.com/demur-lab/demur/fit/internal/stats"
	"github.com/demur-lab/demur/fit/internal/table"
)

// ModelOptions say what [Model] fits.
type ModelOptions struct {
	// Formula is in R's notation, such as "I(trust >= 5) ~ action * factor(risky)".
	Formula string
	// Family is "ordinal" (cumulative logit), "gaussian" or "binomial" (logit).
	Family string
	// Reference maps a column to its reference level. The default is the first
	// text in byte order, or the lowest number.
	Reference map[string]string
}

const (
	familyOrdinal  = "ordinal"
	familyGaussian = "gaussian"
	familyBinomial = "binomial"
)

// Model fits a regression by maximum likelihood, with treatment contrasts, as R's
// clm, lm and glm do. It treats rows as independent, and drops those with a
// missing value.
func Model(ctx context.Context, frame Frame, options ModelOptions) (*Regression, error) {
	var fit func(context.Context, *Regression, *design.Design) error
	switch options.Family {
	case familyOrdinal:
		fit = fitOrdinal
	case familyGaussian:
		fit = fitGaussian
	case familyBinomial:
		fit = fitBinomial
	default:
		return nil, fmt.Errorf("no family %.40q: %s", options.Family,
			table.Suggest(options.Family, []string{familyOrdinal, familyGaussian, familyBinomial}))
	}
	d, err := newDesign(frame, options)
	if err != nil {
		return nil, err
	}
	r := &Regression{
		Formula: options.Formula, Family: options.Family, N: len(d.Rows), Dropped: d.Table.Rows - len(d.Rows),
		Levels: []string{}, Warnings: append([]string{}, d.Warnings...),
		Coefficients: []Term{}, Thresholds: []Term{}, Random: []RandomEffect{},
	}
	if err := fit(ctx, r, d); err != nil {
		return nil, err
	}
	for _, term := range slices.Concat(r.Coefficients, r.Thresholds) {
		if !stats.Finite(term.Estimate) {
			return nil, fmt.Errorf("the estimate of %s overflows: rescale the columns", term.Term)
		}
	}
	return r, nil
}

func newDesign(frame Frame, options ModelOptions) (*design.Design, error) {
	t, err := frame.table()
	if err != nil {
		return nil, err
	}
	f, err := design.Parse(options.Formula, t)
	if err != nil {
		return nil, err
	}
	if len(f.Random) > 0 {
		return nil, f.Errorf(f.Random[0].At, "random effects are not supported: remove this term, or add the group as a fixed term")
	}
	d, err := design.New(f, t)
	if err != nil {
		return nil, err
	}
	for _, column := range slices.Sorted(maps.Keys(options.Reference)) {
		if err := d.SetReference(column, options.Reference[column]); err != nil {
			return nil, err
		}
	}
	y := &d.Variables[0]
	if value, constant := y.OnlyValue(); constant {
		return nil, f.Errorf(y.At, "the outcome is %.40q in every row used, so there is nothing to explain: choose one that varies", value)
	}
	return d, nil
}

// basis builds the model matrix, and warns of the columns that it has to drop.
func (r *Regression) basis(ctx context.Context, d *design.Design) (*design.Basis, error) {
	columns, err := d.Matrix()
	if err != nil {
		return nil, err
	}
	b, err := design.Orthonormalize(ctx, columns)
	if err != nil {
		return nil, err
	}
	if len(b.Q) == 0 {
		return nil, errors.New("the model has nothing to estimate: add a term that is not all zero, or keep the intercept")
	}
	if len(b.Aliased) > 0 {
		r.warn("Aliased columns: dropped %s, which earlier terms determine. Remove the redundant term, or collect the missing combinations.",
			table.List(b.Aliased))
	}
	return b, nil
}
