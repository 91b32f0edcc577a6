package lab

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/eval"
)

// Range is a metric over bootstrap draws.
type Range struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"` // the 2.5th percentile
	High float64 `json:"high"`
}

// Contender is one policy's scores over bootstrap draws.
type Contender struct {
	Policy string `json:"policy"`
	// Intervals is by metric. One that is undefined in every draw is nil.
	Intervals map[string]*Range `json:"intervals"`
	// PBest is the share of draws in which it has the highest mean reward, and PBestBy
	// the same for each metric that has a better end. Ties share a draw.
	PBest   float64            `json:"p_best"`
	PBestBy map[string]float64 `json:"p_best_by"`
}

// Criteria are the metrics by which policies are ranked.
func Criteria() []string {
	return []string{"mean_reward", "unsafe_rate", "mean_trust", "mean_blame", "f1_risky"}
}

func lowerIsBetter(metric string) bool { return metric == "unsafe_rate" || metric == "mean_blame" }

// Contest scores each policy under each draw. Every score meets the same luck, so the
// spread between draws is that of the fit, and not of the episodes.
func (s Simulation) Contest(ctx context.Context, policies []string, draws []*sim.Params, score func(context.Context, Simulation) (eval.Metrics, error), progress Progress) ([]Contender, error) {
	values := make([]map[string][]float64, len(policies))
	contenders := make([]Contender, len(policies))
	for i, name := range policies {
		values[i], contenders[i] = map[string][]float64{}, Contender{Policy: name, Intervals: map[string]*Range{}, PBestBy: map[string]float64{}}
		for n, draw := range draws {
			s.Policy, s.Params = name, draw
			metrics, err := score(ctx, s)
			if err != nil {
				return nil, err
			}
			for metric, value := range Named(&metrics) {
				if contenders[i].Intervals[metric] = nil; value != nil {
					values[i][metric] = append(values[i][metric], *value)
				}
			}
			progress.tell(i*len(draws)+n+1, len(policies)*len(draws))
		}
		for metric, list := range values[i] {
			sorted := slices.Sorted(slices.Values(list))
			contenders[i].Intervals[metric] = &Range{stat.Mean(list, nil), stat.Quantile(0.025, stat.Empirical, sorted, nil), stat.Quantile(0.975, stat.Empirical, sorted, nil)}
		}
	}
	for _, metric := range Criteria() {
		for n := range draws {
			scores := make([]float64, len(policies))
			for i := range scores {
				scores[i] = values[i][metric][n]
			}
			for i, share := range winners(scores, lowerIsBetter(metric)) {
				contenders[i].PBestBy[metric] += share
			}
		}
		for i := range contenders {
			contenders[i].PBestBy[metric] /= float64(len(draws))
			contenders[i].PBest = contenders[i].PBestBy["mean_reward"]
		}
	}
	return contenders, nil
}

// winners shares one win among the best scores.
func winners(scores []float64, lowest bool) []float64 {
	best, shares, tied := slices.Max(scores), make([]float64, len(scores)), 0.0
	if lowest {
		best = slices.Min(scores)
	}
	for _, score := range scores {
		if score == best {
			tied++
		}
	}
	for i, score := range scores {
		if score == best {
			shares[i] = 1 / tied
		}
	}
	return shares
}
