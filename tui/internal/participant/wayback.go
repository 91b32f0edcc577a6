package participant

import (
	"slices"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/study"
)

// WayBack is the command that resumes a remote session. It is empty for one at this machine.
type WayBack string

// page is the session's, but a pause gives the way back in place of a name for the researcher.
// The end of a sitting has one or the other after its code.
func (w WayBack) page(session *study.Session) study.Page {
	page, text := session.Page(), session.Study().Text
	switch {
	case session.Waiting():
		way := study.Passage{Voice: study.Notice, Text: text("remote_way_back") + "\n" + string(w)}
		if w == "" {
			way.Text = text("sitting_name", "participant", session.Code())
		}
		page.Body = slices.Concat(page.Body[:1], []study.Passage{way}, page.Body[1:])
	case w != "" && page.Final && session.Resumable():
		page.Body = []study.Passage{
			{Text: text("remote_saved") + " " + text("remote_way_back")}, {Voice: study.Notice, Text: string(w)},
		}
	}
	return page
}

// wayBackLines is on every frame, since a lost connection leaves only the last one in view.
func (s *Screen) wayBackLines(width int) []string {
	if s.wayBack == "" || s.page.Final {
		return nil
	}
	line := plaintext.Line(s.text("remote_way_back") + " " + string(s.wayBack))
	if plaintext.Width(line) > width {
		line = string(s.wayBack)
	}
	return []string{s.theme.Muted.Render(line)}
}
