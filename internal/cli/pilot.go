package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/study"
)

type pilotFlags struct {
	participants int
	options      study.PilotOptions
	params       paramsFlags
}

func (a *app) pilotCommand() *cobra.Command {
	var f pilotFlags
	cmd := &cobra.Command{
		Use:   "pilot [STUDY] --participants N",
		Short: "Send simulated participants through a study",
		Long: "Send simulated participants through a study, until N have completed. Their ratings are\n" +
			"stored as simulated, and enter no result unless you ask with --source simulated.",
		Example: "  demur pilot --participants 60\n  demur pilot eed --participants 140 --dropout 0.3",
		RunE:    func(cmd *cobra.Command, args []string) error { return a.pilot(cmd.Context(), args, f) },
	}
	studyArgument(cmd)
	cmd.Flags().IntVar(&f.participants, "participants", 0, "stop when `N` have completed")
	cmd.Flags().Float64Var(&f.options.Dropout, "dropout", 0, "the chance `P` that one leaves part-way")
	cmd.Flags().Float64Var(&f.options.Careless, "careless", 0, "the chance `P` that one rushes and straight-lines, to try your checks")
	f.params.add(cmd, "prior", ", which says how they feel")
	require(cmd, "participants")
	return cmd
}

func (a *app) pilot(ctx context.Context, args []string, f pilotFlags) error {
	switch o := f.options; {
	case f.participants < 1 || f.participants > lab.MaxPilot:
		return usagef("--participants is %d: it must be from 1 to %d", f.participants, lab.MaxPilot)
	case !(o.Dropout >= 0 && o.Dropout <= 0.95):
		return usagef("--dropout is %g: it must be from 0 to 0.95", o.Dropout)
	case !(o.Careless >= 0 && o.Careless <= 1):
		return usagef("--careless is %g: it must be from 0 to 1", o.Careless)
	}
	s, err := a.loadStudy(ctx, args)
	if err != nil {
		return err
	}
	f.options.Seed = a.freshSeed()
	if f.options.Params, err = a.lab.Params(ctx, f.params.name, f.params.sources); err != nil {
		return err
	}
	bar, removeBar := a.progress("pilot")
	summary, err := a.lab.Pilot(ctx, s, f.participants, f.options, bar)
	removeBar()
	if err != nil {
		if summary.Completed > 0 {
			a.notef("%s completed and are stored.", words.Count(summary.Completed, "simulated participant"))
		}
		return err
	}
	if a.json {
		return a.printJSON(struct {
			Study  string       `json:"study"`
			Source study.Source `json:"source"`
			Params string       `json:"params"`
			Seed   uint64       `json:"seed"`
			lab.PilotSummary
		}{s.Name(), study.Simulated, f.options.Params.Name, f.options.Seed, summary})
	}
	a.printf("%s completed %s and %d dropped out, under %s with seed %d.\nNext: %s\n",
		words.Count(summary.Completed, "simulated participant"), s.Name(), summary.Dropped, f.options.Params.Name, f.options.Seed,
		a.command("fit", "--source", "simulated", "--study", s.Name()))
	return nil
}
