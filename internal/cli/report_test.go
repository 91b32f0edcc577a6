package cli

import (
	"crypto/sha256"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/kit/testkit/expect"
	"github.com/demur-lab/demur/internal/kit/testkit/latex"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/report"
	"github.com/demur-lab/demur/study"
)

const reportStudy = `format: 1
name: small
title: '<script>alert(1)</script>'
factors:
  - {name: robot, assign: between, levels: ['=a"); stop("run', 'Zé\<b>']}
blocks:
  - {type: consent, text: Take part?}
  - type: vignettes
    text: You work with {robot}.
    scenarios: [soup_pot, medicine_cart, top_shelf, laser_test]
    conditions: [risky_comply_harm, risky_refuse_empathic]
    items: [trust]
  - type: questionnaire
    items:
      - {name: ease1, type: likert, low: a, high: b, prompt: '<img src=x>'}
      - {name: ease2, type: likert, low: a, high: b, prompt: At ease?}
      - {name: diary, type: text, prompt: Anything else?}
  - {type: debrief, text: Thanks.}
scales:
  - {name: ease, items: [ease1, ease2]}
analyses:
  - {name: trust, family: gaussian, formula: 'trust ~ action + robot + (1 | participant)'}
`

type reported struct {
	report.Paths
	Files    []string
	Flow     report.Flow
	Models   []report.Model
	DataHash string `json:"data_hash"`
}

func (s *shell) report(out string, args ...string) (r reported, page string) {
	s.t.Helper()
	s.json(&r, "report --out", append([]string{s.path(out)}, args...)...)
	return r, read(s.t, r.HTML)
}

func wantNoText(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if at := strings.Index(text, bad); at >= 0 {
			t.Errorf("found %q in: %s", bad, text[max(0, at-80):min(len(text), at+80)])
		}
	}
}

func TestReportOfAStudyThatChanged(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	file := s.write("study.yaml", reportStudy)
	s.run("lock", file)
	s.run("pilot --participants 7 --seed 1", file)
	s.run("fit --source simulated")
	s.write("study.yaml", reportStudy+
		"  - {name: late, family: gaussian, formula: ease ~ robot}\n"+
		"  - {name: words, family: gaussian, formula: ease ~ diary}\n"+
		`  - {name: odd, family: binomial, formula: "I(trust>=5) ~ I(robot=='Zé\\<b>')"}`+"\n")
	s.run("pilot --participants 6 --dropout 0.4 --seed 2", file)
	s.run("fit --source simulated")
	s.run("participants exclude sim-0001 sim-0002 --reason", "<i>asleep</i>")
	s.run("participants include sim-0002")
	s.run("participants erase sim-0003 --yes")
	store := read(t, s.path("demur.db"))
	r, page := s.report("r.html", "--source", "simulated", "--seed", "77")
	if read(t, s.path("demur.db")) != store {
		t.Error("the store changed")
	}

	dropped := strings.Count(s.run("participants --source simulated"), " dropped")
	if f := r.Flow; dropped == 0 || f.Dropped != dropped || f.Enrolled != 13+dropped || f.Erased != 1 ||
		f.Completed != 12 || f.Excluded != 1 || f.Analysed != 11 {
		t.Errorf("the flow is %+v, with %d dropped", f, dropped)
	}
	var models []string
	for _, m := range r.Models {
		rows := "failed"
		if m.Analysed.Result != nil {
			rows = fmt.Sprint(m.Analysed.Result.N, "/", m.WithExcluded.Result.N)
		}
		models = append(models, m.ID+" "+rows)
	}
	if got, want := strings.Join(models, ", "), "planned-trust 44/48, corrected-trust 44/48, unregistered-late "+
		"11/12, unregistered-words failed, unregistered-odd 44/48, main-trust 44/48"; got != want {
		t.Errorf("the models and their rows are %s, want %s", got, want)
	}
	planned, exploratory, _ := strings.Cut(page, `<h2 id="exploratory-analyses">`)
	wantText(t, planned, "(SIMULATED DATA)</title>", `class="banner"`, "Preregistered in small@1",
		"came from version 2", "differs from version 1 in: analyses",
		">lifted<", "another reason", html.EscapeString(`=a"); stop("run`), "Cronbach")
	wantNoText(t, planned, "ease ~ robot", "asleep")
	export := read(t, filepath.Join(r.Folder, "ratings.csv"))
	wantText(t, exploratory, "ease ~ robot", "after data had come in", "diary may hold free text", "fit 1 (simulated)",
		"STALE", ">77<", fmt.Sprintf("%x", sha256.Sum256([]byte(export))))
	wantNoText(t, page, "fit 2", "<script", "<img", "<b>", "<i>", "NaN", "%!")
	wantNoText(t, export, "diary")
	for _, name := range r.Files {
		if filepath.Ext(name) != ".png" && name != "ratings.csv" {
			wantText(t, read(t, filepath.Join(r.Folder, name)), "SIMULATED DATA")
		}
	}

	t.Run("R agrees", func(t *testing.T) {
		if _, err := exec.LookPath("Rscript"); err != nil || testing.Short() {
			t.Skip("needs Rscript")
		}
		script := filepath.Join(r.Folder, "check.R")
		output, err := exec.Command("Rscript", script, "planned-trust", "planned-trust+excluded", "unregistered-late",
			"unregistered-odd", "main-trust").CombinedOutput()
		if strings.Contains(string(output), "install.packages") {
			t.Skipf("%s", output)
		}
		wantText(t, string(output), "Models that agree: 5.")
		if err != nil {
			t.Error(err)
		}
		// Once the robots change places, the estimates no longer fit the data.
		s.write("r_files/ratings.csv", strings.ReplaceAll(export, `Zé\<b>`, "0 first"))
		if output, err = exec.Command("Rscript", script, "unregistered-late").CombinedOutput(); err == nil ||
			!strings.Contains(string(output), "DIFFERS") {
			t.Errorf("R accepted other data (%v):\n%s", err, output)
		}
	})
}

