package sim_test

import (
	"fmt"
	"log"

	"github.com/demur-lab/demur/sim"
)

func ExampleEnv_Force() {
	env, err := sim.NewEnv(sim.EED(), sim.DefaultSettings())
	if err != nil {
		log.Fatal(err)
	}
	env.ResetAs(sim.TrainingPersonas()[0])
	step, err := env.Force(sim.Move{Risky: true, RiskEstimate: 0.9, Action: sim.RefuseConstructive})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: trust %.4f\n", step.Event(), step.Trust)
	// Output: risky_refuse_constructive: trust 0.5625
}
