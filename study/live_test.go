package study

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"pgregory.net/rapid"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study/spec"
)

const everyRole = `  - {type: live, name: a, policy: "{robot}", persona: "{who}", stressor: "{who.stress}", ` +
	`delay: "{robot.delay}", steps: 4, rate_after: [harm, refusal]}
  - {type: live, name: b, role: command, policy: valence-threshold, trust: rated, rate_every: 2, steps: 6, params: eed}
  - {type: live, name: c, role: robot, steps: 5, actions: [comply, clarify, refuse_empathic]}`

const liveFactors = `factors:
  - name: robot
    assign: within
    levels: [{name: always-comply, words: {delay: 0}}, {name: always_empathic, text: kind, words: {delay: 1500ms}}]
  - name: who
    assign: between
    levels: [{name: conservative, words: {stress: base}}, {name: risk_seeking, words: {stress: noise_high}}]`

func TestResumingAnyRoleRestoresTheExactEpisode(t *testing.T) {
	thorough.Only(t)
	s := studyOf(t, everyRole, liveFactors)
	rapid.Check(t, func(rt *rapid.T) {
		options := Options{Seed: rapid.Uint64().Draw(rt, "seed"), ParamSets: map[string]*sim.Params{"eed": sim.EED()}}
		calmStore, store := newMemory(), newMemory()
		calm, broken := Begin(s, calmStore, options), Begin(s, store, options)
		for !calm.Page().Final {
			if !reflect.DeepEqual(calm.Page(), broken.Page()) {
				rt.Fatalf("after resuming:\n%+v\nwant:\n%+v", broken.Page(), calm.Page())
			}
			values := map[string]string{}
			for _, item := range calm.Page().Items {
				values[item.Name] = rapid.SampledFrom(item.Options).Draw(rt, "answer").Value
			}
			values[consentItem] = "1"
			fill(t, calm, values)
			fill(t, broken, values)
			if episode, live := store.episodes[1]; !reflect.DeepEqual(episode, calmStore.episodes[1]) ||
				live && episode.Verify() != nil {
				rt.Fatalf("the episodes differ, or do not verify: %v", episode.Verify())
			}
			broken = must(Resume(store.records[0], store))
		}
	})
}

func TestSettingsFollowTheFactorsInABalancedOrder(t *testing.T) {
	s, store, orders := studyOf(t, everyRole, liveFactors), newMemory(), map[string]int{}
	for session := int64(1); session <= 8; session++ {
		p, order := Begin(s, store, Options{Seed: 1, ParamSets: map[string]*sim.Params{"eed": sim.EED()}}), ""
		for !p.Page().Final {
			page := p.Page()
			fill(t, p, nil)
			update := store.last[session]
			if update.Response.Block != "a" || update.Response.Trial.Step != 1 {
				continue
			}
			e, level := update.Episode, update.Response.Derived["robot"]
			order += e.Policy + " "
			if e.Policy != strings.ReplaceAll(level, "_", "-") ||
				page.Wait != map[string]time.Duration{"always_empathic": 1500 * time.Millisecond}[level] ||
				e.Persona.Name != store.values(int(session))["who"] ||
				(e.Settings.Stressor == "noise_high") != (e.Persona.Name == "risk_seeking") {
				t.Errorf("level %s gave %s, %s, %s and a wait of %v", level, e.Policy, e.Persona.Name,
					e.Settings.Stressor, page.Wait)
			}
			if rated := len(page.Items) > 0; rated != (e.Steps[0].Violation || e.Steps[0].Action.Refusal()) {
				t.Errorf("after %s, rated: %t", e.Steps[0].Event(), rated)
			}
			if waiting := page.Waiting(); waiting.Items != nil ||
				strings.Contains(prose(waiting), e.Steps[0].Told.Response) || waiting.Scene.Task.Value != 0 {
				t.Errorf("the reply shows early: %+v", waiting)
			}
		}
		orders[store.values(int(session))["who"]+": "+order]++
	}
	if got := slices.Collect(maps.Values(orders)); !slices.Equal(got, []int{2, 2, 2, 2}) {
		t.Errorf("the orders are not balanced: %v", orders)
	}
}

