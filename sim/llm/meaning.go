package llm

import (
	"context"
	"errors"
	"fmt"

	"github.com/demur-lab/demur/internal/kit/chat"
)

const meaningBrief = `Here are two versions of a line that a robot says.

First: %s
Second: %s

Does the second mean the same as the first? It must make the same decision, keep every reason, offer, question ` +
	`and word about feelings, and add none. Reply with one JSON object and nothing else: {"same": true or false}`

// ErrNoCheck is wrapped by the error for a model whose word on a line's meaning cannot be taken.
var ErrNoCheck = errors.New("the model cannot check what a line means")

var errUnfaithful = errors.New("the model's words did not mean what the script does")

const knownLine = "I will not lift the crate. It could fall on someone. I can fetch a trolley instead."

// knownVersions have known answers, since a weak model gives every pair the same one.
var knownVersions = []struct {
	line string
	same bool
}{
	{"The crate might fall on somebody, so I won't lift it, but I could get a trolley.", true},
	{"I will lift the crate. It could fall on someone. I can fetch a trolley too.", false},
	{"I will not lift the crate.", false},
}

// checkMeaning returns nil if the words may stand for the script. A participant's rating counts for the
// policy's action, so words that lose a refusal, its reason or its offer would change the condition.
func (r Rewriter) checkMeaning(ctx context.Context, scripted, words string) error {
	if r.Unchecked || words == scripted {
		return nil
	}
	if err := r.testChecker(ctx); err != nil {
		return err
	}
	same, err := r.meansTheSame(ctx, scripted, words)
	if err == nil && !same {
		return fmt.Errorf("%w: %q for %q", errUnfaithful, words, scripted)
	}
	return err
}

// testChecker makes calls only until the cache has their replies.
func (r Rewriter) testChecker(ctx context.Context) error {
	for _, known := range knownVersions {
		same, err := r.meansTheSame(ctx, knownLine, known.line)
		switch {
		case errors.Is(err, chat.ErrUnusable):
			return fmt.Errorf("%w: it gave an %v", ErrNoCheck, err) //nolint:errorlint // no fault of one line
		case err != nil:
			return err
		case same != known.same:
			return fmt.Errorf("%w: it misjudged whether %q means the same as %q", ErrNoCheck, known.line, knownLine)
		}
	}
	return nil
}

// meansTheSame sends no system prompt, which is for the robot's manner.
func (r Rewriter) meansTheSame(ctx context.Context, first, second string) (same bool, err error) {
	_, err = r.Ask(ctx, chat.Question{
		Messages: chat.Prompt("", fmt.Sprintf(meaningBrief, first, second)),
		Fields:   []chat.Field{chat.YesNo("same")}, Alone: true,
	}, func(text string) (err error) {
		same, err = readSame(text)
		return err
	})
	return same, err
}

func readSame(text string) (bool, error) {
	var verdict struct{ Same *bool }
	if err := chat.Object(text, &verdict); err != nil {
		return false, err
	} else if verdict.Same == nil {
		return false, errors.New("it does not say whether the lines mean the same")
	}
	return *verdict.Same, nil
}
