package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/study"
)

// madeUp names the sources that are not people, and says whether there are people too.
func (r *Report) madeUp() (kinds []string, people bool) {
	for _, p := range r.people {
		switch p.Source {
		case study.Simulated:
			kinds = distinct(kinds, "simulated")
		case study.Model:
			kinds = distinct(kinds, "model-labelled")
		default:
			people = true
		}
	}
	return kinds, people
}

// writeOpening writes the first page, which a reader may take for the whole.
func (r *Report) writeOpening(ctx context.Context) error {
	r.writeTitle()
	d := &r.doc
	d.Abstract = true
	d.Section("Summary")
	for _, h := range r.studies {
		if question := h.question(); question != "" {
			d.Lead(r.leadFor("Question", h.name), question)
		}
	}
	sample, err := r.describeSample(ctx)
	if err != nil {
		return err
	}
	d.Lead("Sample.", sample)
	for _, course := range r.Sample.Adaptive {
		if last := course.Last(); last != nil {
			ending := analysis.LookSentences(course.Study.Rule(), last.Look)[0]
			d.Lead(r.leadFor("Stopping", course.Study.Name()), ending)
		}
	}
	if r.Flow.Unfinished > 0 {
		d.Warn(fmt.Sprintf("Collection may not be over: %s can still finish.",
			words.Count(r.Flow.Unfinished, "open session")))
	}
	key := r.keyBreakdown()
	r.writeFindings(key)
	if r.validation.Validated != nil {
		d.Lead("The earlier fit.", r.validation.verdict())
	}
	r.writeAnswers()
	r.drawKeyFigure(key)
	return nil
}

// question is the description of the newest version in the sample, as far as its last question mark if it has one.
func (h *history) question() string {
	for _, v := range slices.Backward(h.versions) {
		if v.file == nil || v.sessions == 0 {
			continue
		}
		if end := strings.LastIndex(v.file.Description, "?"); end >= 0 {
			return v.file.Description[:end+1]
		}
		return v.file.Description
	}
	return ""
}

// leadFor names the study, if the report has several.
func (r *Report) leadFor(lead, study string) string {
	if len(r.studies) > 1 && study != "" {
		return lead + " of " + study + "."
	}
	return lead + "."
}

func (r *Report) writeFindings(key *analysis.Breakdown) {
	d, planned, others := &r.doc, r.findings(true), r.findings(false)
	switch {
	case planned != nil:
		d.Lead("Planned results.", "These analyses were fixed before the first session began.")
		d.List(planned...)
	case others != nil:
		d.Lead("Results.", "These analyses are listed in the study's file, but were not preregistered.")
		d.List(others...)
	case r.isPlannedByRule():
	case key != nil:
		d.Lead("Results.", "No analysis was preregistered, so every result is exploratory. "+r.extremes(key))
	default:
		d.Lead("Results.", "No analysis was preregistered, and no rating was given under two or more conditions.")
	}
}

func (r *Report) describeSample(ctx context.Context) (string, error) {
	f, who := r.Flow, "participant"
	if kinds, people := r.madeUp(); !people {
		who = words.Or(kinds) + " participant"
	}
	text := "The analysis has " + words.Count(f.Analysed, who)
	if f.Analysed < f.Enrolled {
		text += " of the " + words.Thousands(f.Enrolled) + " who enrolled"
	}
	var lost []string
	if left := f.Enrolled - f.Completed - f.Erased; left > 0 {
		lost = append(lost, fmt.Sprintf("%d without a completed session", left))
	}
	if f.Erased > 0 {
		lost = append(lost, fmt.Sprintf("%d erased", f.Erased))
	}
	if f.Excluded > 0 {
		lost = append(lost, fmt.Sprintf("%d excluded", f.Excluded))
	}
	if lost != nil {
		text += " (" + words.And(lost) + ")"
	}
	if target := r.target(); target > f.Analysed {
		text += fmt.Sprintf(", short of the %s that were planned", words.Thousands(target))
	}
	text += "."
	if f.Analysed == f.Enrolled {
		text += " Nobody who enrolled was left out."
	}
	if flagged := r.flagged(); flagged > 0 {
		text += fmt.Sprintf(" It includes %s with a quality flag, such as for speeding.",
			words.Count(flagged, "session"))
	}
	var rated []string
	for _, kind := range []struct {
		rows selection.Rows
		noun string
	}{{selection.Stories, "vignette"}, {selection.Live, "live step"}} {
		frame, err := r.frame(ctx, frameKey{rows: kind.rows})
		if err != nil {
			return "", err
		} else if n := len(frame.column("participant").Texts); n > 0 {
			rated = append(rated, words.Count(n, kind.noun))
		}
	}
	if rated != nil {
		text += " Between them, they rated " + words.And(rated) + "."
	}
	people, err := r.frame(ctx, frameKey{rows: selection.People})
	if ages := slices.DeleteFunc(slices.Clone(people.column("age").Numbers), math.IsNaN); len(ages) > 1 &&
		slices.Contains(r.shareable(), "age") {
		mean, sd := stat.MeanStdDev(ages, nil)
		text += fmt.Sprintf(" Their mean age was %.1f (SD %.1f).", mean, sd)
	}
	return text, err
}

// target is the size that the one study's newest version asked for, or 0. An adaptive study has only a cap.
func (r *Report) target() (target int) {
	for _, v := range r.studies[0].versions {
		if len(r.studies) == 1 && v.file != nil && v.sessions > 0 && v.file.Adaptive == nil {
			target = v.design.PerCell * len(v.design.Cells)
		}
	}
	return target
}

func (r *Report) writeTitle() {
	d := &r.doc
	var names []string
	for _, h := range r.studies {
		names = append(names, h.name)
	}
	d.Title = "Report on " + words.And(names)
	if files := r.files(); len(names) == 1 && files != nil {
		d.Title += ": " + files[len(files)-1].Title
	}
	if kinds, people := r.madeUp(); kinds != nil {
		stamp, share := words.And(kinds)+" data", "All of"
		if people {
			stamp, share = "partly "+stamp, "Some of"
		}
		d.Stamp = strings.ToUpper(stamp)
		d.Title += " (" + d.Stamp + ")"
		d.Banner = fmt.Sprintf("%s. %s these ratings are %s: no person gave them. They can test a design and its "+
			"analysis, but they are not evidence about people.",
			d.Stamp, share, words.And(kinds))
	}
}

func (r *Report) lastSession() data.Participant {
	return slices.MaxFunc(r.people, func(a, b data.Participant) int { return a.Updated.Compare(b.Updated) })
}

// flagged counts the analysed sessions that have a quality flag, which excludes nobody by itself.
func (r *Report) flagged() (count int) {
	for i := range r.people {
		if p := &r.people[i]; p.Usable() && len(lab.Flags(p)) > 0 {
			count++
		}
	}
	return count
}
