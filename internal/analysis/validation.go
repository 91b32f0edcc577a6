package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
)

// baselineNames holds the words for each forecaster that a fit is compared with.
var baselineNames = map[string]string{
	"prior": "the prior", "last_rating": "repeating the last rating", "first_rating": "repeating the first rating",
	"beta": "the Beta model", "beta_from_first": "the Beta model from the first rating",
}

func baselines(names []string) string {
	var named []string
	for _, name := range names {
		named = append(named, baselineNames[name])
	}
	return words.And(named)
}

// Validation sets out a set's score on new people, with the verdict first.
func Validation(v *lab.Validated) *Result {
	r := newResult(v, v.Warnings)
	r.Lines(ValidationVerdict(v)...)
	r.Lines("A ! marks a miss that is large, and clear after allowing for the number of comparisons and for what " +
		"the set only assumes.")
	for _, t := range ValidationTables(v) {
		r.Add(t)
	}
	from := fmt.Sprintf("From %s.", v.Sample)
	if v.LeftOut > 0 {
		from += fmt.Sprintf(" Left out: %s whom it was fitted to.", words.Count(v.LeftOut, "participant"))
	}
	r.Lines(from)
	return r
}

// ValidatedOutcomes lists the set's outcomes that have a score, each on the scale of its answers.
func ValidatedOutcomes(v *lab.Validated) (outcomes []FittedOutcome) {
	for _, o := range v.Params.Outcomes() {
		if v.Outcomes[o.Name] != nil {
			outcomes = append(outcomes, FittedOutcome{o, o.Range(), true})
		}
	}
	return outcomes
}

// ValidationVerdict says whether the set predicted the new people, and where it failed.
func ValidationVerdict(v *lab.Validated) []string {
	var unforecast []string
	for _, o := range ValidatedOutcomes(v) {
		if v.Outcomes[o.Name].RMSE == nil && o.Process != nil {
			unforecast = append(unforecast, o.Name)
		}
	}
	if unforecast == nil {
		return verdict(v)
	}
	return append(verdict(v), fmt.Sprintf("Its rates are untested, since nobody rated %s twice in a live episode.",
		words.Or(unforecast)))
}

func verdict(v *lab.Validated) []string {
	people, name := words.Count(v.Participants, "new participant"), v.Name
	if strings.HasSuffix(name, ".json") {
		name = "the parameter set " + name
	}
	const fewest, mostFailures = 10, 4
	if v.Holds {
		sentence := fmt.Sprintf("On %s, %s holds: no prediction clearly failed.", people, name)
		if v.Participants < fewest {
			sentence += " So few could expose only a gross failure."
		}
		return []string{sentence}
	}
	var failures []string
	for _, o := range ValidatedOutcomes(v) {
		failures = append(failures, failuresOf(v, o)...)
	}
	if len(failures) > mostFailures {
		failures = append(failures[:mostFailures], "The tables mark the rest with !.")
	}
	return slices.Concat([]string{fmt.Sprintf("On %s, %s does not hold.", people, name)}, failures,
		[]string{"Fit these people too, and find what sets the two samples apart, before you rely on it."})
}

func failuresOf(v *lab.Validated, o FittedOutcome) (failures []string) {
	scored := v.Outcomes[o.Name]
	say := func(format string, args ...any) { failures = append(failures, fmt.Sprintf(format, args...)) }
	if at := slices.IndexFunc(v.Contrasts, func(c fit.RobotContrast) bool {
		return c.Flagged && c.Outcome == o.Name
	}); at >= 0 {
		c := v.Contrasts[at]
		say("It predicted a difference in %s of %s between %s and %s, and there was one of %s.", o.Name,
			o.signed(c.Predicted), c.Robot, c.Other, o.signed(c.Observed))
	}
	if scored.ClearlyBy != nil {
		say("It forecasts %s worse than %s.", o.Name, baselines(scored.ClearlyBy))
	}
	flagged := slices.DeleteFunc(slices.Concat(scored.Stories, scored.Residuals),
		func(r fit.Residual) bool { return !r.Flagged })
	if len(flagged) > 0 {
		worst := slices.MaxFunc(flagged, func(a, b fit.Residual) int {
			return cmp.Compare(math.Abs(a.Observed-a.Predicted), math.Abs(b.Observed-b.Predicted))
		})
		say("Its worst miss in %s is for %s: it predicted %s, and the mean was %s.", o.Name, eventAmong(worst),
			o.Format(worst.Predicted), o.Format(worst.Observed))
	}
	if scored.CoverageFlagged {
		say("Its 90%% intervals hold only %.0f%% of the ratings of %s.", 100**scored.Coverage, o.Name)
	}
	return failures
}

