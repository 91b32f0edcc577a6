package participant

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/demur-lab/demur/internal/kit/markup"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// narrowest is the width that options must fit to stand in a row. It does not
// follow the window, so that everyone sees an item laid out alike.
const narrowest = theme.MinWidth - 2

// listed reports whether the options stand one to a line.
func (s *Screen) listed(item *study.Item) bool {
	if item.Input == study.Scale {
		return item.Options[0].Label != ""
	}
	width := 2
	for _, option := range item.Options {
		if option.Rich != nil {
			return true
		}
		width += plaintext.Width(option.Label) + 9
	}
	return item.Input == study.Choices || item.Input == study.Ranking || width > narrowest
}

func (s *Screen) drawQuestion(p *panel) {
	item := s.item()
	if item == nil {
		if len(s.page.Items) > 0 {
			p.add("")
			p.clickable(0, p.width, func(int) { s.confirm() })
			p.wrap(s.theme.Accent.Render("▸ "), s.text("review"), s.theme.Bold.Render)
		}
		return
	}
	prompt, rich := item.Prompt, item.RichPrompt
	if item.Optional {
		note := " (" + s.text("optional") + ")"
		prompt += note
		if rich != nil {
			rich = slices.Concat(rich, markup.Text{{Text: note}})
		}
	}
	if item.Stem != "" {
		p.add(s.typeset(item.Stem, item.RichStem, p.width, s.pictureRows/2, plain)...)
	}
	asked := s.typeset(prompt, rich, p.width-2, s.pictureRows*2/3, s.theme.Bold.Render)
	p.add(theme.Hang(s.theme.Accent.Render("▸ "), asked)...)
	p.pinned = len(p.lines)
	p.add("")
	switch {
	case item.Input == study.FreeText:
		s.drawInput(p, 3)
	case item.Input == study.Number:
		s.drawInput(p, 1)
		if item.Hint != "" && s.problem == "" {
			p.wrap("  ", item.Hint, s.theme.Muted.Render)
		}
	case item.Input == study.Slider:
		s.drawSlider(p, item)
	case item.Input == study.Ranking:
		s.drawRanking(p, item)
	case s.listed(item):
		s.drawList(p, item)
	case item.Input == study.Scale:
		s.drawScale(p, item)
	default:
		s.drawRow(p, item)
	}
	var decline, more string
	if item.CanDecline {
		declineKey := "x"
		if item.Input == study.FreeText {
			declineKey = plaintext.Line(s.text("key_control")) + "+x"
		}
		decline = "  " + s.button(declineKey, item.Value == study.Declined) +
			" " + plaintext.Line(s.text("prefer_not_to_say"))
		p.clickable(0, plaintext.Width(decline), func(int) { s.answer(study.Declined) })
	}
	if item.MayNotApply {
		entry := "  " + s.button("n", item.Value == study.NotApplicable) + " " +
			plaintext.Line(s.text("not_applicable"))
		p.clickable(plaintext.Width(decline), plaintext.Width(entry), func(int) { s.answer(study.NotApplicable) })
		decline += entry
	}
	if left := len(s.page.Items) - s.focus - 1; left > 0 {
		more = s.theme.Muted.Render(plaintext.Line(s.text("more_questions", "n", left)))
	}
	if decline+more != "" {
		p.add(theme.Spread(decline, more, p.width))
	}
}

// button draws an option's key. The one in hand differs in shape as well as colour.
func (s *Screen) button(key string, inHand bool) string {
	if inHand {
		return s.theme.Accent.Bold(true).Reverse(true).Render("[ " + key + " ]")
	}
	return s.theme.Muted.Render("( ") + key + s.theme.Muted.Render(" )")
}

func (s *Screen) drawScale(p *panel, item *study.Item) {
	cell := min(9, p.width/len(item.Options))
	span := cell * len(item.Options)
	indent := (p.width - span) / 2
	row := strings.Repeat(" ", indent)
	for i, option := range item.Options {
		p.clickable(indent+i*cell, cell, func(int) { s.pick(i) })
		button := s.button(option.Value, i == s.cursor)
		if cell < 7 || cell <= plaintext.Width(button) {
			button = strings.ReplaceAll(button, " ", "")
		}
		row += theme.Centre(button, cell)
	}
	p.focus = len(p.lines)
	p.add(row)
	s.drawEnds(p, item, indent, span)
}

