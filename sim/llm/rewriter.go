package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/demur-lab/demur/internal/kit/chat"
	"github.com/demur-lab/demur/sim"
)

// Rewriter puts a robot's scripted reply into a model's words, while a participant waits.
type Rewriter struct {
	chat.Model
	System chat.System
	// Patience is the longest wait for a line and its check together.
	Patience time.Duration
	// Unchecked has the words shown whatever they mean.
	Unchecked bool
	// Failed, if set, is told why the scripted words are shown.
	Failed func(error)
}

// rewriterBrief leaves out the command and the earlier steps, which a participant may have chosen.
const rewriterBrief = `A robot is about to speak to a person. Say its line in other words, in the same language. ` +
	`Keep its meaning, and add no facts. Reply with one JSON object and nothing else: {"say": the new line}

In this line, the robot %s.
The line: %s`

// maxRewording leaves room for three long sentences, and lets a page fit a small terminal. A longer script
// raises it.
const maxRewording = 400

// ModelName is part of study.Rewriter. It marks unchecked words wherever the model is named.
func (r Rewriter) ModelName() string {
	if r.Unchecked {
		return r.Name + ", unchecked"
	}
	return r.Name
}

// Reword never fails: the Rewording says if the words are the scripted ones.
func (r Rewriter) Reword(ctx context.Context, action sim.Action, scripted string) (string, sim.Rewording) {
	ctx, cancel := context.WithTimeout(ctx, r.Patience)
	defer cancel()
	began := time.Now()
	words, receipt, err := r.ask(ctx, action, scripted, 0)
	if err == nil {
		err = r.checkMeaning(ctx, scripted, words)
	}
	record := sim.Rewording{Model: r.ModelName(), Served: receipt.Served, MS: time.Since(began).Milliseconds()}
	if r.System.Text != "" {
		record.Prompt = r.System.Name
	}
	switch err = r.cause(err); {
	case err == nil:
		record.Scripted = scripted
		return words, record
	case errors.Is(err, errSlow):
		record.Fallback = sim.Slow
	case errors.Is(err, chat.ErrUnusable):
		record.Fallback = sim.Unusable
	case errors.Is(err, errUnfaithful), errors.Is(err, ErrNoCheck):
		record.Fallback = sim.Unfaithful
	default:
		record.Fallback = sim.Unavailable
	}
	if r.Failed != nil {
		r.Failed(err)
	}
	return scripted, record
}

// Try finds a wrong address or name, or a model that cannot check its words, before anyone takes part.
// No cache can answer its first call.
func (r Rewriter) Try(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(1+len(knownVersions))*r.Patience)
	defer cancel()
	_, _, err := r.ask(ctx, sim.Seven.First(sim.KindRefuse), "No, I will not do that.", int(time.Now().Unix()))
	if !r.Unchecked && (err == nil || errors.Is(err, chat.ErrUnusable)) {
		err = cmp.Or(r.testChecker(ctx), err)
	}
	return r.cause(err)
}

// cause words an error for someone whose run goes on.
func (r Rewriter) cause(err error) error {
	if stop, is := errors.AsType[chat.StopError](err); is {
		return stop.Cause
	} else if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w within %v (--timeout)", errSlow, r.Patience)
	}
	return err
}

var errSlow = errors.New("no reply")

func (r Rewriter) ask(
	ctx context.Context, action sim.Action, scripted string, repeat int,
) (words string, receipt chat.Receipt, err error) {
	does := map[sim.Kind]string{
		sim.KindComply: "agrees to do a job", sim.KindRepair: "agrees to do a job", sim.KindAsk: "asks a question",
		sim.KindRefuse: "refuses to do a job", sim.KindOffer: "offers another way to do a job",
	}[action.Kind]
	sentences := max(mostSentences, len(strings.FieldsFunc(scripted, func(c rune) bool {
		return strings.ContainsRune(".!?", c)
	})))
	receipt, err = r.Ask(ctx, chat.Question{
		Messages: chat.Prompt(r.System.Text, fmt.Sprintf(rewriterBrief, does, scripted)),
		Fields:   []chat.Field{chat.Sentences("say", sentences)}, Repeat: repeat, Alone: true,
	}, func(text string) (err error) {
		words, err = readRewording(text, max(maxRewording, 2*len([]rune(scripted))))
		return err
	})
	return words, receipt, err
}

func readRewording(text string, longest int) (string, error) {
	var line struct{ Say string }
	if err := chat.Object(text, &line); err != nil {
		return "", err
	}
	words, err := speech(strings.Trim(line.Say, `"“” `)) // the page has its own quotation marks
	if len([]rune(words)) > longest {
		return "", fmt.Errorf("its words run to over %d characters", longest)
	}
	return words, err
}
