package cli

import (
	"context"
	"errors"

	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/tui"
)

func (a *app) terminal() tui.Terminal { return tui.Terminal{In: a.In, Out: a.Out, ASCII: a.ascii} }

func (a *app) workbench(ctx context.Context) error {
	// A file that is not a store is refused here, where the error stays readable.
	if _, err := a.lab.Store(ctx); err != nil && !errors.Is(err, lab.ErrNoStore) {
		return err
	}
	if !a.interactive() {
		return usagef("the workbench needs a terminal: in a script or a pipe, give a command")
	}
	return a.terminal().Workbench(ctx, a.lab.Path(), a.freshSeed())
}
