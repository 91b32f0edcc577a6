package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/figure"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/sim/run"
)

const liveMethod = "Live ratings follow a nonlinear mixed model. Each person has a start, an offset and rates of " +
	"rise and fall, which are correlated, and a preference for each event. A rating also carries a mood that " +
	"fades, and noise. Each event's live target shrinks towards its target in stories or, where no story " +
	"showed it, towards the one that the fit starts from. The estimates are the " +
	"posterior mode, found by adaptive importance sampling, and their intervals are sandwich-adjusted."

// simulatorFit is the report's own fit, without and with the excluded sessions, or why there is none.
type simulatorFit struct {
	request     lab.FitRequest
	fitted, all data.Fit
	err, allErr error
	// like is nil unless the fit has live ratings.
	like *likeness
}

// hasNoPart is true if the stories show no response.
func (s *simulatorFit) hasNoPart() bool { return errors.Is(s.err, lab.ErrNoEvents) }

// fitSimulator fits afresh, since a stored fit may be of other data.
func (r *Report) fitSimulator(ctx context.Context) (err error) {
	s := &r.simulator
	s.request = lab.FitRequest{Sample: r.sample(), Roles: r.request.Roles}
	if s.request.Moderators, err = r.storedModerators(ctx); err != nil {
		return err
	}
	s.fitted, _, s.err = r.lab.Estimate(ctx, s.request)
	if errors.Is(s.err, fit.ErrModerator) { // the report's sample may be narrower than the stored fit's
		s.request.Moderators = nil
		s.fitted, _, s.err = r.lab.Estimate(ctx, s.request)
	}
	if s.err == nil && slices.ContainsFunc(analysis.FittedOutcomes(s.fitted.Params),
		func(o analysis.FittedOutcome) bool { return analysis.Ranges(o) != nil }) {
		s.like = new(r.simulateLike(ctx, s.fitted.Params, s.request))
	}
	if s.err == nil && r.Flow.Excluded > 0 {
		withExcluded := s.request
		withExcluded.WithExcluded = true
		s.all, _, s.allErr = r.lab.Estimate(ctx, withExcluded)
	}
	return nil
}

func (r *Report) writeSimulator(ctx context.Context) error {
	d, request, fitted, err := &r.doc, r.simulator.request, r.simulator.fitted, r.simulator.err
	if r.simulator.hasNoPart() {
		return nil
	}
	d.Section("The simulator's fit (exploratory)")
	if err != nil {
		d.Textf("The simulator could not be fitted: %s.", reason(err))
		return nil
	}
	p, scale := fitted.Params, "scaled from 0 to 1"
	if p.IsOwn() {
		scale = "on the scale that each table names, or else scaled from 0 to 1"
	}
	if p.Responses != nil {
		scale = "each on its outcome's own scale"
	}
	d.Textf("The simulator's person moves towards a target after each event. The targets are expected "+
		"ratings, %s. This fit rests on %s. It was made for this report, and is not stored.",
		scale, words.Count(p.Participants, "participant"))
	live := r.simulator.like != nil
	if request.Moderators != nil {
		d.Textf("As in the newest stored fit of these data, the targets may shift with %s.",
			words.And(request.Moderators))
	}
	if r.request.Roles != nil {
		d.Textf("Its live ratings are those of the role %s.", words.And(r.request.Roles))
	}
	d.Warn(r.labels.inEach(analysis.CrossoverWarnings(&fitted))...)
	if r.simulator.allErr != nil {
		d.Textf("With the excluded sessions, it could not be fitted: %s.", reason(r.simulator.allErr))
	}
	if live || len(p.Notes) > 0 {
		d.Fold("How it was fitted, and what it assumes")
		if live {
			d.Textf("%s", liveMethod)
		}
		d.List(p.Notes...)
	}
	d.Fold("The targets")
	r.targetForests(p)
	r.parameterTables(p, r.simulator.all.Params)
	if tables := analysis.ModeratorTables(p); tables != nil {
		d.Fold("Moderators")
		d.Textf("Each shift is shrunk towards 0, and ± reaches the ends of its 95%% interval.")
		r.placeAll(tables)
	}
	if live {
		r.writePeople(p)
	}
	r.writeChecks(fitted.Checks)
	return r.writeChanges(ctx, p)
}

