package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

type runFlags struct {
	participant string
	plain       bool
	params      paramsFlags
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [STUDY]",
		Short: "Take one participant through a study, at this terminal",
		Long: "Take one participant through a study, at this terminal. Every answer is saved as it is\n" +
			"given. To resume a stopped session, run the same study with its id or code.",
		Example: "  demur run quick\n  demur run refusal --participant P07",
		RunE:    func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args, f) },
	}
	studyArgument(cmd)
	cmd.Flags().StringVar(&f.participant, "participant", "", "the participant's outside `ID`; one that has an unfinished session resumes it")
	cmd.Flags().BoolVar(&f.plain, "plain", false, "go line by line, for screen readers and pipes")
	f.params.add(cmd, "", " (default: the study's)")
	return cmd
}

func (a *app) studyParams(ctx context.Context, s *study.Study, f paramsFlags) (*sim.Params, error) {
	if f.name == "" {
		return a.lab.StudyParams(ctx, s, f.sources)
	}
	return a.lab.Params(ctx, f.name, f.sources)
}

func (a *app) run(ctx context.Context, args []string, f runFlags) error {
	s, err := loadStudy(args)
	if err != nil {
		return err
	}
	options := study.Options{Channel: "terminal", OutsideID: f.participant, Seed: a.freshSeed()}
	if options.Params, err = a.studyParams(ctx, s, f.params); err != nil {
		return err
	}
	terminal := a.terminal()
	participate := terminal.Participate
	if f.plain || !a.interactive() || os.Getenv("TERM") == "dumb" {
		if a.json {
			terminal.Out = a.Err // stdout is kept for the one document
		}
		options.Channel, participate = "plain", terminal.ParticipatePlain
	}
	session, err := a.lab.Begin(ctx, s, options)
	if err != nil {
		return err
	}
	err = participate(ctx, session)
	if session.Code() != "" && !session.Completed() {
		a.notef("The session is saved so far. To resume it: demur run %s --participant %s", first(args, "refusal"), session.Code())
	}
	if err != nil || !a.json {
		return err
	}
	return a.printJSON(map[string]any{"study": s.Name(), "participant": session.Code(), "completed": session.Completed()})
}
