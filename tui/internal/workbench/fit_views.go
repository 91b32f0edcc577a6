package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/report"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/tui/internal/theme"
)

func (t *fitTab) estimates(fit *data.Fit, o analysis.FittedOutcome, width int) (heading string, lines []string) {
	p, th := fit.Params, t.w.theme
	rows, hidden, someOnlyLive := newEventPlot(p, o, width, 3, 13), 0, false
	estimated := func(label string, c sim.Coefficient) string {
		plot := th.Accent.Render(chart.Interval(c.Low, c.Estimate, c.High, rows.plot))
		return fmt.Sprintf("%s%s  %s  %s–%-*s %7d", label, plot, rows.number(c.Estimate),
			rows.number(c.Low), rows.digits, o.Format(c.High), c.Ratings)
	}
	for _, event := range phrase.EventOrder(p.List()) {
		c := o.Targets[event]
		if c.Source == sim.FromPrior && !t.all {
			hidden++
			continue
		}
		response := phrase.Response(event)
		if o.Process != nil && c.Ratings > 0 && o.Process.Live[event] == c {
			response, someOnlyLive = response+"*", true
		}
		label := rows.label(event, response)
		if c.Source == sim.FromPrior {
			lines = append(lines,
				label+th.Muted.Render(chart.Point(c.Estimate, rows.plot)+"  "+rows.number(c.Estimate)+"  prior"))
			continue
		}
		lines = append(lines, estimated(label, c))
		if o.Process != nil && o.Process.Live[event].Ratings > 0 && o.Process.Live[event] != c {
			lines = append(lines, estimated(rows.label(event, "  live"), o.Process.Live[event]))
		}
	}
	if someOnlyLive {
		lines = append(lines, th.Muted.Render("* From live episodes alone."))
	}
	if hidden > 0 {
		lines = append(lines,
			th.Muted.Render(fmt.Sprintf("Nobody rated %s, whose targets are assumed.", words.Count(hidden, "event"))))
	}
	if o.Process != nil && len(o.Process.Live) > 0 {
		lines = append(lines, th.Muted.Render("A live rating counts in the n of each event that led up to it."))
	}
	lines = append(lines, "")
	for _, sentence := range otherEstimates(p, o) {
		lines = append(lines, theme.Wrap(sentence, width)...)
	}
	lines = append(lines, th.Warnings(width, notesOn(fit, o.Name)...)...)

	heading, intervals := words.Capital(o.Name)+" settles at…", "95%"
	if o.Process == nil {
		heading = words.Capital(o.Name) + " for the response"
	}
	if plaintext.Width(heading) >= rows.labels {
		heading = words.Capital(o.Name)
	}
	if fit.Bootstrap > 0 {
		intervals = "95% boot"
	}
	intervals = theme.Pad(intervals, 2*rows.digits+8)
	return fmt.Sprintf("%s  %*s  %sn", rows.heading(heading), rows.digits, "est.", intervals), lines
}

func otherEstimates(p *sim.Params, o analysis.FittedOutcome) (sentences []string) {
	brief := func(c sim.Coefficient, text string) string {
		if c.Source == sim.FromPrior {
			return text + "\u00a0(prior)"
		}
		return text
	}
	rate := func(c sim.Coefficient) string { return brief(c, fmt.Sprintf("%.2f", c.Estimate)) }
	if course := o.Process; course != nil {
		sentences = append(sentences, fmt.Sprintf("Starts at %s, rises at %s a step, falls at %s.",
			brief(course.Start, o.Format(course.Start.Estimate)), rate(course.Rise), rate(course.Fall)))
	}
	var ranges []string
	for _, r := range analysis.Ranges(o) {
		if !r.Assumed {
			ranges = append(ranges, r.Of+" "+r.Text)
		}
	}
	if ranges != nil {
		sentences = append(sentences, "For 8 in 10 people: "+strings.Join(ranges, ", ")+".")
	}
	if o.Spread.Source == sim.FromRatings {
		sentences = append(sentences,
			fmt.Sprintf("SD in logits: people %.2f, scenarios %.2f, events within scenarios %.2f.",
				o.Spread.Estimate, o.VignetteSpread.Estimate, o.InteractionSpread.Estimate))
	}
	if o.Name != "trust" || p.Band == (sim.Band{}) {
		return sentences
	}
	return append(sentences, fmt.Sprintf("The trust band is %s to %s.", o.Format(p.Band.Low.Estimate),
		o.Format(p.Band.High.Estimate)))
}

