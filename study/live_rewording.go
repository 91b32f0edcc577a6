package study

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study/spec"
)

// Rewriter gives the robot's words in live episodes that a policy drives. It is handed the action and the
// study's own words for it, and nothing else. It is safe for concurrent use, and returns in good time.
type Rewriter interface {
	ModelName() string
	Reword(ctx context.Context, action sim.Action, scripted string) (string, sim.Rewording)
}

// Reworded is what the robot says on one page. It is stored before the page is shown.
type Reworded struct {
	sim.Rewording
	Words string `json:"words"`
}

// HasPolicy reports whether any episode of the study has a robot that a Rewriter would speak for.
func (s *Study) HasPolicy() bool {
	return slices.ContainsFunc(s.spec.Blocks, func(b spec.Block) bool {
		return b.Type == spec.Live && !b.Scripted() && b.Role != sim.RoleRobot
	})
}

// MayReword reports whether confirming the page may mean a wait for a Rewriter.
func (s *Session) MayReword() bool {
	return s.route.plan.Rewriter != "" && !s.final && s.page.block.Type == spec.Live
}

// MissingRewriter names the model that the session began with, if it now has none.
func (s *Session) MissingRewriter() string {
	if s.options.Rewriter != nil {
		return ""
	}
	return s.route.plan.Rewriter
}

// toReword returns the step on the page and the passage with the robot's reply, or nil if no model is to
// give it. A reply with a picture or a clip stays as it is.
func (s *Session) toReword() (*sim.TraceStep, *Passage) {
	at, e := s.slots[s.cursor], s.route.episode
	if !s.MayReword() || at.index == 0 || at.choice || e.policy == nil {
		return nil, nil
	}
	step := &e.trace.Steps[len(e.trace.Steps)-1]
	reply := slices.IndexFunc(s.page.body, func(p Passage) bool { return p.Voice == Robot })
	if step.Told.Response == "" || reply < 0 || len(s.page.body[reply].Rich.Files()) > 0 {
		return nil, nil
	}
	return step, &s.page.body[reply]
}

// reword asks for the words of a page that nobody has seen yet. Words that cannot be stored are not shown,
// since a resumed session would not have them.
func (s *Session) reword(ctx context.Context, rewriter Rewriter) {
	var stored *Reworded
	if step, _ := s.toReword(); step != nil && rewriter != nil {
		// A browser that gives up on its request asks for the same page next.
		ctx := context.WithoutCancel(ctx)
		words, record := rewriter.Reword(ctx, step.Action, step.Told.Response)
		said := &Reworded{record, words}
		if s.store.Save(ctx, Update{Session: s.seat.Session, Status: Active, Page: s.number, Reworded: said}) == nil {
			stored = said
		}
	}
	s.putWords(stored)
}

// putWords sets stored words on a new page and in its step. They are plain, whatever markup they seem to hold.
func (s *Session) putWords(stored *Reworded) {
	step, reply := s.toReword()
	switch {
	case step == nil:
	case stored == nil:
		step.Rewording = &sim.Rewording{Model: s.route.plan.Rewriter, Fallback: sim.Unavailable}
	case stored.Fallback != "":
		step.Rewording = &stored.Rewording
	default:
		const place = "{text}"
		quote := s.study.spec.Plain(s.study.Text("quote", "text", place))
		reply.Text, reply.Rich = strings.Replace(quote, place, stored.Words, 1), nil
		step.Told.Response, step.Rewording = stored.Words, &stored.Rewording
	}
	s.countFallbacks()
}

// countFallbacks marks a rating with what became of the steps that it is about.
func (s *Session) countFallbacks() {
	rated := len(s.page.trial.Events)
	if !s.MayReword() || rated == 0 {
		return
	}
	steps, fallbacks := s.route.episode.trace.Steps, 0
	for _, step := range steps[len(steps)-rated:] {
		if step.Rewording == nil {
			continue
		}
		if step.Rewording.Fallback != "" {
			fallbacks++
		}
		s.page.levels[spec.WordsModel] = step.Rewording.Model
		s.page.levels[spec.WordsFallbacks] = strconv.Itoa(fallbacks)
	}
}
