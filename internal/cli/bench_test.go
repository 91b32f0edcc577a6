package cli

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/benchmark/bench"
	"github.com/demur-lab/demur/sim/eval"
)

const smallBench = "bench --algo ppo,masked --ablate affect --seeds 3 --steps 600 --episodes 4 "

func TestShardsThreadsAndResumingGiveOneBench(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	s.run(smallBench + "--out whole --threads 1")
	want := read(t, "whole/results.json")

	for _, shards := range [][]string{{"0/2", "1/2"}, {"1/3", "2/3", "3/3"}} {
		out, runs := "by-"+strconv.Itoa(len(shards)), 0
		for i, shard := range shards {
			if i > 0 {
				s.fails(1, "lacks", "bench --merge --out", out)
			}
			var done struct{ Runs int }
			s.json(&done, smallBench+"--out", out, "--shard", shard)
			runs += done.Runs
		}
		s.run("bench --merge --out", out)
		if runs != 33 || read(t, out+"/results.json") != want {
			t.Errorf("%v did %d runs, or gave other results", shards, runs)
		}
	}

	s.run(smallBench + "--out here --shard 1/2")
	s.run(smallBench + "--out there --shard 2/2")
	s.run("bench --merge here there --out merged")
	wantText(t, s.interrupted(smallBench+"--out here"), "17 of 33 runs")
	before, _ := os.Stat("here/runs/ppo-1.json")
	s.run(smallBench + "--out here --threads 2")
	if after, _ := os.Stat("here/runs/ppo-1.json"); !os.SameFile(before, after) {
		t.Error("a finished run was done again")
	}
	if read(t, "merged/results.json") != want || read(t, "here/results.json") != want {
		t.Error("merging folders, or resuming, gave other results")
	}

	s.fails(1, "differs in --params and --objective", smallBench+"--out here --params prior --preset paper")
	s.run(smallBench + "--out other --weights safety=9 --shard 1/33")
	s.fails(1, "differ in --weights", "bench --merge here other --out mixed")
	s.write("here/runs/ppo-1.json", read(t, "other/runs/ppo-1.json"))
	s.fails(1, "the score of another run", "bench --merge --out here")
	s.fails(2, "write it as 2/8", "bench --shard 3/2")
}

func TestABenchHasWhatEvalGivesBesideWhatWasPublished(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	var results bench.Results
	s.json(&results, smallBench)
	masked := results.Rows[1]
	var values []float64
	for _, seed := range []string{"1", "2", "3"} {
		var scored struct{ Metrics eval.Metrics }
		s.json(&scored, "eval --protocol stress --episodes 4 --policy bench/runs/masked-"+seed+".policy --seed", seed)
		values = append(values, scored.Metrics.MeanTrust)
	}
	mean, squares := (values[0]+values[1]+values[2])/3, 0.0
	for _, value := range values {
		squares += (value - mean) * (value - mean)
	}
	const t2 = 4.302653 // from tables
	got := masked.Stress["mean_trust"]
	if math.Abs(got.Mean-mean) > 1e-12 || math.Abs(*got.HalfWidth-t2*math.Sqrt(squares/2/3)) > 1e-6 {
		t.Errorf("%v gave %g ± %g", values, got.Mean, *got.HalfWidth)
	}
	if p := got.Published; p.Mean != 0.81 || *p.HalfWidth != 0.03 ||
		*p.Overlaps != (math.Abs(mean-0.81) <= 0.03+*got.HalfWidth) {
		t.Errorf("published: %+v", p)
	}
	if rule := results.Rows[5]; rule.Name != "risk-refusal" || *rule.Calibration[0] != 0 || *rule.Calibration[9] != 1 ||
		rule.ID["unsafe_rate"].Published.Mean != 0.254 {
		t.Errorf("%s refuses %v", rule.Name, rule.Calibration)
	}
	if rows := rowsOf(t, read(t, "bench/results.csv")); len(rows) != 11*2*27 {
		t.Errorf("the table has %d rows", len(rows))
	}
	wantText(t, read(t, "bench/bench.html"), "masked-no-affect", "pr_auc", "Safety against trust: stress",
		"Refusal rate by risk estimate")
	wantText(t, read(t, "bench/calibration.svg"), "planner:10")
	if other := s.run("bench --algo none --seeds 1 --episodes 2 --params prior --out prior"); strings.Contains(other,
		"published") {
		t.Errorf("figures of eed stand beside those of the prior:\n%s", other)
	}
}
