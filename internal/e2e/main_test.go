//go:build unix

// Package e2e tests the built program as a user meets it: at a terminal, and from
// a shell.
package e2e

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	// go test knows nothing of the build below. This makes a change to the program
	// discard a cached result.
	_ "github.com/demur-lab/demur/internal/cli"
)

// patience is how long anything may take. Only a failing test waits it out.
const patience = 30 * time.Second

// root holds the program and every test's folder. Unlike a testing.T's TempDir,
// another user can enter it.
var root string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) (err error) {
	if root, err = os.MkdirTemp("", "demur-e2e-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(root)) }()
	// With no commit in it, the program names its build alike in every clone.
	build := exec.Command("go", "build", "-buildvcs=false", "-o", program(), "github.com/demur-lab/demur")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	if err := errors.Join(os.Chmod(root, 0o755), os.Chmod(program(), 0o755)); err != nil {
		return err
	}
	m.Run() // the test binary exits with its result
	return nil
}

func program() string { return filepath.Join(root, "demur") }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// store is the file that the program uses when it is given no --db.
const store = "demur.db"

// shell runs the program in a folder of its own.
type shell struct {
	t   testing.TB
	dir string
	env []string
	// fileLimit is the size in bytes that no file may grow beyond, or 0.
	fileLimit int64
	// user is whom the program runs as, or nil for the user of the test.
	user *syscall.Credential
}

func newShell(t testing.TB) *shell {
	t.Helper()
	must(t, listSources())
	dir, err := os.MkdirTemp(root, "")
	must(t, err)
	must(t, os.Chmod(dir, 0o755))
	// Little is inherited: CI, TMUX, NO_COLOR and the locale all change what is sent.
	// GODEBUG alone is passed on, to try the golden files as another processor would run them.
	env := []string{"TERM=xterm-256color", "LANG=C.UTF-8", "GODEBUG=" + os.Getenv("GODEBUG")}
	if _, measuring := t.(*testing.B); !measuring {
		env = append(env, "GOGC=400") // a short run needs few collections
	}
	return &shell{t: t, dir: dir, env: env}
}

func (s *shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s *shell) command(ctx context.Context, line string) *exec.Cmd {
	args := append([]string{program()}, strings.Fields(line)...)
	if s.fileLimit > 0 {
		const block = 512
		args = append([]string{"sh", "-c", `ulimit -f "$0" && exec "$@"`, strconv.FormatInt(s.fileLimit/block, 10)},
			args...)
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, s.env, &syscall.SysProcAttr{Credential: s.user}
	return cmd
}

func (s *shell) try(line string) (stdout, stderr string, status int) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	var out, errs bytes.Buffer
	cmd := s.command(ctx, line)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.t.Fatalf("demur %s: %v", line, err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// run returns the output of a command that must succeed.
func (s *shell) run(line string) string {
	s.t.Helper()
	stdout, stderr, status := s.try(line)
	if status != 0 {
		s.t.Fatalf("demur %s: exit status %d\n%s", line, status, stderr)
	}
	return stdout
}

// fails runs a command that must exit with status 1, and say each phrase once.
func (s *shell) fails(line string, phrases ...string) {
	s.t.Helper()
	_, stderr, status := s.try(line)
	checkFailure(s.t, line, status, stderr, phrases)
}

// failsAtTerminal is fails for a command that would fill the window.
func (s *shell) failsAtTerminal(line string, phrases ...string) {
	s.t.Helper()
	term := s.open(line)
	status := term.exit()
	checkFailure(s.t, line, status, term.output(), phrases)
}

func checkFailure(t testing.TB, line string, status int, said string, phrases []string) {
	t.Helper()
	if status != 1 {
		t.Errorf("demur %s: exit status %d, want 1\n%s", line, status, said)
	}
	for _, phrase := range phrases {
		if n := strings.Count(said, phrase); n != 1 {
			t.Errorf("demur %s says %q %d times, want once:\n%s", line, phrase, n, said)
		}
	}
	checkNoStackTrace(t, said)
}

func checkNoStackTrace(t testing.TB, said string) {
	t.Helper()
	for _, sign := range []string{"goroutine ", "panic", ".go:", "internal error"} {
		if strings.Contains(said, sign) {
			t.Errorf("the program crashed:\n%s", said)
			return
		}
	}
}

// table is the long table of ratings: each row's cells, by column.
type table []map[string]string

func (s *shell) export(flags string) (rows table) {
	s.t.Helper()
	records, err := csv.NewReader(strings.NewReader(s.run("export " + flags))).ReadAll()
	must(s.t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// column returns the cells of a column that are not empty.
func (rows table) column(name string) (cells []string) {
	for _, row := range rows {
		if row[name] != "" {
			cells = append(cells, row[name])
		}
	}
	return cells
}

// sessions splits the table by participant.
func (rows table) sessions() (sessions []table) {
	for i, row := range rows {
		if i == 0 || row["participant"] != rows[i-1]["participant"] {
			sessions = append(sessions, nil)
		}
		sessions[len(sessions)-1] = append(sessions[len(sessions)-1], row)
	}
	return sessions
}

// checkAll checks that there are rows, and that each has the value in the column.
func (rows table) checkAll(t testing.TB, column, want string) {
	t.Helper()
	if len(rows) == 0 {
		t.Errorf("no rows, want some with %s %q", column, want)
	}
	for i, row := range rows {
		if row[column] != want {
			t.Errorf("row %d has %s %q, want %q", i+1, column, row[column], want)
			return
		}
	}
}
