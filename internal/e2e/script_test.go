//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs each testdata/script/NAME.txtar, and compares its transcript with NAME.golden.
// Besides testscript's own commands, which add nothing to the transcript, a script has:
//
//	demur ARGS...  run the program, and record all that it prints; after !, it must fail
//	show GLOB...   record files
//	mask REGEXP    in what is recorded from here on, hide what the pattern's group matches
//	piloted        copy in study.yaml, and a store in which it is locked, piloted and fitted
func TestScripts(t *testing.T) {
	thorough.Only(t)
	if !goldensHold {
		t.Skip("the golden files hold on amd64")
	}
	t.Parallel()
	pilot := newShell(t)
	study, err := os.ReadFile("testdata/study.yaml")
	must(t, err)
	must(t, os.WriteFile(pilot.path("study.yaml"), study, 0o644))
	pilot.run("lock study.yaml")
	pilot.run("pilot study.yaml --participants 24 --dropout 0.15 --careless 0.1 --seed 1")
	pilot.run("fit --source simulated --seed 1")

	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, pilot.env...)
			env.Setenv("PATH", root+string(os.PathListSeparator)+env.Getenv("PATH"))
			tr, t := new(transcript), env.T().(testing.TB)
			env.Values[transcriptKey{}] = tr
			env.Defer(func() {
				if !t.Failed() {
					checkGolden(t, "testdata/script/"+filepath.Base(t.Name())+".golden", tr.text.String())
				}
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"demur": recordCommand,
			"show":  recordFiles,
			"mask":  addMask,
			"piloted": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(pilot.dir)))
			},
		},
	})
}

type transcript struct {
	text  strings.Builder
	masks []*regexp.Regexp
}

type transcriptKey struct{}

func transcriptOf(ts *testscript.TestScript) *transcript {
	return ts.Value(transcriptKey{}).(*transcript)
}

func record(ts *testscript.TestScript, heading, text string) {
	tr := transcriptOf(ts)
	text = scrub(strings.ReplaceAll(text, ts.Getenv("WORK"), "$WORK"))
	for _, mask := range tr.masks {
		text = hide(text, mask)
	}
	fmt.Fprintf(&tr.text, "%s\n%s\n", heading, text)
}

// hide replaces what the pattern's first group matches.
func hide(text string, pattern *regexp.Regexp) string {
	var kept strings.Builder
	from := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		kept.WriteString(text[from:at[2]] + "<varies>")
		from = at[3]
	}
	return kept.String() + text[from:]
}

func addMask(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: mask REGEXP")
	}
	pattern, err := regexp.Compile("(?m)" + args[0])
	ts.Check(err)
	if pattern.NumSubexp() == 0 {
		ts.Fatalf("the pattern needs a group round what varies")
	}
	tr := transcriptOf(ts)
	tr.masks = append(tr.masks, pattern)
}

func recordCommand(ts *testscript.TestScript, mustFail bool, args []string) {
	err := ts.Exec(program(), args...)
	if err != nil && !mustFail {
		ts.Fatalf("%v", err)
	}
	if err == nil && mustFail {
		ts.Fatalf("the command did not fail")
	}
	text, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
	if stderr != "" {
		text += "[stderr]\n" + stderr
	}
	if err != nil {
		text += fmt.Sprintf("[%v]\n", err)
	}
	record(ts, strings.Join(append([]string{"$ demur"}, args...), " "), text)
}

var (
	drawing     = regexp.MustCompile(`(?s)<svg .*?</svg>`)
	description = regexp.MustCompile(` aria-label="[^"]*"`)
)

// abridge keeps a drawing's description, and a hash in place of its shapes.
func abridge(svg string) string {
	hash := sha256.Sum256([]byte(scrub(svg)))
	return fmt.Sprintf(`<svg%s hash="%x"/>`, description.FindString(svg), hash[:4])
}

func recordFiles(ts *testscript.TestScript, _ bool, globs []string) {
	for _, glob := range globs {
		paths, err := filepath.Glob(ts.MkAbs(glob))
		ts.Check(err)
		if len(paths) == 0 {
			ts.Fatalf("no file matches %s", glob)
		}
		for _, path := range paths {
			name, err := filepath.Rel(ts.MkAbs("."), path)
			ts.Check(err)
			record(ts, "$ cat "+name, drawing.ReplaceAllStringFunc(ts.ReadFile(path), abridge))
		}
	}
}
