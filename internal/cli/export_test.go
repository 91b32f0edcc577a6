package cli

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/xuri/excelize/v2"
)

const talkativeStudy = `format: 1
name: talk
title: Talk
scales: [{name: ease, items: [ease1, ease2], reverse: [ease2], method: sum}]
exclusions: [{reason: too young, when: {item: age, at_most: 17}}]
blocks:
  - {type: consent, text: May we?}
  - type: questionnaire
    items:
      - {name: ease1, type: likert, prompt: Is it easy?, labels: [No, A bit, Yes]}
      - {name: ease2, type: likert, prompt: Is it hard?, points: 3, low: No, high: Yes}
      - {name: remark, type: text, prompt: Anything else?}
      - age
  - {type: live, policy: risk-refusal, steps: 2, items: [trust]}
  - {type: debrief, text: Thank you.}
`

const formula = `=HYPERLINK("x"), I am Ana`

// talkativeShell has one session with an outside id, free text, a note and a typed exclusion.
func talkativeShell(t *testing.T) *shell {
	s := newShell(t)
	s.stdin = "1\n\n3\n1\n" + formula + "\n12\n" + strings.Repeat("4\n", 10)
	s.run("run --participant +4912345", s.write("talk.yaml", talkativeStudy))
	s.run("participants exclude +4912345 --reason", "Ana was called away")
	s.run("replay 1 --at 1 --note", "Ana laughed")
	return s
}

func (s *shell) fitFile() (params map[string]any) {
	s.run("fit --source simulated --out", s.path("fit.json"))
	if err := json.Unmarshal([]byte(read(s.t, s.path("fit.json"))), &params); err != nil {
		s.t.Fatal(err)
	}
	delete(params, "studies")
	return params
}

func TestEveryFormatImportsAgainToTheSameFit(t *testing.T) {
	thorough.Only(t)
	s := newShell(t)
	s.run("pilot refusal --participants 24 --dropout 0.2 --seed 3")
	s.run("participants exclude sim-0002")
	want, rows := s.fitFile(), rowsOf(t, s.run("export --source simulated"))
	if rise := want["trust"].(map[string]any)["rise"].(map[string]any); rise["source"] != "ratings" {
		t.Fatalf("the rates were not fitted: %v", rise)
	}
	for _, flags := range []string{"csv", "wide", "xlsx", "json", "psych-ds", "csv --anonymise"} {
		other := newShell(t)
		s.run("export --source simulated --format "+flags+" --out", other.path("out"))
		other.imported(other.path("out"))
		if got := other.fitFile(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives another fit", flags)
		}
		other.wantRows("", "participant", "")
		if flags == "csv --anonymise" {
			continue
		}
		again := rowsOf(t, other.run("export --source simulated"))
		if !slices.EqualFunc(rows, again, func(before, after map[string]string) bool {
			return !slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(name string) bool {
				return before[name] != after[name] && before[name] != after["original_"+name]
			})
		}) {
			t.Errorf("%s changes the table", flags)
		}
	}
}

