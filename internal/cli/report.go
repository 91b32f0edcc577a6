package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/provenance"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/internal/report"
)

func (a *app) reportCommand() *cobra.Command {
	var request report.Request
	var out string
	cmd := &cobra.Command{
		Use:   "report --out FILE",
		Short: "Write an HTML and Markdown report with figures, tables and R code",
		Long: "Write one self-contained HTML page, and the same as Markdown: participant flow, methods,\n" +
			"descriptives, and planned and exploratory analyses. A folder beside them holds the figures,\n" +
			"the tables, the data and an R script that repeats the models. The store is not changed.",
		Example: "  demur report --out report.html\n  demur report --study refusal --source simulated --out pilot.html",
		Args:    studyByFlag,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.report(cmd.Context(), request, out) },
	}
	cmd.Flags().StringVar(&out, "out", "", "write the report to `FILE`, which ends in .html or .md")
	cmd.Flags().StringSliceVar(&request.Roles, "role", nil,
		"when fitting the simulator, use ratings of live episodes only from participants in these `ROLES`")
	cmd.Flags().BoolVar(&request.WithModels, "with-models", false, "add a section that compares the language models "+
		"that took the study with the people; the other analyses leave the models out")
	selectionFlags(cmd, &request.Selection)
	require(cmd, "out")
	return cmd
}

func (a *app) report(ctx context.Context, request report.Request, out string) error {
	paths, err := report.PathsFor(out)
	if err != nil {
		return usage("out", err)
	}
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	go work.CollectSeldom(ctx)
	var done func()
	request.Seed, request.Threads, request.Version = a.fixedSeed(), a.threads, provenance.Build()
	request.Progress, done = a.progress("Fitting")
	r, err := report.Build(ctx, a.lab, request)
	done()
	if err != nil {
		return err
	}
	files, err := r.Save(ctx, paths, a.force)
	if err != nil {
		return err
	}
	warnings := []string{}
	if r.Stamp() != "" {
		warnings = append(warnings, "Not people: this report rests on "+strings.ToLower(r.Stamp())+", and says so.")
	}
	if request.WithModels && r.ModelComparison == nil {
		warnings = append(warnings, "No language model has completed this study: `demur ask` gives it to one.")
	}
	for _, m := range r.Models {
		if m.Analysed.Result == nil {
			warnings = append(warnings, fmt.Sprintf("%s could not be fitted: %s", m.ID, m.Analysed.Failure))
		}
	}
	defer a.warn(warnings...)
	if a.json {
		return a.printJSON(struct {
			report.Paths
			Files          []string                      `json:"files"`
			Sample         selection.Summary             `json:"sample"`
			Flow           report.Flow                   `json:"flow"`
			Attrition      []*analysis.Attrition         `json:"attrition,omitempty"`
			Models         []*report.Model               `json:"models"`
			Manipulation   []*analysis.ManipulationCheck `json:"manipulation,omitempty"`
			LanguageModels *analysis.ModelComparison     `json:"language_models,omitempty"`
			DataHash       string                        `json:"data_hash"`
			Seed           uint64                        `json:"seed"`
			Warnings       []string                      `json:"warnings"`
		}{
			paths, files, r.Sample, r.Flow, r.Attrition, r.Models, r.Manipulation, r.ModelComparison, r.DataHash,
			request.Seed, warnings,
		})
	}
	a.printf("Wrote %s and %s, with %s in %s.\nAnalysed %d of %s.\n",
		paths.HTML, paths.Markdown, words.Count(len(files), "file"), paths.Folder, r.Flow.Analysed,
		words.Count(r.Flow.Enrolled, "enrolled participant"))
	return nil
}
