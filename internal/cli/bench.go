package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/internal/benchmark/bench"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim/learn"
)

type benchFlags struct {
	learnerFlags
	algos      []string
	out, shard string
	seeds      int
	merge      bool
}

const none = "none"

func (a *app) benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [--merge [FOLDER...]]",
		Short: "Train and score every robot over several seeds",
		Long: "Train each learning algorithm and ablation with several seeds, score them and the built-in robots in\n" +
			"distribution and under stress, and write tables and plots that include the published figures.\n" +
			"If it is interrupted, the same command resumes it. With the preset paper, lstm takes most of the\n" +
			"time: about 8 minutes on one core for each seed, against 10 seconds for any other algorithm.",
		Example: "  demur bench --algo ppo,masked,lagrangian\n" +
			"  demur bench --preset best --params latest --out bench-fit\n" +
			"  parallel demur bench --threads 1 --shard {}/8 ::: 1 2 3 4 5 6 7 8\n  demur bench --merge",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.out == "":
				return usagef("--out is empty: give a folder's name")
			case !f.merge && len(args) > 0:
				return usagef("%.40q is not a flag: give the bench's folder with --out, or add --merge", args[0])
			case !f.merge:
				return a.bench(cmd, &f)
			}
			b, err := bench.Merge(f.out, args)
			if err != nil {
				return err
			}
			return a.printBench(b)
		},
	}
	choicesFlag(cmd, &f.algos, "algo", "train only these learning algorithms", append(learn.Algos(), none)...)
	choicesFlag(cmd, &f.ablate, "ablate", "train only these ablations (of ppo, or of each --algo that you give)",
		append(learn.Ablations(), none)...)
	f.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "bench", "keep the runs, tables and plots in `FOLDER`")
	flags.IntVar(&f.seeds, "seeds", 5, "use `N` consecutive seeds, starting at --seed")
	flags.IntVar(&f.episodes, "episodes", 1000,
		"score `N` episodes in distribution, and as many for each held-out persona under each stressor")
	flags.StringVar(&f.shard, "shard", "", "do only shard `I/N` (the Ith of N parts of the runs), and write no tables")
	flags.BoolVar(&f.merge, "merge", false,
		"write the tables from finished shards, after copying in the runs of any other FOLDER")
	exclusive(cmd, "merge", "shard")
	return cmd
}

// entrants gives the whole benchmark, unless the flags narrow it.
func (f *benchFlags) entrants() []bench.Entrant {
	algos, ablations := f.algos, f.ablate
	if algos == nil && (ablations == nil || slices.Contains(ablations, none)) {
		algos = learn.Algos()
	} else if algos == nil {
		algos = learn.Algos()[:1]
	}
	algos = slices.DeleteFunc(algos, func(name string) bool { return name == none })
	if ablations != nil {
		return bench.Entrants(algos, algos,
			slices.DeleteFunc(ablations, func(name string) bool { return name == none }))
	}
	return bench.Benchmark(algos)
}

func (a *app) bench(cmd *cobra.Command, f *benchFlags) (err error) {
	var shard bench.Shard
	if cmd.Flags().Changed("shard") {
		if shard, err = bench.ParseShard(f.shard); err != nil {
			return usage("shard", err)
		}
	}
	if f.seeds < 1 || f.seeds > bench.MaxSeeds {
		return usagef("--seeds is %d: it must be from 1 to %d", f.seeds, bench.MaxSeeds)
	} else if f.episodes < 1 || f.episodes > bench.MaxEpisodes {
		return usagef("--episodes is %d: it must be from 1 to %d", f.episodes, bench.MaxEpisodes)
	}
	c, err := a.config(cmd, &f.learnerFlags, "")
	if err != nil {
		return err
	}
	if err := needsSeven("bench compares robots with the published figures, so it", c.Params); err != nil {
		return err
	}
	setup := bench.Setup{Preset: c.Preset, Steps: c.Steps, Settings: c.Settings, Params: c.Params}
	earlier, _ := bench.Open(f.out) // Create reports what is wrong with it
	b, err := bench.Create(f.out, bench.Plan{
		Setup: setup, Entrants: f.entrants(), FirstSeed: c.Seed, Seeds: f.seeds, Episodes: f.episodes,
	})
	if err != nil {
		return err
	}
	if earlier != nil && !b.Covers(&earlier.Plan) {
		a.warn("the tables in " + f.out + " will leave out some of its earlier runs. Those are kept, " +
			"and the earlier command writes their tables again.")
	}
	show := a.live()
	done, err := b.Run(cmd.Context(), shard, a.threads, func(p bench.Progress) {
		show(p.Line(), func(int, int) []string { return []string{bar(p.Share) + " " + p.Line()} })
	})
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("interrupted after %d of %d runs: the same command goes on from there", done.Done, done.Total)
	case err != nil:
		return err
	case shard.Count == 0:
		return a.printBench(b)
	case a.json:
		return a.printJSON(map[string]any{
			"folder": f.out, "shard": f.shard, "runs": done.Total, "already_done": done.Earlier,
		})
	}
	a.printf("Shard %s has its %s in %s. When all shards are done, run this, adding the folders of any that ran "+
		"elsewhere:\n  %s\n", f.shard, words.Count(done.Total, "run"), f.out, a.command("bench", "--merge",
		"--out", f.out))
	return nil
}

func (a *app) printBench(b *bench.Bench) error {
	results, err := b.Report()
	if err != nil {
		return err
	}
	a.warnOfHeldOut("each learner", results.Provenance.HeldOut)
	if a.json {
		return a.printJSON(results)
	}
	a.printf("Under %s: %s\n", results.Params, results.Size())
	for _, protocol := range bench.Protocols {
		a.printf("\n%s", results.Table(protocol, bench.Headings(protocol)))
	}
	a.printLines([]string{
		"", "Each value is the mean over seeds ± the half-width of its 95% interval. " + results.Verdict(),
		results.Provenance.String(),
	})
	a.printf("Every metric, and the plots: %s\n", filepath.Join(b.Folder, bench.PageFile))
	return nil
}
