package fit_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/testkit/reference"
)

// rEntries reads a file of R's results, by name.
func rEntries[T any](t *testing.T, path string) (entries T) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(text, &entries)); err != nil {
		t.Fatal(err)
	}
	return entries
}

// onSharedData runs a check on our own data, and on each named reference set.
func onSharedData(t *testing.T, check func(t *testing.T, frame fit.Frame, expected string), names ...string) {
	t.Run("synthetic", func(t *testing.T) { check(t, readFrame(t, "testdata/effects.csv"), "testdata/effects.json") })
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			check(t, readFrame(t, reference.Path(t, "ratings/data/"+name+".csv")),
				reference.Path(t, "ratings/expected/"+name+".json"))
		})
	}
}

// sameDigits is relative, so that it also holds a tiny p to account.
func sameDigits(t *testing.T, name string, got *float64, want float64) {
	t.Helper()
	if got == nil {
		t.Fatalf("%s is undefined, want %g", name, want)
	}
	near(t, name, *got, want, 1e-7*math.Abs(want)+1e-300)
}

func mustEffects(t *testing.T, frame fit.Frame, options fit.EffectsOptions) *fit.GroupEffects {
	t.Helper()
	e, err := fit.Effects(t.Context(), frame, options)
	if err != nil {
		t.Fatal(err)
	}
	encode(t, e)
	return e
}

func effectsFor(t *testing.T, frame fit.Frame, formula string) *fit.GroupEffects {
	outcome, by, _ := strings.Cut(formula, " ~ ")
	return mustEffects(t, frame, fit.EffectsOptions{Independent: true, Outcome: outcome, By: by, Draws: -1})
}

func TestANOVAMatchesR(t *testing.T) {
	onSharedData(t, func(t *testing.T, frame fit.Frame, expected string) {
		want := rEntries[struct {
			ANOVA struct {
				Formula string
				DF      [2]int
				Squares [2]float64 `json:"sum_squares"`
				F, P    float64
				Eta     float64 `json:"eta_squared"`
				Omega   float64 `json:"omega_squared"`
			}
		}](t, expected).ANOVA
		got := effectsFor(t, frame, want.Formula).ANOVA
		if [2]int{got.DF1, int(got.DF2)} != want.DF {
			t.Errorf("df = %d, %g, want %v", got.DF1, got.DF2, want.DF)
		}
		sameDigits(t, "between", &got.SSBetween, want.Squares[0])
		sameDigits(t, "within", &got.SSWithin, want.Squares[1])
		sameDigits(t, "F", got.F, want.F)
		sameDigits(t, "p", got.P, want.P)
		sameDigits(t, "eta squared", got.EtaSquared, want.Eta)
		sameDigits(t, "omega squared", got.OmegaSquared, want.Omega)
	}, "ai_decisions", "trolley", "wine")
}

func TestWelchMatchesR(t *testing.T) {
	onSharedData(t, func(t *testing.T, frame fit.Frame, expected string) {
		want := rEntries[struct {
			Welch struct {
				Formula string
				Pairs   []struct {
					fit.GroupPair
					Low  float64 `json:"ci_low"`
					High float64 `json:"ci_high"`
				}
			}
		}](t, expected).Welch
		pairs := effectsFor(t, frame, want.Formula).Pairs
		if len(pairs) != len(want.Pairs) {
			t.Fatalf("%d pairs, want %d", len(pairs), len(want.Pairs))
		}
		for i, w := range want.Pairs {
			got := pairs[i]
			if got.A != w.A || got.B != w.B {
				t.Fatalf("pair %d is %s − %s, want %s − %s", i, got.A, got.B, w.A, w.B)
			}
			near(t, "t", *got.T, *w.T, 1e-9)
			near(t, "g", *got.HedgesG, *w.HedgesG, 1e-9)
			sameDigits(t, "df", got.DF, *w.DF)
			sameDigits(t, "p", got.P, *w.P)
			sameDigits(t, "Holm's p", got.PHolm, *w.PHolm)
			sameDigits(t, "low", got.Low, w.Low)
			sameDigits(t, "high", got.High, w.High)
		}
	}, "trolley", "wine")
}

