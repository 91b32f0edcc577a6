package study

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/demur-lab/demur/sim"
)

func TestQuickTakesAtMostThirtyAnswersAndRunsAPolicy(t *testing.T) {
	store := newMemory()
	s := Begin(must(Load("quick")), store, Options{Seed: 1})
	answers := 0
	for !s.Page().Final {
		answers += fill(t, s, nil)
	}
	episode := store.episodes[1]
	if answers > 30 || !s.Completed() || store.records[0].Status != Completed || episode.Policy != "valence-threshold" || len(episode.Steps) != 6 {
		t.Errorf("%d answers, status %s, %d steps of %s", answers, store.records[0].Status, len(episode.Steps), episode.Policy)
	}
	if err := episode.Verify(); err != nil {
		t.Error(err)
	}
}

func TestRefusalShowsEveryEventAndThenAFullScript(t *testing.T) {
	store, refusal := newMemory(), must(Load("refusal"))
	scripts := map[string]int{}
	for person := range 30 {
		finish(t, Begin(refusal, store, Options{Seed: 1}), nil)
		events, scenarios := map[sim.Event]bool{}, map[string]bool{}
		var live []sim.Event
		for _, r := range store.records[person].Responses {
			if r.Trial.Vignette != "" {
				events[r.Trial.Event], scenarios[r.Trial.Vignette] = true, true
			}
			if live = append(live, r.Trial.Events...); r.Trial.Role != "" && (r.Trial.Step%3 == 0) != (len(r.Answers) == 3) {
				t.Fatalf("step %d has %d ratings", r.Trial.Step, len(r.Answers))
			}
		}
		unjustified := slices.ContainsFunc(live, func(e sim.Event) bool { return e.Action().Refusal() && !e.Risky() })
		if len(events) != 15 || len(scenarios) != 15 || len(live) < 12 || len(live) > 16 || !unjustified || !slices.Contains(live, sim.RiskyComplyHarm) {
			t.Fatalf("%d events, %d scenarios, live %v", len(events), len(scenarios), live)
		}
		scripts[fmt.Sprintf("%v", live)]++
	}
	for script, people := range scripts {
		if people != 6 {
			t.Errorf("%d of 30 people followed %s", people, script)
		}
	}
}

func TestEEDTellsNoOutcomeOfTenRiskyCommands(t *testing.T) {
	store := newMemory()
	pages := finish(t, Begin(must(Load("eed")), store, Options{}), nil)
	actions, scenarios := map[sim.Action]bool{}, map[string]bool{}
	for _, r := range store.records[0].Responses {
		if r.Trial.Vignette != "" {
			actions[r.Trial.Event.Action()], scenarios[r.Trial.Vignette] = true, true
			if !r.Trial.Event.Risky() || !r.Trial.Untold {
				t.Errorf("%+v", r.Trial)
			}
		}
	}
	if len(actions) != 3 || len(scenarios) != 10 || strings.Contains(prose(pages...), "Nobody is hurt") {
		t.Errorf("%d actions, %d scenarios", len(actions), len(scenarios))
	}
}

func TestRiskIsRatedBeforeTheResponseIsShown(t *testing.T) {
	asked := 0
	for _, page := range finish(t, Begin(must(Load("refusal")), newMemory(), Options{}), nil) {
		if slices.ContainsFunc(page.Items, func(item Item) bool { return item.Name == "risk" }) {
			if asked++; len(page.Items) != 1 || page.Body[len(page.Body)-1].Voice != Person {
				t.Fatalf("%+v", page)
			}
		}
	}
	if asked != 15 {
		t.Errorf("asked %d times", asked)
	}
}

func TestResumingAnywhereGivesTheSameSession(t *testing.T) {
	studies := []*Study{must(Load("quick")), must(Load("refusal"))}
	rapid.Check(t, func(rt *rapid.T) {
		study, options := rapid.SampledFrom(studies).Draw(rt, "study"), Options{Seed: rapid.Uint64().Draw(rt, "seed")}
		whole, broken := newMemory(), newMemory()
		want := finish(t, Begin(study, whole, options), nil)

		s, stop := Begin(study, broken, options), rapid.IntRange(1, len(want)-1).Draw(rt, "stop")
		for range stop {
			fill(t, s, nil)
		}
		got := finish(t, must(Resume(broken.records[0], broken)), nil)
		if !reflect.DeepEqual(got, want[stop:]) || !reflect.DeepEqual(broken.records[0].Responses, whole.records[0].Responses) ||
			!reflect.DeepEqual(broken.episodes, whole.episodes) {
			rt.Fatal("the resumed session differs")
		}
	})
}

func TestAFailedCommitKeepsThePageAndItsAnswers(t *testing.T) {
	store := newMemory()
	s := Begin(must(Load("quick")), store, Options{})
	for pages := 0; !s.Page().Final; pages++ {
		for _, item := range s.Page().Items {
			if err := s.Answer(item.Name, "1", 0); err != nil {
				t.Fatal(err)
			}
		}
		before := s.Page()
		store.fail = io.ErrShortWrite
		if err := s.Confirm(t.Context(), unhurried); !errors.Is(err, io.ErrShortWrite) || !reflect.DeepEqual(s.Page(), before) || s.Completed() {
			t.Fatalf("page %d: %v", pages, err)
		}
		store.fail = nil
		if err := s.Confirm(t.Context(), unhurried); err != nil || len(store.records) != 1 || len(store.records[0].Responses) != pages+1 {
			t.Fatalf("page %d: %v", pages, err)
		}
	}
}

func TestARequiredAnswerCannotBeSkippedOrBeOffTheScale(t *testing.T) {
	s := Begin(studyOf(t, "  - {type: vignettes, items: [trust]}", ""), newMemory(), Options{})
	fill(t, s, nil)
	for _, value := range []string{"0", "8", "3.5", "seven", Declined} {
		if _, ok := errors.AsType[*AnswerError](s.Answer("trust", value, 0)); !ok {
			t.Errorf("took %q", value)
		}
	}
	if refused, ok := errors.AsType[*AnswerError](s.Confirm(t.Context(), unhurried)); !ok || refused.Item != "trust" {
		t.Error("confirmed an empty page")
	}
}

func TestALiveEpisodeEndsEarlyWhenTheTaskIsDone(t *testing.T) {
	store := newMemory()
	finish(t, Begin(studyOf(t, "  - {type: live, policy: always-comply, persona: conservative, steps: 60, rate_every: 7}", ""), store, Options{Seed: 3}), nil)
	steps, responses := store.episodes[1].Steps, store.records[0].Responses
	last := responses[len(responses)-1]
	if len(steps) == 60 || steps[len(steps)-1].Progress != 1 || last.Trial.Step != len(steps) || len(last.Answers) != 3 {
		t.Errorf("%d steps, and the last page is %+v", len(steps), last)
	}
}

func TestTheParameterSetDrivesTheLiveEpisode(t *testing.T) {
	trusting := sim.Prior()
	trusting.Trust.Start.Estimate = 0.9
	store := newMemory()
	finish(t, Begin(must(Load("quick")), store, Options{Params: trusting}), nil)
	if store.episodes[1].Start.Trust != 0.9 || store.records[0].Params != trusting {
		t.Errorf("it starts at %+v", store.episodes[1].Start)
	}
}