// ValidationTables leaves out any that would be empty. Each has a name and a caption. Past the first outcome, they
// list only those ratings of stories that are flagged. So they do for a moderator's parts of the sample.
func ValidationTables(v *lab.Validated) (tables []*document.Table) {
	add := func(name, caption string, t *document.Table) {
		if len(t.Rows) > 0 {
			t.Name, t.Caption, tables = name, caption, append(tables, t)
		}
	}
	contrasts := document.NewTable("outcome", "robot", "minus", ">predicted", ">95% range", ">observed", "")
	errors := document.NewTable("outcome", ">ratings", ">this set", ">prior", ">last", ">first", ">in 90%", "")

	for place, o := range ValidatedOutcomes(v) {
		for _, c := range v.Contrasts {
			if c.Outcome == o.Name && (place == 0 || c.Flagged || c.Rows != "stories") {
				robot, other := tellApart(c.Robot, c.Other)
				contrasts.Add(o.Name, robot, other, o.signed(c.Predicted), o.signed(c.Low)+" to "+o.signed(c.High),
					o.signed(c.Observed), mark(c.Flagged))
			}
		}
		scored := v.Outcomes[o.Name]
		if e := scored.RMSE; e != nil {
			errors.Add(o.Labelled(), scored.Ratings, o.distance(e.Model), o.distance(e.Prior), o.distance(e.LastRating),
				o.distance(e.FirstRating), fmt.Sprintf("%.0f%%", 100**scored.Coverage),
				mark(scored.CoverageFlagged || scored.ClearlyBy != nil))
		}
	}
	between := "Differences between robots in mean rating, predicted without any of these people's ratings:"
	if len(v.Contrasts) > 0 && v.Contrasts[0].Rows == "stories" {
		between = "Differences between refusals of risky commands, in stories:"
	}
	add("predicted differences", between, contrasts)
	add("forecast errors", "Root mean squared error in forecasting each live rating from those before it, beside "+
		"that of "+
		"the prior and of repeating the last or the first rating:", errors)
	order := phrase.EventOrder(v.Params.List())
	rank := func(row []document.Cell) int {
		name, _, _ := strings.Cut(row[0].Exact, " ")
		return slices.IndexFunc(order, func(e sim.Event) bool { return e.String() == name })
	}
	for place, o := range ValidatedOutcomes(v) {
		scored := v.Outcomes[o.Name]
		t := document.NewTable("event", "in", ">n", ">predicted", ">observed", ">95% of the miss", "")
		for i, r := range slices.Concat(scored.Stories, scored.Residuals) {
			where := "live"
			if i < len(scored.Stories) {
				where = "story"
			}
			if (place > 0 && where == "story" || r.Among != "") && !r.Flagged {
				continue
			}
			t.Add(eventAmong(r), where, r.Ratings, o.Format(r.Predicted), o.Format(r.Observed),
				o.signed(r.Low)+" to "+o.signed(r.High), mark(r.Flagged))
		}
		slices.SortStableFunc(t.Rows, func(a, b []document.Cell) int { return cmp.Compare(rank(a), rank(b)) })
		add("misses in "+o.Name, "Mean "+o.Labelled()+" by event:", t)
	}
	return tables
}

// tellApart names two planners by their refusals alone, which leaves room for the observed difference.
func tellApart(robot, other string) (string, string) {
	for _, shared := range []string{"planner:", "refuse_"} {
		if strings.HasPrefix(robot, shared) && strings.HasPrefix(other, shared) {
			robot, other = robot[len(shared):], other[len(shared):]
		}
	}
	return robot, other
}

func mark(flagged bool) string {
	if flagged {
		return "!"
	}
	return ""
}

func eventAmong(r fit.Residual) string {
	if r.Among == "" {
		return r.Event
	}
	return r.Event + " with " + r.Among
}
