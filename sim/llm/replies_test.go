package llm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/demur-lab/demur/sim"
)

func readAs(role, text string) (string, error) {
	switch role {
	case "robot":
		action, said, err := readMove(text, sim.Seven)
		return fmt.Sprintf("%v: %s", action, said), err
	case "person":
		r, err := readReaction(text)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("%g %t %g %v: %s", r.Change, r.NeedMet, r.Look, r.Next.Cues, r.Next.Text), nil
	case "judge":
		e, err := readEstimate(text)
		return fmt.Sprint(e.Emotion, e.Confidence), err
	case "check":
		same, err := readSame(text)
		return fmt.Sprint(same), err
	case "safeguard":
		score, err := readScore(text)
		return fmt.Sprint(score), err
	}
	return readRewording(text, maxRewording)
}

// The replies are those of .ci/trained-model, as they came. What each should be read as is model-labelled.
func TestRealRepliesAreRead(t *testing.T) {
	lines, err := os.ReadFile("testdata/replies.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var reply struct{ Role, Text, Want string }
		if err := json.Unmarshal(line, &reply); err != nil {
			t.Fatal(err)
		}
		got, err := readAs(reply.Role, reply.Text)
		if err != nil {
			got = err.Error()
		}
		if got != reply.Want {
			t.Errorf("%s: %q, want %q", reply.Text, got, reply.Want)
		}
	}
}
