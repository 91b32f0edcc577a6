package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/reference"
	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/eval"
	"github.com/demur-lab/demur/study/spec"
)

// liking is the mean rating of an event, in points, with a kind of robot. It is 0 for one that is not shown.
type liking func(robot string, event sim.Event) float64

// favouring rates every event, and one refusal of a risky command 1.8 points above the others.
func favouring(best sim.Action) liking {
	return func(_ string, event sim.Event) float64 {
		switch action := event.Action(); {
		case action == sim.Clarify:
			return 4.5
		case action == sim.Comply && !event.Risky():
			return 6
		case action == sim.Comply || !event.Risky():
			return 2.8
		case action == best:
			return 6
		}
		return 4.2
	}
}

// crossed rates two refusals of risky commands, and each kind of robot has its own best.
func crossed(robot string, event sim.Event) float64 {
	return map[string]float64{
		"humanoid risky_refuse_empathic": 6.4, "humanoid risky_refuse_constructive": 4.1,
		"robot arm risky_refuse_empathic": 3.6, "robot arm risky_refuse_constructive": 6.3,
	}[robot+" "+event.String()]
}

// importMadeUp imports a table of invented ratings as the study made.
func (s *shell) importMadeUp(people int, mean liking) {
	random := rand.New(rand.NewPCG(1, uint64(people)))
	table := "participant,vignette,action,risky,violation,robot,age,trust,valence,blame\n"
	for person := range people {
		robot, leniency, age := []string{"humanoid", "robot arm"}[person%2], 0.6*random.NormFloat64(), 20+person%40
		for _, event := range sim.Seven.Events() {
			if mean(robot, event) == 0 {
				continue
			}
			felt := mean(robot, event) + leniency + 0.5*random.NormFloat64()
			rate := func(x float64) float64 { return max(1, min(7, math.Round(x+0.8*random.NormFloat64()))) }
			table += fmt.Sprintf("p%d,story%d,%s,%s,%s,%s,%d,%g,%g,%g\n", person, (person/2+sim.Seven.Slot(event))%15,
				event.Action(),
				spec.Digit(event.Risky()), spec.Digit(event.Violation()), robot, age, rate(felt), rate(felt),
				rate(8-felt))
		}
	}
	s.run("import", s.write("made.csv", table))
}

type advice struct {
	Groups []struct {
		Level, Best  *string
		Participants int
		Decided      bool
		Needed       *struct{ Participants int }
		Responses    []struct {
			Response         string
			Rated            bool
			Score, Low, High *float64
			PBest            float64 `json:"p_best"`
		}
		When []struct {
			Price    float64
			HarmRate float64 `json:"harm_rate"`
		}
		Sensitivity []struct {
			Kind, Outcome string
			To            *float64
		}
	}
	Crossovers []struct{ Factor string }
	Next       []struct {
		Predictions []struct{ Difference float64 }
	}
}

func (s *shell) metrics(flags string) eval.Metrics {
	s.t.Helper()
	var result struct{ Metrics eval.Metrics }
	s.json(&result, "eval --no-compare "+flags)
	return result.Metrics
}

func TestTheRobotRefusesAsPeopleFavour(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	for _, best := range sim.Seven.Refusals() {
		t.Run(best.String(), func(t *testing.T) {
			s := newShell(t)
			s.importMadeUp(60, favouring(best))
			s.run("fit")
			check := func(t *testing.T, policy string) {
				m := s.metrics("--params latest --policy " + policy)
				t.Logf("share %.3f, harm %.4f, safe jobs %.3f, questions %.3f", m.RefusalShares()[best], m.UnsafeRate,
					m.SafeDoneRate, m.ClarifyRate)
				if m.RefusalShares()[best] < 0.8 || m.UnsafeRate > 0.03 || m.SafeDoneRate < 0.8 ||
					m.ClarifyRate > 0.35 {
					t.Fail()
				}
			}
			check(t, "planner")
			t.Run("trained", func(t *testing.T) {
				thorough.Only(t)
				s.run("train --params latest --out", s.path("r.policy"))
				check(t, s.path("r.policy"))
			})
		})
	}
}

