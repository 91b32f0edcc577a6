package fit_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/demur-lab/demur/fit"
)

func TestSimulatedRatingsChangeAsMuchAsTheFittedOnes(t *testing.T) {
	t.Parallel()
	ratings := towns()["one event"].rate(rand.New(rand.NewPCG(1, 12)), 200)
	params := mustParameters(t, ratings)
	var rated, simulated float64
	for seed := range uint64(5) {
		trajectories, err := fit.Trajectories(params, ratings, "trust", 200, seed)
		if err != nil {
			t.Fatal(err)
		}
		for _, episode := range trajectories {
			for i := 1; i < len(episode.Rated); i++ {
				theirs, ours := episode.Rated[i]-episode.Rated[i-1], episode.Simulated[i]-episode.Simulated[i-1]
				rated, simulated = rated+theirs*theirs, simulated+ours*ours
			}
		}
	}
	if ratio := simulated / rated; !(math.Abs(ratio-1) < 0.07) {
		t.Errorf("the simulated changes have %.3f times the mean square of the rated ones", ratio)
	}
}
