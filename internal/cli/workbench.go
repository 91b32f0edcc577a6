package cli

import (
	"context"
	"errors"
	"log/slog"

	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/serve"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui"
)

// listen readies a server for the workbench, as serve would with just those addresses.
func (a *app) listen(
	ctx context.Context, l *lab.Lab, s *study.Study, http, ssh string, log *slog.Logger,
) (listener tui.Listener, err error) {
	f := newServeFlags()
	f.HTTP, f.SSH, f.Lab, f.Study, f.Log, f.ASCII = http, ssh, l, s, log, a.ascii
	f.Options.Seed = a.freshSeed()
	warnings, err := f.settle(l.Folder())
	if err != nil {
		return listener, err
	}
	// Someone who was sent an invitation must not find that the study lets anyone in.
	store, err := l.Create(ctx)
	if err != nil {
		return listener, err
	}
	door, err := store.Admission(s.Name()).Status(ctx)
	if err != nil {
		return listener, err
	}
	f.Invited = door.Invitations > 0
	server, err := serve.Listen(ctx, f.Config)
	if err != nil {
		return listener, err
	}
	for _, warning := range warnings {
		log.Warn(warning)
	}
	listener = tui.Listener{Ways: waysIn(server, nil), Run: server.Run}
	if f.Invited {
		listener.Ways = append(listener.Ways, "Only those with an invitation can begin.")
	}
	return listener, nil
}

func (a *app) terminal() tui.Terminal {
	return tui.Terminal{In: a.In, Out: a.Out, ASCII: a.ascii, Listen: a.listen}
}

func (a *app) workbench(ctx context.Context) error {
	// A file that is not a store is refused here, where the error stays readable.
	if _, err := a.lab.Store(ctx); err != nil && !errors.Is(err, lab.ErrNoStore) {
		return err
	}
	if !a.interactive() {
		return usagef("the workbench needs a terminal: in a script or a pipe, give a command")
	}
	defer work.StayResponsive()()
	go work.CollectSeldom(ctx)
	return a.terminal().Workbench(ctx, a.lab.Path(), a.freshSeed())
}