func TestGroupsMatchRAndTheirSummariesGiveTheSameTests(t *testing.T) {
	e := effectsFor(t, readFrame(t, "testdata/effects.csv"), "gappy ~ arm")
	summaries, n := "", 0
	for i, want := range rEntries[struct{ Groups [][]float64 }](t, "testdata/effects.json").Groups {
		g := e.Groups[i]
		for j, got := range []*float64{new(float64(g.N)), &g.Mean, g.SD, g.Median, g.Low, g.High} {
			sameDigits(t, g.Level, got, want[j])
		}
		summaries, n = fmt.Sprintf(";%s,%g,%g,%g", g.Level, want[0], want[1], want[2])+summaries, n+int(want[0])
	}
	if e.N != n || e.Dropped != 192-n {
		t.Errorf("used %d rows and dropped %d, want %d of 192 used", e.N, e.Dropped, n)
	}
	from := mustEffects(t, parseFrame(t, "group,N,Mean,SD"+summaries), fit.EffectsOptions{Summary: true})
	sameDigits(t, "F", from.ANOVA.F, *e.ANOVA.F)
	for i, pair := range from.Pairs {
		sameDigits(t, "t", pair.T, *e.Pairs[i].T)
	}
	// g = −0.99232, and its standard error is √(0.04 + g²/200) = 0.21195.
	pair := mustEffects(t, parseFrame(t, "group,n,mean,sd;10,50,1,1;9,50,0,1"),
		fit.EffectsOptions{Summary: true}).Pairs[0]
	near(t, "low", *pair.GLow, -1.4077, 1e-4)
	near(t, "high", *pair.GHigh, -0.5769, 1e-4)
}

func TestBCaMatchesBoot(t *testing.T) {
	for _, want := range rEntries[struct {
		BCa []struct {
			By, Unit string
			Ends     [2]float64
		}
	}](t, "testdata/effects.json").BCa {
		frame := readFrame(t, "testdata/effects.csv")
		if want.Unit == "rows" {
			frame.Columns = slices.DeleteFunc(frame.Columns, func(c fit.Column) bool { return c.Name == "participant" })
		}
		options := fit.EffectsOptions{Outcome: "y", By: want.By, Draws: 50_000, Independent: true}
		e := mustEffects(t, frame, options)
		if e.Interval != "bca_"+want.Unit {
			t.Errorf("interval = %s, want one over %s", e.Interval, want.Unit)
		}
		// Both sides have Monte Carlo error, of about 0.5% of the width together.
		tolerance := 0.015 * (want.Ends[1] - want.Ends[0])
		near(t, want.By+" low", *e.Pairs[0].GLow, want.Ends[0], tolerance)
		near(t, want.By+" high", *e.Pairs[0].GHigh, want.Ends[1], tolerance)
		t.Log(*e.Pairs[0].GLow, *e.Pairs[0].GHigh, want)

		options.Draws = 200
		first := encode(t, mustEffects(t, frame, options))
		if encode(t, mustEffects(t, shuffledRows(frame, 1), options)) != first {
			t.Error("the order of rows changes the result")
		}
		options.Seed++
		if encode(t, mustEffects(t, frame, options)) == first {
			t.Error("the seed changes nothing")
		}
	}
}

func TestEffectsWarnings(t *testing.T) {
	levels := func(n int) (data string) {
		for i := range 2 * n {
			data += fmt.Sprintf(";%d,%d", i/2, i)
		}
		return "g,y" + data
	}
	for data, wanted := range map[string][]string{
		"g,y;a,1;a,2;b,3;,4;b,":                               {"dropped 2 of 5", "Group of one", `"t":null`},
		"g,y;a,0.1;a,0.1;a,0.1;b,0.7;b,0.7;b,0.7":             {"Zero variance", `"f":null`, `"hedges_g":null`},
		"g,y;a,1;a,2":                                         {"One level", `"pairs":[]`, `"f":null`},
		"g,y;a,1;a,2;b,3;b,5":                                 {"No interval", `"g_low":null`},
		"g,y" + strings.Repeat(";a,1;a,2;a,4;b,3;b,5;b,6", 2): {"Small groups", `"g_low":-`},
		levels(21):  {"Many levels", `"a":"2","b":"10"`},
		levels(101): {"Too many levels", `"pairs":[]`},

		"participant,vignette,g,y;p,v,a,1;p,w,b,2;q,w,a,3": {
			`"y ~ g + (1 | participant) + (1 | vignette)"`, `"method":"mixed"`,
		},
		"participant,vignette,g,y;p,v,a,1;p,v,b,2;q,w,a,3;r,w,a,4": {"(1 | vignette) + (1 | vignette:g)"},
		"participant,g,y;p,1,0.5;p,2,2;,1,3":                       {"that person alone"},
		"participant,g,y;p,1,0.5;p,2,2;q,1,3": {
			`"y ~ factor(g) + (1 | participant)"`, "bca_participants",
		},
		"participant,g,y;p,a,1;q,a,2;r,b,3;s,b,5": {"bca_rows"},
	} {
		e := mustEffects(t, parseFrame(t, data), fit.EffectsOptions{Outcome: "y", By: "g", Draws: 200})
		for _, want := range wanted {
			wantMessage(t, []string{encode(t, e)}, want)
		}
	}
}

