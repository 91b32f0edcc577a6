package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/data/export"
	"github.com/demur-lab/demur/internal/kit/words"
)

func (a *app) exportCommand() *cobra.Command {
	var r export.Request
	var out string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write ratings, episodes and fits for other tools, with a codebook",
		Long: "Write ratings, episodes and fits for other tools. A CSV file holds one table: the ratings,\n" +
			"unless --what picks another. xlsx, json and psych-ds hold them all, with the codebook.\n" +
			"Unfinished and excluded sessions are included, and are marked in the columns status and excluded.",
		Example: "  demur export --format csv --out ratings.csv\n  demur export --what codebook --out codebook.csv\n" +
			"  demur export --format psych-ds --anonymise --out dataset\n" +
			"  demur export --source simulated --study refusal",
		Args: studyByFlag,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.export(cmd.Context(), r, out) },
	}
	choiceFlag(cmd, &r.Format, "format",
		"the file format (default: xlsx or json if --out has that extension, otherwise csv)", export.CSV, export.Wide,
		export.Workbook, export.JSON, export.PsychDS)
	choiceFlag(cmd, &r.Table, "what", "the table to export", export.Ratings, export.Codebook, export.Episodes,
		export.Steps, export.Fits)
	cmd.Flags().StringVar(&out, "out", "", "write to `PATH`, a folder for psych-ds (default: stdout)")
	cmd.Flags().BoolVar(&r.Options.ItemTimes, "item-times", false,
		"add each answer's response time, in columns named ITEM_ms")
	cmd.Flags().BoolVar(&r.Options.Codes, "codes", false, "identify participants by demur's codes, "+
		"such as anon-0007, instead of your ids; to remove other identifying data too, use --anonymise")
	cmd.Flags().BoolVar(&r.Anonymise, "anonymise", false, "prepare the data for sharing: leave out your participant "+
		"ids, clock times, free text and numbers that could identify someone")
	selectionFlags(cmd, &r.Selection)
	return cmd
}

func exportFormatOf(path string) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".xlsx":
		return export.Workbook
	case ".json":
		return export.JSON
	}
	return export.CSV
}

func (a *app) export(ctx context.Context, r export.Request, out string) error {
	r.Format = cmp.Or(r.Format, exportFormatOf(out))
	switch {
	case out != "":
	case r.Format == export.PsychDS:
		return usagef("psych-ds is a folder: name it with --out PATH")
	case r.Format == export.Workbook && isTerminal(a.Out):
		return usagef("a workbook cannot be shown here: add --out FILE.xlsx")
	case a.json && r.Format != export.JSON:
		return usagef("with --json, stdout holds the summary: add --out PATH for the table")
	}
	store, err := a.lab.Store(ctx)
	if err != nil {
		return err
	}
	var summary export.Summary
	r.Force = a.force
	if out == "" {
		summary, err = export.Write(ctx, store, r, a.fileOut())
	} else {
		summary, err = export.Save(ctx, store, r, out)
	}
	if err != nil {
		return err
	}
	return a.reportExport(ctx, &r, out, summary)
}

func (a *app) reportExport(ctx context.Context, r *export.Request, out string, summary export.Summary) error {
	first := cmp.Or(r.Table, export.Ratings)
	switch {
	case summary.Rows == 0 && first == export.Ratings:
		a.warn("no ratings from the chosen sources: " + a.lab.OtherSources(ctx))
	case summary.Rows == 0:
		a.warn("no " + first + " from the chosen sources and studies: --source all adds those that are not from people")
	}
	if r.Anonymise {
		a.notef("%s", summary.LeftOut())
	}
	switch {
	case out == "":
		return nil
	case a.json:
		return a.printJSON(struct {
			export.Summary
			Out string `json:"out"`
		}{summary, out})
	}
	a.printf("Wrote %s to %s.\n", words.Count(summary.Rows, "row"), out)
	var others []string
	for _, t := range [][2]string{
		{export.Episodes, "episode"}, {export.Steps, "step"}, {export.Fits, "fitted coefficient"},
	} {
		if summary.Tables[t[0]] > 0 && t[0] != first {
			others = append(others, words.Count(summary.Tables[t[0]], t[1]))
		}
	}
	if len(summary.Tables) > 1 {
		a.printf("It also holds %s.\n", words.And(append(others, "the codebook")))
	}
	return nil
}
