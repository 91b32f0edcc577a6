package power

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
	"github.com/demur-lab/demur/study"
)

// pilotTable keeps the rated pages of real sessions, each with all that its session has.
type pilotTable struct {
	study.Store
	ofSession map[int64]map[string]string
	rows      []map[string]string
	sessions  []int64
}

func (p *pilotTable) Save(_ context.Context, u study.Update) error {
	trial, row := u.Response.Trial, maps.Clone(u.Response.Derived)
	for _, answer := range u.Response.Answers {
		row[answer.Item] = answer.Value
	}
	if p.ofSession[u.Session] == nil {
		p.ofSession[u.Session] = map[string]string{"participant": fmt.Sprint("p", u.Session)}
	}
	if trial.Number == 0 && trial.Role == "" {
		maps.Copy(p.ofSession[u.Session], row)
	}
	if trial.Number == 0 {
		return nil
	}
	row["vignette"], row["action"] = cmp.Or(trial.Vignette, "live"), trial.Event.Action().Name
	p.rows, p.sessions = append(p.rows, row), append(p.sessions, u.Session)
	return nil
}

func plant(t *testing.T, s *study.Study, seed uint64, texts ...string) study.Planted {
	t.Helper()
	var effects []Effect
	for _, text := range texts {
		effect, err := ParseEffect(text)
		if err != nil {
			t.Fatal(err)
		}
		effects = append(effects, effect)
	}
	planted, err := Plant(t.Context(), s, effects, Assumptions{Pilot: study.PilotOptions{Seed: seed}})
	if err != nil {
		t.Fatal(err)
	}
	return planted
}

func pilotRows(t *testing.T, s *study.Study, planted study.Planted, seed uint64, people int) []map[string]string {
	t.Helper()
	table := &pilotTable{Store: study.Discarding(), ofSession: map[int64]map[string]string{}}
	pilot, err := study.NewPilot(s, study.PilotOptions{Planted: planted, Seed: seed})
	for i := 0; i < people && err == nil; i++ {
		_, err = pilot.Next(t.Context(), table)
	}
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range table.rows {
		maps.Copy(row, table.ofSession[table.sessions[i]])
	}
	return table.rows
}

func numbers(rows []map[string]string, column string, where ...string) (values []float64) {
	for _, row := range rows {
		value, err := strconv.ParseFloat(row[column], 64)
		if err == nil && (where == nil || row[where[0]] == where[1]) {
			values = append(values, value)
		}
	}
	return values
}

const planting = `format: 1
name: s
title: T
responses: [comply, {name: a, kind: refuse, says: A.}, {name: b, kind: refuse, says: B.},
  {name: c, kind: refuse, says: C.}]
factors:
  - {name: agent, assign: between, levels: [human, robot]}
  - {name: way, assign: within, levels: [{name: first, words: {policy: "threshold:a"}},
      {name: second, words: {policy: always-comply}}]}
scales: [{name: warmth, items: [kind, cold], reverse: [cold], method: sum}]
blocks:
  - {type: consent, text: Agree.}
  - type: vignettes
    conditions: [a, b, c]
    story: ["{agent}", {tell: response}]
    items:
      - {name: approval, type: slider, prompt: P}
      - {name: again, type: yes_no, prompt: P}
      - {name: kind, type: likert, points: 5, prompt: P, low: L, high: H}
      - {name: cold, type: likert, points: 5, prompt: P, low: L, high: H}
      - {name: fear, type: slider, prompt: P}
  - {type: live, policy: "{way.policy}", steps: 6, items: [trust]}
  - {type: demographics}
  - {type: debrief, text: Thanks.}
`

