package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/study"
)

// Backups says where timed copies of the store go. With no folder there are none.
type Backups struct {
	Folder string
	Every  time.Duration
	Keep   int
}

func (b Backups) prepare() error {
	if b.Folder == "" {
		return nil
	}
	if err := os.MkdirAll(b.Folder, 0o700); err != nil {
		return fmt.Errorf("cannot make the folder for backups (%w): give --backups another", err)
	}
	return nil
}

const announcePeriod, sweepPeriod = 5 * time.Second, 30 * time.Second

func (s *Server) addresses() []string {
	return slices.DeleteFunc([]string{s.Web, s.SSH}, func(address string) bool { return address == "" })
}

func (s *Server) announce(ctx context.Context) error {
	return s.desk.Announce(ctx, s.addresses(), 3*announcePeriod)
}

// steeringPeriod is how often an adaptive study checks whether a look is due.
const steeringPeriod = 250 * time.Millisecond

// steer logs no estimate, since the study may be blind.
func (s *Server) steer(ctx context.Context) (err error) {
	if !s.desk.Healthy() {
		return nil // the announcement says why
	}
	began := time.Now()
	var steering data.Steering
	var made bool
	work.Behind(func() { steering, made, err = s.config.Lab.Steer(ctx, s.config.Study, study.Human) })
	if made && err == nil {
		s.config.Log.Info("looked", "look", steering.Last.Number, "participants", steering.Last.People)
		if steering.Stopped() {
			s.config.Log.Info("closed to newcomers " + steering.Last.Stop.Because())
		}
		// In a rush, one look is due as soon as the last is made. A rest leaves most of the time to the participants.
		const restPerWork = 3
		select {
		case <-time.After(restPerWork * time.Since(began)):
		case <-ctx.Done():
		}
	}
	return err
}

const firstBackup = time.Minute

// maintenance runs the periodic tasks of a server.
type maintenance struct {
	*Server
	// backedUp is when the last backup began.
	backedUp time.Time
}

func (u *maintenance) start(ctx context.Context, running *sync.WaitGroup) {
	every := func(period time.Duration, work func(context.Context) error) {
		running.Go(func() {
			for ticks := time.Tick(period); ; {
				select {
				case <-ctx.Done():
					return
				case <-ticks:
				}
				if err := work(ctx); err != nil && ctx.Err() == nil {
					u.config.Log.Error("failed", "error", err.Error())
				}
			}
		})
	}
	every(announcePeriod, u.announce)
	if u.config.Study.Rule() != nil {
		every(steeringPeriod, u.steer)
	}
	every(announcePeriod, func(ctx context.Context) error {
		if !u.desk.Healthy() {
			return nil // the announcement says why
		}
		return u.onStore(ctx, (*data.Store).Scrub)
	})
	every(min(sweepPeriod, u.config.Limits.Idle), func(context.Context) error {
		u.desk.Sweep(u.config.Limits.Idle)
		return nil
	})
	if u.config.Backups.Folder != "" {
		// Until there is a first backup, it does not wait for the usual time.
		every(min(u.config.Backups.Every, firstBackup), func(ctx context.Context) error {
			if time.Since(u.backedUp) < u.config.Backups.Every-firstBackup {
				return nil
			}
			return u.backUp(ctx)
		})
	}
}

func (u *maintenance) finish(ctx context.Context) error {
	err := u.desk.Announce(ctx, u.addresses(), 0)
	if errors.Is(err, data.ErrLost) {
		return err
	}
	return errors.Join(err, u.steer(ctx), u.onStore(ctx, (*data.Store).Scrub), u.backUp(ctx))
}

func (u *maintenance) onStore(ctx context.Context, work func(*data.Store, context.Context) error) error {
	store, err := u.config.Lab.Create(ctx)
	if err != nil {
		return err
	}
	return work(store, ctx)
}

// backUp makes no copy while nobody takes part, so that a quiet weekend does not push out the older ones.
func (u *maintenance) backUp(ctx context.Context) error {
	b, began := u.config.Backups, time.Now()
	if b.Folder == "" || u.desk.LastWrite().Before(u.backedUp) {
		return nil
	}
	folder, err := filepath.Abs(b.Folder)
	if err != nil {
		return err
	}
	name := filepath.Base(u.config.Lab.Path())
	prefix := filepath.Join(folder, strings.TrimSuffix(name, filepath.Ext(name)))
	path := data.TimedName(prefix, began)
	return u.onStore(ctx, func(store *data.Store, ctx context.Context) error {
		if err := cmp.Or(b.prepare(), store.Backup(ctx, path)); err != nil {
			return err
		}
		u.backedUp = began
		u.config.Log.Info("backed up", "file", path)
		ours := func(path string) bool { return data.IsTimedName(prefix, path) }
		return store.PruneBackups(context.WithoutCancel(ctx), ours, b.Keep) // or a stop would leave one too many
	})
}
