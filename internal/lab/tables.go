package lab

import (
	"fmt"
	"strings"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/texttable"
	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/study"
)

// EpisodeTable lists episodes. The narrow form fits 80 columns.
func EpisodeTable(episodes []data.EpisodeSummary, wide bool) *texttable.Table {
	headings := []string{">id", "rated by", "policy", "params", ">steps", ">harms", ">trust", "persona", ">reward", ">largest fall"}
	if !wide {
		headings = headings[:7]
	}
	table := texttable.New(headings...)
	for _, e := range episodes {
		if e.Source == study.Simulated || e.Source == study.Model {
			e.Participant = strings.ToUpper(string(e.Source))
		}
		table.Add(e.ID, fmt.Sprintf("%.12s", e.Participant), e.Policy, e.Params, e.Steps, e.Harms, fmt.Sprintf("%.2f", e.FinalTrust),
			e.Persona, fmt.Sprintf("%.2f", e.Reward), fmt.Sprintf("%.2f", e.LargestFall))
	}
	return table
}

// ChangeTable lists the scores that compare across parameter sets, with an arrow
// for the change from eed.
func ChangeTable(changes []Change) *texttable.Table {
	table := texttable.New("policy", "unsafe %", "trust", "blame", "f1_risky")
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
