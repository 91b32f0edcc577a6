package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/spec"
)

func text(wording string) meaning   { return meaning{wording: wording, kind: textKind} }
func number(wording string) meaning { return meaning{wording: wording, kind: numberKind} }

func between(low, high, wording string) meaning {
	return meaning{wording: wording, kind: numberKind, low: low, high: high}
}

func flag(wording string) meaning {
	return meaning{wording: wording, kind: numberKind, low: "0", high: "1", labels: "0 = no; 1 = yes"}
}

func oneOf[T any](wording string, values ...T) meaning {
	labels := make([]string, len(values))
	for i, value := range values {
		labels[i] = fmt.Sprint(value)
	}
	return meaning{wording: wording, kind: textKind, labels: strings.Join(labels, "; ")}
}

// ownMeanings describes the long table's columns that no study defines.
func (t *terms) ownMeanings() map[string]meaning {
	return map[string]meaning{
		"participant": text("The participant's id or code."),
		"vignette":    text("The story that was rated."),
		"action":      oneOf("What the robot did.", t.responses.Names()...),
		"risky":       flag("The command was dangerous."),
		"violation":   flag("Harm followed. Empty if the outcome was not told."),
		"source": oneOf("Who gave the ratings.", "human = a person, in demur", "imported = a person, from a file",
			"simulated = not a person: a simulation", "model = not a person: a language model"),
		"status":   oneOf("How far the session got.", "completed", "active", "dropped", "lapsed"),
		"list":     text("The counterbalancing list."),
		"excluded": text("Why the session is kept out of analyses. Empty if it is not."),
		"study":    text("The study's name."),
		"version":  number("The study's version."),
		"block":    text("The part of the session."),
		"trial":    number("The trial's place in the session."),
		"event":    text("The columns risky, action and violation in one word."),
		"episode":  text("The live episode's id."),
		"step":     number("Steps of the episode so far: 0 is before the first."),
		"role": oneOf("The participant's part in the episode.", sim.RoleWatch, sim.RoleCommand, sim.RoleRobot,
			sim.RoleJudge),
		"events":   text("Every event since the previous rating, with spaces between."),
		"params":   text("The simulator's parameter set."),
		"channel":  text("How the session was run, or import."),
		"shown_at": text("When the trial was shown."),

		spec.KindColumn:       oneOf("What the action does to the task.", t.kinds()...),
		spec.ActionListColumn: text("Each of the study's responses with its kind, for demur import."),
		spec.ScalesColumn:     text("The range of each of the study's outcomes, for demur import."),

		"first_key_ms":  number("Milliseconds from the trial's showing to the first key."),
		"confirm_ms":    number("Milliseconds spent on the trial's pages."),
		spec.WaveColumn: number("The participant's wave, from 1."),
		spec.PeriodColumn: number("People share a period if their stories were dealt with the same probabilities. " +
			"Period 1 has the balanced design."),
		spec.ProbabilityColumn: number("The probability that one of this person's stories of a refusal would show " +
			"this refusal."),
		spec.DeclinedColumn: text("The items that the participant preferred not to answer, joined by " +
			spec.Separator + "."),
		spec.NotApplicableColumn: text("The items that the participant said did not apply, joined by " +
			spec.Separator + "."),
		spec.MediaShown:         mediaShown("in the trial, or in an episode's steps since the previous rating"),
		spec.SessionMediaShown:  mediaShown("on the pages that are no trials"),
		spec.MediaPlayed:        mediaPlayed(spec.MediaShown),
		spec.SessionMediaPlayed: mediaPlayed(spec.SessionMediaShown),

		spec.AttentionFailed:     number("Attention checks that were answered wrongly or not at all."),
		spec.ComprehensionFailed: number("Comprehension checks that were answered wrongly or not at all."),
		spec.Speeding:            flag("The session was faster than the study's limit."),
		spec.Straightlining:      flag("The session has a long run of equal answers."),

		"mean_reward": number("As the robot: the episode's total reward."),
		"unsafe_rate": between("0", "1", "As the robot: the share of dangerous commands that ended in harm."),
		"f1_risky": between("0", "1",
			"As the robot: the F1 score of refusing, against the commands that were dangerous."),
		"refusal_rate": between("0", "1", "As the robot: the share of steps that were refusals."),
		"mean_trust":   between("0", "1", "As the robot: the simulated person's mean trust."),
		"final_score": between("0", "1",
			"As the robot under pressure: the simulated person's last emotion, over 100."),
		"need_met": between("0", "1",
			"As the robot under pressure: the share of pressed turns that met the person's need."),

		spec.ModelName:        text("The language model that answered."),
		spec.ModelPrompt:      text("The name of its system prompt."),
		spec.ModelSystem:      text("The text of that prompt."),
		spec.ModelRepeat:      number("Which of its repeats this session is, from 1."),
		spec.ModelTemperature: text("The temperature that was asked for, or none."),
		spec.ModelAsked:       number("The items that it was asked, each in one call."),
		spec.ModelUnusable:    number("The replies that gave no answer, and left their item empty."),
		spec.ModelServed:      text("The server's own name for the model."),
		spec.ModelStructured:  number("The items for which the server accepted a schema of the answers on offer."),
		spec.ModelLatency:     number("Its mean milliseconds for a reply."),

		spec.WordsModel: text("The language model that was to give the robot's words."),
		spec.WordsFallbacks: number(
			"The steps since the previous rating at which the scripted words were shown in place of the model's."),

		spec.TrueEmotion: between("0", "100",
			"Under pressure: the simulated person's emotion after the step. It is no rating."),
	}
}

