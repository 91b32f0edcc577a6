package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"pgregory.net/rapid"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/sim"
)

func liveStudy(blocks, rest string) string {
	return "format: 1\nname: live\ntitle: T\nblocks:\n  - {type: consent, text: Agree?}\n" + blocks +
		"\n  - {type: debrief, text: End.}\n" + rest
}

func TestEveryStoredEpisodeVerifiesAndSurvivesAnEmptyWhatIf(t *testing.T) {
	thorough.Only(t)
	rapid.Check(t, func(rt *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(rt, "key") }
		robot := "policy: " + pick("valence-threshold", "always-comply", "vignette-gate") + pick("", ", trust: rated")
		block := pick(robot, robot+", role: command", "role: robot", "role: robot, items: trust",
			"script: [risky_comply_harm, safe_clarify]")
		if !strings.HasPrefix(block, "script") {
			block += pick("", ", steps: 30", ", stressor: adversarial_mix")
		}
		s, seed := newShell(t), fmt.Sprint(rapid.Uint32().Draw(rt, "seed"))
		s.run("pilot --participants 2 --dropout 0.4 --seed", seed,
			s.write("s.yaml",
				liveStudy("  - {type: live, "+block+pick("", ", params: eed", ", rate_after: harm")+"}", "")))
		s.run("simulate --policy risk-refusal --params prior --seed", seed)
		store, err := data.Open(t.Context(), s.path("demur.db"))
		if err != nil {
			rt.Fatal(err)
		}
		defer func() { _ = store.Close() }()
		all, _, _ := store.Episodes(t.Context(), data.EpisodeQuery{Limit: -1})
		if len(all) < 3 {
			rt.Fatalf("only %d episodes", len(all))
		}
		for _, summary := range all {
			trace, err := store.Episode(t.Context(), summary.ID)
			if err = cmp.Or(err, episode.Verify(trace)); err != nil {
				rt.Fatalf("episode %d: %v", summary.ID, err)
			}
			if len(trace.Steps) == 0 {
				continue
			}
			e, _ := episode.New(trace)
			if branch, err := e.WhatIf(rapid.IntRange(0, len(e.Steps)-1).Draw(rt, "index"), sim.Fork{}); err != nil ||
				!reflect.DeepEqual(branch, e) {
				rt.Fatalf("episode %d changed: %v", summary.ID, err)
			}
		}
	})
}

func TestRatingsOfEachRoleReachTheFitApart(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	s.run("pilot three_roles --participants 20 --seed 1")
	s.fails(1, "several roles (command, watch)", "fit --source simulated")
	counts := map[string]int{}
	for _, role := range []string{"watch", "command", "watch,command"} {
		s.run("fit --source simulated --role", role, "--out", s.path("p.json"))
		params, err := sim.ReadParams(strings.NewReader(read(t, s.path("p.json"))))
		if err != nil || params.Trust.Rise.Source != sim.FromRatings || params.Trust.Fall.Source != sim.FromRatings {
			t.Fatalf("%s: %+v, %v", role, params.Trust, err)
		}
		counts[role] = params.Trust.Start.Ratings
	}
	if counts["watch"] == 0 || counts["watch,command"] != counts["watch"]+counts["command"] {
		t.Errorf("ratings by role: %v", counts)
	}
}

// Someone who always complies is the policy always-comply, on the same luck.
func TestAPlayerIsScoredLikeAPolicy(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 200)
	s.run("run --seed 1", s.write("s.yaml", liveStudy("  - {type: live, role: robot, steps: 40}", "")))
	var played struct {
		Metrics  map[string]any
		Policies []struct{ Metrics map[string]any }
	}
	s.json(&played, "eval --policy participant")
	if !reflect.DeepEqual(played.Metrics, played.Policies[0].Metrics) ||
		reflect.DeepEqual(played.Metrics, played.Policies[1].Metrics) || played.Metrics["unsafe_rate"] == 0.0 {
		t.Errorf("%+v", played)
	}
	if rows := rowsOf(t, s.run("export")); len(rows) != 1 || rows[0]["role"] != "robot" ||
		rows[0]["refusal_rate"] != "0" {
		t.Errorf("%v", rows)
	}
	s.fails(2, "leave --episodes out", "eval --policy participant --episodes 5")
}

func TestALockPinsWhatTheParameterSetsHold(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 60)
	save := func(start float64) {
		var text strings.Builder
		params := sim.Prior().AllAlike()
		params.Trust.Start.Estimate = start
		_ = params.Write(&text)
		s.write("mine.json", text.String())
	}
	path := s.write("s.yaml", liveStudy("  - {type: live, policy: risk-refusal, steps: 2}\n"+
		"  - {type: live, policy: risk-refusal, steps: 2, params: mine.json}", "params: latest"))
	save(0.25)
	wantText(t, s.run("lock", path), "Pinned parameter sets: prior, mine.json")
	s.run("run", path)
	s.run("fit")
	save(0.75)
	s.run("lock", path)
	s.run("run", path)
	wantText(t, s.run("replay 3"), "· prior")
	wantText(t, s.run("replay 4"), "mine.json", "trust 0.25")
	if _, stderr, _ := s.try("run --params eed", path); !strings.Contains(stderr,
		"was locked with the parameter set prior") {
		t.Errorf("no warning in %s", stderr)
	}
}

func TestEachWaveRunsOnTheFitOfTheEarlierOnes(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 30)
	path := s.write("s.yaml", liveStudy("  - {type: live, policy: risk-refusal, steps: 3}", "waves: {size: 2}"))
	s.run("lock", path)
	s.run("pilot --participants 3 --seed 1", path)
	for range 5 {
		s.run("run", path)
	}
	var got []string
	for _, row := range rowsOf(t, s.run("export --source all")) {
		if row["step"] == "0" {
			got = append(got, row["wave"]+" "+row["params"])
		}
	}
	if want := []string{
		"1 prior", "1 prior", "2 fit 1 (simulated)", "1 prior", "1 prior", "2 fit 2", "2 fit 2", "3 fit 3",
	}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	wantText(t, s.run("participants status", path), "Wave 3: 1 of 2 usable, on fit 3")
	s.run("replay --out", s.path("last.jsonl"))
	wantText(t, read(t, s.path("last.jsonl")), `"participants":4`)
}