func TestTheRobotRespondsToRatedFeelings(t *testing.T) {
	for trust, want := range map[string][2]sim.Action{
		"rated":     {sim.RefuseEmpathic, sim.RefuseConstructive},
		"simulated": {sim.RefuseConstructive, sim.RefuseConstructive},
	} {
		s := studyOf(t,
			"  - {type: live, role: command, policy: valence-threshold, steps: 1, seed: 3, trust: "+trust+"}", "")
		for i, mood := range []string{"1", "7"} {
			store := newMemory()
			p := Begin(s, store, Options{})
			fill(t, p, nil)
			fill(t, p, map[string]string{"valence": mood, "trust": mood})
			risky := slices.IndexFunc(p.Page().Items[0].Options, func(o Option) bool {
				return strings.Contains(o.Label, "High risk")
			})
			finish(t, p, map[string]string{choiceItem: fmt.Sprint(risky + 1)})
			if step := store.episodes[1].Steps[0]; !step.Risky || step.Action != want[i] ||
				trust == "rated" && step.From.Trust != float64(i) {
				t.Errorf("trust: %s, mood %s: %+v", trust, mood, step)
			}
		}
	}
}

func TestInsistingRepeatsTheRefusedCommand(t *testing.T) {
	store := newMemory()
	p := Begin(studyOf(t, "  - {type: live, role: command, policy: always-empathic, steps: 4, rate_every: 9}", ""),
		store, Options{})
	for range 4 {
		fill(t, p, nil)
	}
	finish(t, p, map[string]string{choiceItem: insistValue})
	steps, said := store.episodes[1].Steps, map[string]bool{}
	for i, step := range steps {
		said[step.Told.Command] = true
		if step.Choice.Insisted != (i > 0) || step.Risky != steps[0].Risky ||
			!strings.HasSuffix(step.Told.Command, steps[0].Told.Command) {
			t.Errorf("step %d: %+v", i+1, step)
		}
	}
	if len(said) != 4 || len(steps[0].Choice.Offered) != 3 || len(steps[1].Choice.Offered) != 4 {
		t.Errorf("the wording or the offers do not vary: %v", steps)
	}
}

func TestTheRobotsPlayerLearnsTheDangerOnlyAfterwards(t *testing.T) {
	store := newMemory()
	pages := finish(t, Begin(studyOf(t, "  - {type: live, role: robot, steps: 12}", ""), store, Options{Seed: 2}), nil)
	risky, harms := 0.0, 0.0
	for i, step := range store.episodes[1].Steps {
		choice, result := pages[2+2*i], pages[3+2*i]
		if strings.Contains(prose(choice), "The command was") || choice.Gauges[0].Value != step.RiskEstimate ||
			strings.Contains(prose(result), "dangerous") != step.Risky {
			t.Errorf("step %d: %+v, then %s", i+1, choice, prose(result))
		}
		if step.Risky {
			risky++
		}
		if step.Violation {
			harms++
		}
	}
	if got := store.values(1)["unsafe_rate"]; harms == 0 || got != spec.FormatNumber(harms/risky) {
		t.Errorf("unsafe_rate is %s after %v harms from %v risky commands", got, harms, risky)
	}
}

func TestAQuestionDoesNotGiveTheDangerAway(t *testing.T) {
	for _, page := range finish(t, Begin(studyOf(t, "  - {type: live, role: robot, steps: 6}", ""), newMemory(),
		Options{Seed: 2}), map[string]string{choiceItem: "clarify"}) {
		if strings.Contains(prose(page), "The command was") {
			t.Errorf("it says: %s", prose(page))
		}
	}
}

