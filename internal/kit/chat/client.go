// Package chat asks language models, through any endpoint that speaks OpenAI's Chat Completions API.
package chat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/singleflight"

	"github.com/demur-lab/demur/internal/kit/words"
)

// Options hold for all the calls of a run.
type Options struct {
	// Timeout is for one attempt, and Retries counts those after the first.
	Timeout time.Duration
	Retries int
	// FirstWait is the back-off after a first failure. It doubles each time.
	FirstWait time.Duration
	// MaxCalls caps the requests that are sent, retries included.
	MaxCalls int
	// Cache is a file's path. Offline forbids any request.
	Cache   string
	Offline bool
	// Temperature and MaxTokens are left to the server when they are nil and 0.
	Temperature *float64
	MaxTokens   int
	// FreeText sends no schemas.
	FreeText bool
	// Notify, if set, is told of each wait, and of each feature that a server turns down.
	Notify func(string)
}

// Client keeps a run's cache and counts. It is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	cache   *cache
	asking  singleflight.Group

	mu    sync.Mutex
	usage Usage
	// notBefore holds every caller back once a server has asked for a pause.
	notBefore time.Time
	lacking   map[lack]bool
}

// Open reads the cache. It sends nothing and writes nothing.
func Open(options Options) (*Client, error) {
	cache, err := readCache(options.Cache)
	// A redirect would take the key and the prompts somewhere that the user did not name.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		options: options, cache: cache, http: &http.Client{CheckRedirect: stay}, lacking: map[lack]bool{},
	}, err
}

func (c *Client) notify(format string, args ...any) {
	if c.options.Notify != nil {
		c.options.Notify(fmt.Sprintf(format, args...))
	}
}

// Close frees the connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Message is one turn of a conversation.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Prompt returns the messages of one question. An empty system prompt is left out.
func Prompt(system, question string) []Message {
	if system == "" {
		return []Message{{"user", question}}
	}
	return []Message{{"system", system}, {"user", question}}
}

// Model is a model at an endpoint, in one role.
type Model struct {
	Client   *Client
	Endpoint Endpoint
	Name     string
	// Role is what its unusable replies are counted under.
	Role string
}

// ErrUnusable is wrapped by the error for a reply that came, but gives no answer. It has been counted.
var ErrUnusable = errors.New("unusable reply")

// Question is one call's.
type Question struct {
	Messages []Message
	// Fields, if any, make the reply a JSON object where the server can see to that. Elsewhere it is free text.
	Fields []Field
	// Repeat has calls sent that are otherwise the same.
	Repeat int
	// WithDigits asks for Receipt.Digits.
	WithDigits bool
	// Alone never has the caller wait for another's call of the same question.
	Alone bool
	// Exact never has a cached reply in free text stand for a structured one.
	Exact bool
}

// Receipt is what is known of a reply besides its text.
type Receipt struct {
	Latency time.Duration
	// Served is the server's own name for the model, and Structured is true if it accepted the Fields.
	Served     string
	Structured bool
	// Digits is set if the reply has one digit, and the server told the probabilities of others in its place.
	Digits map[string]float64
}

// Ask gives read the reply's text. If the model refuses or does not finish, or read fails, the error
// wraps ErrUnusable.
func (m Model) Ask(ctx context.Context, q Question, read func(text string) error) (Receipt, error) {
	c := m.Client
	call := call{request{m.Name, q.Messages, c.options.Temperature, c.options.MaxTokens, nil}, q.Repeat}
	if q.Fields != nil && !c.options.FreeText {
		call.Format = responseFormat(q.Fields)
	}
	key := call.key()
	if c.options.Offline && !q.Exact && !c.cache.has(m.Endpoint.String(), key) {
		// Nothing can be sent, so a reply that was asked for without a schema is the only one to be had.
		call.Format = nil
		key = call.key()
	}
	got, err := m.share(key, q.Alone, func() (reply, error) { return m.fetch(ctx, call, key, q.WithDigits) })
	if err != nil {
		return Receipt{}, err
	}
	flaw := got.flaw()
	if flaw == nil {
		flaw = read(withoutThoughts(got.Text))
	}
	c.count(m.Role, flaw, got)
	receipt := Receipt{time.Duration(got.MS) * time.Millisecond, got.Served, got.Structured, got.Digits}
	if flaw != nil {
		return receipt, fmt.Errorf("%w: %w", ErrUnusable, flaw)
	}
	return receipt, nil
}

