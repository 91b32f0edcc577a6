package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/figure"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
)

// validation tests the fit that the study ran on. Validated is nil if it ran on none.
type validation struct {
	*lab.Validated
	err error
}

func (r *Report) validate(ctx context.Context) error {
	if fitted, err := r.anyRanOnFit(ctx); err != nil || !fitted {
		return err
	}
	r.validation.Validated, r.validation.err = r.lab.ValidateRanOn(ctx,
		lab.ValidateRequest{Sample: r.sample(), Roles: r.request.Roles, OnlyNew: true, Seed: 1})
	return nil
}

// anyRanOnFit spares most reports a reading of all the ratings.
func (r *Report) anyRanOnFit(ctx context.Context) (bool, error) {
	seen := map[string]bool{}
	for _, p := range r.people {
		key := fmt.Sprint(p.Study, "@", p.Version, " ", p.Params)
		if seen[key] {
			continue
		}
		seen[key] = true
		sets, err := r.store.SessionParams(ctx, p.Session)
		if err != nil {
			return false, err
		}
		for _, set := range sets {
			if set.Participants > 0 {
				return true, nil
			}
		}
	}
	return false, nil
}

func (v validation) verdict() string {
	if v.err != nil {
		return fmt.Sprintf("The study ran on %s, which could not be tested: %s.", v.Name, reason(v.err))
	}
	return "The study ran on a fit that was fixed before these participants took part. " +
		strings.Join(analysis.ValidationVerdict(v.Validated), " ")
}

// writeValidation has the evidence for the verdict on the first page.
func (r *Report) writeValidation(ctx context.Context) error {
	d, v := &r.doc, r.validation.Validated
	if v == nil || r.validation.err != nil {
		return nil
	}
	d.Section("Did the earlier fit predict these participants?")
	d.Textf("These are the predictions of %s, beside what was observed. In a table, ! marks one that clearly failed.",
		v.Name)
	d.Warn(r.labels.inEach(v.Warnings)...)
	for place, o := range v.Params.Outcomes() {
		contrasts := slices.DeleteFunc(slices.Clone(v.Contrasts), func(c fit.RobotContrast) bool {
			return c.Outcome != o.Name || c.Rows == "stories" && place > 0 // as the table has them
		})
		if len(contrasts) > 0 {
			d.Fold("Predicted differences in " + o.Name)
			r.drawContrasts(o, contrasts)
		}
	}
	if tables := analysis.ValidationTables(v); tables != nil {
		d.Fold("Tables of predictions and misses")
		r.placeAll(tables)
	}
	scored := lab.FitRequest{Sample: r.sample(), Roles: r.request.Roles}
	scored.Only = v.Sample.Sessions
	r.writeTrajectories(r.simulateLike(ctx, v.Params, scored), v.Params, "the earlier fit")
	return nil
}

// placeAll places tables whose captions were written to lead into them.
func (r *Report) placeAll(tables []*document.Table) {
	for _, t := range tables {
		r.doc.Place(t.Name, strings.TrimSuffix(t.Caption, ":")+".", t)
	}
}

func (r *Report) drawContrasts(o sim.NamedOutcome, contrasts []fit.RobotContrast) {
	var labels []string
	var panel figure.Panel
	span, within, between := o.Range().Span(), 0, "robots"
	if contrasts[0].Rows == "stories" {
		between = "refusals in stories"
	}
	for _, c := range contrasts {
		observed := span * c.Observed
		labels = append(labels, r.labels.in(c.Robot)+" minus "+r.labels.in(c.Other))
		panel.Intervals = append(panel.Intervals,
			&figure.Interval{Estimate: span * c.Predicted, Low: span * c.Low, High: span * c.High})
		panel.Seconds = append(panel.Seconds, &figure.Interval{Estimate: observed, Low: observed, High: observed})
		if c.Low <= c.Observed && c.Observed <= c.High {
			within++
		}
	}
	r.doc.Figure("predicted differences "+o.Name,
		fmt.Sprintf("Differences in mean %s between %s, as the earlier fit predicted them and as they were "+
			"observed. The fit expects 95%% of such studies to fall within each bar.", o.Name, between),
		fmt.Sprintf("Forest plot of predicted and observed differences in %s. The observed one is within the "+
			"predicted range for %d of %d. A table below has the numbers.", o.Name, within, len(contrasts)),
		figure.Forest(r.heading("Predicted and observed differences"), figure.Axis{
			Label: fmt.Sprintf("Difference in %s, on a scale from %v", o.Name, o.Range()),
			Low:   -span / 20, High: span / 20, Key: [2]string{"Predicted, with its 95% range", "Observed"},
		}, labels, panel))
}
