package power

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/demur-lab/demur/fit"
)

// Point is what came of the simulated studies of one size.
type Point struct {
	Participants int `json:"participants"`
	Scenarios    int `json:"scenarios"`
	Simulations  int `json:"simulations"`
	Significant  int `json:"significant"`
	// Failed fits gave no test. They count against the power.
	Failed int   `json:"failed"`
	Power  Share `json:"power"`
	// FalsePositives is the power in studies with no effect. The points of a Doubling have none.
	FalsePositives *Share `json:"false_positives"`
	// SE is the root mean square of the contrast's standard errors.
	SE *float64 `json:"se"`
	// Curve is the power on the smooth curve.
	Curve *float64 `json:"curve"`
	// CurveBand is its 95% Monte Carlo interval.
	CurveBand [2]float64 `json:"-"`

	// variance is the square of the mean standard error with which a z test would need as
	// large an estimate as the t tests did. varianceError is its Monte Carlo error.
	variance, varianceError float64
	failure                 error // the first
}

// arm is a size of study.
type arm struct {
	setup  *Setup
	people int
}

// result is the test in one study.
type result struct {
	p, se, df float64
	err       error
}

func newResult(term *fit.Term, err error) result {
	if err != nil {
		return result{err: err}
	}
	return result{p: *term.P, se: *term.SE, df: *cmp.Or(term.DF, new(math.Inf(1)))}
}

// simulate runs as many studies in every arm.
func simulate(ctx context.Context, run Run, arms []arm, studies int, alpha float64) ([]Point, error) {
	results := make([]result, len(arms)*studies)
	// Arms take turns, so that progress is steady.
	err := run.each(ctx, len(results), func(ctx context.Context, job int) {
		at, study := job%len(arms), job/len(arms)
		s, people := arms[at].setup, arms[at].people
		_, term, err := s.test(ctx, s.frame(s.draw(people, run.random(s, people, study))), s.automatic())
		results[at*studies+study] = newResult(term, err)
	})
	if err != nil {
		return nil, err
	}
	points := make([]Point, len(arms))
	for i, a := range arms {
		points[i] = tally(results[i*studies:][:studies], alpha)
		points[i].Participants, points[i].Scenarios = a.people, a.setup.Scenarios
	}
	return points, nil
}

func tally(results []result, alpha float64) Point {
	p := Point{Simulations: len(results)}
	var squares, widened []float64
	for _, r := range results {
		if r.err != nil {
			p.Failed++
			if p.failure == nil {
				p.failure = r.err
			}
			continue
		}
		se := r.se * widening(r.df, alpha)
		squares, widened = append(squares, r.se*r.se), append(widened, se)
		if r.p < alpha {
			p.Significant++
		}
	}
	p.Power = newShare(p.Significant, p.Simulations)
	if len(squares) > 1 {
		mean, meanError := meanAndError(widened)
		p.variance, p.varianceError = mean*mean, 2*mean*meanError
		p.SE = new(math.Sqrt(stat.Mean(squares, nil)))
	}
	return p
}

// widening is the critical value of t over that of z.
func widening(df, alpha float64) float64 {
	if math.IsInf(df, 1) {
		return 1
	}
	return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(1-alpha/2) / distuv.UnitNormal.Quantile(1-alpha/2)
}
