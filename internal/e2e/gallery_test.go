//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

var galleryFolder = flag.String("gallery", "",
	"save a picture of every screen in this folder, on a light and a dark background")

// gallery visits screens, each of which must offer its keys on the last line.
type gallery struct {
	*terminal
	sh     *shell
	window size
	look   string
	taken  int
	// meanings holds what each key has been offered for.
	meanings map[string]string
}

func (g *gallery) open(line string) *gallery {
	g.terminal = g.sh.openAt(g.window, line)
	return g
}

func (g *gallery) visit(name, keys string, phrases ...string) *gallery {
	g.t.Helper()
	screen := g.press(keys).see(phrases...)
	if !strings.Contains(screen.lastLine(), " · ") {
		g.t.Errorf("%s offers no keys on its last line:\n%s", name, screen.text)
	}
	g.checkMeanings(name, screen)
	if goldensHold && g.window == (size{80, 24}) && g.look == "plain" {
		g.awaitGolden(name)
	}
	if found := colour.FindString(g.output()); g.look == "plain" && found != "" {
		g.t.Errorf("%s has the colour %q under NO_COLOR", name, found)
	}
	if *galleryFolder != "" {
		g.awaitStillness(name)
		for shade, background := range map[string]string{"dark": dark, "light": light} {
			must(g.t, os.WriteFile(filepath.Join(*galleryFolder,
				fmt.Sprintf("%s-%s-%s-%02d-%s.svg", g.window, g.look, shade, g.taken, name)),
				[]byte(g.picture(background)), 0o644))
		}
	}
	g.taken++
	return g
}

var letterOnOffer = regexp.MustCompile(`^ ?([A-Za-z!]) (.+?) *$`)

// checkMeanings holds each letter to one label on all of the researcher's screens.
func (g *gallery) checkMeanings(name string, screen frame) {
	g.t.Helper()
	for offer := range strings.SplitSeq(screen.lastLine(), " · ") {
		if found := letterOnOffer.FindStringSubmatch(offer); found != nil && g.meanings != nil {
			if earlier, seen := g.meanings[found[1]]; seen && earlier != found[2] {
				g.t.Errorf("%s offers %q, and elsewhere that key is %q", name, offer, earlier)
			}
			g.meanings[found[1]] = found[2]
		}
	}
}

// awaitGolden waits until the screen equals its golden file, since parts of a screen arrive late.
func (g *gallery) awaitGolden(name string) {
	g.t.Helper()
	path := filepath.Join("testdata", "screens", name+".golden")
	if *update {
		g.awaitStillness(name)
		checkGolden(g.t, path, steady(name, g.screen()))
		return
	}
	want, err := os.ReadFile(path)
	must(g.t, err)
	g.await(fmt.Sprintf("the screen in %s, which -update rewrites:\n%s", path, want), func(f frame) bool {
		return steady(name, f) == string(want)
	})
}

// awaitStillness stands in for a golden file, while that or a picture is being written.
func (g *gallery) awaitStillness(name string) {
	g.t.Helper()
	for start := time.Now(); time.Since(start) < patience; {
		before := steady(name, g.screen())
		time.Sleep(500 * time.Millisecond)
		if steady(name, g.screen()) == before {
			return
		}
	}
	g.t.Fatalf("%s keeps changing:\n%s", name, g.screen().text)
}

// What a trained robot does depends on the processor's kernels, and so does its place in a ranking.
var (
	trainedRow   = regexp.MustCompile(`(?m)^[│ ▸]+ppo .*\n([│ ]+published .*\n)?`)
	trainedRates = regexp.MustCompile(`([█░]+ \d\.\d\d)`)
	trainedSteps = regexp.MustCompile(`(?s)(Episode 1 of.*)`)
)

// steady returns a screen's text without what differs between runs or machines.
func steady(name string, f frame) string {
	text := f.text
	switch name {
	case "bench":
		text = trainedRow.ReplaceAllString(text, "")
	case "dials":
		text = hide(hide(text, trainedRates), trainedSteps)
	case "training", "lock":
		text = strings.Join([]string{f.line(0), f.line(1), "<varies>", f.lastLine()}, "\n")
	}
	return scrub(text) + "\n"
}

func (g *gallery) participants() {
	g.open("run three_roles --seed 1")
	g.visit("consent", "", consentPage).visit("menu", escape, "Paused").kill()
	for _, block := range [][3]string{
		{
			"command", "role: command, policy: risk-refusal, items: [{name: trust, at_end: true}]", "1-3",
		}, {"robot", "role: robot", "1-7"}, {
			"judge", "pressure: flooding, policy: always-empathic", "Wholly understood",
		},
	} {
		study := "format: 1\nname: " + block[0] + "\ntitle: A study\nblocks:\n  - {type: consent, text: Agree?}\n" +
			"  - {type: live, " + block[1] + "}\n  - {type: debrief, text: End.}\n"
		must(g.t, os.WriteFile(g.sh.path("live.yaml"), []byte(study), 0o644))
		g.open("run live.yaml --seed 1").see(consentPage)
		g.press("1" + enter).see("enter next")
		g.visit(block[0], enter, block[2]).kill()
	}
	p := newParticipant(g.open("run quick --seed 1").terminal, 1)
	for _, page := range [][2]string{
		{"instructions", "enter next"}, {"story", ratingPage}, {"live", "Step 3 of"}, {"debrief", lastPage},
	} {
		p.goOnUntil(page[1])
		g.visit(page[0], "")
	}
	g.press(enter).exitsCleanly()
}