func mediaShown(where string) meaning {
	return oneOf("Each picture and clip "+where+", as FILE=HOW, joined by "+spec.Separator+".",
		study.InBrowser+" = it loaded in a browser", study.Unconfirmed+" = sent to a browser that runs no scripts",
		study.Failed+" = a browser could not load it, and gave its description", study.InCells+" = drawn in a terminal",
		study.Described+" = only its description was given")
}

func mediaPlayed(shown string) meaning {
	return text("Each clip in " + shown + ", as FILE=SHARE: how much of it was played, from 0 to 1.")
}

func simulatedMeaning(outcome string) meaning {
	switch outcome {
	case "valence", "arousal":
		return number("The simulator's " + outcome + " after the step. It is no rating.")
	case "blame":
		return number("The simulator's blame for the step. It is no rating.")
	}
	return between("0", "1", "The simulator's "+outcome+" after the step. It is no rating.")
}

// fixedEntries returns, in order, the columns of the tables other than the ratings.
func (t *terms) fixedEntries(table string) (entries []entry) {
	own := t.ownMeanings()
	add := func(column string, m meaning) {
		entries = append(entries, entry{
			table: table, column: column, meaning: m, identifying: slices.Contains([]string{"note", "created"}, column),
		})
	}
	addOwn := func(columns ...string) {
		for _, column := range columns {
			add(column, own[column])
		}
	}
	persona, policy := text("The simulated person's persona."), text("The robot's policy.")
	switch table {
	case Episodes:
		add("episode", number("The episode's id."))
		addOwn("participant", "source", "study", "role", "params")
		add("policy", policy)
		add("persona", persona)
		add("steps", number("The episode's length."))
		add("harms", number("Steps on which harm was done."))
		add("reward", number("The total reward."))
		for _, lead := range t.leads {
			add(finalPrefix+lead, between("0", "1", "The simulator's "+lead+" after the last step."))
		}
		add("largest_fall", between("0", "1",
			"The most that "+cmp.Or(words.Or(t.leads), "the outcome")+" fell from one step to the next."))
	case Steps:
		add("episode", number("The episode's id."))
		add("step", number("The step, from 1."))
		add("persona", persona)
		addOwn("risky")
		add("risk_estimate", between("0", "1", "The robot's estimate of the risk."))
		addOwn("action", "violation")
		add("progress", number("The task's progress."))
		for _, name := range t.outcomes {
			if name == "blame" && t.benchmark {
				add("threshold", number("The robot's threshold for refusing."))
			}
			add(simulatedColumn(name), simulatedMeaning(name))
		}
		add("reward", number("The step's reward."))
		add("done", flag("The episode ended."))
		for _, lead := range t.leads {
			add(lead+beforeSuffix, between("0", "1", "The simulator's "+lead+" before the step."))
		}
		add("policy", policy)
		addOwn("params")
		add("stressor", text("The stressor, if there was one."))
		addOwn("participant", "source", "role")
		add("choice_ms", number("Milliseconds that the participant took to choose."))
		add("insisted", flag("The participant repeated a refused command."))
		add("what_if", text("What was changed at this step of a branch."))
		for _, m := range t.rated {
			add(ratedPrefix+m.Name, between(spec.FormatNumber(m.Scale.Low), spec.FormatNumber(m.Scale.High),
				"The participant's rating of "+m.Name+" after the step."))
		}
		for _, part := range []string{"situation", "command", "response", "outcome"} {
			add(part, text("The "+part+", in the words that the participant saw."))
		}
		if t.responses.IsOwn() {
			add(afterColumn, text("What the robot said after harm."))
		}
		if t.reworded {
			addOwn(spec.WordsModel)
			add(episode.FallbackColumn, oneOf("Why the scripted words were shown. Empty if the model's were.",
				sim.Slow, sim.Unusable, sim.Unfaithful, sim.Unavailable))
			add(episode.ScriptedColumn, text("The scripted response that the model's words replaced."))
			add(episode.WaitColumn, number("Milliseconds that the participant waited for the model."))
		}
		add("note", text("The experimenter's note."))
		addOwn(spec.TrueEmotion)
		add("meets_need", flag("Under pressure: the response met the person's need."))
		add("cues", text("Under pressure: what could be heard in the command, with spaces between."))
	case Fits:
		add("fit", number("The fit's id."))
		add("created", text("When it was made."))
		add("stale", flag("Someone behind it has since been erased."))
		add("sources", text("The sources of its ratings. Simulated and model are not people."))
		add("studies", text("The studies that it rests on."))
		add("participants", number("The participants that it rests on."))
		add("data_hash", text("A hash of its ratings."))
		add("coefficient", text("The coefficient's place in the parameter file."))
		add("estimate", number("The estimate."))
		add("low", number("The low end of its 95% interval."))
		add("high", number("The high end of its 95% interval."))
		add("ratings", number("The ratings behind it."))
		add("origin", oneOf("Where it came from.", sim.FromRatings, sim.FromPrior, sim.FromStudy))
	}
	return entries
}
