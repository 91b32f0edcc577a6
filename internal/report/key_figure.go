package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/figure"
	"github.com/demur-lab/demur/internal/kit/words"
)

// mostKeyRows keeps the first page's figure on that page.
const mostKeyRows = 16

// keyBreakdown is the means that the first listed analysis compares, or else those of the main outcome by its
// conditions. It is nil if nothing can be compared in a small figure.
func (r *Report) keyBreakdown() *analysis.Breakdown {
	candidates := r.listedBreakdowns()
	for _, rows := range []selection.Rows{selection.Stories, selection.Live, selection.People} {
		outcomes := r.outcomes(rows)
		if at := slices.IndexFunc(outcomes, func(o *analysis.Outcome) bool { return o.Name == "trust" }); at > 0 {
			outcomes = slices.Insert(outcomes, 0, outcomes[at])
		}
		for _, o := range outcomes {
			if at := slices.IndexFunc(candidates, r.fitsFirstPage); at >= 0 {
				return candidates[at]
			}
			candidates = o.Breakdowns()
		}
	}
	if at := slices.IndexFunc(candidates, r.fitsFirstPage); at >= 0 {
		return candidates[at]
	}
	return nil
}

func (r *Report) fitsFirstPage(b *analysis.Breakdown) bool {
	if len(b.Groups) < 2 {
		return false
	}
	plot := r.meansPlot(b)
	return plot != nil && len(plot.Rows)*(len(plot.Series)+1) <= 2*mostKeyRows
}

// listedBreakdowns goes by the factors of each analysis's first contrast, or else by those of its formula. In a
// pooled report, the means would not be those of the analysis, so there are none.
func (r *Report) listedBreakdowns() (all []*analysis.Breakdown) {
	for _, m := range r.Models {
		if m.Study == "" || m.Analysed.Result == nil || len(r.studies) > 1 {
			continue
		}
		var columns []string
		for _, c := range m.listed.Contrasts[:min(1, len(m.listed.Contrasts))] {
			for _, name := range c.Of {
				columns = append(columns, columnIn(name))
			}
		}
		for _, f := range m.Analysed.Result.Factors {
			if len(m.listed.Contrasts) == 0 && len(columns) < 2 && f.Name != fit.PeriodTerm {
				columns = append(columns, columnIn(f.Name))
			}
		}
		left, _, _ := strings.Cut(m.Formula, "~")
		for _, o := range r.outcomes(m.Rows) {
			if columns != nil && o.Name == columnIn(left) {
				all = append(all, o.By(columns...))
			}
		}
	}
	return all
}

// extremes says where the means were highest and lowest.
func (r *Report) extremes(b *analysis.Breakdown) string {
	byMean := func(a, b analysis.Group) int { return cmp.Compare(a.Mean.Mean, b.Mean.Mean) }
	lowest, highest := slices.MinFunc(b.Groups, byMean), slices.MaxFunc(b.Groups, byMean)
	mean := func(g analysis.Group) string {
		text := "at " + document.Number(g.Mean.Mean, b.Decimals()).Text
		if g.Low != nil {
			text += " (95% CI " + document.Interval(g.Low, g.High, b.Decimals()).Plain + ")"
		}
		return text
	}
	if lowest.Mean.Mean == highest.Mean.Mean {
		return fmt.Sprintf("Mean %s (%s) was the same throughout, %s.", b.Outcome.Title(), b.Range(), mean(lowest))
	}
	return fmt.Sprintf("Mean %s (%s) was highest for “%s”, %s, and lowest for “%s”, %s.", b.Outcome.Title(), b.Range(),
		r.rowLabel(b, highest.Labels), mean(highest), r.rowLabel(b, lowest.Labels), mean(lowest))
}

// drawKeyFigure shows what was planned, or else the recommendation, or else the main outcome.
func (r *Report) drawKeyFigure(key *analysis.Breakdown) {
	if !slices.ContainsFunc(r.listedBreakdowns(), r.fitsFirstPage) && r.drawRefusals() || key == nil {
		return
	}
	r.doc.Figure("summary", fmt.Sprintf("Means of %s (%s), with 95%% intervals.", key.Title(), key.Range()),
		"A plot of means. "+r.extremes(key), r.meansPlot(key).Draw(r.heading(key.Title())))
}

// drawRefusals draws the weightiest outcome of the first recommendation's refusals, best first, with a panel for each
// of a few groups.
func (r *Report) drawRefusals() (drawn bool) {
	const mostPanels = 3
	if len(r.advice) == 0 || len(r.advice[0].ranked()) == 0 || len(r.advice[0].ranked()) > mostPanels {
		return false
	}
	var names []string
	var panels []figure.Panel
	groups := r.advice[0].ranked()
	lead := groups[0].Outcomes()[0]
	title := fmt.Sprintf("%s after refusing (%v)", words.Capital(r.labels.in(lead.Name)), lead.Scale)
	axis := figure.Axis{Label: title, Low: math.Inf(1), High: math.Inf(-1), Mark: math.NaN()}
	for _, g := range groups {
		for _, response := range g.Responses {
			if response.Rated {
				names = distinct(names, response.Response.Name)
			}
		}
	}
	for _, g := range groups {
		panel, outcome := figure.Panel{Intervals: make([]*figure.Interval, len(names))}, g.Outcomes()[0]
		if outcome.Name != lead.Name {
			return false
		} else if g.Level != nil {
			panel.Title = r.labels.level(r.advice[0].By, *g.Level)
		}
		for i, response := range g.Responses {
			if response.Rated {
				mean, margin := g.Mean(outcome, i), lead.Scale.Span()/20
				panel.Intervals[slices.Index(names, response.Response.Name)] = &figure.Interval{
					Estimate: mean.Estimate, Low: mean.Low, High: mean.High,
				}
				axis.Low, axis.High = min(axis.Low, mean.Low-margin), max(axis.High, mean.High+margin)
			}
		}
		panels = append(panels, panel)
	}
	if len(names) > mostKeyRows || math.IsInf(axis.High-axis.Low, 0) || math.IsNaN(axis.Low) {
		return false
	}
	names = r.labels.inEach(names)
	r.doc.Figure("summary", title+", with 95% intervals. The order is that of the recommendation, which weighs "+
		"every outcome.",
		fmt.Sprintf("Forest plot of %s. The first is %s.", words.Count(len(names), "refusal"), names[0]),
		figure.Forest(r.heading("Ways of refusing a risky command, best first"), axis, names, panels...))
	return true
}
