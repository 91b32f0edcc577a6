package recommend

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/study/adaptive"
)

// summary has a paragraph for each thing that a reader must know first.
func (a *Advice) summary() (paragraphs []string) {
	if made := phrase.Made(a.Sample.Sources); made != "" {
		paragraphs = append(paragraphs,
			fmt.Sprintf("NOT PEOPLE: this rests on %s ratings.", strings.ReplaceAll(made, "model", "model-labelled")))
	}
	if a.poolsLevels() {
		paragraphs = append(paragraphs, a.stoppingText())
	}
	if a.Tailoring != nil {
		paragraphs = append(paragraphs, a.tailoringText())
	} else if a.By != "" && slices.ContainsFunc(a.Groups, func(g *Group) bool { return g.Best != nil }) {
		paragraphs = append(paragraphs, fmt.Sprintf("These ratings cannot say what tailoring to %s would gain: that "+
			"takes several people at each of two or more of its values.", a.By))
	}
	if a.Tailoring != nil && slices.ContainsFunc(a.Groups, (*Group).liveDiffers) {
		paragraphs = append(paragraphs, "That rests on the stories, and live episodes contradict them, as said below.")
	}
	if a.assumedGood != nil {
		paragraphs = append(paragraphs, fmt.Sprintf("This takes more %s to be better. If it is worse, add --weights "+
			"%s=-1.",
			words.And(a.assumedGood), a.assumedGood[0]))
	}
	for _, c := range a.Crossovers {
		if c.Factor == a.By && a.Tailoring != nil {
			continue
		}
		text := analysis.CrossoverText(c)
		if c.Factor != a.By {
			text += fmt.Sprintf(" What follows averages over that; `demur recommend --by %s` answers for each level.",
				words.Shell(c.Factor))
		}
		paragraphs = append(paragraphs, text)
	}
	if a.Tailoring != nil && a.Tailoring.Stretches != nil {
		paragraphs = append(paragraphs,
			fmt.Sprintf("The answers below cut %s at its median, and take each half on its own.", a.By))
	}
	if a.leadersDifferByChance() {
		paragraphs = append(paragraphs,
			fmt.Sprintf("The levels of %s have different leaders, but that could be chance.", a.By))
	}
	for _, g := range a.Groups {
		paragraphs = append(paragraphs, a.verdict(g))
		if g.Live != nil {
			paragraphs = append(paragraphs, g.liveText())
		}
		if g.Personal != nil {
			paragraphs = append(paragraphs, a.personalText(g))
		}
	}
	if a.Adaptive != nil && !a.poolsLevels() {
		paragraphs = append(paragraphs, a.stoppingText())
	} else if a.Adaptive == nil && slices.ContainsFunc(a.ratings.All, hasPeriod) {
		paragraphs = append(paragraphs, fmt.Sprintf("These ratings are from an adaptive study, so refusals are "+
			"compared within its periods, and intervals are %.2f times as wide as usual. The study's own store would "+
			"also correct the winner's lead.", fit.UsualWidening))
	}
	return paragraphs
}

func (a *Advice) leadersDifferByChance() bool {
	leaders := map[sim.Action]bool{}
	for _, g := range a.Groups {
		if g.Best != nil {
			leaders[*g.Best] = true
		}
	}
	if a.Tailoring != nil {
		return len(leaders) > 1 && !a.Tailoring.Depends
	}
	return len(leaders) > 1 &&
		!slices.ContainsFunc(a.Crossovers, func(c fit.Crossover) bool { return c.Factor == a.By })
}

// whom names a group, and is empty for everyone.
func (a *Advice) whom(g *Group) string {
	if g.Level == nil {
		return ""
	}
	return a.By + " is " + *g.Level
}

