package work

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestEachStopsAtTheFirstFailure(t *testing.T) {
	var visited []int
	err := Each(t.Context(), 1, 9, func(_ context.Context, i int) error {
		visited = append(visited, i)
		if i == 2 {
			return errors.ErrUnsupported
		}
		return nil
	})
	if !errors.Is(err, errors.ErrUnsupported) || !slices.Equal(visited, []int{0, 1, 2}) {
		t.Errorf("visited %v, with %v", visited, err)
	}
}

func TestNestedPoolsUseEveryCoreAndDoNotMultiply(t *testing.T) {
	defer func(usual int) { cores = usual }(cores)
	cores = 4
	var mu sync.Mutex
	var active, most, calls int
	full := make(chan struct{})
	err := Each(t.Context(), 0, 8, func(ctx context.Context, _ int) error {
		return Each(ctx, 0, 50, func(context.Context, int) error {
			mu.Lock()
			active, calls = active+1, calls+1
			if active > most && active == cores {
				close(full)
			}
			most = max(most, active)
			mu.Unlock()
			<-full
			time.Sleep(10 * time.Microsecond)
			mu.Lock()
			defer mu.Unlock()
			active--
			return nil
		})
	})
	// A caller that has lent its core may resume before it is given back.
	if err != nil || calls != 400 || most > 2*cores || helping.Load() != 0 {
		t.Errorf("%d calls, %d at once, %d still helping: %v", calls, most, helping.Load(), err)
	}
}