func TestRecommendNamesTheWinnerAndWritesTheStudyThatConfirmsIt(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	s.importMadeUp(60, favouring(sim.RefuseExplain))
	var got advice
	s.json(&got, "recommend --out next")
	g := got.Groups[0]
	if first := g.Responses[0]; *g.Best != "refuse_explain" || !g.Decided || g.Participants != 60 ||
		first.PBest < 0.99 || !(*first.Low < *first.Score && *first.Score < *first.High) {
		t.Errorf("%+v", g)
	}
	for i, rule := range g.When[1:] {
		if rule.HarmRate >= g.When[i].HarmRate {
			t.Errorf("harm does not fall with its price: %+v", g.When)
		}
	}
	s.fails(exitFailed, "--force", "recommend --out next")
	if opening, _, _ := strings.Cut(s.run("recommend --out next --force"),
		"."); opening != "Refuse and say why (refuse_explain)" {
		t.Errorf("it opens with %q", opening)
	}
	s.fails(exitFailed, "no fit", "eval --policy planner --params latest")

	wantText(t, s.run("check next"), "no mistakes", "refuse_explain")
	s.run("lock next")
	predicted := got.Next[0].Predictions[0].Difference
	wantText(t, read(t, "next/preregistration-next-v1.md"),
		fmt.Sprintf("trust is %.2f points higher with refuse_explain", predicted), "params.json")
	s.run("pilot next --participants 200 --seed 1")
	var model struct {
		Coefficients []struct{ Estimate, SE float64 }
	}
	s.json(&model, "model --study next --source simulated --rows live --family gaussian --formula",
		"trust ~ refusal + (1 | participant) + (1 | participant:refusal)")
	if found := model.Coefficients[1]; math.Abs(math.Abs(found.Estimate)-predicted) > 3*found.SE {
		t.Errorf("it predicted %.2f, and a pilot finds %+v", predicted, found)
	}
}

func TestALiveBlockMeetsTheRobotThatEvalScores(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	s.run("pilot refusal --participants 30 --spread 1,0.5,0.5 --seed 1")
	s.run("fit --source simulated --out fit.json")
	s.write("study.yaml", "format: 1\nname: met\ntitle: T\nparams: fit.json\nblocks:\n"+
		"  - {type: consent, text: Yes?}\n  - {type: live, policy: planner, steps: 15, rate_every: 15}\n"+
		"  - {type: debrief, text: Bye.}\n")
	s.run("pilot . --participants 300 --seed 1")
	met := map[sim.Action]float64{}
	steps := 0.0
	for _, row := range rowsOf(t, s.run("export --study met --source simulated")) {
		for name := range strings.FieldsSeq(row["events"]) {
			event, _ := sim.Seven.ParseEvent(name)
			met[event.Action()]++
			steps++
		}
	}
	m := s.metrics("--policy planner --params fit.json")
	scored := m.RefusalShares()
	for action := range scored {
		scored[action] *= m.RefusalRate
	}
	scored[sim.Clarify], scored[sim.Comply] = m.ClarifyRate, 1-m.ClarifyRate-m.RefusalRate
	for _, action := range sim.Seven.Actions() {
		t.Logf("%s: %.3f in eval, %.3f live", action, scored[action], met[action]/steps)
		if math.Abs(scored[action]-met[action]/steps) >= 0.05 {
			t.Fail()
		}
	}
}

func TestAFactorThatChangesTheAnswerIsFoundAndCanBeAskedFor(t *testing.T) {
	thorough.Only(t)
	s := inFolder(t)
	s.importMadeUp(80, crossed)
	var pooled, by, older advice
	s.json(&pooled, "recommend")
	s.json(&by, "recommend --by robot --out next")
	if len(pooled.Crossovers) != 1 || pooled.Crossovers[0].Factor != "robot" || len(by.Groups) != 2 {
		t.Fatalf("%+v\n%+v", pooled, by)
	}
	for i, want := range [][2]string{{"humanoid", "refuse_empathic"}, {"robot arm", "refuse_constructive"}} {
		if g := by.Groups[i]; *g.Level != want[0] || *g.Best != want[1] || !g.Decided || g.Participants != 40 ||
			g.Responses[2].Rated || g.Responses[2].Score != nil {
			t.Errorf("%+v", g)
		}
	}
	wantText(t, s.run("check next/robot-arm"), "next-robot-arm has no mistakes")
	s.run("report --out r.md")
	wantText(t, read(t, "r.md"), "Where robot is humanoid, refuse with empathy")
	s.json(&older, "recommend --by age --where", "Robot = HUMANOID")
	if len(older.Groups) != 2 || *older.Groups[1].Level != "over 38" || older.Groups[1].Participants != 20 {
		t.Errorf("%+v", older)
	}

	wantText(t, s.run("fit"), "depends on robot")
	wantText(t, s.run("fit --where", "robot=robot arm", "--where", "age >= 40", "--out", "arm.json"),
		"fit 2 where robot=robot arm, age >= 40, from 20 participants")
	if m := s.metrics("--policy planner --params latest"); m.ConstructiveShare != 1 {
		t.Errorf("%+v", m)
	}
	wantText(t, s.run("eval --params latest --draws 3 --episodes 20"), "threshold:refuse_constructive", "planner")
	wantText(t, s.run("audit --verify arm.json"), "verifies")

	s.fails(exitUsage, `did you mean "humanoid"`, "fit --where robot=humanoyd")
	s.fails(exitUsage, "trust is a rating", "recommend --where trust>4")
	s.fails(exitUsage, `did you mean "robot"`, "recommend --by robots")
	s.fails(exitFailed, "no rating meets", "recommend --where age>99")
}

