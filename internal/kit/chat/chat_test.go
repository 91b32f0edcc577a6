package chat_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/demur-lab/demur/internal/kit/chat"
	"github.com/demur-lab/demur/internal/kit/chat/chattest"
)

const key = "sk-not-a-real-key"

func options(t *testing.T) chat.Options {
	return chat.Options{
		Timeout: time.Minute, Retries: 2, FirstWait: time.Millisecond, MaxCalls: 100, Temperature: new(0.0),
		Cache: filepath.Join(t.TempDir(), "calls.jsonl"),
	}
}

func open(t *testing.T, address string, o chat.Options) chat.Model {
	t.Helper()
	client, err := chat.Open(o)
	m := chat.Model{Client: client, Name: "tiny", Role: "judge"}
	if err == nil && address != "" {
		m.Endpoint, err = chat.ParseEndpoint(address, key)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return m
}

func ask(ctx context.Context, m chat.Model, question string, repeat int) (text string, err error) {
	_, err = m.Ask(ctx, chat.Question{Messages: chat.Prompt("", question), Repeat: repeat}, func(got string) error {
		text = got
		return nil
	})
	return text, err
}

type step func(http.ResponseWriter, *http.Request)

func respond(status int, body string, header ...string) step {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// scripted takes the steps, and then says "fine".
func scripted(t *testing.T, steps ...step) *chattest.Server {
	return chattest.Handling(t, func(w http.ResponseWriter, r *http.Request, _ chattest.Request, n int) {
		if n > len(steps) {
			chattest.Say(w, "fine")
		} else {
			steps[n-1](w, r)
		}
	})
}

func stall(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func TestARequestIsAsTheAPIHasIt(t *testing.T) {
	server := scripted(t)
	for i, address := range []string{"", "/", "/v1", "/v1/", "/v1/chat/completions?api-version=1"} {
		text, err := ask(t.Context(), open(t, server.URL+address, options(t)), "hello", 0)
		got := server.Requests()[i]
		if err != nil || text != "fine" || got.Path != "/v1/chat/completions" || got.Key != "Bearer "+key ||
			got.Model != "tiny" ||
			got.Temperature == nil || *got.Temperature != 0 || len(got.Messages) != 1 ||
			got.Messages[0] != (chat.Message{Role: "user", Content: "hello"}) {
			t.Errorf("%q: %q, %v, from %+v", address, text, err, got)
		}
	}
}

func TestFailuresThatMayPassAreTriedAgain(t *testing.T) {
	for name, failure := range map[string]step{
		"429": respond(429, `{"error":{"message":"slow down"}}`), "500": respond(500, "oops"),
		"503":          respond(503, `{"error":{"code":503,"message":"Loading model"}}`),
		"cut-off JSON": respond(200, `{"choices":[{"message":{"content":"4`),
		"no choices":   respond(200, `{"choices":[]}`), "a page": respond(200, "<html>"),
		"a short body": respond(200, `{"choices":`, "Content-Length", "500"),
		"a hang-up":    func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		m := open(t, scripted(t, failure, failure).URL, options(t))
		if text, err := ask(t.Context(), m, "hello", 0); text != "fine" || err != nil || m.Client.Usage().Calls != 3 ||
			m.Client.Usage().Retries != 2 {
			t.Errorf("%s twice: %q, %v, %+v", name, text, err, m.Client.Usage())
		}
		_, err := ask(t.Context(), open(t, scripted(t, failure, failure, failure).URL, options(t)), "hello", 0)
		if err == nil || errors.Is(err, chat.ErrUnusable) || !strings.Contains(err.Error(), "after 3 attempts") {
			t.Errorf("%s three times: %v", name, err)
		}
	}
}

func TestAStallEndsAtTheTimeout(t *testing.T) {
	midBody := func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `{"choices":`)
		_ = http.NewResponseController(w).Flush()
		stall(w, r)
	}
	o := options(t)
	o.Timeout, o.Retries = 100*time.Millisecond, 1
	if _, err := ask(t.Context(), open(t, scripted(t, stall, midBody).URL, o), "hello", 0); err == nil ||
		!strings.Contains(err.Error(), "after 2 attempts: no whole reply within 100ms") {
		t.Error(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	interrupted := scripted(t, func(w http.ResponseWriter, r *http.Request) { cancel(); stall(w, r) })
	if _, err := ask(ctx, open(t, interrupted.URL, options(t)), "hello", 0); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	then := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC) // the server's clock is its own
	byDate := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Date", then.Format(http.TimeFormat))
		respond(503, "", "Retry-After", then.Add(time.Second).Format(http.TimeFormat))(w, r)
	}
	for name, refusal := range map[string]step{
		"seconds": respond(429, "", "Retry-After", "1"), "a date": byDate,
		"milliseconds": respond(429, "", "retry-after-ms", "1000"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			began := time.Now()
			if text, err := ask(t.Context(), open(t, scripted(t, refusal).URL, options(t)), "hello",
				0); text != "fine" || time.Since(began) < time.Second {
				t.Errorf("%q, %v, after %v", text, err, time.Since(began))
			}
		})
	}
}