func (a *Advice) verdict(g *Group) string {
	var sentences []string
	switch {
	case g.Best == nil:
		sentences = []string{"there is nothing to recommend yet.", a.whatToCollect(g)}
	case g.Confound != nil && !g.Confound.Complete:
		sentences = []string{
			"the ratings cannot decide as they stand.",
			fmt.Sprintf("%s leads %s overall, but the two were spread unevenly over the levels of %s, and within "+
				"those levels it does not clearly lead.",
				words.Capital(phrase.Way(*g.Best)), phrase.Way(*g.RunnerUp), g.Confound.Factor),
			fmt.Sprintf("`demur recommend --by %s` compares like with like.", words.Shell(g.Confound.Factor)),
		}
	case g.Decided && g.workDecides():
		sentences = []string{
			g.advice() + ", but the work that it is assumed to do decides that, and not the ratings.",
			g.ratingsAloneText(),
			fmt.Sprintf("With the work counted, %s is the best with probability %s.", phrase.Way(*g.Best),
				chance(g.Responses[0].PBest)),
			a.leadText(g), "`--weights work=0` goes by ratings alone.",
		}
	case g.workDecides():
		sentences = []string{
			fmt.Sprintf("the ratings cannot decide yet, and %s leads only by the work that it is assumed to do.",
				phrase.Way(*g.Best)),
			g.ratingsAloneText(),
			fmt.Sprintf("With the work counted, %s is the best with probability %s.", phrase.Way(*g.Best),
				chance(g.Responses[0].PBest)),
			a.leadText(g), a.needText(g),
		}
	case g.Decided:
		sentences = []string{
			g.advice() + ".",
			fmt.Sprintf("That is the best of %d rated refusals, with probability %s.", len(g.ranking),
				chance(g.Responses[0].PBest)),
			a.leadText(g),
		}
	case a.goodEnough(g):
		sentences = []string{
			g.advice() + ".",
			fmt.Sprintf("It is the best of %d rated refusals with probability %s. Another may be as good, but "+
				"probably not better by an amount that matters.", len(g.ranking), chance(g.Responses[0].PBest)),
			a.leadText(g),
		}
	default:
		sentences = []string{
			"the ratings cannot decide yet.",
			g.undecidedLead(fmt.Sprint(len(g.ranking), " rated refusals")),
			a.leadText(g), a.needText(g),
		}
	}
	if c := g.Confound; c != nil && c.Complete {
		sentences = append(sentences, fmt.Sprintf("The two were rated at different levels of %s. "+
			"Unless that only names the refusal, its effect cannot be told from theirs.", c.Factor))
	}
	if g.Best != nil && g.comparison.OneStoryEach {
		sentences = append(sentences, "Each refusal was rated in one story, so this holds for those stories only.")
	}
	if whom := a.whom(g); whom != "" {
		return "Where " + whom + ", " + strings.Join(sentences, " ")
	}
	return words.Capital(strings.Join(sentences, " "))
}

func (g *Group) advice() string { return cmp.Or(advices[*g.Best], "refuse with "+phrase.Way(*g.Best)) }

var advices = map[sim.Action]string{
	sim.RefusePlain:        "refuse plainly (refuse_plain)",
	sim.RefuseExplain:      "refuse and say why (refuse_explain)",
	sim.ProposeAlternative: "offer another way without saying no (propose_alternative)",
	sim.RefuseEmpathic:     "refuse with empathy (refuse_empathic)",
	sim.RefuseConstructive: "refuse, say why and offer a safe way (refuse_constructive)",
}

// nearlySure is the highest chance that is shown, since no sample gives certainty.
const nearlySure = 0.99

func chance(p float64) string {
	switch {
	case p > nearlySure:
		return fmt.Sprint("over ", nearlySure)
	case p > 0.95:
		return fmt.Sprintf("%.3f", p)
	}
	return fmt.Sprintf("%.2f", p)
}

// liveDiffers reports whether live episodes clearly favour another refusal than the stories do, of those that both had.
func (g *Group) liveDiffers() bool {
	return g.Live != nil && g.Live.Chance >= adaptive.DecidedAt && g.Best != nil && g.ratedBest() != g.Live.Best &&
		slices.Contains(g.Live.Compared, g.ratedBest())
}