func TestEffectsRefusals(t *testing.T) {
	rows, summary := fit.EffectsOptions{Outcome: "y", By: "g"}, fit.EffectsOptions{Summary: true}
	for _, c := range []struct {
		data    string
		options fit.EffectsOptions
		want    string
	}{
		{"g,y;a,1;b,high", rows, `line 3: "y" is "high"`},
		{"g,y;a,1;b,1e200", rows, "line 3"},
		{"g,y;a,;,1", rows, "no row has both"},
		{"g,y;a,1", fit.EffectsOptions{Outcome: "y", By: "Y"}, "by itself"},
		{"g,y;a,1", fit.EffectsOptions{Outcome: "y", By: "g", Draws: 5}, "200 to"},
		{"group,n,mean;a,2,1", summary, `no column "sd"`},
		{"group,n,mean,sd;a,2,1,1;b,2.5,1,1", summary, "line 3"},
		{"group,n,mean,sd;a,2,1,-1", summary, "line 2"},
		{"group,n,mean,sd;a,2,1,1;a,2,1,2", summary, "another summary"},
		{"dv,group,n,mean,sd;x,a,2,1,1;y,a,2,1,2", summary, "x, y: pick one"},
		{
			"dv,group,n,mean,sd;trust,a,2,1,1", fit.EffectsOptions{Outcome: "trsut", Summary: true},
			`did you mean "trust"`,
		},
	} {
		_, err := fit.Effects(t.Context(), parseFrame(t, c.data), c.options)
		wantError(t, err, c.want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := fit.Effects(ctx, parseFrame(t, "g,y;a,1;b,2"), rows)
	wantError(t, err, "canceled")
}

// Tiny tables reach every way in which a number can be undefined.
func TestUndefinedEffectsAndReliabilitiesAreExplained(t *testing.T) {
	thorough.Only(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		data := "participant,g,y,z,w"
		for range 2 + random.IntN(9) {
			data += fmt.Sprintf(";%d,%d,0.%d,0.%d,0.%d", random.IntN(3), random.IntN(3), 1+random.IntN(3),
				1+random.IntN(2), 1+random.IntN(3))
		}
		frame := parseFrame(t, data)
		check := func(result any, warnings []string, causes ...string) {
			explained := slices.ContainsFunc(warnings, func(w string) bool {
				return slices.Contains(causes, strings.Split(w, ":")[0])
			})
			if text := encode(t, result); strings.Contains(text, "null") && !explained {
				t.Fatalf("%s gives %s", data, text)
			}
		}
		e := mustEffects(t, frame, fit.EffectsOptions{Outcome: "y", By: "g", Draws: 200})
		check(e, e.Warnings, "One level", "Group of one", "Zero variance", "No interval", "No tests")
		c := mustAlpha(t, frame, fit.AlphaOptions{Items: []string{"y", "z", "w"}})
		check(c, c.Warnings, "Zero variance", "Constant item", "Opposed item")
		if a, err := fit.ICC(frame, fit.ICCOptions{Outcome: "y", Target: "g", Rater: "participant"}); err == nil {
			check(a, a.Warnings, "One rater each", "No overlap", "Zero variance", "No agreement")
			for _, r := range a.ICC {
				if r.Estimate != nil && *r.Estimate > 1+1e-9 ||
					r.Low != nil && r.High != nil && (*r.Low > *r.Estimate+1e-9 || *r.High < *r.Estimate-1e-9) {
					t.Fatalf("%s gives %s", data, encode(t, r))
				}
			}
		}
	}
}
