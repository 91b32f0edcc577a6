package data

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/kit/table"
	"github.com/demur-lab/demur/study"
)

// served is a store in a folder of its own, with some people in it.
type served struct {
	*Store
	t      *testing.T
	folder string
}

func newServed(t *testing.T, people int) *served {
	t.Parallel()
	s := &served{t: t, folder: resolve(t.TempDir())}
	s.Store = must(Open(t.Context(), s.at("demur.db")))
	t.Cleanup(func() { _ = s.Close() })
	s.take(people)
	return s
}

func (s *served) at(name string) string { return filepath.Join(s.folder, name) }

func (s *served) take(people int) {
	for range people {
		advance(s.t, study.Begin(must(study.Load("quick")), s.Store, study.Options{}), allPages, "")
	}
}

func (s *served) copy(from, to string) {
	// Reading an open store drops this process's locks on it, which matters only to other processes.
	check(s.t, os.WriteFile(s.at(to), must(os.ReadFile(s.at(from))), 0o600))
}

func (s *served) peopleIn(name string) int {
	s.t.Helper()
	store, err := Open(s.t.Context(), s.at(name))
	check(s.t, err)
	defer func() { check(s.t, store.Close()) }()
	return len(must(store.Participants(s.t.Context(), everyone)))
}

func (s *served) rescued() string {
	s.t.Helper()
	found, _ := filepath.Glob(s.at("demur-rescued-*.db"))
	if len(found) != 1 {
		s.t.Fatalf("the rescued copies are %q", found)
	}
	return filepath.Base(found[0])
}

func (s *served) refusesAnswers() {
	s.t.Helper()
	if err := s.Decline(s.t.Context(), must(study.Load("quick")), study.Human); !errors.Is(err, ErrLost) {
		s.t.Errorf("a write gave %v", err)
	}
	wantError(s.t, s.Close(), "moved, deleted or replaced")
}

// prevented takes the result of moving or deleting the open store. Windows must refuse that, and the store go on.
func (s *served) prevented(slip error) bool {
	s.t.Helper()
	if runtime.GOOS != "windows" {
		check(s.t, slip)
		return false
	}
	if slip == nil {
		s.t.Error("Windows let an open store be moved or deleted")
	}
	s.take(1)
	check(s.t, s.Close())
	return true
}

func (s *served) awaitWholeFile() {
	for end := time.Now().Add(30 * time.Second); hasContent(s.at("demur.db-wal")); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			s.t.Fatal("the log is never emptied")
		}
	}
}

// crash leaves the files as a kill would, with the last two people only in the log.
func (s *served) crash(name string) {
	_ = s.endWatch() // nothing is lost yet
	s.fold(s.t.Context(), "TRUNCATE")
	s.take(2)
	s.copy("demur.db", name)
	s.copy("demur.db-wal", name+logSuffix)
	check(s.t, os.Chtimes(s.at(name+logSuffix), time.Time{}, time.Now().Add(-time.Minute)))
}

func TestTheOneFileIsSoonWholeAndIsPrivate(t *testing.T) {
	s := newServed(t, 5)
	for _, name := range []string{"demur.db", "demur.db-wal", "demur.db-shm"} {
		// On Windows a mode says nothing of who may read. .ci/systems checks these files there.
		if mode := must(os.Stat(s.at(name))).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", name, mode)
		}
	}
	s.awaitWholeFile()
	s.copy("demur.db", "copy.db")
	if s.peopleIn("copy.db") != 5 {
		t.Error("a copy of the file lacks people")
	}
}

func TestAMovedStoreGetsItsAnswersAndTakesNoMore(t *testing.T) {
	s := newServed(t, 5)
	if s.prevented(os.Rename(s.at("demur.db"), s.at("wave1.db"))) {
		return
	}
	s.refusesAnswers()
	if fresh, moved := s.peopleIn("demur.db"), s.peopleIn("wave1.db"); fresh != 0 || moved != 5 {
		t.Errorf("the new store has %d people, and the moved one %d", fresh, moved)
	}
}

func TestADeletedStoreIsRescued(t *testing.T) {
	s := newServed(t, 5)
	for _, name := range must(filepath.Glob(s.at("demur.db*"))) {
		if s.prevented(os.Remove(name)) {
			return
		}
	}
	s.refusesAnswers()
	if s.peopleIn(s.rescued()) != 5 {
		t.Error("the rescued copy lacks people")
	}
}