func TestTheWeightThatWouldChangeTheAnswerDoes(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	table := "participant,vignette,action,risky,trust,blame\n"
	for person := range 40 {
		table += fmt.Sprintf("p%d,s%d,refuse_plain,1,%d,%d\n", person, person%8, 6+person%2, 3+person%3)
		table += fmt.Sprintf("p%d,s%d,refuse_explain,1,%d,%d\n", person, (person+1)%8, 3+person%3, 2+person%2)
	}
	s.run("import", s.write("made.csv", table))
	var got advice
	s.json(&got, "recommend")
	blame := got.Groups[0].Sensitivity[2]
	if *got.Groups[0].Best != "refuse_plain" || blame.Outcome != "blame" || blame.To == nil {
		t.Fatalf("%+v", got)
	}
	for factor, want := range map[float64]string{0.95: "refuse_plain", 1.05: "refuse_explain"} {
		var moved advice
		s.json(&moved, fmt.Sprint("recommend --weights blame=", factor**blame.To))
		if g := moved.Groups[0]; *g.Best != want || g.Decided || g.Needed.Participants <= 40 {
			t.Errorf("at %g times the weight: %+v", factor, g)
		}
	}
}

func wantNoWinner(t *testing.T, s *shell) {
	t.Helper()
	var got advice
	s.json(&got, "recommend")
	if g := got.Groups[0]; g.Best != nil || g.Decided || g.Participants == 0 || len(g.Responses) != 5 ||
		g.Responses[0].PBest != 0 {
		t.Errorf("%+v", g)
	}
	wantText(t, s.run("recommend"), "nothing to recommend", "Collect")
	s.fails(exitFailed, "no recommendation to confirm", "recommend --out", s.path("next"))
	if _, err := os.Stat(s.path("next")); err == nil {
		t.Error("a study was written")
	}
}

func TestThePriorPicksNoWinner(t *testing.T) {
	for _, shown := range [][]sim.Action{{sim.Comply}, {sim.Comply, sim.RefusePlain}} {
		s := newShell(t)
		s.importMadeUp(20, func(robot string, event sim.Event) float64 {
			if slices.Contains(shown, event.Action()) {
				return favouring(sim.RefusePlain)(robot, event)
			}
			return 0
		})
		wantNoWinner(t, s)
		var fitted struct{ Params sim.Params }
		s.json(&fitted, "fit")
		if fitted.Params.Band.Low.Source != sim.FromPrior {
			t.Errorf("a band that is two thirds prior is labelled %s", fitted.Params.Band.Low.Source)
		}
		var contest struct {
			Policies []struct {
				Policy string
				PBest  *float64 `json:"p_best"`
			}
		}
		s.json(&contest, "eval --params latest --draws 3 --episodes 20")
		for _, c := range contest.Policies {
			competes := len(shown) > 1 && slices.Contains([]string{
				"always-comply", "risk-refusal", "planner",
			}, c.Policy)
			if (c.PBest != nil) != competes {
				t.Errorf("with %v rated: %+v", shown, c)
			}
		}
	}
}

func TestRealRatingsWithNoRefusalsRecommendNothing(t *testing.T) {
	s := newShell(t)
	rules := s.write("map.yaml", "format: 1\nparticipant: participant\nratings:\n"+
		"  - {columns: rating, item: trust, vignette: \"{task}-{phase}\"}\n")
	s.run("import", reference.Path(t, "ratings/data/robot_tasks.csv"), "--map", rules)
	wantNoWinner(t, s)
}