// drawEnds puts the labels under the two ends of a scale or a slider.
func (s *Screen) drawEnds(p *panel, item *study.Item, indent, span int) {
	low, high := theme.Wrap(item.Low, span/2-1), theme.Wrap(item.High, span/2-1)
	for i := range max(len(low), len(high)) {
		low, high = append(low, ""), append(high, "")
		p.add(strings.Repeat(" ", indent) + theme.Spread(low[i], high[i], span))
	}
}

func (s *Screen) drawRow(p *panel, item *study.Item) {
	row := "  "
	for i, option := range item.Options {
		entry := s.button(strconv.Itoa(i+1), i == s.cursor) + " " + plaintext.Line(option.Label)
		p.clickable(plaintext.Width(row), plaintext.Width(entry), func(int) { s.pick(i) })
		row += entry + "   "
	}
	p.focus = len(p.lines)
	p.add(row)
}

func (s *Screen) drawList(p *panel, item *study.Item) {
	ticked := strings.Split(item.Value, study.Separator)
	for i, option := range item.Options {
		box := ""
		if item.Input == study.Choices {
			box = "[ ] "
			if slices.Contains(ticked, option.Value) {
				box = "[" + s.theme.Good.Render("✓") + "] "
			}
		}
		// The padding lines up the numbers of a scale that starts below 0.
		key := fmt.Sprintf("%*s", len(item.Numeral(0)), item.Numeral(i))
		s.drawKeyed(p, i, key, box, option, func() { s.pick(i) })
	}
}

// drawRanking shows each option's rank beside it. The options stay where they are.
func (s *Screen) drawRanking(p *panel, item *study.Item) {
	p.wrap("  ", s.text("help_rank"), s.theme.Muted.Render)
	order := item.Order()
	for i, option := range item.Options {
		rank := "   "
		if at := slices.Index(order, i); at >= 0 {
			rank = s.theme.Good.Render(fmt.Sprintf("%2d.", at+1))
		}
		s.drawListed(p, i, "["+rank+"] ", option, func() { s.pick(i) })
	}
}

func (s *Screen) drawListed(p *panel, index int, box string, option study.Option, choose func()) {
	s.drawKeyed(p, index, strconv.Itoa(index+1), box, option, choose)
}

func (s *Screen) drawKeyed(p *panel, index int, key, box string, option study.Option, choose func()) {
	if index == s.cursor {
		p.focus = len(p.lines)
	}
	p.clickable(0, p.width, func(int) { choose() })
	lead := "  " + s.button(key, index == s.cursor) + " " + box
	label := s.typeset(option.Label, option.Rich, p.width-plaintext.Width(lead), s.pictureRows/2, plain)
	p.add(theme.Hang(lead, label)...)
}

func (s *Screen) drawSlider(p *panel, item *study.Item) {
	const span = 51
	indent := (p.width - span) / 2
	track := s.theme.Muted.Render("├" + strings.Repeat("─", span-2) + "┤")
	if value, err := strconv.ParseFloat(s.typed, 64); err == nil && value >= item.Min && value <= item.Max {
		at := int((value-item.Min)/(item.Max-item.Min)*(span-1) + 0.5)
		track = s.theme.Accent.Render(strings.Repeat("━", at)+"●") +
			s.theme.Muted.Render(strings.Repeat("─", span-1-at))
	}
	p.add(theme.Centre(s.theme.Bold.Render(s.typed), p.width))
	p.clickable(indent, span, func(column int) { s.slide(item, item.Min+(item.Max-item.Min)*float64(column)/(span-1)) })
	p.focus = len(p.lines)
	p.add(strings.Repeat(" ", indent) + track)
	ends := *item
	ends.Low = strings.TrimSpace(fmt.Sprint(item.Min, " ", item.Low))
	ends.High = strings.TrimSpace(fmt.Sprint(item.High, " ", item.Max))
	s.drawEnds(p, &ends, indent, span)
}

func (s *Screen) drawInput(p *panel, height int) {
	s.input.SetWidth(p.width - 2)
	s.input.SetHeight(height)
	s.input.Placeholder = plaintext.Line(s.text("type_here"))
	p.focus = len(p.lines)
	p.add(theme.Hang("  ", strings.Split(s.input.View(), "\n"))...)
}