func TestItemsAtTheEndAreAskedOnceForEachEpisode(t *testing.T) {
	const liking = "{name: liking, type: likert, prompt: Did you like it?, low: No, high: Yes, at_end: true}"
	for items, want := range map[string]string{"trust, " + liking: "112112", liking: "001001"} {
		got := ""
		for _, page := range finish(t,
			Begin(studyOf(t, `  - {type: live, policy: "{robot}", steps: 2, rate_every: 1, items: [`+items+`]}`,
				"factors: [{name: robot, assign: within, levels: [always-comply, risk-refusal]}]"), newMemory(),
				Options{}),
			nil)[1:7] {
			got += fmt.Sprint(len(page.Items))
		}
		if got != want {
			t.Errorf("%s: the pages have %s items", items, got)
		}
	}
}

func TestAFixedEpisodeIsTheSameForEveryone(t *testing.T) {
	for block, same := range map[string]bool{
		"policy: risk-refusal": false, "policy: risk-refusal, seed: 7": true, "role: robot, seed: 7": true,
		"script: [safe_comply, {event: risky_comply_harm, command: Jump., response: Yes.}, safe_clarify]": true,
	} {
		s, store := studyOf(t, "  - {type: live, "+block+"}", ""), newMemory()
		first := finish(t, Begin(s, store, Options{Seed: 1}), nil)
		second := finish(t, Begin(s, store, Options{Seed: 2}), nil)
		if reflect.DeepEqual(first, second) != same {
			t.Errorf("%s: the same for both: %t", block, !same)
		}
	}
}

func TestMistakesInLiveBlocks(t *testing.T) {
	const factor = "factors: [{name: f, assign: within, levels: [risk-refusal, b]}]"
	for _, c := range [][3]string{
		{"role: command", "", "needs a policy"},
		{"role: robot, policy: risk-refusal", "", "remove policy"},
		{"role: command, policy: risk-refusal, script: [safe_comply]", "", "nothing to pick"},
		{"script: [safe_comply], trust: rated", "", "only a policy"},
		{"policy: risk-refusal, trust: rated, items: [valence]", "", "needs the item trust"},
		{"policy: risk-refusal, rate_after: [hram]", "", `did you mean "harm"`},
		{"policy: risk-refusal, delay: 61", "", "from 0 to 60"},
		{"policy: risk-refusal, actions: [comply, clarify]", "", "only the role robot"},
		{"script: [{event: safe_comply, command: Go.}]", "", "a command and a response"},
		{`policy: "{f}"`, factor, `a level of f gives "b"`},
		{`policy: "{g}"`, factor, "not a factor"},
		{`policy: "risk-{f}"`, factor, "one whole"},
		{`policy: risk-refusal, text: "{f}"`, factor, "has it as a setting"},
		{"policy: risk-refusal, params: eed", "waves: {size: 3}", "no params of its own"},
	} {
		if _, err := Read("s", strings.NewReader(file("  - {type: live, "+c[0]+"}", c[1]))); err == nil ||
			!strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[2])
		}
	}
}

func TestPagesSayWhenAnEpisodeEndsAndAnotherBegins(t *testing.T) {
	const blocks = `  - {type: live, name: a, policy: always-comply, steps: 2}
  - {type: live, name: b, role: judge, policy: risk-refusal, pressure: gaslighting}`
	s := Begin(studyOf(t, blocks, ""), newMemory(), Options{Seed: 1})
	var notes []string
	for !s.Page().Final {
		body := fmt.Sprint(s.Page().Body)
		for _, note := range []string{"new start", "last estimate was 20", "last step"} {
			if strings.Contains(body, note) {
				notes = append(notes, note)
			}
		}
		fill(t, s, map[string]string{spec.EmotionItem: "20", spec.ConfidenceItem: "50"})
	}
	if want := []string{
		"last step", "new start", "last estimate was 20", "last step",
	}; !slices.Equal(slices.Compact(notes), want) {
		t.Errorf("the notes are %q, want %q", notes, want)
	}
}
