package work

import (
	"context"
	"testing"
)

func TestOnlyWorkBehindGivesWay(t *testing.T) {
	defer StayResponsive()()
	before, nested := nicenessNow(), make([]int, 4)
	var err error
	Behind(func() {
		err = Each(t.Context(), 2, 2, func(ctx context.Context, i int) error {
			return Each(ctx, 2, 2, func(_ context.Context, j int) error {
				nested[2*i+j] = nicenessNow()
				return nil
			})
		})
	})
	if want := min(19, before+niceness); err != nil || [4]int(nested) != [4]int{want, want, want, want} ||
		nicenessNow() != before {
		t.Errorf("%v, and %d in place of %d outside: %v", nested, nicenessNow(), before, err)
	}
}
