package workbench

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/demur-lab/demur/internal/kit/work"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/participant"
)

const (
	pilotSize = 60
	// shortStudy is the one to take when there is no other.
	shortStudy = "quick"
)

// takeStudy hands the window to a new session. An unlocked study that follows the latest
// fit runs on the parameter set that the user has put to use, if there is one.
func (w *Screen) takeStudy() tea.Cmd {
	chosen, name := w.params, cmp.Or(w.inHand().ref, shortStudy)
	return w.openSession(func(ctx context.Context) (*study.Session, error) {
		s, err := w.lab.Study(ctx, name)
		if err != nil {
			return nil, err
		}
		pinned, err := w.lab.Pinned(ctx, s)
		if err != nil {
			return nil, err
		}
		if waves := s.File().Waves.Size; s.Params() != "latest" || pinned != nil || waves > 0 {
			chosen = nil
		}
		return w.lab.Begin(ctx, s, study.Options{Channel: "terminal", Params: chosen, Seed: w.seed}, nil)
	})
}

func (w *Screen) resume(session int64) tea.Cmd {
	return w.openSession(func(ctx context.Context) (*study.Session, error) { return w.lab.Resume(ctx, session) })
}

func (w *Screen) openSession(open func(context.Context) (*study.Session, error)) tea.Cmd {
	return w.start("Opening the study", func(ctx context.Context, _ work.Progress) (then, error) {
		session, err := open(ctx)
		return func() tea.Cmd {
			w.openChild(participant.New(w.ctx, w.theme, session), func() tea.Cmd {
				if session.Code() == "" {
					return w.refresh()
				}
				w.say("The session is saved so far. The Collect screen resumes it, with u.")
				if session.Completed() {
					w.current = w.results
					w.say("The session is saved, as a real participant's. The Collect screen can exclude it.")
				}
				return tea.Batch(w.choose(w.keyOf(session.Study().Name()), nil), w.steer(session.Study()))
			})
			return nil
		}, err
	})
}

// keyOf keeps to the file in hand, if it is of that study.
func (w *Screen) keyOf(name string) string {
	if w.inHand().name == name {
		return w.shelf.chosen
	}
	return name
}

// steer makes any look that a session has made due.
func (w *Screen) steer(s *study.Study) tea.Cmd {
	return w.load("steer", func(ctx context.Context) (then, error) {
		_, _, err := w.lab.Steer(ctx, s, study.Human)
		return do(func() {}), err
	})
}

func (w *Screen) pilot(s *study.Study) tea.Cmd {
	// With one seed, the study that confirms another would be piloted on the same people.
	key, size, seed := w.shelf.chosen, pilotSize, w.seed+w.pilots
	w.pilots++
	w.repeat = w.command("pilot", w.inHand().ref, "--participants", strconv.Itoa(size), "--seed", fmt.Sprint(seed))
	if s.Rule() != nil {
		size, w.repeat = s.Rule().AtMost, w.command("pilot", w.inHand().ref, "--seed", fmt.Sprint(seed))
	}
	return w.start("Running a simulated pilot", func(ctx context.Context, progress work.Progress) (then, error) {
		summary, err := w.lab.Pilot(ctx, s, size, study.PilotOptions{Seed: seed}, progress)
		return func() tea.Cmd {
			w.say(fmt.Sprintf("%d simulated participants have completed %s. Results and Decide now show what its "+
				"analyses will look like.", summary.Completed, s.Name()))
			return w.choose(key, w.unlessPeople(s.Name()))
		}, err
	})
}

// unlessPeople picks a study's simulated participants, but lets its first real one take their place.
func (w *Screen) unlessPeople(name string) *study.Source {
	if w.shelf.datasetsOf(name)[0].Sessions == 0 {
		return nil
	}
	return new(study.Simulated)
}

func (w *Screen) loadExample() tea.Cmd {
	show := func() tea.Cmd {
		w.current = w.decide
		w.say("This example is simulated: demur made up its people and its answer. Tab goes through the screens.")
		return w.choose(lab.ExampleName, nil)
	}
	if len(w.shelf.datasetsOf(lab.ExampleName)) > 1 {
		return show()
	}
	return w.start("Simulating the example", func(ctx context.Context, progress work.Progress) (then, error) {
		defer w.lab.Hold()()
		return show, w.lab.LoadExample(ctx, progress)
	})
}
