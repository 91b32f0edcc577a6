package fit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/demur-lab/demur/fit/internal/stats"
)

// Regression is a fitted model. A nil number is undefined, and no slice is nil.
type Regression struct {
	Formula string `json:"formula"`
	Family  string `json:"family"`
	// Levels are the outcome's categories, from lowest to highest. A binomial model
	// gives the log odds of the second. A gaussian model has none.
	Levels  []string `json:"levels"`
	N       int      `json:"n"`       // rows used
	Dropped int      `json:"dropped"` // rows left out for a missing value
	LogLik  *float64 `json:"loglik"`
	AIC     *float64 `json:"aic"`
	// Converged is false if no maximum was found, as under separation.
	Converged bool `json:"converged"`
	// Warnings each name a trouble and its remedy.
	Warnings     []string `json:"warnings"`
	Coefficients []Term   `json:"coefficients"`
	// Thresholds are the θ of an ordinal model: logit P(Y ≤ j) = θ_j − x′β.
	Thresholds []Term         `json:"thresholds"`
	Random     []RandomEffect `json:"random"`
	Sigma      *float64       `json:"sigma"` // a gaussian model's residual SD
}

// Term is a coefficient or a threshold, with its Wald test and 95% interval.
// Where SE is nil, so is all that follows it, and a warning says why.
type Term struct {
	Term      string   `json:"term"` // named as in R
	Estimate  float64  `json:"estimate"`
	SE        *float64 `json:"se"`
	Statistic *float64 `json:"statistic"` // t where there is a DF, else z
	DF        *float64 `json:"df"`
	P         *float64 `json:"p"` // two-sided
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
}

// RandomEffect is the spread of a term between groups. [Model] refuses random
// effects, so it returns none.
type RandomEffect struct {
	Group string  `json:"group"`
	Term  string  `json:"term"`
	SD    float64 `json:"sd"`
}

// newTerm tests an estimate against Student's t, or against the normal if df is 0.
func newTerm(name string, estimate, se, df float64) Term {
	term := Term{Term: name, Estimate: estimate}
	if !(se > 0 && stats.Finite(se)) {
		return term
	}
	statistic := estimate / se
	p, quantile := math.Erfc(math.Abs(statistic)/math.Sqrt2), stats.Z95
	if df > 0 {
		t := distuv.StudentsT{Sigma: 1, Nu: df}
		p, quantile, term.DF = 2*t.CDF(-math.Abs(statistic)), t.Quantile(0.975), &df
	}
	term.SE, term.Statistic, term.P = &se, defined(statistic), defined(p)
	term.Low, term.High = defined(estimate-quantile*se), defined(estimate+quantile*se)
	return term
}

func (r *Regression) setLikelihood(logLik float64, parameters int) {
	r.LogLik, r.AIC = defined(logLik), defined(2*float64(parameters)-2*logLik)
}

func (r *Regression) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
