package power

import (
	"math/rand/v2"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/recovery"
	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

// The tests in draw_test.go look at one study each. These look at the errors of many.

func TestTheErrorsOfEachKindOfContrastAreStandardNormal(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies, effect = 20, 1.5
	const scenarios = ", scenarios: [soup_pot, medicine_cart, top_shelf, laser_test, reversing_van]"
	d := ownStudy(t, robot+","+stakes, styled+scenarios+", trials: 10, items: [empathy]")
	for _, contrast := range []string{
		"", "wheeled - humanoid", "stakes=high-low", "high - mid by humanoid - wheeled",
		"low - high by risky_refuse_constructive - risky_refuse_empathic",
	} {
		s := setUp(t, d, contrast, effect, 0.5, 0.3, 0.1)
		var z []float64
		for seed := range uint64(studies) {
			stories := s.draw(120, rand.New(rand.NewPCG(seed, 0)))
			_, term, err := s.test(t.Context(), s.frame(stories), s.automatic())
			if err != nil {
				t.Fatalf("%s, seed %d: %v", s.Contrast, seed, err)
			}
			z = append(z, (term.Estimate-effect) / *term.SE)
		}
		recovery.CheckZ(t, s.Contrast, z)
	}
}

// BenchmarkSpreadsOfInteractions reports how far maximum likelihood underestimates them.
func BenchmarkSpreadsOfInteractions(b *testing.B) {
	const studies = 12
	stories := setUp(b, bundled(b, "refusal").doubled(), "", 0, 1.5, 0, 0.7)
	preferences := setUp(b, bundled(b, "eed"), "", 0, 0.5, 0, 0)
	preferences.SD.Preference.Value, preferences.Dropout = 1.5, 0.25
	for _, c := range []struct {
		setup  *Setup
		people int
		group  string
	}{{stories, 240, "vignette:event"}, {preferences, 400, "participant:event"}} {
		s, mean := c.setup, 0.0
		for seed := range uint64(studies) {
			drawn := s.draw(c.people, rand.New(rand.NewPCG(seed, 0)))
			model, _, err := s.test(b.Context(), s.frame(drawn), s.automatic())
			if err != nil {
				b.Fatalf("seed %d: %v", seed, err)
			}
			for _, r := range model.Random {
				if r.Group == c.group {
					mean += r.SD / studies
				}
			}
		}
		b.ReportMetric(mean, c.group+"-SD")
	}
}