// notesOn keeps a note about another outcome for that outcome's page.
func notesOn(fit *data.Fit, outcome string) (notes []string) {
	if fit.Stale {
		notes = []string{"Someone behind this fit has been erased: press f to fit again."}
	}
	notes = append(notes, analysis.CrossoverWarnings(fit)...)
	for _, note := range fit.Params.Notes {
		said := strings.FieldsFunc(note, func(r rune) bool { return strings.ContainsRune(" ,.:;'", r) })
		about := func(name string) bool {
			return slices.ContainsFunc(said, func(word string) bool { return strings.EqualFold(word, name) })
		}
		if about(outcome) ||
			!slices.ContainsFunc(fit.Params.Outcomes(), func(o sim.NamedOutcome) bool { return about(o.Name) }) {
			notes = append(notes, note)
		}
	}
	return notes
}

func (t *fitTab) checks(stored *data.Fit, o analysis.FittedOutcome, width int) (heading string, lines []string) {
	th, rows := t.w.theme, newEventPlot(stored.Params, o, width, 2, 12)
	i := slices.IndexFunc(stored.Checks, func(c fit.OutcomeCheck) bool { return c.Outcome == o.Name })
	if i < 0 {
		return "", theme.Wrap("Nobody rated "+o.Name+", so there is nothing to check.", width)
	}
	check := &stored.Checks[i]
	inWords := report.Labels(stored.Params.Vocabulary())
	for _, finding := range analysis.Findings(check, o) {
		finding.Text = inWords(finding.Text)
		if finding.Flagged {
			lines = append(lines, th.Warnings(width, finding.Text)...)
		} else {
			lines = append(lines, theme.Hang("· ", theme.Wrap(finding.Text, width-2))...)
		}
	}
	if len(check.Events) > 0 {
		lines = append(lines, "", th.Muted.Render(fmt.Sprintf("%s%*s%*s     n", rows.heading("● observed ○ fitted"),
			rows.digits+3, "obs.", rows.digits+3, "pred.")))
	}
	for _, event := range phrase.EventOrder(stored.Params.List()) {
		for _, e := range check.Events {
			response := phrase.Response(event)
			if event.Harmless() && e.Event == event.Untold() {
				response = phrase.Action(event.Action()) + ", untold"
			} else if e.Event != event.String() {
				continue
			}
			lines = append(lines, fmt.Sprintf("%s%s   %s   %s %5d", rows.label(event, response),
				th.Accent.Render(chart.Pair(e.Observed, e.Predicted, rows.plot)), rows.number(e.Observed),
				rows.number(e.Predicted), e.Ratings))
		}
	}
	return "", lines
}

func (t *fitTab) moderators(stored *data.Fit, o analysis.FittedOutcome, width int) (heading string, lines []string) {
	for _, table := range analysis.ModeratorTablesOf(stored.Params, o) {
		rows := table.Within(width).Lines()
		rows[0] = t.w.theme.Muted.Render(rows[0])
		caption := theme.Each(t.w.theme.Bold.Render, theme.Wrap(table.Caption, width))
		lines = slices.Concat(lines, caption, rows, []string{""})
	}
	if lines == nil {
		return "", theme.Wrap("No rating tells how the moderators move "+o.Name+".", width)
	}
	legend := "± reaches the ends of the 95% interval. On the Robots screen, ←→ choose the fit for one level, " +
		"or for one end of a trait."
	return "", append(lines, theme.Wrap(legend, width)...)
}

func (t *fitTab) comparison(stored *data.Fit, o analysis.FittedOutcome, width int) (heading string, lines []string) {
	p := stored.Params
	others := slices.DeleteFunc(slices.Clone(t.w.shelf.fits), func(f data.Fit) bool {
		return f.ID == stored.ID || analysis.Comparable(p, f.Params) != nil
	})
	others = append(others, data.Fit{Params: analysis.Counterpart(sim.Prior(), p)})
	other := &others[t.other%len(others)]
	lines = analysis.CompareTable(o, p, other.Params).Lines()
	lines[0] = t.w.theme.Bold.Render(lines[0])
	legend := fmt.Sprintf("* marks intervals that do not overlap. %s %s", analysis.SameData(stored, other),
		analysis.Unshared(p, other.Params))
	return "", append(theme.Wrap(strings.TrimSpace(legend), width), lines...)
}
