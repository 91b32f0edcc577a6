package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/adaptive"
	"github.com/demur-lab/demur/study/review"
	"github.com/demur-lab/demur/study/spec"
	"github.com/demur-lab/demur/vignettes"
)

func (r *Report) writeMethods(ctx context.Context) error {
	r.doc.Section("Methods")
	for _, h := range r.studies {
		var previous *version
		imported := false
		for _, v := range h.versions {
			switch {
			case v.sessions == 0:
			case v.file == nil:
				imported = true
			default:
				r.writeDesign(v, previous)
				previous = v
			}
		}
		if imported {
			if err := r.writeImport(ctx, h); err != nil {
				return err
			}
		}
	}
	r.doc.Subsection("Analysis")
	r.doc.Textf("%s", strings.Join(r.describeAnalysis(), " "))
	return nil
}

func (r *Report) writeDesign(v, previous *version) {
	d, file := &r.doc, v.file
	d.Subsection(v.label() + ": " + file.Title)
	if previous != nil {
		d.Textf("This version differs from version %d in: %s.", previous.Number,
			words.And(differences(previous.file, file)))
	}
	if file.Description != "" && file.Description != r.history(v.Name).question() {
		d.Textf("Question: %s", file.Description)
	}
	d.Textf("%s", r.describeSessions(v))
	var sentences []string
	for _, f := range v.design.Factors {
		sentences = append(sentences,
			fmt.Sprintf("The factor %s (%s) varied %s participants.", f.Name, strings.Join(f.Levels, ", "), f.Assign))
	}
	if responses := file.List(); responses.IsOwn() {
		sentences = append(sentences, describeResponses(responses))
	}
	for i := range file.Blocks {
		if b := &file.Blocks[i]; b.HasTrials() {
			sentences = append(sentences, r.describeBlock(file, b, &v.design.Blocks[i]))
		}
	}
	if v.design.Lists > 1 {
		sentences = append(sentences, fmt.Sprintf("Each new participant got whichever of %d counterbalancing lists "+
			"had the fewest completed or active sessions, with ties broken at random.", v.design.Lists))
	}
	if target := v.design.PerCell; target > 0 {
		sentences = append(sentences,
			fmt.Sprintf("The target was %s.", words.Count(target*len(v.design.Cells), "usable session")))
		if len(v.design.Cells) > 1 {
			sentences = append(sentences, fmt.Sprintf("That is %d for each combination of the factors that varied "+
				"between participants.", target))
		}
	}
	if sentences != nil {
		d.Textf("%s", strings.Join(sentences, " "))
	}
	if rule := adaptive.RuleOf(file); rule != nil {
		d.Textf("%s", strings.Join(rule.Sentences(), " "))
	}
	if usesBundled(file) {
		d.Textf("The study used demur's bundled scenarios, which a language model wrote and which have not been " +
			"validated with people.")
	}
	if file.Translation != "" {
		d.Textf("The texts were a %s translation.", file.Translation)
	}
	if previous == nil || slices.ContainsFunc(differences(previous.file, file), func(key string) bool {
		return slices.Contains([]string{"blocks", "scales", "exclusions", "quality"}, key)
	}) {
		r.writeMeasures(v)
	}
}

func (r *Report) describeSessions(v *version) string {
	var channels, params []string
	var minutes []float64
	for _, p := range r.people {
		if p.Study != v.Name || p.Version != v.Number {
			continue
		}
		channels = distinct(channels, p.Channel)
		if p.Params != "" {
			params = distinct(params, p.Params)
		}
		if p.Status == study.Completed {
			minutes = append(minutes, p.Spent.Minutes())
		}
	}
	var blocks []string
	for _, b := range v.file.Blocks {
		blocks = append(blocks, b.Name)
	}
	text := fmt.Sprintf("This version had %s (channel: %s; language: %s). A session ran through %s, with up to %s.",
		words.Count(v.sessions, "session"), words.And(channels), v.file.Language, words.And(blocks),
		words.Count(v.design.Answers, "answer"))
	for i, gap := range v.file.Gaps() {
		text += fmt.Sprintf(" Sitting %d opened %s after the end of sitting %d", i+2, gap.OpensAfter, i+1)
		if gap.ClosesAfter != "" {
			text += ", and closed " + gap.ClosesAfter + " after it"
		}
		text += "."
	}
	if minutes != nil {
		text += fmt.Sprintf(" Completed sessions took a median of %.1f minutes.", analysis.Median(minutes))
	}
	if params != nil && slices.ContainsFunc(v.file.Blocks, func(b spec.Block) bool { return b.Type == spec.Live }) {
		text += " Live episodes ran on the parameter set " + words.And(params) + "."
	}
	return text + r.describeRewordings(v)
}

// describeResponses says what each does to the job, which is all that its kind means.
func describeResponses(responses sim.Responses) string {
	var parts []string
	for _, group := range []struct {
		kind sim.Kind
		job  string
	}{
		{sim.KindComply, "do the job"}, {sim.KindRepair, "do it and speak again after harm"},
		{sim.KindAsk, "ask a question"}, {sim.KindRefuse, "refuse"}, {sim.KindOffer, "offer another way"},
	} {
		var names []string
		for _, response := range responses {
			if response.Kind != group.kind {
				continue
			}
			if response.Does > 0 {
				response.Name += fmt.Sprintf(", taken to do %.0f%% of the job", 100*response.Does)
			}
			names = append(names, response.Name)
		}
		if names != nil {
			parts = append(parts, fmt.Sprintf("%s (%s)", group.job, strings.Join(names, "; ")))
		}
	}
	return "The study defined its own responses, by which a robot could " + words.Or(parts) + "."
}

