package adaptive_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/testkit/expect"
	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study/adaptive"
	"github.com/demur-lab/demur/study/counterbalance"
	"github.com/demur-lab/demur/study/spec"
)

// studyFile has that many refusals, 15 scenarios, and a slider that is too wide for any rating to reach its ends.
func studyFile(t testing.TB, refusals, trials int, rule, more string) *spec.Study {
	t.Helper()
	text := "format: 1\nname: a\ntitle: A\nadaptive: {outcome: liking, margin: 0.1, " + rule + "}\n"
	text += more + "responses:\n"
	for i := range refusals {
		text += fmt.Sprintf("- {name: no_%c, kind: refuse, says: Never %[1]c.}\n", 'a'+i)
	}
	text += "scenarios:\n"
	for i := range 15 {
		text += fmt.Sprintf("- {id: s%d, context: Here., command: Go., risky: Bad., outcomes: {not_done: No.}}\n", i)
	}
	text += "blocks:\n- {type: consent, text: Yes?}\n- type: vignettes\n  conditions: ["
	for i := range refusals {
		text += fmt.Sprintf("no_%c, ", 'a'+i)
	}
	text += fmt.Sprintf("]\n  trials: %d\n  items: [{name: liking, type: slider, prompt: Well?, min: -5, max: 15, "+
		"step: 0.01, low: Not, high: Very}]\n- {type: debrief, text: Bye.}\n", trials)
	file, err := spec.Load("study.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// world is the Gaussian trial of the design notes. Drift is added evenly over the people up to the cap.
type world struct {
	name  string
	means []float64
	drift float64
}

// people rate the stories that they are dealt. They share no code with the model.
func (w world) people(file *spec.Study, random *rand.Rand) func(*adaptive.Look) [][]fit.Rating {
	rule, block, tally := adaptive.RuleOf(file), &file.Blocks[1], new(adaptive.Tally)
	var inScenario [15][]float64
	for s := range inScenario {
		level := 0.3 * random.NormFloat64()
		for _, mean := range w.means {
			inScenario[s] = append(inScenario[s], mean+level+0.2*random.NormFloat64())
		}
	}
	lists := random.Perm(file.Lists())
	return func(look *adaptive.Look) [][]fit.Rating {
		trials := file.Design(block).List(lists[tally.People%len(lists)], random)
		rule.Deal([][]counterbalance.Trial{1: trials, 2: nil}, nil, look, tally, random)
		offset := 0.6*random.NormFloat64() + w.drift*float64(tally.People)/float64(rule.AtMost)
		var ratings []fit.Rating
		for _, trial := range trials {
			ratings = append(ratings, fit.Rating{
				Participant: strconv.Itoa(tally.People), Vignette: strconv.Itoa(trial.Scenario),
				Event: rule.Refusals[trial.Condition].Risky(), Period: strconv.Itoa(rule.Period(look)),
				Values: map[string]float64{
					"liking": inScenario[trial.Scenario][trial.Condition] + offset + random.NormFloat64(),
				},
			})
		}
		return [][]fit.Rating{ratings}
	}
}

// record is the mean, over studies, of what became of each. The estimates are those that recommend gives.
type record struct {
	people, wrong, claimed, widening      float64
	covered, leaderCovered, leadCovered   float64
	pairsCovered, leadError, rawLeadError float64
}

func share(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

func (w world) runOnce(ctx context.Context, file *spec.Study, random *rand.Rand, infer bool) (r record, err error) {
	rule := adaptive.RuleOf(file)
	look, ratings, err := rule.Simulate(ctx, w.people(file, random))
	if err != nil {
		return r, err
	}
	leader := slices.IndexFunc(rule.Refusals, func(a sim.Action) bool { return a.Name == look.Answers[0].Leader })
	r.people, r.wrong = float64(look.People), share(slices.Max(w.means)-w.means[leader] > rule.Margin)
	if !infer {
		return r, nil
	}
	if err := rule.Complete(ctx, look, ratings); err != nil {
		return r, err
	}
	weights, outcomes := file.AdaptiveScore()
	c, err := fit.CompareRefusals(ctx, ratings[0], fit.RefusalOptions{
		Vocabulary: sim.Vocabulary{Responses: file.List(), Outcomes: outcomes}, Weights: weights, ScoreOnly: true,
		Widening: look.Widening,
	})
	if err != nil {
		return r, err
	}
	scale, second := outcomes[0].Scale, c.Ranking()[1]
	holds := func(c fit.Contrast, truth float64) float64 { return share(c.Low <= truth && truth <= c.High) }
	trueLead := (w.means[leader] - w.means[second]) / scale.Span()
	r.rawLeadError = (c.Score.Difference(leader, second).Estimate - trueLead) * scale.Span()
	rule.Deflate(c, look)
	lead := c.Score.Difference(leader, second)
	r.leadCovered, r.leadError = holds(lead, trueLead), (lead.Estimate-trueLead)*scale.Span()
	drifted := w.drift * r.people / float64(rule.AtMost) / 2
	for i, mean := range w.means {
		covered := holds(c.Score.Mean(i), scale.Unit(mean+drifted))
		r.covered += covered / float64(len(w.means))
		r.leaderCovered += covered * share(i == leader)
		next := (i + 1) % len(w.means)
		r.pairsCovered += holds(c.Score.Difference(i, next), (mean-w.means[next])/scale.Span()) / float64(len(w.means))
	}
	best, _ := c.Score.ChancesOfBest(0, 4000, 1)
	r.claimed, r.widening = share(best[leader] >= adaptive.DecidedAt || look.Stop == adaptive.Settled), look.Widening
	return r, nil
}

func (w world) run(t *testing.T, allocation string, trials, atMost, studies int, infer bool) (mean record) {
	t.Helper()
	file := studyFile(t, len(w.means), trials, fmt.Sprintf("at_most: %d, allocation: %s", atMost, allocation), "")
	records := make([]record, studies)
	expect.NoError(t, work.Each(t.Context(), 0, studies, func(ctx context.Context, i int) (err error) {
		records[i], err = w.runOnce(ctx, file, rand.New(rand.NewPCG(uint64(i), 26)), infer)
		return err
	}))
	fields := func(r *record) []*float64 {
		return []*float64{
			&r.people, &r.wrong, &r.claimed, &r.widening, &r.covered, &r.leaderCovered, &r.leadCovered, &r.pairsCovered,
			&r.leadError, &r.rawLeadError,
		}
	}
	for i := range records {
		for j, value := range fields(&records[i]) {
			*fields(&mean)[j] += *value / float64(studies)
		}
	}
	t.Logf("%s, %s: %+.3v", w.name, allocation, mean)
	return mean
}

var (
	oneRival   = world{name: "one rival", means: []float64{5.5, 5.2, 4.7, 4.5, 4.2, 3.8, 3.5, 3.0}}
	twoRivals  = world{name: "two rivals", means: []float64{5.5, 5.2, 5.2, 4.5, 4.2, 3.8, 3.5, 3.0}}
	sevenAlike = world{name: "seven alike", means: []float64{5.4, 5, 5, 5, 5, 5, 5, 5}}
)

func wantCoverage(t *testing.T, what string, coverage float64) {
	t.Helper()
	if coverage < 0.92 || coverage > 0.98 {
		t.Errorf("intervals of %s cover %.3f, and should cover 0.92 to 0.98", what, coverage)
	}
}

func TestThreeWorlds(t *testing.T) {
	thorough.OnRequest(t)
	for i, w := range []world{oneRival, twoRivals, sevenAlike} {
		t.Run(w.name, func(t *testing.T) {
			steered := w.run(t, spec.AllocateAdaptively, 4, 300, 400, true)
			balanced := w.run(t, spec.AllocateEvenly, 4, 300, 400, false)
			if ratio, most := steered.people/balanced.people, []float64{0.7, 0.7, 0.85}[i]; ratio > most {
				t.Errorf("it takes %.2f of the balanced design's people, and should take at most %g", ratio, most)
			}
			if steered.wrong > 0.07 {
				t.Errorf("it is wrong by over the margin in %.3f of the studies", steered.wrong)
			}
			wantCoverage(t, "means", steered.covered)
			wantCoverage(t, "differences", steered.pairsCovered)
			wantCoverage(t, "the lead", steered.leadCovered)
		})
	}
}

func TestEqualRefusals(t *testing.T) {
	thorough.OnRequest(t)
	for _, w := range []world{
		{"eight", slices.Repeat([]float64{5}, 8), 0}, {"eight drifting", slices.Repeat([]float64{5}, 8), 0.5},
		{"two drifting", []float64{5, 5}, 0.5},
	} {
		t.Run(w.name, func(t *testing.T) {
			r := w.run(t, spec.AllocateAdaptively, 4, 300, 400, true)
			if r.claimed > 0.07 {
				t.Errorf("it claims a difference in %.3f of the studies", r.claimed)
			}
			wantCoverage(t, "means", r.covered)
			wantCoverage(t, "differences", r.pairsCovered)
		})
	}
}

// This is TestThreeWorlds at a size for every run, so its limits allow for the Monte Carlo error of 24 studies.
func TestSteeringSavesPeople(t *testing.T) {
	thorough.Only(t)
	steered := oneRival.run(t, spec.AllocateAdaptively, 4, 300, 24, false)
	balanced := oneRival.run(t, spec.AllocateEvenly, 4, 300, 24, false)
	if steered.people >= balanced.people || steered.wrong > 0.2 {
		t.Errorf("steered %+v, and balanced %+v", steered, balanced)
	}
}

// One story a person leaves nothing to compare within a person, so only the periods keep drift out of the lead.
func TestDriftIsNotTakenForALead(t *testing.T) {
	w := world{name: "steep drift", means: []float64{5, 5, 5}, drift: 4}
	if r := w.run(t, spec.AllocateAdaptively, 1, 120, 20, true); r.claimed > 0.15 || r.pairsCovered < 0.85 {
		t.Errorf("%+v", r)
	}
}
