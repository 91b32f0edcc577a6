package cli

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/data/table"
	"github.com/demur-lab/demur/internal/words"
)

func (a *app) importCommand() *cobra.Command {
	var name string
	var options table.Options
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Bring in a long table of ratings",
		Long: "Bring in a long table of ratings: a row per rated trial, with the columns participant,\n" +
			"vignette, action and risky, and any of the 1-to-7 ratings. It goes in whole or not at all.",
		Example: "  demur import ratings.csv\n  demur import wave2.csv --study spring",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.importTable(cmd.Context(), args[0], name, options)
		},
	}
	cmd.Flags().StringVar(&name, "study", "", "the study's `NAME` (default: the file's)")
	tableFlags(cmd, &options)
	return cmd
}

func (a *app) importTable(ctx context.Context, path, name string, options table.Options) error {
	if name == "" {
		name = strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "@", "-")
	}
	options.Expect = []string{"participant", "vignette", "action", "risky"}
	reader, err := table.Open(path, options)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }() // only read
	store, err := a.lab.Create(ctx)
	if err != nil {
		return err
	}
	summary, err := store.Import(ctx, name, path, reader)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(data.RatingColumns(), func(column string) bool { _, found := reader.Find(column); return found }) {
		a.warn("the table has none of the columns that `demur fit` reads: " + strings.Join(data.RatingColumns(), ", "))
	}
	if summary.RowsRepeated > 0 {
		a.warn(words.Count(summary.RowsRepeated, "row") + " repeated an earlier row of the same participant exactly, and counted again")
	}
	if a.json {
		return a.printJSON(summary)
	}
	a.printf("Read %s: %d imported into study %s (%d of them live), %d skipped as already there.\n",
		words.Count(summary.RowsRead, "row"), summary.RowsImported, summary.Study, summary.RowsLive, summary.RowsSkipped)
	for _, source := range slices.Sorted(maps.Keys(summary.Sources)) {
		a.printf("%s with source %s.\n", words.Count(summary.Sources[source], "new participant"), source)
	}
	return nil
}
