package study

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/learn"
	"github.com/demur-lab/demur/study/spec"
)

// Options say who is taking a study, and how.
type Options struct {
	Source  Source // Human if empty
	Channel string // such as "terminal"
	// OutsideID is the id that the participant has elsewhere, if any.
	OutsideID string
	// Params is the parameter set of live episodes: the study's Prior if nil.
	Params *sim.Params
	// ParamSets holds those that live blocks name for themselves: see Study.ParamSets.
	ParamSets map[string]*sim.Params
	// Robots holds the trained ones that they name: see Study.PolicyFiles.
	Robots map[string]*learn.Robot
	// Rewriter, if set, gives the robot's words. A session that began without one never uses one.
	Rewriter Rewriter
	// KeepsBenchmark is set for a study that was locked when sim.Benchmark was the only objective.
	KeepsBenchmark bool
	// Wave is the participant's wave, from 1, in a study that has waves.
	Wave int
	// Seed, with the participant's place in the study, decides all that is random.
	Seed uint64
}

// Session is one participant's way through a study. Show its Page, pass on each
// Answer, then Confirm. It is not safe for concurrent use.
type Session struct {
	study   *Study
	store   Store
	options Options

	seat    Seat // zero until consent
	route   route
	between spec.Cell

	slots   []slot
	cursor  int
	number  int // of the page
	trials  int
	page    sheet
	answers map[string]Answer // on the page

	// Values by column: of the session as a whole, and of this trial's earlier page.
	known, trial map[string]string
	quality      quality
	media        mediaLog
	final        bool
	// ending is set once the session or a sitting is over, and farewell says how.
	ending   spec.Ending
	farewell string
	// codes are the payment codes, once there is a seat.
	codes spec.Codes
	// place is set if the session must still find room in its cell after it has been idle.
	place *Place
	// wait is a person's between two sittings. Nobody else waits, and simulatedGap stands in their data.
	wait         Wait
	simulatedGap time.Duration
}

// Begin opens a session at the consent page. Nothing is stored until that page
// is confirmed.
func Begin(study *Study, store Store, options Options) *Session {
	options.Source = cmp.Or(options.Source, Human)
	if options.Params == nil {
		options.Params = study.Prior()
	}
	s := &Session{study: study, store: store, options: options, slots: []slot{{}}}
	s.show(study.plainSheet(&study.spec.Blocks[0], nil))
	return s
}

// Resume opens a stored session where it stopped, in the version of the study
// that it began with.
func Resume(record *Record, store Store) (*Session, error) {
	s := Begin(record.Study, store, Options{
		Source: record.Source, OutsideID: record.OutsideID, Params: record.Params, ParamSets: record.ParamSets,
		Robots: record.Robots, Rewriter: record.Rewriter,
	})
	if err := s.takeSeat(record.Seat, record.Assignment); err != nil {
		return nil, err
	}
	for _, response := range record.Responses {
		if s.final || response.Block != s.page.block.Name {
			return nil, fmt.Errorf("session %s cannot resume: its page %d does not match its study", record.Code,
				response.Number)
		}
		s.restore(response.Answers)
		s.restoreMedia(response.Derived)
		if err := s.advance(s.settle(response.Timing)); err != nil {
			return nil, err
		}
		s.putWords(record.Reworded[s.number])
	}
	s.restore(record.Draft)
	if s.atGap() {
		s.wait = record.Wait
		s.keepOut(s.wait.Admits(record.Now))
	}
	return s, nil
}

func (s *Session) restore(answers []Answer) {
	for _, answer := range answers {
		s.answers[answer.Item] = answer
	}
}

func (s *Session) takeSeat(seat Seat, a Assignment) error {
	var p plan
	if err := json.Unmarshal(a.Plan, &p); err != nil || len(p.Blocks) != len(s.study.spec.Blocks) {
		return fmt.Errorf("session %s has a damaged plan", seat.Code)
	}
	for i := range p.Blocks {
		p.Blocks[i].Trials = slices.Clone(p.Blocks[i].Trials) // decoding leaves up to as much room again
	}
	s.seat, s.slots, s.codes = seat, s.study.slots(p), s.study.spec.Codes(seat.CodeSeed)
	s.between = spec.CellAt(s.study.spec.FactorsAssigned("between"), p.Between)
	s.route = route{
		study: s.study, plan: p, seed: a.Seed, params: s.options.Params, sets: s.options.ParamSets,
		robots: s.options.Robots, between: s.between,
	}
	s.route.forModel, s.known = s.options.Channel == spec.ModelChannel, s.between.Levels
	if s.options.Source == Human && s.study.spec.HasTarget() {
		s.place = &Place{Study: s.study, List: a.List}
	}
	return nil
}

