package fit

import (
	"math"
	"math/rand/v2"

	"github.com/demur-lab/demur/fit/internal/live"
	"github.com/demur-lab/demur/sim"
)

// Trajectory is someone's ratings over an episode, beside those of a simulated person who met the same events.
type Trajectory struct {
	Participant string
	// Steps holds the number of events before each rating. The ratings are on the outcome's own scale.
	Steps            []int
	Rated, Simulated []float64
}

// Trajectories returns those of at most that many participants, evenly spread over them. There are
// none for an outcome that the set lacks, or that does not move.
func Trajectories(params *sim.Params, ratings []Rating, outcome string, most int, seed uint64) ([]Trajectory, error) {
	o, found := params.Outcome(outcome)
	if !found || o.Process == nil {
		return nil, nil
	}
	s, err := newSample(params, ratings)
	if err != nil {
		return nil, err
	}
	population, random, scale := populationOf(params, o), rand.New(rand.NewPCG(seed, 0)), o.Range()
	if steps := float64(scale.Points - 1); steps > 0 && o.Process.Variation.Noise.Source == sim.FromRatings {
		// The fitted error includes that of rounding to the scale, which is added again below. Its variance is
		// a twelfth of a step squared (Sheppard 1898).
		population.Error = math.Sqrt(max(0, population.Error*population.Error-1/(12*steps*steps)))
	}
	var trajectories []Trajectory
	people := live.EvenlyUpTo(byParticipant(s.series(item{sim.Measure{Name: outcome, Scale: scale}})), most)
	for i, person := range joined(people) {
		simulated := population.Simulator(person, random)(population.Means)
		for _, episode := range people[i] {
			trajectories, simulated = append(trajectories, trajectoryOf(episode, simulated, scale)),
				simulated[len(episode.Steps):]
		}
	}
	return trajectories, nil
}

func trajectoryOf(episode series, simulated []float64, scale sim.Scale) Trajectory {
	t := Trajectory{Participant: episode.first.Participant}
	for i, step := range episode.Steps {
		if math.IsNaN(step.Rating) {
			continue
		}
		unit := max(0, min(1, simulated[i]))
		if steps := float64(scale.Points - 1); steps > 0 {
			unit = math.Round(unit*steps) / steps
		}
		t.Steps, t.Rated = append(t.Steps, i), append(t.Rated, scale.Answer(step.Rating))
		t.Simulated = append(t.Simulated, scale.Answer(unit))
	}
	return t
}
