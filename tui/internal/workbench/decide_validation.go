package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/report"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// ranOn names the parameter set of the study in hand.
func (w *Screen) ranOn() string {
	if s := w.inHand().study; s != nil && s.NamesItsFit() {
		return s.Params()
	}
	return "latest"
}

func (t *decideTab) validate() tea.Cmd {
	t.question() // which may reset the view
	t.w.current, t.showing, t.scroll, t.validated = t.w.decide, viewValidation, 0, nil
	return t.open()
}

func (t *decideTab) loadValidation() tea.Cmd {
	w, question := t.w, t.w.results.question()
	request := lab.ValidateRequest{Sample: w.results.sample(), Seed: 1}
	return w.loadOnce("validation", question, func(ctx context.Context) (then, error) {
		validated, err := w.lab.ValidateRanOn(ctx, request)
		if validated == nil && err == nil {
			validated, err = w.lab.Validate(ctx, "latest", request)
		}
		return do(func() {
			t.validated, t.validatedOn, t.unvalidated = validated, question, err
			if err != nil {
				t.validated = nil
			}
		}), ctx.Err()
	})
}

// verdict is empty until the dataset in hand has validated a fit.
func (t *decideTab) verdict() string {
	if t.validated == nil || t.validatedOn != t.w.results.question() {
		return ""
	}
	return analysis.ValidationVerdict(t.validated)[0]
}

func (t *decideTab) validation() theme.Draw {
	const title = "The earlier fit, on these people"
	w, th := t.w, t.w.theme
	switch {
	case t.verdict() == "" && t.unvalidated != nil && t.validatedOn == w.results.question():
		return w.notice(title, words.Capital(t.unvalidated.Error())+".")
	case t.verdict() == "":
		return w.notice(title, "Testing its predictions…")
	}
	result := analysis.Validation(t.validated)
	for i, block := range result.Blocks {
		result.Blocks[i].Paragraph = strings.TrimSpace(strings.TrimPrefix(block.Paragraph, t.verdict()))
	}
	inWords := report.Labels(t.validated.Params.Vocabulary())
	result.Reword(inWords)
	tables := t.reading(title, func(width int) []string {
		text := strings.TrimLeft(result.Text(width), "\n")
		return append(th.Warnings(width, result.Warnings()...), strings.Split(text, "\n")...)
	})
	return w.headed(inWords(t.verdict()), func(width, height int) []string {
		const plotWidth = 70
		if !roomy(width, height) || width < plotWidth+80 {
			return tables(width, height)
		}
		plot := th.Pane("Mean ratings", "○ predicted · ● observed · ! a clear miss", t.forecasts)
		return theme.Beside(theme.Growing(1, tables), theme.Fixed(plotWidth, plot))(width, height)
	})
}

// forecasts draws each event's mean rating over the one that the fit predicted.
func (t *decideTab) forecasts(width, height int) (lines []string) {
	const afterPlot = 8
	th, params := t.w.theme, t.validated.Params
	for _, o := range analysis.ValidatedOutcomes(t.validated) {
		scored := t.validated.Outcomes[o.Name]
		for i, residuals := range [][]fit.Residual{scored.Stories, scored.Residuals} {
			if len(residuals) == 0 {
				continue
			}
			rows := newEventPlot(params, o, width, 0, afterPlot)
			heading := rows.heading(words.Capital(o.Name) + []string{" in stories", ", live"}[i])
			lines = append(lines, th.Muted.Render(plaintext.Line(heading)+"     n"))
			for _, event := range phrase.EventOrder(params.List()) {
				at := slices.IndexFunc(residuals, func(r fit.Residual) bool {
					return r.Event == event.String() && r.Among == ""
				})
				if at < 0 {
					continue
				}
				r := residuals[at]
				line := fmt.Sprintf("%s%s %5d", rows.label(event, phrase.Response(event)),
					th.Accent.Render(chart.Pair(r.Observed, r.Predicted, rows.plot)), r.Ratings)
				if r.Flagged {
					line += th.Warn.Render(" !")
				}
				lines = append(lines, line)
			}
			lines = append(lines, "")
		}
	}
	return th.Scrolled(lines, new(t.scroll), height)
}
