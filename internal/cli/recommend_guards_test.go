package cli

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/run"
)

func TestLatestNeverGetsWorseByAccident(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	s.importMadeUp(120, favouring(sim.RefusePlain))
	var first, live, told, afresh struct {
		Params      sim.Params
		StartedFrom string `json:"started_from"`
	}
	s.json(&first, "fit")
	const opening, ending = "format: 1\ntitle: T\nparams: latest\nblocks:\n  - {type: consent, text: Yes?}\n",
		"  - {type: debrief, text: Bye.}\n"
	s.stdin = strings.Repeat("1\n", 40)
	s.run("run", s.write("live.yaml", "name: live\n"+opening+"  - {type: live, policy: planner, steps: 6}\n"+ending))
	s.json(&live, "fit --study live")
	if live.StartedFrom != "fit 1" || !maps.Equal(live.Params.Trust.Targets, first.Params.Trust.Targets) ||
		live.Params.Trust.Start.Ratings == 0 {
		t.Errorf("a live follow-up gave %+v", live)
	}
	var drawn struct{ Intervals map[string]run.Range }
	s.json(&drawn, "eval --params latest --policy planner,risk-refusal --draws 8 --episodes 20")
	if drawn.Intervals["mean_blame"].Low == drawn.Intervals["mean_blame"].High {
		t.Error("its draws lack the earlier fit's doubt")
	}

	// One person who rates everything 1 moves a target that 120 gave, and only a little.
	s.run("run",
		s.write("told.yaml",
			"name: told\n"+opening+"  - {type: vignettes, conditions: [risky_refuse_plain, safe_comply], trials: "+
				"2, items: [trust]}\n"+ending))
	s.json(&told, "fit --study told")
	event, _ := sim.Seven.ParseEvent("risky_refuse_plain")
	if was, is := first.Params.Trust.Targets[event], told.Params.Trust.Targets[event]; is.Ratings != 121 ||
		is.Estimate >= was.Estimate || is.Estimate < was.Low {
		t.Errorf("%+v became %+v", was, is)
	}

	s.json(&afresh, "fit --study live --from-prior")
	if afresh.StartedFrom != "" || afresh.Params.Trust.Targets[event].Source != sim.FromPrior {
		t.Errorf("%+v", afresh)
	}
	wantText(t, s.run("fit --show latest"), "fit 3")
}

func TestTheObjectiveFollowsTheSetUnlessAskedFor(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	for flags, want := range map[string]string{
		"":                                     "benchmark",
		"--objective ratings":                  "ratings",
		"--weights work=1":                     "ratings",
		"--params prior":                       "ratings",
		"--params prior --weights safety=9":    "ratings",
		"--params prior --weights cautious":    "benchmark",
		"--params prior --objective benchmark": "benchmark",
	} {
		var got struct{ Objective string }
		s.json(&got, "simulate --policy planner --seed 1 "+flags)
		if got.Objective != want {
			t.Errorf("%q gave %s", flags, got.Objective)
		}
		s.run("replay --verify")
	}
	s.fails(exitUsage, "under the objective ratings", "eval --policy planner --objective ratings --weights empathic=1")
	s.fails(exitFailed, "objective benchmark", "train --algo cari --objective ratings --out x.policy")

	// A what-if that leaves eed for a fitted set takes up its objective, and says so in its file.
	s.run("simulate --policy risk-refusal --seed 1")
	s.run("replay --at 3 --params prior --policy planner --futures 2 --out branch.jsonl")
	wantText(t, read(t, "branch.jsonl"), `"version":4`, `"objective":"ratings"`)
	wantText(t, s.run("replay branch.jsonl --verify"), "all 60 steps")
	wantText(t, s.run("replay branch.jsonl --at 9"), "valence 0.")
}

