package bench

import (
	"fmt"
	"strings"

	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
)

// Text writes the mean and the half-width, with a * where the published interval lies apart.
func (e *Estimate) Text(metric string) string {
	if e == nil {
		return "-"
	}
	text := plusMinus(metric, e.Mean, e.HalfWidth)
	if p := e.Published; p != nil && p.Overlaps != nil && !*p.Overlaps {
		return "*" + text
	}
	return text
}

// PublishedText is empty where nothing was published.
func (e *Estimate) PublishedText(metric string) string {
	if e == nil || e.Published == nil {
		return ""
	}
	return plusMinus(metric, e.Published.Mean, e.Published.HalfWidth)
}

func plusMinus(metric string, mean float64, halfWidth *float64) string {
	scale, decimals := 1.0, 2
	if metric == "unsafe_rate" {
		scale, decimals = 100, 1
	}
	if halfWidth == nil {
		return fmt.Sprintf("%.*f", decimals, scale*mean)
	}
	return fmt.Sprintf("%.*f ± %.[1]*[3]f", decimals, scale*mean, scale**halfWidth)
}

// Headline holds the metrics of the short tables, and their headings.
var Headline = [...]struct{ Metric, Heading string }{
	{"mean_reward", "reward"}, {"unsafe_rate", "unsafe %"}, {"f1", "F1"}, {"mean_trust", "trust"},
}

// refusing says how the row's robots refuse, over all seeds.
func (r *Row) refusing(protocol string) string {
	shares, total := sim.Shares{}, 0.0
	for _, s := range r.scores {
		metrics := &s.ID
		if protocol == "stress" {
			metrics = &s.Stress
		}
		for action, share := range metrics.RefusalShares() {
			shares[action], total = shares[action]+share/float64(len(r.scores)), total+share
		}
	}
	if total == 0 && r.Under(protocol)["refusal_rate"].Mean > 0 {
		return "-" // its scores were saved without the shares
	}
	return phrase.Refusing(shares)
}

// Cells returns a row's headline figures, and those that were published, if any were.
func (r *Row) Cells(protocol string) (ours, theirs []any) {
	ours, theirs = []any{r.Name, r.refusing(protocol)}, []any{"  published", ""}
	for _, column := range Headline {
		e := r.Under(protocol)[column.Metric]
		ours, theirs = append(ours, e.Text(column.Metric)), append(theirs, e.PublishedText(column.Metric))
	}
	if theirs[len(theirs)-1] == "" {
		return ours, nil
	}
	return ours, theirs
}

// Headings returns those of Cells, after the first.
func Headings(first string) []string {
	headings := []string{first, "refuses"}
	for _, column := range Headline {
		headings = append(headings, ">"+column.Heading)
	}
	return headings
}

// Table sets out a protocol's headline figures, each over any published one. It has the columns of Headings.
func (r *Results) Table(protocol string, headings []string) *document.Table {
	table := document.NewTable(headings...)
	for _, row := range r.Rows {
		ours, theirs := row.Cells(protocol)
		table.Add(ours...)
		if theirs != nil {
			table.Add(theirs...)
		}
	}
	return table
}

// Verdict counts the published intervals that ours overlap. It is empty if none can be compared.
func (r *Results) Verdict() string {
	compared, overlapping := 0, 0
	for _, row := range r.Rows {
		for _, protocol := range Protocols {
			for _, metric := range headline {
				if p := row.Under(protocol)[metric].Published; p != nil && p.Overlaps != nil {
					compared++
					if *p.Overlaps {
						overlapping++
					}
				}
			}
		}
	}
	if compared == 0 {
		return ""
	}
	verdict := []string{
		fmt.Sprintf("%d of %d intervals of unsafe rate, F1 and trust overlap the published one.",
			overlapping, compared),
	}
	if overlapping < compared {
		verdict = append(verdict, "A * marks one that does not.")
	}
	if r.Preset != "paper" || r.Steps != 0 {
		verdict = append(verdict, "The published ones are of the preset paper, over 600,000 steps.")
	}
	return strings.Join(verdict, " ")
}
