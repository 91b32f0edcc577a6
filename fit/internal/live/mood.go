package live

import "math"

// byNoise holds derivatives by the logs of Error and Drift, and by Persistence.
type byNoise [3]float64

// filterStep is what Kalman's filter for the mood does at one rating (Durbin and Koopman 2012). It
// depends on which steps were rated, and not on the ratings.
type filterStep struct {
	// kept is the share that is left of the mood at the last rating, and variance that of the error in forecasting
	// this one. gain is the share of that error which is put down to mood.
	kept, variance, precision, gain float64
	byKept, byVariance, byGain      byNoise
}

// filter returns a filterStep for each rating. An episode begins with no mood.
func (n Noise) filter(steps []Step) (filter []filterStep) {
	filter = make([]filterStep, 0, len(steps))
	var kept, doubt float64 // doubt is the mood's variance
	var byKept, byDoubt byNoise
	errors, drift, keep := n.Error*n.Error, n.Drift*n.Drift, n.Persistence
	for _, step := range steps {
		if step.Event == Begin {
			kept, doubt, byKept, byDoubt = 0, 0, byNoise{}, byNoise{}
		} else {
			byKept[2] = keep*byKept[2] + kept
			byDoubt = byNoise{keep * keep * byDoubt[0], keep*keep*byDoubt[1] + 2*drift,
				keep * (keep*byDoubt[2] + 2*doubt)}
			kept, doubt = keep*kept, keep*keep*doubt+drift
		}
		if !step.rated() {
			continue
		}
		f := filterStep{kept: kept, byKept: byKept, variance: doubt + errors, byVariance: byDoubt}
		f.byVariance[0] += 2 * errors
		f.precision, f.gain = 1/f.variance, doubt/f.variance
		for k := range byDoubt {
			f.byGain[k] = (byDoubt[k] - f.gain*f.byVariance[k]) / f.variance
			byDoubt[k] = byDoubt[k]*(1-f.gain) - doubt*f.byGain[k]
		}
		filter, kept, byKept, doubt = append(filter, f), 1, byNoise{}, doubt*(1-f.gain)
	}
	return filter
}

// whiten turns rows of residuals, one for each rating, into independent errors with an SD of 1.
func whiten(filter []filterStep, rows []float64) []float64 {
	white, width := make([]float64, len(rows)), len(rows)/len(filter)
	moods := make([]float64, width)
	for t := range filter {
		f, scale := &filter[t], 1/math.Sqrt(filter[t].variance)
		for j, residual := range rows[t*width:][:width] {
			miss := residual - f.kept*moods[j]
			white[t*width+j], moods[j] = miss*scale, f.kept*moods[j]+f.gain*miss
		}
	}
	return white
}

// weigh returns r′R⁻¹r/2 for residuals r with the covariance R, and its derivatives. It turns r into R⁻¹r.
func weigh(filter []filterStep, residuals []float64) (half float64, by byNoise) {
	var mood, back float64
	var byMood byNoise
	for t := range filter {
		f := &filter[t]
		miss := residuals[t] - f.kept*mood
		scaled := miss * f.precision
		for k := range byMood {
			byForecast := f.kept*byMood[k] + f.byKept[k]*mood
			by[k] -= scaled * (byForecast + scaled*f.byVariance[k]/2)
			byMood[k] = (1-f.gain)*byForecast + f.byGain[k]*miss
		}
		half, mood, residuals[t] = half+miss*scaled/2, f.kept*mood+f.gain*miss, scaled
	}
	for t := len(filter) - 1; t >= 0; t-- {
		residuals[t] -= filter[t].gain * back
		back = filter[t].kept * (residuals[t] + back)
	}
	return half, by
}

// expectedMoods returns the mood's mean after each step, given the residual at each rated one. It is the
// smoother of Rauch, Tung and Striebel (1965).
func (n Noise) expectedMoods(steps []Step, residuals []float64) []float64 {
	means, doubts := make([]float64, len(steps)), make([]float64, len(steps))
	ahead := func(doubt float64) float64 { return n.Persistence*n.Persistence*doubt + n.Drift*n.Drift }
	for i, step := range steps {
		if step.Event == Begin {
			continue
		}
		means[i], doubts[i] = n.Persistence*means[i-1], ahead(doubts[i-1])
		if step.rated() {
			gain := doubts[i] / (doubts[i] + n.Error*n.Error)
			means[i], doubts[i] = means[i]+gain*(residuals[i]-means[i]), doubts[i]*(1-gain)
		}
	}
	for i := len(steps) - 2; i >= 0; i-- {
		if steps[i+1].Event != Begin && doubts[i] > 0 {
			means[i] += n.Persistence * doubts[i] / ahead(doubts[i]) * (means[i+1] - n.Persistence*means[i])
		}
	}
	return means
}

// moods draws the mood after each step.
func (n Noise) moods(steps []Step, normal func() float64) []float64 {
	moods := make([]float64, len(steps))
	for i, step := range steps {
		if step.Event != Begin {
			moods[i] = n.Persistence*moods[i-1] + n.Drift*normal()
		}
	}
	return moods
}
