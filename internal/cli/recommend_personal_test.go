package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/analysis/recommend"
	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

// importTwoTypes imports people of whom half like one refusal better by gap points, and half the other.
func (s *shell) importTwoTypes(gap float64, repeats int) {
	random := rand.New(rand.NewPCG(26, 0))
	var table strings.Builder
	table.WriteString("participant,vignette,action,risky,trust,valence,blame\n")
	for person := range 60 {
		offset := 1.6 * (random.Float64() - 0.5)
		rate := func(x float64) float64 { return max(1, min(7, math.Round(x+0.9*random.NormFloat64()))) }
		for i := range 2 * repeats {
			likes := 4.7 + offset + gap*(float64((person+i)%2)-0.5)
			fmt.Fprintf(&table, "p%d,s%d,%s,1,%g,%g,%g\n", person, (person/2+i)%8,
				[]string{"refuse_empathic", "refuse_constructive"}[i%2], rate(likes), rate(likes), rate(8-likes))
		}
	}
	s.run("import --study made", s.write("made.csv", table.String()))
}

func (s *shell) personalAdvice(flags string, args ...string) *recommend.Personal {
	var advice struct {
		Groups []struct{ Personal *recommend.Personal }
	}
	s.json(&advice, "recommend "+flags, args...)
	return advice.Groups[0].Personal
}

func TestRecommendSaysWhetherPersonalWouldWinAndWritesItsStudy(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	s.importTwoTypes(2, 2)
	// Knowing the type is worth one point, and the robot gets over half of that among such people.
	if p := s.personalAdvice("--personal --out", s.path("next")); p.Verdict != "better" || p.Gain.High > 1 {
		t.Errorf("among two types: %+v", p)
	}
	wantText(t, read(t, s.path("next/study.yaml")), `policy: "personal"`, "rate_every: 1", "personal - one_style")
	s.run("lock", s.path("next"))
	s.fails(2, "add --out", "recommend --personal")
}

func TestRecommendExpectsNothingOfPersonalWithoutEvidence(t *testing.T) {
	thorough.OnRequest(t)
	alike, once := newShell(t), newShell(t)
	alike.importTwoTypes(0, 3)
	if p := alike.personalAdvice(""); p.Verdict == "better" || math.Abs(p.Gain.Estimate) > 0.1 {
		t.Errorf("among people who are alike: %+v", p)
	}
	once.importTwoTypes(2, 1)
	if p := once.personalAdvice(""); p.Verdict != "unmeasured" {
		t.Errorf("with no repeats: %+v", p)
	}
}

const learningStudy = `format: 1
name: learns
title: Learns
%s
blocks:
  - {type: consent, text: Agree?}
  - {type: live, policy: personal, steps: 8, %s}
  - {type: debrief, text: The end.}
`

func TestCheckWarnsWhenPersonalHasNothingToLearn(t *testing.T) {
	for _, c := range [][3]string{
		{"", "rate_every: 2, items: [trust]", ""},
		{"", "rate_every: 8, items: [trust]", "no rating that counts"},
		{"", "rate_every: 1, items: [arousal]", "no rating that counts"},
		{"weights: {arousal: -1}", "rate_every: 1, items: [arousal]", ""},
		{"params: eed", "rate_every: 1, items: [trust]", "under eed"},
	} {
		s := newShell(t)
		_, warnings, status := s.try("check", s.write("study.yaml", fmt.Sprintf(learningStudy, c[0], c[1])))
		warnings = strings.Join(strings.Fields(warnings), " ")
		if status != 0 || strings.Contains(warnings, "nothing to learn") != (c[2] != "") ||
			!strings.Contains(warnings, c[2]) {
			t.Errorf("%q: status %d, %s", c, status, warnings)
		}
	}
}

func TestReplayShowsWhatPersonalHeardAndBelieved(t *testing.T) {
	s := newShell(t)
	file := s.write("study.yaml", fmt.Sprintf(learningStudy, "", "rate_every: 2, items: [trust]"))
	s.run("pilot --participants 1", file)
	s.run("simulate --policy personal --params prior")
	for _, episode := range []string{"1", "2"} {
		wantText(t, s.run("replay --verify --format text "+episode), "belief  P(best)", "heard trust")
		wantText(t, s.run("replay --futures 20 --at 2 --action refuse_plain "+episode), "What if")
	}
	s.fails(2, "--params latest", "eval --policy personal")
}
