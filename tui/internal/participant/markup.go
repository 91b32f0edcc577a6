package participant

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/lipgloss"

	"github.com/demur-lab/demur/internal/kit/markup"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// typeset breaks a text into lines, with its markup if it has any. A picture takes up to that many rows.
func (s *Screen) typeset(text string, rich markup.Text, width, rows int, render func(...string) string) []string {
	if rich == nil {
		return theme.Each(render, theme.Wrap(text, width))
	}
	var lines []string
	var words markup.Text
	for _, span := range rich.Spelt() {
		if picture := s.picture(span, width, rows); picture != nil {
			lines, words = slices.Concat(lines, styled(words, width, render), picture), nil
		} else {
			words = append(words, span)
		}
	}
	return append(lines, styled(words, width, render)...)
}

// styled wraps the words as plain text, which changes only their spaces, and then gives each its style back.
func styled(spans markup.Text, width int, render func(...string) string) []string {
	var whole strings.Builder
	var owners []int // the span of each character that is no space
	for i, span := range spans {
		text := plaintext.Clean(span.Plain())
		whole.WriteString(text)
		for _, r := range text {
			if !unicode.IsSpace(r) {
				owners = append(owners, i)
			}
		}
	}
	if owners == nil {
		return nil
	}
	lines := theme.Wrap(strings.TrimSpace(whole.String()), width)
	for n, line := range lines {
		var drawn, run strings.Builder
		owner := owners[0]
		flush := func() {
			span := spans[owner]
			style := lipgloss.NewStyle().Bold(span.Bold).Italic(span.Italic).Underline(span.Link != "")
			words := strings.TrimRight(run.String(), " ")
			drawn.WriteString(render(style.Render(words)) + run.String()[len(words):])
			run.Reset()
		}
		for _, r := range line {
			if !unicode.IsSpace(r) && owners[0] != owner {
				flush()
				owner = owners[0]
			}
			if !unicode.IsSpace(r) && len(owners) > 1 {
				owners = owners[1:]
			}
			run.WriteRune(r)
		}
		flush()
		lines[n] = drawn.String()
	}
	return lines
}

// drawing is a file at a size.
type drawing struct {
	file          string
	columns, rows int
}

// picture returns nil for a span that is no picture, or that this terminal cannot draw.
func (s *Screen) picture(span markup.Span, columns, rows int) []string {
	if !span.Embeds || s.session == nil || !s.theme.DrawsPictures() {
		return nil
	}
	key := drawing{span.File, columns, rows}
	if _, tried := s.drawings[key]; !tried {
		// Someone who drags their window would leave a drawing at every size.
		const mostDrawings = 64
		if s.drawings == nil || len(s.drawings) >= mostDrawings {
			s.drawings = map[drawing][]string{}
		}
		s.drawings[key] = nil
		if thumbnail := s.session.Study().Thumbnail(span.File); thumbnail != nil {
			s.drawings[key] = s.theme.Picture(thumbnail, columns, rows)
		}
	}
	if s.drawings[key] != nil {
		s.session.Showed(span.File, study.Showing{Manner: study.InCells})
	}
	return slices.Clone(s.drawings[key])
}

// sidePicture takes a page's only picture out of its text, if it can stand beside that. There it stays in view
// while the text scrolls, which in a small window it must.
func (s *Screen) sidePicture(width int) (picture []string, body []study.Passage) {
	var files []string
	for _, passage := range s.page.Body {
		files = append(files, passage.Rich.Files()...)
	}
	at := slices.IndexFunc(s.page.Body, func(p study.Passage) bool { return p.Rich.Files() != nil })
	if len(files) != 1 || s.page.Body[at].Speaker != "" || len(s.page.Body) == 1 && len(s.page.Body[at].Rich) == 1 {
		return nil, s.page.Body
	}
	picture = s.picture(markup.Span{Embeds: true, File: files[0]}, width*2/5, s.pictureRows)
	if picture == nil {
		return nil, s.page.Body
	}
	body = slices.Clone(s.page.Body)
	body[at].Rich = slices.DeleteFunc(slices.Clone(body[at].Rich), func(span markup.Span) bool { return span.Embeds })
	if strings.TrimSpace(body[at].Rich.String()) == "" {
		body = slices.Delete(body, at, at+1)
	}
	return picture, body
}

// drawStory draws the page's text, and returns the picture that it has left room for on its right.
func (s *Screen) drawStory(p *panel) []string {
	picture, body := s.sidePicture(p.width)
	if picture == nil {
		s.drawBody(p, body)
		// From the end of the text, a picture further up would never be seen.
		s.toEnd = s.toEnd && !strings.Contains(strings.Join(p.lines, ""), "▀")
		return nil
	}
	p.width -= plaintext.Width(picture[0]) + 2
	s.drawBody(p, body)
	p.add(make([]string, max(0, len(picture)-len(p.lines)))...)
	return picture
}

// beside puts a picture at the right of the first lines.
func beside(lines, picture []string, width int) []string {
	lines = slices.Clone(lines)
	for i := range min(len(lines), len(picture)) {
		lines[i] = theme.Spread(lines[i], picture[i], width)
	}
	return lines
}
