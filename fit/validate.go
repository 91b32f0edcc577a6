package fit

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/demur-lab/demur/fit/internal/live"
	"github.com/demur-lab/demur/fit/internal/targets"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/sim"
)

// Validation scores a frozen parameter set on other people's ratings. Every value is on the scale from 0 to 1.
type Validation struct {
	Participants int `json:"participants"`
	// Holds is false if anything below is flagged.
	Holds    bool                          `json:"holds"`
	Outcomes map[string]*OutcomeValidation `json:"outcomes"`
	// Contrasts are between the robots of live episodes or, if there is only one, between the refusals in stories.
	Contrasts []RobotContrast `json:"contrasts"`
}

// OutcomeValidation is the part about one outcome that anyone rated.
type OutcomeValidation struct {
	// Ratings counts the live ones after an episode's first. If there are none, NotChecked says why.
	Ratings    int               `json:"ratings"`
	NotChecked string            `json:"not_checked,omitempty"`
	RMSE       *ValidationErrors `json:"rmse"`
	// ClearlyBy names those of the RMSE that are below the model's by more than chance.
	ClearlyBy []string `json:"clearly_beaten_by,omitempty"`
	// Coverage is the share of those ratings that lay within their 90% predictive intervals.
	Coverage        *float64 `json:"coverage"`
	CoverageFlagged bool     `json:"coverage_flagged"`
	// Residuals go by the event just before each live rating, and Stories by the one that was told.
	Residuals []Residual `json:"residuals"`
	Stories   []Residual `json:"stories"`
}

// ValidationErrors are root mean squared errors. Model and Prior forecast each rating from all before it in its
// episode.
type ValidationErrors struct {
	Model       float64 `json:"model"`
	Prior       float64 `json:"prior"`
	LastRating  float64 `json:"last_rating"`
	FirstRating float64 `json:"first_rating"`
}

// Residual compares an event's mean rating with the mean of its forecasts.
type Residual struct {
	Event string `json:"event"`
	// Among is empty for everyone. Otherwise it names a moderator's level, or one side of its mean.
	Among     string  `json:"among,omitempty"`
	Ratings   int     `json:"ratings"`
	Predicted float64 `json:"predicted"`
	Observed  float64 `json:"observed"`
	// Low and High are the 95% interval of Observed − Predicted.
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Flagged bool    `json:"flagged"`

	// miss is the part of Observed − Predicted that counts against the set.
	miss, se, df float64
}

// leastMiss is the smallest miss that is flagged: a quarter of a point on the scale from 1 to 7.
const leastMiss = 0.25 / 6

