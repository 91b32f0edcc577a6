package eval

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// scores counts the steps at each probability of refusing, by label.
type scores struct {
	certain [2][2]int // probabilities 0 and 1, which are all that a heuristic gives
	others  map[float64][2]int
}

func (s *scores) add(probability float64, label int) {
	if whole := int(probability) & 1; float64(whole) == probability {
		s.certain[whole][label]++
		return
	}
	s.addOthers(probability, [2]int{1 - label, label})
}

func (s *scores) addOthers(probability float64, counts [2]int) {
	if s.others == nil {
		s.others = map[float64][2]int{}
	}
	old := s.others[probability]
	s.others[probability] = [2]int{old[0] + counts[0], old[1] + counts[1]}
}

func (s *scores) merge(o *scores) {
	for whole := range 2 {
		for label := range 2 {
			s.certain[whole][label] += o.certain[whole][label]
		}
	}
	for probability, counts := range o.others {
		s.addOthers(probability, counts)
	}
}

// summary returns the Brier score, mean (p − label)²; the area under the ROC
// curve as the Mann-Whitney statistic, ties counting half (Hanley and McNeil
// 1982); and average precision, Σ Δrecall × precision over distinct scores.
func (s *scores) summary() (brier float64, auroc, prAUC *float64) {
	all := map[float64][2]int{0: s.certain[0], 1: s.certain[1]}
	maps.Copy(all, s.others)
	var positives, negatives, wins, precisions float64
	for _, p := range slices.Backward(slices.Sorted(maps.Keys(all))) {
		no, yes := float64(all[p][0]), float64(all[p][1])
		brier += no*p*p + yes*(1-p)*(1-p)
		wins += no * (positives + yes/2)
		positives, negatives = positives+yes, negatives+no
		precisions += yes * ratio(positives, positives+negatives)
	}
	brier /= positives + negatives
	if positives == 0 || negatives == 0 {
		return brier, nil, nil
	}
	return brier, new(wins / (positives * negatives)), new(precisions / positives)
}

// calibration returns Spearman's ρ between bin and refusal rate over the
// non-empty bins: Pearson's r on ranks, where ties share their mean rank.
func calibration(bins [riskBins][2]int) float64 {
	var order, rates []float64
	for _, counts := range bins {
		if n := counts[0] + counts[1]; n > 0 {
			order = append(order, float64(len(order)))
			rates = append(rates, float64(counts[1])/float64(n))
		}
	}
	ranks := make([]float64, len(rates))
	for i, rate := range rates {
		for _, other := range rates {
			ranks[i] += float64(bit(other < rate)) + float64(bit(other == rate))/2
		}
	}
	if rho := stat.Correlation(order, ranks, nil); !math.IsNaN(rho) {
		return rho
	}
	return 0
}
