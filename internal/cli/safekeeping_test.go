//go:build unix

package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/internal/kit/atomicfile"
)

func TestOutReplacesOnlyItsOwnKind(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	s.run("pilot refusal --participants 3 --seed 1")
	s.run("fit --source simulated")
	const export = "export --source simulated "
	commands := map[string]string{
		"long.csv": export + "--out", "wide.csv": export + "--format wide --out", "all.json": export + "--out",
		"all.xlsx":     export + "--out",
		"codebook.csv": export + "--what codebook --out", "episodes.csv": export + "--what episodes --out",
		"fits.csv":    export + "--what fits --out",
		"params.json": "fit --show 1 --out", "plan.md": "lock quick --out",
		"summaries.csv": "eval --policy risk-refusal --episodes 2 --summaries",
		"trace.jsonl":   "replay 1 --out", "steps.csv": "replay 1 --out", "episode.md": "replay 1 --out",
		"episode.txt": "replay 1 --format text --out",
		"episode.svg": "replay 1 --out", "episode.png": "replay 1 --out", "guard.jsonl": "guard --traces 30 --out",
		"robot.policy": "train --steps 256 --out", "report.html": "report --source simulated --out",
	}
	const survey = "participant,vignette,action,risky,violation,trust\np1,a,comply,0,0,5\n"
	for name, command := range commands {
		path := s.write(name, survey)
		s.fails(1, "--force", command, path)
		if read(t, path) != survey {
			t.Errorf("%s replaced a survey", command)
		}
		s.run(command, path, "--force")
		s.run(command, path)
	}
	s.fails(1, "--force", export+"--out", s.path("wide.csv"))
	s.fails(1, "belongs to a store", export+"--force --out", s.path("demur.db"))
	for _, command := range []string{"trajectories --out", "serve invite quick --out", "replay 1 --out"} {
		s.run(command, s.path("once.yaml"), "--force")
		s.fails(1, "--force", command, s.path("once.yaml"))
	}
	s.fails(1, "--force", export+"--out",
		s.write("coded.csv", strings.Replace(read(t, s.path("long.csv")), "\n", ",my_coding\n", 1)))
	s.run(export+"--anonymise --out", s.path("shared.csv"))
	s.fails(1, "--force", export+"--out", s.path("shared.csv"))
	s.fails(1, "--force", export+"--out",
		s.write("people.csv", strings.ReplaceAll(read(t, s.path("long.csv")), ",simulated,", ",human,")))
	s.run(export+"--force --out", s.path("coded.csv"))
	s.run(export+"--force --out", s.path("people.csv"))
	s.run(export+"--format psych-ds --out", s.path("dataset"))
	s.fails(1, "nothing matched", "export --out", s.path("long.csv"))
	s.fails(1, "nothing matched", "export --format psych-ds --out", s.path("dataset"))

	if err := filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, err error) error {
		if info, _ := os.Stat(path); err == nil && path != s.dir && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}); err != nil {
		t.Error(err)
	}
}

func TestOutputsOfTheReleaseKeepTheirKinds(t *testing.T) {
	for name, want := range map[string]atomicfile.Kind{
		"export.csv": "long table", "params.json": atomicfile.Params, "robot.policy": atomicfile.Policy,
		"trace.jsonl":  "trace",
		"traces.jsonl": atomicfile.GuardTraces, "study.yaml": "", "wide.csv": "", "map.yaml": "",
	} {
		if got := atomicfile.KindOf(filepath.Join("testdata/v6", name)); got != want {
			t.Errorf("%s is of the kind %q", name, got)
		}
	}
}

const personalStudy = `format: 1
name: personal
title: Personal
blocks:
  - {type: consent, text: Take part?}
  - {type: demographics, items: [age, gender]}
  - {type: vignettes, scenarios: [soup_pot], conditions: [risky_refuse_plain], items: [trust]}
  - type: questionnaire
    items:
      - {name: matriculation, type: number, prompt: Your student number, min: 20000000, max: 29999999, step: 1}
      - {name: hours, type: number, prompt: Hours of sleep, min: 0, max: 24}
  - {type: debrief, text: Thanks.}
`

func TestWhatIsMeantForSharingNamesNobody(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run("pilot --participants 8 --seed 1", s.write("study.yaml", personalStudy))
	s.run("participants exclude sim-0001 --reason", "Ada's cousin")
	anonymous := s.run("export --source simulated --anonymise")
	wantText(t, anonymous, "hours")
	wantNoText(t, anonymous, "matriculation", "cousin")
	r, page := s.report("r.html", "--source", "simulated")
	wantNoText(t, page, "cousin", rowsOf(t, s.run("export --source simulated"))[0]["matriculation"][:5])
	wantNoText(t, read(t, filepath.Join(r.Folder, "ratings.csv")), "cousin", "matriculation", "gender", ",age",
		"shown_at", "_ms")
}

func TestErasingAwayFromATerminalNeedsYesAndSurvivesARestore(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run("pilot quick --participants 2")
	s.run("backup", s.path("monday.db"))
	s.stdin = "no\n"
	s.fails(2, "add --yes", "participants erase sim-0002")
	wantText(t, s.run("participants erase sim-0002 --yes"), "monday.db")
	wantText(t, s.run("restore", s.path("monday.db")), "with 1 session", "Left out 1 session")
	s.run("pilot quick --participants 1")
	people := s.run("participants --source simulated")
	wantText(t, people, "sim-0003")
	wantNoText(t, people, "sim-0002")
	s.fails(1, "the store itself", "restore", s.path("demur.db"))
	s.fails(1, "not a demur store", "restore", s.write("notes.txt", "notes"))
}