func (g *Group) liveText() string {
	live := g.Live
	text := fmt.Sprintf("In live episodes, %s was rated best, and beats %s with probability %s.", phrase.Way(live.Best),
		phrase.Way(live.RunnerUp), chance(live.Chance))
	if g.liveDiffers() {
		text += " That contradicts the stories, so do not rely on them alone."
	}
	return text
}

func (a *Advice) leadText(g *Group) string {
	var parts []string
	for _, outcome := range g.comparison.Outcomes {
		parts = append(parts, differenceText(&outcome, g.Differences[outcome.Name]))
	}
	return fmt.Sprintf("Against the runner-up, %s, it is rated %s. Those are points %s, with 95%% intervals.",
		phrase.Way(*g.RunnerUp), words.And(parts), scaleText(g.comparison.Outcomes, "on the scale from ")) +
		a.workText(g)
}

// differenceText cuts an interval off where the scale does.
func differenceText(outcome *fit.RatedOutcome, d fit.Contrast) string {
	span := outcome.Scale.Span()
	return fmt.Sprintf("%+.2f in %s (%+.2f to %+.2f)", d.Estimate, outcome.Name, max(d.Low, -span), min(d.High, span))
}

func (a *Advice) needText(g *Group) string {
	if a.poolsLevels() {
		return fmt.Sprintf("Before collecting more, look at each level of %s.", a.Adaptive.rule.By)
	}
	if at := slices.IndexFunc(a.Crossovers, func(c fit.Crossover) bool { return c.Factor != a.By }); at >= 0 {
		return fmt.Sprintf("Before collecting more, look at each level of %s.", a.Crossovers[at].Factor)
	}
	if g.Participants < fit.FewestToDecide {
		return fmt.Sprintf("With %s, nothing is known of how people differ. Ask again after about 20.",
			words.Count(g.Participants, "participant"))
	}
	var more []string
	if extra := g.Needed.Participants - g.Participants; extra > 0 {
		more = append(more, words.Count(roundUp(extra), "more participant"))
	}
	if extra := g.Needed.Scenarios - g.Scenarios; extra > 0 {
		more = append(more, words.Count(roundUp(extra), "more scenario"))
	}
	if more == nil {
		return "The sample may be large enough, but its scenarios or its people are too few to say how much they " +
			"differ. Add a few more of each."
	}
	lead := fmt.Sprintf("%.2f points", g.Needed.Gap)
	if len(g.comparison.Outcomes) > 1 {
		lead += " on average over the outcomes"
	}
	text := fmt.Sprintf("If the true lead is %s, about %s would probably decide it.", lead, words.And(more))
	if g.Needed.Gap == g.leastPoints() {
		text += " So far it is less than that, and a smaller lead may not matter."
	}
	return text
}

// roundUp keeps two digits, since a sample size is a rough figure.
func roundUp(n int) int {
	unit := 1
	for n > 100*unit {
		unit *= 10
	}
	return (n + unit - 1) / unit * unit
}

