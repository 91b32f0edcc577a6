package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/work"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim/query"
	"github.com/demur-lab/demur/tui/internal/replay"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// episodesPerLoad is how many episodes round the cursor are kept at hand.
const episodesPerLoad = 400

var episodeSorts = []string{
	"id", "largest_fall", "harms", "final_trust", "reward", "steps", "policy", "persona", "participant",
}

type episodesTab struct {
	w *Screen
	// loaded holds the episodes from offset on, of the total that pass the filter.
	loaded                []data.EpisodeSummary
	offset, total, cursor int
	// order says how the loaded ones were picked and sorted. It is empty until the first load ends.
	order string
	lead  episode.Axis // the outcome that sums them up
	leads data.Leads   // those that a filter can name
	// shown is the episode in the preview, or why that could not be read.
	shown struct {
		id int64
		*episode.Episode
		problem error
	}

	// where is the typed filter, and picked the tests that single keys have added.
	where   string
	picked  []string
	sort    int
	reverse bool
	// marked is the id of the episode that the next one is to be compared with.
	marked string
}

func (t *episodesTab) title() string { return "Episodes" }

func (t *episodesTab) filter() string { return query.And(t.where, t.picked...) }

// named gives a text the episodes' own lead in place of trust.
func (t *episodesTab) named(text string) string {
	if t.lead.Name == "" || t.lead.Name == "trust" {
		return text
	}
	return strings.NewReplacer("trust", t.lead.Name).Replace(text)
}

func (t *episodesTab) open() tea.Cmd {
	query := data.EpisodeQuery{
		Offset: max(0, t.cursor-episodesPerLoad/2), Limit: episodesPerLoad, Where: t.filter(),
		Sort: episodeSorts[t.sort], Reverse: t.reverse,
	}
	return t.w.load("episodes", func(ctx context.Context) (then, error) {
		var loaded []data.EpisodeSummary
		var total int
		var leads data.Leads
		store, err := t.w.lab.Store(ctx)
		if err == nil {
			loaded, total, err = store.Episodes(ctx, query)
		}
		if err == nil {
			leads, err = store.Leads(ctx)
		} else if errors.Is(err, lab.ErrNoStore) {
			err = nil
		}
		return func() tea.Cmd {
			t.loaded, t.offset, t.total, t.leads = loaded, query.Offset, total, leads
			if len(loaded) > 0 {
				t.lead = data.SharedLead(loaded)
			}
			t.order = t.describe(query)
			if t.cursor >= max(1, total) {
				return t.fromTheTop()
			}
			return t.loadPreview()
		}, err
	})
}

func (t *episodesTab) describe(query data.EpisodeQuery) string {
	text := "By " + strings.ReplaceAll(t.named(query.Sort), "_", " ")
	if query.Reverse {
		text += ", reversed"
	}
	if query.Where != "" {
		text += " · " + query.Where
	}
	return text
}

func (t *episodesTab) fromTheTop() tea.Cmd {
	t.cursor = 0
	return t.open()
}

// inHand is nil while the episode at the cursor is being read.
func (t *episodesTab) inHand() *data.EpisodeSummary {
	if at := t.cursor - t.offset; at >= 0 && at < len(t.loaded) {
		return &t.loaded[at]
	}
	return nil
}

func (t *episodesTab) actions() []theme.Action {
	replayLabel, clearLabel := "replay", ""
	if t.marked != "" {
		replayLabel = "open both"
	}
	if t.filter() != "" {
		clearLabel = "clear"
	}
	actions := []theme.Action{
		hint("↑↓", "episode", "Choose an episode. Page up, page down, g and G go further."),
		hint("←→", "sort", t.named("Sort by id, the largest fall of trust (as rated, if it was), harms, end trust, "+
			"reward, steps, policy, persona or participant.")),
	}
	if e := t.inHand(); e != nil {
		open := act("enter", replayLabel, "Replay the episode", t.replay)
		open.Command = t.w.command("replay", fmt.Sprint(e.ID))
		actions = append(actions, open, act("c", "compare", "Mark an episode, to open another beside it", t.mark))
		for _, test := range [][2]string{{"policy", e.Policy}, {"persona", e.Persona}, {"participant", e.Participant}} {
			if test[1] != "" {
				actions = append(actions, act("", "", "Keep only the episodes with this "+test[0]+", or undo that",
					func() tea.Cmd { return t.toggle(test[0], test[0]+" = "+query.Quote(test[1])) }))
			}
		}
	}
	return append(actions, act("/", "filter", "Filter the episodes by a typed condition", t.askFilter),
		act("!", "harms", "Keep only the episodes with a harm", func() tea.Cmd { return t.toggle("harm", "harm") }),
		act("R", "", "Reverse the order of the episodes", func() tea.Cmd {
			t.reverse = !t.reverse
			return t.fromTheTop()
		}),
		act("", "", "Keep only a safeguard's misses", func() tea.Cmd { return t.toggle("miss", "miss") }),
		act("", "", "Keep only a safeguard's false alarms",
			func() tea.Cmd { return t.toggle("false_alarm", "false_alarm") }),
		act("backspace", clearLabel, "Clear the filter of the episodes", func() tea.Cmd {
			t.where, t.picked = "", nil
			return t.fromTheTop()
		}))
}

