//go:build unix

package e2e

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

// fileMishap does something to the store's files while people answer. It returns what the researcher
// does next, once the server has stopped.
type fileMishap func(t *testing.T, sh *shell, name string) (next string)

var fileMishaps = []fileMishap{
	func(*testing.T, *shell, string) string { return "" },
	func(t *testing.T, sh *shell, name string) string {
		must(t, os.Rename(sh.path(store), sh.path(name)))
		return "participants --db " + name
	},
	func(t *testing.T, sh *shell, name string) string {
		content, err := os.ReadFile(sh.path(store))
		must(t, err)
		must(t, os.WriteFile(sh.path(name+".copy"), content, 0o600))
		return ""
	},
	func(t *testing.T, sh *shell, _ string) string {
		before := rescues(t, sh)
		for _, suffix := range []string{"", "-wal", "-shm"} {
			must(t, os.Remove(sh.path(store+suffix)))
		}
		// Only the server holds the store now, so no program could outlast a kill before the rescue.
		for began := time.Now(); rescues(t, sh) == before; time.Sleep(10 * time.Millisecond) {
			if time.Since(began) > patience {
				t.Fatal("nothing was rescued")
			}
		}
		return ""
	},
	func(_ *testing.T, sh *shell, name string) string {
		sh.run("backup " + name)
		sh.fails("restore "+name, "is being served")
		return "restore " + name
	},
	func(t *testing.T, sh *shell, name string) string {
		sh.run("backup " + name + ".new")
		must(t, os.Rename(sh.path(store), sh.path(name)))
		must(t, os.Rename(sh.path(name+".new"), sh.path(store)))
		return "participants --db " + name
	},
}

func rescues(t *testing.T, sh *shell) int {
	found, err := filepath.Glob(sh.path("demur-rescued-*.db"))
	must(t, err)
	return len(found)
}

func TestSlipsWithFilesLoseNoAcknowledgedAnswer(t *testing.T) {
	thorough.Only(t)
	const people = 6
	random := rand.New(rand.NewPCG(1, 1))
	sh := crowdShell(t, 150)
	var everyone []*remote
	// Each mishap comes twice: before an orderly stop, and before a kill.
	for round, which := range random.Perm(2 * len(fileMishaps)) {
		srv := sh.serve()
		var acts atomic.Int64
		var all sync.WaitGroup
		for _, p := range newCrowd(srv, people, 1) {
			p.id, everyone = fmt.Sprint("r", round, p.id), append(everyone, p)
			all.Go(func() {
				for !p.done && p.act(t.Context()) == nil {
					acts.Add(1)
					time.Sleep(10 * time.Millisecond)
				}
			})
		}
		for due, began := people*(5+random.Int64N(20)), time.Now(); acts.Load() < due; time.Sleep(time.Millisecond) {
			if time.Since(began) > patience {
				t.Fatalf("in round %d, nobody can take part", round)
			}
		}
		next := fileMishaps[which/2](t, sh, fmt.Sprint("kept", round, ".db"))
		time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
		must(t, srv.cmd.Process.Signal([]os.Signal{syscall.SIGTERM, syscall.SIGKILL}[which%2]))
		_ = srv.cmd.Wait() // it was killed, or says that the store has gone
		all.Wait()
		if next != "" {
			sh.run(next)
		}
	}
	missing := map[string]string{}
	for _, p := range everyone {
		if p.acknowledged > 0 {
			missing[p.id] = p.taken()
		}
	}
	if len(missing) < len(everyone)/2 {
		t.Fatalf("only %d people answered, which tests too little", len(missing))
	}
	stores, err := filepath.Glob(sh.path("*.db"))
	must(t, err)
	for _, path := range stores {
		sh.run("participants --db " + path)
		db, err := sql.Open("sqlite", "file:"+path+"?mode=ro")
		must(t, err)
		for id, want := range missing {
			if strings.HasPrefix(storedAnswers(t, db, id), want) {
				delete(missing, id)
			}
		}
		must(t, db.Close())
	}
	if len(missing) > 0 {
		t.Errorf("none of %d stores holds the acknowledged answers %v", len(stores), missing)
	}
}
