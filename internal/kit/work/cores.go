package work

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// cores is how many goroutines the machine can run at once.
var cores = runtime.GOMAXPROCS(0)

// Cores returns that number.
func Cores() int { return cores }

// responsive is set once the program has people to answer.
var responsive atomic.Bool

// StayResponsive is for a program that must answer people while it computes. Go takes turns between busy goroutines
// only every 10 ms, and a key or a request needs several turns. So work Behind gets threads of its own, which the
// system schedules at a lower priority.
func StayResponsive() (undo func()) {
	responsive.Store(true)
	return func() {
		responsive.Store(false)
		runtime.GOMAXPROCS(cores)
	}
}

// idle reaches the threads of low priority that have nothing to do.
var idle = make(chan func())

// Behind does long work, and returns when it is done. In a responsive program, it gives way to the rest.
// The work runs on another goroutine, so it must recover its own panics.
func Behind(work func()) {
	if !responsive.Load() {
		work()
		return
	}
	done := make(chan struct{})
	job := func() {
		defer close(done)
		work()
	}
	select {
	case idle <- job:
	default:
		if makeRoom() {
			go serveBehind(job)
		} else {
			job()
		}
	}
	<-done
}

// serveBehind keeps its thread for good, since a thread may not raise its priority again.
func serveBehind(job func()) {
	runtime.LockOSThread()
	lowerPriority()
	for ; ; job = <-idle {
		job()
	}
}

// room counts the threads for work Behind.
var room struct {
	sync.Mutex
	threads int
}

// makeRoom lets one more thread run Go code, unless there are enough for several tasks on every core. More than
// are needed would slow a busy server.
func makeRoom() (made bool) {
	const perCore, more = 4, 10
	room.Lock()
	defer room.Unlock()
	if room.threads >= perCore*cores+more {
		return false
	}
	room.threads++
	runtime.GOMAXPROCS(cores + room.threads)
	return true
}
