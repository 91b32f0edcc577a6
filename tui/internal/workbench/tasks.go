package workbench

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/demur-lab/demur/internal/kit/work"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/tui/internal/theme"
)

// then applies the result of background work. It runs on the screen's goroutine,
// which is the only one that may touch the screen.
type then func() tea.Cmd

// task is work in the background.
type task struct {
	name, label string
	// subject is what the work is about, if loadOnce started it.
	subject     any
	cancel      context.CancelFunc
	done, total atomic.Int64
}

type finished struct {
	task *task
	then then
	err  error
}

// jobTask names the one task at a time that the user asked for and waits on.
const jobTask = "job"

// load reads in the background. A newer load of the same name replaces it.
func (w *Screen) load(name string, read func(context.Context) (then, error)) tea.Cmd {
	w.drop(name)
	ctx, cancel := context.WithCancel(w.ctx)
	t := &task{name: name, cancel: cancel}
	w.tasks[name] = t
	return func() tea.Msg {
		defer cancel()
		end := finished{task: t}
		work.Behind(func() {
			defer func() {
				if recovered := recover(); recovered != nil {
					end.err = theme.Crash(recovered)
				}
			}()
			end.then, end.err = read(ctx)
		})
		return end
	}
}

// loadOnce is load, but lets one on the same subject go on. The subject must be comparable.
func (w *Screen) loadOnce(name string, subject any, read func(context.Context) (then, error)) tea.Cmd {
	if earlier := w.tasks[name]; earlier != nil && earlier.subject == subject {
		return nil
	}
	cmd := w.load(name, read)
	w.tasks[name].subject = subject
	return cmd
}

func (w *Screen) drop(name string) {
	if t := w.tasks[name]; t != nil {
		t.cancel()
		delete(w.tasks, name)
	}
}

// start runs a job, with its progress on show. Escape cancels it.
func (w *Screen) start(label string, work func(context.Context, work.Progress) (then, error)) tea.Cmd {
	if job := w.tasks[jobTask]; job != nil {
		w.refuse("Another job is under way: " + job.label + ". Wait for it, or press esc to cancel it.")
		return nil
	}
	repeat := w.repeat
	var job *task
	cmd := w.load(jobTask, func(ctx context.Context) (then, error) {
		next, err := work(ctx, func(done, total int) {
			job.done.Store(int64(done))
			job.total.Store(int64(total))
		})
		return func() tea.Cmd {
			w.repeat = repeat // any key since has cleared it
			return next()
		}, err
	})
	job = w.tasks[jobTask]
	job.label = label
	return tea.Batch(cmd, w.spinner.Tick)
}

func (w *Screen) finish(f finished) tea.Cmd {
	if w.tasks[f.task.name] != f.task {
		return nil
	}
	delete(w.tasks, f.task.name)
	switch {
	case f.err == nil:
		return f.then()
	case errors.Is(f.err, context.Canceled):
		w.say("Cancelled.")
	default:
		w.refuse(f.err.Error())
	}
	if f.task.name == jobTask {
		return w.refresh() // a pilot may have stored some people before it stopped
	}
	return nil
}

func (w *Screen) say(message string) { w.message, w.failed = message, false }

func (w *Screen) refuse(reason string) { w.message, w.failed, w.repeat = reason, true, "" }
