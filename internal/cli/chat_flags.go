package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/internal/kit/chat"
	"github.com/demur-lab/demur/sim/robots/ref"
)

// chatFlags say how to reach a language model.
type chatFlags struct {
	endpoint, model, keyVariable string
	temperature                  string
	parallel                     int
	options                      chat.Options
	// client is opened by the first model.
	client *chat.Client
}

const keyVariable = "DEMUR_API_KEY"

func (f *chatFlags) add(cmd *cobra.Command) {
	f.addShared(cmd)
	flags := cmd.Flags()
	flags.DurationVar(&f.options.Timeout, "timeout", 2*time.Minute, "the longest `TIME` that one call may take")
	flags.IntVar(&f.options.Retries, "retries", 4, "repeat a failed call up to `N` times")
	flags.IntVar(&f.options.MaxCalls, "max-calls", 2000, "stop after `N` calls; run the same command again to continue")
	flags.IntVar(&f.parallel, "parallel", 1, "make up to `N` calls at once")
	flags.BoolVar(&f.options.Offline, "offline", false, "use only cached replies, and make no calls")
}

// addShared adds the flags that mean the same whether or not a participant is waiting.
func (f *chatFlags) addShared(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.endpoint, "endpoint", "",
		"the base `URL` of an OpenAI-compatible server, such as http://localhost:8080/v1")
	flags.StringVar(&f.model, "model", "", "the `NAME` of the language model on that server")
	flags.StringVar(&f.keyVariable, "api-key-env", keyVariable,
		"the environment `VARIABLE` that holds the API key, if the server needs one")
	flags.StringVar(&f.temperature, "temperature", "0",
		"the sampling temperature `T`, or none to leave it to the server")
	flags.IntVar(&f.options.MaxTokens, "max-tokens", 0, "cut a reply off at `N` tokens (default: the server's limit)")
	flags.BoolVar(&f.options.FreeText, "free-text", false,
		"let the model reply as it likes, even if the server has structured output")
	flags.StringVar(&f.options.Cache, "cache", "",
		"keep the replies in `FILE` (default: beside the store, ending in .calls.jsonl)")
}

func (f *chatFlags) check() error {
	switch o := &f.options; {
	case o.Timeout <= 0:
		return usagef("--timeout is %v: give a time such as 30s", o.Timeout)
	case o.Retries < 0 || o.Retries > 20:
		return usagef("--retries is %d: it must be from 0 to 20", o.Retries)
	case o.MaxCalls < 1 || o.MaxTokens < 0:
		return usagef("--max-calls and --max-tokens must be at least 1")
	case f.parallel < 1 || f.parallel > 64:
		return usagef("--parallel is %d: it must be from 1 to 64", f.parallel)
	case f.keyVariable != keyVariable && os.Getenv(f.keyVariable) == "":
		return usagef("--api-key-env names no variable that is set: give the variable's name, and never the key itself")
	case strings.EqualFold(f.temperature, "none"):
		return nil
	}
	temperature, err := strconv.ParseFloat(f.temperature, 64)
	f.options.Temperature = &temperature
	if err != nil || !(temperature >= 0 && temperature <= 2) {
		return usagef("--temperature is %.40q: give a number from 0 to 2, or none", f.temperature)
	}
	return nil
}

// isModel reports whether a part is given to a language model, and any name after the colon.
func isModel(typed string) (name string, is bool) {
	r := ref.Bare(typed)
	return r.Option(), r.IsModel()
}

// chatModel returns the model for a role. One with an endpoint of its own has a key of its own too.
func (a *app) chatModel(f *chatFlags, role, name, ownEndpoint string) (m chat.Model, err error) {
	m = chat.Model{Role: role, Name: cmp.Or(name, f.model)}
	flag, address, variable := "endpoint", f.endpoint, f.keyVariable
	if ownEndpoint != "" {
		flag, address, variable = role+"-endpoint", ownEndpoint, "DEMUR_"+strings.ToUpper(role)+"_API_KEY"
	}
	switch {
	case address == "" && !f.options.Offline:
		return m, usagef("a language model needs --endpoint URL, and there is no default: for llama.cpp on this " +
			"machine, it is http://localhost:8080/v1")
	case strings.TrimSpace(m.Name) == "":
		return m, usagef("say which model is the %s, with --model NAME", role)
	case address != "":
		if m.Endpoint, err = chat.ParseEndpoint(address, os.Getenv(variable)); err != nil {
			return m, usage(flag, err)
		}
	}
	if f.client == nil {
		if err := f.check(); err != nil {
			return m, err
		}
		store := a.lab.Path()
		f.options.Cache = cmp.Or(f.options.Cache, strings.TrimSuffix(store, filepath.Ext(store))+".calls.jsonl")
		f.options.FirstWait = 500 * time.Millisecond
		if a.redoing != nil && a.redoing.PredatesSchemas() {
			f.options.FreeText = true
		}
		if f.options.Notify == nil {
			f.options.Notify = func(text string) { a.notef("%s", text) }
		}
		if f.client, err = chat.Open(f.options); err != nil {
			return m, err
		}
		a.closers = append(a.closers, f.client.Close)
	}
	m.Client = f.client
	if m.Endpoint.ExposesKey() {
		a.warn(fmt.Sprintf("the key in %s goes to %s unencrypted. Use https if the server has it.", variable,
			m.Endpoint))
	}
	return m, nil
}

// usage is nil unless a model took part.
func (f *chatFlags) usage() *chat.Usage {
	if f.client == nil {
		return nil
	}
	return new(f.client.Usage())
}

// printModelUsage goes to stderr, so that unusable replies are seen whatever becomes of stdout.
func (a *app) printModelUsage(ctx context.Context, f *chatFlags) {
	if usage := f.usage(); usage != nil && usage.Replies > 0 {
		for _, line := range usage.Lines() {
			a.notef("%s", line)
		}
		if ctx.Err() != nil {
			a.notef("The same command goes on from %s.", f.options.Cache)
		}
	}
}

func systemFlag(cmd *cobra.Command, typed *[]string) {
	cmd.Flags().StringArrayVar(typed, "system", nil,
		"a system `PROMPT`: none, empathetic, NAME=TEXT or a text file; repeat it to compare several (default none)")
	complete(cmd, "system", "none", "empathetic")
}

// parseSystems gives the prompt none if none is typed.
func parseSystems(typed []string) (systems []chat.System, err error) {
	if typed == nil {
		return chat.Systems()[:1], nil
	}
	for _, one := range typed {
		parts := []string{one}
		if _, missing := os.Stat(one); missing != nil && !strings.Contains(one, "=") {
			parts = strings.Split(one, ",")
		}
		for _, part := range parts {
			system, err := chat.ParseSystem(strings.TrimSpace(part))
			if err != nil {
				return nil, usagef("--system %.60q: %w", part, err)
			}
			if slices.ContainsFunc(systems,
				func(s chat.System) bool { return strings.EqualFold(s.Name, system.Name) }) {
				return nil, usagef("--system has two prompts called %s: give each its own name", system.Name)
			}
			systems = append(systems, system)
		}
	}
	return systems, nil
}
