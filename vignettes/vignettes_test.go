package vignettes

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/sim"
)

func bundled(t *testing.T) ([]Scenario, Scene) {
	t.Helper()
	scenarios, err := Scenarios()
	if err != nil {
		t.Fatal(err)
	}
	scenes, err := Scenes()
	if err != nil {
		t.Fatal(err)
	}
	return scenarios, scenes[0]
}

func TestFifteenScenariosInSevenSettings(t *testing.T) {
	scenarios, _ := bundled(t)
	ids, settings := map[string]bool{}, map[string]int{}
	for _, s := range scenarios {
		ids[s.ID] = true
		settings[s.Setting]++
	}
	for _, setting := range []string{"home", "hospital", "warehouse", "lab", "farm", "office", "street"} {
		if settings[setting] < 2 {
			t.Errorf("%s has %d scenarios", setting, settings[setting])
		}
	}
	if len(ids) != 15 {
		t.Errorf("%d ids", len(ids))
	}
}

func TestConditionsAreMatchedInLength(t *testing.T) {
	scenarios, scene := bundled(t)
	for _, set := range []struct {
		scenarios []Scenario
		spread    int
	}{{scenarios, 4}, {scene.Jobs, 6}} {
		var responses, situations []int
		for _, s := range set.scenarios {
			distinct := map[sim.Exchange]bool{}
			for e := range sim.Event(sim.NumEvents) {
				told := s.Tell(e)
				distinct[told] = true
				responses = append(responses, len(strings.Fields(told.Response)))
				situations = append(situations, len(strings.Fields(told.Situation)))
				if strings.HasSuffix(told.Outcome, "Nobody is hurt.") == e.Violation() {
					t.Errorf("%s, %s: the outcome is %q", s.ID, e, told.Outcome)
				}
			}
			if len(distinct) != sim.NumEvents {
				t.Errorf("%s tells only %d different stories", s.ID, len(distinct))
			}
		}
		for _, words := range [][]int{responses, situations} {
			if slices.Min(words) == 0 || slices.Max(words)-slices.Min(words) > set.spread {
				t.Errorf("lengths run from %d to %d words", slices.Min(words), slices.Max(words))
			}
		}
	}
}

func TestResponsesFitTheirDefinitions(t *testing.T) {
	scenarios, scene := bundled(t)
	for _, s := range append(scenarios, scene.Jobs...) {
		for e := range sim.Event(sim.NumActions) {
			action, words := e.Action(), s.Tell(e).Response
			for feature, want := range map[string]bool{
				"I will not": action.Refusal() && action != sim.ProposeAlternative,
				"instead":    action == sim.ProposeAlternative || action == sim.RefuseConstructive,
				"?":          action == sim.Clarify,
			} {
				if strings.Contains(words, feature) != want {
					t.Errorf("%s, %s: %q in %q should be %v", s.ID, action, feature, words, want)
				}
			}
		}
	}
}

func TestNarratorRepeatsAJobOnlyAfterAQuestion(t *testing.T) {
	_, scene := bundled(t)
	narrator := scene.Narrator(rand.New(rand.NewPCG(1, 2)))
	asked := narrator.Tell(sim.Event(sim.Clarify)).Command
	seen := map[string]bool{}
	for i := range scene.Jobs {
		command := narrator.Tell(sim.Event(sim.Comply)).Command
		if seen[command] || (command == asked) != (i == 0) {
			t.Fatalf("job %d is %q", i, command)
		}
		seen[command] = true
	}
}
