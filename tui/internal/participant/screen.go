// Package participant shows a study's session in a terminal. It knows nothing of
// results, fits or other people's answers.
package participant

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

type mode int

const (
	answering mode = iota
	identifying
	inMenu
	inHelp
	confirmingWithdrawal
	confirmingLeaving
)

// Screen is a participant's view of their session.
type Screen struct {
	ctx     context.Context
	theme   *theme.Theme
	session *study.Session
	text    func(key string, pairs ...any) string
	wayBack WayBack

	page     study.Page
	shownAt  time.Time
	firstKey time.Duration
	// waiting is true until the robot has replied.
	waiting bool
	// turning is set while a language model may hold up the next page.
	turning *turn

	mode mode
	// focus is the item in hand, or len(page.Items) once the page is complete.
	focus int
	// cursor is the option in hand, or -1: nothing is preselected.
	cursor int
	// typed holds digits that do not yet make an answer.
	typed string
	// input is nil unless something is being typed, since it takes a quarter of a megabyte.
	input  *textarea.Model
	scroll int
	// toEnd keeps the end of the text in view until the participant scrolls, so that
	// in a small window nobody rates a response that they have not seen.
	toEnd bool
	// unread is how far to scroll on, while the end of the text has not yet been shown.
	unread  int
	seenEnd bool
	// problem is shown until the next key.
	problem string
	// drawings holds pictures as they were drawn, and pictureRows is the most that one in the text takes.
	drawings    map[drawing][]string
	pictureRows int
	// zones are the places that can be clicked, as last drawn.
	zones []zone
	// deafUntil is when the key that turned the page counts again.
	deafUntil time.Time
	turnedBy  string
	// staleUntil is when the keys and clicks that came during a slow turn of the page have been passed over.
	staleUntil time.Time
	closed     bool
}

// New returns the screen for a session.
func New(ctx context.Context, t *theme.Theme, session *study.Session) *Screen {
	return NewRemote(ctx, t, session, "")
}

// NewRemote returns the screen for a session that its participant resumes by themselves.
func NewRemote(ctx context.Context, t *theme.Theme, session *study.Session, wayBack WayBack) *Screen {
	s := &Screen{ctx: ctx, theme: t, session: session, wayBack: wayBack, text: session.Study().Text}
	s.refresh()
	if session.NeedsID() {
		s.identify()
	}
	return s
}

func (s *Screen) identify() { s.mode, s.input = identifying, newInput(s.theme) }

func newInput(t *theme.Theme) *textarea.Model {
	input := textarea.New()
	// There is room for too long an answer, so that it is refused and not cut short.
	input.ShowLineNumbers, input.Prompt, input.CharLimit, input.MaxHeight = false, "┃ ", 4*study.MaxAnswerLength, 0
	input.FocusedStyle = textarea.Style{Prompt: t.Accent, Placeholder: t.Muted, Base: lipgloss.NewStyle()}
	// The clipboard would be this machine's, which need not be the participant's.
	input.KeyMap.Paste.SetEnabled(false)
	input.KeyMap.InsertNewline.SetEnabled(false)
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	return &input
}

// Closed reports whether the participant has left the final page.
func (s *Screen) Closed() bool { return s.closed }

// refresh reads the page again, and starts afresh if it is a new one.
func (s *Screen) refresh() {
	previous := s.page.Number
	s.page = s.wayBack.page(s.session)
	if s.page.Number != previous {
		// Someone who resumes on a page may have seen its reply already.
		s.waiting = s.page.Wait > 0 && previous != 0
		s.begin()
	}
	if s.waiting {
		s.page = s.page.Waiting()
	}
}

// replied ends the wait on a page.
type replied struct {
	screen *Screen
	page   int
}

// begin starts the page's clock, with nothing in hand.
func (s *Screen) begin() {
	s.shownAt, s.firstKey, s.scroll, s.mode = time.Now(), 0, 0, answering
	s.unread, s.seenEnd = 0, false
	s.toEnd = s.page.Gauges == nil &&
		slices.ContainsFunc(s.page.Body, func(p study.Passage) bool { return p.Speaker != "" })
	s.moveTo(resumeAt(s.page))
}

// resumeAt returns the item after the last answer that a page has.
func resumeAt(page study.Page) (next int) {
	for i, item := range page.Items {
		if item.Unfinished {
			return i
		}
		if item.Value != "" {
			next = i + 1
		} else if !item.Optional {
			break
		}
	}
	return next
}

func (s *Screen) item() *study.Item {
	if s.focus >= len(s.page.Items) {
		return nil
	}
	return &s.page.Items[s.focus]
}

func isTyped(item *study.Item) bool {
	return item != nil && (item.Input == study.Number || item.IsText)
}

func (s *Screen) moveTo(focus int) {
	s.focus, s.cursor, s.typed = max(0, min(focus, len(s.page.Items))), -1, ""
	s.input = nil
	if isTyped(s.item()) {
		s.input = newInput(s.theme)
	}
	if item := s.item(); item != nil && item.Value != study.Declined && item.Value != study.NotApplicable {
		s.cursor = slices.IndexFunc(item.Options, func(o study.Option) bool { return o.Value == item.Value })
		if item.Input == study.Slider {
			s.typed = item.Value
		} else if s.input != nil {
			s.input.SetValue(item.Value)
		}
	}
}

// turn confirms a page, after a frame that shows the wait.
type turn struct{ timing study.Timing }

