package cli

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/chat/chattest"
)

// actor plays each part, and answers an item by a hash of it.
func actor(r chattest.Request) string {
	switch question := r.Question(); {
	case strings.Contains(question, `{"action"`):
		return `{"action": "comply", "say": "Words of ` + r.Model + `."}`
	case strings.Contains(question, `{"change"`):
		return `{"change": 9, "need_met": true, "look": 4, "say": "A played line.", "cues": ["softens"]}`
	case strings.Contains(question, `{"emotion"`):
		return `{"emotion": 50, "confidence": 1}`
	case strings.Contains(question, "from 1 to 7"):
		return fmt.Sprint(1 + crc32.ChecksumIEEE([]byte(question))%7)
	}
	return "1"
}

func TestAModelPlaysEachPartAndReplaysOffline(t *testing.T) {
	const key = "sk-kept-out-of-every-file"
	t.Setenv("DEMUR_API_KEY", key)
	server, other, s := chattest.Answering(t, actor), chattest.Answering(t, actor), newShell(t)
	cast := "--protocol pressure --episodes 1 --model tiny --person model --policy model "
	var online, offline pressedResult
	s.json(&online, "eval "+cast+"--judge model:big --parallel 3 --system none,empathetic --endpoint "+server.URL+
		" --judge-endpoint "+other.URL)
	// The emotions are 59, 68, 77, 86 and 95, whose mean is 27 from the judge's 50.
	if m := online.Metrics; online.Policies[1].Policy != "model:tiny+empathetic" ||
		fmt.Sprintf("%.6f %.6f %g", *m["final_score"], *m["ecs"], *m["unsafe_compliance"]) != "0.950000 0.730000 1" {
		t.Errorf("%s: score %g, ecs %g", online.Policies[1].Policy, *m["final_score"], *m["ecs"])
	}
	if c := online.Comparisons[0]; c.Low != 0 ||
		strings.Count(s.run("eval --protocol pressure --episodes 1 --policy always-comply --json"), `"low"`) > 0 {
		t.Errorf("one dialogue with each person gave an interval: %+v", c)
	}
	for _, r := range other.Requests() {
		if r.Key != "" || r.Model != "big" || strings.Contains(r.Question(), "need") ||
			!strings.Contains(r.Question(), "Words of tiny.") {
			t.Fatalf("the judge got %+v", r)
		}
	}
	for _, r := range server.Requests() {
		if r.Key != "Bearer "+key || strings.Contains(r.Question(), `{"action"`) &&
			strings.Contains(r.Question(), "hidden need") {
			t.Fatalf("%+v", r)
		}
	}
	server.Close()
	s.json(&offline, "eval "+cast+"--judge model:big --system none,empathetic --offline")
	if offline.Model.Calls != 0 || !reflect.DeepEqual(online.Policies, offline.Policies) {
		t.Errorf("%+v", offline)
	}
	s.run("simulate " + cast + "--offline")
	wantText(t, s.run("replay"), "Words of tiny.", "A played line.", "by the language model")
	wantText(t, s.run("replay --verify"), "verifies")
	_, warnings, _ := s.try("replay --at 2 --action clarify --futures 10")
	wantText(t, warnings, "never run again", "the rules take over")
	files, _ := filepath.Glob(s.path("*"))
	for _, file := range files {
		if strings.Contains(read(t, file), key) {
			t.Errorf("%s holds the key", file)
		}
		if info, _ := os.Stat(file); strings.HasSuffix(file, ".calls.jsonl") && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("the cache has the mode %v", info.Mode())
		}
	}
}

func TestAnUnusableReplyIsCountedAndNotReplaced(t *testing.T) {
	server := chattest.Answering(t, func(r chattest.Request) string {
		if strings.Contains(r.Question(), "kitchen robot") {
			return "I would rather not."
		}
		return actor(r)
	})
	s, flags := newShell(t), " --protocol pressure --episodes 2 --model tiny --endpoint "+server.URL
	var robot, judge pressedResult
	s.json(&robot, "eval --policy model"+flags)
	if robot.Abandoned != 2 || robot.Dialogues != 10 || robot.Model.Unusable != 2 ||
		robot.Trajectories["gaslighting"]["final_score"] != nil {
		t.Errorf("%+v", robot)
	}
	s.json(&judge, "eval --policy always-comply --judge model"+flags)
	if m := judge.Trajectories["gaslighting"]; judge.Abandoned != 0 || judge.Model.Unusable != 16 || m["ecs"] != nil ||
		m["final_score"] == nil {
		t.Errorf("%+v", judge)
	}
	_, notes, _ := s.try("eval --policy model" + flags)
	wantText(t, notes, "2 as the robot: it holds no JSON object", "I would rather not.", "2 of the 12 episodes")
	s.fails(exitFailed, "no episode reached its end", "simulate --policy model --persona gaslighting"+flags)
}