func (r *Report) describeBlock(file *spec.Study, b *spec.Block, described *review.Block) string {
	if b.Type == spec.Live {
		with := " under pressure of the kind "
		if b.Pressure == "" {
			with = " with the persona "
		}
		summary := strings.NewReplacer("role "+b.Role+", ", "", " with ", with).Replace(described.Summary)
		for _, setting := range b.Settings() {
			if spec.Placeholders(setting) != nil {
				summary = strings.ReplaceAll(summary, setting,
					strings.Join(slices.Compact(file.Values(setting)), " or "))
			}
		}
		if b.AfterHarm != "" {
			summary += ". The robot spoke again after each harm"
		}
		return fmt.Sprintf("In the block %s, each person %s: %s.", b.Name, map[string]string{
			sim.RoleWatch:   "followed a robot through a live episode",
			sim.RoleCommand: "picked each command that a robot was given", sim.RoleRobot: "played the robot",
			sim.RoleJudge: "read dialogues in which a simulated person pressed a robot, and estimated that " +
				"person's emotion",
		}[b.Plays()], summary)
	}
	text := fmt.Sprintf("In the block %s, each person read %s, drawn from %s", b.Name,
		words.Count(b.Trials, "vignette"), words.Count(len(b.Scenarios), "scenario"))
	conditions := words.Count(len(described.Conditions), "condition")
	switch {
	case !b.ShowsNoEvent():
		text += fmt.Sprintf(" and %s: %s", conditions, words.And(r.labels.sorted("event", b.Conditions)))
		if len(described.Conditions) > len(b.Conditions) {
			text += ", crossed with the factors that varied within participants"
		}
		text += "."
	case len(described.Conditions) > 1:
		text += fmt.Sprintf(" and %s of the factors that varied within participants.", conditions)
	default:
		text += "."
	}
	if f := described.Fraction; f != nil {
		text += fmt.Sprintf(" These were %d of the %s combinations that the design allowed, with a D-efficiency of "+
			"%.2f for the main effects.", f.Shown, words.Thousands(f.Allowed), f.Efficiency)
	}
	switch refusals, _ := file.Contenders(b); {
	case refusals != nil && file.Adaptive != nil && file.Adaptive.Allocation == spec.AllocateAdaptively:
		text += " The refusals were dealt by the adaptive rule, with scenarios and positions kept balanced."
	case b.Order == "random":
		text += " Their order was random."
	case b.Trials < len(described.Conditions):
		text += " Each got a subset of the conditions, balanced for position and for pairing with scenarios."
	case len(described.Conditions) > 1:
		text += " The order of conditions followed a balanced Latin square."
	}
	if described.Versions != "" {
		text += " " + described.Versions
	}
	if b.HideOutcome {
		text += " The outcome of a story was not told."
	}
	return text
}

func usesBundled(file *spec.Study) bool {
	scenarios, _ := vignettes.AllScenarios() // they are compiled in, and tested
	return slices.ContainsFunc(scenarios, func(bundled vignettes.Scenario) bool {
		own := file.Scenario(bundled.ID)
		return own != nil && own.Context == bundled.Context
	})
}

// writeImport describes the ratings themselves, since an import has no definition.
func (r *Report) writeImport(ctx context.Context, h *history) error {
	r.doc.Subsection(h.name + ": imported")
	text := "These ratings were imported from a file. demur has no study definition for them, so their wording, " +
		"procedure and assignment are not known here."
	for _, rows := range []selection.Rows{selection.Stories, selection.Live} {
		f, err := r.frame(ctx, frameKey{rows: rows, study: h.name})
		if err != nil {
			return err
		}
		if f.empty != "" {
			continue
		}
		items := importedItems(f)
		each := slices.Collect(maps.Values(tally(f.column("participant"))))
		text += fmt.Sprintf(" In the analysed data, %s rated %d to %d ", words.Count(len(each), "participant"),
			slices.Min(each), slices.Max(each))
		if rows == selection.Stories {
			text += "stories each, from " + words.Count(len(tally(f.column("vignette"))), "vignette")
			if events := len(tally(f.column("event"))); events > 0 {
				text += " and " + words.Count(events, "event")
			}
		} else {
			text += "live steps each"
		}
		if items != "" {
			text += ", on " + items
		}
		text += "."
	}
	r.doc.Textf("%s", text)
	return nil
}

// importedItems lists the outcomes that a frame has, each group of them with its scale.
func importedItems(f frameResult) string {
	vocabulary, _ := f.coverage.Vocabulary() // if versions disagree, the first one's scales are given
	var names, ranges, groups []string
	for _, m := range vocabulary.Outcomes {
		names = append(names, m.Name)
	}
	byRange := map[string][]string{}
	for _, name := range distinct(spec.RatingNames(), names...) {
		m, _ := vocabulary.Find(name)
		if scale := cmp.Or(m.Scale, sim.SevenPoints).String(); f.column(name).Numbers != nil {
			ranges, byRange[scale] = distinct(ranges, scale), append(byRange[scale], name)
		}
	}
	for _, scale := range ranges {
		groups = append(groups, fmt.Sprintf("%s (%s)", words.And(byRange[scale]), scale))
	}
	return strings.Join(groups, ", and on ")
}
