//go:build unix

package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// reportTimes reports percentiles in milliseconds, by nearest rank.
func reportTimes(b *testing.B, what string, times []time.Duration, percentiles ...float64) {
	slices.Sort(times)
	for _, percentile := range percentiles {
		rank := int(math.Ceil(percentile / 100 * float64(len(times))))
		b.ReportMetric(times[rank-1].Seconds()*1000, fmt.Sprintf("%s-p%g-ms", what, percentile))
	}
	b.ReportMetric(0, "ns/op") // mostly the harness's own waiting
}

// BenchmarkFirstFrame times the workbench from exec, on a terminal that answers no
// queries: to its first frame, and to the frame that says what the store holds.
func BenchmarkFirstFrame(b *testing.B) {
	for _, c := range []struct{ name, setUp, loaded string }{
		{"no store", "--version", emptyHome},
		{"1000 participants", "pilot refusal --participants 1000 --seed 1", "sessions of refusal"},
	} {
		b.Run(c.name, func(b *testing.B) {
			sh := newShell(b)
			sh.run(c.setUp)
			var first, loaded []time.Duration
			for b.Loop() {
				term := sh.open("")
				first = append(first, term.see(home).drawn.Sub(term.started))
				loaded = append(loaded, term.see(c.loaded).drawn.Sub(term.started))
				term.press("q").exitsCleanly()
			}
			reportTimes(b, "first", first, 50, 100)
			reportTimes(b, "loaded", loaded, 50, 100)
		})
	}
}

// BenchmarkRating takes whole sessions of the full study. It times each key to the
// last byte of its frame, which includes the commit, and reads the program's peak
// resident memory where the system tells it.
func BenchmarkRating(b *testing.B) {
	// A key sent straight after a frame would always meet the renderer's tick at the
	// same phase. This is a whole number of ticks at 60 or 120 frames a second.
	const ticks = time.Second / 60
	sh := newShell(b)
	var latencies []time.Duration
	var peak float64
	for b.Loop() {
		p := newParticipant(sh.open("run refusal --seed 1"), 1)
		for !p.term.screen().shows(lastPage) {
			time.Sleep(rand.N(ticks))
			if !p.act() {
				b.Fatalf("an answer was not saved:\n%s", p.term.screen().text)
			}
			latencies = append(latencies, p.latency)
		}
		peak = max(peak, peakResidentMB(b, p.term.cmd.Process.Pid))
		p.finish().exitsCleanly()
	}
	reportTimes(b, "key", latencies, 50, 99, 100)
	b.ReportMetric(float64(len(latencies)), "keys")
	if peak > 0 {
		b.ReportMetric(peak, "peak-MB")
	}
}

// peakResidentMB returns 0 on a system without Linux's /proc.
func peakResidentMB(b *testing.B, pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, value, found := strings.Cut(string(status), "VmHWM:")
	if !found {
		return 0
	}
	var kibibytes float64
	_, err := fmt.Sscan(value, &kibibytes)
	must(b, err)
	return kibibytes * 1024 / 1e6
}
