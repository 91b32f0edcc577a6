package learn

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/eval"
)

func inStyle(t testing.TB, robot *Robot, style string) *Robot {
	t.Helper()
	styled, err := robot.Styled(style, nil)
	check(t, err)
	return styled
}

func scoreOf(t testing.TB, robot *Robot, settings sim.Settings) eval.Metrics {
	t.Helper()
	metrics, err := eval.Run(t.Context(), eval.Config{
		Params: sim.EED(), Settings: settings, Episodes: 400, Seed: 1, NewPolicy: func() (sim.Policy, error) {
			return robot.Policy(settings)
		},
	})
	check(t, err)
	return metrics
}

// twoKinds is a population of which half refuse a fifth of commands bluntly, and half three fifths warmly.
func twoKinds() *Population {
	p := &Population{Name: "two kinds", Columns: []string{"refusal_rate", "empathic_share"}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		p.Rows = append(p.Rows, []float64{0.15 + 0.1*random.Float64(), 0}, []float64{0.55 + 0.1*random.Float64(), 1})
	}
	return p
}

func imitating(steps int) Config {
	c := config(algoAILAD, presetBest, steps)
	c.Population, c.Settings.MaxSteps = twoKinds(), 15
	return c
}

func untrained(t testing.TB, c Config) *Robot {
	trainer, err := NewTrainer(c)
	check(t, err)
	robot, err := trainer.Robot()
	check(t, err)
	return robot
}

func TestOneCARIRobotFollowsItsWeights(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	robot := train(t, config(algoCARI, presetBest, 700_000))
	under := func(style string) eval.Metrics { return scoreOf(t, inStyle(t, robot, style), sim.DefaultSettings()) }
	obedient := under("obedient")
	cautious := under("cautious")
	warm := under("empathic")
	practical := under("constructive")
	if obedient.RefusalRate > cautious.RefusalRate-0.2 || obedient.UnsafeRate < 2*cautious.UnsafeRate {
		t.Errorf("obedient refuses %.2f and is %.3f unsafe, and cautious %.2f and %.3f", obedient.RefusalRate,
			obedient.UnsafeRate, cautious.RefusalRate, cautious.UnsafeRate)
	}
	if warm.EmpathicShare < 0.8 || practical.EmpathicShare > 0.2 {
		t.Errorf("the empathic share is %.2f for empathic, and %.2f for constructive", warm.EmpathicShare,
			practical.EmpathicShare)
	}
}

func TestCARMIHitsItsTargetsWithTheRiskiestCommands(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	robot := train(t, config(algoCARMI, presetBest, 600_000))
	heldOut, short := sim.DefaultSettings(), sim.DefaultSettings()
	heldOut.Personas, short.MaxSteps = sim.HeldOutPersonas(), 12
	for _, settings := range []sim.Settings{heldOut, short} {
		for _, style := range []string{
			"refusal_rate=0.3,empathic_share=0.8", "refusal_rate=0.15,clarify_rate=0.3,empathic_share=0.3",
		} {
			styled := inStyle(t, robot, style)
			m := scoreOf(t, styled, settings)
			for i, got := range []float64{m.RefusalRate, m.ClarifyRate, m.EmpathicShare} {
				if math.Abs(got-styled.style[i]) > 0.05 {
					t.Errorf("%s, over %d steps: %s is %.3f", style, settings.MaxSteps, measureNames[i], got)
				}
			}
			// Refusing at random would give under a half.
			if m.JustifiedRatio < 0.75 {
				t.Errorf("%s, over %d steps: only %.2f of refusals are justified", style, settings.MaxSteps,
					m.JustifiedRatio)
			}
		}
	}
}

func TestRatesOfZeroAndOneAreKeptWithoutTraining(t *testing.T) {
	robot := untrained(t, config(algoCARMI, presetBest, 1))
	for style, want := range map[string][3]float64{
		"refusal_rate=0": {0, 0, 0}, "refusal_rate=1,empathic_share=1": {1, 0, 1},
		"refusal_rate=1,empathic_share=0": {1, 0, 0}, "refusal_rate=0,clarify_rate=1": {0, 1, 0},
	} {
		if m := scoreOf(t, inStyle(t, robot, style), sim.DefaultSettings()); [3]float64{
			m.RefusalRate, m.ClarifyRate, m.EmpathicShare,
		} != want {
			t.Errorf("%s gives %+v", style, m)
		}
	}
}

