package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/adaptive"
)

// Begin opens a person's session. If the outside id, or a code, names an
// unfinished session of this study, that session resumes. Only an experimenter may
// supply it here: an id that a participant types goes to Session.Identify.
//
// A parameter set in the options takes the place of the study's. The sources say whose
// fits count as latest.
func (l *Lab) Begin(
	ctx context.Context, s *study.Study, options study.Options, sources []study.Source,
) (*study.Session, error) {
	if err := s.FitsTerminal(); err != nil {
		return nil, err
	}
	store, err := l.Create(ctx)
	if err != nil {
		return nil, err
	}
	id := options.OutsideID
	options.OutsideID = ""
	people, err := store.Participants(ctx, data.Selection{
		Sources: []study.Source{study.Human}, Studies: []string{s.Name()},
	})
	if err != nil && !errors.Is(err, data.ErrNotFound) {
		return nil, err
	}
	for _, p := range people {
		switch {
		case id == "" || !p.Is(id):
		case p.Status == study.Completed:
			return nil, fmt.Errorf("participant %s has already completed %s, and one id means one session: "+
				"give another id", p.Name(), s.Name())
		default:
			return l.resume(ctx, p.Session, options.Rewriter)
		}
	}
	if data.IsCode(id) {
		return nil, fmt.Errorf("%s has no session %s: `demur participants` lists those that it has", s.Name(), id)
	}
	if err := l.hasRoom(ctx, store, s); err != nil {
		return nil, err
	}
	if err := l.Equip(ctx, s, &options, sources); err != nil {
		return nil, err
	}
	session := study.Begin(s, store, options)
	if id == "" {
		return session, nil
	}
	return session, session.Identify(id)
}

// hasRoom first makes any look that is due, which there is only if the last session did not end here.
func (l *Lab) hasRoom(ctx context.Context, store *data.Store, s *study.Study) error {
	steering, _, err := l.Steer(ctx, s, study.Human)
	if err != nil {
		return err
	}
	if steering.Stopped() {
		return stoppedError{s.Name()}
	}
	target := "per_cell"
	if s.Rule() != nil {
		target = "at_most"
	}
	full, err := store.Full(ctx, s)
	if full {
		return fmt.Errorf("%w: `demur participants status` shows them, and a higher %s opens it again",
			study.ErrClosed, target)
	}
	return err
}

// stoppedError is study.ErrClosed for an adaptive study.
type stoppedError struct{ study string }

func (e stoppedError) Error() string {
	return fmt.Sprintf("%s has stopped by its own rule: `demur adaptive %[1]s` says why, and `demur recommend` gives "+
		"its answer", e.study)
}

func (stoppedError) Unwrap() error { return study.ErrClosed }

// Resume opens a stored session where it stopped.
func (l *Lab) Resume(ctx context.Context, session int64) (*study.Session, error) {
	return l.resume(ctx, session, nil)
}

func (l *Lab) resume(ctx context.Context, session int64, rewriter study.Rewriter) (*study.Session, error) {
	store, err := l.Create(ctx)
	if err != nil {
		return nil, err
	}
	record, err := store.Record(ctx, session)
	if err == nil {
		err = record.Study.FitsTerminal()
	}
	if err != nil {
		return nil, err
	}
	record.Rewriter = rewriter
	resumed, err := study.Resume(record, store)
	if err == nil && resumed.MissingRewriter() != "" && l.Warn != nil {
		l.Warn(fmt.Sprintf("%s began with the language model %.60s, and goes on with the scripted words: give "+
			"--endpoint and --model to keep the model.", record.Code, resumed.MissingRewriter()))
	}
	return resumed, err
}

// MaxPilot is the most simulated participants in one pilot.
const MaxPilot = 20_000

// A pilot's transactions are short, so that people who are taking
// part at the same time are not kept waiting.
const (
	pilotTurn  = 100 * time.Millisecond
	pilotBatch = 25
)

// PilotSummary counts the simulated participants that were stored.
type PilotSummary struct {
	Completed int `json:"completed"`
	Dropped   int `json:"dropped"`
	// Stop is set if an adaptive study's rule ended the pilot.
	Stop adaptive.Stop `json:"stop,omitempty"`
}

// newPilot fills in the parameter sets and robots that the study needs.
func (l *Lab) newPilot(ctx context.Context, s *study.Study, options *study.PilotOptions) (_ *study.Pilot, err error) {
	if options.Params == nil {
		if options.Params, err = l.PilotParams(ctx, s); err != nil {
			return nil, err
		}
	}
	if err := l.PilotOptions(ctx, s, options); err != nil {
		return nil, err
	}
	return study.NewPilot(s, *options)
}

// Pilot runs simulated participants until that many have completed, or an adaptive study stops. After an
// error, the summary counts those who were stored, each of them whole.
func (l *Lab) Pilot(
	ctx context.Context, s *study.Study, completed int, options study.PilotOptions, progress work.Progress,
) (PilotSummary, error) {
	var stored PilotSummary
	pilot, err := l.newPilot(ctx, s, &options)
	if err != nil {
		return stored, err
	}
	store, err := l.Create(ctx)
	for err == nil {
		next, batchEnd := stored, min(completed, stored.Completed+pilotBatch)
		if s.Rule() != nil {
			steering, _, err := l.Steer(ctx, s, study.Simulated)
			if err != nil {
				return stored, err
			}
			if steering.Stopped() && stored.Completed == 0 {
				return stored, fmt.Errorf("this store's pilot of %s has already stopped by its rule: pilot it again "+
					"in another store, with --db", s.Name())
			} else if steering.Stopped() {
				stored.Stop = steering.Last.Stop
				break
			}
			batchEnd = min(batchEnd, stored.Completed+max(1, steering.NextAt(s.Rule())-steering.Usable))
		}
		if stored.Completed >= completed {
			break
		}
		if size := s.File().Waves.Size; size > 0 {
			wave, params, err := l.wave(ctx, s, study.Simulated)
			if err != nil {
				return stored, err
			}
			pilot.BeginWave(wave.Number, cmp.Or(params, options.Params))
			batchEnd = min(batchEnd, stored.Completed+size-wave.Usable)
		}
		if err := pilot.Warm(ctx); err != nil {
			return stored, err
		}
		err = store.Batch(ctx, func(batch study.Store) error {
			for began := time.Now(); time.Since(began) < pilotTurn && next.Completed < batchEnd; {
				switch done, err := pilot.Next(ctx, batch); {
				case err != nil:
					return err
				case done:
					next.Completed++
				default:
					next.Dropped++
				}
				if next.Dropped > 300*(next.Completed+1) {
					return errors.New("hardly anyone completes this study: look at the rules that stop a session")
				}
			}
			return nil
		})
		if err == nil {
			stored = next
			progress.Tell(stored.Completed, completed)
		}
	}
	return stored, err
}
