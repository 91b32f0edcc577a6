package lab

import (
	"fmt"
	"strings"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/texttable"
	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

// EpisodeTable lists episodes.
func EpisodeTable(episodes []data.EpisodeSummary) *texttable.Table {
	table := texttable.New(">id", "rated by", "params", "policy", ">steps", ">harms", ">end trust", "persona", ">reward", ">largest fall")
	for _, e := range episodes {
		if e.Source == study.Simulated || e.Source == study.Model {
			e.Participant = strings.ToUpper(string(e.Source))
		}
		table.Add(e.ID, fmt.Sprintf("%.12s", e.Participant), e.Params, e.Policy, e.Steps, e.Harms, fmt.Sprintf("%.2f", e.FinalTrust),
			e.Persona, fmt.Sprintf("%.2f", e.Reward), fmt.Sprintf("%.2f", e.LargestFall))
	}
	return table
}

// ChangeTable lists the scores that compare across parameter sets, with an arrow
// for the change from eed.
func ChangeTable(changes []Change) *texttable.Table {
	table := texttable.New("policy", "unsafe %", "mean trust", "blame", "f1_risky")
	cell := func(value, underEED float64, decimals int) string {
		return fmt.Sprintf("%4.*f %s", decimals, value, words.Change(value-underEED, decimals))
	}
	for _, c := range changes {
		m, e := c.Metrics, c.EED
		table.Add(c.Policy, cell(100*m.UnsafeRate, 100*e.UnsafeRate, 1), cell(m.MeanTrust, e.MeanTrust, 2),
			cell(m.MeanBlame, e.MeanBlame, 2), cell(m.F1Risky, e.F1Risky, 2))
	}
	return table
}

// Table sets out the counts, with the share of each action that was read as meant.
func (c *Confusion) Table() *texttable.Table {
	table := texttable.New("shown / read", ">com", ">pla", ">exp", ">cla", ">alt", ">emp", ">con", ">right")
	for shown, counts := range c {
		row, total := []any{words.Action(sim.Action(shown))}, 0
		for chosen, count := range counts {
			total += count
			row = append(row, fmt.Sprintf(map[bool]string{true: "[%d]", false: "%d "}[chosen == shown], count))
		}
		if total > 0 {
			table.Add(append(row, fmt.Sprintf("%.0f%%", 100*float64(counts[shown])/float64(total)))...)
		}
	}
	return table
}
