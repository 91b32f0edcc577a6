package report

import (
	"context"
	"fmt"
	"strings"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/figure"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
)

// likeness is a sample's live ratings beside simulated ones, or why there are none.
type likeness struct {
	trajectories *lab.Trajectories
	err          error
}

func (r *Report) simulateLike(ctx context.Context, p *sim.Params, request lab.FitRequest) likeness {
	trajectories, err := r.lab.Trajectories(ctx, p, request, r.request.Seed)
	return likeness{trajectories, err}
}

// writeTrajectories draws each outcome that was rated live beside simulated people's ratings. Which names the fit.
func (r *Report) writeTrajectories(like likeness, p *sim.Params, which string) {
	const mostLines = 40
	if like.err != nil {
		r.doc.Fold("Individual trajectories")
		r.doc.Textf("The live ratings could not be simulated under %s: %s.", which, reason(like.err))
		return
	}
	for _, o := range p.Outcomes() {
		l := analysis.NewLikeness(like.trajectories, o)
		if l == nil {
			continue
		}
		r.doc.Fold("Individual trajectories of " + o.Name)
		name, panels, table := "trajectories "+o.Name, l.Panels(mostLines), l.Table()
		caption := fmt.Sprintf("Live ratings of %s, and then those of people simulated from %s who met the same "+
			"events. Thin lines show %d of %s, and the heavy line is the mean of all.", o.Name, which,
			len(panels[0].Lines), words.Count(l.Episodes, "episode"))
		if l.Jittered() {
			caption += " Each thin line is moved up or down a little, so that equal ratings do not hide each other."
		}
		alt := []string{fmt.Sprintf("Two panels of %s by step, with a line for each episode.", l.Labelled())}
		for _, panel := range panels {
			first, last := panel.Mean[0], panel.Mean[len(panel.Mean)-1]
			alt = append(alt, fmt.Sprintf("%s: the mean goes from %.1f at step %g to %.1f at step %g.", panel.Title,
				first[1], first[0], last[1], last[0]))
		}
		r.doc.Figure(name, caption, strings.Join(alt, " "), figure.Crowds(
			r.heading("Individual trajectories under "+which), l.Steps, figure.Axis{
				Label: words.Capital(r.labels.in(l.Labelled())), Low: l.Scale.Low, High: l.Scale.High,
				Whole: l.Jittered(),
			}, panels))
		if len(table.Rows) > 0 {
			r.doc.Place(name, fmt.Sprintf("How live ratings of %s vary, beside the mean and the range of %d samples "+
				"simulated from %s. A change is from one rating to the next.", l.Labelled(), l.Draws, which), table)
		}
	}
}