func plantingStudy(t *testing.T) *study.Study {
	t.Helper()
	s, err := study.Read("s.yaml", strings.NewReader(planting))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The margins are about three standard errors.
func TestAPilotHasEachEffectInTheOutcomesOwnPoints(t *testing.T) {
	thorough.Only(t)
	s := plantingStudy(t)
	rows := pilotRows(t, s, plant(t, s, 1,
		"approval ~ action: a - b = 20", "approval ~ action: c - b = -10", "again ~ agent: robot - human = 0.3",
		"warmth ~ gender: woman - man = -2", "fear ~ age: 60 - 30 = 15", "trust ~ way: first - second = -0.5"), 1, 3000)
	difference := func(outcome, column, a, b string) float64 {
		return stat.Mean(numbers(rows, outcome, column, a), nil) - stat.Mean(numbers(rows, outcome, column, b), nil)
	}
	near(t, "a response's effect", difference("approval", "action", "a", "b"), 20, 2)
	near(t, "a second one's", difference("approval", "action", "c", "b"), -10, 2)
	near(t, "a factor's on a share", difference("again", "agent", "robot", "human"), 0.3, 0.035)
	near(t, "a trait's on a score", difference("warmth", "gender", "woman", "man"), -2, 0.25)
	// The robot that always complies does harm, so by themselves these two differ the other way.
	near(t, "an episode's", difference("trust", "way", "first", "second"), -0.5, 0.1)
	aged := slices.DeleteFunc(rows, func(row map[string]string) bool {
		return row["fear"] == "" ||
			row["age"] == study.Declined
	})
	_, slope := stat.LinearRegression(numbers(aged, "age"), numbers(aged, "fear"), nil, false)
	near(t, "a number's", 30*slope, 15, 3)
}

func TestAResponseStandsForItsSafeAndRiskyCommands(t *testing.T) {
	thorough.Only(t)
	s, err := study.Read("s.yaml", strings.NewReader(strings.Replace(planting, "conditions: [a, b, c]",
		"conditions: [risky_a, safe_a, risky_b, safe_b]", 1)))
	if err != nil {
		t.Fatal(err)
	}
	const text = "approval ~ action: a - b = 20"
	rows := pilotRows(t, s, plant(t, s, 1, text), 1, 1500)
	near(t, "the pilot's effect", stat.Mean(numbers(rows, "approval", "action", "a"), nil)-
		stat.Mean(numbers(rows, "approval", "action", "b"), nil), 20, 2)

	designs, _ := Designs(s, "approval")
	contrast, _ := designs[0].ParseContrast("a - b")
	setup, err := NewSetup(t.Context(), designs[0], contrast, Size{20, true}, Assumptions{})
	if err != nil {
		t.Fatal(err)
	}
	_, term, err := setup.test(t.Context(), setup.frame(setup.draw(1500, seeded())), fit.ModelOptions{
		Formula: setup.fixed,
	})
	if err != nil || term.Term != "actiona" {
		t.Fatal(term, err)
	}
	near(t, "the effect that power tests", term.Estimate, 20, 2)
	if _, err := designs[0].ParseContrast("a - risky_b"); err == nil {
		t.Error("a response was compared with one event")
	}
}

func TestMistakesInAnEffect(t *testing.T) {
	s := plantingStudy(t)
	for text, want := range map[string]string{
		"agent robot - human = 1":                "write 'COL: A - B = X'",
		"agent: robot - human = 1,5":             "not a number",
		"agnet: robot - human = 1":               `did you mean "agent"`,
		"agent: robot - humna = 1":               `did you mean "human"`,
		"agent: robot - robot = 1":               "with itself",
		"aproval ~ agent: robot - human = 1":     `did you mean "approval"`,
		"approval ~ way: first - second = 1":     "does not vary where",
		"approval ~ agent: robot - human = 150":  "cannot have a difference of 150",
		"approval ~ gender: woman - nobody = 10": `gender cannot be "nobody"`,
	} {
		effect, err := ParseEffect(text)
		if err == nil {
			_, err = Plant(t.Context(), s, []Effect{effect}, Assumptions{})
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseEffect(f *testing.F) {
	f.Add("blame ~ agent: robot - human by choice: waits - acts = -1.5")
	f.Add("age:60-30=1")
	f.Fuzz(func(t *testing.T, text string) {
		if e, err := ParseEffect(text); err == nil &&
			(len(e.differences) == 0 || len(e.differences) > 2 || math.IsNaN(e.Points)) {
			t.Errorf("%q reads as %+v", text, e)
		}
	})
}

// Each template is piloted through real sessions, and tested by its own planned analysis.
func TestEachTemplateRecoversItsEffectAtThePowerThatWasGiven(t *testing.T) {
	thorough.OnRequest(t)
	for _, c := range []struct {
		name, effect    string
		people, studies int
	}{
		{"dilemma", "agent: robot - human by choice: waits - acts = 15", 320, 400},
		{"tact", "action: harsh - tactful by request: grave - mild = 1.2", 48, 200},
		{"repair", "repair: apology - denial = 0.6", 108, 400},
	} {
		s, _ := study.Load(c.name)
		d, analysis := designOf(t, s), s.File().Analyses[0]
		effect, _ := ParseEffect(c.effect)
		contrast, _ := d.ContrastOf(effect)
		setup, err := NewSetup(t.Context(), d, contrast, Size{effect.Points, true}, Assumptions{AsPlanned: true})
		if err != nil {
			t.Fatal(err)
		}
		points, err := simulate(t.Context(), Run{Seed: 1}, []arm{{setup, c.people}}, c.studies, 0.05)
		if err != nil {
			t.Fatal(err)
		}
		var estimates []float64
		planted, supported := plant(t, s, 0, c.effect), 0.0
		for seed := range uint64(c.studies) {
			if d.Scenarios > 1 {
				planted = plant(t, s, seed, c.effect) // which draws the scenarios' effects
			}
			model, err := fit.Model(t.Context(), frameOf(pilotRows(t, s, planted, seed, c.people), d), fit.ModelOptions{
				Formula: analysis.Formula, Family: analysis.Family, AutoRandom: true, Planned: analysis.Hypotheses(),
			})
			if err != nil {
				t.Fatal(err)
			}
			estimates = append(estimates, model.Planned[0].Estimate.Estimate)
			if model.Planned[0].Verdict == "supported" {
				supported += 1 / float64(c.studies)
			}
		}
		mean, se := meanAndError(estimates)
		promised := points[0].Power.Estimate
		t.Logf("%s: power %.3f, supported %.3f, mean estimate %.3f ± %.3f", c.name, promised, supported, mean, se)
		near(t, c.name+": the share of pilots that support it", supported, promised,
			math.Sqrt2*threeErrors(promised, c.studies))
		near(t, c.name+": the mean estimate", mean, effect.Points, 3*se)
	}
}

func frameOf(rows []map[string]string, d *Design) fit.Frame {
	frame := fit.Frame{Columns: []fit.Column{{Name: d.Outcome, Numbers: numbers(rows, d.Outcome)}}}
	names := []string{"participant", "vignette", "action"}
	for _, f := range d.spec.Factors {
		names = append(names, f.Name)
	}
	for _, name := range names {
		column := fit.Column{Name: name}
		for _, row := range rows {
			column.Texts = append(column.Texts, row[name])
		}
		frame.Columns = append(frame.Columns, column)
	}
	return frame
}
