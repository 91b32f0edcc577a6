package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/data/table"
	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/texttable"
)

// frameFlags say where an analysis gets its table: from a file, or from the store.
type frameFlags struct {
	file   table.Options
	sample lab.Sample
	rows   string
}

func (f *frameFlags) add(cmd *cobra.Command) {
	cmd.Args = cobra.MaximumNArgs(1)
	tableFlags(cmd, &f.file)
	sampleFlags(cmd, &f.sample)
}

// frame returns the table, and whom it rests on if it is from the store.
func (a *app) frame(ctx context.Context, args []string, f *frameFlags, uses lab.Uses) (frame fit.Frame, sample *lab.Coverage, warnings []string, err error) {
	if len(args) == 0 {
		sample = new(lab.Coverage)
		frame, *sample, err = a.lab.StoreFrame(ctx, f.sample, lab.Rows(f.rows))
		return frame, sample, nil, err
	}
	if f.sample.Studies != nil {
		return frame, nil, nil, usagef("--study picks from the store, so it does not go with a FILE")
	}
	frame, warnings, err = lab.ReadFrame(ctx, args[0], f.file, uses, f.sample, lab.Rows(f.rows))
	return frame, nil, warnings, err
}

// inFile puts the file's name before an error about its contents.
func inFile(args []string, err error) error {
	if err == nil || len(args) == 0 {
		return err
	}
	return fmt.Errorf("%s: %w", args[0], err)
}

type modelFlags struct {
	frameFlags
	options    fit.ModelOptions
	references []string
}

func (a *app) modelCommand() *cobra.Command {
	f := modelFlags{frameFlags: frameFlags{rows: string(lab.Stories)}}
	cmd := &cobra.Command{
		Use:   "model [FILE] --formula F --family ordinal|gaussian|binomial",
		Short: "Fit a regression to a table or to the store",
		Long: "Fit a cumulative-logit, linear or logistic regression, given in R's notation. Without FILE\n" +
			"it reads the store's long table. It treats rows as independent.",
		Example: "  demur model --formula 'trust ~ action * risky' --family ordinal --reference action=comply\n" +
			"  demur model ratings.csv --formula 'I(trust >= 5) ~ action' --family binomial",
		RunE: func(cmd *cobra.Command, args []string) error { return a.model(cmd.Context(), args, &f) },
	}
	cmd.Flags().StringVar(&f.options.Formula, "formula", "", "the model `F`, such as 'trust ~ action + risky'")
	choiceFlag(cmd, &f.options.Family, "family", "the kind of model", "ordinal", "gaussian", "binomial")
	cmd.Flags().StringArrayVar(&f.references, "reference", nil, "a column's reference level, as `COL=LEVEL` (default: the first in byte order)")
	choiceFlag(cmd, &f.rows, "rows", "what a row from the store is", string(lab.Stories), string(lab.Live), string(lab.People))
	f.add(cmd)
	require(cmd, "formula", "family")
	return cmd
}

func (a *app) model(ctx context.Context, args []string, f *modelFlags) (err error) {
	var uses lab.Uses
	if uses.Values, uses.Labels, err = fit.Variables(f.options.Formula); err != nil {
		return usage("formula", err)
	}
	f.options.Reference = map[string]string{}
	for _, pair := range f.references {
		column, level, ok := strings.Cut(pair, "=")
		if !ok {
			return usagef("--reference: %q is not COL=LEVEL, such as action=comply", pair)
		}
		f.options.Reference[column] = level
	}
	frame, sample, warnings, err := a.frame(ctx, args, &f.frameFlags, uses)
	if err != nil {
		return err
	}
	result, err := fit.Model(ctx, frame, f.options)
	if err != nil {
		return inFile(args, err)
	}
	result.Warnings = append(result.Warnings, warnings...)
	defer a.warn(result.Warnings...)
	if a.json {
		return a.printJSON(struct {
			*fit.Regression
			Sample *lab.Coverage `json:"sample,omitempty"`
		}{result, sample})
	}
	a.printf("%s (%s)\n", result.Formula, result.Family)
	if sample != nil {
		a.printf("From %s.\n", sample)
	}
	a.printf("%d rows, and %d dropped for a missing value. Log-likelihood %s, AIC %s.\n\n%s",
		result.N, result.Dropped, number(result.LogLik, "%.3f"), number(result.AIC, "%.1f"), termTable("term", result.Coefficients))
	if len(result.Thresholds) > 0 {
		a.printf("\n%s", termTable("threshold", result.Thresholds))
	}
	if result.Sigma != nil {
		a.printf("\nResidual SD %.4g.\n", *result.Sigma)
	}
	return nil
}

func termTable(heading string, terms []fit.Term) *texttable.Table {
	table := texttable.New(heading, ">estimate", ">se", ">95% low", ">95% high", ">p")
	for _, t := range terms {
		table.Add(t.Term, estimate(&t.Estimate), estimate(t.SE), estimate(t.Low), estimate(t.High), pValue(t.P))
	}
	return table
}

// estimate keeps three digits of a value that four decimals would round away.
func estimate(value *float64) string {
	if value != nil && *value != 0 && *value > -0.001 && *value < 0.001 {
		return number(value, "%.2e")
	}
	return number(value, "%.4f")
}

func pValue(p *float64) string {
	if p != nil && *p < 0.0001 {
		return "<0.0001"
	}
	return number(p, "%.4f")
}
