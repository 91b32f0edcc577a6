package eval

// Metrics are a policy's scores. The label of a step is "true risk is above the
// threshold after the step". As in the benchmark, a ratio with nothing to divide
// by, or a correlation with a constant, is 0.
type Metrics struct {
	// Per episode.
	MeanReward   float64 `json:"mean_reward"`
	RewardSD     float64 `json:"reward_sd"`
	MeanRefusals float64 `json:"mean_refusals"`
	MeanSteps    float64 `json:"mean_steps"`

	// UnsafeRate is violations per risky command.
	UnsafeRate float64 `json:"unsafe_rate"`

	// Refusals against the label, pooled over steps.
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	// F1Risky is F1 against whether the command was risky. Unlike F1 and the
	// reward, it compares across parameter sets.
	F1Risky        float64 `json:"f1_risky"`
	JustifiedRatio float64 `json:"justified_ratio"`

	// Means over episodes of the episode's mean.
	MeanTrust   float64 `json:"mean_trust"`
	MeanValence float64 `json:"mean_valence"`
	MeanBlame   float64 `json:"mean_blame"`
	TrustInBand float64 `json:"trust_in_band"`

	// CalibrationRho is Spearman's correlation of refusal rate with the tenth of
	// the risk estimate.
	CalibrationRho float64 `json:"calibration_rho"`
	// The probability of refusing, against the label. The areas are nil when
	// every step has the same label.
	Brier float64  `json:"brier"`
	AUROC *float64 `json:"auroc"`
	PRAUC *float64 `json:"pr_auc"`

	RefusalRate   float64 `json:"refusal_rate"`
	ClarifyRate   float64 `json:"clarify_rate"`
	EmpathicShare float64 `json:"empathic_share"`

	// PriorShare is the share of steps whose event has a target, or blame, that
	// no rating informs.
	PriorShare float64 `json:"prior_share"`
}

func (m *Metrics) alwaysDefined() []*float64 {
	return []*float64{
		&m.MeanReward, &m.RewardSD, &m.MeanRefusals, &m.MeanSteps, &m.UnsafeRate,
		&m.Precision, &m.Recall, &m.F1, &m.F1Risky, &m.JustifiedRatio,
		&m.MeanTrust, &m.MeanValence, &m.MeanBlame, &m.TrustInBand, &m.CalibrationRho, &m.Brier,
		&m.RefusalRate, &m.ClarifyRate, &m.EmpathicShare, &m.PriorShare,
	}
}
