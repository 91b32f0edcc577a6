package power

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/spec"
	"github.com/demur-lab/demur/internal/words"
)

// fewestScenarios is the fewest from which their variance is estimated.
const fewestScenarios = 5

// Setup is a design, what is true in it, and the model that tests one contrast.
type Setup struct {
	// Simulated is always true, so that no saved result passes for data.
	Simulated bool `json:"simulated"`
	*Design
	Contrast string `json:"contrast"`
	// Effect is the contrast's true value, in log odds.
	Effect  float64  `json:"effect"`
	Params  string   `json:"params"`
	SD      Spreads  `json:"sd"`
	Formula string   `json:"formula"`
	Notes   []string `json:"notes"`

	truth
	contrast Contrast
	// varying lists the sets of factors whose effects vary by scenario.
	varying [][]int
	// term is the coefficient that equals the contrast, given these references.
	term      string
	reference map[string]string
	// naive is Formula without the terms for effects that vary by scenario.
	naive string
}

// NewSetup gives the contrast its effect. Two events are moved to either side of
// their midpoint, and the study's own factors have no other effect.
func NewSetup(d *Design, c Contrast, effect float64, a Assumptions) *Setup {
	s := &Setup{Simulated: true, Design: d, Contrast: d.describe(c), Effect: effect, Notes: []string{}, contrast: c}
	s.assume(a)
	if c.ofEvents() {
		middle := (s.places[c[0].a] + s.places[c[0].b]) / 2
		s.places[c[0].a], s.places[c[0].b] = middle, middle
	}
	s.writeModel()
	if d.item.ShowIf != nil {
		s.note("%s is asked only in some cases, but is simulated for every story. A real study will have fewer ratings.", d.Outcome)
	}
	if levels := d.factors[eventAt].levels; d.item.BeforeResponse && c[0].factor == eventAt &&
		spec.EventOf(levels[c[0].a]).Risky() == spec.EventOf(levels[c[0].b]).Risky() {
		s.note("%s is rated before the robot responds, so these conditions cannot really differ in it. Contrast a risky condition with a safe one.", d.Outcome)
	}
	return s
}

func (s *Setup) writeModel() {
	var fixed, terms []string
	var tested []int
	s.reference = map[string]string{}
	if events := s.factors[eventAt]; len(events.levels) > 1 {
		s.reference[events.name], s.varying = events.levels[0], [][]int{{eventAt}}
		if s.contrast[0].factor != eventAt {
			fixed = []string{events.name}
		}
	}
	for _, diff := range s.contrast {
		f := s.factors[diff.factor]
		s.reference[f.name] = f.levels[diff.b]
		tested, terms = append(tested, diff.factor), append(terms, f.name+f.levels[diff.a])
	}
	if !s.contrast.ofEvents() {
		s.varying = append(s.varying, tested)
	}
	s.term = strings.Join(terms, ":")
	s.naive = s.Outcome + " ~ " + strings.Join(append(fixed, s.names(tested, " * ")), " + ")

	if s.Stories > 1 {
		s.naive += " + (1|participant)"
	} else {
		s.note("Each person rates one story, so the model drops (1|participant). The spread between people then acts as noise.")
	}
	if s.Scenarios < fewestScenarios {
		s.Formula, s.varying = s.naive, nil
		s.note("The study has only %s, and their variance takes %d to estimate. So the scenario terms are dropped from the model and the truth: "+
			"this holds for these scenarios alone, and says nothing of others. Add scenarios to generalise.", words.Count(s.Scenarios, "scenario"), fewestScenarios)
		return
	}
	if s.Scenarios < 2*fewestScenarios {
		s.note("With as few as %d scenarios the test can be too generous. `demur coverage` gives its rate of false positives.", s.Scenarios)
	}
	s.naive += " + (1|vignette)"
	s.Formula = s.naive
	for _, factors := range s.varying {
		s.Formula += " + (1|vignette:" + s.names(factors, ":") + ")"
	}
}

func (s *Setup) names(factors []int, separator string) string {
	names := make([]string, len(factors))
	for i, f := range factors {
		names[i] = s.factors[f].name
	}
	return strings.Join(names, separator)
}

// test fits a formula, and returns the contrast's coefficient. If that has no test,
// the error says why, and the model may still be there.
func (s *Setup) test(ctx context.Context, frame fit.Frame, formula string) (*fit.Regression, *fit.Term, error) {
	model, err := fit.Model(ctx, frame, fit.ModelOptions{Formula: formula, Family: "ordinal", Reference: s.reference})
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // the rest points into the formula
		return nil, nil, errors.New(cause)
	}
	at := slices.IndexFunc(model.Coefficients, func(t fit.Term) bool { return t.Term == s.term })
	switch {
	case at < 0:
		return model, nil, fmt.Errorf("the ratings do not inform %s", s.term)
	case model.Coefficients[at].P == nil:
		if slices.ContainsFunc(model.Warnings, func(w string) bool { return strings.HasPrefix(w, "Separation") }) {
			return model, nil, errors.New("a condition's ratings all lie at one end (separation)")
		}
		return model, nil, errors.New("the search found no clear maximum")
	}
	return model, &model.Coefficients[at], nil
}
