package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/atomicfile"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/sim"
)

type replayFlags struct {
	out          string
	verify, list bool
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay [EPISODE | FILE]",
		Short: "Step through an episode, save it, or recompute it",
		Long: "Step through a stored episode (the newest, unless you give an id) or a saved trace.\n" +
			"Without a terminal, it prints the transcript.",
		Example: "  demur replay\n  demur replay 12 --out episode.jsonl\n  demur replay episode.jsonl --verify",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.list {
				return a.listEpisodes(cmd.Context())
			}
			return a.replay(cmd.Context(), first(args, ""), f)
		},
	}
	cmd.Flags().StringVar(&f.out, "out", "", "save the trace to `FILE`, as JSON Lines")
	cmd.Flags().BoolVar(&f.verify, "verify", false, "recompute every step, and name the first that differs")
	cmd.Flags().BoolVar(&f.list, "list", false, "list the stored episodes, newest first")
	exclusive(cmd, "list", "out", "verify")
	return cmd
}

func (a *app) replay(ctx context.Context, name string, f replayFlags) error {
	trace, err := a.lab.Trace(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("no file %s: give an episode's id, or a trace saved with --out", name)
	} else if err != nil {
		return err
	}
	if f.verify {
		if err := trace.Verify(); err != nil {
			if a.json {
				a.writeErr = a.printJSON(map[string]any{"verified": false, "problem": err.Error()})
			}
			return fmt.Errorf("episode %d does not verify: %w", trace.ID, err)
		}
	}
	if f.out != "" {
		if err := atomicfile.Write(f.out, trace.Write); err != nil {
			return err
		}
	}
	switch {
	case a.json:
		return a.printTrace(trace, f.verify)
	case !f.verify && f.out == "" && a.interactive():
		return a.terminal().Replay(ctx, trace)
	case !f.verify && f.out == "":
		return a.printTranscript(trace)
	}
	if f.verify {
		a.printf("Episode %d verifies: all %d steps come out as recorded.\n", trace.ID, len(trace.Steps))
	}
	if f.out != "" {
		a.printf("Wrote episode %d to %s.\n", trace.ID, f.out)
	}
	return nil
}

// printTrace gives the lines of a trace file as one document.
func (a *app) printTrace(trace *sim.Trace, verified bool) error {
	var file bytes.Buffer
	if err := trace.Write(&file); err != nil {
		return err
	}
	var lines []json.RawMessage
	for line := range bytes.Lines(file.Bytes()) {
		lines = append(lines, line)
	}
	document := map[string]any{"episode": lines[0], "steps": lines[1:]}
	if verified {
		document["verified"] = true
	}
	return a.printJSON(document)
}

func (a *app) printTranscript(trace *sim.Trace) error {
	exchanges, err := lab.Exchanges(trace)
	if err != nil {
		return err
	}
	state := func(s sim.State, ratings map[string]int) {
		a.printf("  state   trust %.2f, valence %.2f, arousal %.2f, progress %.2f, threshold %.2f\n", s.Trust, s.Valence, s.Arousal, s.Progress, s.Threshold)
		if len(ratings) > 0 {
			a.printf("  rated   %s\n", words.Ratings(ratings, data.RatingColumns()))
		}
	}
	a.printf("%s\n\nStart\n", words.Episode(trace))
	state(trace.Start, trace.StartRatings)
	for i, step := range trace.Steps {
		told := exchanges[i]
		a.printf("\nStep %d: %s, estimate %.2f\n  Scene   %s\n  Person  \"%s\"\n  Robot   \"%s\"\n  Then    %s\n",
			i+1, step.Event(), step.RiskEstimate, told.Situation, told.Command, told.Response, told.Outcome)
		state(step.State, step.Ratings)
		a.printf("  reward  %s\n", words.Reward(trace, i))
	}
	return nil
}

func (a *app) listEpisodes(ctx context.Context) error {
	store, err := a.lab.Store(ctx)
	if err != nil {
		return err
	}
	episodes, _, err := store.Episodes(ctx, data.EpisodeQuery{Limit: -1})
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]any{"episodes": append([]data.EpisodeSummary{}, episodes...)})
	}
	a.printf("%s", lab.EpisodeTable(episodes))
	return nil
}
