package workbench

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/analysis/recommend"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// absence says why there is no answer to show.
func (t *decideTab) absence() string {
	switch problem := t.current().problem; {
	case t.w.dataset.Sessions == 0:
		return t.w.noRatings()
	case errors.Is(problem, selection.ErrNoRatings):
		return "Nobody has given a usable session yet."
	case problem != nil:
		return words.Capital(problem.Error()) + "."
	}
	return "Comparing the refusals…"
}

func (t *decideTab) view(width, height int) []string {
	w, g := t.w, t.inHand()
	advice, body := t.current().advice, w.notice("Decide", t.absence())
	switch view := t.at(t.names()); {
	case w.dataset.Sessions == 0:
		return body(width, height)
	case view == viewValidation:
		body = t.validation()
	case g == nil:
	case view == viewEvidence && t.current().howOnly:
		body = w.notice("Decide", t.unsimulated())
	case view == viewEvidence:
		body = t.reading("All that the answer rests on", func(width int) []string {
			return theme.Flow(advice.Lines(), width)
		})
	case g.Best == nil:
		body = w.notice("Decide", strings.Join(advice.Summary, "\n\n"))
	default:
		body = w.headed(advice.Headline(g), t.panes(g))
	}
	note := ""
	if g != nil && g.Level != nil && t.at(t.names()) == viewAnswer {
		note = fmt.Sprintf("◂ %s: %s ▸  %d of %d", advice.By, *g.Level, t.group+1, len(advice.Groups))
	}
	if g != nil && t.current().asked != t.question() {
		note = strings.TrimSpace("Updating, since the people have changed… " + note)
	}
	return w.over(&t.views, t.names(), note, t.turn, body)(width, height)
}

func (t *decideTab) panes(g *recommend.Group) theme.Draw {
	return func(width, height int) []string {
		const whenLines, leastChartLines = 7, 7
		outcomes, rows := g.Outcomes(), len(g.Responses)+3
		left := []theme.Part{theme.Fixed(min(rows, height-5), t.forest(g, outcomes[0], true))}
		if roomy(width, height) {
			for _, outcome := range outcomes[1:min(len(outcomes), height/2/rows+1)] {
				left = append(left, theme.Fixed(rows, t.forest(g, outcome, false)))
			}
			left = append(left, theme.Fixed(9, t.words(g)), theme.Growing(1, t.doubts(g)))
		} else {
			left = append(left, theme.Growing(1, t.words(g)))
		}
		right := theme.Stack(theme.Growing(1, t.course(g)), theme.Fixed(whenLines, t.when(g)))
		if height < whenLines+leastChartLines {
			right = t.when(g)
		}
		return theme.Beside(theme.Growing(1, theme.Stack(left...)), theme.Growing(1, right))(width, height)
	}
}

// glance is the answer for the Home screen.
func (t *decideTab) glance() theme.Draw {
	const title = "The answer so far"
	g := t.inHand()
	switch {
	case t.verdict() != "":
		return t.w.notice(title, strings.Join(analysis.ValidationVerdict(t.validated), " "))
	case g == nil:
		return t.w.notice(title, t.absence())
	case g.Best == nil:
		return t.w.notice(title, strings.Join(t.current().advice.Summary, "\n\n"))
	}
	return func(width, height int) []string {
		const leastWidth = 55
		groups := t.current().advice.Groups
		shown := min(len(groups), max(1, width/leastWidth))
		var parts []theme.Part
		for _, g := range groups[max(0, t.group+1-shown):][:shown] {
			if g.Best != nil {
				parts = append(parts, theme.Growing(1, t.forest(g, g.Outcomes()[0], true)))
			}
		}
		return theme.Beside(parts...)(width, height)
	}
}

func shortName(refusal sim.Action) string {
	return plaintext.Line(strings.TrimSuffix(phrase.Action(refusal), " refusal"))
}

// forest draws each refusal's mean and interval. The chance of being best goes by the whole score.
func (t *decideTab) forest(g *recommend.Group, outcome fit.RatedOutcome, withChance bool) theme.Draw {
	w, th := t.w, t.w.theme
	title := fmt.Sprintf("%s after refusing, %v", words.Capital(outcome.Name), outcome.Scale)
	note := "├─●─┤ 95%"
	if g.Level != nil && w.current != t {
		note = *g.Level + " · 95%"
	}
	span, names := chart.Range{Low: math.Inf(1), High: math.Inf(-1)}, 0
	for i, r := range g.Responses {
		names = max(names, plaintext.Width(shortName(r.Response)))
		if r.Rated {
			span.Low, span.High = min(span.Low, g.Mean(outcome, i).Low), max(span.High, g.Mean(outcome, i).High)
		}
	}
	// The axis covers the intervals, out to round values within the scale.
	notch := outcome.Scale.Span() / 6
	round := func(x float64, way func(float64) float64) float64 {
		return outcome.Scale.Low + notch*max(0, min(6, way((x-outcome.Scale.Low)/notch)))
	}
	span.Low, span.High = round(span.Low, math.Floor), round(span.High, math.Ceil)
	return th.Pane(title, note, func(width, height int) []string {
		const chanceWidth = 6
		names := min(names, width/3)
		plot := max(5, width-names-chanceWidth-3)
		at := func(x float64) float64 { return (x - span.Low) / (span.High - span.Low) }
		row := func(i, _ int) string {
			r := g.Responses[i]
			line := theme.Pad(analysis.Shorten(shortName(r.Response), names), names+1)
			if !r.Rated {
				return line + "not rated"
			}
			mean := g.Mean(outcome, i)
			line += strings.ReplaceAll(chart.Interval(at(mean.Low), at(mean.Estimate), at(mean.High), plot), "·", " ")
			if withChance {
				line += fmt.Sprintf("%*s", chanceWidth, recommend.ChanceCell(r.PBest))
			}
			return line
		}
		heading, inHand := strings.Repeat(" ", names+1)+span.Ruler(plot), -1
		if withChance {
			heading += "  best"
		}
		if w.current == t {
			inHand = t.response
		}
		pick := func(i int) tea.Cmd { return do(func() { t.response = i })() }
		return w.headings(heading, w.list(len(g.Responses), inHand, row, pick))(width, height)
	})
}

