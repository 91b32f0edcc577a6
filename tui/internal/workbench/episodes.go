package workbench

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/tui/internal/replay"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// episodesPerLoad is how many episodes round the cursor are kept at hand.
const episodesPerLoad = 400

type episodesTab struct {
	w *Screen
	// loaded holds the episodes from offset on, newest first.
	loaded         []data.EpisodeSummary
	offset, cursor int
	top            int // the first episode in the last view
}

func (t *episodesTab) title() string { return "Episodes" }

func (t *episodesTab) open() tea.Cmd {
	if t.w.overview.episodes == 0 {
		t.loaded = nil
		return nil
	}
	query := data.EpisodeQuery{Offset: max(0, t.cursor-episodesPerLoad/2), Limit: episodesPerLoad}
	return t.w.load("episodes", func(ctx context.Context) (then, error) {
		store, err := t.w.lab.Store(ctx)
		if err != nil {
			return nil, err
		}
		loaded, total, err := store.Episodes(ctx, query)
		return func() tea.Cmd {
			t.loaded, t.offset, t.w.overview.episodes = loaded, query.Offset, total
			return nil
		}, err
	})
}

func (t *episodesTab) keys() []theme.Key {
	return []theme.Key{
		{Keys: "↑↓", Short: "choose", Long: "Choose an episode. Page up, page down, g and G go further."},
		{Keys: "enter", Short: "replay", Long: "Step through it."},
	}
}

func (t *episodesTab) press(key string) tea.Cmd {
	at := t.cursor - t.offset
	if key == "enter" && at >= 0 && at < len(t.loaded) {
		id := t.loaded[at].ID
		return t.w.start("Opening the episode", func(ctx context.Context, _ lab.Progress) (then, error) { return t.w.loadReplay(ctx, id) })
	}
	t.cursor = within(t.cursor+theme.Vertical(key), t.w.overview.episodes)
	const margin = episodesPerLoad / 4
	if at = t.cursor - t.offset; at < margin && t.offset > 0 || at > episodesPerLoad-margin {
		return t.open()
	}
	return nil
}

func (t *episodesTab) click(line int) tea.Cmd {
	if line < 1 {
		return nil
	}
	if at := t.top + line - 1; at != t.cursor {
		t.cursor = within(at, t.w.overview.episodes)
		return nil
	}
	return t.press("enter")
}

func (t *episodesTab) view(width, height int) []string {
	if t.w.overview.episodes == 0 {
		return theme.Wrap("There are no episodes yet. Take the short study, or run one on the Simulator screen.", width)
	}
	height -= 2
	first := max(0, min(t.cursor-t.offset-height/2, len(t.loaded)-height))
	t.top = t.offset + first
	rows := lab.EpisodeTable(t.loaded[first:min(len(t.loaded), first+height)]).Within(width - 2).Lines()
	lines := []string{t.w.theme.Muted.Render("  " + rows[0])}
	for i, row := range rows[1:] {
		lines = append(lines, t.w.row(row, t.top+i == t.cursor))
	}
	return append(lines, t.w.theme.Muted.Render(fmt.Sprintf("  %d of %d", t.cursor+1, t.w.overview.episodes)))
}

// loadReplay reads an episode, and then hands the window to its replay.
func (w *Screen) loadReplay(ctx context.Context, id int64) (then, error) {
	trace, err := w.lab.Trace(ctx, fmt.Sprint(id))
	if err != nil {
		return nil, err
	}
	exchanges, err := lab.Exchanges(trace)
	return func() tea.Cmd {
		w.message, w.home.cursor = "", stepReplay
		w.hand(replay.New(w.theme, trace, exchanges), w.refresh)
		return nil
	}, err
}
