package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Range is an axis. If Low equals High, it covers the series.
type Range struct {
	Low, High float64
	// Label stands under the x axis.
	Label string
	// Whole keeps the ticks to whole numbers.
	Whole bool
}

func (r Range) covering(values []float64) Range {
	undrawn := func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }
	values = slices.DeleteFunc(slices.Clone(values), undrawn)
	if r.Low == r.High && len(values) > 0 {
		r.Low, r.High = slices.Min(values), slices.Max(values)
	}
	if r.Low == r.High {
		r.High++
	}
	return r
}

// A plot of lowRows or fewer would flatten its lines on a whole scale, so its axis keeps close to them.
const lowRows = 3

// closeAround returns a range with round ends that covers the values, within this one if that is set.
func (r Range) closeAround(values []float64) Range {
	tight := Range{Whole: r.Whole}.covering(values)
	ticks := tight.Ticks(4)
	step := ticks[1] - ticks[0]
	tight.Low, tight.High = step*math.Floor(tight.Low/step+1e-9), step*math.Ceil(tight.High/step-1e-9)
	if r.Low < r.High {
		tight.Low, tight.High = max(tight.Low, r.Low), min(tight.High, r.High)
	}
	if !(tight.Low < tight.High) {
		return r.covering(values)
	}
	return tight
}

// onRows returns the ticks of a y axis, and widens the range if that puts each in the middle of a row.
func (r Range) onRows(rows int) (Range, []float64) {
	const mostTicks, mostWidening = 8, 1.6
	if rows <= lowRows {
		return r, []float64{r.Low, r.High}
	}
	ticks := r.Ticks(max(2, min((rows-1)/2, mostTicks)))
	// With a tick on every row, a value between two would seem to be one of them.
	if 2*(len(ticks)-1) >= rows {
		ticks = []float64{ticks[0], ticks[len(ticks)-1]}
	}
	for rowsPerTick := rows - 1; rowsPerTick > 1; rowsPerTick-- {
		row := (ticks[1] - ticks[0]) / float64(rowsPerTick)
		low := ticks[0] - row*math.Ceil((ticks[0]-r.Low)/row-1e-9)
		span := row * float64(rows-1)
		if low+span >= r.High-row*1e-9 && span <= mostWidening*(r.High-r.Low) {
			return Range{Low: low, High: low + span}, ticks
		}
	}
	return r.byRows(rows, max(2, (rows+mostTicks-1)/mostTicks))
}

// byRows is for a range whose round values do not fit its rows. Each row is a whole number of small units, so that a
// tick can stand on any.
func (r Range) byRows(rows, rowsPerTick int) (_ Range, ticks []float64) {
	unit := math.Pow(10, math.Floor(math.Log10((r.High-r.Low)/float64(rows-1))))
	if r.Whole {
		unit = max(unit, 1)
	}
	low := unit * math.Floor(r.Low/unit+1e-9)
	row := unit * math.Ceil((r.High-low)/float64(rows-1)/unit-1e-9)
	for i := 0; i < rows; i += rowsPerTick {
		ticks = append(ticks, low+row*float64(i))
	}
	return Range{Low: low, High: low + row*float64(rows-1)}, ticks
}

// Ticks returns at most about that many round values within the range.
func (r Range) Ticks(most int) (ticks []float64) {
	rough := (r.High - r.Low) / float64(max(1, most))
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough*(1-1e-9) {
			step *= factor
			break
		}
	}
	if r.Whole {
		step = max(step, 1)
	}
	// A scale such as 1 to 7 is ticked from its own end, if that also reaches the other.
	first, steps := math.Ceil(r.Low/step-1e-9)*step, (r.High-r.Low)/step
	if r.Low == math.Trunc(r.Low) && math.Abs(steps-math.Round(steps)) < 1e-9 {
		first = r.Low
	}
	for i := 0.0; first+i*step <= r.High+step*1e-9; i++ {
		ticks = append(ticks, first+i*step)
	}
	// Five steps are enough for two round values in any range, unless they must be whole.
	const enough = 5
	if len(ticks) < 2 && most < enough {
		return r.Ticks(most + 1)
	} else if len(ticks) < 2 {
		return []float64{r.Low, r.High}
	}
	return ticks
}

// Ruler sets the ticks' values along a line of that width, as Interval places them.
func (r Range) Ruler(width int) string {
	const columnsPerTick = 4
	line := ""
	for _, tick := range r.Ticks(width / columnsPerTick) {
		text := Tick(tick)
		start := max(0, min(position((tick-r.Low)/(r.High-r.Low), width)-len(text)/2, width-len(text)))
		if line == "" || start > len(line) {
			line += strings.Repeat(" ", start-len(line)) + text
		}
	}
	return fmt.Sprintf("%-*s", width, line)
}

// Tick writes a tick's value briefly.
func Tick(value float64) string {
	switch size := math.Abs(value); {
	case size >= 1e6:
		return fmt.Sprintf("%.3gM", value/1e6)
	case size >= 1e4:
		return fmt.Sprintf("%.3gk", value/1e3)
	case size < 1e-9:
		return "0"
	}
	return fmt.Sprintf("%.4g", value)
}
