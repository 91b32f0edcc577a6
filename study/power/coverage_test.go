package power

import (
	"math"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

// This is `demur coverage` with fewer studies. Each bar is widened by three Monte
// Carlo errors.
func TestIntervalsCoverTheTruth(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies = 40
	s := setUp(t, bundled(t, "refusal"), "", 0, AssumedParticipantSD, AssumedScenarioSD, AssumedInteractionSD)
	c, err := s.Coverage(t.Context(), Run{Seed: 1}, studies, 60)
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Fit.Coefficients) != 15 || len(c.Model.Coefficients) != 14 || len(c.Warnings) > 0 {
		t.Fatalf("%d targets, %d coefficients, warnings %q", len(c.Fit.Coefficients), len(c.Model.Coefficients),
			c.Warnings)
	}
	for name, in := range map[string]*Intervals{"fit": c.Fit, "model": c.Model} {
		near(t, name, in.Overall.Estimate, (LeastOverall+MostOverall)/2,
			(MostOverall-LeastOverall)/2+3*in.Overall.Error)
		if got := in.Lowest.Covered.Estimate; got < LeastEach-threeErrors(LeastEach, studies) {
			t.Errorf("%s covers %s in %.2f of studies", name, in.Lowest.Name, got)
		}
	}
	if got := c.Null.Significant.Estimate; got > MostFalse+threeErrors(MostFalse, studies) {
		t.Errorf("a null contrast is significant in %.2f of studies", got)
	}
}

func TestIgnoringVariedEffectsGivesFalsePositives(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const studies = 60
	s := setUp(t, bundled(t, "eed"), "", 0, 0.5, 0.5, 1.5)
	c, err := s.Coverage(t.Context(), Run{Seed: 1}, studies, 30)
	if err != nil {
		t.Fatal(err)
	}
	bar := MostFalse + threeErrors(MostFalse, studies)
	if full, naive := c.Null.Significant.Estimate, c.Naive.Significant.Estimate; full > bar || naive <= bar ||
		c.Naive.Met {
		t.Errorf("false positives: %.2f with the interaction, %.2f without", full, naive)
	}
	if untold := c.Fit.Coefficients[0]; untold.Name != "risky_comply" ||
		untold.Covered.Estimate < LeastEach-threeErrors(LeastEach, studies) {
		t.Errorf("%+v", untold)
	}
}

func TestMissesAndMissingIntervalsBothCount(t *testing.T) {
	hit, miss := judge(1, 1.5, 0, 2), judge(1, 2.5, 2, 3)
	in := newIntervals([]Covered{{Name: "a"}, {Name: "b"}}, [][]verdict{{hit, hit}, {hit, miss}, {hit, {}}, {hit, hit}})
	if in.Overall.Estimate != 0.75 || in.Lowest.Name != "b" || in.Lowest.Covered.Estimate != 0.5 || in.Missing != 1 ||
		in.OverallMet || in.EachMet {
		t.Errorf("%+v", in)
	}
	near(t, "the error of the studies' shares 1, ½, ½, 1", in.Overall.Error, math.Sqrt(1.0/12)/2, 1e-12)
	near(t, "bias", *in.Lowest.Bias, 2.5/3, 1e-12)
}
