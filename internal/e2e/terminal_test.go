//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/demur-lab/demur/internal/serve/servetest"
)

const (
	enter  = "\r"
	escape = "\x1b"
	ctrlU  = "\x15"
	ctrlC  = "\x03"
	up     = "\x1b[A"
	down   = "\x1b[B"
	right  = "\x1b[C"
	left   = "\x1b[D"
)

type size struct{ columns, rows int }

func (s size) String() string { return fmt.Sprintf("%dx%d", s.columns, s.rows) }

func (s size) winsize() *pty.Winsize {
	return &pty.Winsize{Cols: uint16(s.columns), Rows: uint16(s.rows)}
}

// frame is what the window shows once the program has finished drawing.
type frame struct {
	text  string
	rows  int
	drawn time.Time
}

func (f frame) shows(phrases ...string) bool {
	// A phrase may be wrapped over lines.
	text := strings.Join(strings.Fields(f.text), " ")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			return false
		}
	}
	return true
}

func (f frame) line(n int) string {
	if lines := strings.Split(f.text, "\n"); n < len(lines) {
		return lines[n]
	}
	return ""
}

func (f frame) lastLine() string { return f.line(f.rows - 1) }

// terminal is the program running on a pty. It answers no query, like a serial
// line or a bare pipe to ssh.
type terminal struct {
	// sentAt is when keys were last sent, and afterEnter is true if they ended in enter.
	sentAt     time.Time
	afterEnter bool
	t          testing.TB
	cmd        *exec.Cmd
	pty        *os.File
	started    time.Time
	// redrawn has a token after each frame, and ended is closed once the program has
	// exited and all its output is read.
	redrawn, ended chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	sent     []byte // by the program, since it started
	shown    int    // how much of that the emulator has had
	latest   frame
	// sinceKeys holds the first frames after keys were last sent.
	sinceKeys []frame
}

// open starts the program in a window of 80x24.
func (s *shell) open(line string) *terminal {
	s.t.Helper()
	return s.openAt(size{80, 24}, line)
}

func (s *shell) openAt(window size, line string) *terminal {
	s.t.Helper()
	return s.start(window, s.command(s.t.Context(), line))
}

func (s *shell) start(window size, cmd *exec.Cmd) *terminal {
	s.t.Helper()
	term := &terminal{
		t: s.t, cmd: cmd, emulator: vt.NewEmulator(window.columns, window.rows),
		redrawn: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	var err error
	term.started = time.Now()
	term.pty, err = pty.StartWithSize(term.cmd, window.winsize())
	must(s.t, err)
	go func() { _, _ = io.Copy(io.Discard, term.emulator) }() // its replies
	go term.read()
	s.t.Cleanup(func() {
		<-term.ended // the end of the test's context kills the program
		_ = term.pty.Close()
		_ = term.emulator.InputPipe().(io.Closer).Close()
	})
	return term
}

// endOfFrame is how Bubble Tea parks the cursor after it has drawn. A pty delivers
// a frame in pieces, and no test should see half of one.
var endOfFrame = regexp.MustCompile(`\x1b\[\d+;\d*H`)

// read notes when each piece came, apart from the emulator, whose time would otherwise count as the program's.
func (term *terminal) read() {
	defer close(term.ended)
	type arrival struct {
		piece []byte
		at    time.Time
	}
	arrivals := make(chan arrival, 256)
	go func() {
		defer close(arrivals)
		for room := make([]byte, 1<<16); ; {
			n, err := term.pty.Read(room)
			arrivals <- arrival{slices.Clone(room[:n]), time.Now()}
			if err != nil {
				return
			}
		}
	}()
	for a := range arrivals {
		term.receive(a.piece, a.at)
	}
	_ = term.cmd.Wait() // exit reads the status
}

func (term *terminal) receive(piece []byte, at time.Time) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.sent = append(term.sent, piece...)
	unshown := term.sent[term.shown:]
	ends := endOfFrame.FindAllIndex(unshown, -1)
	if ends == nil {
		return
	}
	n, _ := term.emulator.Write(unshown[:ends[len(ends)-1][1]]) // fails only once closed
	term.shown += n
	term.latest = frame{term.emulator.String(), term.emulator.Height(), at}
	const framesKept = 100
	if len(term.sinceKeys) < framesKept {
		term.sinceKeys = append(term.sinceKeys, term.latest)
	}
	select {
	case term.redrawn <- struct{}{}:
	default:
	}
}