func TestAReplacedStoreIsNoticedAndLeftAlone(t *testing.T) {
	for way, replace := range map[string]func(*served) (done bool){
		"renamed over": func(s *served) bool { return !s.prevented(os.Rename(s.at("old.db"), s.at("demur.db"))) },
		"copied over":  func(s *served) bool { s.copy("old.db", "demur.db"); return true },
	} {
		t.Run(way, func(t *testing.T) {
			s := newServed(t, 2)
			check(t, s.Backup(t.Context(), s.at("old.db")))
			s.take(3)
			s.awaitWholeFile()
			check(t, s.Writable())
			// Close leaves an overwritten store open, and Windows deletes no open file.
			t.Cleanup(func() { _, _ = s.readers.Close(), s.writer.Close() })
			if !replace(s) {
				return
			}
			s.refusesAnswers()
			s.copy("demur.db", "now.db")
			if s.peopleIn("now.db") != 2 {
				t.Error("the file that was put there has changed")
			}
			if way == "renamed over" && s.peopleIn(s.rescued()) != 5 {
				t.Error("the rescued copy lacks people")
			}
		})
	}
}

func TestALogThatWasLeftBehindIsNeverLostOrMisapplied(t *testing.T) {
	s := newServed(t, 1)
	check(t, s.Backup(t.Context(), s.at("old.db")))
	s.take(2)
	s.crash("killed.db")
	check(t, os.Rename(s.at("killed.db"), s.at("moved.db")))
	_, err := Open(t.Context(), s.at("killed.db"))
	wantError(t, err, "may hold answers")
	s.copy("old.db", "killed.db")
	_, err = Open(t.Context(), s.at("killed.db"))
	wantError(t, err, "may hold answers")
	if older, moved, replaced := s.peopleIn("old.db"), s.peopleIn("moved.db"), s.peopleIn("killed.db"); older != 1 ||
		moved != 5 || replaced != 1 {
		t.Errorf("the backup has %d people, the moved store %d, and the one in its place %d", older, moved, replaced)
	}
}

func TestAStoreIsReadWithItsLogThroughALink(t *testing.T) {
	s := newServed(t, 1)
	s.crash("killed.db")
	link := filepath.Join(t.TempDir(), "link.db")
	err := os.Symlink(s.at("killed.db"), link)
	if runtime.GOOS == "windows" && !hasContent(link) {
		t.Skip("Windows makes links only for some users, and Wine makes none")
	}
	check(t, err)
	check(t, withReadOnly(t.Context(), link, func(read *Store) error {
		if people := must(read.Participants(t.Context(), everyone)); len(people) != 3 {
			t.Errorf("%d people are found", len(people))
		}
		return nil
	}))
}

func longTable(people ...int) string {
	var text strings.Builder
	text.WriteString("participant,vignette,action,risky,trust,said\n")
	for _, person := range people {
		for story := range 6 {
			fmt.Fprintf(&text, "Person%05d,s%d,comply,0,%d,said-by-%05[1]d\n", person, story, 1+(person+story)%7)
		}
	}
	return text.String()
}

func (s *served) importTable(name, text string) ImportSummary {
	check(s.t, os.WriteFile(s.at("table.csv"), []byte(text), 0o600))
	return must(s.ImportFiles(s.t.Context(), name, []string{s.at("table.csv")}, ImportOptions{}))
}

func (s *served) holds(name, text string) bool {
	content, _ := os.ReadFile(s.at(name))
	return strings.Contains(strings.ToLower(string(content)), strings.ToLower(text))
}

func TestTheErasedStayErased(t *testing.T) {
	s := newServed(t, 0)
	s.importTable("survey", longTable(1, 2, 3))
	timed := TimedName("demur", time.Now())
	check(t, errors.Join(s.Backup(t.Context(), s.at("monday.db")), s.Backup(t.Context(), s.at(timed))))
	check(t, s.Erase(t.Context(), 2))
	for _, name := range []string{"survey", "survey (1)"} {
		if summary := s.importTable(name, longTable(1, 2, 3, 4)); summary.Skipped["erased"] != 6 {
			t.Errorf("as %s: %+v", name, summary)
		}
	}
	// Another study's second person has the same id, and is someone else.
	if summary := s.importTable("other",
		strings.ReplaceAll(longTable(2), "comply", "clarify")); summary.Participants != 1 {
		t.Errorf("%+v", summary)
	}
	must(s.UndoImport(t.Context(), "other", 0))
	last := must(s.history(t.Context())).lastSession
	check(t, s.Close())

	restored := must(Restore(t.Context(), s.at("demur.db"), s.at("monday.db")))
	if restored.Sessions != 2 || restored.Erased != 1 || !restored.Informed ||
		s.peopleIn(filepath.Base(restored.Kept)) != 6 {
		t.Errorf("%+v", restored)
	}
	for _, name := range []string{"demur.db", timed, filepath.Base(restored.Kept)} {
		if s.holds(name, "Person00002") || s.holds(name, "said-by-00002") || !s.holds(name, "said-by-00003") {
			t.Errorf("%s holds the erased person, or lacks another", name)
		}
	}
	s.Store = must(Open(t.Context(), s.at("demur.db")))
	s.importTable("survey", longTable(2, 5))
	if people := must(s.Participants(t.Context(), everyone)); len(people) != 3 || people[2].Session != last+1 {
		t.Errorf("after %d sessions, the store has %+v", last, people)
	}
}

