package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/study/spec"
)

// Findings fits only the planned analyses of the request's studies, and returns a sentence for each planned result,
// as the report's first page has them. If none was preregistered, as in a pilot, it takes those that the studies list.
func Findings(ctx context.Context, l *lab.Lab, request Request) ([]string, error) {
	r, err := start(ctx, l, request)
	if err != nil {
		return nil, err
	}
	if err := r.readStudies(ctx); err != nil {
		return nil, err
	}
	planned, unplanned := r.listedModels()
	var lead []string
	r.Models = planned
	if planned == nil {
		r.Models, lead = unplanned, []string{"These are not preregistered."}
	}
	if r.Models == nil {
		return nil, nil
	}
	// Only the export can tell whether an answer may name someone, and most formulas use no such answer.
	if slices.ContainsFunc(r.Models, r.usesOpenAnswer) {
		if err := r.readExport(ctx); err != nil {
			return nil, err
		}
	}
	if err := r.fitEach(ctx); err != nil {
		return nil, err
	}
	return append(lead, r.findings(planned != nil)...), nil
}

// usesOpenAnswer reports whether the formula has a column other than the design's and the ratings.
func (r *Report) usesOpenAnswer(m *Model) bool {
	closed := spec.LongColumns()
	for _, file := range r.files() {
		for _, f := range file.Factors {
			closed = append(closed, f.Name)
		}
		for _, o := range file.Outcomes() {
			if o.Score != nil || o.Items[0].Kind().Input != spec.NumberInput {
				closed = append(closed, o.Name)
			}
		}
	}
	return slices.ContainsFunc(columnsOf(m.Formula), func(name string) bool { return !slices.Contains(closed, name) })
}

// findings has the results of the planned analyses, or else of the others that a study lists.
func (r *Report) findings(planned bool) (sentences []string) {
	for _, listed := range r.Models {
		if listed.Study == "" || listed.Corrects != "" || listed.Planned != planned {
			continue
		}
		sentences = append(sentences, r.sentencesOn(cmp.Or(r.correctionOf(listed), listed))...)
	}
	return sentences
}

func (r *Report) sentencesOn(m *Model) (sentences []string) {
	for _, sentence := range r.findingsOf(m) {
		if len(r.studies) > 1 {
			sentence = "in " + m.Study + ", " + sentence
		}
		sentences = append(sentences, document.Words(words.Capital(sentence)+m.reservations()).Text)
	}
	return sentences
}

