package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/study"
)

// EpisodeTable lists episodes. The column of the field that they are sorted by comes early,
// where a narrow window cannot drop it, and brief cuts long names short. Lead is as data.SharedLead gives it.
func EpisodeTable(episodes []data.EpisodeSummary, lead episode.Axis, sortedBy string, brief bool) *document.Table {
	fields := []string{
		"id", "participant", "params", "policy", "persona", "harms", "largest_fall", "final_trust", "steps", "reward",
		"role", "notes",
	}
	const names = 5
	// Episodes that tested a safeguard were rated by nobody.
	if slices.ContainsFunc(episodes, func(e data.EpisodeSummary) bool { return e.Alarm != "" }) {
		if slices.ContainsFunc(episodes, func(e data.EpisodeSummary) bool { return e.Participant != "" }) {
			fields = slices.Insert(fields, names, "alarm")
		} else {
			fields[1] = "alarm"
		}
	}
	if data.IsFinal(sortedBy) {
		sortedBy = "final_trust"
	} else if sortedBy == "fall" {
		sortedBy = "largest_fall"
	}
	if at := slices.Index(fields, sortedBy); at >= names {
		field, place := fields[at], names
		if brief {
			place = slices.Index(fields, "persona")
		}
		fields = slices.Insert(slices.Delete(fields, at, at+1), place, field)
	}
	if brief {
		lead.Name = ansi.Truncate(lead.Name, 10, "…")
	}
	personas := "persona"
	if slices.ContainsFunc(episodes, func(e data.EpisodeSummary) bool { return e.OwnResponses }) {
		personas = "commands"
	}
	headings := make([]string, len(fields))
	for i, field := range fields {
		headings[i] = cmp.Or(map[string]string{
			"participant": "rated by", "params": field, "policy": field, "persona": personas, "role": field,
			"alarm": field, "largest_fall": ">fall", "final_trust": ">end " + lead.Name,
		}[field], ">"+field)
	}
	table := document.NewTable(headings...)
	for _, e := range episodes {
		if persona, err := sim.ParsePersona(e.Persona); err == nil && e.OwnResponses {
			e.Persona = phrase.Commands(persona, e.Policy, e.Role)
		}
		if !brief {
			e.Participant = data.Label(e.Participant, e.OutsideID)
		}
		if e.Source == study.Simulated || e.Source == study.Model {
			who := strings.ToUpper(string(e.Source))
			if !brief {
				who += " " + e.Participant
			}
			e.Participant = who
		}
		if brief {
			e.Participant, e.Persona = ansi.Truncate(e.Participant, 10, "…"), ansi.Truncate(e.Persona, 12, "…")
			e.Policy = Shorten(e.Policy, 24)
		}
		cells := map[string]any{
			"id": e.ID, "participant": e.Participant, "params": e.Params, "policy": e.Policy, "persona": e.Persona,
			"harms":        e.Harms,
			"largest_fall": fmt.Sprintf("%.2f", e.LargestFall), "final_trust": lead.Text(lead.Value(e.FinalTrust)),
			"steps":  e.Steps,
			"reward": fmt.Sprintf("%.2f", e.Reward), "role": e.Role, "alarm": e.Alarm,
			"notes": strings.TrimPrefix(fmt.Sprint(e.Notes), "0"),
		}
		if e.Rated && e.Points > 0 {
			// A filter takes the share, and people rated in points.
			cells["largest_fall"] = fmt.Sprintf("%.3g pt (%.2f)", e.LargestFall*e.Points, e.LargestFall)
			if !lead.OwnScale && !e.Lead.OwnScale {
				cells["final_trust"] = fmt.Sprintf("%.2g (%.2f)", sim.SevenPoints.Answer(e.FinalTrust), e.FinalTrust)
			}
		}
		row := make([]any, len(fields))
		for i, field := range fields {
			row[i] = cells[field]
		}
		table.Add(row...)
	}
	return table
}
