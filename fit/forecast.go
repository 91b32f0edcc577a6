package fit

// Forecast says how well the leaky rule predicts ratings. Errors and targets are
// on a scale from 0 to 1, and no slice is nil.
type Forecast struct {
	Outcome string `json:"outcome"`
	By      string `json:"by"`
	// Low and High are the ends of the outcome's own scale.
	Low  float64 `json:"low"`
	High float64 `json:"high"`

	Participants int `json:"participants"` // those with a rating to forecast
	Series       int `json:"series"`       // their episodes
	N            int `json:"n"`            // ratings forecast: all but each series' first
	Dropped      int `json:"dropped"`      // rows with no participant or no step
	Folds        int `json:"folds"`

	RMSE ForecastErrors `json:"rmse"`
	// OneStep and OpenLoop are fitted to all the data, each by its own loss.
	OneStep  Rule `json:"one_step"`
	OpenLoop Rule `json:"open_loop"`
	// Warnings each name a trouble and its remedy.
	Warnings []string `json:"warnings"`
}

// ForecastErrors are root mean squared errors on held-out participants.
type ForecastErrors struct {
	OneStep     float64 `json:"one_step"`     // the rule, from the previous rating
	OpenLoop    float64 `json:"open_loop"`    // the rule, from the first rating alone
	LastRating  float64 `json:"last_rating"`  // the previous rating repeated
	FirstRating float64 `json:"first_rating"` // the first rating repeated
	// The Beta trust model, forecasting in the same two ways. They are nil with only
	// one kind of event, which cannot be read as success or failure.
	BetaOneStep  *float64 `json:"beta_one_step"`
	BetaOpenLoop *float64 `json:"beta_open_loop"`
}

// Rule holds the coefficients of x ← x + rate × (target(event) − x).
type Rule struct {
	Rise    Estimate `json:"rise"`
	Fall    Estimate `json:"fall"`
	Targets []Target `json:"targets"` // events in sort order
}

// Target is where an event, if repeated, would take the rating.
type Target struct {
	Event string `json:"event"`
	Estimate
}

// Estimate is a coefficient of a [Rule], with its 95% interval.
type Estimate struct {
	Value float64 `json:"estimate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Ratings counts the forecasts that depend on it. With none, it is an assumption.
	Ratings int `json:"ratings"`
}
