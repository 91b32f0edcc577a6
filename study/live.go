package study

import (
	"math/rand/v2"

	"github.com/demur-lab/demur/internal/spec"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/policy"
	"github.com/demur-lab/demur/vignettes"
)

const roleWatch = "watch"

// episode is a live block under way in the real simulator.
type episode struct {
	block    *spec.Block
	steps    int
	env      *sim.Env
	policy   sim.Policy // nil under a script
	script   []string
	narrator *vignettes.Narrator
	trace    *sim.Trace
	unrated  []sim.Event
}

func liveSteps(b *spec.Block, p blockPlan) int {
	if len(b.Scripts) > 0 {
		return len(b.Scripts[p.Script])
	}
	return b.Steps
}

func (s *Study) startEpisode(b *spec.Block, p blockPlan, params *sim.Params, seed uint64) (*episode, error) {
	persona, err := sim.ParsePersona(b.Persona)
	if err != nil {
		return nil, err
	}
	e := &episode{
		block: b, steps: liveSteps(b, p),
		narrator: s.spec.Scene(b.Scene).Narrator(rand.New(rand.NewPCG(seed, streamWording))),
	}
	settings := sim.DefaultSettings()
	settings.Personas, settings.MaxSteps = []sim.Persona{persona}, e.steps
	if e.env, err = sim.NewEnv(params, settings); err != nil {
		return nil, err
	}
	if len(b.Scripts) > 0 {
		e.script = b.Scripts[p.Script]
		e.env.ResetAs(persona)
		e.trace = e.env.NewTrace(sim.ScriptPolicy)
		return e, nil
	}
	e.env.Reset(seed)
	e.trace = e.env.NewTrace(b.Policy)
	e.policy, err = policy.New(b.Policy, params)
	return e, err
}

// act takes the next step, by the script or by the policy.
func (e *episode) act() (*sim.Step, error) {
	if e.policy == nil {
		return e.env.Force(spec.ScriptedMove(spec.EventOf(e.script[len(e.trace.Steps)])))
	}
	decision, err := e.policy.Decide(e.env.Observation())
	if err != nil {
		return nil, err
	}
	return e.env.Step(decision.Action)
}

// liveSheet is the episode's opening at step 0, and after that takes a step.
func (s *Study) liveSheet(e *episode, number int, words map[string]string) (sheet, error) {
	page := sheet{block: e.block, words: words, trial: Trial{Role: roleWatch, Step: number}}
	if number == 0 {
		page.heading = s.Text("live_start")
		page.body = narrate(e.block.Text+"\n\n"+s.spec.Scene(e.block.Scene).Intro, words)
	} else {
		step, err := e.act()
		if err != nil {
			return sheet{}, err
		}
		told := expandExchange(e.narrator.Tell(step.Event()), words)
		e.trace.Steps = append(e.trace.Steps, sim.TraceStep{Step: *step, Told: told})
		e.unrated = append(e.unrated, step.Event())
		page.heading, page.body = s.Text("step", "n", number, "total", e.steps), s.tell("", told)
	}
	if number%e.block.RateEvery == 0 || e.env.Done() {
		page.trial.Events, e.unrated = e.unrated, nil
		for i := range e.block.Items {
			page.items = append(page.items, &e.block.Items[i])
		}
	}
	return page, nil
}
