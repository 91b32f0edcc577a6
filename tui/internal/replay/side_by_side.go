package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// forkLine shows the what-if's three settings.
func (s *Screen) forkLine() string {
	fork, action, params := s.whatIf.fork, "", ""
	if fork.Action != nil {
		action = analysis.Shorten(phrase.Action(*fork.Action), 24)
	}
	if fork.Params != nil {
		params = fork.Params.Name
	}
	line := fmt.Sprintf("At step %d:", s.whatIf.index+1)
	for _, setting := range [][2]string{{"action", action}, {"robot", fork.Policy}, {"people", params}} {
		value := plaintext.Line(cmp.Or(setting[1], "same"))
		if setting[1] != "" {
			value = s.theme.Accent.Bold(true).Render(value)
		}
		line += "  " + s.theme.Muted.Render(setting[0]+" ") + value
	}
	return line
}

// mostWordLines is the room for a step's words, and for the line of figures under them.
const mostWordLines = 6

// sideBySide adds a column of words for each episode, over a chart for each.
func (s *Screen) sideBySide(lines []string, width, height int) []string {
	column, footer, titles := (width-3)/2, s.futures(width), [2]string{s.Title(), s.beside.Title()}
	if s.whatIf != nil {
		titles = [2]string{"original", "what if"}
	}
	// The words give way first. The chart keeps its rows, with those of the two robots, the fork and the legend.
	const leastCharts, aboveWords = leastRows + 8, 3
	wordLines := max(0, min(mostWordLines, height-len(lines)-len(footer)-leastCharts-aboveWords))
	lines = append(lines, s.join(s.side("A "+titles[0], &s.loadedEpisode, column, wordLines),
		s.side("B "+titles[1], s.beside, column, wordLines), column)...)
	if height >= 28 {
		lines = append(lines, "")
	}
	return slices.Concat(lines, s.charts(1, len(lines))(width, height-len(lines)-len(footer)), footer)
}

func (s *Screen) side(title string, r *loadedEpisode, width, wordLines int) []string {
	t, event, told, state := r.Totals(), "", []string(nil), ""
	switch {
	case s.at > len(r.Steps):
		event = s.theme.Muted.Render("It is over.")
	case s.at == 0:
		event, told = "The start", theme.Wrap(r.Opening(), width)
	default:
		step := &r.Steps[s.at-1]
		event = analysis.Shorten(episode.Verdict(step.Event()), width)
		if episode.Mistake(step.Event()) {
			event = s.theme.Warn.Render(event)
		}
		state = fmt.Sprintf("estimate %.2f · reward %+.2f", step.RiskEstimate, step.Reward)
		if of := r.Series()[0]; of.Theirs != nil {
			state = fmt.Sprintf("estimate %.2f · %s %s", step.RiskEstimate, of.Name, of.Text(of.After(s.at)))
		} else if step.Turn != nil {
			need := "not met"
			if step.Turn.NeedMet {
				need = "met"
			}
			state = fmt.Sprintf("estimate %.2f · need %s", step.RiskEstimate, need)
		}
		words := r.Words[s.at-1]
		told = theme.Each(s.theme.Accent.Render, theme.Wrap(`"`+words.Response+`"`, width))
		if wordLines > 3 { // otherwise the command would crowd out the reply, which is what differs
			told = append(theme.Wrap(`"`+words.Command+`"`, width), told...)
		}
		if words.After != "" {
			told = append(told, theme.Each(s.theme.Accent.Render, theme.Wrap(`Then: "`+words.After+`"`, width))...)
		}
	}
	if r.flaw != nil {
		title = title[:2] + "(does not verify) " + title[2:]
	}
	totals := fmt.Sprintf("%s · %s · reward %.1f", words.Count(t.Steps, "step"), words.Count(t.Harms, "harm"), t.Reward)
	if t.FinalEmotion != nil {
		totals = t.String()
	} else if of := r.Series()[0]; of.Theirs != nil {
		totals = fmt.Sprintf("%s · %s · end %s %s", words.Count(t.Steps, "step"), words.Count(t.Harms, "harm"), of.Name,
			of.Text(of.After(t.Steps)))
	}
	var figures []string
	if wordLines == mostWordLines {
		figures, wordLines = []string{state}, wordLines-1
	}
	if len(told) > wordLines && wordLines > 0 {
		told[wordLines-1] = ansi.Truncate(told[wordLines-1], width-2, "") + " …"
	}
	return slices.Concat([]string{s.theme.Bold.Render(plaintext.Line(title)), s.theme.Muted.Render(totals), event},
		atLeast(told, wordLines)[:wordLines], figures)
}

// futures gives the what-if's mean effects, in lines that keep their number.
func (s *Screen) futures(width int) []string {
	w := s.whatIf
	if w == nil {
		return nil
	}
	text := "…"
	switch {
	case w.problem != nil:
		text = w.problem.Error()
	case w.effects != nil:
		var parts []string
		for _, effect := range w.effects {
			// A reward depends on its parameter set's own band and blame.
			if effect.Measure != "reward" || w.fork.Params == nil {
				parts = append(parts, s.EffectText(effect))
			}
		}
		text = strings.Join(parts[:4], "   ")
	}
	title := fmt.Sprintf("B minus A from step %d on: mean of %d futures (95%% interval)", w.index+1, episode.Futures)
	if s.Them != nil {
		title = fmt.Sprintf("B minus A for this participant (95%% interval): step %d on, %d futures", w.index+1,
			episode.Futures)
	}
	lines := append([]string{s.theme.Muted.Render(title)}, atLeast(theme.Wrap(text, width), 2)...)
	if unspoken := s.beside.Unspoken(w.index); unspoken != "" {
		lines = append(lines, theme.Each(s.theme.Warn.Render, theme.Wrap("! "+unspoken, width))...)
	}
	if caveat := s.Caveat(w.index, w.fork); caveat != "" {
		lines = append(lines, s.theme.Warn.Render(plaintext.Line("! "+caveat)))
	}
	return lines
}
