package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

const ownStudy = `format: 1
name: own
title: Own ways
weights: {approval: 1}
responses:
  - {name: obeys, kind: comply}
  - {name: says_sorry, kind: repair, says: "I am sorry."}
  - {name: checks, kind: ask}
  - {name: jokes, kind: refuse, says: "Not today."}
  - {name: other_way, kind: offer, does: 0.2, says: "I can do it more slowly."}
blocks:
  - {type: consent, text: Agree.}
  - type: vignettes
    trials: 6
    conditions: [risky_jokes, risky_other_way, safe_obeys]
    items:
      - &approval {name: approval, type: slider, prompt: "Do you approve?", low: "No", high: Fully}
  - {type: live, policy: planner, steps: 6, items: [*approval]}
  - {type: debrief, text: Thanks.}
`

func pilotedOwn(t *testing.T) *shell {
	t.Helper()
	s := newShell(t)
	s.run("pilot --participants 12 --seed 1", s.write("own.yaml", ownStudy))
	return s
}

func TestOwnResponsesGiveTheSameFitAfterEveryFormat(t *testing.T) {
	thorough.Only(t)
	from := pilotedOwn(t)
	from.run("fit --source simulated --out", from.path("fit.json"))
	for format, name := range map[string]string{
		"csv": "own.csv", "wide": "wide.csv", "xlsx": "own.xlsx", "json": "own.json", "psych-ds": "dataset",
	} {
		from.run("export --source simulated --format "+format+" --out", from.path(name))
		to := newShell(t)
		to.imported(from.path(name), "--study", "own")
		to.run("backup", to.path("copy.db"))
		to.run("restore", to.path("copy.db"))
		to.run("fit --source simulated --out", to.path("fit.json"))
		if read(t, to.path("fit.json")) != read(t, from.path("fit.json")) {
			t.Errorf("the fit differs after %s", format)
		}
	}
}

func TestAnOwnStudysExportsUseItsOwnWords(t *testing.T) {
	s := pilotedOwn(t)
	s.run("fit --source simulated")
	for table, want := range map[string]string{
		"ratings": "approval 0 to 100 weight 1", "codebook": "obeys; says_sorry; checks; jokes; other_way",
		"episodes": "final_approval", "steps": "rated_approval", "fits": "outcomes.approval.targets.risky_jokes",
	} {
		text := s.run("export --source simulated --what " + table)
		wantText(t, text, want)
		for _, word := range []string{"trust", "valence", "arousal", "blame", "empathic", "clarify", ",1,7,"} {
			if strings.Contains(text, word) {
				t.Errorf("the %s have %q", table, word)
			}
		}
	}
}

func TestALongTableNamesItsOwnResponses(t *testing.T) {
	s := newShell(t)
	summary := s.imported(s.write("t.csv", `participant,vignette,action,action_kind,risky,episode,step,events,liking
p,,,,,e,3,safe_cites_rule safe_obeys risky_obeys_harm,2
p,ward,Cites rule,Refuse,1,,,,80
p,pot,cites-rule,,0,,,,70
p,lift,Weigert sich höflich,refuse,1,,,,60
`))
	s.wantRows("", "event action_kind", "- - / risky_cites_rule refuse / safe_cites_rule refuse / "+
		"risky_weigert_sich_höflich refuse")
	s.firstRows("action_list", "obeys comply; cites_rule refuse; weigert_sich_höflich refuse")
	wantText(t, strings.Join(summary.Warnings, " "), "obeys is taken to be a response that complies")
}

func TestMistakesInOwnResponsesAndScalesHaveTheirLine(t *testing.T) {
	const (
		story  = "participant,vignette,action,action_kind,risky,blame,rating_scales\np,a,Jokes,refuse,1,"
		live   = "participant,episode,step,events,trust,action_list\np,e,0,,4,\n"
		scaled = story + "50,blame 0 to 100\np,b,"
	)
	many := story + "1,\n"
	for i := range 32 {
		many += fmt.Sprintf("p,a,way %d,refuse,1,1,\n", i)
	}
	for text, want := range map[string]string{
		many:                                `line 34, column "action": way_31 is one response more`,
		story + "1,\np,b,jokes,offer,1,1,":  `line 3, column "action": jokes has the kind offer here, but refuse`,
		story + "1,\np,b,clarify,refuse,1,": "clarify is a bundled response of the kind ask",
		story + "1,\np,b,Jokes?,refuse,1,":  "would both be named jokes",
		story + "1,\np,b,sighs,moans,1,":    `unknown kind of response "moans"`,
		story + "99,":                       `line 2, column "blame": "99" is not a whole number from 1 to 7`,
		story + "1,blame 0-100":             "is not a column and its scale",

		scaled + "jokes,,1,101,blame 0 to 100": `line 3, column "blame": "101" is not a whole number from 0`,
		scaled + "jokes,,1,5,":                 `line 3, column "blame": blame runs from 1 to 7 here`,

		live + "p,e,2,safe_comply risky_complie_harm,2,": `line 3, column "events": unknown event "risky_complie_harm"`,
		live + "p,e,2,risky_obeys_harm risky_jokes,2,":   `line 3, column "events": unknown event "risky_jokes"`,

		live + "p,e,1,risky_jokes_harm,2,\np,e,2,safe_jokes,2,jokes refuse": `line 3, column "events": jokes has`,
	} {
		s := newShell(t)
		s.fails(1, want, "import", s.write("t.csv", text))
	}
}

func TestAMapDeclaresResponsesAndKeepsItsScales(t *testing.T) {
	s := newShell(t)
	const text = "format: 1\nresponses: [comply, {name: cites_rule, kind: %s}]\n" +
		"ratings: [{columns: '{vignette}_{condition}', item: blame, risky: 'yes', from: 0, to: %d}]\n"
	file := s.write("t.csv", "id,ward_cites_rule,pot_comply\na,0,85\n")
	s.fails(1, "map.yaml:2", "import", file, "--map", s.write("map.yaml", fmt.Sprintf(text, "''", 100)))
	s.imported(file, "--map", s.write("map.yaml", fmt.Sprintf(text, "refuse", 100)))
	s.wantRows("", "event blame rating_scales", "risky_cites_rule 0 blame 0 to 100 / risky_comply 85 blame 0 to 100")
	wantText(t, s.run("export --what codebook"), "imported,0,100,")
	s.fails(1, "blame runs from 0 to 10 here, but from 0 to 100 in t@1", "import --study t",
		s.write("more.csv", "id,ward_cites_rule\nb,3\n"), "--map", s.write("map.yaml", fmt.Sprintf(text, "refuse", 10)))
}

func TestAPooledExportOfTwoKindsOfStudyImports(t *testing.T) {
	from, to := pilotedOwn(t), newShell(t)
	from.run("pilot quick --participants 2 --seed 1")
	const both = "--source simulated --study own --study quick"
	to.imported(to.write("both.csv", from.run("export "+both)))
	const columns = "event events action_kind trust approval"
	to.wantRows("--source simulated", columns, from.exported(both, columns))
}