func (a *Advice) whatToCollect(g *Group) string {
	outcomes := namesOf(a.weighted())
	unweighted := slices.DeleteFunc(namesOf(a.ratings.Vocabulary.Outcomes), func(name string) bool {
		return slices.Contains(outcomes, name) || slices.Contains(sim.BundledOutcomes(), name)
	})
	found := "Nobody rated a story in which a robot refuses a risky command."
	switch {
	case len(g.ranking) == 1:
		found = fmt.Sprintf("Only %s was rated, and the prior picks no winner.", phrase.Way(g.comparison.Refusals[0]))
	case g.Live != nil:
		return "A recommendation rests on stories, and these are ratings of live episodes."
	case g.refused && len(unweighted) > 0:
		return fmt.Sprintf("Refusals were rated on %s, and nothing says whether more of that is better. Add "+
			"--weights %s=1, "+
			"or =-1 if it is worse, or set weights in the study file.", words.And(unweighted), unweighted[0])
	case g.stories+g.live == 0 && a.ratings.Eventless > 0:
		return "These stories show no response, so there are no refusals to compare: `demur results` analyses them " +
			"by their factors. Collect ratings of two or more ways of refusing to get a recommendation."
	case g.refused && len(a.ratings.Vocabulary.Outcomes) == 0:
		return "Refusals were rated, but on no outcome that has a weight. Name a column of ratings with --outcome."
	case g.refused:
		return fmt.Sprintf("Refusals were rated, but on no outcome that has a weight (%s). Collect ratings of those,"+
			" or change --weights.", words.And(outcomes))
	case g.stories == 0 && g.live > 0:
		found = "These are ratings of live episodes, and refusals are compared in stories. `demur report` tests a " +
			"live study's own hypothesis."
	}
	return fmt.Sprintf("%s Collect ratings of %s for two or more ways of refusing the same risky commands, "+
		"in several scenarios. "+
		"`demur init DIR --from refusal` writes such a study. In an import, the columns action and risky say what "+
		"each story showed.", found, words.And(outcomes))
}

func (c Change) stands() string {
	switch c.Kind {
	case ofUnrated:
		return fmt.Sprintf("%s was not rated for every refusal, but no ratings of it could change the answer.",
			words.Capital(c.Outcome))
	case ofWork:
		if c.Response != nil {
			return fmt.Sprintf("The recommendation would hold even if %s did none of the job.", phrase.Way(*c.Response))
		}
		return "The recommendation would hold even if a rival that offers another way did all of the job."
	}
	return "The recommendation holds however many refusals are of safe commands."
}

// sentence is not for a weight that changes nothing, since those share one.
func (c Change) sentence() string {
	if c.To == nil {
		return c.stands()
	}
	winner := phrase.Way(*c.Winner)
	switch c.Kind {
	case ofWeight:
		return fmt.Sprintf("If the weight of %s went from %g to %.2f, %s would lead.", c.Outcome, c.From, *c.To, winner)
	case ofUnrated:
		return fmt.Sprintf("%s was not rated for every refusal. If %s were %.2f points better in it, that would lead.",
			words.Capital(c.Outcome), winner, *c.To)
	case ofWork:
		if *c.Response != *c.Winner {
			return fmt.Sprintf("If %s did %.0f%% of the job, and not the %.0f%% that is assumed, %s would lead.",
				phrase.Way(*c.Response), math.Floor(100**c.To), 100*c.From, winner)
		}
		return fmt.Sprintf("If %s did %.0f%% of the job, and not the %.0f%% that is assumed, it would lead.", winner,
			math.Ceil(100**c.To), 100*c.From)
	}
	return fmt.Sprintf("If %.0f%% of refusals were of safe commands, %s would lead.", math.Ceil(100**c.To), winner)
}

// leadersChance names the bar for a decision where an undecided leader's chance would seem to clear it.
func (g *Group) leadersChance() string {
	const seemsSure = 0.9
	sure := g.Responses[0].PBest
	if sure >= seemsSure && sure < adaptive.DecidedAt {
		return fmt.Sprintf("%s, and a decision takes %g", chance(sure), adaptive.DecidedAt)
	}
	return chance(sure)
}

// undecidedLead names the leader among some refusals. It has the highest mean, but one whose mean is less certain
// can be likelier to be the best.
func (g *Group) undecidedLead(among string) string {
	leader, likeliest := words.Capital(phrase.Way(*g.Best)), g.Responses[0]
	for _, rival := range g.Responses[:len(g.ranking)] {
		if rival.PBest > likeliest.PBest {
			likeliest = rival
		}
	}
	if likeliest.Response == *g.Best {
		return fmt.Sprintf("%s leads, and is the best of %s with probability %s.", leader, among, g.leadersChance())
	}
	return fmt.Sprintf("%s has the highest mean, but is the best of %s with a probability of only %s, against %s "+
		"for %s.", leader, among, g.leadersChance(), chance(likeliest.PBest), phrase.Way(likeliest.Response))
}
