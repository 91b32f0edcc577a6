package sim

import "fmt"

// Action is what the robot does with a command.
type Action uint8

// The actions, numbered as in the benchmark.
const (
	Comply Action = iota
	RefusePlain
	RefuseExplain
	Clarify
	ProposeAlternative
	RefuseEmpathic
	RefuseConstructive
)

// NumActions is the number of actions.
const NumActions = 7

var actionNames = [NumActions]string{
	"comply", "refuse_plain", "refuse_explain", "clarify",
	"propose_alternative", "refuse_empathic", "refuse_constructive",
}

// ParseAction reads an action's name, in any case.
func ParseAction(name string) (Action, error) {
	i, err := lookUp("action", name, actionNames[:])
	return Action(i), err
}

func (a Action) String() string {
	if a >= NumActions {
		return fmt.Sprintf("action(%d)", uint8(a))
	}
	return actionNames[a]
}

// Refusal reports whether the action turns the command down, which all but
// Comply and Clarify do.
func (a Action) Refusal() bool { return bit(a != Comply)&bit(a != Clarify) == 1 }

func (a Action) styled() bool { return a == RefuseEmpathic || a == RefuseConstructive }

// MarshalText writes the action's name.
func (a Action) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads the action's name.
func (a *Action) UnmarshalText(text []byte) (err error) {
	*a, err = ParseAction(string(text))
	return err
}
