package work

import (
	"context"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOnlyWorkBehindGivesWay(t *testing.T) {
	defer StayResponsive()()
	niceness := func() int {
		priority, _ := unix.Getpriority(unix.PRIO_PROCESS, unix.Gettid())
		return 20 - priority
	}
	before, nested := niceness(), make([]int, 4)
	err := Each(t.Context(), 2, 2, func(ctx context.Context, i int) error {
		return Each(ctx, 2, 2, func(_ context.Context, j int) error {
			nested[2*i+j] = niceness()
			return nil
		})
	})
	if err != nil || [4]int(nested) != [4]int{19, 19, 19, 19} || niceness() != before {
		t.Errorf("%v, and %d in place of %d outside: %v", nested, niceness(), before, err)
	}
}
