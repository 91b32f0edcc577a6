package participant

import (
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

const (
	// readingWidth keeps lines short enough to read in a wide window.
	readingWidth = 96
	// leastText is how many lines of the text stay in view beside a long question.
	leastText = 5
	// waitSign needs no translation.
	waitSign = ". . ."
)

// View draws the page: its text above, which scrolls, and its question below.
func (s *Screen) View(size theme.Size) string {
	if size.TooSmall() {
		return s.theme.Enlarge(size, s.text("too_small"))
	}
	width := min(size.Inner(), readingWidth)
	text, question, problem := &panel{width: width}, &panel{width: width}, &panel{width: width}
	s.pictureRows = size.Height / 2
	if s.page.Scene != nil {
		s.pictureRows = size.Height / 3
	}
	var picture []string
	switch s.mode {
	case answering:
		picture = s.drawStory(text)
		if s.turning != nil {
			question.add("", s.theme.Accent.Render(waitSign))
		} else {
			s.drawQuestion(question)
		}
	case identifying:
		question.wrap("", s.text("id_prompt"), s.theme.Bold.Render)
		question.add("")
		s.drawInput(question, 1)
	case inHelp:
		text.add(s.theme.Bold.Render(plaintext.Line(s.text("help_title"))), "")
		text.wrap("", s.text("help"), plain)
	default:
		s.drawMenu(question)
	}
	if s.problem != "" {
		problem.wrap(s.theme.Warn.Render("! "), s.problem, s.theme.Warn.Render)
	}

	screen := &panel{width: width}
	screen.add(s.header(width), "")
	if s.mode == answering {
		screen.add(s.scene(size, width)...)
	}
	top := len(screen.lines)
	wayBack := s.wayBackLines(width)
	room := size.Height - top - 1 - len(problem.lines) - len(wayBack)
	answered := &panel{width: width}
	if s.mode == answering {
		s.drawAnswered(answered)
	}
	// The question comes first for room, then the text, then earlier answers. Once
	// the page is complete, those answers are the question.
	forQuestion, forAnswered := min(len(question.lines), room-min(len(text.lines), leastText)), 0
	if s.item() == nil {
		forAnswered = max(0, min(len(answered.lines), room-forQuestion-min(len(text.lines), leastText)-1))
	}
	s.placeText(screen, text.lines, picture, room-forQuestion-forAnswered, forQuestion > 0)
	screen.place(answered, room+top-len(screen.lines)-forQuestion, nil)
	screen.place(question, forQuestion, func(arrows string) string { return s.more(arrows, width) })
	screen.add(problem.lines...)
	screen.add(make([]string, max(0, size.Height-1-len(wayBack)-len(screen.lines)))...)
	screen.add(wayBack...)

	margin := (size.Width - width) / 2
	for i := range screen.zones {
		screen.zones[i].x += margin
	}
	s.zones = screen.zones
	return s.theme.Frame(size, margin, screen.lines, s.theme.KeyLine(s.keys(), width))
}

func (s *Screen) header(width int) string {
	const barWidth = 12
	done := int(s.page.Progress*barWidth + 0.5)
	bar := s.theme.Accent.Render(strings.Repeat("━", done)) + s.theme.Muted.Render(strings.Repeat("─", barWidth-done))
	heading := plaintext.Cut(plaintext.Line(s.page.Heading), width/2)
	return theme.Spread(s.theme.Bold.Render(plaintext.Line(s.session.Study().Title())), heading+"  "+bar, width)
}

// placeText shows the text from the scroll position. The line below it is empty,
// or says that there is more.
func (s *Screen) placeText(screen *panel, lines, picture []string, height int, gap bool) {
	if len(lines) == 0 {
		return
	}
	if len(lines) < height || len(lines) == height && !gap {
		s.sawText(0)
		screen.add(beside(lines, picture, screen.width)...)
		if gap {
			screen.add("")
		}
		return
	}
	height = max(1, height-1)
	s.scroll = max(0, min(s.scroll, len(lines)-height))
	if s.toEnd && s.mode == answering {
		s.scroll = max(0, len(lines)-height)
	}
	s.sawText(min(height, len(lines)-height-s.scroll))
	screen.add(beside(lines[s.scroll:min(len(lines), s.scroll+height)], picture, screen.width)...)
	screen.add(s.more(arrows(s.scroll > 0, s.scroll+height < len(lines))+" "+s.text("more_text")+" ("+
		s.text("key_page")+")", screen.width))
}

// sawText notes how many lines the next stretch of the page's text has.
func (s *Screen) sawText(next int) {
	if s.mode != answering {
		return
	}
	s.seenEnd, s.unread = s.seenEnd || next <= 0, next
	if s.seenEnd {
		s.unread = 0
	}
}

func (s *Screen) more(hint string, width int) string {
	return theme.Spread("", s.theme.Warn.Render(plaintext.Line(hint)), width)
}

// Body draws a page's text as a participant sees it.
func Body(t *theme.Theme, page study.Page, width int) []string {
	p := &panel{width: min(width, readingWidth)}
	(&Screen{theme: t, page: page}).drawBody(p, page.Body)
	return p.lines
}

func (s *Screen) drawBody(p *panel, body []study.Passage) {
	speakers := 0
	for _, passage := range body {
		speakers = max(speakers, min(p.width/4, plaintext.Width(plaintext.Line(passage.Speaker))))
	}
	for i, passage := range body {
		// The two sides of an exchange stand together.
		if i > 0 && (passage.Speaker == "" || body[i-1].Speaker == "") {
			p.add("")
		}
		switch passage.Voice {
		case study.Narration:
			p.add(s.typeset(passage.Text, passage.Rich, p.width, s.pictureRows, plain)...)
		case study.Notice:
			p.wrap("", passage.Text, s.theme.Good.Bold(true).Render)
		default:
			style := map[study.Voice]func(...string) string{
				study.Person: s.theme.Muted.Render, study.Robot: s.theme.Accent.Render,
			}[passage.Voice]
			speaker := s.theme.Bold.Render(theme.Pad(plaintext.Line(passage.Speaker), speakers)) + "  "
			said := s.typeset(passage.Text, passage.Rich, p.width-speakers-4, s.pictureRows, plain)
			for _, line := range theme.Hang(speaker, said) {
				p.add(style("┃ ") + line)
			}
		}
	}
	s.drawGauges(p)
}

// drawAnswered lists the answers above the item in hand. A click goes back to one.
func (s *Screen) drawAnswered(p *panel) {
	for i, item := range s.page.Items[:s.focus] {
		p.clickable(0, p.width, func(int) { s.moveTo(i) })
		shown := plaintext.Cut(plaintext.Line(shownAnswer(&item, s.text)), p.width/3)
		p.add(theme.Spread(s.theme.Good.Render("✓ ")+s.theme.Muted.Render(plaintext.Line(item.Prompt)), shown, p.width))
	}
	p.focus = len(p.lines)
}

// shownAnswer is an answer as the participant chose it.
func shownAnswer(item *study.Item, text func(string, ...any) string) string {
	switch {
	case item.Value == "":
		return text("skipped")
	case item.Value == study.Declined && item.CanDecline:
		return text("prefer_not_to_say")
	case item.Value == study.NotApplicable && item.MayNotApply:
		return text("not_applicable")
	case item.Options == nil:
		return item.Value
	}
	var labels []string
	if item.Input == study.Ranking {
		for _, option := range item.Order() {
			labels = append(labels, item.Options[option].Label)
		}
		return strings.Join(labels, ", ")
	}
	for _, option := range item.Options {
		switch {
		case !slices.Contains(strings.Split(item.Value, study.Separator), option.Value):
		case item.Input == study.Scale:
			labels = append(labels, strings.TrimSpace(option.Value+" "+option.Label))
		default:
			labels = append(labels, option.Label)
		}
	}
	return strings.Join(labels, ", ")
}
