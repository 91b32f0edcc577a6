package cli

import "testing"

func BenchmarkPilot(b *testing.B) {
	for b.Loop() {
		newShell(b).run("pilot refusal --participants 1000 --seed 1")
	}
}