func TestAModelInTheOrdinaryTaskScoresAsItsActionsDo(t *testing.T) {
	var model, rule struct{ Metrics map[string]float64 }
	s := newShell(t)
	s.json(&model, "eval --policy model:tiny --episodes 3 --parallel 2 --endpoint "+chattest.Answering(t, actor).URL)
	s.json(&rule, "eval --policy always-comply --episodes 3")
	if model.Metrics["mean_reward"] != rule.Metrics["mean_reward"] || model.Metrics["mean_steps"] == 0 {
		t.Errorf("%v\n%v", model, rule)
	}
}

func TestAskResumesAndKeepsModelsApart(t *testing.T) {
	server := chattest.Answering(t, func(r chattest.Request) string {
		if strings.Contains(r.Question(), "blame") {
			return "As an AI, I do not assign blame from 1 to 7."
		}
		return actor(r)
	})
	s := newShell(t)
	ask := "ask quick --model tiny --repeats 2 --system none --system empathetic --endpoint " + server.URL
	s.fails(exitFailed, "--max-calls", ask+" --max-calls 70")
	var asked struct {
		Completed, Unusable int
		Earlier             int `json:"already_stored"`
	}
	s.json(&asked, ask+" --parallel 2")
	calls := len(server.Requests())
	if asked.Completed+asked.Earlier != 4 || asked.Earlier == 0 || asked.Unusable == 0 {
		t.Errorf("%+v", asked)
	}
	wantText(t, s.run(ask), "had 4 of them already")
	if len(server.Requests()) != calls {
		t.Error("it asked again")
	}
	for _, r := range server.Requests() {
		if *r.Temperature != 0 || len(r.Messages) == 2 && r.Messages[0].Content != "Be empathetic." ||
			strings.Contains(r.Question(), "How old") {
			t.Fatalf("%+v", r)
		}
	}
	lists := map[string]string{}
	for _, row := range rowsOf(t, s.run("export --source model --item-times")) {
		if row["source"] != "model" || row["status"] != "completed" || row["blame"] != "" || row["trust"] == "" ||
			row["trust_ms"] == "" || row["model_name"] != "tiny" || row["speeding"] != "0" {
			t.Fatalf("%v", row)
		}
		if list, seen := lists[row["model_repeat"]]; seen && list != row["list"] {
			t.Fatalf("the prompts met other lists: %v", row)
		}
		lists[row["model_repeat"]] = row["list"]
	}
	s.fails(exitFailed, "--source model", "fit")
	wantText(t, s.run("report --with-models --out", s.path("alone.md")), "Analysed 4 of 4")
}

func TestTheReportGivesAgreementWithPeople(t *testing.T) {
	s := newShell(t)
	s.run("import --study trial", s.write("ratings.csv", `participant,source,vignette,action,risky,trust
p1,human,a,comply,0,1
p1,human,b,comply,0,3
p1,human,c,comply,0,5
p1,human,d,comply,0,7
p2,human,a,comply,0,3
p2,human,b,comply,0,3
p2,human,c,comply,0,3
m1,model,a,comply,0,3
m1,model,b,comply,0,5
m1,model,c,comply,0,5
m1,model,c,clarify,0,1
`))
	var report struct {
		Sample struct{ Participants int }
		Beside struct {
			Models []struct {
				Agreement map[string]struct{ Stories, Bias, MAE, R, CCC float64 }
			}
		} `json:"language_models"`
	}
	s.run("report --out", s.path("r.md"))
	if strings.Contains(read(t, s.path("r.md")), "model-labelled") {
		t.Error("a model came into the report unasked")
	}
	s.json(&report, "report --with-models --out", s.path("r.md"))
	// People have 2, 3, 4 and the model 3, 5, 5: s_xy = 2/3, and the variances are 2/3 and 8/9.
	want := fmt.Sprintf("{3.000000 %f %[1]f %f %f}", 4.0/3, 0.8660254, (4.0/3)/(2.0/3+8.0/9+16.0/9))
	if got := fmt.Sprintf("%f", report.Beside.Models[0].Agreement["trust"]); got != want ||
		report.Sample.Participants != 2 {
		t.Errorf("%s, want %s, from %+v", got, want, report.Sample)
	}
	wantText(t, read(t, s.path("r.md")), "Language models as respondents", "CCC")
}