// Study returns the version of the study that the session runs.
func (s *Session) Study() *Study { return s.study }

// Code returns the participant's name in the store. It is empty while the store
// holds nothing of them: before consent, and after they decline or withdraw.
func (s *Session) Code() string { return s.seat.Code }

// Completed reports whether the last answer is stored.
func (s *Session) Completed() bool { return s.seat.Session != 0 && s.cursor == len(s.slots)-1 }

// Resumable reports whether the session is stored, and has not reached its debrief.
func (s *Session) Resumable() bool { return s.seat.Session != 0 && (s.ending == "" || s.Waiting()) }

// Episode returns the live episode that the page belongs to, with the step that is on show, or nil.
// It is the session's own: do not change it, or show it to the participant.
func (s *Session) Episode() *sim.Trace {
	if s.page.block.Type != spec.Live {
		return nil
	}
	return s.route.episode.trace
}

// Choosing reports whether the page asks for a move in a live episode, and not for a rating.
func (s *Session) Choosing() bool { return s.slots[s.cursor].choice }

// NeedsID reports whether the participant is to be asked for their outside id.
func (s *Session) NeedsID() bool {
	return s.study.spec.Enrolment.AskID && s.options.OutsideID == "" && s.seat.Session == 0 && !s.final
}

// maxIDLength is the most characters in an outside id.
const maxIDLength = 200

// Identify sets the outside id, before consent.
func (s *Session) Identify(outsideID string) error {
	outsideID = strings.TrimSpace(plaintext.Line(outsideID))
	switch {
	case s.seat.Session != 0:
		return errors.New("the session has begun, so its id cannot change")
	case outsideID == "":
		return &AnswerError{Message: s.study.Text("error_required")}
	case utf8.RuneCountInString(outsideID) > maxIDLength:
		return &AnswerError{Message: s.study.Text("id_invalid")}
	}
	s.options.OutsideID = outsideID
	return nil
}

// Page returns what to show now.
func (s *Session) Page() Page {
	page := s.page.withoutItems()
	page.Number, page.Final, page.Progress = s.number, s.final, 1
	if !s.final || !s.Completed() {
		page.Progress = float64(s.cursor) / float64(max(1, len(s.slots)-1))
	}
	shown, values := s.shown()
	for _, it := range shown {
		item := s.study.present(it, s.page.words)
		item.Value, item.Unfinished = values[it.Name], it.Unfinished(values[it.Name])
		page.Items = append(page.Items, item)
	}
	page.Media = s.study.mediaOn(&page)
	return page
}

// shown returns the page's items that apply, and their values. The answer to an
// item that a change of mind has hidden does not count.
func (s *Session) shown() ([]*spec.Item, map[string]string) {
	var shown []*spec.Item
	values := map[string]string{}
	for _, it := range s.page.items {
		if it.ShowIf.Holds(lookIn(values, s.trial, s.known)) {
			shown = append(shown, it)
			if value := s.answers[it.Name].Value; value != "" {
				values[it.Name] = value
			}
		}
	}
	return shown, values
}

func lookIn(sets ...map[string]string) func(string) string {
	return func(name string) string {
		for _, values := range sets {
			if value, ok := values[name]; ok {
				return value
			}
		}
		return ""
	}
}

// Answer sets an item's value, or clears it if the value is empty. Elapsed is the
// time since the page was shown. A value that the item does not take gives an
// *AnswerError.
func (s *Session) Answer(item, value string, elapsed time.Duration) error {
	for _, it := range s.page.items {
		if it.Name != item {
			continue
		}
		// A stored number, such as 1.125, is not in doubt when it comes back.
		if value == s.answers[item].Value {
			return nil
		}
		parsed, complaint := it.Parse(value)
		if complaint != "" {
			return s.study.answerError(it, complaint)
		}
		if parsed != s.answers[item].Value {
			s.answers[item] = Answer{item, parsed, elapsed.Milliseconds()}
		}
		return nil
	}
	return fmt.Errorf("this page has no item %q", item)
}

func (s *Session) given(shown []*spec.Item) (answers []Answer) {
	for _, it := range shown {
		if answer := s.answers[it.Name]; answer.Value != "" {
			answers = append(answers, answer)
		}
	}
	return answers
}

// SaveDraft stores the answers so far on this page, so that Resume finds them.
// They do not count as data until the page is confirmed.
func (s *Session) SaveDraft(ctx context.Context) error {
	if s.seat.Session == 0 || s.final {
		return nil
	}
	shown, _ := s.shown()
	return s.store.Save(ctx, Update{
		Session: s.seat.Session, Status: Active, Page: s.number, Draft: s.given(shown), Place: s.place,
	})
}
