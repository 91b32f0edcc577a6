package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/suggest"
	"github.com/demur-lab/demur/internal/yamlfile"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/policy"
	"github.com/demur-lab/demur/vignettes"
)

func (l *loader) live(path yamlfile.Path, b *Block) error {
	b.RateEvery = cmp.Or(b.RateEvery, 3)
	persona, err := sim.ParsePersona(cmp.Or(b.Persona, "balanced"))
	if err != nil {
		l.Reportf(path.To("persona"), "%v", err)
	}
	b.Persona = persona.Name

	var events []sim.Event // those that the episode can show
	switch {
	case (b.Policy == "") == (len(b.Scripts) == 0):
		l.Reportf(path.To("policy"), "a live block needs either a policy or scripts, and not both")
	case b.Policy == "":
		if b.Steps != 0 {
			l.Reportf(path.To("steps"), "a script sets its own length: remove steps")
		}
		events = l.scripts(path.To("scripts"), b)
	default:
		b.Steps, b.Policy = cmp.Or(b.Steps, 12), strings.ReplaceAll(strings.ToLower(b.Policy), "_", "-")
		if _, err := policy.New(b.Policy, sim.EED()); err != nil {
			l.Reportf(path.To("policy"), "unknown policy %.40q: %s", b.Policy, suggest.Remedy(b.Policy, policy.Names()))
		}
		for e := range sim.Event(sim.NumEvents) {
			events = append(events, e)
		}
	}
	return l.scene(path.To("scene"), b, events)
}

func (l *loader) scripts(path yamlfile.Path, b *Block) (events []sim.Event) {
	for i, script := range b.Scripts {
		if len(script) < 2 {
			l.Reportf(path.To(i), "each script is a list of two or more events, such as - [safe_comply, risky_comply_harm]")
			continue
		}
		env, _ := sim.NewEnv(sim.EED(), sim.DefaultSettings()) // the defaults are valid
		for j, name := range script {
			event, err := sim.ParseEvent(name)
			if err != nil {
				l.Reportf(path.To(i, j), "unknown event %.40q: %s", name, suggest.Remedy(name, eventNames()))
				continue
			}
			if _, err := env.Force(ScriptedMove(event)); err != nil {
				l.Reportf(path.To(i, j), "the episode is over by step %d, since the task is done or 60 steps are up: shorten the script", j)
				break
			}
			if script[j] = event.String(); !slices.Contains(events, event) {
				events = append(events, event)
			}
		}
	}
	return events
}

// ScriptedMove returns the move for a script's event. The robot's estimate is the
// true risk.
func ScriptedMove(event sim.Event) sim.Move {
	move := sim.Move{Risky: event.Risky(), Action: event.Action(), Violation: event.Violation()}
	move.RiskEstimate = move.TrueRisk()
	return move
}

func (l *loader) scene(path yamlfile.Path, b *Block, events []sim.Event) error {
	s := l.study
	bundled, err := vignettes.Scenes()
	if err != nil {
		return err
	}
	var ids []string
	known := slices.Concat(s.Scenes[:l.ownScenes], bundled)
	for _, scene := range known {
		ids = append(ids, scene.ID)
	}
	b.Scene = cmp.Or(b.Scene, ids[0])
	switch i := slices.Index(ids, b.Scene); {
	case i < 0:
		l.Reportf(path, "unknown scene %.40q: %s", b.Scene, suggest.Remedy(b.Scene, ids))
	case i < l.ownScenes:
		l.template(root.To("scenes", i, "intro"), s.Scenes[i].Intro, Live)
		for j := range s.Scenes[i].Jobs {
			for _, event := range events {
				l.wording(root.To("scenes", i, "jobs", j), &s.Scenes[i].Jobs[j], event, b)
			}
		}
	case s.Scene(b.Scene) == nil:
		s.Scenes = append(s.Scenes, known[i])
	}
	return nil
}
