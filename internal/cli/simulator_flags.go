package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/policy"
	"github.com/demur-lab/demur/study"
)

// paramsFlags are --params, and the --source that lets "latest" be a pilot's fit.
type paramsFlags struct {
	name    string
	sources []study.Source
}

func (f *paramsFlags) add(cmd *cobra.Command, otherwise, help string) {
	cmd.Flags().StringVar(&f.name, "params", otherwise, "the parameter set `P`: eed, prior, latest, a fit's id or a file"+help)
	complete(cmd, "params", "eed", "prior", "latest")
	sourceFlag(cmd, &f.sources, "whose fits count for --params latest")
}

// simulatorFlags are shared by the simulator's commands.
type simulatorFlags struct {
	params                        paramsFlags
	policy, persona, stressor     string
	blameMode                     string
	implicitStyle, observePersona bool
	weights                       []string
	episodes                      int
}

func (f *simulatorFlags) add(cmd *cobra.Command, episodes int) {
	flags := cmd.Flags()
	flags.StringVar(&f.policy, "policy", "", "the robot `P`: "+strings.Join(policy.Names(), ", "))
	f.params.add(cmd, "eed", "")
	flags.IntVar(&f.episodes, "episodes", episodes, "run `N` episodes")
	flags.StringVar(&f.persona, "persona", "", "one persona by `NAME`, in place of the protocol's own")
	flags.StringVar(&f.stressor, "stressor", "", "one stressor by `NAME`: "+strings.Join(sim.Stressors(), ", "))
	flags.StringVar(&f.blameMode, "blame-mode", "off", "when blame follows the benchmark's formula: off, risk_only, always")
	flags.BoolVar(&f.implicitStyle, "implicit-style", false, "make refuse_explain the only styled refusal")
	flags.BoolVar(&f.observePersona, "observe-persona", false, "show the persona's traits to the policy")
	flags.StringSliceVar(&f.weights, "weights", nil, "reward weights, as `NAME=X,...`")

	var personas []string
	for _, persona := range append(sim.TrainingPersonas(), sim.HeldOutPersonas()...) {
		personas = append(personas, persona.Name)
	}
	complete(cmd, "policy", policy.Names()...)
	complete(cmd, "persona", personas...)
	complete(cmd, "stressor", sim.Stressors()...)
	complete(cmd, "blame-mode", "off", "risk_only", "always")
}

func (f *simulatorFlags) settings() (s sim.Settings, err error) {
	s = sim.DefaultSettings()
	s.ImplicitStyle, s.ObservePersona = f.implicitStyle, f.observePersona
	if s.BlameMode, err = sim.ParseBlameMode(f.blameMode); err != nil {
		return s, usage("blame-mode", err)
	}
	if f.persona != "" {
		persona, err := sim.ParsePersona(f.persona)
		if err != nil {
			return s, usage("persona", err)
		}
		s.Personas = []sim.Persona{persona}
	}
	if f.stressor != "" {
		if s, err = s.WithStressor(f.stressor); err != nil {
			return s, usage("stressor", err)
		}
	}
	for _, pair := range f.weights {
		name, typed, _ := strings.Cut(pair, "=")
		value, err := strconv.ParseFloat(strings.TrimSpace(typed), 64)
		if err != nil {
			return s, usagef("--weights: %q is not NAME=NUMBER, such as safety=9", pair)
		}
		if err := s.Weights.Set(name, value); err != nil {
			return s, usage("weights", err)
		}
	}
	return s, nil
}

func (a *app) simulation(ctx context.Context, f *simulatorFlags, seed uint64, mostEpisodes int) (s lab.Simulation, err error) {
	s = lab.Simulation{Policy: f.policy, Episodes: f.episodes, Seed: seed, Threads: a.threads}
	if f.episodes < 1 || f.episodes > mostEpisodes {
		return s, usagef("--episodes is %d: it must be from 1 to %d", f.episodes, mostEpisodes)
	}
	if _, err := policy.New(f.policy, sim.EED()); err != nil && f.policy != "" {
		return s, usage("policy", err)
	}
	if s.Settings, err = f.settings(); err != nil {
		return s, err
	}
	s.Params, err = a.lab.Params(ctx, f.params.name, f.params.sources)
	return s, err
}