func TestFailuresThatCannotPassStopAtOnce(t *testing.T) {
	elsewhere := scripted(t)
	for want, failure := range map[string]step{
		"refuses this key":     respond(401, `{"error":{"message":"Incorrect API key provided: sk-not-a***-key"}}`),
		"region is not served": respond(403, `{"error":{"message":"For sk-not-a...-key, your region is not served"}}`),
		"check the model's":    respond(404, `{"error":"model 'tiny' not found"}`),
		"--temperature none":   respond(400, `{"error":{"message":"Unsupported value: 'temperature'"}}`),
		"bad key [key]":        respond(400, `{"error":{"message":"bad key `+key+`\u001b[2J"}}`),
		"no credit":            respond(429, `{"error":{"message":"no credit","code":"insufficient_quota"}}`),
		"a pause of 24.0 h":    respond(429, "", "Retry-After", "86400"),
		"follows no redirect":  respond(307, "", "Location", elsewhere.URL),
		"over the limit of 4 ": respond(200, strings.Repeat(" ", 5<<20)),
	} {
		server := scripted(t, failure)
		_, err := ask(t.Context(), open(t, server.URL+"/v1?key="+key, options(t)), "hello", 0)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sk-") ||
			len(server.Requests()) != 1 || len(elsewhere.Requests()) > 0 {
			t.Errorf("want %q, got %v after %d requests", want, err, len(server.Requests()))
		}
	}
}

func TestRefusalsAreCountedAndNeverAskedAgain(t *testing.T) {
	for reason, reply := range map[string]step{
		"the model refused": respond(200,
			`{"choices":[{"finish_reason":"stop","message":{"content":null,"refusal":"I can't help."}}]}`),
		"the server's content filter stopped it": respond(400,
			`{"error":{"message":"filtered","code":"content_filter"}}`),
		"the server's content filter stopped it: with no code": respond(400,
			`{"error":{"message":"The prompt was filtered due to our content management policy."}}`),
		"it was cut off at the limit of tokens": respond(200,
			`{"choices":[{"finish_reason":"length","message":{"content":"1"}}]}`),
		"the server's content filter stopped it: as OpenAI's reasoning models say": respond(400,
			`{"error":{"message":"Invalid prompt","type":"invalid_request_error","code":"invalid_prompt"}}`),
		"it was cut off at the limit of tokens: as Mistral says": respond(200,
			`{"choices":[{"finish_reason":"model_length","message":{"content":"1"}}]}`),
		`it did not finish (finish_reason "repetition")`: respond(200,
			`{"choices":[{"finish_reason":"repetition","message":{"content":"1"}}]}`),
		`it did not finish (finish_reason "null")`: respond(200,
			`{"choices":[{"finish_reason":null,"message":{"content":"1"}}]}`),
		"it is empty: in Mistral's marks": respond(200,
			`{"choices":[{"message":{"content":"[THINK]The answer is 7"}}]}`),
		"it is empty": respond(200,
			`{"choices":[{"message":{"content":"<think>4 or 5"}}]}`),
	} {
		reason, _, _ = strings.Cut(reason, ":")
		server := scripted(t, reply)
		m := open(t, server.URL, options(t))
		for range 2 {
			if text, err := ask(t.Context(), m, "hello", 0); text != "" || !errors.Is(err, chat.ErrUnusable) {
				t.Errorf("%s: %q, %v", reason, text, err)
			}
		}
		if u := m.Client.Usage(); u.Unusable != 2 || len(u.Flaws) != 1 || u.Flaws[0].Reason != reason ||
			u.Flaws[0].Role != "judge" || len(server.Requests()) != 1 {
			t.Errorf("%s: %+v", reason, u)
		}
	}
}