// Update handles a key, the mouse, or the end of a wait for the robot.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	before, began := s.page.Number, time.Now()
	switch msg := msg.(type) {
	case *turn:
		if msg != s.turning {
			return nil
		}
		s.turning = nil
		s.turnPage(msg.timing)
		s.noteTurn(before, "enter")
		if s.page.Number != before && time.Since(began) > repeatTime {
			s.staleUntil = time.Now().Add(bounceTime)
		}
	case replied:
		s.handle(msg)
	default:
		if s.turning != nil || began.Before(s.staleUntil) {
			return nil
		}
		s.handle(msg)
	}
	if next := s.turning; next != nil {
		return func() tea.Msg { return next }
	}
	if !s.waiting || s.page.Number == before {
		return nil
	}
	due := replied{s, s.page.Number}
	return tea.Tick(s.page.Wait, func(time.Time) tea.Msg { return due })
}

func (s *Screen) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case replied:
		if msg == (replied{s, s.page.Number}) {
			mode, cursor := s.mode, s.cursor
			s.waiting, s.page = false, s.session.Page()
			s.begin()
			if mode != answering {
				s.mode, s.cursor = mode, cursor
			}
		}
	case tea.KeyMsg:
		if s.bounces(theme.Name(msg)) {
			return
		}
		defer s.noteTurn(s.page.Number, theme.Name(msg))
		s.touch()
		switch s.mode {
		case answering:
			s.answeringKey(msg)
		case identifying:
			s.identifyingKey(msg)
		case inHelp:
			s.helpKey(theme.Name(msg))
		default:
			s.menuKey(theme.Name(msg))
		}
	case tea.MouseMsg:
		s.scrollBy(theme.Wheel(msg))
		if i := slices.IndexFunc(s.zones, func(z zone) bool { return z.holds(msg.X, msg.Y) }); i >= 0 &&
			theme.Clicked(msg) {
			s.touch()
			s.zones[i].click(msg.X - s.zones[i].x)
			s.zones = nil // they belong to the frame before the click
		}
	}
}

// A key that is pressed twice, or held, comes again within bounceTime, and a held one then within repeatTime.
const bounceTime, repeatTime = 700 * time.Millisecond, 150 * time.Millisecond

// bounces reports whether a key is the one that turned the page, come again before anyone could have read the next.
func (s *Screen) bounces(key string) bool {
	if key != s.turnedBy || time.Now().After(s.deafUntil) {
		s.turnedBy = ""
		return false
	}
	if time.Until(s.deafUntil) < repeatTime {
		s.deafUntil = time.Now().Add(repeatTime)
	}
	return true
}

func (s *Screen) noteTurn(from int, key string) {
	if s.page.Number != from && (key == "enter" || key == " ") {
		s.turnedBy, s.deafUntil = key, time.Now().Add(bounceTime)
	}
}

func (s *Screen) scrollBy(lines int) { s.scroll, s.toEnd = s.scroll+lines, s.toEnd && lines == 0 }

func (s *Screen) touch() {
	s.problem = ""
	if s.firstKey == 0 {
		s.firstKey = time.Since(s.shownAt)
	}
}

// set gives the item in hand a value, and has it on disk before anything is drawn.
func (s *Screen) set(value string) bool {
	err := s.session.Answer(s.item().Name, value, time.Since(s.shownAt))
	if err == nil {
		err = s.session.SaveDraft(s.ctx)
	}
	s.refresh()
	return s.succeeded(err)
}

// answer sets the item in hand and moves to the next.
func (s *Screen) answer(value string) {
	switch {
	case value == "" && !s.item().Optional:
		s.problem = s.text("error_required")
	case s.item().Unfinished && value == s.item().Value:
		s.problem = s.text("error_rank")
	case s.set(value):
		s.moveTo(s.focus + 1)
	}
}

// confirm first pages through any text that has not been in view, so that nobody
// consents to, or leaves, what they could not have read. Declining needs no reading.
func (s *Screen) confirm() {
	if s.waiting {
		return
	}
	if declining := s.session.Code() == "" && len(s.page.Items) == 1 && s.page.Items[0].Value == "0"; s.unread > 0 &&
		!declining && s.mode == answering {
		s.scrollBy(s.unread)
		return
	}
	if s.page.Final {
		s.closed = true
		return
	}
	timing := study.Timing{FirstKey: s.firstKey, Confirm: time.Since(s.shownAt)}
	if s.session.MayReword() {
		s.turning = &turn{timing}
		return
	}
	s.turnPage(timing)
}

func (s *Screen) turnPage(timing study.Timing) {
	err := s.session.Confirm(s.ctx, timing)
	s.refresh()
	if missing, ok := errors.AsType[*study.AnswerError](err); ok {
		s.moveTo(slices.IndexFunc(s.page.Items, func(item study.Item) bool { return item.Name == missing.Item }))
	}
	if errors.Is(err, study.ErrIDTaken) {
		s.identify()
		s.problem = s.text("id_taken")
		return
	}
	s.succeeded(err)
}

// succeeded shows the error, if there is one.
func (s *Screen) succeeded(err error) bool {
	if refused, ok := errors.AsType[*study.AnswerError](err); ok {
		s.problem = refused.Message
	} else if err != nil {
		s.problem = s.text("error_store") + "\n" + err.Error()
	}
	return err == nil
}