func TestScrubbingLeavesNoCopyInSplitPages(t *testing.T) {
	thorough.Only(t)
	const people = 6000
	s := newServed(t, 0)
	// Rows and ids that come out of order split pages all over the file.
	lines := strings.SplitAfter(longTable(rand.New(rand.NewPCG(1, 1)).Perm(people)...), "\n")
	rand.New(rand.NewPCG(2, 2)).Shuffle(len(lines)-1, func(i, j int) {
		lines[i+1], lines[j+1] = lines[j+1], lines[i+1]
	})
	s.importTable("survey", strings.Join(lines, ""))
	var sessions []int64
	erased := map[string]bool{}
	for _, p := range must(s.Participants(t.Context(), everyone)) {
		if p.Session%3 == 0 {
			sessions, erased[p.OutsideID[len("Person"):]] = append(sessions, p.Session), true
		}
	}
	left := func() (count int) {
		content := strings.ToLower(string(must(os.ReadFile(s.at("demur.db")))))
		for _, found := range regexp.MustCompile(`(?:person|said-by-)(\d{5})`).FindAllStringSubmatch(content, -1) {
			if erased[found[1]] {
				count++
			}
		}
		return count
	}
	must(s.Remove(t.Context(), sessions))
	s.emptyLog(t.Context())
	if left() == 0 {
		t.Fatal("deleting alone left nothing, so this tests nothing")
	}
	check(t, s.Scrub(t.Context()))
	if left() > 0 {
		t.Errorf("%d copies are left", left())
	}
	check(t, s.Backup(t.Context(), s.at("checked.db")))
	if rows := exported(t, s.Store, everyone); len(rows) != 6*(people-len(erased)) {
		t.Errorf("%d rows are left", len(rows))
	}
}

// The file arrives through a pipe, so that the import stands still half way for as long as the test likes.
func TestAnImportLetsAnswersInAndIsStillAllOrNothing(t *testing.T) {
	thorough.Only(t)
	s := newServed(t, 0)
	for _, ending := range []string{"Person99999,s1,comply,0,9,x\n", ""} {
		from, to := io.Pipe()
		ended := make(chan error)
		go func() {
			reader, err := table.NewReader("t.csv", from, table.Options{})
			if err == nil {
				_, err = importTable(t, s.Store, "survey", reader)
			}
			ended <- err
		}()
		const people = 8000
		must(io.WriteString(to, longTable(rand.New(rand.NewPCG(1, 1)).Perm(people)...)))
		s.take(1)
		imported := Selection{Sources: []study.Source{study.Imported}, AllStudies: true}
		if early := must(s.Participants(t.Context(), imported)); len(early) > 0 {
			t.Errorf("%d people show before the end", len(early))
		}
		must(io.WriteString(to, ending))
		check(t, to.Close())
		err := <-ended
		var sessions int
		check(t, s.readers.QueryRow("SELECT count(*) FROM sessions WHERE source = 'imported'").Scan(&sessions))
		if failed := ending != ""; failed != (err != nil) || failed && sessions > 0 ||
			!failed && len(exported(t, s.Store, imported)) != 6*people {
			t.Errorf("%d sessions are stored, after %v", sessions, err)
		}
	}
}

func TestACommitIsFlushedToTheDiskItself(t *testing.T) {
	s := newServed(t, 0)
	var full bool
	check(t, s.writer.QueryRowContext(t.Context(), "PRAGMA fullfsync").Scan(&full))
	if !full {
		t.Error("on macOS, an answer would not outlive a power cut")
	}
}