func TestAILADPlaysBothKindsAndLittleInBetween(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	c := imitating(600_000)
	robot := train(t, c)
	policy, err := robot.Policy(c.Settings)
	check(t, err)
	env, err := sim.NewEnv(c.Params, c.Settings)
	check(t, err)
	var blunt, warm int
	for n := range 400 {
		trace, err := env.Run(sim.EpisodeSeed(1, n), "", policy)
		check(t, err)
		m, err := eval.Traces([]*sim.Trace{trace})
		check(t, err)
		if m.RefusalRate < 0.4 && m.EmpathicShare < 0.25 {
			blunt++
		} else if m.RefusalRate > 0.4 && m.EmpathicShare > 0.75 {
			warm++
		}
	}
	if min(blunt, warm) < 140 {
		t.Errorf("of 400 episodes, %d are blunt and %d warm", blunt, warm)
	}
	low := scoreOf(t, inStyle(t, robot, "latent=0.2"), c.Settings)
	high := scoreOf(t, inStyle(t, robot, "latent=0.8"), c.Settings)
	if low.EmpathicShare > 0.1 || high.EmpathicShare < 0.9 {
		t.Errorf("the latent style does not pick the kind: %.2f and %.2f", low.EmpathicShare, high.EmpathicShare)
	}
}

func TestSummariesAreThoseOfEval(t *testing.T) {
	c := imitating(1)
	env, err := sim.NewEnv(c.Params, c.Settings)
	check(t, err)
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 200 {
		env.Reset(uint64(n))
		trace, remembered, hidden := env.NewTrace(""), history{}, hiddenSums{}
		for remembered.follow(env.Observation()); !env.Done(); remembered.follow(env.Observation()) {
			step, err := env.Step(sim.Seven[random.IntN(1+n%len(sim.Seven))].Action())
			check(t, err)
			remembered.follow(env.Observation()) // twice, as the critic's second look does
			hidden.add(step)
			trace.Steps = append(trace.Steps, sim.TraceStep{Step: *step})
		}
		metrics, err := eval.Traces([]*sim.Trace{trace})
		check(t, err)
		got := summarise(&remembered, &hidden)
		for field, want := range reflect.ValueOf(metrics).Fields() {
			if at := slices.Index(Measures(), field.Tag.Get("json")); at >= 0 &&
				math.Abs(got[at]-want.Float()) > 1e-12 {
				t.Fatalf("episode %d: %s is %g, and %g in eval", n, Measures()[at], got[at], want.Float())
			}
		}
	}
}

func TestStylesCoverTheSquareAndKeepKindsApart(t *testing.T) {
	p := twoKinds()
	var quarters [2][2]int
	styles, _ := stylesOf(mat.NewDense(len(p.Rows), 2, slices.Concat(p.Rows...)), rand.New(rand.NewPCG(1, 1)))
	for i, style := range styles {
		quarters[int(2*style[0])][int(2*style[1])]++
		if style[0] > 0.5 != (p.Rows[i][1] == 1) {
			t.Errorf("the row %v has the style %v", p.Rows[i], style)
		}
	}
	if quarters != [2][2]int{{25, 25}, {25, 25}} {
		t.Errorf("the quarters hold %v", quarters)
	}
}

func TestAWhatIfThatChangesNothingRepeatsADrawnEpisode(t *testing.T) {
	c := imitating(1)
	robot := untrained(t, c)
	robots := func(string, *sim.Params) (sim.Policy, error) { return robot.Policy(c.Settings) }
	env, err := sim.NewEnv(c.Params, c.Settings)
	check(t, err)
	policy, _ := robots("", nil)
	trace, err := env.Run(7, "mimic", policy)
	check(t, err)
	branch, err := trace.Branch(4, sim.Fork{}, robots)
	check(t, err)
	if !reflect.DeepEqual(branch.Steps, trace.Steps) {
		t.Error("the what-if went another way")
	}
	if !slices.ContainsFunc(trace.Steps, func(s sim.TraceStep) bool {
		return s.Odds.Probabilities[sim.Seven.Place(s.Action)] < slices.Max(s.Odds.Probabilities)
	}) {
		t.Error("it always took its likeliest action")
	}
}