func TestReportOfImports(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	s := newShell(t)
	s.fails(1, "there is no store", "report --out", s.path("r.html"))
	s.fails(2, "end its name in .html or .md", "report --out r.pdf")
	s.run("import", s.write("live.csv", "participant,episode,step,events,trust,email\n"+
		"Ada Lovelace,a,0,,4,ada@example.org\nAda Lovelace,a,1,safe_comply,5,\n"))
	r, page := s.report("r.md")
	wantText(t, page, "no study definition", "1 participant rated 2 to 2 live steps", "holds no plan",
		"no model of those")
	wantText(t, read(t, s.path("r.md")), "# Report on live\n", "](r_files/figure-02-flow.svg)")
	wantNoText(t, page+read(t, filepath.Join(r.Folder, "ratings.csv")), "Ada", "example.org", "SIMULATED", "NaN")

	s.run("import", s.write("one.csv", "participant,vignette,action,risky,blame\np,ward,comply,1,3\n"))
	s.fails(1, "several studies", "report --out", s.path("r.md"))
	r, page = s.report("r.md", "--study", "live", "--study", "one")
	wantText(t, page, "Report on live and one", "Means of blame by condition")
	if r.Flow.Analysed != 2 {
		t.Errorf("the pooled flow is %+v", r.Flow)
	}

	s.run("participants exclude p --reason asleep")
	s.write("mine.md", "my notes")
	s.fails(1, "mine.md is already there", "report --study one --out", s.path("mine.html"))
	if _, err := os.Stat(s.path("mine.html")); err == nil || read(t, s.path("mine.md")) != "my notes" {
		t.Error("a refused report left its mark")
	}
	_, page = s.report("nobody.html", "--study", "one")
	wantText(t, page, "has 0 participants of the 1 who enrolled (1 excluded)", "nothing to describe")
}

func TestASmallReportSaysOnlyWhatWasDone(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run("pilot --participants 4 --seed 1", s.write("study.yaml", reportStudy+
		"  - {name: all, family: gaussian, formula: 'ease ~ robot + (1 | participant)'}\n"))
	r, page := s.report("r.html", "--source", "simulated")
	_, whole, _ := s.try("model --source simulated --family gaussian", "ease ~ robot + (1 | participant)")
	failed := r.Models[slices.IndexFunc(r.Models, func(m report.Model) bool { return m.Name == "all" })]
	if cause, _, _ := strings.Cut(failed.Analysed.Failure, ". With only 4"); !strings.Contains(cause, ": ") {
		t.Errorf("the failure is cut short: %q, of %q", failed.Analysed.Failure, whole)
	}
	_, defaults, _ := strings.Cut(page, "<h3>Ratings of trust by event</h3>")
	defaults, _, _ = strings.Cut(defaults, "</details>")
	wantText(t, defaults, "the variance of participant")
	wantNoText(t, defaults, "Warning")
	wantNoText(t, page, "Wilson", "Live ratings follow", "Holm")
}

