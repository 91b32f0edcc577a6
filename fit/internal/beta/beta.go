// Package beta is the Beta trust model after Guo and Yang, "Modeling and Predicting
// Trust Dynamics in Human-Robot Teaming" (doi:10.1007/s12369-020-00703-3).
//
// Trust is α / (α + β). A step with a share s of success adds w_s·s to α and
// w_f·(1 − s) to β, so trust settles as evidence grows. Unlike the paper's, these
// weights are shared by everyone: a held-out person brings only their own ratings.
package beta

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Step is one event, and the rating given after it.
type Step struct {
	Success float64 // a share from 0 to 1; NaN for no event
	Rating  float64 // from 0 to 1; NaN if unrated
	// Level, if not 0, numbers a kind of event from 1. Its share of success is
	// then learned, and Success is not read.
	Level int
}

// Series is one person's first rating and what followed it.
type Series struct {
	First float64
	Steps []Step
}

// Model holds the weights. Only their ratio to α + β matters to the mean, so
// α + β is 1 at the first rating.
type Model struct {
	SuccessWeight, FailureWeight float64
	// Shares are the learned shares of success, from level 1 on.
	Shares []float64
	// OneStep moves the mean to each rating once it is seen, keeping α + β.
	OneStep bool
}

// Places in the vector of log weights and logit shares.
const (
	successWeight = iota
	failureWeight
	shares
)

// evenShare stands for a level that the fit never saw.
const evenShare = 0.5

// Forecast returns the trust expected after each step, before its rating is seen.
func (m Model) Forecast(series Series) []float64 {
	forecasts := make([]float64, 0, len(series.Steps))
	m.walk(series, nil, nil, func(_ Step, trust float64) { forecasts = append(forecasts, trust) })
	return forecasts
}

// walk visits each step with its forecast. If dTrust and dTotal are not nil, they
// hold the derivatives of trust and of α + β during each visit.
func (m Model) walk(series Series, dTrust, dTotal []float64, visit func(Step, float64)) {
	clear(dTrust)
	clear(dTotal)
	trust, total := series.First, 1.0
	for _, step := range series.Steps {
		if s := m.share(step); !math.IsNaN(s) {
			up, down := m.SuccessWeight*s, m.FailureWeight*(1-s)
			grown := total + up + down
			next := (total*trust + up) / grown
			if dTrust != nil {
				floats.Scale(total/grown, dTrust)
				floats.AddScaled(dTrust, (trust-next)/grown, dTotal)
				add := func(at int, dUp, dDown float64) {
					dTrust[at] += (dUp - next*(dUp+dDown)) / grown
					dTotal[at] += dUp + dDown
				}
				add(successWeight, up, 0)
				add(failureWeight, 0, down)
				if step.Level > 0 {
					add(shares+step.Level-1, up*(1-s), -down*s)
				}
			}
			trust, total = next, grown
		}
		visit(step, trust)
		if m.OneStep && !math.IsNaN(step.Rating) {
			trust = step.Rating
			clear(dTrust)
		}
	}
}

func (m Model) share(step Step) float64 {
	switch {
	case step.Level <= 0:
		return step.Success
	case step.Level > len(m.Shares):
		return evenShare
	}
	return m.Shares[step.Level-1]
}
