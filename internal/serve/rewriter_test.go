package serve

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/demur-lab/demur/internal/kit/chat"
	"github.com/demur-lab/demur/internal/kit/chat/chattest"
	"github.com/demur-lab/demur/sim/llm"
)

// Everyone meets the same step, so everyone's question to the model is the same.
const rewordedStudy = `
format: 1
name: reworded
title: Words
blocks:
  - {type: consent, text: Hello.}
  - {type: live, policy: always-comply, steps: 2, seed: 1, items: [trust]}
  - {type: debrief, text: Goodbye.}
`

// startReworded has a model whose first reply waits until release is closed.
func startReworded(t *testing.T, release chan struct{}) (*site, *chattest.Server) {
	server := chattest.Handling(t, func(w http.ResponseWriter, r *http.Request, _ chattest.Request, n int) {
		if n == 1 {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
		chattest.Say(w, fmt.Sprintf(`{"say": "Call %d <b>"}`, n))
	})
	client, err := chat.Open(chat.Options{Timeout: time.Hour, MaxCalls: 9, Cache: filepath.Join(t.TempDir(), "c")})
	must(t, err)
	endpoint, err := chat.ParseEndpoint(server.URL, "")
	must(t, err)
	return start(t, func(c *Config) {
		c.Study = readStudy(t, rewordedStudy)
		c.Options.Rewriter = llm.Rewriter{
			Model: chat.Model{Client: client, Endpoint: endpoint, Name: "tiny"}, Patience: time.Minute, Unchecked: true,
		}
	}), server
}

func TestOneSlowReplyHoldsUpNobodyElseAndEachKeepsTheirWords(t *testing.T) {
	release := make(chan struct{})
	s, server := startReworded(t, release)
	slow, quick := s.browse("/").submit("a.consent", "1"), s.browse("/").submit("a.consent", "1")
	done := make(chan error, 1)
	go func() {
		_, err := slow.Post(t.Context(), "/", slow.Form("a.trust", "4"))
		done <- err
	}()
	eventually(t, "the first call", func() bool { return len(server.Requests()) == 1 })
	quick.submit("a.trust", "4").want(http.StatusOK, "Call 2 &lt;b&gt;")
	close(release)
	must(t, <-done)

	s.desk.Sweep(0)
	slow.get("/").want(http.StatusOK, "Call 1")
	quick.get("/").want(http.StatusOK, "Call 2")
	quick.submit("a.trust", "4").want(http.StatusOK, "Call 3")
}

func TestKeysPressedWhileTheModelIsSlowAnswerNothing(t *testing.T) {
	release := make(chan struct{})
	s, server := startReworded(t, release)
	w := s.connect("anyone")
	w.press("", "Hello.")
	w.press("1\r", "Meet the robot")
	time.Sleep(time.Second) // an enter that comes sooner is taken for the last one, held down
	_, err := io.WriteString(w.Keys, "4\r")
	must(t, err)
	eventually(t, "the call", func() bool { return len(server.Requests()) == 1 })
	w.press("", ". . .")
	_, err = io.WriteString(w.Keys, "7\r")
	must(t, err)
	time.Sleep(300 * time.Millisecond)
	close(release)
	w.press("", "Call 1")
	time.Sleep(time.Second)
	if len(server.Requests()) != 1 {
		t.Error("a step was rated before it was shown")
	}
	w.press("2\r", "Call 2")
}