// storedModerators returns those of the newest fit of the same studies and sources.
func (r *Report) storedModerators(ctx context.Context) ([]string, error) {
	stories, err := r.frame(ctx, frameKey{rows: selection.Stories})
	if err != nil {
		return nil, err
	}
	fits, err := r.lab.Fits(ctx, lab.MostFitsListed)
	for _, stored := range fits {
		if err == nil && slices.Equal(stored.Params.Studies, stories.coverage.Studies) &&
			slices.Equal(stored.Params.Sources, stories.coverage.Sources) {
			return stored.Moderators, nil
		}
	}
	return nil, err
}

// targetForests draws the benchmark's outcomes together, since they share a scale, and each other alone.
func (r *Report) targetForests(p *sim.Params) {
	outcomes := analysis.FittedOutcomes(p)
	inPoints := func(o analysis.FittedOutcome) bool { return o.InPoints }
	r.sharedForest(p, slices.DeleteFunc(slices.Clone(outcomes), inPoints))
	for _, o := range outcomes {
		if o.InPoints {
			r.ownForest(p, o)
		}
	}
}

func (r *Report) sharedForest(p *sim.Params, outcomes []analysis.FittedOutcome) {
	if len(outcomes) == 0 {
		return
	}
	var labels, names []string
	for _, event := range phrase.EventOrder(p.List()) {
		labels = append(labels, r.labels.in(event.String()))
	}
	labels = append(labels, "live: start", "live: rate of rise", "live: rate of fall")
	var panels []figure.Panel
	rated, drawn := 0, 0
	for _, o := range outcomes {
		panel := figure.Panel{Title: o.Name, Seconds: liveIntervals(p, o)}
		for _, c := range append(analysis.Targets(p, o), analysis.Course(o)...) {
			in := &figure.Interval{
				Estimate: c.Estimate, Low: c.Estimate, High: c.Estimate, Hollow: c.Source != sim.FromRatings,
			}
			drawn++
			if !in.Hollow {
				in.Low, in.High, rated = c.Low, c.High, rated+1
			}
			panel.Intervals = append(panel.Intervals, in)
		}
		// The start and the rates come from live episodes too, and so are marked as the live targets are.
		for row := len(panel.Seconds); row < len(panel.Intervals); row++ {
			panel.Seconds = append(panel.Seconds, nil)
			if !panel.Intervals[row].Hollow {
				panel.Seconds[row], panel.Intervals[row] = panel.Intervals[row], nil
			}
		}
		panels, names = append(panels, panel), append(names, o.Name)
	}
	r.doc.Figure("simulator", "The simulator's targets and rates, with 95% intervals. An open mark is an assumption "+
		"that no rating has replaced.",
		fmt.Sprintf("Forest plot of the targets and rates of %s. Ratings inform %d of the %d. The next tables have "+
			"their numbers.", words.And(names), rated, drawn),
		figure.Forest(r.heading("The simulator's targets and rates"), figure.Axis{
			Label: "Estimate with 95% interval; open marks are priors", High: 1, Mark: 0.5, Key: targetKey(panels...),
		}, labels, panels...))
}

// ownForest leaves out the events that nobody rated, which can be dozens.
func (r *Report) ownForest(p *sim.Params, o analysis.FittedOutcome) {
	var labels []string
	var panel figure.Panel
	targets, live := analysis.Targets(p, o), liveIntervals(p, o)
	for i, c := range targets {
		var story *figure.Interval
		if c.Source == sim.FromRatings {
			story = &figure.Interval{Estimate: c.Estimate, Low: c.Low, High: c.High}
		}
		if story != nil || live[i] != nil {
			labels = append(labels, r.labels.in(c.Name))
			panel.Intervals, panel.Seconds = append(panel.Intervals, story), append(panel.Seconds, live[i])
		}
	}
	if labels == nil {
		return
	}
	r.doc.Figure("simulator "+o.Name,
		fmt.Sprintf("The simulator's targets for %s, with 95%% intervals, for the events that were rated.",
			o.Labelled()),
		fmt.Sprintf("Forest plot of the targets of %s. Ratings inform %d of the %d. A table below has their numbers.",
			o.Name, len(labels), len(targets)),
		figure.Forest(r.heading("The simulator's targets for "+o.Name), figure.Axis{
			Label: fmt.Sprintf("Estimate with 95%% interval, on a scale from %v", o.Scale),
			Low:   o.Scale.Low, High: o.Scale.High, Mark: o.Scale.Answer(0.5), Key: targetKey(panel),
		}, labels, panel))
}