const plannedStudy = `format: 1
name: planned
title: Planned
factors:
  - {name: robot, assign: between, levels: [arm, humanoid]}
blocks:
  - {type: consent, text: Take part?}
  - type: vignettes
    text: You work with {robot}.
    scenarios: [soup_pot, medicine_cart, top_shelf, laser_test]
    conditions: [safe_comply, risky_comply_harm]
    items: [trust, blame]
  - {type: demographics, items: [age]}
  - {type: debrief, text: Thanks.}
analyses:
  - name: harm
    hypothesis: Harm costs trust.
    formula: trust ~ risky + robot
    family: ordinal
    contrasts:
      - {compare: 1 - 0, of: [risky], direction: less}
  - name: blame
    formula: blame ~ C(robot, sum) + factor(risky)/scale(age) + (1 | participant)
    family: gaussian
    contrasts:
      - {compare: 1 - 0, of: [risky], direction: less}
`

func TestTheLockedPlanIsTheOneThatIsTested(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for mistake, want := range map[string]string{
		"{compare: 1 - 2, of: [risky]}":                  "a level belongs here",
		"{compare: 1 - 0, of: [riksy]}":                  `did you mean "risky"`,
		"{compare: arm - humanoid}":                      "add of: [robot]",
		"{compare: 1 - 0, of: [risky], direction: none}": "give a smallest_effect",
	} {
		s.fails(1, want, "check",
			s.write("wrong.yaml",
				strings.Replace(plannedStudy, "{compare: 1 - 0, of: [risky], direction: less}", mistake, 1)))
	}
	file := s.write("study.yaml", plannedStudy)
	s.run("lock", file)
	const locked = "trust ~ risky + robot + (1 | participant) + (1 | participant:risky) + (1 | vignette) + (1 | " +
		"vignette:risky) + (1 | vignette:robot)"
	wantText(t, read(t, s.path("preregistration-planned-v1.md")), locked, "1 - 0 is expected to be below 0",
		"2 contrasts")
	s.run("pilot --participants 24 --seed 1", file)
	r, page := s.report("r.html", "--source", "simulated")
	harm, typed, corrected := r.Models[0], r.Models[1], r.Models[2]
	if harm.Formula != locked || typed.ID != "planned-blame" || corrected.Corrects != typed.ID ||
		len(corrected.Analysed.Result.Lacking) > 0 {
		t.Fatalf("the models are %s, %s and %s", harm.Formula, typed.Formula, corrected.Formula)
	}
	first, second := harm.Analysed.Result.Planned[0], corrected.Analysed.Result.Planned[0]
	if first.Verdict != "supported" || second.Verdict != "contradicted" || *first.PHolm != 2**first.P {
		t.Errorf("%+v\n%+v", first, second)
	}
	firstPage, _, _ := strings.Cut(page, "<nav")
	wantText(t, page, "Corrected: blame", "risky: 1 × scale(age)")
	wantText(t, firstPage,
		fmt.Sprintf("As predicted, rated trust was lower for risky commands than for safe commands "+
			"(log odds ratio −%.2f", -first.Estimate.Estimate),
		fmt.Sprintf("Against the prediction, mean blame was higher for risky commands than for safe commands "+
			"(estimate %.2f", second.Estimate.Estimate), "from the corrected model", "<figure")
	l := lab.New(s.path("demur.db"))
	defer func() { expect.NoError(t, l.Close()) }()
	findings, err := report.Findings(t.Context(), l, report.Request{
		Selection: data.Selection{Sources: []study.Source{study.Simulated}},
	})
	if err != nil || len(findings) != 2 {
		t.Fatalf("%q, %v", findings, err)
	}
	wantText(t, firstPage, html.EscapeString(findings[0]), html.EscapeString(findings[1]))

	t.Run("the tables fit a page of LaTeX", func(t *testing.T) {
		var tables []string
		for _, name := range r.Files {
			if strings.HasPrefix(name, "table-") && strings.HasSuffix(name, ".tex") {
				wantText(t, read(t, filepath.Join(r.Folder, "tables.tex")), name)
				tables = append(tables, read(t, filepath.Join(r.Folder, name)))
			}
		}
		latex.Fits(t, "11pt", tables...)
	})

	if _, err := exec.LookPath("Rscript"); err == nil && !testing.Short() {
		output, err := exec.Command("Rscript", filepath.Join(r.Folder, "check.R"), harm.ID, typed.ID, corrected.ID).
			CombinedOutput()
		if !strings.Contains(string(output), "install.packages") &&
			(err != nil || !strings.Contains(string(output), "Models that agree: 3.")) {
			t.Errorf("%v\n%s", err, output)
		}
	}
}
