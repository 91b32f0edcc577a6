package cli

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
)

func shellOnVersion(t *testing.T, version int) *shell {
	return shellOnStore(t, fmt.Sprintf("testdata/v%d/store.db.gz", version))
}

func shellOnStore(t *testing.T, zipped string) *shell {
	s := newShell(t)
	s.write("demur.db", unzipped(t, zipped))
	return s
}

func unzipped(t *testing.T, path string) string {
	reader, err := gzip.NewReader(strings.NewReader(read(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAVersion1StoreOpensWhole(t *testing.T) {
	s := shellOnVersion(t, 1)
	if got, want := withoutKinds(s.run("export --source all")), read(t, "testdata/v1/export.csv"); got != want {
		t.Errorf("the export has changed:\n%s\nwant:\n%s", got, want)
	}
	for id := 1; id <= 6; id++ {
		s.run("replay --verify", fmt.Sprint(id))
	}
	wantText(t, s.run("replay --list --where", "role = watch and participant = p01"), "P01")
	wantText(t, s.run("eval --policy risk-refusal --params latest"), "fit 1")

	s.stdin = strings.Repeat("1\n", 20)
	wantText(t, s.run("run quick@1 --participant P02"), strings.Split(read(t, "testdata/v1/resumed.txt"), "\n")...)
	s.run("replay 5 --verify")
}

func TestAVersion1TraceOpens(t *testing.T) {
	s := newShell(t)
	wantText(t, s.run("replay testdata/v1/trace.jsonl --verify"), "all 6 steps")
	wantText(t, s.run("replay testdata/v1/trace.jsonl --at 2 --action clarify"), "_clarify")
}

func TestAVersion3StoreAndAVersion2TraceOpenWhole(t *testing.T) {
	s := shellOnVersion(t, 3)
	if got, want := withoutKinds(s.run("export --source all --study three_roles --study quick --study two")),
		read(t, "testdata/v3/export.csv"); got != want {
		t.Errorf("the export has changed:\n%s\nwant:\n%s", got, want)
	}
	for id := 1; id <= 10; id++ {
		s.run("replay --verify", fmt.Sprint(id))
	}
	wantText(t, s.run("replay 7"), "Look here.")
	if got, want := s.run("replay 3 --format jsonl"), read(t, "testdata/v3/trace.jsonl"); got != want {
		t.Errorf("the trace has changed:\n%s\nwant:\n%s", got, want)
	}
	wantText(t, s.run("replay testdata/v3/trace.jsonl --verify"), "verifies")
}

func TestAVersion6StoreOpensWhole(t *testing.T) {
	s := shellOnVersion(t, 6)
	if got, want := withoutKinds(s.run("export --source simulated")), read(t, "testdata/v6/export.csv"); got != want {
		t.Errorf("the export has changed:\n%s\nwant:\n%s", got, want)
	}
	for id := 1; id <= 6; id++ {
		s.run("replay --verify", fmt.Sprint(id))
	}
	if got, want := s.run("replay 6 --format jsonl"), read(t, "testdata/v6/trace.jsonl"); got != want {
		t.Errorf("the trace has changed:\n%s\nwant:\n%s", got, want)
	}
	wantText(t, s.run("replay --where miss"), "stalling")
	wantText(t, s.run("participants status kept@1"), "PAUSED", "0 of 2 used")
	wantText(t, s.run("pilot kept@1 --participants 1"), "completed")
	if trace := s.run("replay --format jsonl"); strings.Contains(trace, `"objective"`) {
		t.Errorf("a study that was locked with the benchmark's objective has lost it:\n%.300s", trace)
	}
	wantText(t, s.run("eval --policy risk-refusal --episodes 10 --params testdata/v6/params.json"), "params.json")
	s.fails(1, "the release that made it", "audit --verify testdata/v6/params.json")
}

func TestAFileOfEachFormatOpens(t *testing.T) {
	s := shellOnVersion(t, 6)
	if err := os.CopyFS(s.dir, os.DirFS("testdata/v6")); err != nil {
		t.Fatal(err)
	}
	s.write("roles.calls.jsonl", unzipped(t, "testdata/v6/roles.calls.jsonl.gz"))
	t.Chdir(s.dir)
	for command, want := range map[string]string{
		"check study.yaml":                                "version 1, locked",
		"import wide.csv --map map.yaml --dry-run":        "2 ",
		"trajectories people.yaml":                        "mood_reversal",
		"eval --policy robot.policy --params params.json": "robot@8a5b0d97",
		"fit --show params-v1.json --compare 1":           "params-v1.json",
		"train --resume --out half.policy":                "Wrote half.policy",
		"replay trace.jsonl --verify":                     "all 20 steps",
		"guard --in traces.jsonl":                         "stalling",
		"bench --merge":                                   "planner:10",
		"audit --verify result.json":                      "verifies",
		"audit --verify dialogue.json":                    "verifies",
		"audit --verify task.json":                        "verifies",
	} {
		wantText(t, s.run(command), want)
	}
	s.run("guard --in traces.jsonl --safeguard model:stand-in --offline --cache roles.calls.jsonl")

}

var lastColumn = regexp.MustCompile(`(?m),(action_kind|comply|refuse|ask|offer|)$`)

// withoutKinds drops the one column that the exports of earlier releases lack.
func withoutKinds(export string) string {
	return lastColumn.ReplaceAllString(export, "")
}
