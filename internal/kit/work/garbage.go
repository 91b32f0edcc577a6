package work

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// CollectSeldom trades memory for time until the context ends, unless GOGC is set. Long fits make much garbage, and a
// key that meets a collection waits for it. A large heap is collected as usual.
func CollectSeldom(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	const seldom, largeHeap = 400, 256 << 20
	usual := debug.SetGCPercent(seldom)
	defer debug.SetGCPercent(usual)
	live, wasLarge := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, false
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
		metrics.Read(live)
		isLarge := live[0].Value.Uint64() > largeHeap
		if isLarge && !wasLarge {
			debug.SetGCPercent(usual)
		} else if wasLarge && !isLarge {
			debug.SetGCPercent(seldom)
		}
		wasLarge = isLarge
	}
}
