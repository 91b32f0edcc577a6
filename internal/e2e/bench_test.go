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
		{"5000 participants", "pilot quick --participants 5000 --seed 1", "quick · SIMULATED"},
	} {
		b.Run(c.name, func(b *testing.B) {
			sh := newShell(b)
			must(b, sh.command(b.Context(), c.setUp).Run()) // which may outlast a test's patience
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

// BenchmarkWorkbenchKeys times each key to the last byte of its frame, on every screen of a large study, while fits and
// the screens' own analyses run.
func BenchmarkWorkbenchKeys(b *testing.B) {
	sh := newShell(b)
	for _, setUp := range []string{"pilot quick --participants 5000 --seed 1", "fit --source simulated"} {
		must(b, sh.command(b.Context(), setUp).Run())
	}
	for _, window := range []size{{80, 24}, {160, 50}} {
		b.Run(window.String(), func(b *testing.B) {
			term := sh.openAt(window, "")
			term.see(home, "✓ Design")
			term.press("4").see("[Results]", "empathic")
			term.press("5").see("[Fit]", "fit 1")
			term.find("bootstrap").see("Fitting")
			var times []time.Duration
			for b.Loop() {
				for i, name := range []string{"Home", "Design", "Collect", "Results", "Fit", "Decide", "Episodes"} {
					time.Sleep(50*time.Millisecond + rand.N(time.Second/60))
					times = append(times, term.press(fmt.Sprint(i+1)).timeTo("["+name+"]"))
				}
			}
			term.see("Fitting")
			term.kill()
			reportTimes(b, "key", times, 50, 99)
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

// BenchmarkEpisodes times the browser from exec to its first list of 100,000 episodes, and
// then each key of a replay to its frame. Half of the episodes run under a fit.
func BenchmarkEpisodes(b *testing.B) {
	sh := newShell(b)
	sh.run("pilot --participants 30 --spread 1,0.5,0.5 --seed 1")
	sh.run("fit --source simulated")
	for i := range 10 {
		sh.run(fmt.Sprintf("simulate --policy valence-threshold --episodes 10000 --seed %d --params %s", i,
			[]string{"eed", "1"}[i%2]))
	}
	times, peak := map[string][]time.Duration{}, 0.0
	for b.Loop() {
		term := sh.open("replay --browse")
		times["open"] = append(times["open"], term.see("1 of 100030").drawn.Sub(term.started))
		timeKey := func(what, key, phrase string) {
			time.Sleep(50*time.Millisecond + rand.N(time.Second/60))
			pressed := time.Now()
			times[what] = append(times[what], term.press(key).see(phrase).drawn.Sub(pressed))
		}
		timeKey("sort", right, "By largest fall")
		timeKey("sort", left, "▸ 100030")
		timeKey("episode", enter, "step 1 of")
		for step := 2; step <= 20; step++ {
			timeKey("step", right, fmt.Sprintf("step %d of", step))
			timeKey("what-if", "w", "B what if")
			term.see("harms ", " to ")
			term.press(escape).see("chose")
		}
		peak = max(peak, peakResidentMB(b, term.cmd.Process.Pid))
		term.press("q").see("[Episodes]")
		term.press("q").exitsCleanly()
	}
	for what, taken := range times {
		reportTimes(b, what, taken, 50, 99)
	}
	b.ReportMetric(peak, "peak-MB")
}
