package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/sim/llm"
	"github.com/demur-lab/demur/study"
)

// rewriterFlags have a language model give the robot's words to participants. A study file has no such keys,
// so that a study from someone else can never send anything anywhere.
type rewriterFlags struct {
	chat      chatFlags
	system    string
	patience  time.Duration
	unchecked bool
}

// longestPatience keeps a page within the time that a browser's request is allowed.
const longestPatience = 30 * time.Second

func (f *rewriterFlags) add(cmd *cobra.Command) {
	f.chat.addShared(cmd)
	flags := cmd.Flags()
	flags.Lookup("model").Usage = "have the language model `NAME` put the robot's replies in live episodes into " +
		"its own words"
	flags.StringVar(&f.system, "system", "none", "the model's system `PROMPT`: none, empathetic, NAME=TEXT or a file")
	flags.DurationVar(&f.patience, "timeout", 5*time.Second,
		"show the scripted words if the model has not replied after this `TIME`")
	flags.BoolVar(&f.unchecked, "unchecked-words", false,
		"show the model's words without checking that they mean what the script does")
	flags.IntVar(&f.chat.options.MaxCalls, "max-calls", 2000, "show the scripted words once `N` calls have been made")
}

// rewriter returns nil if no flag asks for one. It tells report of each problem, from any goroutine.
func (a *app) rewriter(
	ctx context.Context, cmd *cobra.Command, f *rewriterFlags, s *study.Study, report func(string),
) (study.Rewriter, error) {
	switch {
	case !slices.ContainsFunc([]string{
		"endpoint", "model", "api-key-env", "temperature", "max-tokens", "free-text", "cache", "system", "timeout",
		"max-calls", "unchecked-words",
	}, cmd.Flags().Changed):
		return nil, nil
	case !s.HasPolicy():
		return nil, usagef("%s has no live block with a policy, so the model would have nothing to say: "+
			"leave its flags out", s.Name())
	case f.patience <= 0 || f.patience > longestPatience:
		return nil, usagef("--timeout is %v: a participant waits, so give a time of up to %v", f.patience,
			longestPatience)
	}
	systems, err := parseSystems([]string{f.system})
	if err != nil {
		return nil, err
	} else if len(systems) > 1 {
		return nil, usagef("--system takes one prompt here")
	}
	// No call is repeated, and the Rewriter's own limit comes first.
	f.chat.parallel, f.chat.options.Timeout, f.chat.options.Notify = 1, 2*f.patience, report
	model, err := a.chatModel(&f.chat, "robot", "", "")
	if err != nil {
		return nil, err
	}
	rewriter := llm.Rewriter{
		Model: model, System: systems[0], Patience: f.patience, Unchecked: f.unchecked,
		Failed: func(err error) { report(fmt.Sprintf("the robot said its scripted words: %v", err)) },
	}
	switch err := rewriter.Try(ctx); {
	case errors.Is(err, llm.ErrNoCheck):
		return nil, fmt.Errorf("%w. Its words could lose a refusal unnoticed, so use a larger model than %s, or add "+
			"--unchecked-words to try it out yourself", err, model.Name)
	case err != nil: // the server may only be starting, and participants can do without it
		a.warn(fmt.Sprintf("a trial call failed, so participants may see the scripted words: %v", err))
	}
	return rewriter, nil
}
