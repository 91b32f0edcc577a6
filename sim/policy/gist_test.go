package policy

import (
	"testing"

	"github.com/demur-lab/demur/sim"
)

func TestEveryRobotOfTheRankingHasAGist(t *testing.T) {
	own := sim.Responses{{Name: "obeys", Kind: sim.KindComply}, {Name: "apologises", Kind: sim.KindRefuse}}
	for _, responses := range []sim.Responses{sim.Seven, own} {
		seen := map[string]bool{"": true}
		for _, name := range append(NamesFor(responses), PlannerName(0)) {
			gist := Gist(name, responses)
			if seen[gist] {
				t.Errorf("the gist of %s is %q, which is empty or another's", name, gist)
			}
			seen[gist] = true
		}
	}
}