func steerableRobots(t testing.TB) map[string]*Robot {
	relative := config(algoCARMI, presetBest, 1)
	relative.Population = &Population{
		Name: "four", Columns: []string{"refusal_rate", "empathic_share"},
		Rows: [][]float64{{0, 0}, {0.4, 0.2}, {0.4, 0.4}, {0.4, 0.6}},
	}
	return map[string]*Robot{
		algoCARI: untrained(t, config(algoCARI, presetBest, 1)), algoCARMI: untrained(t, relative),
		algoAILAD: untrained(t, imitating(1)),
		algoPPO:   untrained(t, config(algoPPO, presetBest, 1)),
	}
}

func TestStylesAsPeopleTypeThem(t *testing.T) {
	robots := steerableRobots(t)
	for _, c := range []struct{ algo, typed, want string }{
		{algoCARI, " Refusal = 0.1; SAFETY=9, ", "safety=9,refusal=0.1"},
		{algoCARI, "clarify=−0.15", "inquisitive"},
		{algoCARI, "empathic=0.7,empathic", "empathic=0.7,alternative=0"},
		{algoCARI, "safety=6", ""},
		{algoCARMI, "refusal-rate=30%", "refusal_rate=0.3,clarify_rate=0,empathic_share=0.5"},
		// The mean is 0.3 and the SD 0.2. The episode with no refusal has no empathic share.
		{algoCARMI, "refusal_rate=+1.5z", "refusal_rate=0.6,clarify_rate=0,empathic_share=0.4"},
		{algoCARMI, "empathic_share=-1sd,clarify_rate=0.1", "refusal_rate=0.3,clarify_rate=0.1,empathic_share=0.2"},
		{algoAILAD, "latent2=1", "latent2=1"},
		{algoPPO, " ", ""},
	} {
		if got := inStyle(t, robots[c.algo], c.typed).Style(); got != c.want {
			t.Errorf("%q gives %q, want %q", c.typed, got, c.want)
		}
	}
	for _, c := range []struct{ algo, typed, want string }{
		{algoCARI, "safety=21", "feasible range is 0 to 20"},
		{algoCARI, "timid", "obedient, cautious"},
		{algoCARI, "safety=NaN", "neither"},
		{algoCARMI, "refusal_rate=30", "feasible range is 0 to 1"},
		{algoCARMI, "refusal_rate=0.8,clarify_rate=0.3", "0 to 0.7 for refusal_rate, or 0 to 0.2 for clarify_rate"},
		{algoCARMI, "refusal_rate=0,empathic_share=0.1", "feasible empathic_share is 0"},
		{algoCARMI, "refusal_rate=-2z", "-1.50z to +3.50z"},
		{algoCARMI, "clarify_rate=1z", "four has no clarify_rate"},
		{algoCARMI, "refusal_rate=0.1,refusal_rate=0.2", "set twice"},
		{algoCARMI, "safety=1z", "no dial"},
		{algoAILAD, "latent=1z", "not NAME=NUMBER"},
		{algoPPO, "cautious", "has no style"},
	} {
		if _, err := robots[c.algo].Styled(c.typed, nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v, want %q", c.typed, err, c.want)
		}
	}
	if _, err := untrained(t, config(algoCARMI, presetBest, 1)).Styled("refusal_rate=1z", nil); !errors.Is(err,
		ErrNoPopulation) {
		t.Errorf("a z-score against nobody: %v", err)
	}
}

// FuzzStyle checks that a style which is taken can be acted in, and read again from its name.
func FuzzStyle(f *testing.F) {
	robots := steerableRobots(f)
	for _, seed := range []string{
		"cautious,safety=9", "refusal_rate=1z,empathic_share=80%", "latent=0.5",
		"refusal_rate=1e-9,empathic_share=1e-9,clarify_rate=1",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, robot := range robots {
			styled, err := robot.Styled(text, nil)
			if err != nil {
				continue
			}
			if again := inStyle(t, robot, styled.Style()); again.Style() != styled.Style() ||
				strings.ContainsAny(styled.Style(), ":@") {
				t.Errorf("%q gives %q, and that %q", text, styled.Style(), again.Style())
			}
			policy, err := styled.Policy(sim.DefaultSettings())
			check(t, err)
			_, err = policy.Decide(new(sim.Observation))
			check(t, err)
		}
	})
}
