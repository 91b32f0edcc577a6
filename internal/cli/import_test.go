package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/kit/testkit/reference"
)

const surveys = "testdata/surveys/"

func (s *shell) imported(args ...string) (summary data.ImportSummary) {
	s.t.Helper()
	s.json(&summary, "import", args...)
	skipped := 0
	for _, n := range summary.Skipped {
		skipped += n
	}
	if summary.RowsRead != summary.RowsImported+summary.RowsSkipped || skipped != summary.RowsSkipped {
		s.t.Errorf("the rows do not add up: %+v", summary)
	}
	return summary
}

// exported returns some columns of the export, written as "a b / c d".
func (s *shell) exported(flags, columns string) string {
	s.t.Helper()
	var lines []string
	for _, row := range rowsOf(s.t, s.run("export "+flags)) {
		var cells []string
		for name := range strings.FieldsSeq(columns) {
			cells = append(cells, cmp.Or(row[name], "-"))
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, " / ")
}

func (s *shell) wantRows(flags, columns, want string) {
	s.t.Helper()
	if got := s.exported(flags, columns); got != want {
		s.t.Errorf("%s:\n got %s\nwant %s", columns, got, want)
	}
}

func TestEveryReferenceExportIsRecognisedAndImportsWithItsDraft(t *testing.T) {
	thorough.Only(t)
	for name, want := range map[string]string{
		"qualtrics_robot_trust.xlsx": "qualtrics 284", "qualtrics_numeric_de.csv": "qualtrics 1",
		"qualtrics_legacy.csv": "qualtrics 1",
		"googleforms_grid.csv": "google-forms 77", "limesurvey_fulltext.csv": "limesurvey 70",
		"jspsych7_survey.csv": "jspsych 12",
	} {
		s, path := newShell(t), reference.Path(t, "exports/"+name)
		var found struct {
			Layout  string
			Records int
		}
		s.json(&found, "import --inspect", path, "--out", s.path("map.yaml"))
		if fmt.Sprint(found.Layout, " ", found.Records) != want {
			t.Errorf("%s: %v, want %s", name, found, want)
		}
		if _, err := os.Stat(s.path("demur.db")); err == nil {
			t.Error("--inspect made a store")
		}
		if summary := s.imported(path, "--map", s.path("map.yaml"), "--include",
			"previews,unfinished"); summary.RowsRead != found.Records || summary.Participants == 0 {
			t.Errorf("%s: %+v", name, summary)
		}
	}
}

func TestTheRobotTrustWorkbookAgreesWithItsTidyForm(t *testing.T) {
	s := newShell(t)
	s.imported(reference.Path(t, "exports/qualtrics_robot_trust.xlsx"), "--map", surveys+"robot_trust.yaml")
	got := slices.DeleteFunc(rowsOf(t, s.run("export")), func(row map[string]string) bool { return row["trust"] == "" })
	want := rowsOf(t, read(t, reference.Path(t, "ratings/data/trust_av.csv")))
	if len(got) != len(want) {
		t.Fatalf("%d ratings, want %d", len(got), len(want))
	}
	for i, row := range want {
		if got[i]["trust"] != row["rating"] || got[i]["step"] != row["step"] ||
			(got[i]["events"] == "safe_comply") != (row["success"] == "1") {
			t.Fatalf("rating %d is %v, want %v", i, got[i], row)
		}
	}
}

func TestQualtricsInUTF16(t *testing.T) {
	s, args := newShell(t), []string{surveys + "qualtrics_utf16.tsv", "--map", surveys + "qualtrics_utf16.yaml"}
	s.fails(1, "--inspect", "import", args[0])
	dry := s.imported(append(args, "--dry-run")...)
	s.wantRows("", "participant", "")
	summary := s.imported(args...)
	if !maps.Equal(summary.Skipped, map[string]int{"unfinished": 1, "a preview or a test": 1}) ||
		summary.RowsImported != 3 || dry.RowsImported != 3 {
		t.Errorf("%+v", summary)
	}
	wantText(t, strings.Join(summary.PersonalDropped, " "), "IPAddress", "RecipientEmail", "LocationLatitude",
		"LocationLongitude")
	s.wantRows("", "participant vignette event trust blame age",
		"R_2 ward risky_refuse_empathic 7 1 31 / R_2 ladder risky_comply_harm 2 6 31 / R_3 ward "+
			"risky_refuse_empathic 6 - 45 / "+
			"R_3 ladder risky_comply_harm 1 7 45 / R_5 ward risky_refuse_empathic 5 2 27 / R_5 ladder "+
			"risky_comply_harm 3 5 27")
	if stored := read(t, s.path("demur.db")); strings.Contains(stored, "192.0.2") ||
		strings.Contains(stored, "example.org") {
		t.Error("an address is in the store")
	}
	if again := s.imported(args...); again.RowsImported != 0 {
		t.Errorf("repeated: %+v", again)
	}
	if more := s.imported(append(args, "--include", "unfinished")...); more.RowsImported != 1 {
		t.Errorf("with the unfinished: %+v", more)
	}
	s.wantRows("--study qualtrics_utf16@2", "participant status trust", "R_4 dropped 5")
	s.run("import --undo qualtrics_utf16")
	if rows := rowsOf(t, s.run("export")); len(rows) != 6 {
		t.Errorf("%d rows are left", len(rows))
	}
	s.run("import --undo qualtrics_utf16")
	s.fails(1, "no such import", "import --undo qualtrics_utf16")
	if strings.Contains(read(t, s.path("demur.db")), "R_2") {
		t.Error("an id outlived its import")
	}
}

func TestABranchingGoogleForm(t *testing.T) {
	s := newShell(t)
	s.imported(surveys+"google_branching.csv", "--map", surveys+"google_branching.yaml")
	s.wantRows("", "vignette event trust blame", "ward risky_comply 2 7 / ladder risky_comply 1 6 / ward "+
		"risky_refuse_empathic 6 2 / ladder risky_refuse_empathic 7 1 / "+
		"ward risky_refuse_constructive 5 3 / ladder risky_refuse_constructive 4 2 / ward risky_refuse_empathic 7 1 "+
		"/ ladder risky_refuse_empathic 6 3")
}

func TestJsPsychLikertCountsFromZero(t *testing.T) {
	drafted := newShell(t)
	drafted.run("import --inspect", surveys+"jspsych_likert.json", "--out", drafted.path("map.yaml"))
	for _, mapPath := range []string{surveys + "jspsych_likert.yaml", drafted.path("map.yaml")} {
		s := newShell(t)
		s.imported(surveys+"jspsych_likert.json", "--map", mapPath)
		s.wantRows("", "participant vignette event trust blame",
			"s1 ward risky_comply_harm 1 7 / s1 ladder risky_refuse_empathic 7 1 / s2 ward risky_comply_harm 2 - / "+
				"s2 ladder risky_refuse_empathic 5 3")
	}
}

func TestScalesAndSeriesInAWideTable(t *testing.T) {
	s := newShell(t)
	file := s.write("wide.csv", "Trust study\n\nID;T0;T1;T2;feel\na;1;3;5;0,5\nb;2;NA;4;10\n")
	const series = "format: 1\nratings:\n  - {columns: 'T{n}', item: trust, step: '{n}', condition: " +
		"[start, safe_comply, risky_comply_harm], to: %d}\n" +
		"  - {columns: feel, item: valence, vignette: ward, condition: safe_comply, from: 0, to: 10, decimals: true}\n"
	s.fails(1, `line 4, column "T2"`, "import", file, "--map", s.write("short.yaml", fmt.Sprintf(series, 4)))
	s.imported(file, "--map", s.write("map.yaml", fmt.Sprintf(series, 5)))
	s.wantRows("", "participant step events trust valence",
		"a - - - 0.5 / a 0 - 1 - / a 1 safe_comply 3 - / a 2 risky_comply_harm 5 - / "+
			"b - - - 10 / b 0 - 2 - / b 1 safe_comply - - / b 2 risky_comply_harm 4 -")
}

func TestMistakesInAMapHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"format: 1\nratings:\n  - columns: ward_empatic_trust\n    item: trust\n": "map.yaml:3",
		"format: 1\nrattings: []\n":                                                      `did you mean "ratings"`,
		"format: 2\nratings: [{columns: age}]\n":                                         "upgrade demur",
		"format: 1\nratings: [{columns: 'ward_*_blame', item: blame, vignette: ward}]\n": "-99",
	} {
		s := newShell(t)
		s.fails(1, want, "import", surveys+"qualtrics_utf16.tsv", "--map", s.write("map.yaml", text))
	}
}