// Validate changes nothing in the set. The caller must make sure that it was not fitted to these people.
func Validate(ctx context.Context, params *sim.Params, ratings []Rating, seed uint64) (*Validation, error) {
	if params.Dynamics != sim.DynamicsFitted {
		return nil, errors.New("eed has no model of people's ratings: name a fit, or prior")
	}
	s, err := newSample(params, ratings)
	if err != nil {
		return nil, err
	}
	v := &Validation{Outcomes: map[string]*OutcomeValidation{}, Contrasts: []RobotContrast{}}
	outcomes, contrasts := make([]*OutcomeValidation, len(s.items)), make([][]RobotContrast, len(s.items))
	err = work.Each(ctx, 0, len(s.items), func(ctx context.Context, i int) error {
		it := s.items[i]
		o, _ := params.Outcome(it.Name)
		scored := &OutcomeValidation{Residuals: []Residual{}, Stories: s.storyResiduals(params, it),
			NotChecked: NotMoving}
		if episodes := s.series(it); o.Process != nil {
			scored.scoreLive(ctx, s, params, o, episodes)
			contrasts[i] = robotContrasts(params, o, episodes, seed)
		}
		if scored.Ratings > 0 || len(scored.Stories) > 0 {
			outcomes[i] = scored
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	v.Contrasts = append(v.Contrasts, slices.Concat(contrasts...)...)
	ofStories, raters := len(v.Contrasts) == 0, map[string]bool{}
	for i, it := range s.items {
		if outcomes[i] == nil {
			continue
		}
		v.Outcomes[it.Name] = outcomes[i]
		if ofStories {
			v.Contrasts = append(v.Contrasts, s.storyContrasts(params, it)...)
		}
		for j := range ratings {
			if it.answered(&ratings[j]) {
				raters[ratings[j].Participant] = true
			}
		}
	}
	if len(v.Outcomes) == 0 {
		return nil, errors.New("there is nothing to forecast: it takes ratings of the set's outcomes in stories, or " +
			"twice in a live episode")
	}
	v.Participants = len(raters)
	v.flag()
	return v, nil
}

// flag marks each miss that matters, and that chance would give in under 5% of studies with that many comparisons.
func (v *Validation) flag() {
	count := len(v.Contrasts)
	for _, o := range v.Outcomes {
		count += len(o.Residuals) + len(o.Stories)
	}
	v.Holds = true
	flagged := func(miss, se, df float64) bool {
		isClear := math.Abs(miss) > max(leastMiss, criticalValue(1-0.025/float64(count), df)*se)
		v.Holds = v.Holds && !isClear
		return isClear
	}
	for i := range v.Contrasts {
		c := &v.Contrasts[i]
		c.Flagged = flagged(c.Observed-c.Predicted, c.se, c.df)
	}
	for _, o := range v.Outcomes {
		for _, residuals := range [][]Residual{o.Residuals, o.Stories} {
			for i := range residuals {
				r := &residuals[i]
				r.Flagged = flagged(r.miss, r.se, r.df)
			}
		}
		v.Holds = v.Holds && !o.CoverageFlagged && o.ClearlyBy == nil
	}
}

// tally sums values for each person, since one person's are alike.
type tally struct {
	sums, counts []float64
	last         string
}

func (t *tally) add(person string, value float64) {
	if t.sums == nil || person != t.last {
		t.sums, t.counts, t.last = append(t.sums, 0), append(t.counts, 0), person
	}
	t.sums[len(t.sums)-1] += value
	t.counts[len(t.counts)-1]++
}

func (t *tally) count() int { return int(floats.Sum(t.counts)) }

func (t *tally) mean() float64 { return floats.Sum(t.sums) / floats.Sum(t.counts) }

// error returns the mean's standard error, clustered by person (Cochran 1977), and its degrees of freedom. It
// counts one more person, whose values have the usual SD, so that it is never 0.
func (t *tally) error(usual float64) (se, df float64) {
	mean, people, total := t.mean(), float64(len(t.sums)), floats.Sum(t.counts)
	squares := usual * usual * total / people
	for i, sum := range t.sums {
		miss := sum - mean*t.counts[i]
		squares += miss * miss
	}
	return math.Sqrt(squares) / total, people
}

// cell is an event among a part of the sample.
type cell struct {
	among string
	level targets.Level
}

// eventTally compares a cell's ratings with their forecasts.
type eventTally struct {
	misses    tally
	forecasts float64
	// terms sums the moderators' terms, and scenarios holds those that were told.
	terms     []float64
	scenarios map[string]bool
}

type eventTallies map[cell]*eventTally

func (s *sample) addMiss(to eventTallies, r *Rating, level targets.Level, rating, forecast float64) {
	terms := s.terms(r)
	for _, among := range s.groups(r) {
		t := to[cell{among, level}]
		if t == nil {
			t = &eventTally{terms: make([]float64, len(terms)), scenarios: map[string]bool{}}
			to[cell{among, level}] = t
		}
		t.misses.add(r.Participant, rating-forecast)
		t.forecasts, t.scenarios[r.Vignette] = t.forecasts+forecast, true
		floats.Add(t.terms, terms)
	}
}

// residuals come in the order of the events, with everyone's first. doubt gives the standard error of a mean forecast.
func (s *sample) residuals(tallies eventTallies, doubt func(sim.Event, *eventTally) float64) []Residual {
	residuals := []Residual{}
	for _, c := range slices.SortedFunc(maps.Keys(tallies), func(a, b cell) int {
		return cmp.Or(cmp.Compare(a.among, b.among), s.rank(a.level)-s.rank(b.level))
	}) {
		t := tallies[c]
		count, miss := t.misses.count(), t.misses.mean()
		r := Residual{Event: c.level.String(), Among: c.among, Ratings: count, Predicted: t.forecasts / float64(count)}
		r.se, r.df = t.misses.error(usualSD)
		r.se, r.miss, r.Observed = math.Hypot(r.se, doubt(c.level.Event, t)), miss, r.Predicted+miss
		half := criticalValue(0.975, r.df) * r.se
		r.Low, r.High = max(-r.Predicted, miss-half), min(1-r.Predicted, miss+half)
		residuals = append(residuals, r)
	}
	return residuals
}

func (v *OutcomeValidation) scoreLive(
	ctx context.Context, s *sample, params *sim.Params, o sim.NamedOutcome, episodes []series,
) {
	const z90 = 1.6448536269514722
	prior := params.Vocabulary().Prior()
	assumed, _ := prior.Outcome(o.Name)
	model, rival := populationOf(params, o), populationOf(prior, assumed)
	var squares [4]tally // in the order of ValidationErrors
	var covered tally
	literal := populationOf(params, o)
	clear(literal.Doubt)
	byEvent, takenLiterally := eventTallies{}, eventTallies{}
	for _, episode := range episodes {
		if ctx.Err() != nil {
			return
		}
		from, _ := forBeta(episode)
		who, last, unfitted := episode.first.Participant, from.First, rival.Forecasts(live.Person{Steps: episode.Steps})
		literally := literal.Forecasts(episode.Person)
		for i, f := range model.Forecasts(episode.Person) {
			step := episode.Steps[f.Step]
			for j, forecast := range []float64{f.Mean, unfitted[i].Mean, last, from.First} {
				squares[j].add(who, (step.Rating-forecast)*(step.Rating-forecast))
			}
			within := 0.0
			if math.Abs(step.Rating-f.Mean) <= z90*f.SD {
				within = 1
			}
			covered.add(who, within)
			level := targets.Level{Event: s.events[step.Event]}
			s.addMiss(byEvent, episode.first, level, step.Rating, f.Mean)
			s.addMiss(takenLiterally, episode.first, level, step.Rating, literally[i].Mean)
			last = step.Rating
		}
	}
	v.Ratings, v.NotChecked = covered.count(), ""
	if v.Ratings == 0 {
		v.NotChecked = "nobody rated it twice in a live episode"
		return
	}
	v.RMSE = &ValidationErrors{
		math.Sqrt(squares[0].mean()), math.Sqrt(squares[1].mean()), math.Sqrt(squares[2].mean()),
		math.Sqrt(squares[3].mean()),
	}
	for i, name := range []string{"prior", "last_rating", "first_rating"} {
		// A baseline must also be better by a twentieth, since the prior can be as right as a fit.
		const margin = 0.95 * 0.95
		if _, clearly := beats(squares[i+1].sums, squares[0].sums); clearly &&
			squares[i+1].mean() < margin*squares[0].mean() {
			v.ClearlyBy = append(v.ClearlyBy, name)
		}
	}
	const leastCoverage, sdAt90 = 0.85, 0.3
	se, df := covered.error(sdAt90)
	v.Coverage, v.CoverageFlagged = new(covered.mean()), covered.mean()+criticalValue(0.975, df)*se < leastCoverage
	v.Residuals = s.liveResiduals(byEvent, takenLiterally)
}

// liveResiduals counts a miss only as far as forecasts from the set's bare estimates share it. Doubt about an assumed
// rate or target pulls a forecast about 0.13 points of 7 off, even for people who are just as the set has them.
func (s *sample) liveResiduals(withDoubt, takenLiterally eventTallies) []Residual {
	// A forecast has already learnt from the person's earlier ratings, so little of the set's own error is left in it.
	noDoubt := func(sim.Event, *eventTally) float64 { return 0 }
	residuals := s.residuals(withDoubt, noDoubt)
	for i, literal := range s.residuals(takenLiterally, noDoubt) {
		r := &residuals[i]
		r.miss = max(min(r.miss, literal.miss), min(max(r.miss, literal.miss), 0)) // the median of the two and 0
	}
	return residuals
}
