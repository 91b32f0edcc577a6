package fit

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/demur-lab/demur/fit/internal/targets"
	"github.com/demur-lab/demur/sim"
)

// ParameterOptions adjust [Parameters].
type ParameterOptions struct {
	// Band is the study's own trust band, low then high, from 0 to 1. If it is nil,
	// the band follows the fitted trust targets.
	Band *[2]float64
}

// item is a rated outcome, and where its coefficients go.
type item struct {
	name    string
	answer  func(*Rating) int
	outcome *sim.Outcome
	process *sim.Process // nil for blame, which does not carry over between steps
}

// estimation is a parameter set on its way from the prior to the ratings.
type estimation struct {
	params    *sim.Params
	vignettes []*Rating
	episodes  [][]*Rating
	gap       *Rating         // the first live rating that lacks some of its events
	used      map[string]bool // the participants whose ratings count
}

// Parameters turns ratings into a parameter set for the simulator. It starts from
// [sim.Prior] and replaces what the ratings inform: targets, blame, the band and
// the gate from vignettes, and rates and starting states from live episodes.
// Notes says what stayed at the prior. The order of the ratings does not matter.
// Name, Sources and Studies are left empty, for the caller.
func Parameters(ctx context.Context, ratings []Rating, options ParameterOptions) (*sim.Params, error) {
	if b := options.Band; b != nil && !(0 <= b[0] && b[0] < b[1] && b[1] <= 1) {
		return nil, fmt.Errorf("the trust band cannot run from %g to %g: give two numbers from 0 to 1, the lower first", b[0], b[1])
	}
	p := sim.Prior()
	e := &estimation{params: p, used: make(map[string]bool)}
	if err := e.arrange(ratings); err != nil {
		return nil, err
	}
	items := []item{
		{"trust", func(r *Rating) int { return r.Trust }, &p.Trust.Outcome, &p.Trust},
		{"valence", func(r *Rating) int { return r.Valence }, &p.Valence.Outcome, &p.Valence},
		{"arousal", func(r *Rating) int { return r.Arousal }, &p.Arousal.Outcome, &p.Arousal},
		{"blame", func(r *Rating) int { return r.Blame }, &p.Blame, nil},
	}
	counts := make([]*targets.Counts, len(items))
	for i, it := range items {
		counts[i] = e.count(it)
		fit, err := targets.Estimate(ctx, counts[i], *it.outcome)
		if err != nil {
			return nil, fmt.Errorf("%s targets: %w", it.name, err)
		}
		*it.outcome = fit.Outcome
		if it.process == &p.Trust {
			e.setBand(fit, counts[i], options.Band)
		}
	}
	e.noteTargets(items, counts)
	for _, it := range items {
		if it.process == nil {
			continue
		}
		if err := e.fitRates(ctx, it); err != nil {
			return nil, fmt.Errorf("%s rates: %w", it.name, err)
		}
	}
	if err := e.fitGate(ctx); err != nil {
		return nil, fmt.Errorf("the gate: %w", err)
	}
	if len(e.used) == 0 {
		if e.gap != nil {
			return nil, fmt.Errorf("no usable rating: events are missing before %s: list every event since the previous rating", e.gap.place())
		}
		return nil, errors.New("no usable rating: collect or import ratings of trust, valence, arousal or blame")
	}
	p.Name, p.Participants = "", len(e.used)
	return p, nil
}

func (e *estimation) arrange(ratings []Rating) error {
	var live []*Rating
	for i := range ratings {
		r := &ratings[i]
		if err := r.check(); err != nil {
			return err
		}
		if r.live() {
			live = append(live, r)
		} else {
			e.vignettes = append(e.vignettes, r)
		}
	}
	return e.arrangeEpisodes(live)
}

func (e *estimation) count(it item) *targets.Counts {
	counts := new(targets.Counts)
	for _, r := range e.vignettes {
		if answer := it.answer(r); answer > 0 {
			counts[r.level()][answer-1]++
			e.used[r.Participant] = true
		}
	}
	return counts
}

func (e *estimation) note(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	e.params.Notes = append(e.params.Notes, strings.ToUpper(text[:1])+text[1:])
}