func (term *terminal) screen() frame {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.latest
}

// output returns every byte that the program has sent.
func (term *terminal) output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.sent)
}

// press sends the keys in one write.
func (term *terminal) press(keys string) *terminal {
	term.t.Helper()
	for _, run := range strings.SplitAfter(keys, enter) {
		if run == enter && term.afterEnter {
			time.Sleep(servetest.Reading)
		}
		if run != "" {
			term.hammer(run)
		}
	}
	return term
}

// hammer sends keys with no pause for reading.
func (term *terminal) hammer(keys string) *terminal {
	term.t.Helper()
	term.mu.Lock()
	term.sinceKeys = nil
	term.mu.Unlock()
	term.sentAt = time.Now()
	_, err := term.pty.WriteString(keys)
	must(term.t, err)
	term.afterEnter = strings.HasSuffix(keys, enter)
	return term
}

// click presses and releases the left button on the middle of a text.
func (term *terminal) click(text string) *terminal {
	term.t.Helper()
	screen := term.screen()
	for y, line := range strings.Split(screen.text, "\n") {
		if before, _, found := strings.Cut(line, text); found {
			x := ansi.StringWidth(before) + ansi.StringWidth(text)/2
			return term.press(fmt.Sprintf("\x1b[<0;%[1]d;%[2]dM\x1b[<0;%[1]d;%[2]dm", x+1, y+1))
		}
	}
	term.t.Fatalf("no %q to click on:\n%s", text, screen.text)
	return nil
}

func (term *terminal) resize(window size) *terminal {
	term.t.Helper()
	term.mu.Lock()
	defer term.mu.Unlock()
	term.emulator.Resize(window.columns, window.rows)
	must(term.t, pty.Setsize(term.pty, window.winsize()))
	return term
}

func (term *terminal) await(what string, arrived func(frame) bool) frame {
	term.t.Helper()
	timeout := time.After(patience)
	for ended := false; ; {
		screen := term.screen()
		if arrived(screen) {
			return screen
		}
		if ended {
			said := term.output()
			term.t.Fatalf("waiting for %s, but the program ended (%v) on:\n%s\nIts last output: %q",
				what, term.cmd.ProcessState, screen.text, said[max(0, len(said)-400):])
		}
		select {
		case <-term.redrawn:
		case <-term.ended:
			ended = true
		case <-timeout:
			term.t.Fatalf("waiting for %s, but the screen is:\n%s", what, screen.text)
		}
	}
}

// see waits until the screen shows all the phrases.
func (term *terminal) see(phrases ...string) frame {
	term.t.Helper()
	return term.await(fmt.Sprintf("%q", phrases), func(f frame) bool { return f.shows(phrases...) })
}

// timeTo waits for the phrase, and returns the time from the last keys to the first frame that showed it.
func (term *terminal) timeTo(phrase string) time.Duration {
	term.t.Helper()
	shown := term.see(phrase)
	term.mu.Lock()
	defer term.mu.Unlock()
	if first := slices.IndexFunc(term.sinceKeys, func(f frame) bool { return f.shows(phrase) }); first >= 0 {
		shown = term.sinceKeys[first]
	}
	return shown.drawn.Sub(term.sentAt)
}

// seeAgain waits until the screen is just as it was.
func (term *terminal) seeAgain(earlier frame) {
	term.t.Helper()
	term.await("this screen again:\n"+earlier.text+"\n", func(f frame) bool { return f.text == earlier.text })
}

// exit waits for the program to end, and returns its status.
func (term *terminal) exit() int {
	term.t.Helper()
	select {
	case <-term.ended:
	case <-time.After(patience):
		term.t.Fatalf("the program is still running, on:\n%s", term.screen().text)
	}
	return term.cmd.ProcessState.ExitCode()
}

// exitsCleanly waits for the program to end with status 0.
func (term *terminal) exitsCleanly() {
	term.t.Helper()
	if status := term.exit(); status != 0 {
		said := term.output()
		term.t.Fatalf("exit status %d, after %q", status, said[max(0, len(said)-400):])
	}
}

// kill is kill -9.
func (term *terminal) kill() {
	term.t.Helper()
	must(term.t, term.cmd.Process.Kill())
	term.exit()
}
