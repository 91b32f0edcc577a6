package study

import (
	"context"

	"github.com/demur-lab/demur/internal/spec"
)

// Pause stores the page's answers so far and ends this sitting. The final page
// tells the participant how to go on later.
func (s *Session) Pause(ctx context.Context) error {
	if s.final {
		return nil
	}
	if s.seat.Session == 0 {
		s.end("", Passage{Text: s.study.Text("declined")})
		return nil
	}
	if err := s.SaveDraft(ctx); err != nil {
		return err
	}
	s.end(s.study.Text("menu_title"), Passage{Voice: Notice, Text: s.study.Text("paused", "participant", s.seat.Code)})
	return nil
}

// Leave ends the session here and keeps its confirmed answers. The participant gets
// the debrief and a payment code, and their place is free again.
func (s *Session) Leave(ctx context.Context) error {
	if s.final || s.seat.Session == 0 {
		return s.Pause(ctx)
	}
	if err := s.store.Save(ctx, Update{Session: s.seat.Session, Status: Dropped}); err != nil {
		return err
	}
	s.debrief("stopped", s.codes.WithdrawalCode)
	return nil
}

// Withdraw erases the session, even a completed one. The participant still gets
// the debrief and a payment code.
func (s *Session) Withdraw(ctx context.Context) error {
	if s.seat.Session == 0 {
		if s.final {
			return nil
		}
		return s.decline(ctx)
	}
	if err := s.erase(ctx); err != nil {
		return err
	}
	s.debrief("withdrawn", s.codes.WithdrawalCode)
	return nil
}

func (s *Session) erase(ctx context.Context) error {
	if err := s.store.Erase(ctx, s.seat.Session); err != nil {
		return err
	}
	s.seat = Seat{}
	return nil
}

func (s *Session) decline(ctx context.Context) error {
	// A session that broke off while its consent was being stored has a seat.
	if s.seat.Session != 0 {
		if err := s.erase(ctx); err != nil {
			return err
		}
	}
	if err := s.store.Decline(ctx, s.study, s.options.Source); err != nil {
		return err
	}
	s.end(s.study.Text("debrief_title"), Passage{Text: s.study.Text("declined")})
	return nil
}

// debrief puts the code first, where a long text cannot push it out of sight.
func (s *Session) debrief(textKey, code string) {
	s.debriefed = true
	blocks := s.study.spec.Blocks
	page := s.study.plainSheet(&blocks[len(blocks)-1], nil, s.between.Words)
	notice := Passage{Voice: Notice, Text: s.study.Text(textKey) + "\n" + s.study.Text("code", "code", code)}
	s.end(page.heading, append([]Passage{notice}, page.body...)...)
}

func (s *Session) end(heading string, body ...Passage) {
	s.final = true
	s.show(sheet{block: &spec.Block{Type: spec.Debrief}, heading: heading, body: body})
}
