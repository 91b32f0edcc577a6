//go:build unix

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

// killUnderLoad spreads the kills over the first two thirds of the crowd's work.
func killUnderLoad(t testing.TB, people int, kills int64) (answers int, resumes int64) {
	const stories, actsWhileKilling = 15, 30
	sh := crowdShell(t, stories)
	srv := sh.serve()
	crowd := newCrowd(srv, people, 2)
	var acts, failures, finished atomic.Int64
	var all sync.WaitGroup
	for _, p := range crowd {
		all.Go(func() {
			defer finished.Add(1)
			for end := time.Now().Add(10 * patience); !p.done; {
				connected := p.page != nil || p.terminal != nil
				switch err := p.act(t.Context()); {
				case errors.Is(err, errLost) || time.Now().After(end):
					t.Error(p.id, err)
					return
				case err != nil && connected:
					failures.Add(1)
				case err != nil:
					time.Sleep(50 * time.Millisecond)
				case connected:
					acts.Add(1)
				}
			}
		})
	}
	for kill := range kills {
		for due := (kill + 1) * int64(people) * actsWhileKilling / kills; acts.Load() < due &&
			finished.Load() < int64(people); {
			time.Sleep(time.Millisecond)
		}
		srv.killAndRestart()
	}
	all.Wait()
	if failures.Load() < int64(people) {
		t.Errorf("only %d sittings were cut off, which tests too little", failures.Load())
	}
	sh.export("").checkAll(t, "status", "completed")
	return checkCrowd(sh, crowd), failures.Load()
}

func TestTwentyKillsOfTheServerLoseNothing(t *testing.T) {
	thorough.Only(t)
	killUnderLoad(t, 24, 20)
}

func BenchmarkServeKills(b *testing.B) {
	for b.Loop() {
		answers, resumes := killUnderLoad(b, 200, 200)
		b.ReportMetric(float64(answers), "answers")
		b.ReportMetric(float64(resumes), "resumes")
	}
}

// sshCommand is the real client, with no settings but its own.
func (s *server) sshCommand(user string, options ...string) *exec.Cmd {
	t := s.sh.t
	if _, err := exec.LookPath("ssh"); err != nil && os.Getenv("DEMUR_SSH_REQUIRED") == "" {
		t.Skip("there is no ssh")
	}
	cmd := exec.CommandContext(t.Context(), "ssh", slices.Concat(options, []string{
		"-F", "none", "-o", "StrictHostKeyChecking=accept-new", "-o", "UserKnownHostsFile=" + s.sh.path("known_hosts"),
		"-p", port(s.SSH), user + "@127.0.0.1",
	})...)
	cmd.Env = s.sh.env
	return cmd
}

func TestAWholeStudyWithTheRealSSH(t *testing.T) {
	sh := crowdShell(t, 3)
	srv := sh.serve()
	term := sh.start(size{80, 24}, srv.sshCommand("id=P01"))
	key := regexp.MustCompile(`key-\w+`).FindString(term.see("Do you agree", "To come back").text)
	term.press("1"+enter+"45"+enter+"6").see("Step 1 of 6", "✓")

	// The experimenter follows from another terminal, and watches the episode grow.
	watcher := sh.open("")
	watcher.see(home, "enter follow")
	watcher.press(enter).see("Served by another program", "1 active")
	watcher.press("v").see("anon-0001", "Step 1 of 6")
	watcher.press(enter).see("Watching anon-0001", "live · step 1 of 6")
	term.press("7" + enter).see("Step 2 of 6")
	watcher.see("live · step 2 of 6")
	watcher.press("q").see("enter watch")
	watcher.press("P").see("PAUSED")
	if said, _ := srv.sshCommand("late", "-T").Output(); !strings.Contains(string(said), "come back later") {
		t.Errorf("a newcomer to a paused study is told %q", said)
	}
	sh.run("serve open")

	srv.killAndRestart()
	term.exit()
	term = sh.start(size{100, 30}, srv.sshCommand(key))
	term.see("Step 2 of 6")
	term.press(strings.Repeat("23"+enter, 5+3)).see("DONE42")
	term.press(enter).exitsCleanly()

	// With no terminal it goes line by line, as a screen reader wants.
	plain := srv.sshCommand("id=P02", "-T")
	plain.Stdin = strings.NewReader(strings.Repeat("1\n", 40))
	if said, err := plain.Output(); err != nil || !strings.Contains(string(said), "DONE42") ||
		strings.Contains(string(said), "\x1b") {
		t.Errorf("line by line: %v\n%s", err, said)
	}
	rows := sh.export("")
	rows.checkAll(t, "status", "completed")
	rows.checkAll(t, "channel", "ssh")
	if got := strings.Join(rows.sessions()[0].column("trust"), ""); got != "4622222222" {
		t.Errorf("the ratings of trust are %s", got)
	}
}