// liveIntervals has each event's live target in the order of the targets, or nil if nobody met the event there.
func liveIntervals(p *sim.Params, o analysis.FittedOutcome) []*figure.Interval {
	events := phrase.EventOrder(p.List())
	intervals := make([]*figure.Interval, len(events))
	for i, event := range events {
		if o.Process != nil && o.Process.Live[event].Ratings > 0 {
			c, at := o.Process.Live[event], o.Scale.Answer
			intervals[i] = &figure.Interval{Estimate: at(c.Estimate), Low: at(c.Low), High: at(c.High)}
		}
	}
	return intervals
}

// targetKey is empty unless some panel has a live target.
func targetKey(panels ...figure.Panel) (key [2]string) {
	for _, panel := range panels {
		if slices.ContainsFunc(panel.Seconds, func(in *figure.Interval) bool { return in != nil }) {
			key = [2]string{"In stories", "In live episodes"}
		}
	}
	return key
}

// writePeople says how people differ in live episodes, and draws them.
func (r *Report) writePeople(p *sim.Params) {
	r.doc.Fold("Individual differences")
	t := document.NewTable("outcome", "in", "8 in 10 people", "rests mostly on")
	for _, o := range analysis.FittedOutcomes(p) {
		for _, spread := range analysis.Ranges(o) {
			basis := "ratings"
			if spread.Assumed {
				basis = "the prior"
			}
			t.Add(o.Labelled(), spread.Of, spread.Text, basis)
		}
	}
	r.doc.Place("individual differences", "How the fit's people differ in live episodes.", t)
	for _, sentence := range analysis.Correlations(p) {
		r.doc.Textf("%s", sentence)
	}
	r.writeTrajectories(*r.simulator.like, p, "this fit")
}

func (r *Report) parameterTables(p, withExcluded *sim.Params) {
	var others []*document.Table
	if withExcluded != nil {
		others = analysis.ParameterTables(withExcluded)
	}
	for _, t := range analysis.ParameterTables(p) {
		caption := "The simulator's coefficients for " + t.Caption + ", apart from any still at their prior."
		if at := slices.IndexFunc(others, func(other *document.Table) bool { return other.Name == t.Name }); at >= 0 {
			t.Join(others[at], " (all)", "estimate")
			caption += allMeans
		}
		if len(t.Rows) > 0 {
			r.doc.Place("simulator "+t.Name, caption, t)
		}
	}
}

func (r *Report) writeChanges(ctx context.Context, p *sim.Params) error {
	if p.List().Playable() != nil {
		r.doc.Fold("Robots under this fit")
		r.doc.Textf("No robot is simulated, since the study's responses leave it no choice of whether to do a job.")
		return nil
	}
	simulation := run.DefaultSimulation(p)
	simulation.Seed, simulation.Threads = r.request.Seed, r.request.Threads
	changes, err := simulation.Changes(ctx)
	if err != nil {
		return err
	}
	table := analysis.PaperTable(p, changes)
	if p.Responses != nil {
		r.doc.Fold("Robots under this fit")
		r.doc.Textf("Each built-in policy ran for %d simulated episodes under this fit, with the same luck. "+
			"A threshold rule does the job unless it judges the risk too high, and then refuses in the way that its "+
			"name gives. These scores take the estimates as exact.", simulation.Episodes)
		r.doc.Place("robots", "Simulated scores of policies under this fit. Each outcome is a mean, on its own scale.",
			table)
		return nil
	}
	r.doc.Fold("Robots under this fit and under the published benchmark")
	r.doc.Textf("Each built-in policy ran for %d simulated episodes under this fit and, with the same luck, "+
		"under the benchmark's parameter set eed. "+
		"These scores take the estimates as exact.", simulation.Episodes)
	r.doc.Place("against eed", "Simulated scores of policies under this fit and under eed.", table)
	return nil
}

// reason makes an error fit in a sentence.
func reason(err error) string {
	inFormula, ok := err.(*fit.FormulaError) //nolint:errorlint // one that is wrapped keeps the words around it
	if ok && inFormula.Kind == "formula" {
		err = inFormula.Err
	}
	return strings.TrimSuffix(fit.Headline(err), ".")
}