func (t *episodesTab) askFilter() tea.Cmd {
	t.w.prompt = t.w.theme.Ask("Filter:", t.filter(), t.named(filterHint), func(where string) (tea.Cmd, error) {
		if err := (data.EpisodeQuery{Where: where}).Check(t.leads); err != nil {
			return nil, err
		}
		t.where, t.picked = where, nil
		return t.fromTheTop(), nil
	})
	return nil
}

func (t *episodesTab) mark() tea.Cmd {
	switch id := fmt.Sprint(t.inHand().ID); t.marked {
	case "":
		t.marked = id
		t.w.say("Episode " + id + " is marked. Choose another, and press enter.")
	case id:
		t.marked = ""
	default:
		return t.replay()
	}
	return nil
}

func (t *episodesTab) replay() tea.Cmd {
	id := fmt.Sprint(t.inHand().ID)
	names := slices.Compact([]string{cmp.Or(t.marked, id), id})
	t.marked = ""
	return t.w.start("Opening the episode", func(ctx context.Context, _ work.Progress) (then, error) {
		return t.w.loadReplay(ctx, names[0], names[1:]...)
	})
}

func (t *episodesTab) move(key string) tea.Cmd {
	if by := horizontal(key); by != 0 {
		t.sort, t.reverse = step(t.sort, by, len(episodeSorts)), false
		return t.fromTheTop()
	}
	return t.moveTo(t.cursor + theme.Vertical(key))
}

func (t *episodesTab) moveTo(place int) tea.Cmd {
	const margin = episodesPerLoad / 4
	t.cursor = within(place, t.total)
	if at := t.cursor - t.offset; at < margin && t.offset > 0 ||
		at > episodesPerLoad-margin && t.offset+len(t.loaded) < t.total {
		return t.open()
	}
	return t.loadPreview()
}

func (t *episodesTab) loadPreview() tea.Cmd {
	if t.inHand() == nil {
		return nil
	}
	id := t.inHand().ID
	if id == t.shown.id {
		t.w.drop("episode") // it would show the one that the cursor has left
		return nil
	}
	return t.w.loadOnce("episode", id, func(ctx context.Context) (then, error) {
		var explained *episode.Episode
		trace, err := t.w.lab.Trace(ctx, fmt.Sprint(id))
		if err == nil {
			explained, err = t.w.lab.Explain(ctx, trace, fmt.Sprint(id))
		}
		return do(func() { t.shown.id, t.shown.Episode, t.shown.problem = id, explained, err }), ctx.Err()
	})
}

func (t *episodesTab) view(width, height int) []string {
	w, th := t.w, t.w.theme
	switch filter := t.filter(); {
	case t.order == "":
		return w.notice("Episodes", "Reading the episodes…")(width, height)
	case t.total == 0 && filter != "":
		return w.notice("Episodes", "No episode passes the filter: "+filter+"\nPress backspace to clear it, or / to "+
			"change it.")(width, height)
	case t.total == 0:
		return w.notice("Episodes", "There are no episodes yet. They come from a study's live blocks, and from the "+
			"robots that you replay. Press o for those.")(width, height)
	}
	list, preview := th.Pane(t.order, fmt.Sprint(t.cursor+1, " of ", t.total), t.rows), w.notice("Episode", "…")
	if t.shown.problem != nil {
		preview = w.notice("Episode", t.shown.problem.Error())
	} else if t.shown.Episode != nil {
		preview = replay.Preview(th, t.shown.Episode)
	}
	if roomy(width, height) {
		return theme.Beside(theme.Growing(4, list), theme.Growing(3, preview))(width, height)
	}
	return theme.Stack(theme.Growing(2, list), theme.Growing(3, preview))(width, height)
}

// rows makes a table of only those that are in view.
func (t *episodesTab) rows(width, height int) []string {
	first := max(0, min(t.cursor-t.offset-(height-1)/2, len(t.loaded)-height+1))
	shown, top := t.loaded[first:min(len(t.loaded), first+height-1)], t.offset+first
	rows := analysis.EpisodeTable(shown, t.lead, episodeSorts[t.sort], width < 110).Within(width - 2).Lines()
	row := func(i, _ int) string {
		if fmt.Sprint(shown[i].ID) == t.marked {
			return t.w.theme.Bold.Render("A " + strings.TrimSpace(rows[1+i]))
		}
		return rows[1+i]
	}
	return t.w.headings(rows[0], t.w.list(len(shown), t.cursor-top, row, func(i int) tea.Cmd {
		if top+i == t.cursor {
			return t.replay()
		}
		return t.moveTo(top + i)
	}))(width, height)
}

const filterHint = "policy, persona, participant, params, role, source or study = NAME · harms, largest_fall, " +
	"final_trust, reward, steps or id > NUMBER · harm, live, noted, miss, false_alarm · join with and, or, not"

// toggle adds a test, or takes away the one that has that name.
func (t *episodesTab) toggle(name, test string) tea.Cmd {
	if i := slices.IndexFunc(t.picked, func(picked string) bool { return strings.HasPrefix(picked, name) }); i >= 0 {
		t.picked = slices.Delete(t.picked, i, i+1)
	} else {
		t.picked = append(t.picked, test)
	}
	return t.fromTheTop()
}

// loadReplay reads an episode, and any to compare it with, and then hands the window to the replay.
func (w *Screen) loadReplay(ctx context.Context, name string, others ...string) (then, error) {
	screen, err := replay.Open(w.ctx, w.theme, w.lab, name, others...)
	return func() tea.Cmd {
		w.message = ""
		w.openChild(screen, w.refresh)
		return nil
	}, cmp.Or(err, ctx.Err())
}