// findingsOf gives sentences that start in lower case.
func (r *Report) findingsOf(m *Model) (sentences []string) {
	result := m.Analysed.Result
	if result == nil {
		return []string{fmt.Sprintf("the analysis “%s” could not be fitted: %s.", m.Name, m.Analysed.Failure)}
	} else if len(result.Planned) == 0 {
		return []string{r.termFinding(m)}
	}
	for i, test := range result.Planned {
		sentence := r.contrastFinding(m, test)
		if all := m.tested(m.WithExcluded).Planned[i]; all.Estimate != nil && all.Verdict != test.Verdict {
			sentence += " With the excluded sessions put back, the result is “" + all.Verdict + "”."
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// reservations follow a finding that should not be quoted without them.
func (m *Model) reservations() (text string) {
	if m.Corrects != "" {
		text = " This is from the corrected model, since the listed random terms did not suit the data."
	}
	if result := m.Analysed.Result; result != nil && m.isUnreliable(result) {
		text += " The model found no clear estimate, so do not rely on this."
	} else if result != nil && len(result.Warnings) > len(result.WarningsOf(fit.MissingValues, fit.NoTest)) {
		text += " The model came with a warning."
	}
	return text
}

func (r *Report) contrastFinding(m *Model, test fit.PlannedTest) string {
	c := r.comparisonOf(m, test.Hypothesis)
	if test.PHolm == nil || test.Estimate == nil {
		return fmt.Sprintf("whether %s was higher or lower %s could not be tested: %s.", c.subject, c.than,
			cmp.Or(test.Failure, "the data give it no standard error"))
	}
	found, expected := "higher", "higher or lower"
	if test.Estimate.Estimate < 0 {
		found = "lower"
	}
	opening, against := "", "against the prediction, "
	switch test.Direction {
	case fit.Greater:
		opening, expected = "as predicted, ", "higher"
	case fit.Less:
		opening, expected = "as predicted, ", "lower"
	case fit.None:
		opening, against = "as predicted, ", "against the prediction of no difference, "
	}
	smallest := fmt.Sprintf("the smallest effect of interest, %g", test.SmallestEffect)
	was, ending := "was "+found, ""
	switch {
	case test.Verdict == "supported" && test.Direction == fit.None:
		was, ending = "was not "+expected, " by as much as "+smallest
	case test.Verdict == "supported":
	case test.Verdict == "contradicted":
		opening = against
	case test.Verdict == fit.TooSmall:
		opening, was, ending = "", "was not "+expected, " by as much as "+smallest
	case test.Verdict != "inconclusive":
		ending = ", but by less than " + smallest
	case test.Direction == fit.None:
		return fmt.Sprintf("the data leave open whether %s was %s %s by as much as %s (%s).", c.subject, expected,
			c.than, smallest, r.statistics(m, test))
	default:
		opening, was, ending = "", "was not clearly "+expected, ", which leaves the hypothesis open"
	}
	return fmt.Sprintf("%s%s %s %s%s (%s).", opening, c.subject, was, c.than, ending, r.statistics(m, test))
}

// statistics are those that a paper gives in brackets. The p value is the one that the verdict rests on.
func (r *Report) statistics(m *Model, test fit.PlannedTest) string {
	term, name := test.Estimate, "estimate"
	if m.Family != "gaussian" {
		name = "log odds ratio"
	}
	parts := []string{fmt.Sprintf("%s %s", name, signed(term.Estimate))}
	if term.Low != nil && term.High != nil {
		parts = append(parts, fmt.Sprintf("95%% CI %s to %s", signed(*term.Low), signed(*term.High)))
	}
	switch {
	case test.Direction == fit.None && test.Verdict != "contradicted": // the statistic is of another test
	case term.DF != nil:
		parts = append(parts, fmt.Sprintf("t(%s) = %s", freedom(*term.DF), signed(*term.Statistic)))
	default:
		parts = append(parts, "z = "+signed(*term.Statistic))
	}
	holm, contrasts := "", 0
	for _, member := range r.family(cmp.Or(r.model(m.Corrects), m)) {
		contrasts += len(member.listed.Contrasts)
	}
	if contrasts > 1 {
		holm = "Holm-corrected "
	}
	switch {
	case test.Verdict == "contradicted":
		parts = append(parts, "two-sided uncorrected "+document.PClause(term.P))
	case test.Direction == fit.None:
		parts = append(parts, holm+"equivalence "+document.PClause(test.PHolm))
	case test.Direction == fit.Greater || test.Direction == fit.Less:
		parts = append(parts, "one-sided "+holm+document.PClause(test.PHolm))
	default:
		parts = append(parts, holm+document.PClause(test.PHolm))
	}
	if strings.HasSuffix(test.Verdict, fit.TooSmall) {
		parts = append(parts, "and against the smallest effect "+document.PClause(test.PSmallHolm))
	}
	return strings.Join(parts, ", ")
}

// signed has two decimals, or two digits of a smaller number, and a true minus sign.
func signed(value float64) string {
	decimals := 2
	if size := math.Abs(value); size > 1e-5 && size < 0.005 {
		decimals = 1 - int(math.Floor(math.Log10(size)))
	}
	return strings.Replace(document.Number(value, decimals).Text, "-", "−", 1)
}

func freedom(df float64) string { return strings.TrimSuffix(document.Number(df, 1).Text, ".0") }

// termFinding is for an analysis that lists no contrast. It has the test of each whole term.
func (r *Report) termFinding(m *Model) string {
	var evident, unclear []string
	for _, test := range m.Analysed.Result.FTests {
		if test.P == nil || test.Statistic == nil || test.Term == fit.PeriodTerm {
			continue
		}
		df := fmt.Sprint(test.DF)
		if test.ErrorDF != nil {
			df += ", " + freedom(*test.ErrorDF)
		}
		text := fmt.Sprintf("%s (F(%s) = %.2f, %s)", r.labels.in(interaction(test.Term)), df, *test.Statistic,
			document.PClause(test.P))
		if *test.P < 0.05 {
			evident = append(evident, text)
		} else {
			unclear = append(unclear, text)
		}
	}
	const note = " These tests are not corrected for their number."
	text := r.measureOf(m)
	switch {
	case evident == nil && unclear == nil:
		return fmt.Sprintf("the analysis “%s” has no term that could be tested.", m.Name)
	case evident == nil:
		text += " did not clearly vary with " + words.Or(unclear)
	case unclear == nil:
		text += " varied with " + words.And(evident)
	default:
		text += " varied with " + words.And(evident) + ", but not clearly with " + words.Or(unclear)
	}
	if len(evident)+len(unclear) > 1 {
		return text + "." + note
	}
	return text + "."
}

func interaction(term string) string { return strings.ReplaceAll(term, ":", " × ") }
