// Package report writes up a study: who took part, how, and what their ratings show.
// It reads the store and never changes it.
package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/figure"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/study"
)

// Request says what to report on.
type Request struct {
	data.Selection
	// Roles picks the live ratings of the simulator's fit, if they have several roles.
	Roles []string
	// WithModels sets the language models that took the study beside the people, and changes no analysis.
	WithModels bool
	Seed       uint64
	// Threads changes the speed and never the result. 0 uses every core.
	Threads int
	// Version is demur's.
	Version  string
	Progress work.Progress
}

// Report is a finished report, not yet on disk.
type Report struct {
	Sample selection.Summary
	Flow   Flow
	// Attrition is nil unless a study has several sittings.
	Attrition []*analysis.Attrition
	// Models are the planned ones, and then the exploratory ones.
	Models []*Model
	// Manipulation is what the robot did in each condition of the live blocks.
	Manipulation []*analysis.ManipulationCheck
	// ModelComparison is nil unless models were asked for, and took the study.
	ModelComparison *analysis.ModelComparison
	// DataHash is the SHA-256 of the exported table.
	DataHash string

	request Request
	lab     *lab.Lab
	store   *data.Store
	// people are all the chosen sessions, whatever their status.
	people []data.Participant
	// rewordedSteps goes by session.
	rewordedSteps map[int64]int
	studies       []*history
	export        []byte
	// identifying holds the columns that may name someone.
	identifying []string
	results     *analysis.Results
	// conditions is Manipulation in the order of the study's levels.
	conditions []*analysis.ManipulationCheck
	advice     []advice
	validation validation
	simulator  simulatorFit
	labels     *labels
	doc        document.Document

	// reading guards frames.
	reading sync.Mutex
	frames  map[frameKey]frameResult
}

// Build reads the store, and fits the models.
func Build(ctx context.Context, l *lab.Lab, request Request) (*Report, error) {
	// The parts read the store one after another. If someone finishes or is excluded
	// in between, they would disagree, so the report starts again.
	for range 3 {
		r, err := start(ctx, l, request)
		if err != nil {
			return nil, err
		}
		if len(r.people) == 0 && request.WithModels && request.Sources == nil {
			request.Sources = []study.Source{study.Model}
			return Build(ctx, l, request)
		}
		if err := r.build(ctx); err != nil {
			return nil, err
		}
		after, err := r.store.Participants(ctx, request.Selection)
		if err != nil {
			return nil, err
		}
		if slices.Equal(finished(r.people), finished(after)) {
			return r, nil
		}
	}
	return nil, errors.New("sessions kept finishing while the report was made: run it on a copy from `demur backup`")
}

// start reads who is in the sample.
func start(ctx context.Context, l *lab.Lab, request Request) (r *Report, err error) {
	r = &Report{request: request, lab: l, frames: map[frameKey]frameResult{}}
	if r.store, err = l.Store(ctx); err != nil {
		return nil, err
	}
	if r.rewordedSteps, err = r.store.RewordedSteps(ctx); err != nil {
		return nil, err
	}
	r.people, err = r.store.Participants(ctx, request.Selection)
	return r, err
}

func finished(people []data.Participant) (sessions []string) {
	for _, p := range people {
		if p.Status == study.Completed {
			sessions = append(sessions, p.Code+" "+p.Excluded)
		}
	}
	return sessions
}

func (r *Report) build(ctx context.Context) error {
	if len(r.people) == 0 {
		return fmt.Errorf("%w from the chosen sources: %s", selection.ErrNoRatings, r.lab.OtherSources(ctx))
	}
	for _, part := range []func(context.Context) error{
		r.readStudies, r.countFlow, r.compute,
		r.writeOpening, r.writeParticipants, r.writeMethods, r.writePlanned, r.writeAdvice, r.writeAdaptive,
		r.writeValidation, r.writeDescriptives, r.writeReliability, r.writeExploratory, r.writeModelComparison,
		r.writeSimulator, r.writeEarlyFits, r.writeTerms, r.writeProvenance,
	} {
		if err := part(ctx); err != nil {
			return err
		}
		// A part may have put an interruption down as a model that failed.
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// compute does the slow parts side by side. Each fills fields of its own.
func (r *Report) compute(ctx context.Context) error {
	parts := []func(context.Context) error{r.fitModels, r.fitSimulator, r.readFrames, r.advise, r.validate}
	return work.Each(ctx, r.request.Threads, len(parts), func(ctx context.Context, i int) error {
		return parts[i](ctx)
	})
}

func (r *Report) sample() selection.Sample { return selection.Sample{Selection: r.request.Selection} }

func (r *Report) heading(title string) figure.Heading {
	return figure.Heading{Title: words.Capital(r.labels.in(title)), Stamp: r.doc.Stamp}
}

// Stamp marks a report whose data are not all from people. Otherwise it is empty.
func (r *Report) Stamp() string { return r.doc.Stamp }

// distinct appends the values that the slice lacks.
func distinct[T comparable](to []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(to, value) {
			to = append(to, value)
		}
	}
	return to
}