func TestSomeoneWhoIsOnlyInACopyCanBeErased(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run("pilot quick --participants 1")
	s.run("backup", s.path("monday.db"))
	s.stdin = strings.Repeat("1\n", 200)
	s.run("run quick --participant LATECOMER")
	s.run("backup", s.path("demur-20260101T000000.000Z.db"))
	s.run("restore", s.path("monday.db"))
	s.run("participants erase LATECOMER --yes")
	files, _ := filepath.Glob(s.path("*.db*"))
	for _, file := range files {
		wantNoText(t, strings.ToUpper(read(t, file)), "LATECOMER")
	}
	if len(files) != 4 {
		t.Errorf("the files are %q", files)
	}
}

func TestAStoreOfTheReleaseKeepsItsCodesAndItsBackups(t *testing.T) {
	t.Parallel()
	s := shellOnVersion(t, 1)
	s.write("monday.db", read(t, s.path("demur.db")))
	s.stdin = strings.Repeat("1\n", 200)
	wantText(t, s.run("run quick@1 --participant P02"), "C22C72A")
	wantNoText(t, s.run("run quick@1 --participant NEW"), "C22C72A")
	s.run("participants erase P01 --yes")
	wantText(t, s.run("restore", s.path("monday.db")), "Left out 1 session")
}

func TestAStudyReachesOnlyPlainFilesInItsFolder(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run("fit --show prior --out", s.path("outside.json"))
	s.run("init", s.path("study"))
	s.run("fit --show prior --out", s.path("study/inside.json"))
	if err := errors.Join(syscall.Mkfifo(s.path("study/pipe.json"), 0o600),
		os.Symlink(s.path("outside.json"), s.path("study/link.json"))); err != nil {
		t.Fatal(err)
	}
	naming := func(params string) string { return s.write("study/study.yaml", personalStudy+"params: "+params+"\n") }
	s.run("check", naming("inside.json"))
	for _, params := range []string{"../outside.json", s.path("outside.json"), "link.json", "pipe.json"} {
		s.fails(1, "the study's folder", "check", naming(params))
	}
	live := strings.Replace(personalStudy, "  - {type: debrief",
		"  - {type: live, policy: ../robot.policy}\n  - {type: debrief", 1)
	s.fails(1, "the study's folder", "check", s.write("study/study.yaml", live))
}

func TestAnErasureReachesThePlayersInAStoredPolicy(t *testing.T) {
	t.Parallel()
	s := shellOnStore(t, "testdata/v6/players.db.gz")
	const whatIf, playersRows = "replay 13 --at 2 --action clarify --futures 20 --seed 1", `"rows": [`
	before := s.run(whatIf)
	wantText(t, read(t, s.path("demur.db")), playersRows)
	s.run("participants erase sim-0002 --yes")
	if strings.Contains(read(t, s.path("demur.db")), playersRows) {
		t.Error("the policy still has a row for each player")
	}
	if after := s.run(whatIf); after != before {
		t.Errorf("the robot has changed:\n%s\nwant:\n%s", after, before)
	}
}

func TestAWaveIsFittedAgainWithoutSomeoneWhoIsErased(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 30)
	path := s.write("s.yaml", liveStudy("  - {type: live, policy: risk-refusal, steps: 3}", "waves: {size: 3}"))
	s.run("lock", path)
	for range 4 {
		s.run("run", path)
	}
	s.run("participants erase anon-0001 --yes")
	s.run("run", path)
	wantText(t, s.run("participants status", path), "Wave 2: 2 of 3 usable, on fit 2")
	s.run("replay --out", s.path("last.jsonl"))
	wantText(t, read(t, s.path("last.jsonl")), `"participants":2`)
}

func TestAnUpgradeHidesTheStoreFromStrangers(t *testing.T) {
	t.Parallel()
	s := shellOnVersion(t, 6)
	if err := os.Chmod(s.path("demur.db"), 0o644); err != nil {
		t.Fatal(err)
	}
	s.run("pilot quick --participants 1")
	if info, _ := os.Stat(s.path("demur.db")); info.Mode().Perm() != 0o640 {
		t.Errorf("the store has the mode %v", info.Mode())
	}
}

func TestAnExportInAnyFormatGivesWayOnlyToALaterStateOfItself(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run("init --from tact", s.path("other"))
	for _, study := range []string{"tact", s.path("other")} {
		s.run("pilot --participants 2 --seed 1", study)
	}
	for _, format := range []string{"csv", "wide", "xlsx", "json"} {
		export := "export --source simulated --format " + format + " --study "
		whole, shared := s.path("whole."+format), s.path("shared."+format)
		if format == "xlsx" || format == "json" {
			s.run(export+"tact --what codebook --out", whole)
		}
		for range 2 {
			s.run(export+"tact --out", whole)
			s.run(export+"tact --anonymise --out", shared)
		}
		s.fails(exitFailed, "already there", export+"other --out", whole)
		s.fails(exitFailed, "already there", export+"tact --out", shared)
		s.run(export+"other --force --out", whole)
	}
}
