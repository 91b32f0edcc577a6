package workbench

import (
	"fmt"
	"strings"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// eventPlot lays out one outcome's rows: an event, a plot along the scale, and then numbers.
type eventPlot struct {
	outcome analysis.FittedOutcome
	// labels, plot and digits are the widths of an event's name, of the plot and of one number.
	labels, plot, digits int
	// danger is that of the last label.
	danger string
}

const dangerWidth = 7

// newEventPlot keeps room on the right for that many numbers, and for the rest of a row.
func newEventPlot(p *sim.Params, o analysis.FittedOutcome, width, numbers, rest int) *eventPlot {
	const leastPlot, mostPlot, leastLabels = 11, 81, 24
	e := &eventPlot{outcome: o, labels: leastLabels, digits: max(len(o.Format(0)), len(o.Format(1)))}
	for _, event := range p.List().Events() {
		e.labels = max(e.labels, dangerWidth+plaintext.Width(phrase.Response(event))+1)
	}
	width -= numbers*e.digits + rest
	e.labels = max(leastLabels, min(e.labels, width-leastPlot-4))
	e.plot = max(5, min(width-e.labels, mostPlot))
	return e
}

// label names an event's danger only where it changes.
func (e *eventPlot) label(event sim.Event, response string) string {
	danger := phrase.Danger(event.Risky())
	shown := danger
	if danger == e.danger {
		shown = ""
	}
	e.danger = danger
	return theme.Pad(theme.Pad(shown, dangerWidth)+analysis.Shorten(response, e.labels-dangerWidth-1), e.labels)
}

func (e *eventPlot) number(unit float64) string {
	return fmt.Sprintf("%*s", e.digits, e.outcome.Format(unit))
}

// heading has the text over the labels, and the scale over the plot.
func (e *eventPlot) heading(text string) string {
	text = theme.Pad(text, e.labels-1) + " "
	low, high := fmt.Sprintf("%g", e.outcome.Scale.Low), fmt.Sprintf("%g", e.outcome.Scale.High)
	return text + low + strings.Repeat(" ", max(1, e.plot-len(low)-len(high))) + high
}