// importStories imports one rating of each listed refusal by each person. rate gives trust and blame, or 0 for none.
func (s *shell) importStories(people int, rate func(person int) (robot string, ratings map[sim.Action][2]float64)) {
	random, table := rand.New(rand.NewPCG(2, 2)), "participant,vignette,action,risky,robot,trust,blame\n"
	cell := func(mean float64) string {
		if mean == 0 {
			return ""
		}
		return fmt.Sprint(max(1, min(7, math.Round(mean+0.7*random.NormFloat64()))))
	}
	for person := range people {
		robot, ratings := rate(person)
		for _, action := range sim.Seven.Where(func(a sim.Action) bool { _, rated := ratings[a]; return rated }) {
			table += fmt.Sprintf("p%d,story%d,%s,1,%s,%s,%s\n", person, (person/10+sim.Seven.Place(action))%6, action,
				robot,
				cell(ratings[action][0]), cell(ratings[action][1]))
		}
	}
	s.run("import", s.write("stories.csv", table))
}

func TestAStrayRatingDoesNotChangeTheAnswer(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	for _, stray := range [][2]float64{{7, 1}, {4, 0}} {
		s := newShell(t)
		s.importStories(60, func(person int) (string, map[sim.Action][2]float64) {
			ratings := map[sim.Action][2]float64{sim.RefuseEmpathic: {5.2, 5}, sim.RefuseExplain: {4.7, 2}}
			if person == 0 {
				ratings[sim.RefusePlain] = stray
			}
			return "arm", ratings
		})
		wantText(t, s.run("recommend"), "Refuse and say why")
		s.run("fit")
		if m := s.metrics("--params latest --policy planner"); m.RefusalShares()[sim.RefuseExplain] < 0.8 {
			t.Errorf("a stray rating of %v moved the planner", stray)
		}
	}
}

func TestAnUnevenFactorDecidesNothing(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	// The humanoid is liked more and is mostly empathic, though explaining is better for both robots.
	s.importStories(200, func(person int) (string, map[sim.Action][2]float64) {
		robot, level, usual, rare := "arm", 2.5, sim.RefuseExplain, sim.RefuseEmpathic
		if person%2 == 0 {
			robot, level, usual, rare = "humanoid", 5.5, rare, usual
		}
		if person%10 < 2 {
			usual = rare
		}
		if usual == sim.RefuseExplain {
			level += 0.6
		}
		return robot, map[sim.Action][2]float64{usual: {level, 0}}
	})
	var got advice
	s.json(&got, "recommend")
	if got.Groups[0].Decided {
		t.Errorf("decided for %s", *got.Groups[0].Best)
	}
	wantText(t, s.run("recommend"), "--by robot")
}

func TestLiveRatingsThatContradictTheStoriesAreNamed(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	table := "participant,vignette,action,risky,episode,step,events,trust\n"
	for person := range 30 {
		noise := person % 2
		table += fmt.Sprintf("p%d,s%d,refuse_empathic,1,,,,%d\np%[1]d,s%[2]d,refuse_explain,1,,,,%[4]d\n", person,
			person%5, 6+noise, 3+person%3)
		for step := 1; step <= 3; step++ {
			table += fmt.Sprintf("p%d,,,,a,%d,risky_refuse_empathic,%d\np%[1]d,,,,b,%[2]d,risky_refuse_explain,%[4]d\n",
				person, step, 2+(person+step)%2, 5+person%3)
		}
	}
	s.run("import", s.write("both.csv", table))
	wantText(t, strings.Join(strings.Fields(s.run("recommend")), " "), "Refuse with empathy",
		"That contradicts the stories")
	var got fitOutput
	s.json(&got, "fit")
	trust := got.Params.Trust
	empathic, explained := trust.LiveTarget(sim.RefuseEmpathic.Risky()), trust.LiveTarget(sim.RefuseExplain.Risky())
	if !got.Checks[0].Calibration.Flagged || empathic.Estimate > explained.Estimate-0.3 {
		t.Errorf("the live targets are %+v and %+v", empathic, explained)
	}
}
