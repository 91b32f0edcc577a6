package report

import (
	"math"
	"slices"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/report/document"
)

const allMeans = " “All” adds the excluded sessions."

// row is a line of a model's table. Only a coefficient is tested.
type row struct {
	fit.Term
	coefficient bool
}

func modelRows(m *Model, result *fit.Regression) (rows []row) {
	for _, t := range result.Coefficients {
		t.Term = termLabel(m, t.Term)
		rows = append(rows, row{t, true})
	}
	for _, t := range result.Thresholds {
		t.Term = "threshold " + t.Term
		rows = append(rows, row{Term: t})
	}
	for _, e := range result.Random {
		name := "SD " + e.Group
		if e.Term != "(Intercept)" {
			name += ", slope of " + e.Term
		}
		rows = append(rows, row{Term: fit.Term{Term: name, Estimate: e.SD}})
	}
	if result.Sigma != nil {
		rows = append(rows, row{Term: fit.Term{Term: "SD residual", Estimate: *result.Sigma}})
	}
	return rows
}

// cell leaves a row empty where the number does not apply, and gives a dash where
// it is undefined.
func (r row) cell(value *float64) document.Cell {
	if value == nil && !r.coefficient {
		return document.Cell{}
	}
	return document.Optional(value, 2)
}

func (r row) p() document.Cell {
	if !r.coefficient {
		return document.Cell{}
	}
	return document.P(r.P)
}

// modelTable sets the fit with the excluded sessions, if there is one, beside the first.
func (r *Report) modelTable(name, title string, m *Model, o, all *Outcome) {
	linear := m.Family == "gaussian"
	headings := []string{"Term", ">Estimate", ">SE", ">95% low", ">95% high", map[bool]string{true: ">df", false: ">Odds ratio"}[linear], ">p"}
	caption := title + map[bool]string{true: ".", false: ". Estimates are in log odds."}[linear]
	var others []row
	if all != nil && all.Result != nil {
		others, headings = modelRows(m, all.Result), append(headings, ">Estimate (all)", ">SE (all)", ">p (all)")
		caption += allMeans
	}
	t := r.doc.Table(name, caption, headings...)
	for _, line := range modelRows(m, o.Result) {
		var extra document.Cell
		switch {
		case linear && line.coefficient:
			extra = document.Optional(line.DF, 1)
		case line.OddsRatio != nil:
			// Small ratios keep a digit or two.
			ratio := line.OddsRatio.Estimate
			extra = document.Number(ratio, 2+min(4, max(0, -1-int(math.Floor(math.Log10(ratio))))))
		}
		cells := []any{line.Term.Term, line.cell(&line.Estimate), line.cell(line.SE), line.cell(line.Low), line.cell(line.High), extra, line.p()}
		if i := slices.IndexFunc(others, func(other row) bool { return other.Term.Term == line.Term.Term }); i >= 0 {
			cells = append(cells, others[i].cell(&others[i].Estimate), others[i].cell(others[i].SE), others[i].p())
		}
		t.Add(cells...)
	}
}

func termTests(o *Outcome) []fit.TermTest {
	switch {
	case o == nil || o.Result == nil:
		return nil
	case len(o.Result.FTests) > 0:
		return o.Result.FTests
	}
	return o.Result.LikelihoodTests
}

func (r *Report) testTable(title string, m *Model) {
	tests, others := termTests(&m.Analysed), termTests(m.WithExcluded)
	if len(tests) == 0 {
		return
	}
	byF := len(m.Analysed.Result.FTests) > 0
	caption, headings := title+". Likelihood-ratio tests of whole terms.", []string{"Term", ">χ²", ">df", ">p"}
	if byF {
		caption, headings = title+". Type III tests of whole terms.", []string{"Term", ">F", ">df", ">Error df", ">p"}
	}
	if len(others) > 0 {
		caption, headings = caption+allMeans, append(headings, headings[1]+" (all)", ">p (all)")
	}
	t := r.doc.Table(m.ID+" tests", caption, headings...)
	for _, test := range tests {
		cells := []any{test.Term, document.Optional(test.Statistic, 2), test.DF}
		if byF {
			cells = append(cells, document.Optional(test.ErrorDF, 1))
		}
		cells = append(cells, document.P(test.P))
		if i := slices.IndexFunc(others, func(other fit.TermTest) bool { return other.Term == test.Term }); i >= 0 {
			cells = append(cells, document.Optional(others[i].Statistic, 2), document.P(others[i].P))
		}
		t.Add(cells...)
	}
}
