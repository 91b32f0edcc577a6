package sim

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestLinksAreReversedAndTheirSlopesAreTheirs(t *testing.T) {
	const h = 1e-6
	for x := 0.005; x < 1; x += 0.033 {
		target, slope := TargetAt(PlaceOf(x))
		above, _ := TargetAt(PlaceOf(x) + h)
		if !near(target, x, 1e-9) || !near(slope, (above-target)/h, 1e-4) {
			t.Errorf("the target %g comes back as %g, with slope %g", x, target, slope)
		}
		share, slope := ShareAt(ProbitOf(x, 0))
		above, _ = ShareAt(ProbitOf(x, 0) + h)
		if !near(share, x, 1e-9) || !near(slope, (above-share)/h, 1e-4) {
			t.Errorf("the share %g comes back as %g, with slope %g", x, share, slope)
		}
	}
}

func TestDrawnPeopleHaveTheSetsMeansAndCorrelations(t *testing.T) {
	p := Prior()
	p.Trust.Variation.Fall, p.Trust.Variation.Start, p.Trust.Variation.Preference = exactly(1), exactly(1),
		exactly(0.05)
	p.People.SetCorrelation("trust.offset", "blame.offset", -0.8)
	p.People.SetCorrelation("trust.start", "trust.fall", 0.5)
	env, slot := must(NewEnv(p, DefaultSettings())), Seven.Slot(RefusePlain.Risky())
	var starts, falls, targets, blames, gaps []float64
	for i := range 20_000 {
		env.Reset(EpisodeSeed(1, i))
		trust := env.fitted.is[trustAt]
		starts, falls = append(starts, env.Observation().Trust), append(falls, trust.pulls[slot].rates[0])
		targets, blames = append(targets, trust.pulls[slot].target), append(blames, env.blames[slot])
		gaps = append(gaps, trust.pulls[slot].target-trust.pulls[Seven.Slot(Clarify.Safe())].target)
	}
	offset, _ := p.Trust.LiveSpreads()
	for name, pair := range map[string][3]float64{
		"mean start": {stat.Mean(starts, nil), 0.5, 0.01}, "mean fall": {stat.Mean(falls, nil), 0.3, 0.01},
		"SD of uniform starts":     {stat.StdDev(starts, nil), math.Sqrt(1.0 / 12), 0.015},
		"SD between two responses": {stat.StdDev(gaps, nil), 0.05 * math.Sqrt2, 0.006},
		"start with fall":          {stat.Correlation(starts, falls, nil), 0.48, 0.08},
		"trust with blame": {stat.Correlation(targets, blames, nil), -0.8 * offset / math.Hypot(offset, 0.05),
			0.06},
	} {
		if !near(pair[0], pair[1], pair[2]) {
			t.Errorf("%s is %.3f, want %.3f", name, pair[0], pair[1])
		}
	}
}

func moderated() *Params {
	p, event := Prior(), RefusePlain.Risky()
	p.People.Moderators = []Moderator{
		{Column: "robot", Levels: []string{"arm", "pet"}, Shares: []float64{0.75, 0.25}},
		{Column: "age", Mean: 40, SD: 10, Min: 18, Max: 70},
	}
	p.Trust.LiveShifts = Shifts{"robot=pet": {event: exactly(0.2)}, "age": {event: exactly(-0.05)}}
	p.Blame.Shifts = Shifts{"age": {event: exactly(1)}}
	return p
}

func TestForMovesOnlyTheModeratedTargets(t *testing.T) {
	p, event := moderated(), RefusePlain.Risky()
	kind := must(must(p.For("robot", "pet")).For("age", "50"))
	if live := kind.Trust.LiveTarget(event).Estimate; !near(live, 0.6+0.75*0.2-0.05, 0.002) {
		t.Errorf("the live target is %g", live)
	}
	moved := p.Blame.Thresholds.Locate(kind.Blame.Targets[event].Estimate) - p.Blame.Thresholds.Locate(0.32)
	if !near(moved, 1, 1e-9) {
		t.Errorf("blame moved by %g logits", moved)
	}
	if kind.Trust.LiveTarget(Comply.Safe()) != p.Trust.Targets[Comply.Safe()] || !reflect.DeepEqual(p, moderated()) {
		t.Error("another target moved, or the set itself did")
	}
	if err := kind.validate(); err != nil || kind.Name != "prior for robot=pet for age=50" {
		t.Error(kind.Name, err)
	}
	for want, given := range map[string][2]string{
		"no moderator": {"size", "1"}, "no level": {"robot", "dog"}, "from 18 to 70": {"age", "90"},
		"is not": {"age", "NaN"},
	} {
		if _, err := p.For(given[0], given[1]); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v gives %v", given, err)
		}
	}
}

func TestWithoutForPeopleHaveTheSamplesModerators(t *testing.T) {
	p := moderated()
	p.Trust.Spread, p.Trust.LiveShifts["age"] = exactly(0), nil
	env, pets := must(NewEnv(p, DefaultSettings())), 0.0
	for i := range 4000 {
		env.Reset(EpisodeSeed(1, i))
		pets += float64(bit(env.fitted.is[trustAt].pulls[Seven.Slot(RefusePlain.Risky())].target > 0.7)) / 4000
	}
	if !near(pets, 0.25, 0.04) {
		t.Errorf("%.3f of people meet the pet", pets)
	}
}

func TestPeopleSurviveTheFileAndBadOnesAreRefused(t *testing.T) {
	reread := func(p *Params) (*Params, error) {
		var file bytes.Buffer
		if err := p.Write(&file); err != nil {
			t.Fatal(err)
		}
		return ReadParams(&file)
	}
	p := moderated()
	p.People.SetCorrelation("trust.offset", "blame.offset", -0.8)
	p.Trust.Live = map[Event]Coefficient{Comply.Safe(): exactly(0.4)}
	if again, err := reread(p); err != nil || !reflect.DeepEqual(again, p) {
		t.Errorf("the set changed: %v", err)
	}
	for want, spoil := range map[string]func(*Params){
		"contradict":          func(p *Params) { p.People.SetCorrelation("trust.offset", "trust.start", 0.9) },
		"blame.start":         func(p *Params) { p.People.SetCorrelation("trust.offset", "blame.start", 0.1) },
		"no moderator does":   func(p *Params) { p.People.Moderators = nil },
		"add up to 1":         func(p *Params) { p.People.Moderators[0].Shares = []float64{1} },
		"must be from 0 to 1": func(p *Params) { p.Trust.Live[Comply.Safe()] = exactly(2) },
		"persistence":         func(p *Params) { p.Trust.Variation.Persistence = exactly(2) },
	} {
		spoilt := p.Clone()
		spoil(spoilt)
		if _, err := reread(spoilt); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestEnvironmentsShareTheirPeopleOnlyWhileTheirSetsAreEqual(t *testing.T) {
	p := Prior()
	first := must(NewEnv(p, DefaultSettings()))
	if must(NewEnv(Prior(), DefaultSettings())).fitted.from != first.fitted.from {
		t.Error("two environments under the prior each have a crowd")
	}
	for name, change := range map[string]func(){
		"a threshold": func() { p.Blame.Thresholds[0] -= 0.1 },
		"a target":    func() { p.Trust.Targets[RefusePlain.Risky()] = exactly(0.123) },
		"a rate":      func() { p.Trust.Fall = exactly(0.321) },
	} {
		before := must(NewEnv(p, DefaultSettings()))
		change()
		if must(NewEnv(p, DefaultSettings())).fitted.from == before.fitted.from {
			t.Errorf("the crowd stays after a change to %s", name)
		}
	}
}
