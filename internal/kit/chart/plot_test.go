package chart

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestAPlotPutsEachThingWhereItsAxesSay(t *testing.T) {
	p := Plot{
		X: Range{Label: "step", Whole: true}, Y: Range{Low: 1, High: 7},
		Series: []Series{
			{Name: "up", Y: []float64{1, 4, 7}, Low: []float64{1, 2, 5}, High: []float64{3, 6, 7}},
			{Name: "rated", Y: []float64{7, math.NaN(), 1}, Mark: '●'},
		},
	}
	lines := p.Lines(32, 9)
	for row, want := range map[int]string{0: `^7┤● .* up$`, 6: `^1┤⠤.*● rated$`, 8: `^  0 +1 +2 +step$`} {
		if !regexp.MustCompile(want).MatchString(lines[row]) {
			t.Errorf("row %d should match %s:\n%s", row, want, strings.Join(lines, "\n"))
		}
	}
	if at := p.Columns([]float64{2}, 32, 9)[0]; []rune(lines[6])[at] != '●' || []rune(lines[4])[2] != '⠄' {
		t.Errorf("the last step is in column %d of:\n%s", at, strings.Join(lines, "\n"))
	}
}

func TestAPlotKeepsToItsSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.OneOf(rapid.Float64Range(-1e7, 1e7), rapid.Just(math.NaN())), 0, 9)
		y, width, height := values.Draw(t, "y"), rapid.IntRange(0, 90).Draw(t, "w"), rapid.IntRange(0, 20).Draw(t, "h")
		p := Plot{Series: []Series{{Name: "名前 of a line", Y: y, Low: y, High: y}, {Name: "b", Y: y, Mark: '●'}}}
		lines := p.Lines(width, height)
		if lines != nil && len(lines) != height ||
			slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > width }) {
			t.Fatalf("%s", strings.Join(lines, "\n"))
		}
	})
}

func TestLinesThatRunTogetherTakeTurnsAtTheColour(t *testing.T) {
	paint := func(mark string) Paint { return func(text ...string) string { return mark + text[0] } }
	p := Plot{Y: Range{High: 1}, Series: []Series{
		{Name: "a", Y: []float64{1, 1, 1}, Paint: paint("A")}, {Name: "b", Y: []float64{1, 1, 0}, Paint: paint("B")},
	}}
	if top := p.Lines(30, 9)[0]; !regexp.MustCompile(` 1┤(A[⠁-⣿]{3}B[⠁-⣿]{3}){2}A[⠁-⣿]+A a$`).MatchString(top) {
		t.Error(top)
	}
}

func TestALowPlotKeepsCloseToItsLine(t *testing.T) {
	lines := Plot{Y: Range{Low: 1, High: 7}, Series: []Series{{Y: []float64{3.2, math.NaN(), 4.6}}}}.Lines(30, 4)
	if !strings.HasPrefix(lines[0], "5┤") || !strings.HasPrefix(lines[1], "3┤") {
		t.Error(strings.Join(lines, "\n"))
	}
}

func TestATickStandsInTheMiddleOfItsRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		size, rows := math.Pow(10, 6*random.Float64()-3), 4+random.IntN(40)
		asked := Range{Low: size * random.NormFloat64(), Whole: size > 1 && random.IntN(2) == 0}
		asked.High = asked.Low + size*(0.1+random.Float64())
		axis, ticks := asked.onRows(rows)
		if len(ticks) < 2 || axis.Low > asked.Low+1e-6*size || axis.High < asked.High-1e-6*size {
			t.Fatalf("in %d rows, %v becomes %v, with ticks at %v", rows, asked, axis, ticks)
		}
		for _, tick := range ticks {
			row := (tick - axis.Low) / (axis.High - axis.Low) * float64(rows-1)
			if math.Abs(row-math.Round(row)) > 1e-6 {
				t.Fatalf("in %d rows, %g is at %.2f of %v", rows, tick, row, axis)
			}
		}
	}
}

func TestANameThatHasMovedPointsToItsLineAndADigitStandsForItself(t *testing.T) {
	p := Plot{Y: Range{Low: 1, High: 7}, Series: []Series{
		{Name: "a", Y: []float64{4, 4, 1}}, {Name: "b", Y: []float64{4, 4, 1}},
		{Y: []float64{3, 4, 3}, Mark: '●', Digits: true},
	}}
	lines := p.Lines(30, 6)
	if !strings.HasSuffix(lines[2], "↓a") || !strings.HasSuffix(lines[3], " b") ||
		!regexp.MustCompile(`(?s)[┤│].*4.*3`).MatchString(strings.Join(lines[1:3], "\n")) {
		t.Error(strings.Join(lines, "\n"))
	}
}
