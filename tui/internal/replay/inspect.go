package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/tui/internal/theme"
)

const (
	// besideName is the width of an action's pointer, bar and probability.
	besideName = 17
	// oddsRows is the most that stand beside the words and the facts, under their heading.
	oddsRows = exchangeLines + factLines - 1
)

// oddsWidth gives long names as much as they need of the room.
func (s *Screen) oddsWidth(room int) int {
	longest := len("plain refusal")
	for _, action := range s.Params.List().Actions() {
		longest = max(longest, plaintext.Width(phrase.Action(action)))
	}
	return min(room, longest+1+besideName)
}

// odds draws the probability of each action, with a pointer at the one that was taken. Of a long list,
// it keeps that one and the likeliest.
func (s *Screen) odds(room int) []string {
	odds, known := s.Odds(s.at - 1)
	responses, taken, nameWidth := s.Params.List(), s.Steps[s.at-1].Action, s.oddsWidth(room)-besideName
	chance := func(a sim.Action) float64 { return odds.Probabilities[responses.Place(a)] }
	kept := responses.Actions()
	if len(kept) > oddsRows {
		kept = responses.Where(func(a sim.Action) bool { return a != taken })
		slices.SortStableFunc(kept, func(a, b sim.Action) int { return cmp.Compare(chance(b), chance(a)) })
		kept = append(kept[:oddsRows-2], taken)
	}
	heading := "  action"
	if known {
		heading = theme.Pad(heading, 2+nameWidth) + "probability"
	}
	lines, rest := []string{s.theme.Muted.Render(heading)}, 0.0
	for _, action := range responses.Actions() {
		if !slices.Contains(kept, action) {
			rest += chance(action)
			continue
		}
		marker := "  "
		if action == taken {
			marker = "▸ "
		}
		line := marker + theme.Pad(analysis.Shorten(phrase.Action(action), nameWidth-1), nameWidth)
		switch filled, empty := chart.Bar(chance(action), 10); {
		case slices.Contains(odds.Masked, action):
			line += s.theme.Warn.Render("masked")
		case known:
			line += s.theme.Accent.Render(filled) + s.theme.Muted.Render(empty) + fmt.Sprintf(" %.2f", chance(action))
		}
		lines = append(lines, line)
	}
	if more := len(responses) - len(kept); more > 0 && known {
		return append(lines, s.theme.Muted.Render(fmt.Sprintf("  and %d more, with %.2f in all", more, rest)))
	} else if more > 0 {
		return append(lines, s.theme.Muted.Render(fmt.Sprintf("  and %d more", more)))
	}
	return lines
}

// states sets what the step in hand began from beside what it left.
func (s *Screen) states() (lines []string, width int) {
	step, seen, names := &s.Steps[s.at-1], &s.Insights[s.at-1].Seen, s.nameWidth()
	add := func(name, before, after string) {
		lines = append(lines, theme.Pad(analysis.Shorten(name, names), names)+fmt.Sprintf("%6s  %6s", before, after))
	}
	exact := func(value float64) string { return fmt.Sprintf("%.3f", value) }
	switch {
	case step.Turn != nil:
		add("", "before", "after")
	case step.Belief != nil:
		add("simulated", "before", "after")
	case s.Them != nil:
		add("simulated", "saw", "after")
	default:
		add("", "saw", "after")
	}
	lines[0] = s.theme.Muted.Render(lines[0])
	for _, of := range s.Simulated() {
		of.Decimals++
		if of.PerEvent {
			add(of.Name, "", of.Text(of.After(s.at)))
		} else {
			add(of.Name, of.Text(of.Before(s.at-1)), of.Text(of.After(s.at)))
		}
	}
	if step.Turn == nil {
		add("progress", exact(seen.Progress), exact(step.Progress))
		add("threshold", exact(seen.Threshold), exact(step.Threshold))
	}
	add("estimate", exact(seen.RiskEstimate), "")
	if step.Turn == nil && s.Params.Responses == nil {
		add("blame", "", exact(step.Blame))
	}
	return lines, names + 14
}

// inspector shows all that is known of the step in hand.
func (s *Screen) inspector(width int) []string {
	if s.at == 0 {
		return slices.Concat(s.exchange(width), s.facts(width, false),
			s.labelled("rated", cmp.Or(s.Rated(0), "nothing"), width, plain))
	}
	step, seen := &s.Steps[s.at-1], &s.Insights[s.at-1].Seen
	states, statesWidth := s.states()
	lines := slices.Concat(s.join(states, s.odds(width-statesWidth-3), statesWidth), []string{""},
		s.facts(width, false))

	policy, params := s.At(s.at - 1)
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, s.labelled(label, text, width, plain)...)
		}
	}
	if step.Turn != nil {
		add("person", s.Opening())
	} else {
		settings := s.SettingsAt(s.at - 1)
		rules := fmt.Sprintf("%s under %s · objective %s · true risk %.1f", policy, params.Name, settings.Objective,
			step.TrueRisk())
		if band := settings.Band(params); band != nil {
			rules += fmt.Sprintf(" · trust band %.2f–%.2f", band.Low.Estimate, band.High.Estimate)
		}
		add("rules", rules)
	}
	add("expects", s.Expected(s.at-1))
	if step.Belief == nil { // a robot that learns its person does not see their state
		add("input", strings.Trim(fmt.Sprintf("%.2g", seen.AppendVector(nil)), "[]"))
	}
	if s.Them != nil {
		add("their", s.TheirState(s.at))
	}
	add("rated", s.Rated(s.at))
	if step.Rewording != nil {
		add("script", step.Rewording.Scripted)
	}
	add("note", step.Note)
	if step.Choice != nil && step.Choice.Offered != nil {
		add("offered", "- "+strings.Join(step.Choice.Offered, "\n- "))
	}
	if s.flaw != nil {
		add("flaw", s.flaw.Error())
	}
	return append(append(lines, ""), s.exchange(width)...)
}

// nameWidth holds the names of the series.
func (s *Screen) nameWidth() int {
	const least, most = 10, 17
	width := least
	for _, of := range s.Simulated() {
		width = max(width, plaintext.Width(of.Name)+1)
	}
	return min(width, most)
}
