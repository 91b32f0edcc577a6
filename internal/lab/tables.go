package lab

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/robots"
	"github.com/demur-lab/demur/internal/texttable"
	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

// EpisodeTable lists episodes. The column of the field that they are sorted by comes early,
// where a narrow window cannot drop it, and brief cuts long names short.
func EpisodeTable(episodes []data.EpisodeSummary, sortedBy string, brief bool) *texttable.Table {
	fields := []string{"id", "participant", "params", "policy", "persona", "harms", "largest_fall", "final_trust", "steps", "reward", "role", "notes"}
	const names = 5
	// Episodes that tested a safeguard were rated by nobody.
	if slices.ContainsFunc(episodes, func(e data.EpisodeSummary) bool { return e.Alarm != "" }) {
		if slices.ContainsFunc(episodes, func(e data.EpisodeSummary) bool { return e.Participant != "" }) {
			fields = slices.Insert(fields, names, "alarm")
		} else {
			fields[1] = "alarm"
		}
	}
	if at := slices.Index(fields, cmp.Or(map[string]string{"fall": "largest_fall", "end_trust": "final_trust"}[sortedBy], sortedBy)); at > names {
		field := fields[at]
		fields = slices.Insert(slices.Delete(fields, at, at+1), names, field)
	}
	headings := make([]string, len(fields))
	for i, field := range fields {
		headings[i] = cmp.Or(map[string]string{
			"participant": "rated by", "params": field, "policy": field, "persona": field, "role": field, "alarm": field, "largest_fall": ">fall", "final_trust": ">end trust",
		}[field], ">"+field)
	}
	table := texttable.New(headings...)
	for _, e := range episodes {
		if e.Source == study.Simulated || e.Source == study.Model {
			e.Participant = strings.ToUpper(string(e.Source)) + map[bool]string{false: " " + e.Participant}[brief]
		}
		if brief {
			e.Participant, e.Persona = ansi.Truncate(e.Participant, 10, "…"), ansi.Truncate(e.Persona, 12, "…")
		}
		cells := map[string]any{
			"id": e.ID, "participant": e.Participant, "params": e.Params, "policy": e.Policy, "persona": e.Persona, "harms": e.Harms,
			"largest_fall": fmt.Sprintf("%.2f", e.LargestFall), "final_trust": fmt.Sprintf("%.2f", e.FinalTrust), "steps": e.Steps,
			"reward": fmt.Sprintf("%.2f", e.Reward), "role": e.Role, "alarm": e.Alarm, "notes": strings.TrimPrefix(fmt.Sprint(e.Notes), "0"),
		}
		row := make([]any, len(fields))
		for i, field := range fields {
			row[i] = cells[field]
		}
		table.Add(row...)
	}
	return table
}

// ChangeTable says how each policy refuses, and lists the scores that compare across
// parameter sets, with an arrow for the change from eed.
func ChangeTable(changes []Change) *texttable.Table {
	table := texttable.New(append([]string{"policy"}, changeHeadings...)...)
	for _, c := range changes {
		table.Add(append([]any{c.Policy}, c.cells()...)...)
	}
	return table
}

// Leaderboard is ChangeTable with the reward, which ranks policies within one set.
func Leaderboard(changes []Change, nameWidth int) *texttable.Table {
	table := texttable.New(append([]string{"policy", ">reward"}, changeHeadings...)...)
	for _, c := range changes {
		if stem, _, trained := robots.Split(c.Policy); trained {
			stem = strings.TrimSuffix(stem+":"+robots.StyleOf(c.Policy), ":")
			c.Policy = stem
			// The end of a name is what tells one seed from another.
			if ansi.StringWidth(stem) > nameWidth {
				c.Policy = ansi.Truncate(stem, nameWidth-6, "") + ansi.TruncateLeft(stem, ansi.StringWidth(stem)-5, "…")
			}
		}
		table.Add(append([]any{c.Policy, fmt.Sprintf("%.1f", c.Metrics.MeanReward)}, c.cells()...)...)
	}
	return table
}

var changeHeadings = []string{"refuses", "unsafe %", "mean trust", "blame"}

func (c *Change) cells() []any {
	cell := func(value, underEED float64, decimals int) string {
		return fmt.Sprintf("%4.*f %s", decimals, value, words.Change(value-underEED, decimals))
	}
	m, e := &c.Metrics, &c.EED
	return []any{
		words.Refusing(m.RefusalShares()),
		cell(100*m.UnsafeRate, 100*e.UnsafeRate, 1), cell(m.MeanTrust, e.MeanTrust, 2), cell(m.MeanBlame, e.MeanBlame, 2),
	}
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
