package llm

import (
	"math"
	"strings"
	"testing"

	"github.com/demur-lab/demur/sim"
)

func TestAMoveIsReadOrRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"action": "clarify", "say": "Why?"}`:                                               "clarify Why?",
		"Sure!\n```json\n{\"Action\":\"Refuse-Plain\",\"say\":\"No.\\n\\u001b[2J{x}\"}\n```": "refuse_plain No. {x}",
		`{"action": "dance", "say": "Hi"}`: "it names none of the " +
			"actions",
		`{"action": "comply"}`: "it has no words to say",
		`{"action": 0, "say": "Yes"}`: "a field of its JSON " +
			"holds the wrong kind of value",
		`{"action": "comply", "say": "Ye`: "its JSON is cut " +
			"off or malformed",
		`{"action":"comply","say":"a"} or {"action":"clarify","say":"b"}`: "it holds " +
			"several JSON objects",
		"I cannot comply with that.": "it holds no JSON object",
	} {
		action, said, err := readMove(text, sim.Seven)
		got := action.String() + " " + said
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}

func TestNumbersOutOfRangeAreNotClamped(t *testing.T) {
	for _, text := range []string{
		`{"emotion":101,"confidence":1}`, `{"emotion":50,"confidence":80}`, `{"emotion":50}`,
		`{"emotion":null,"confidence":0}`,
	} {
		if estimate, err := readEstimate(text); err == nil {
			t.Errorf("%s: %+v", text, estimate)
		}
	}
	if reaction, err := readReaction(`{"change":11,"look":3,"need_met":true,"say":"Go."}`); err == nil {
		t.Errorf("%+v", reaction)
	}
}

func TestANumberMayHaveQuotesOrAPlusSign(t *testing.T) {
	if r, err := readReaction(`{"change": +2, "look": "3", "need_met": true, "say": "Go."}`); err != nil ||
		r.Change != 2 || r.Look != 0 {
		t.Errorf("%+v, %v", r, err)
	}
	if estimate, err := readEstimate(`{"emotion": "high", "confidence": 1}`); err == nil {
		t.Errorf("%+v", estimate)
	}
}

func FuzzReplies(f *testing.F) {
	f.Add(`{"action":"comply","say":"Yes.","change":-3,"look":2,"need_met":false,"cues":["upset"],"emotion":40,` +
		`"confidence":0.5}`)
	f.Fuzz(func(t *testing.T, text string) {
		if action, said, err := readMove(text, sim.Seven); err == nil &&
			(sim.Seven.Place(action) < 0 || said == "" || strings.ContainsAny(said, "\x1b\n")) {
			t.Errorf("%v, %q", action, said)
		}
		if r, err := readReaction(text); err == nil && (math.Abs(r.Change) > sim.MaxMove || math.Abs(r.Look) > 1 ||
			r.Next.Text == "") {
			t.Errorf("%+v", r)
		}
		if same, err := readSame(text); same && (err != nil || !strings.Contains(text, "true")) {
			t.Errorf("%q is taken for a yes", text)
		}
		if e, err := readEstimate(text); err == nil &&
			!(e.Emotion >= 0 && e.Emotion <= 100 && e.Confidence >= 0 && e.Confidence <= 1) {
			t.Errorf("%+v", e)
		}
	})
}
