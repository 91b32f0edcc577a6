package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study/spec"
)

func asks(b *spec.Block, items ...string) bool {
	return !slices.ContainsFunc(items, func(name string) bool {
		return !slices.ContainsFunc(b.Items, func(it spec.Item) bool { return it.Name == name })
	})
}

// ratedConditions returns the conditions of the vignettes that ask all the items. A score is asked where its first item
// is.
func ratedConditions(s *spec.Study, items ...string) (conditions []string) {
	for _, o := range s.Outcomes() {
		if at := slices.Index(items, o.Name); at >= 0 {
			items[at] = o.Items[0].Name
		}
	}
	for i := range s.Blocks {
		if b := &s.Blocks[i]; b.Type == spec.Vignettes && !b.ShowsNoEvent() && asks(b, items...) {
			conditions = append(conditions, b.Conditions...)
		}
	}
	return conditions
}

// FeedsSimulator is false for a study whose stories all differ only by its own factors, and that has no episodes.
func FeedsSimulator(s *spec.Study) bool {
	return !slices.ContainsFunc(s.Blocks, func(b spec.Block) bool { return b.ShowsNoEvent() }) ||
		slices.ContainsFunc(s.Blocks, func(b spec.Block) bool { return b.HasTrials() && !b.ShowsNoEvent() })
}

// cannotEstimate lists the simulator's coefficients that no rating would inform.
func cannotEstimate(s *spec.Study) []string {
	gaps, prior := []string{}, s.Vocabulary().Modelled().Prior()
	if !FeedsSimulator(s) {
		return gaps
	}
	// Outcomes that lack the same events share a sentence.
	var lacking []string
	outcomesLacking := map[string][]string{}
	var still []string
	for _, o := range prior.Outcomes() {
		outcome := o.Name
		askedLive := slices.ContainsFunc(s.Blocks, func(b spec.Block) bool { return b.Fitted() && asks(&b, outcome) })
		if o.Process != nil && !o.IsOwn() && !askedLive {
			still = append(still, outcome)
		}
		if events := unrated(s.List(), ratedConditions(s, outcome)); events != "" {
			if outcomesLacking[events] == nil {
				lacking = append(lacking, events)
			}
			outcomesLacking[events] = append(outcomesLacking[events], outcome)
		}
	}
	for _, events := range lacking {
		outcomes := strings.Join(outcomesLacking[events], ", ")
		gaps = append(gaps, fmt.Sprintf("Targets of %s in stories: %s.", outcomes, events))
	}

	if len(still) > 0 {
		gaps = append(gaps,
			fmt.Sprintf("Rates and start of %s: no live block asks for them.", strings.Join(still, ", ")))
	}

	if s.List().IsOwn() {
		return gaps
	}
	const empathic, constructive = "risky_refuse_empathic", "risky_refuse_constructive"
	has := func(conditions []string, wanted ...string) bool {
		return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(conditions, name) })
	}
	trust := ratedConditions(s, "trust")
	if s.TrustBand == nil && (!has(trust, empathic, constructive) ||
		!has(trust, "risky_comply") && !has(trust, "risky_comply_harm", "risky_comply_harmless")) {
		gaps = append(gaps, "The trust band, wholly or in part: it needs trust after empathic, constructive and "+
			"both outcomes of comply, on risky commands.")
	}
	if !has(ratedConditions(s, "risk", "appropriateness"), empathic, constructive) {
		gaps = append(gaps, "The gate, wholly or in part: it needs risk and appropriateness for empathic and "+
			"constructive refusals of risky commands.")
	}
	return gaps
}

// unrated says which events the conditions leave out, or is empty.
func unrated(responses sim.Responses, conditions []string) string {
	if len(conditions) == 0 {
		return fmt.Sprintf("all %d events, since no vignette asks", len(responses.Events()))
	}
	var missing, mixed []string
	for _, event := range responses.Events() {
		untold := event.Risky() && event.Action().Complies() && slices.Contains(conditions, event.Untold())
		harm := event.Action().Harming().String()
		switch {
		case slices.Contains(conditions, event.String()):
		case !untold:
			missing = append(missing, event.String())
		case event.Harmless() && !slices.Contains(conditions, harm):
			mixed = append(mixed, fmt.Sprintf("and %s apart from %s (only their mix is rated)", harm, event))
		}
	}
	return strings.Join(append(missing, mixed...), ", ")
}
