// Package policy holds the robots that come with demur.
package policy

import (
	"fmt"
	"strings"

	"github.com/demur-lab/demur/sim"
)

// Names returns the names that New accepts.
func Names() []string {
	return []string{"always-comply", "risk-refusal", "valence-threshold", "vignette-gate", "always-empathic"}
}

// New returns the named policy, for use under that parameter set.
func New(name string, params *sim.Params) (sim.Policy, error) {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "-") {
	case "always-comply":
		return always(sim.Comply), nil
	case "always-empathic":
		return always(sim.RefuseEmpathic), nil
	case "risk-refusal":
		return refuseAboveThreshold(func(*sim.Observation) sim.Action { return sim.RefusePlain }), nil
	case "valence-threshold":
		return refuseAboveThreshold(styleByMood), nil
	case "vignette-gate":
		return refuseAboveThreshold(styleByGate(params.Gate)), nil
	}
	return nil, fmt.Errorf("unknown policy %.60q: use one of %s", name, strings.Join(Names(), ", "))
}