func TestContentMayComeInPartsAndAfterThoughts(t *testing.T) {
	body := `{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"<think>3?</think> 4"},` +
		`{"type":"text","text":"2"}]}}]}`
	if text, err := ask(t.Context(), open(t, scripted(t, respond(200, body)).URL, options(t)), "hello",
		0); text != "42" {
		t.Errorf("%q, %v", text, err)
	}
}

func TestACappedRunResumesAndThenReplaysOffline(t *testing.T) {
	server := chattest.Handling(t, func(w http.ResponseWriter, _ *http.Request, asked chattest.Request, n int) {
		chattest.Say(w, fmt.Sprint(n, " ", asked.Key))
	})
	o := options(t)
	o.MaxCalls = 2
	run := func(address string) (all string, err error) {
		m := open(t, address, o)
		for repeat := 0; repeat < 3 && err == nil; repeat++ {
			var text string
			text, err = ask(t.Context(), m, "hello", repeat)
			all += strings.TrimSuffix(text, " Bearer [key]")
		}
		return all, err
	}
	if all, err := run(server.URL); all != "12" || err == nil || !strings.Contains(err.Error(), "--max-calls") {
		t.Fatal(all, err)
	}
	kept, _ := os.ReadFile(o.Cache)
	if err := os.WriteFile(o.Cache, append(kept, `{"endpoint":"cut sho`...), 0o644); err != nil ||
		strings.Contains(string(kept), key) {
		t.Fatal(err, string(kept))
	}
	if all, err := run(server.URL); all != "123" || err != nil {
		t.Fatal(all, err)
	}
	if all, _ := run(scripted(t).URL); all != "finefine" {
		t.Errorf("another endpoint was answered from the cache: %q", all)
	}
	o.Offline = true
	if all, err := run(server.URL); all != "123" || err != nil || len(server.Requests()) != 3 {
		t.Error(all, err)
	}
	if all, err := run(""); all != "finefine3" || err != nil {
		t.Error(all, err)
	}
	if _, err := ask(t.Context(), open(t, server.URL, o), "new", 0); err == nil || len(server.Requests()) != 3 {
		t.Error(err)
	}
}

func TestConcurrentCallersShareOneReply(t *testing.T) {
	server := scripted(t)
	m := open(t, server.URL, options(t))
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			if _, err := ask(t.Context(), m, "hello", i%4); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if len(server.Requests()) != 4 || m.Client.Usage().Replies != 20 {
		t.Error(len(server.Requests()), m.Client.Usage())
	}
}

func TestAFileThatIsNotTheCacheIsLeftAlone(t *testing.T) {
	for want, text := range map[string]string{
		"is not a cache": "id,trust\n", "upgrade demur": `{"format":"demur-calls","version":2}`,
	} {
		o := options(t)
		if err := os.WriteFile(o.Cache, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := chat.Open(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Error(err)
		}
	}
}

func TestEndpointsAreCheckedWithoutBeingQuoted(t *testing.T) {
	for _, address := range []string{
		"", "localhost:8080", "http://host:", "ftp://secret", "http://me:secret@localhost/v1", "http://secret\x7f/",
	} {
		if _, err := chat.ParseEndpoint(address, ""); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", address, err)
		}
	}
	for address, exposed := range map[string]bool{
		"http://localhost": false, "http://[::1]:80": false, "https://lab.example": false, "http://lab.example": true,
	} {
		if e, err := chat.ParseEndpoint(address, key); err != nil || e.ExposesKey() != exposed {
			t.Errorf("%s: %v", address, err)
		}
	}
}
