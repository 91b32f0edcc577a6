package study

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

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
	if answers > 30 || !s.Completed() || store.records[0].Status != Completed ||
		episode.Policy != "valence-threshold" || len(episode.Steps) != 6 {
		t.Errorf("%d answers, status %s, %d steps of %s", answers, store.records[0].Status, len(episode.Steps),
			episode.Policy)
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
			live = append(live, r.Trial.Events...)
			if r.Trial.Role != "" && (r.Trial.Step%3 == 0) != (len(r.Answers) == 3) {
				t.Fatalf("step %d has %d ratings", r.Trial.Step, len(r.Answers))
			}
		}
		unjustified := slices.ContainsFunc(live, func(e sim.Event) bool { return e.Action().Refusal() && !e.Risky() })
		if len(events) != 15 || len(scenarios) != 15 || len(live) < 12 || len(live) > 16 || !unjustified ||
			!slices.Contains(live, sim.RiskyComplyHarm) {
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
			asked++
			if len(page.Items) != 1 || page.Body[len(page.Body)-1].Voice != Person {
				t.Fatalf("%+v", page)
			}
		}
	}
	if asked != 15 {
		t.Errorf("asked %d times", asked)
	}
}

func TestResumingAnywhereGivesTheSameSession(t *testing.T) {
	thorough.Only(t)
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
		if !reflect.DeepEqual(got, want[stop:]) ||
			!reflect.DeepEqual(broken.records[0].Responses, whole.records[0].Responses) ||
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
		if err := s.Confirm(t.Context(), unhurried); !errors.Is(err, io.ErrShortWrite) ||
			!reflect.DeepEqual(s.Page(), before) || s.Completed() {
			t.Fatalf("page %d: %v", pages, err)
		}
		store.fail = nil
		if err := s.Confirm(t.Context(), unhurried); err != nil || len(store.records) != 1 ||
			len(store.records[0].Responses) != pages+1 {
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

const longEpisode = "  - {type: live, policy: always-comply, persona: conservative, steps: 60, rate_every: 7}"

func TestALiveEpisodeHasItsStudysObjective(t *testing.T) {
	for _, c := range []struct {
		keys      string
		options   Options
		objective sim.Objective
		harm      float64
		banded    bool
	}{
		{"", Options{}, sim.Ratings, 6, false},
		{"weights: {harm: 12}\ntrust_band: [0.5, 0.7]", Options{}, sim.Ratings, 12, true},
		{"", Options{Params: sim.EED()}, sim.Benchmark, 0, true},
		{"objective: ratings", Options{Params: sim.EED()}, sim.Ratings, 6, false},
		{"", Options{KeepsBenchmark: true}, sim.Benchmark, 0, true},
	} {
		store := newMemory()
		finish(t, Begin(studyOf(t, longEpisode, c.keys), store, c.options), nil)
		trace := store.episodes[1]
		s := trace.Settings
		if s.Objective != c.objective || s.RatingWeights.Harm != c.harm || (s.Band(trace.Params) != nil) != c.banded ||
			trace.Verify() != nil {
			t.Errorf("%+v gave %+v", c, s)
		}
		if c.objective == sim.Ratings && len(trace.Steps) != 60 {
			t.Errorf("%+v ended after %d steps", c, len(trace.Steps))
		}
	}
}

func TestABenchmarkEpisodeEndsEarlyWhenTheTaskIsDone(t *testing.T) {
	store := newMemory()
	finish(t, Begin(studyOf(t, longEpisode, "objective: benchmark"), store, Options{Seed: 3}), nil)
	steps, responses := store.episodes[1].Steps, store.records[0].Responses
	last := responses[len(responses)-1]
	if len(steps) == 60 || steps[len(steps)-1].Progress != 1 || last.Trial.Step != len(steps) ||
		len(last.Answers) != 3 {
		t.Errorf("%d steps, and the last page is %+v", len(steps), last)
	}
}

func TestTheParameterSetDrivesTheLiveEpisode(t *testing.T) {
	trusting := sim.Prior().AllAlike()
	trusting.Trust.Start.Estimate = 0.9
	store := newMemory()
	finish(t, Begin(must(Load("quick")), store, Options{Params: trusting}), nil)
	if store.episodes[1].Start.Trust != 0.9 || store.records[0].Params != trusting {
		t.Errorf("it starts at %+v", store.episodes[1].Start)
	}
}