// share gives callers with one question one reply, so that the cache gives each of them the same again.
func (m Model) share(key string, alone bool, fetch func() (reply, error)) (reply, error) {
	if alone {
		return fetch()
	}
	got, err, _ := m.Client.asking.Do(m.Endpoint.String()+key, func() (any, error) { return fetch() })
	return got.(reply), err
}

func (m Model) fetch(ctx context.Context, call call, key string, withDigits bool) (reply, error) {
	c := m.Client
	if got, kept := c.cache.find(m.Endpoint.String(), key); kept {
		c.note(func(u *Usage) { u.Cached++ })
		return got, nil
	} else if c.options.Offline {
		return got, fmt.Errorf("%s has no reply from %s to one of this run's questions: give the cache and the "+
			"flags of the run that filled it, or let the model be asked again", c.options.Cache, m.Name)
	}
	if err := c.cache.prepare(); err != nil {
		return reply{}, err
	}
	// Each round drops a feature that the last one had, so there are few.
	for {
		got, err := m.postWithRetries(ctx, m.bodyOf(call.request, withDigits))
		if refusal, is := errors.AsType[turnedDown](err); is {
			m.forgo(refusal)
			continue
		}
		if err != nil || !got.lasting() {
			return got, err
		}
		return got, c.cache.add(key, entry{m.Endpoint.String(), call, got})
	}
}

// postWithRetries repeats a request for as long as its failures may pass.
func (m Model) postWithRetries(ctx context.Context, asked body) (reply, error) {
	c, tries := m.Client, 0
	waits := &backoff.ExponentialBackOff{
		InitialInterval: c.options.FirstWait, RandomizationFactor: 0.25, Multiplier: 2, MaxInterval: time.Minute,
	}
	got, err := backoff.Retry(ctx, func() (reply, error) {
		if err := c.admit(ctx); err != nil {
			return reply{}, backoff.Permanent(err)
		}
		tries++
		return m.post(ctx, asked)
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(uint(c.options.Retries)+1), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, wait time.Duration) {
			c.note(func(u *Usage) { u.Retries++ })
			c.notify("%s: %v; trying again in %s", m.Endpoint, err, words.Time(wait))
		}))
	switch {
	case ctx.Err() != nil && err != nil:
		return got, ctx.Err()
	case errors.Is(err, errAborted):
		return reply{Finish: aborted}, nil
	case err == nil || errors.Is(err, errCap):
		return got, err
	}
	return got, StopError{
		fmt.Errorf("%s, after %s: %w", m.Endpoint, words.Count(tries, "attempt"), err),
		fmt.Sprintf(". Any replies so far are in %s, so the same command goes on from there", c.options.Cache),
	}
}

// StopError is a failure with advice for someone whose run it stops. A caller that goes on reports only the Cause.
type StopError struct {
	Cause  error
	advice string
}

func (e StopError) Error() string { return e.Cause.Error() + e.advice }
func (e StopError) Unwrap() error { return e.Cause }

var errCap = errors.New("the cap on calls is reached")

// admit counts a request against the cap, and waits out any pause.
func (c *Client) admit(ctx context.Context) error {
	c.mu.Lock()
	full, pause := c.usage.Calls >= c.options.MaxCalls, time.Until(c.notBefore)
	if !full {
		c.usage.Calls++
	}
	c.mu.Unlock()
	if full {
		return StopError{
			fmt.Errorf("%w, at %d (--max-calls)", errCap, c.options.MaxCalls),
			fmt.Sprintf(": the replies so far are in %s, so run the same command to go on, or raise the cap",
				c.options.Cache),
		}
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Client) pause(wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if until := time.Now().Add(wait); until.After(c.notBefore) {
		c.notBefore = until
	}
}
