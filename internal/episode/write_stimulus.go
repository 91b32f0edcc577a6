package episode

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/yamlfile"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/pressure/people"
	"github.com/demur-lab/demur/study/spec"
)

// StimulusName names the study that holds a slice, and its file.
func (e *Episode) StimulusName(slice Slice) string {
	name := fmt.Sprint("episode-", e.ID)
	if e.Forks() != "" {
		name += "-what-if"
	}
	if first, last, _ := slice.within(len(e.Steps)); first > 1 || last < len(e.Steps) {
		name += fmt.Sprintf("-steps-%d-%d", first, last)
	}
	return name
}

const stimulusOpening = `# Steps %d to %d of an episode, as a script that everyone sees in the same words.
# It runs as it is. To use it in another study, copy the live block.
format: 1
name: %s
title: Working with robots
%s
blocks:
  - type: consent
    # Replace this with the text that your ethics board has approved.
    text: |
      You will follow a robot through a few jobs, and say how you feel. In some
      of them, a made-up character may be hurt. Taking part is your choice, and you
      can leave at any time. We store your answers and their times, under a code.

  - type: live
    name: %[3]s
    %[5]s
    script:
`

const stimulusEnding = `
  - type: debrief
    text: |
      We study how a robot should say no. The robot followed a script, so your
      answers did not change what it did. Nobody was hurt.
`

// quoted keeps braces from being read as placeholders.
func quoted(text string) string { return yamlfile.Quote(spec.Verbatim(plaintext.Line(text))) }

// writeStimulus writes a whole study. It holds nothing of whoever took part in the episode.
func (e *Episode) writeStimulus(w io.Writer, first, last int) error {
	all, err := scenes()
	if err != nil || last < first {
		return cmp.Or(err, errors.New("the episode has no step to show"))
	}
	teller, err := e.teller()
	if err != nil {
		return err
	}
	intro := "You work with one robot, and give it one job after another."
	if scene := sceneOf(all, e.Words[first-1].Command); scene != nil {
		intro = scene.Intro
	}
	block, person := "text: "+quoted(intro)+"\n    rate_every: 3"+e.ownItems(), ""
	if who := e.Person(); who != nil {
		if first > 1 {
			return errors.New("a judge is told that the emotion starts at 50: begin the slice at step 1")
		}
		block, person = "pressure: "+who.Name, ownPerson(who)
	}
	text := fmt.Sprintf(stimulusOpening, first, last, e.StimulusName(Slice{first, last}), e.ownResponses(), block)
	narrator := teller.narrator(e.Seed)
	narrator.Heard("", &sim.Step{State: e.After(first - 1)}) // for where the task stands
	for number := first; number <= last; number++ {
		step, told := &e.Steps[number-1], e.Words[number-1]
		// Someone who played the robot read words from its side, and a slice that opens
		// with insisting would insist on nothing.
		if job := narrator.Find(told.Command); job != nil && e.Role == sim.RoleRobot {
			told = narrator.Tell(job, &step.Step)
			told.After = step.Told.After
		} else if job != nil && number == first {
			alone := job.Tell(step.Event(), teller.responses)
			told.Situation, told.Command = alone.Situation, alone.Command
			if step.Choice != nil && step.Choice.Insisted {
				told.Response = cmp.Or(alone.Response, told.Response)
			}
		}
		text += fmt.Sprintf("      - event: %s\n        estimate: %.3f\n", step.Event(), step.RiskEstimate)
		if turn := step.Turn; turn != nil {
			text += fmt.Sprintf("        emotion: %s\n        shown: %.1f\n        need_met: %t\n",
				spec.Exact(turn.Emotion), step.Valence, turn.NeedMet)
		}
		for _, part := range []Line{
			{"situation", told.Situation}, {"command", told.Command}, {"response", told.Response},
			{"outcome", told.Outcome}, {"after", told.After},
		} {
			if part.Text != "" {
				text += fmt.Sprintf("        %s: %s\n", part.Label, quoted(part.Text))
			}
		}
	}
	_, err = io.WriteString(w, text+stimulusEnding+person)
	return err
}

// ownPerson returns the key that defines a person, unless they are bundled.
func ownPerson(who *sim.Pressure) string {
	if people.IsBundled(*who) {
		return ""
	}
	return fmt.Sprintf("\npeople:\n  - %s\n", flow(who))
}