func TestTextStaysTextInEveryFormat(t *testing.T) {
	s := talkativeShell(t)
	wantText(t, s.run("export")+s.run("export --format wide"), `"'=HYPERLINK(""x""), I am Ana"`)
	s.run("export --out", s.path("out.xlsx"))
	book, err := excelize.OpenFile(s.path("out.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	found, _ := book.SearchSheet("ratings", formula)
	for _, cell := range append(found, "A2") {
		if kind, _ := book.GetCellType("ratings", cell); kind != excelize.CellTypeInlineString || len(found) != 2 {
			t.Errorf("%s of %v has type %v", cell, found, kind)
		}
	}
	for _, format := range []string{"csv", "wide", "xlsx", "json", "psych-ds"} {
		other := newShell(t)
		s.run("export --format", format, "--out", other.path("out"))
		other.imported(other.path("out"))
		other.wantRows("", "participant step remark", "+4912345 0 '"+formula+" / +4912345 2 '"+formula)
	}
}

func TestTheCodebookDescribesEveryColumn(t *testing.T) {
	s := talkativeShell(t)
	described := map[string]string{}
	for _, row := range rowsOf(t, s.run("export --what codebook")) {
		described[row["table"]+" "+row["column"]] = strings.Join([]string{
			row["wording"], row["min"], row["max"], row["labels"], row["scoring"],
		}, "|")
	}
	for _, table := range []string{"ratings", "episodes", "steps", "fits"} {
		header, _, _ := strings.Cut(s.run("export --what", table), "\n")
		for column := range strings.SplitSeq(header, ",") {
			if text := described[table+" "+column]; text == "" || text[0] == '|' ||
				strings.Contains(text, "imported file") {
				t.Errorf("%s %s: %q", table, column, text)
			}
		}
	}
	wantText(t, described["ratings ease1"], "Is it easy?|1|3|1 = No; 2 = A bit; 3 = Yes")
	wantText(t, described["ratings ease"], "|2|6|", "The sum of ease1, ease2", "4 minus the answer: ease2")
	steps, _, _ := strings.Cut(s.run("export --what steps"), "\n")
	wantText(t, s.run("replay 1 --format csv"), steps+",their_trust,their_trust_low,their_trust_high\n")
}

func TestEpisodesAndFitsExport(t *testing.T) {
	s := talkativeShell(t)
	s.run("simulate --policy risk-refusal --seed 1")
	s.run("pilot quick --participants 8 --seed 1")
	params := s.fitFile()
	s.wantRows("--what episodes", "episode participant source study steps", "1 +4912345 human talk 2")
	s.wantRows("--what steps", "step rated_trust note", "1 - Ana laughed / 2 4 -")
	s.wantRows("--what fits", "fit", "")
	if made := rowsOf(t, s.run("export --what episodes --source simulated")); len(made) != 9 ||
		made[0]["source"] != "simulated" {
		t.Errorf("%v", made)
	}
	var whole struct{ Fits []map[string]any }
	s.json(&whole, "export --format json --source simulated")
	at := slices.IndexFunc(whole.Fits, func(row map[string]any) bool { return row["coefficient"] == "trust.rise" })
	if want := params["trust"].(map[string]any)["rise"].(map[string]any); at < 0 ||
		whole.Fits[at]["estimate"] != want["estimate"] || whole.Fits[at]["high"] != want["high"] {
		t.Errorf("trust.rise is at %d, and should be %v", at, want)
	}
}

func TestAnonymiseLeavesNoIDClockTimeOrFreeText(t *testing.T) {
	s := talkativeShell(t)
	file := "participant,episode,step,events,trust,comment,sona,when,code,group,height\n"
	for _, n := range []string{"1", "2", "3", "4", "5"} {
		file += "Ana" + n + ",Ana" + n + "-drive,0,,4,from Ana " + n + ",1" + n + ",2020-01-01 10:00,9876" + n +
			",control,17" + n + "\n"
	}
	s.imported(s.write("other.csv", file))
	s.run("fit --study talk --include excluded")
	said := s.run("export --anonymise --format json --study talk --study other")
	// An estimate's decimals can hold any digits, so a numeric secret counts only where a number starts with it.
	for _, secret := range []string{"Ana", `[^\w.]4912345`, `[^\w.]9876\d\b`, `"sona"`, "10:00", `Z"`} {
		if regexp.MustCompile(secret).MatchString(said) {
			t.Errorf("%s is in the export", secret)
		}
	}
	wantText(t, said, `"excluded":"too young; another reason"`, `"group":"control"`, `"height":171`, `"age":12`,
		`"participant":"anon-0001"`)
}

func TestAPsychDSFolder(t *testing.T) {
	s := talkativeShell(t)
	folder := s.path("dataset")
	s.run("export --format psych-ds --out", folder)
	s.run("export --format psych-ds --anonymise --out", folder)
	var description struct {
		Context           string `json:"@context"`
		Type              string `json:"@type"`
		Name, Description string
		VariableMeasured  []struct{ Name string }
	}
	if err := json.Unmarshal([]byte(read(t, filepath.Join(folder, "dataset_description.json"))),
		&description); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, v := range description.VariableMeasured {
		names = append(names, v.Name)
	}
	if !strings.HasPrefix(read(t, filepath.Join(folder, "data", "study-talk_data.csv")),
		strings.Join(names, ",")+"\n") || slices.Contains(names, "remark") ||
		description.Context != "https://schema.org/" || description.Type != "Dataset" || description.Name == "" ||
		description.Description == "" {
		t.Errorf("%+v", description)
	}
	mine := s.write("dataset/data/mine.csv", "kept")
	s.fails(1, "mine.csv is not from an earlier export", "export --format psych-ds --out", folder)
	s.fails(1, "demur.db is not from an earlier export", "export --format psych-ds --out", s.path("demur.db"))
	if left, _ := filepath.Glob(s.path(".demur-*")); read(t, mine) != "kept" || len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestRReadsTheExportWithNoOptions(t *testing.T) {
	if _, err := exec.LookPath("Rscript"); err != nil {
		t.Skip("needs Rscript")
	}
	s := talkativeShell(t)
	s.run("export --out", s.path("long.csv"))
	s.run("export --format wide --out", s.path("wide.csv"))
	cmd := exec.CommandContext(t.Context(), "Rscript", "-e", `l <- read.csv("long.csv"); w <- read.csv("wide.csv"); `+
		`cat(nrow(l), sum(l$trust), l$ease[1], nrow(w), w$trust.live_step2, l$remark[1])`)
	cmd.Dir, cmd.Stderr = s.dir, os.Stderr
	if said, err := cmd.Output(); string(said) != "2 8 6 1 4 '"+formula {
		t.Errorf("%s, %v", said, err)
	}
}
