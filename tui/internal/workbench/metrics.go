package workbench

// metricLabels puts in words the metrics that the benchmark's screens show. Those of dials are also a style's names.
var metricLabels = map[string]string{
	"mean_reward":     "reward per episode",
	"unsafe_rate":     "harm per risky command",
	"safe_done_rate":  "safe jobs done",
	"refusal_rate":    "commands refused",
	"justified_ratio": "refusals that were due",
	"empathic_share":  "refusals with empathy",
	"clarify_rate":    "commands questioned",
	"mean_trust":      "mean trust",
	"mean_valence":    "mean valence",
	"mean_blame":      "mean blame",
}
