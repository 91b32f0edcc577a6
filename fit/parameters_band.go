package fit

import (
	"github.com/demur-lab/demur/fit/internal/targets"
	"github.com/demur-lab/demur/sim"
)

// The styled refusals of a risky command.
const (
	riskyEmpathic     = sim.Event(sim.NumActions + sim.RefuseEmpathic)
	riskyConstructive = sim.Event(sim.NumActions + sim.RefuseConstructive)
)

// setBand gives each end of the band the interval of its centre, which is a
// weighted sum of trust targets.
func (e *estimation) setBand(trust *targets.Fit, own *[2]float64) {
	if own != nil {
		end := func(x float64) sim.Coefficient {
			return sim.Coefficient{Estimate: x, Low: x, High: x, Source: sim.FromStudy}
		}
		e.params.Band = sim.Band{Low: end(own[0]), High: end(own[1])}
		return
	}
	n := trust.Counts().Total(sim.RiskyComplyHarm, sim.RiskyComplyHarmless, targets.Untold, riskyEmpathic, riskyConstructive)
	if n == 0 {
		e.note("The trust band is the prior's: rate trust in complying with, and in styled refusals of, risky commands to fit it.")
		return
	}
	below, above := trust.Margins(&[sim.NumEvents]float64{
		sim.RiskyComplyHarm:     sim.ViolationProbability / 3,
		sim.RiskyComplyHarmless: (1 - sim.ViolationProbability) / 3,
		riskyEmpathic:           1.0 / 3,
		riskyConstructive:       1.0 / 3,
	})
	end := func(x float64) sim.Coefficient {
		return sim.Coefficient{Estimate: x, Low: x - below, High: x + above, Ratings: n, Source: sim.FromRatings}
	}
	low, high := e.params.DefaultBand()
	e.params.Band = sim.Band{Low: end(low), High: end(high)}
}
