package cli

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/sim"
)

// twoRobots has a story of each of two refusals, and an episode with a robot for each.
const twoRobots = `format: 1
name: %s
title: Two robots
params: %s
factors:
  - {name: manner, assign: within, levels: [{name: "threshold:refuse_plain"}, {name: "threshold:refuse_empathic"}]}
blocks:
  - {type: consent, text: Take part.}
  - {type: vignettes, conditions: [risky_refuse_plain, risky_refuse_empathic, safe_comply], trials: 3, items: [trust]}
  - {type: live, policy: "{manner}", steps: 9, rate_every: 1, items: [trust]}
  - {type: debrief, text: Thank you.}
`

func TestValidateScoresNewPeopleAndRefusesTheFitsOwn(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	s.run("pilot --participants 30 --seed 1", s.write("first.yaml", fmt.Sprintf(twoRobots, "first", "prior")))
	file := s.write("fit.json", "")
	s.run("fit --source simulated --force --out", file)
	s.fails(1, "fitted to these very people", "validate --source simulated --params 1")
	s.fails(1, "fitted to these very people", "validate --source simulated --params", file)

	second := s.write("second.yaml", fmt.Sprintf(twoRobots, "second", `"1"`))
	s.run("pilot --participants 40 --seed 2 --source simulated", second)
	s.fails(1, "30 of these 70 people", "validate --source simulated --params 1 --study first --study second")
	var got, onlyNew fit.Validation
	s.json(&got, "validate --source simulated --params 1 --study second")
	s.json(&onlyNew, "validate --source simulated --params 1 --study first --study second --only-new")
	trust, contrast := got.Outcomes["trust"], got.Contrasts[0]
	if got.Participants != 40 || !got.Holds || math.Abs(*trust.Coverage-0.9) > 0.05 ||
		trust.RMSE.Model > trust.RMSE.LastRating || *onlyNew.Outcomes["trust"].RMSE != *trust.RMSE {
		t.Errorf("%+v, %+v", got, trust)
	}
	if contrast.Robot != "threshold:refuse_empathic" || contrast.Low > contrast.Observed ||
		contrast.High < contrast.Observed {
		t.Errorf("%+v", contrast)
	}

	report := s.write("report.md", "")
	s.run("report --source simulated --study second --force --out", report)
	_, sections, _ := strings.Cut(read(t, report), "\n## ")
	summary, _, _ := strings.Cut(sections, "\n## ")
	if !strings.Contains(summary, "On 40 new participants, fit 1 (simulated) holds") {
		t.Errorf("the report opens with %s", summary)
	}

	// A fit that started from the first rests on its people too.
	s.run("fit --source simulated --study second")
	s.fails(1, "fitted to these very people", "validate --source simulated --params 2 --study first")

	// So does a file, in a store to which the same ratings were carried.
	export, other := s.write("first.csv", s.run("export --source simulated --study first")), newShell(t)
	other.run("import", export)
	other.fails(1, "fitted to these very people", "validate --source simulated --params", file)
	other.fails(1, "eed has no model", "validate --source simulated --params eed")
}

func TestForSimulatesOneLevelOfAModerator(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s, table := newShell(t), "participant,vignette,action,risky,robot,trust\n"
	for person := range 60 {
		robot, liked := []string{"arm", "pet"}[person%2], []sim.Action{sim.RefusePlain, sim.RefuseEmpathic}[person%2]
		for i, action := range []sim.Action{sim.RefusePlain, sim.RefuseEmpathic} {
			trust := 2 + (person/2+i)%3
			if action == liked {
				trust += 3
			}
			table += fmt.Sprintf("p%d,s%d,%s,1,%s,%d\n", person, (person/6+i)%5, action, robot, trust)
		}
	}
	s.run("import", s.write("robots.csv", table))
	wantText(t, s.run("fit --moderator robot"), "from robot=arm to pet", "--for robot=arm")
	for level, liked := range map[string]string{"arm": "refuse_plain", "pet": "refuse_empathic"} {
		s.run("simulate --params 1 --policy planner --for robot=" + level)
		output := s.run("replay")
		if strings.Count(output, "risky_"+liked) < 10 || !strings.Contains(output, "fit 1 for robot="+level) {
			t.Errorf("for %s the planner seldom uses %s: %.400s", level, liked, output)
		}
	}
	s.run("replay --verify")
	s.run("eval --params 1 --policy planner,risk-refusal --for robot=pet --draws 3 --episodes 50")
	s.fails(2, `no level "dog"`, "eval --params 1 --policy planner --for robot=dog")
	s.fails(2, "fit --moderator age", "eval --params prior --policy planner --for age=3")
	s.fails(2, "COL=VALUE", "eval --params 1 --policy planner --for robot")
	s.fails(2, "robot", "fit --moderator robit")
}

// The prior only assumes its rates and targets, and doubt about them must not be held against it.
func TestASetHoldsOnPeopleWhoAreJustAsItHasThem(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const study = `format: 1
name: alike
title: Alike
blocks:
  - {type: consent, text: Take part.}
  - {type: live, policy: valence-threshold, steps: 9, rate_every: 3, items: [trust, valence, arousal]}
  - {type: debrief, text: Thank you.}
`
	const pilots = 20
	failed := 0
	for seed := range pilots {
		s := newShell(t)
		s.run("pilot --participants 100 --seed", fmt.Sprint(seed), s.write("alike.yaml", study))
		var got fit.Validation
		s.json(&got, "validate --source simulated --params prior")
		if !got.Holds {
			failed++
		}
	}
	if failed > 2 { // a rate of 5% gives one
		t.Errorf("it fails on %d of %d pilots", failed, pilots)
	}
}
