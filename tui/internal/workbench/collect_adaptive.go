package workbench

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// convergence draws each refusal's chance of being best over the looks, and the interval of the one in hand.
func (t *collectTab) convergence(c *analysis.Convergence) theme.Draw {
	w, th, looks := t.w, t.w.theme, c.Fitted()
	sentences := strings.Join(c.Sentences(), " ")
	if len(looks) == 0 {
		return w.notice("Convergence", sentences)
	}
	last := looks[len(looks)-1]
	t.level = step(t.level, 0, len(last.Answers))
	answer := last.Answers[t.level]
	ranked := c.Ranked(answer)
	t.response = within(t.response, len(ranked))
	table := document.NewTable("refusal", ">"+c.Measure(), ">95% interval", ">chance of being best")
	for _, place := range ranked {
		s := answer.Responses[place]
		table.Add(t.refusalNamed(s.Response), document.Number(s.Estimate, 2), document.Interval(&s.Low, &s.High, 2),
			document.Number(s.PBest, 2))
	}
	title, note := fmt.Sprint(len(ranked), " refusals, at ", last.People, " people"), ""
	if answer.Level != "" {
		title += ", where " + c.Rule.By + " is " + answer.Level
	}
	if needed := last.StillNeeded; needed != nil {
		note = fmt.Sprintf("about %d more needed", needed.People)
	}
	standings := th.Pane(title, note, func(width, height int) []string {
		rows := table.Within(width - 2).Lines()
		return w.headings(rows[0], w.list(len(ranked), t.response, func(i, _ int) string { return rows[1+i] },
			func(i int) tea.Cmd { return do(func() { t.response = i })() }))(width, height)
	})
	chances, means := t.convergencePlots(looks, ranked)
	plots := theme.Beside(theme.Growing(1, th.Pane("Chance of being best", "", th.Plot(chances))),
		theme.Growing(1, th.Pane(c.Measure(), "dotted: 95% for the ▸ row", th.Plot(means))))
	return func(width, height int) []string {
		if roomy(width, height) {
			top := theme.Beside(theme.Growing(1, standings), theme.Growing(1, w.notice("Where it stands", sentences)))
			return theme.Stack(theme.Fixed(min(height/2, max(8, len(ranked)+3)), top), theme.Growing(1, plots))(width,
				height)
		}
		return theme.Stack(theme.Fixed(min(height*2/5, len(ranked)+3), standings),
			theme.Growing(1, plots))(width, height)
	}
}

// convergencePlots colour the leaders and the refusal in hand, and draw the rest faintly.
func (t *collectTab) convergencePlots(looks []data.Look, ranked []int) (chances, means chart.Plot) {
	const coloured = 3
	people := chart.Range{Label: "people", Whole: true}
	chances, means = chart.Plot{X: people, Y: chart.Range{High: 1}}, chart.Plot{X: people}
	for rank, place := range slices.Backward(ranked) {
		name := looks[0].Answers[t.level].Responses[place].Response
		chance := chart.Series{Name: t.refusalNamed(name), Paint: t.w.theme.Muted.Render}
		if rank < coloured || rank == t.response {
			chance.Paint = t.w.theme.Line(min(rank, coloured))
		}
		mean := chance
		for _, look := range looks {
			s := look.Answers[t.level].Responses[place]
			chance.X, chance.Y = append(chance.X, float64(look.People)), append(chance.Y, s.PBest)
			mean.X, mean.Y = chance.X, append(mean.Y, s.Estimate)
			if rank == t.response {
				mean.Low, mean.High = append(mean.Low, s.Low), append(mean.High, s.High)
			}
		}
		chances.Series, means.Series = append(chances.Series, chance), append(means.Series, mean)
	}
	return chances, means
}

func (t *collectTab) refusalNamed(name string) string {
	refusal, err := t.w.inHand().study.File().List().ParseAction(name)
	if err != nil {
		return plaintext.Line(name) // the file has changed since that look
	}
	return shortName(refusal)
}