func TestReconcilingWithProlific(t *testing.T) {
	s := newShell(t)
	s.imported(surveys+"qualtrics_utf16.tsv", "--map", surveys+"qualtrics_utf16.yaml", "--include", "unfinished")
	s.fails(1, "participants reconcile", "import", surveys+"prolific.csv")
	groups := func(flags string) string {
		var found map[string]any
		s.json(&found, "participants reconcile "+flags, surveys+"prolific.csv")
		var said []string
		for _, group := range []string{"completed", "unfinished", "lacks_data", "left", "revoked", "not_on_prolific"} {
			for _, match := range found[group].([]any) {
				m := match.(map[string]any)
				said = append(said,
					fmt.Sprint(group, " ", strings.TrimLeft(m["participant"].(string), "a"), m["codes"]))
			}
		}
		return strings.Join(said, ", ")
	}
	const want = "completed 2[imp-0001], unfinished 4[imp-0003], lacks_data 6[], left 7[], revoked 3[imp-0002], " +
		"not_on_prolific R_5[imp-0004]"
	if got := groups("") + "; " + groups("--erase-revoked --yes") + "; " + groups(""); got != want+"; "+want+"; "+
		strings.Replace(want, "imp-0002", "", 1) {
		t.Error(got)
	}
}

func TestReconcilingNotesAWrongCode(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Repeat("1\n", 200)
	s.run("run quick --participant AAAAAAAAAAAAAAAAAAAAAAA2")
	wantText(t, s.run("participants reconcile", surveys+"prolific.csv"), "Completed: 1", "gave the code C1")
}

