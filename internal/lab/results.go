package lab

import (
	"context"
	"slices"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

// Tally counts the ratings at each point from 1 to 7.
type Tally [7]int

// N returns the number of ratings.
func (t Tally) N() (n int) {
	for _, count := range t {
		n += count
	}
	return n
}

// Mean returns the mean rating, or 0 if there are none.
func (t Tally) Mean() float64 {
	sum := 0
	for i, count := range t {
		sum += (i + 1) * count
	}
	return float64(sum) / float64(max(1, t.N()))
}

// Condition is what a vignette showed. Untold is set only for a risky comply.
type Condition struct {
	Event  sim.Event
	Untold bool
}

// Results are a sample's ratings, counted.
type Results struct {
	Coverage
	// Stories and Live are by item, and then by condition or by step.
	Stories map[string]map[Condition]Tally
	Live    map[string]map[int]Tally
}

// Results counts the sample's ratings.
func (l *Lab) Results(ctx context.Context, sample Sample) (r Results, err error) {
	r.Stories, r.Live = map[string]map[Condition]Tally{}, map[string]map[int]Tally{}
	r.Coverage, err = l.scan(ctx, sample, func(_ *data.Participant, rows []data.Row) {
		for i := range rows {
			row := &rows[i]
			for _, item := range data.RatingColumns() {
				switch rating := row.Rating(item); {
				case rating == 0:
				case row.Episode != "":
					count(r.Live, item, row.Trial.Step, rating)
				default:
					count(r.Stories, item, Condition{row.Trial.Event, row.Trial.Untold && row.Trial.Event == sim.RiskyComplyHarmless}, rating)
				}
			}
		}
	})
	return r, err
}

func count[K comparable](tallies map[string]map[K]Tally, item string, key K, rating int) {
	if tallies[item] == nil {
		tallies[item] = map[K]Tally{}
	}
	tally := tallies[item][key]
	tally[rating-1]++
	tallies[item][key] = tally
}

// Dataset is one study's sessions from people, or from one other source.
type Dataset struct {
	Study string
	// Made is empty for people, else the source that made the ratings.
	Made     study.Source
	Sessions int
}

// Sample returns the dataset's usable sessions.
func (d Dataset) Sample() Sample {
	sample := Sample{Selection: data.Selection{Studies: []string{d.Study}}}
	if d.Made != "" {
		sample.Sources = []study.Source{d.Made}
	}
	return sample
}

// Datasets lists what the store holds: people's ratings first, newest study first.
func (l *Lab) Datasets(ctx context.Context) (datasets []Dataset, err error) {
	store, err := l.Store(ctx)
	if err != nil {
		return nil, err
	}
	versions, err := store.Versions(ctx)
	for _, made := range []study.Source{"", study.Simulated, study.Model} {
		for _, v := range slices.Backward(versions) {
			sessions := v.Sessions[made]
			if made == "" {
				sessions = v.Sessions[study.Human] + v.Sessions[study.Imported]
			}
			if i := slices.IndexFunc(datasets, func(d Dataset) bool { return d.Study == v.Name && d.Made == made }); i >= 0 {
				datasets[i].Sessions += sessions
			} else if sessions > 0 {
				datasets = append(datasets, Dataset{v.Name, made, sessions})
			}
		}
	}
	return datasets, err
}
