// Package recommend says how a robot should refuse, to whom, and how sure the ratings make that.
package recommend

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
)

// Request says whose ratings to go by, and what counts.
type Request struct {
	lab.FitRequest
	// By names the column whose levels each get an answer of their own.
	By string
	// Weights holds changes to the objective's, or to the study's if it has any. If there are Outcomes,
	// no other rating counts unless it is given a weight here.
	Weights []sim.Term
	// Draws is the number behind each chance of being best.
	Draws   int
	Seed    uint64
	Threads int
	// HowOnly leaves out what takes longest: Sensitivity, and all that rests on simulating a robot.
	HowOnly bool
}

// UsualDraws gives a chance of being best a Monte Carlo error of at most 0.005.
const UsualDraws = 10_000

// Advice is the answer.
type Advice struct {
	Sample  selection.Summary `json:"sample"`
	Weights sim.RatingWeights `json:"weights"`
	// TrustBand is set if a study asked for one.
	TrustBand *[2]float64 `json:"trust_band,omitempty"`
	By        string      `json:"by,omitempty"`
	// Ungrouped counts the ratings that have no value of By.
	Ungrouped int    `json:"ungrouped,omitempty"`
	Draws     int    `json:"draws"`
	Seed      uint64 `json:"seed"`
	// Summary is the answer in sentences.
	Summary []string `json:"summary"`
	// Adaptive is set if the ratings are from an adaptive study that has had a look.
	Adaptive *Stopping `json:"adaptive,omitempty"`
	// Tailoring is set under By, unless the ratings are too few.
	Tailoring *Tailoring `json:"tailoring,omitempty"`
	Groups    []*Group   `json:"groups"`
	// Crossovers holds the factors that change the best refusal.
	Crossovers []fit.Crossover `json:"crossovers"`

	ratings   *lab.Ratings
	responses sim.Responses
	// outcomes are those that a fit of the ratings has, and assumedGood those of them that were named with no weight.
	outcomes    []sim.Measure
	assumedGood []string
}

// Make fits the request's ratings. It stores nothing.
func Make(ctx context.Context, l *lab.Lab, request Request) (*Advice, error) {
	ratings, err := l.Ratings(ctx, request.withWeighted(), request.By)
	if err != nil {
		return nil, err
	}
	if outcome := preregistered(ratings); outcome != "" && request.Outcomes == nil && !request.weighsRatings() {
		request.Outcomes = []string{outcome}
		return Make(ctx, l, request)
	}
	a := &Advice{
		Sample: ratings.Summary, TrustBand: ratings.Band, Draws: request.Draws, Seed: request.Seed, ratings: ratings,
		responses: ratings.Vocabulary.Responses.OrSeven(), Adaptive: stoppingOf(ratings),
	}
	if err := a.weigh(request); err != nil {
		return nil, err
	}
	parts := []fit.Group{{Ratings: ratings.All}}
	if request.By != "" {
		if parts, a.By, err = ratings.Split(request.By); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrBy, err)
		}
		a.Ungrouped = len(ratings.All)
		if err := a.tailor(ctx, parts); err != nil {
			return nil, err
		}
	}
	for _, part := range parts {
		group, err := a.advise(ctx, part, request)
		if err != nil {
			return nil, err
		}
		a.Groups = append(a.Groups, group)
		if a.By != "" {
			a.Ungrouped -= len(part.Ratings)
		}
	}
	if err := a.findCrossovers(ctx, parts); err != nil {
		return nil, err
	}
	a.Summary = a.summary()
	return a, nil
}

// MakeTelling is Make, but with no By it answers for each level of the factor that an adaptive study asked about, or
// else of one that changes the answer. One answer for everyone would hide that.
func MakeTelling(ctx context.Context, l *lab.Lab, request Request) (*Advice, error) {
	if request.By != "" {
		return Make(ctx, l, request)
	}
	quick := request
	quick.HowOnly = true
	a, err := Make(ctx, l, quick)
	switch {
	case err != nil:
		return nil, err
	case a.Adaptive != nil && a.Adaptive.rule.By != "":
		request.By = a.Adaptive.rule.By
	case len(a.Crossovers) > 0:
		request.By = a.Crossovers[0].Factor
	case request.HowOnly:
		return a, nil
	}
	return Make(ctx, l, request)
}

// ErrBy is wrapped by the error for a column that cannot split the ratings.
var ErrBy = errors.New("by")

// findCrossovers searches the study's factors unasked, and tests the column By as well.
func (a *Advice) findCrossovers(ctx context.Context, parts []fit.Group) error {
	found, err := a.ratings.Crossovers(ctx, a.Weights)
	if err != nil {
		return err
	}
	a.Crossovers = append([]fit.Crossover{},
		slices.DeleteFunc(found, func(c fit.Crossover) bool { return c.Factor == a.By })...)
	if a.By == "" {
		return nil
	}
	asked, err := fit.FindCrossover(ctx, a.By, parts, 1, a.ratings.RefusalOptions(a.Weights))
	if asked != nil {
		a.Crossovers = slices.Insert(a.Crossovers, 0, *asked)
	}
	return err
}

// settings are those under which the advice scores robots.
func (a *Advice) settings() sim.Settings {
	settings := sim.DefaultSettings().WithObjective(sim.Ratings)
	settings.RatingWeights = a.Weights
	return settings
}
