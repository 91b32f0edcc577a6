// Package work runs jobs on a pool of goroutines, and reports their progress.
package work

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
)

// helping counts the goroutines that help a caller of Each, less the callers that only wait for theirs.
// Pools nest, so without one count for them all, their threads would multiply.
var helping atomic.Int64

// Each calls do for every index below n, on that many threads, or on every spare core if threads is 0.
// It starts no more after a failure or a cancellation, and returns the first.
// A result is independent of the threads if each call depends on its index alone.
func Each(ctx context.Context, threads, n int, do func(ctx context.Context, i int) error) error {
	p := &pool{n: n, do: do, grows: threads < 1}
	p.running, p.stop = context.WithCancel(ctx)
	defer p.stop()
	for range min(threads, n) - 1 {
		helping.Add(1)
		p.help()
	}
	p.serve()
	helping.Add(-1)
	p.helpers.Wait()
	helping.Add(1)
	return cmp.Or(p.failure, ctx.Err())
}

type pool struct {
	n       int
	do      func(ctx context.Context, i int) error
	grows   bool
	taken   atomic.Int64
	helpers sync.WaitGroup

	running context.Context
	stop    context.CancelFunc
	failed  sync.Once
	failure error
}

func (p *pool) serve() {
	for p.running.Err() == nil {
		i := int(p.taken.Add(1)) - 1
		if i >= p.n {
			return
		}
		if p.grows && i+1 < p.n && claimSpareCore() {
			p.help()
		}
		if err := p.do(p.running, i); err != nil {
			p.failed.Do(func() { p.failure = err })
			p.stop()
		}
	}
}

// help starts a helper that has been counted already.
func (p *pool) help() {
	p.helpers.Go(func() {
		defer helping.Add(-1)
		Behind(p.serve)
	})
}

func claimSpareCore() bool {
	busy := helping.Load()
	return busy+1 < int64(cores) && helping.CompareAndSwap(busy, busy+1)
}