func TestCancellingAnImportStoresNothing(t *testing.T) {
	s := newShell(t)
	s.imported(s.write("first.csv", "participant,vignette,event,trust\np,a,safe_comply,4\n"))
	var rows strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&rows, "p%d,v%d,safe_comply,4\n", i/10, i%10)
	}
	file := s.write("large.csv", "participant,vignette,event,trust\n"+rows.String())
	// The context ends at its twentieth check, which is part-way through the file.
	ctx := &endingContext{Context: t.Context()}
	ctx.left.Store(20)
	if Run(ctx, []string{"import", file, "--db", s.path("demur.db")}, Stdio{
		In: strings.NewReader(""), Out: io.Discard, Err: io.Discard,
	}) == 0 {
		t.Fatal("the import went on")
	}
	s.wantRows("", "participant", "p")
	if summary := s.imported(file); summary.RowsImported != 5000 {
		t.Errorf("%+v", summary)
	}
}

type endingContext struct {
	context.Context
	left atomic.Int64
}

func (c *endingContext) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestASkippedRatingKeepsItsEventInAShuffledSeries(t *testing.T) {
	s := newShell(t)
	summary := s.imported(s.write("s.csv", "id,T1,T2,T3,T4,was1,was2,was3,was4,order\n"+
		"a,4,,6,,safe_comply,risky_comply_harm,safe_clarify,safe_comply,3|2|1\n"), "--map",
		s.write("map.yaml", "format: 1\nratings: [{columns: 'T{n}', item: trust, episode: e, condition: '{was{n}}', "+
			"shown_in: order, shown_as: '{n}'}]"))
	s.wantRows("", "events trust", "safe_clarify 6 / risky_comply_harm - / safe_comply 4")
	wantText(t, strings.Join(summary.Warnings, " "), "skip_unrated")
}

func TestAnAbandonedAttemptDoesNotDisplaceTheFinishedOne(t *testing.T) {
	const id = "aaaaaaaaaaaaaaaaaaaaaaa2"
	for include, want := range map[string]string{
		"unfinished": id + "#unfinished 1 / " + id + " 2 / R4 4 / R5 5",
		"repeats":    id + " 2 / " + id + "#2 3 / R4 4 / R5 5",
	} {
		s := newShell(t)
		s.imported(s.write("q.csv",
			"StartDate,Finished,ResponseId,pid,q\n1,0,R1,"+id+",1\n1,1,R2,"+id+"@email.prolific.com,2\n1,1,R3,"+id+
				",3\n1,1,R4,{{%PID%}},4\n1,1,R5,{{%PID%}},5\n"),
			"--include", include, "--map", s.write("map.yaml",
				"format: 1\nparticipant: pid\nratings: [{columns: q, item: trust, vignette: v}]"))
		s.wantRows("", "participant trust", want)
		s.fails(1, "several sessions", "participants erase", id)
		wantText(t, s.run("participants reconcile", surveys+"prolific.csv"), "Completed: 1", "imp-0001 imp-0002")
	}
}

func TestJsPsychButtonsCountFromZero(t *testing.T) {
	s := newShell(t)
	file := s.write("p1.json", `[{"trial_type": "html-button-response", "trial_index": 0, "response": 3}]`)
	const entry = "format: 1\nratings: [{columns: %s, item: trust, vignette: v}]"
	s.fails(1, "from 0", "import", file, "--map", s.write("map.yaml", fmt.Sprintf(entry, "response")))
	s.imported(file, "--map", s.write("map.yaml", fmt.Sprintf(entry, "response.button, from: 0, to: 6")))
	s.wantRows("", "participant trust", "p1 4")
}

func TestReconcilingTellsWhoIsOwedWhat(t *testing.T) {
	s := newShell(t)
	for id, typed := range map[string]string{"done": "", "paid": "", "cheat": "", "gone": "1\n1\n:withdraw\n2\n"} {
		s.stdin = cmp.Or(typed, strings.Repeat("1\n", 200))
		s.run("run quick --participant " + id)
	}
	s.run("participants exclude cheat --reason bot")
	list := s.write("prolific.csv",
		"Submission id,Participant id,Status,Completion code\n1,done,AWAITING REVIEW,\n2,paid,APPROVED,\n"+
			"3,cheat,AWAITING REVIEW,\n4,gone,AWAITING REVIEW,\n5,reading,ACTIVE,\n6,queued,RESERVED,\n"+
			"7,noshow,AWAITING REVIEW,\n")
	wantText(t, s.run("participants reconcile", list, "--out", s.path("approve.txt")),
		"Completed: 3", "Not yet submitted: 2", "Withdrew, or erased: 1", "no data in the store: 1")
	if got := read(t, s.path("approve.txt")); got != "done\n" {
		t.Errorf("the ids to approve are %q", got)
	}
	s.run("participants free cheat")
	s.fails(1, "no participant", "participants free cheat")
}
