//go:build unix

package e2e

import (
	"maps"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

func TestAKilledSessionLosesNothing(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	const command = "run refusal --participant P1 --seed 7"
	sh := newShell(t)
	p := newParticipant(sh.open(command), 1)
	for _, point := range []struct {
		name   string
		screen []string
	}{
		{"just after consent", []string{"enter next"}},
		{"in mid-page", []string{"Story 2 of", "▸ How much blame"}},
		{"just after a story is confirmed", []string{"Story 3 of"}},
		{"between the two pages of a story", []string{"Story 4 of", ratingPage}},
		{"just before a page is confirmed", []string{"Story 5 of", ratingPage, "enter confirm"}},
		{"on a live step with no questions", []string{"Step 2 of"}},
		{"in mid-page of a live step", []string{"Step 6 of", "▸ How calm"}},
		{"just after a live step is confirmed", []string{"Step 10 of"}},
	} {
		screen := p.goOnUntil(point.screen...)
		p.term.kill()
		rows := sh.export("")
		rows.checkAll(t, "status", "active")
		p.checkExported(rows)
		if t.Failed() {
			t.Fatalf("after a kill %s", point.name)
		}
		p.term = sh.open(command)
		p.term.seeAgain(screen)
	}
	p.finish().exitsCleanly()
	got := sh.export("")
	got.checkAll(t, "status", "completed")
	p.checkExported(got)
	sh.run("replay --verify")

	calm := newShell(t)
	newParticipant(calm.open(command), 1).finish().exitsCleanly()
	want := calm.export("")
	if len(got) != len(want) {
		t.Fatalf("%d rows, but an uninterrupted session has %d", len(got), len(want))
	}
	for i := range want {
		for _, timed := range []string{"shown_at", "first_key_ms", "confirm_ms", "speeding"} {
			delete(got[i], timed)
			delete(want[i], timed)
		}
		if !maps.Equal(got[i], want[i]) {
			t.Errorf("row %d is\n%v\nbut an uninterrupted session has\n%v", i+1, got[i], want[i])
		}
	}
	if got, want := sh.run("replay"), calm.run("replay"); got != want {
		t.Errorf("the live episode is\n%s\nbut an uninterrupted session has\n%s", got, want)
	}
}
