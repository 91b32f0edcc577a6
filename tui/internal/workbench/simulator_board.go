package workbench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim/policy"
	"github.com/demur-lab/demur/sim/robots"
	"github.com/demur-lab/demur/sim/robots/ref"
	"github.com/demur-lab/demur/sim/run"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// leaderboard ranks the built-in robots, and the trained ones beside the store, by their score.
type leaderboard struct {
	t         *simulatorTab
	standings []*run.Standing
	// behind holds each one's score minus the leader's.
	behind []run.Margin
	// planning is true until the planner has joined the others.
	planning bool
	// leftOut names the policy files that are not on the board.
	leftOut []string
}

func (b *leaderboard) title() string { return "Ranking" }

func (b *leaderboard) open() tea.Cmd {
	w, s := b.t.w, b.t.simulation()
	b.standings, b.planning = nil, true
	return w.load("simulator", func(ctx context.Context) (then, error) {
		var leftOut []string
		s.Robots, leftOut = w.lab.RobotsAtHand(s.Settings)
		names := slices.DeleteFunc(s.Rivals(), func(name string) bool { return name == policy.PlannerName(0) })
		for _, name := range slices.Sorted(maps.Keys(s.Robots)) {
			if robots.Suits(s.Robots[name], name, s.Params.List(), "") == nil {
				names = append(names, name)
			} else {
				leftOut = append(leftOut, ref.Bare(name).Name+robots.Extension)
			}
		}
		standings, err := scorePolicies(ctx, s, names)
		return func() tea.Cmd {
			b.t.trained = s.Robots
			b.t.settlePolicy() // its file may have gone
			b.leftOut = leftOut
			b.add(standings)
			return b.plan(s)
		}, err
	})
}

// plan waits a moment, since a plan cannot be cancelled and the user may only be passing through.
func (b *leaderboard) plan(s run.Simulation) tea.Cmd {
	return b.t.w.load("simulator", func(ctx context.Context) (then, error) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(300 * time.Millisecond):
		}
		standings, err := scorePolicies(ctx, s, []string{policy.PlannerName(0)})
		return do(func() {
			b.add(standings)
			b.planning = false
		}), err
	})
}

func scorePolicies(ctx context.Context, s run.Simulation, policies []string) (standings []*run.Standing, err error) {
	for _, s.Policy = range policies {
		standing, err := s.Standing(ctx)
		if err != nil {
			return nil, err
		}
		standings = append(standings, standing)
	}
	return standings, nil
}

func (b *leaderboard) add(standings []*run.Standing) {
	b.standings, b.behind = append(b.standings, standings...), nil
	slices.SortStableFunc(b.standings, func(x, y *run.Standing) int { return cmp.Compare(y.Score.Mean, x.Score.Mean) })
	for _, s := range b.standings {
		b.behind = append(b.behind, s.Ahead(b.standings[0]))
	}
}

// cursor is -1 while the selected robot has no score.
func (b *leaderboard) cursor() int {
	return slices.IndexFunc(b.standings, func(s *run.Standing) bool { return s.Policy == b.t.policy })
}

func (b *leaderboard) actions() []theme.Action {
	replay := act("enter", "replay", "Replay an episode of this robot", func() tea.Cmd { return b.t.run(b.t.policy) })
	replay.Command = b.t.command("simulate", "--policy", b.t.policy)
	return []theme.Action{hint("↑↓", "robot", "Choose the robot. Each meets the same 1,000 episodes, and ± is "+
		"the 95% margin that their luck leaves. It leaves out the doubt about the fit, which Decide has. "+
		"Trained robots are the .policy files beside the store."), replay}
}

func (b *leaderboard) move(key string) tea.Cmd {
	if by := theme.Vertical(key); by != 0 && b.standings != nil {
		b.t.policy = b.standings[within(b.cursor()+by, len(b.standings))].Policy
	}
	return nil
}

func (b *leaderboard) pick(row int) tea.Cmd {
	if row == b.cursor() {
		return b.t.run(b.t.policy)
	}
	b.t.policy = b.standings[row].Policy
	return nil
}

// robotName leaves out a trained robot's checksum.
func robotName(policy string, width int) string {
	if r := ref.Bare(policy); r.Trained() {
		policy = ref.Ref{Name: r.Name, Style: r.Style}.String()
	}
	return analysis.Shorten(plaintext.Line(policy), width)
}

func margin(m run.Margin, times float64) string {
	return fmt.Sprintf("%.1f ±%.1f", times*m.Mean, times*m.Error)
}

func (b *leaderboard) view(width, height int) []string {
	w, th := b.t.w, b.t.w.theme
	if len(b.standings) < 2 {
		return w.notice("Ranking", "Scoring the robots…")(width, height)
	}
	note := "± 95%, given these people"
	if b.planning {
		note = "the planner is still planning…"
	} else if b.leftOut != nil {
		note = "left out, as too old, damaged or for other settings: " + strings.Join(b.leftOut, ", ")
	}
	ranking := th.Pane(words.Count(len(b.standings), "robot"), note, func(width, height int) []string {
		table := document.NewTable("", ">", ">score minus", ">harm per 100", ">safe jobs", "")
		table.Add("robot", "score", "the best's", "risky commands", "done, %", "what it does")
		for i, s := range b.standings {
			table.Add(robotName(s.Policy, max(12, width-45)), margin(s.Score, 1), margin(b.behind[i], 1),
				margin(s.Harm, 100), margin(s.Done, 100), b.gist(s.Policy))
		}
		rows := table.Within(width - 2).Lines()
		list := w.list(len(b.standings), b.cursor(), func(i, _ int) string { return rows[2+i] }, b.pick)
		return w.headings(rows[0], w.headings(rows[1], list))(width, height)
	})
	rows := min(len(b.standings)+4, max(height/2, 9))
	panes := theme.Stack(theme.Fixed(rows, ranking), theme.Growing(1, b.courses()))
	inHand := b.standings[max(0, b.cursor())].Policy
	gist := th.Muted.Render(plaintext.Cut(" "+robotName(inHand, width/3)+": "+b.gist(inHand), width))
	if !roomy(width, height) {
		panes = theme.Stack(theme.Growing(1, panes), theme.Fixed(1, theme.Text(gist)))
	}
	return w.headed(b.finding(), panes)(width, height)
}

func (b *leaderboard) gist(name string) string {
	if robot := b.t.trained[name]; robot != nil {
		return plaintext.Line(robots.Describe(robot.Config()))
	}
	return plaintext.Line(policy.Gist(name, b.t.params().List()))
}

func (b *leaderboard) finding() string {
	const longest = 40
	best, second := robotName(b.standings[0].Policy, longest), robotName(b.standings[1].Policy, longest)
	gap := b.behind[1]
	if -gap.Mean <= gap.Error {
		return fmt.Sprintf("%s and %s score best, and cannot be told apart.", best, second)
	}
	return fmt.Sprintf("%s scores best, %.1f ±%.1f ahead of %s.", best, -gap.Mean, gap.Error, second)
}

// courses draws the robot in hand beside the best, or beside the runner-up if it is the best.
func (b *leaderboard) courses() theme.Draw {
	th, lead, inHand := b.t.w.theme, b.t.params().Lead(), b.standings[max(0, b.cursor())]
	rival := b.standings[0]
	if rival == inHand {
		rival = b.standings[1]
	}
	const longest = 30
	return b.t.w.coursePane(lead.Name, chart.Range{},
		courseLine(robotName(rival.Policy, longest), rival.Course, th.Line(1), false),
		courseLine(robotName(inHand.Policy, longest), inHand.Course, th.Line(0), true))
}
