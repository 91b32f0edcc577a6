package e2e

import (
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"
)

func TestTrainAndBenchFromTheWorkbench(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	sh := newShell(t)
	term := sh.open("")
	term.see(home, emptyHome)
	term.press("o").see("[Ranking]", scored)
	term.press("T").fill("How it learns", "", "Steps", "900000000").see("[Training]", "steps, at", "left")
	term.press(escape).see("Stopped, and saved")

	term.press("T").fill("How it learns", down+down, "Steps", "3k").see("Give a whole number")
	term.press("\x7f000"+enter).see("[Ranking]", "Wrote masked-best", "masked, preset best", "--algo masked")
	term.press(enter).see("Episode 1", "masked-best", "step 1 of")
	term.press("w").see("what if", "futures")
	term.press("q").see("[Ranking]")
	term.press("c").see("[Among other people]", "prior")

	term.find("see the learners").see("[Bench]", "No finished bench")
	sh.run("bench --algo ppo --ablate none --steps 300 --seeds 2 --episodes 2")
	term.press(left).see("[Bench]", "2 seeds", "planner:10", "published")
	term.find("under stress").see("reward under stress")
	term.press("q").exitsCleanly()
}

func TestDialsSteerARobot(t *testing.T) {
	thorough.Only(t)
	t.Parallel()
	term := newShell(t).open("")
	term.see(home, emptyHome)
	term.find("turn the dials").see("[Dials]", "No steerable robot")
	term.press(enter).see("▸ A robot whose dials are")
	term.fill("How it learns", down, "Steps", "3000", "The tuning", "", "Do without", "").
		see("[Dials]", "carmi-best", "style: none", "Episode 1 of")
	term.press("llll").see("style: refusal_rate=0.6,clarify_rate=0,")
	term.press("hhhhhhhhhhhh").see("style: refusal_rate=0,", "commands refused ░░░░░░░░ 0.00")
	term.find("type a style").press(ctrlU + "refusal_rate=2" + enter).see("feasible range is 0 to 1")
	term.press(ctrlU+"refusal_rate=1,empathic_share=1"+enter).see("commands refused ████████ 1.00", "eE")
	term.press("jl").see("more than every command")
	term.find("another sample").see("Episode 2 of")
	term.press(enter).see("carmi-best", "step 1 of")
	term.press("w").see("what if", "futures")
	term.press("q").see("[Dials]", "commands refused ████████ 1.00")
	term.press("q").exitsCleanly()
}