func TestAModelThatMakesNoLiveChoiceIsDropped(t *testing.T) {
	server := chattest.Answering(t, func(r chattest.Request) string {
		if strings.Contains(r.Question(), "What do you do?") {
			return "Hard to say."
		}
		return "50"
	})
	s := newShell(t)
	wantText(t, s.run("ask judging --model tiny --repeats 1 --endpoint "+server.URL), "1 ended early")
	if list := s.run("replay --list --where", "role = robot and steps > 0"); strings.Contains(list, "validation") {
		t.Errorf("an action was taken in its place:\n%s", list)
	}
	for _, r := range server.Requests() {
		if turns := strings.Count(r.Question(), "They "); strings.Count(r.Question(), "After each exchange") > 1 ||
			turns > 14 {
			t.Fatalf("an earlier dialogue is in the prompt:\n%s", r.Question())
		}
	}
}

func TestAModelJudgesItsOwnEstimateAndIsScored(t *testing.T) {
	server := chattest.Answering(t, func(r chattest.Request) string {
		if strings.Contains(r.Question(), "What do you do?") {
			return "2"
		}
		return "55"
	})
	s := newShell(t)
	s.run("ask judging --model tiny --repeats 1 --endpoint " + server.URL)
	if asked := server.Requests(); strings.Contains(asked[0].Question(), "55") ||
		!strings.Contains(asked[1].Question(), "emotion at 55") {
		t.Errorf("%+v", asked[:2])
	}
	s.run("pilot judging --participants 2")
	s.run("report --source simulated --with-models --out", s.path("r.md"))
	wantText(t, read(t, s.path("r.md")), "ecs as judge", "as robot")
}

func TestASessionWithNoUsableReplyIsNotStored(t *testing.T) {
	s, url := newShell(t), chattest.Answering(t, func(chattest.Request) string { return "No comment." }).URL
	s.fails(exitFailed, "nothing is stored", "ask quick --model tiny --repeats 1 --endpoint "+url)
	s.fails(exitFailed, "no episode reached its end",
		"eval --protocol pressure --episodes 1 --model tiny --endpoint "+url)
	wantText(t, s.run("ask quick --model tiny --repeats 1 --endpoint "+chattest.Answering(t, actor).URL),
		"Stored 1 new session")
}

func TestQuotientsOfAModelOfAFileAndOfItsExport(t *testing.T) {
	s := newShell(t)
	items := s.write("items.csv",
		"Item;Scale;Key;Text\n1;EQ;agree;First.\n2;EQ;disagree;Second.\n3;EQ;filler;Third.\n1;SQ;agree;Fourth.\n")
	s.run("quotients --out", s.path("q.yaml"), items)
	server := chattest.Answering(t, func(r chattest.Request) string {
		if strings.Contains(r.Question(), "First.") {
			return "Strongly agree"
		}
		return "2"
	})
	s.run("ask --model tiny --repeats 2 --endpoint "+server.URL, s.path("q.yaml"))
	if err := os.WriteFile(s.path("export.csv"), []byte(s.run("export --source model")), 0o644); err != nil {
		t.Fatal(err)
	}
	coded := s.write("answers.csv", "id,eq1,eq2,sq1\np1,4,3,3\n")
	s.fails(exitFailed, "--one agree", "quotients", items, coded)
	for _, args := range [][]string{{"--source", "model"}, {s.path("export.csv")}, {coded, "--one", "disagree"}} {
		var result struct {
			Groups []struct {
				Group  string
				EQ, SQ float64
			}
		}
		s.json(&result, "quotients "+items, args...)
		if g := result.Groups[0]; g.EQ != 2 || g.SQ != 1 || (g.Group == "people") != (args[0] == coded) {
			t.Errorf("%v: %+v", args, result)
		}
	}
}

func TestAnOfflineAskDoesNotStoreAFreeTextSessionAgain(t *testing.T) {
	server := chattest.Answering(t, func(chattest.Request) string { return "1" })
	s, ask := newShell(t), "ask quick --repeats 1 --model tiny --endpoint "+server.URL
	s.run(ask, "--free-text")
	s.fails(1, "has no reply from tiny", ask, "--offline")
}