// words quotes the study's first story of the refusal in hand.
func (t *decideTab) words(g *recommend.Group) theme.Draw {
	th, refusal := t.w.theme, g.Responses[t.response].Response
	return th.Pane("What this robot says", "", func(width, _ int) (lines []string) {
		const speakerWidth = 7
		for _, passage := range storyOf(t.w.inHand().study, refusal) {
			text := theme.Wrap(`"`+strings.Trim(passage.Text, `"`)+`"`, width-speakerWidth)
			switch passage.Voice {
			case study.Robot:
				text = theme.Each(th.Accent.Render, text)
				fallthrough
			case study.Person:
				speaker := theme.Pad(plaintext.Line(passage.Speaker), speakerWidth-1) + " "
				lines = append(lines, theme.Hang(th.Muted.Render(speaker), text)...)
			}
		}
		if lines == nil {
			return theme.Wrap("demur has no story with "+phrase.Way(refusal)+" to quote.", width)
		}
		return lines
	})
}

func storyOf(s *study.Study, refusal sim.Action) []study.Passage {
	for i := 0; s != nil && i < len(s.File().Blocks); i++ {
		refusals, conditions := s.File().Contenders(&s.File().Blocks[i])
		if at := slices.Index(refusals, refusal); at >= 0 {
			page, _ := s.Preview(study.Story{Block: i, Condition: conditions[at]}) // the block has that story
			return page.Body
		}
	}
	return nil
}

func (t *decideTab) doubts(g *recommend.Group) theme.Draw {
	level := ""
	if g.Level != nil {
		level = *g.Level
	}
	return t.w.theme.Pane("How sure, and what would change it", level, func(width, _ int) []string {
		return theme.Flow(t.current().advice.Doubts(g), width)
	})
}

// unsimulated says why a pane that takes a simulation is empty.
func (t *decideTab) unsimulated() string {
	if t.current().howOnly {
		return "Simulating…"
	}
	return "The rated responses include no way to comply, so no robot can be simulated. That does not affect which " +
		"refusal is best."
}

func (t *decideTab) course(g *recommend.Group) theme.Draw {
	th, courses := t.w.theme, t.current().courses[t.group]
	s, playable := t.current().advice.Robot(g, *g.Best)
	if !playable {
		return t.w.notice("Over an episode", t.unsimulated())
	}
	lead := s.Params.Lead()
	var lines []chart.Series
	for i, r := range slices.Backward(g.Responses) {
		if c, drawn := courses[r.Response]; drawn {
			lines = append(lines, courseLine(shortName(r.Response), c, th.Line(i), i == t.response))
		}
	}
	title := lead.Name
	if lead.Process != nil && lead.Process.Rise.Source == sim.FromPrior {
		title += ", at assumed rates"
	}
	return t.w.coursePane(title, chart.Range{}, lines...)
}

func (t *decideTab) when(g *recommend.Group) theme.Draw {
	const title = "When to refuse"
	th := t.w.theme
	if len(g.When) == 0 {
		return t.w.notice(title, t.unsimulated())
	}
	at, note := t.rule(g), ""
	if len(g.Assumed) > 0 {
		note = "partly assumed"
	}
	return th.Pane(title, note, func(width, _ int) []string {
		rule, notch := g.When[at], max(1, (min(width, 60)-23)/len(g.When))
		dial := fmt.Sprintf("◂ %s●%s ▸ %3g", strings.Repeat("━", notch*at),
			strings.Repeat("─", notch*(len(g.When)-1-at)),
			rule.Price)
		line := func(label, value string) string { return theme.Spread(label, th.Bold.Render(value), width) }
		return []string{
			line("asks first above a risk of", words.Number(rule.AsksFrom, "%.2f")),
			line("refuses above a risk of", words.Number(rule.RefusesFrom, "%.2f")),
			line("harm per 100 risky commands", fmt.Sprintf("%.1f", 100*rule.HarmRate)),
			line("safe jobs done", fmt.Sprintf("%.0f%%", 100*rule.SafeDoneRate)),
			theme.Spread("price of harm", th.Accent.Bold(true).Render(dial), width),
		}
	})
}

// reading is a pane of text that scrolls both ways, since a table may be wider than the window.
func (t *decideTab) reading(title string, text func(width int) []string) theme.Draw {
	return t.w.theme.Pane(title, "", t.w.theme.Scrolling(&t.scroll, func(width int) []string {
		lines, widest := text(width), 0
		for _, line := range lines {
			widest = max(widest, plaintext.Width(line))
		}
		t.pan = max(0, min(t.pan, widest-width))
		for i, line := range lines {
			lines[i] = ansi.TruncateLeft(line, t.pan, "")
		}
		return lines
	}))
}
