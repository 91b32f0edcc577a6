// Package work runs jobs on a pool of goroutines, and reports their progress.
package work

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// Each calls do for every index below n, on that many threads, or on every core if threads is 0.
// It starts no more after a failure or a cancellation, and returns the first.
// A result is independent of the threads if each call depends on its index alone.
func Each(ctx context.Context, threads, n int, do func(ctx context.Context, i int) error) error {
	if threads < 1 {
		threads = cores
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(threads)
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			if running.Err() != nil {
				return nil // the work stopped while this waited for a thread
			}
			Behind(func() { err = do(running, i) })
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