func (g *gallery) loop() {
	g.open("--db example.db --seed 1").visit("welcome", "", home, emptyHome)
	g.press("x").see("[Decide]", "1 of 2")
	g.visit("decide", right, "2 of 2", "safe jobs done").visit("evidence", "v", "All that the answer rests on")
	g.visit("home", "1", home, "✓ Decide").visit("help", "?", "any other key").press(" ").see("Studies", "? help")
	g.visit("finder", ":study", "Find an action", ": study").press(escape).see("Studies", "? help")
	g.visit("design", "2", "[Design]", "No mistakes").visit("pages", "v", "[Pages]", "What a participant sees")
	g.visit("preview", enter, "Preview of").press(escape).see("[Pages]", "? help")
	g.visit("size", "z", "The outcome").press(escape).see("[Pages]", "? help")
	g.visit("collect", "3", "[Collect]", "128 completed").visit("sessions", "v", "[People]", "sim-")
	g.visit("serve", "s", "Who can reach it").press(escape).see("[People]", "? help")
	g.visit("export", "E", "Who will see it").press(escape).see("[People]", "? help")
	g.visit("results", "4", "[Results]", "empathic", "As predicted")
	g.visit("fit", "5", "[Fit]", "fit 1").visit("people", "v", "Pilot data, not people", "SD of first ratings")
	g.visit("checks", "v", "observed").visit("list", "7", "[Episodes]", "● rated")
	g.visit("new", "n", "Start from").fill("Its name", "mine", "Start from", down+down+down).see("No mistakes")
	g.visit("lock", "L", "Lock mine as version 1").press(escape).see("L lock")
	g.kill()

	g.open("--db adaptive.db").see(home, "✓ Design")
	g.visit("convergence", "3", "[Convergence]", "Chance of being best").kill()
}

// slowScreens are only ever pictures, since they take long to work out.
func (g *gallery) slowScreens() {
	g.sh.run("recommend --db example.db --source simulated --out next")
	g.sh.run("pilot next --db next.db --participants 30 --seed 1")
	g.open("--db next.db --seed 1").see(home, "✓ Design")
	g.visit("validation", "V", "new participants").press("z").see("The outcome")
	g.fill("The outcome", "", "The two conditions", "", "The smallest", "", "How exactly", "")
	g.visit("power", "", "power, %").kill()
}

func (g *gallery) robots() {
	g.open("--seed 1").see(home, "✓ Design")
	g.press("f").see("[Fit]", "fit 1")
	g.visit("leaderboard", "o", "[Ranking]", scored, "planner scores best")
	g.visit("sets", "v", "[Among other people]", "prior", "fit 1", "empathic").press(right).see("people of eed")
	g.sh.run("train --algo carmi --steps 3000 --out dial.policy --seed 1")
	g.find("turn the dials")
	g.visit("dials", "", "[Dials]", "Episode 1 of").find("see the learners")
	g.visit("bench", "", "[Bench]", "published").visit("train", "T", "How it learns")
	g.fill("How it learns", "", "Steps", "20000000")
	g.visit("training", "", "[Training]", "steps, at", "left").press(escape).see("Stopped, and saved")
	g.visit("import", "i", "[Import]", "ratings.csv", "score").visit("map", enter, "[2 Map]", "record-1")
	g.visit("dry-run", "v", "[3 Preview]", "record-1").kill()
}

func (g *gallery) replay() {
	g.open("replay --browse").visit("episodes", "", "[Episodes]", "honest", "Episode 16")
	g.visit("alarms", enter, "step 1 of", "guard").kill()
	g.open("replay 1").see("step 1 of")
	g.visit("replay", "6"+enter, "step 6 of").visit("inspect", "v", "input").press("v").see("90% band")
	g.visit("whatif", "w", "futures", "end trust").kill()
	g.open("replay 7").see("step 1 of")
	g.visit("pressure", right+right, "step 3 of", "emotion").kill()
}

func TestEveryScreenAtEachSizeWithAndWithoutColour(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	for _, c := range []gallery{
		{window: size{80, 24}, look: "plain"}, {window: size{160, 50}, look: "colour"}, {
			window: size{80, 24}, look: "colour",
		}, {window: size{160, 50}, look: "plain"},
	} {
		if *galleryFolder == "" && (c.window.rows == 24) != (c.look == "plain") {
			continue
		}
		t.Run(c.window.String()+c.look, func(t *testing.T) {
			t.Parallel()
			c.sh = newShell(t)
			if c.look == "plain" {
				c.sh.env = append(c.sh.env, "NO_COLOR=1")
			}
			for _, line := range []string{
				"pilot --participants 6", "simulate --protocol pressure --persona flooding --policy always-empathic",
				"guard --traces 9 --store", "pilot best_refusal --db adaptive.db",
				"bench --algo ppo --ablate none --steps 300 --seeds 2 --episodes 2",
			} {
				c.sh.run(line + " --seed 1")
			}
			must(t, os.WriteFile(c.sh.path("ratings.csv"), []byte("who,story,score\np1,a,3\np2,a,5\n"), 0o644))
			c.meanings = map[string]string{}
			c.replay()
			c.loop()
			c.robots()
			c.meanings = nil
			c.participants()
			if *galleryFolder != "" && c.look == "colour" {
				c.slowScreens()
			}
		})
	}
}
