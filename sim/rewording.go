package sim

// Rewording records that a language model was to give the robot's words at a step of a live episode.
type Rewording struct {
	// Model is the name that the experimenter gave, and Served the server's own for it.
	Model  string `json:"model"`
	Served string `json:"served,omitempty"`
	// Prompt names the system prompt, if there was one.
	Prompt string `json:"prompt,omitempty"`
	// Fallback is empty if the model's words were shown. Otherwise it says why the scripted ones were.
	Fallback Fallback `json:"fallback,omitempty"`
	// Scripted holds the words that the model's replaced.
	Scripted string `json:"scripted,omitempty"`
	// MS is how long the participant waited, in milliseconds.
	MS int64 `json:"ms"`
}

// Fallback is a reason for showing the scripted words.
type Fallback string

// The reasons.
const (
	Slow     Fallback = "slow"
	Unusable Fallback = "unusable"
	// Unfaithful stands for words that did not pass the check of their meaning.
	Unfaithful Fallback = "unfaithful"
	// Unavailable stands for a call that failed, or was never made.
	Unavailable Fallback = "unavailable"
)
