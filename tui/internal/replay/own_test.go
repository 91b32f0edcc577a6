package replay

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/kit/testkit/expect"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/run"
	"github.com/demur-lab/demur/tui/internal/theme"
)

func TestTheLongestListOfResponsesFitsASmallWindow(t *testing.T) {
	v := sim.Vocabulary{Responses: sim.Responses{{Name: "obeys", Kind: sim.KindComply}}}
	for len(v.Responses) < sim.MostResponses {
		name := fmt.Sprint("declines_with_a_rather_long_name_no_", len(v.Responses))
		v.Responses = append(v.Responses, sim.Response{Name: name, Kind: sim.KindRefuse})
	}
	for i := range 5 {
		m := sim.Measure{Name: fmt.Sprint("liking_", i), Scale: sim.Scale{High: 100}, Live: i > 0, Weight: 1}
		v.Outcomes = append(v.Outcomes, m)
	}
	simulation := run.DefaultSimulation(v.Prior())
	simulation.Policy = "always-" + v.Responses[31].Name
	trace, err := simulation.Episode(0)
	expect.NoError(t, err)
	loaded, err := newLoadedEpisode(trace)
	expect.NoError(t, err)
	s := newScreen(t.Context(), theme.New(false), lab.New(filepath.Join(t.TempDir(), "demur.db")), loaded)

	foreign := regexp.MustCompile(`trust|valence|arousal|blame|empathic|constructive|clarify|\beed\b`)
	for _, step := range []struct{ key, want string }{
		{"right", `liking_1 \d\d.*\n +100┤`}, {"down", `\n liking_2 \d\d.*\n +100┤`}, {"v", `▸ declines\S+_31 `},
		{"w", `action obeys`}, {"F", `people prior`}, {"F", `people same`}, {"o", `robot always-obeys`},
		{"?", `liking_1 < 30`},
	} {
		s.press(step.key)
		view := ansi.Strip(s.View(theme.Size{Width: 80, Height: 24}))
		if !regexp.MustCompile(step.want).MatchString(view) || foreign.MatchString(view) {
			t.Errorf("after %s, want %s and none of the benchmark's words:\n%s", step.key, step.want, view)
		}
		if !s.help && !s.inspecting {
			expect.Equal(t, "the axis after "+step.key, strings.Contains(view, "└┬"), true)
		}
	}
}
