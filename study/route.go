package study

import (
	"github.com/demur-lab/demur/internal/spec"
	"github.com/demur-lab/demur/sim"
)

// route makes one participant's pages. They must be asked for in order, since a
// live page takes a step.
type route struct {
	study   *Study
	plan    plan
	seed    uint64
	params  *sim.Params
	words   map[string]string // of the between factors
	episode *episode
}

func (r *route) sheet(at slot) (_ sheet, err error) {
	b, planned := &r.study.spec.Blocks[at.block], r.plan.Blocks[at.block]
	switch b.Type {
	case spec.Vignettes:
		return r.study.storySheet(b, planned.Trials[at.index], at, r.words), nil
	case spec.Live:
		if at.index == 0 {
			if r.episode, err = r.study.startEpisode(b, planned, r.params, sim.EpisodeSeed(r.seed, at.block)); err != nil {
				return sheet{}, err
			}
		}
		return r.study.liveSheet(r.episode, at.index, r.words)
	}
	return r.study.plainSheet(b, planned.Items, r.words), nil
}

// over reports whether a slot is a step of an episode that has already ended.
func (r *route) over(at slot) bool {
	return r.study.spec.Blocks[at.block].Type == spec.Live && at.index > 0 && r.episode.env.Done()
}
