// Package respondent has a language model take a study, through the same session as a person.
package respondent

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/demur-lab/demur/internal/kit/chat"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/spec"
)

// Respondent is a model under one system prompt, on one of its repeats.
type Respondent struct {
	Model  chat.Model
	System chat.System
	// Repeat counts from 1. It picks the list, so every model and prompt meets the same ones.
	Repeat int
	// Temperature is as it is to be stored.
	Temperature string
	MaxTokens   int
	FreeText    bool
}

// ID is the session's outside id. Its end tells apart runs that differ in anything else that shapes an answer.
func (r *Respondent) ID(s *study.Study, seed uint64) string {
	rest := fmt.Appendf(nil, "%q %q %q %q %d %d", s.Hash(), r.Model.Name, r.System.Text, r.Temperature,
		r.MaxTokens, seed)
	if !r.FreeText {
		rest = append(rest, " structured"...)
	}
	return fmt.Sprintf("%s/%s/%d/%.3x", r.Model.Name, r.System.Name, r.Repeat, sha256.Sum256(rest))
}

// Take answers the whole study, and stores nothing: the replies are safe in the cache meanwhile.
func (r *Respondent) Take(ctx context.Context, s *study.Study, options study.Options) (*SessionStats, error) {
	file := s.File()
	ofTrials, ofSessions := file.Columns()
	for _, name := range slices.Concat(ofTrials, ofSessions) {
		if spec.IsModelColumn(name) {
			return nil, fmt.Errorf("the study has a column %s, which labels a model's session: rename it", name)
		}
	}
	options.Source, options.Channel, options.OutsideID = study.Model, spec.ModelChannel, r.ID(s, options.Seed)
	t := taker{Respondent: r, sitting: newSessionStats(r.Repeat), personal: map[string]bool{}}
	for _, b := range file.Blocks {
		for _, it := range b.Items {
			t.personal[it.Name] = t.personal[it.Name] || b.Type == spec.Demographics
		}
	}
	t.session = study.Begin(s, (*recorder)(t.sitting), options)
	// A model has no consent to give, but the session opens no other way.
	err := errors.Join(t.session.Answer(t.session.Page().Items[0].Name, "1", 0), t.session.Confirm(ctx, study.Timing{}))
	for err == nil && !t.session.Page().Final {
		err = t.page(ctx)
	}
	if err != nil {
		return nil, err
	}
	t.sitting.Completed = t.session.Completed()
	t.sitting.label(map[string]string{
		spec.ModelName: r.Model.Name, spec.ModelPrompt: r.System.Name, spec.ModelSystem: r.System.Text,
		spec.ModelRepeat:      strconv.Itoa(r.Repeat),
		spec.ModelTemperature: r.Temperature, spec.ModelAsked: strconv.Itoa(t.sitting.Asked),
		spec.ModelUnusable: strconv.Itoa(t.sitting.Unusable),
		spec.ModelServed:   strings.Join(t.served, study.Separator), spec.ModelStructured: strconv.Itoa(t.structured),
		spec.ModelLatency: strconv.FormatInt(t.sitting.Latency.Milliseconds()/int64(max(1, t.sitting.Asked)), 10),
	})
	return t.sitting, nil
}

// taker is a respondent part-way through a study.
type taker struct {
	*Respondent
	session *study.Session
	sitting *SessionStats
	// personal holds the items of demographics blocks, which a model is not asked.
	personal map[string]bool
	// instructions go before every question, and episode before those of the live episode in hand.
	instructions, episode []string
	trace                 *sim.Trace
	// estimate is the last answer to a judge's first item.
	estimate string
	// served lists the server's names for the model, and structured counts the replies that had a schema.
	served     []string
	structured int
}

// page asks each item in a call of its own, so that no answer sees another. Only a judge's confidence
// is asked after their estimate, which it is about.
func (t *taker) page(ctx context.Context) error {
	page, trace := t.session.Page(), t.session.Episode()
	if trace != t.trace {
		t.trace, t.episode = trace, nil
	}
	text := pageText(page)
	var timing study.Timing
	for asked := map[string]bool{}; ; {
		items := t.session.Page().Items // an answer can bring another item
		at := slices.IndexFunc(items, func(it study.Item) bool { return !asked[it.Name] && !t.personal[it.Name] })
		if at < 0 {
			break
		}
		asked[items[at].Name] = true
		read := slices.Concat(t.instructions, t.episode, []string{text})
		if trace != nil && items[at].Name == spec.ConfidenceItem && t.estimate != "" {
			read = append(read, "You estimated their emotion at "+t.estimate+".")
		}
		latency, err := t.ask(ctx, read, &items[at])
		if err != nil {
			return err
		}
		timing.Confirm += latency
		if len(asked) == 1 {
			timing.FirstKey = latency
		}
	}
	switch {
	case trace != nil:
		t.episode = append(t.episode, text)
	case len(page.Items) == 0:
		t.instructions = append(t.instructions, text)
	}
	err := t.session.Confirm(ctx, timing)
	// Only a live choice cannot be left empty, and nothing is chosen in the model's place.
	if _, unanswered := errors.AsType[*study.AnswerError](err); unanswered {
		return t.session.Leave(ctx)
	}
	return err
}

// ask leaves the item empty if the reply is unusable.
func (t *taker) ask(ctx context.Context, read []string, it *study.Item) (time.Duration, error) {
	var value string
	receipt, err := t.Model.Ask(ctx, chat.Question{
		Messages: chat.Prompt(t.System.Text, question(read, it)), Fields: form(it), Repeat: t.Repeat,
		WithDigits: hasDigitPoints(it),
		Exact:      true, // or a session in free text would be stored again, under a structured one's id
	}, func(text string) (err error) {
		if value, err = readAnswer(text, it); err == nil && t.session.Answer(it.Name, value, 0) != nil {
			err = errNotOnOffer
		}
		return err
	})
	latency := receipt.Latency
	t.count(receipt)
	if it.Name == spec.EmotionItem {
		t.estimate = ""
		if err == nil {
			t.estimate = value
		}
	}
	if errors.Is(err, chat.ErrUnusable) {
		t.sitting.Unusable++
		return latency, nil
	} else if err != nil {
		return 0, err
	}
	if columns := doubt(it, receipt.Digits); columns != nil && !t.session.Choosing() {
		t.sitting.WithProbabilities++
		maps.Copy(t.sitting.ofPage, columns)
	}
	// An answer keeps its first time, so it is cleared and given again.
	return latency, errors.Join(t.session.Answer(it.Name, "", 0), t.session.Answer(it.Name, value, latency))
}

func (t *taker) count(receipt chat.Receipt) {
	t.sitting.Asked, t.sitting.Latency = t.sitting.Asked+1, t.sitting.Latency+receipt.Latency
	if receipt.Structured {
		t.structured++
	}
	if receipt.Served != "" && !slices.Contains(t.served, receipt.Served) {
		t.served = append(t.served, receipt.Served)
	}
}
