package cli

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/sim/bridge"
)

var codeBlock = regexp.MustCompile("(?s)```(sh|text)\n(.*?)```")

var fileToSave = regexp.MustCompile("(?s)Save this as `([^`]+)`[^`]*```yaml\n(.*?)```")

// follow runs a page's blocks of commands. A block of text must be in the output of the commands before it.
func follow(t *testing.T, page string) (all string) {
	s, output := inFolder(t), ""
	s.stdin = strings.Repeat("1\n", 80)
	for _, file := range fileToSave.FindAllStringSubmatch(page, -1) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file[1]), 0o755),
			os.WriteFile(file[1], []byte(file[2]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == "text" {
			wantText(t, output, strings.Split(strings.TrimSpace(block[2]), "\n")...)
			continue
		}
		output = ""
		for line := range strings.Lines(block[2]) {
			command, _, _ := strings.Cut(line, "#")
			words, err := bridge.Words(strings.TrimSpace(command))
			if err != nil || words[0] != "demur" {
				t.Fatalf("%s: %v", line, err)
			}
			output += s.run("", words[1:]...)
		}
		all += output
	}
	return all
}

func TestTheTutorialRuns(t *testing.T) {
	thorough.Only(t)
	wantText(t, follow(t, read(t, "../../docs/tutorial.md")), "Stored as fit 1, from 1 participant", "Locked shape@1",
		"1 enrolled: 1 completed")
}

func TestTheWalkThroughOfAStudyRuns(t *testing.T) {
	opening, _, _ := strings.Cut(read(t, "../../docs/how-to/studies.md"), "\n## ")
	wantText(t, follow(t, opening), "no mistakes", "Wrote 144 rows", "Locked shape@1", "Your answers are saved",
		"checked the copy")
}

var (
	link       = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInASlug = regexp.MustCompile(`[^a-z0-9_ -]`)
)

// codeSpan may show how a link is written.
var codeSpan = regexp.MustCompile("`[^`\n]+`")

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	top, _ := filepath.Glob("../../docs/*.md")
	sorted, _ := filepath.Glob("../../docs/*/*.md")
	readme := read(t, "../../README.md")
	for _, page := range slices.Concat(top, sorted, []string{"../../README.md", "../../CHANGELOG.md"}) {
		name := strings.TrimPrefix(page, "../../")
		if strings.HasPrefix(name, "docs/") && !strings.Contains(readme, name) {
			t.Errorf("the README does not list %s", name)
		}
		for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(read(t, page), "code"), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if found[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(t, target), -1),
				func(h []string) bool {
					return strings.ReplaceAll(notInASlug.ReplaceAllString(strings.ToLower(h[1]), ""), " ",
						"-") == found[2]
				}) {
				t.Errorf("%s: %s has no heading %s", page, target, found[2])
			}
		}
	}
}

func TestHelpLeadsWithTheLoopAndNamesEveryCommand(t *testing.T) {
	s := newShell(t)
	first := s.run("--help")
	if loop := strings.Index(first, "demur replay"); loop < 0 || loop > strings.Index(first, "import") {
		t.Error(first)
	}
	for _, cmd := range new(app).rootCommand().Commands() {
		if cmd.GroupID != "" {
			wantText(t, first, cmd.Name())
			wantText(t, s.run("help", strings.ToLower(cmd.GroupID)), "  "+cmd.Name()+": ", "demur "+cmd.Name())
		}
	}
	wantText(t, s.run("completion bash"), "__complete")
}

func TestANewcomersGuessesLeadSomewhere(t *testing.T) {
	s := inFolder(t)
	s.run("init shape")
	s.run("pilot shape --participants 4 --seed 1")
	wantText(t, s.run("participants status --source simulated"), "shape:", "4 enrolled")
	s.fails(exitUsage, "give --study shape", "report shape --out r.html")
	var r struct {
		Ratings []struct{ N, Mean float64 }
		Levels  map[string][]struct{ N, Mean float64 }
	}
	s.json(&r, "results --source simulated --by robot")
	if all, a, b := r.Ratings[0], r.Levels["humanoid"][0], r.Levels["wheeled"][0]; a.N+b.N != all.N ||
		a.N*a.Mean+b.N*b.Mean != all.N*all.Mean {
		t.Errorf("%+v and %+v do not make %+v", a, b, all)
	}
	s.run("simulate --policy risk-refusal --seed 1")
	wantText(t, s.run("replay --sort end_trust --where", "fall > 0 and end_trust <= 1"), "risk-refusal")
	wantText(t, s.run("replay --at 1 --action constructive --futures 2"), "_refuse_constructive")
}

func TestTheWalkThroughOfOwnResponsesRuns(t *testing.T) {
	thorough.Only(t)
	page, _, _ := strings.Cut(read(t, "../../docs/how-to/own-design.md"), "\n## Outcomes")
	output := follow(t, page)
	wantText(t, output, "no mistakes", "For 80% power", "Stored as fit 1", "cites_rule", "mean_approval")
	// An interval such as 30.1 to 72.4 is not the scale from 1 to 7.
	foreign := regexp.MustCompile(`trust|valence|arousal|blame|empathic|comply|clarify|[^\d.]1 to 7\b`)
	if word := foreign.FindString(output); word != "" {
		t.Errorf("the output speaks of %s:\n%s", word, output)
	}
}
