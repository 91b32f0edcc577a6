package report

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/internal/analysis/recommend"
	"github.com/demur-lab/demur/internal/lab"
)

// advice is a recommendation, or the reason why it could not be made.
type advice struct {
	*recommend.Advice
	recommend.Parts
	err error
	// study is set if the advice is that of an adaptive study, which has its own rule.
	study string
}

// ranked returns the groups in which two or more refusals were rated.
func (a advice) ranked() []*recommend.Group {
	if a.err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.Groups), func(g *recommend.Group) bool { return g.Best == nil })
}

// advise makes a recommendation for each adaptive study, or else one for the whole sample.
func (r *Report) advise(ctx context.Context) error {
	stories, err := r.frame(ctx, frameKey{rows: selection.Stories})
	if err != nil {
		return err
	}
	request := recommend.Request{
		FitRequest: lab.FitRequest{Sample: r.sample(), Roles: r.request.Roles}, Draws: recommend.UsualDraws,
		Seed: r.request.Seed, Threads: r.request.Threads, HowOnly: true,
	}
	add := func(study string, request recommend.Request) {
		made, err := recommend.MakeTelling(ctx, r.lab, request)
		if err == nil {
			r.advice = append(r.advice, advice{Advice: made, Parts: made.Parts(), study: study})
		} else if !errors.Is(err, lab.ErrNoEvents) && !errors.Is(err, selection.ErrNoRatings) {
			r.advice = append(r.advice, advice{err: err, study: study})
		}
	}
	for _, course := range stories.coverage.Adaptive {
		own := request
		own.Sample, own.By = r.sampleOf(course.Study.Name()), course.Study.Rule().By
		add(course.Study.Name(), own)
	}
	if len(stories.coverage.Adaptive) == 0 {
		add("", request)
	}
	return nil
}

// isPlannedByRule reports whether an adaptive study's locked rule asked which refusal is best.
func (r *Report) isPlannedByRule() bool { return slices.ContainsFunc(r.advice, r.wasPlanned) }

func (r *Report) wasPlanned(a advice) bool {
	return a.study != "" && a.Answer != nil &&
		slices.ContainsFunc(r.history(a.study).binding(), func(v *version) bool { return v.file.Adaptive != nil })
}

// writeAnswers puts each recommendation on the first page.
func (r *Report) writeAnswers() {
	for _, a := range r.advice {
		lead := "Recommendation (exploratory)"
		if r.wasPlanned(a) {
			lead = "Recommendation (planned)"
		}
		if a.Answer == nil {
			continue
		}
		first := a.Answer[0]
		if len(a.ranked()) == 0 {
			lead, first = "Recommendation", "There is none, since that takes stories of two or more refusals. "+first
		}
		r.doc.Lead(r.leadFor(lead, a.study), first)
		for _, paragraph := range a.Answer[1:] {
			r.doc.Textf("%s", paragraph)
		}
	}
}

// writeAdvice has the evidence for the first page's recommendation, and does not repeat it.
func (r *Report) writeAdvice(context.Context) error {
	for _, a := range r.advice {
		title := strings.TrimSuffix(r.leadFor("The recommendation", a.study), ".")
		if a.err != nil {
			r.doc.Section(title)
			r.doc.Textf("No recommendation could be made: %s.", reason(a.err))
		}
		if len(a.ranked()) == 0 {
			continue
		}
		r.doc.Section(title)
		name := "recommendation"
		if a.study != "" {
			name = "adaptive " + a.study
		}
		for _, g := range a.ranked() {
			r.doc.Place(name, a.Caption(g), g.ResponseTable())
		}
		for _, paragraph := range a.Rest {
			r.doc.Textf("%s", paragraph)
		}
		r.doc.Textf("The command demur recommend also says when to refuse, what would change the answer, " +
			"and whether a robot that learns each person's favourite refusal would do better.")
	}
	return nil
}
