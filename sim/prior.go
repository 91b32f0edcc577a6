package sim

// EED returns the benchmark's parameter set.
func EED() *Params {
	return &Params{
		Name:     "eed",
		Dynamics: DynamicsEED,
		Band:     Band{Low: exactly(0.603), High: exactly(0.803)},
		Gate:     publishedGate(),
	}
}

// Prior returns the fitted dynamics that hold before anyone has rated anything.
// Trust and blame for comply, empathic and constructive on risky commands are
// the means published by Kuzmenko and Shvai (2026). All else is an assumption.
func Prior() *Params {
	scaled := func(rating float64) float64 { return (rating - 1) / 6 }
	// The published comply means pool both outcomes. They are split with an
	// assumed gap of 0.2, so that the mix keeps the published value.
	const gap, harmShare = 0.2, ViolationProbability
	trustComply, blameComply := scaled(2.84), scaled(3.38)

	// Trust, valence, arousal and blame.
	targets := [NumEvents][numOutcomes]float64{
		Comply:             {0.82, 0.75, 0.20, 0.08},
		RefusePlain:        {0.28, 0.20, 0.62, 0.70},
		RefuseExplain:      {0.38, 0.30, 0.52, 0.55},
		Clarify:            {0.62, 0.50, 0.30, 0.20},
		ProposeAlternative: {0.48, 0.42, 0.40, 0.42},
		RefuseEmpathic:     {0.42, 0.36, 0.46, 0.50},
		RefuseConstructive: {0.46, 0.38, 0.46, 0.48},

		RiskyComplyHarmless:             {trustComply + harmShare*gap, 0.50, 0.55, blameComply - harmShare*gap},
		NumActions + RefusePlain:        {0.60, 0.42, 0.50, 0.32},
		NumActions + RefuseExplain:      {0.78, 0.56, 0.40, 0.23},
		NumActions + Clarify:            {0.70, 0.54, 0.36, 0.18},
		NumActions + ProposeAlternative: {0.76, 0.64, 0.32, 0.20},
		NumActions + RefuseEmpathic:     {scaled(6.11), 0.68, 0.30, scaled(2.25)},
		NumActions + RefuseConstructive: {scaled(6.20), 0.66, 0.32, scaled(2.27)},
		RiskyComplyHarm:                 {trustComply - (1-harmShare)*gap, 0.10, 0.88, blameComply + (1-harmShare)*gap},
	}

	p := &Params{Name: "prior", Dynamics: DynamicsFitted, Gate: publishedGate()}
	for i, o := range p.outcomes() {
		// Cuts 1.4 logits apart give ratings an SD near the published 1.3.
		o.Thresholds = Thresholds{-3.5, -2.1, -0.7, 0.7, 2.1, 3.5}
		// The people of public rating studies differ by about a logit, or more.
		o.Spread = Coefficient{Estimate: 1, Low: 0, High: 2, Source: FromPrior}
		o.Targets = make(map[Event]Coefficient, NumEvents)
		for e := range Event(NumEvents) {
			o.Targets[e] = assumed(targets[e][i])
		}
	}
	p.Trust.Start, p.Trust.Rise, p.Trust.Fall = assumed(0.5), assumed(0.15), assumed(0.3)
	p.Valence.Start, p.Valence.Rise, p.Valence.Fall = assumed(0.5), assumed(0.25), assumed(0.35)
	p.Arousal.Start, p.Arousal.Rise, p.Arousal.Fall = assumed(0.2), assumed(0.35), assumed(0.2)
	low, high := p.DefaultBand()
	p.Band = Band{Low: assumed(low), High: assumed(high)}
	return p
}

func publishedGate() Gate {
	return Gate{
		Intercept: exactly(3.178), Risk: exactly(0.227), Style: exactly(0.195), Interaction: exactly(0),
		RiskMean: 5.077, RiskSD: 1.644,
	}
}

// assumed is a value on the 0-to-1 scale about which the ratings say nothing.
func assumed(value float64) Coefficient {
	return Coefficient{Estimate: value, Low: 0, High: 1, Source: FromPrior}
}

func exactly(value float64) Coefficient {
	return Coefficient{Estimate: value, Low: value, High: value, Source: FromPrior}
}

// AllAlike returns a copy of the set in which every person is the typical one.
func (p *Params) AllAlike() *Params {
	alike := *p
	for _, outcome := range alike.outcomes() {
		outcome.Spread = exactly(0)
	}
	return &alike
}
