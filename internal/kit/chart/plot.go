package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
	"github.com/charmbracelet/x/ansi"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// Paint colours some text. A nil one leaves it as it is.
type Paint func(...string) string

func (p Paint) on(text string) string {
	if p == nil || strings.TrimSpace(text) == "" {
		return text
	}
	return p(text)
}

// Plot is a line chart with labelled axes. Unlike the other charts, it takes values in their own units.
type Plot struct {
	X, Y   Range
	Series []Series
	// Cursor, if set, draws an upright line at that x.
	Cursor *float64
	// Margin is the least width of the y axis's labels, so that plots can line up.
	Margin int
	// Frame paints the axes, the bands and the cursor.
	Frame Paint
}

// Series is a line. Later ones are drawn over earlier ones. A NaN in Y leaves a gap.
type Series struct {
	// Name, if any, stands beside the line's last point, so that no colour is needed to tell lines apart.
	Name string
	// X is 0, 1, 2 and so on if it is nil.
	X, Y []float64
	// Low and High, if set, are the edges of a band, which are drawn as dotted lines.
	Low, High []float64
	// Mark, if set, is drawn at each point, in place of a line. With Digits, a value from 0 to 9 is its own mark.
	Mark   rune
	Digits bool
	Paint  Paint
}

func (s *Series) x(i int) float64 {
	if s.X == nil {
		return float64(i)
	}
	return s.X[i]
}

// drawing is a plot's area, cell by cell. Owners holds the places of the series that pass through each cell.
type drawing struct {
	x, y                  Range
	yTicks                []float64
	width, height, margin int
	cells                 [][]rune
	owners                [][][]int
}

// Lines draws the plot in that many cells. It is empty if they are too few.
func (p Plot) Lines(width, height int) []string {
	const axisRows, leastWidth = 2, 8
	d := p.layOut(width, height-axisRows)
	if d.height < 2 || d.width < leastWidth {
		return nil
	}
	for range d.height {
		d.cells = append(d.cells, slices.Repeat([]rune{' '}, d.width))
		d.owners = append(d.owners, make([][]int, d.width))
	}
	for i := range p.Series {
		d.dotted(&p.Series[i], p.Series[i].Low)
		d.dotted(&p.Series[i], p.Series[i].High)
	}
	for row := 0; p.Cursor != nil && row < d.height; row++ {
		d.cells[row][d.dot(*p.Cursor, 0).X/2] = '│'
	}
	for i := range p.Series {
		d.trace(&p.Series[i], i)
	}
	labels, digits := d.yLabels()
	names := p.names(d, width-digits-2-d.width)
	lines := make([]string, d.height)
	for row := range lines {
		edge := "│"
		if labels[row] != "" {
			edge = "┤"
		}
		lines[row] = p.Frame.on(fmt.Sprintf("%*s%s", digits, labels[row], edge)) + p.painted(d, row) + names[row]
	}
	ruler, numbers := d.xAxis(width - digits - 1)
	margin := strings.Repeat(" ", digits)
	return append(lines, p.Frame.on(margin+"└"+ruler), p.Frame.on(margin+" "+numbers))
}

// Columns returns the column at which Lines draws each x, at that size.
func (p Plot) Columns(xs []float64, width, height int) []int {
	d, columns := p.layOut(width, height-2), make([]int, len(xs))
	_, digits := d.yLabels()
	for i, x := range xs {
		columns[i] = digits + 1 + d.dot(x, 0).X/2
	}
	return columns
}

func (p Plot) layOut(width, height int) *drawing {
	var xs, ys []float64
	longest := 0
	for _, s := range p.Series {
		for i := range s.Y {
			xs = append(xs, s.x(i))
		}
		ys, longest = slices.Concat(ys, s.Y, s.Low, s.High), max(longest, plaintext.Width(s.Name))
	}
	d := &drawing{x: p.X.covering(xs), y: p.Y.covering(ys), height: max(0, height), margin: p.Margin}
	if height <= lowRows {
		d.y = p.Y.closeAround(ys)
	}
	d.y, d.yTicks = d.y.onRows(height)
	_, digits := d.yLabels()
	if longest > 0 {
		width -= min(longest+1, 2*width/5)
	}
	d.width = width - digits - 1
	return d
}

// dot returns the place of a point among the braille dots, of which a cell has two across and four down.
// The y axis ends in the middle of its first and last rows, where their ticks are.
func (d *drawing) dot(x, y float64) canvas.Point {
	return canvas.Point{
		X: position((x-d.x.Low)/(d.x.High-d.x.Low), 2*d.width),
		Y: 1 + position((d.y.High-y)/(d.y.High-d.y.Low), 4*d.height-2),
	}
}

// dotted draws a band's edge, with one dot in every other cell.
func (d *drawing) dotted(s *Series, edge []float64) {
	const spacing = 4
	for i := 1; i < len(edge); i++ {
		from, to := d.dot(s.x(i-1), edge[i-1]), d.dot(s.x(i), edge[i])
		for x := from.X; x <= to.X && !math.IsNaN(edge[i-1]+edge[i]); x++ {
			if along := float64(x-from.X) / float64(max(1, to.X-from.X)); x%spacing == 0 {
				d.set(canvas.Point{X: x, Y: d.dot(0, edge[i-1]+along*(edge[i]-edge[i-1])).Y})
			}
		}
	}
}

// dotNumbers gives the number of each dot of a braille cell, by its row and column.
var dotNumbers = [4][2]int{{0, 3}, {1, 4}, {2, 5}, {6, 7}}

// set adds a dot to its cell.
func (d *drawing) set(at canvas.Point) {
	var dots runes.PatternDots
	dots[dotNumbers[at.Y%4][at.X%2]] = true
	cell := &d.cells[at.Y/4][at.X/2]
	*cell = runes.CombineBraillePatterns(*cell, runes.BraillePatternFromPatternDots(dots))
}

// leastMarkedRows keeps marks out of a plot so low that each would stand at one end of the scale.
const leastMarkedRows = 3

func (d *drawing) trace(s *Series, owner int) {
	pass := func(at canvas.Point) {
		d.set(at)
		if owners := &d.owners[at.Y/4][at.X/2]; !slices.Contains(*owners, owner) {
			*owners = append(*owners, owner)
		}
	}
	for i, y := range s.Y {
		to := d.dot(s.x(i), y)
		switch {
		case math.IsNaN(y):
		case s.Digits && y == math.Round(y) && y >= 0 && y <= 9:
			d.cells[to.Y/4][to.X/2], d.owners[to.Y/4][to.X/2] = '0'+rune(y), []int{owner}
		case s.Mark != 0 && d.height < leastMarkedRows:
		case s.Mark != 0:
			d.cells[to.Y/4][to.X/2], d.owners[to.Y/4][to.X/2] = s.Mark, []int{owner}
		case i == 0 || math.IsNaN(s.Y[i-1]):
			pass(to)
		default:
			for _, point := range graph.GetLinePoints(d.dot(s.x(i-1), s.Y[i-1]), to) {
				pass(point)
			}
		}
	}
}

// ofFrame owns the cells that no series passes through.
const ofFrame = -1

// owner returns the series that colours a cell. A cell has one colour, so named lines that run together take turns.
func (p Plot) owner(passing []int, column int) int {
	const columnsPerTurn = 3
	if len(passing) == 0 {
		return ofFrame
	}
	if last := passing[len(passing)-1]; p.Series[last].Name == "" {
		return last
	}
	return passing[column/columnsPerTurn%len(passing)]
}

func (p Plot) painted(d *drawing, row int) string {
	var line strings.Builder
	for from, to := 0, 0; from < d.width; from = to {
		owner, paint := p.owner(d.owners[row][from], from), p.Frame
		for to < d.width && p.owner(d.owners[row][to], to) == owner {
			to++
		}
		if owner != ofFrame {
			paint = p.Series[owner].Paint
		}
		line.WriteString(paint.on(string(d.cells[row][from:to])))
	}
	return line.String()
}

func (d *drawing) yLabels() (byRow []string, digits int) {
	byRow, digits = make([]string, d.height), d.margin
	for _, tick := range slices.Backward(d.yTicks) { // the lowest keeps a row that two would share
		if d.height > 0 {
			byRow[d.dot(0, tick).Y/4] = Tick(tick)
		}
		digits = max(digits, len(Tick(tick)))
	}
	return byRow, digits
}

// names keeps the order of the lines' ends, and moves names apart where those are close.
// A name that has moved points back to its line.
func (p Plot) names(d *drawing, room int) []string {
	named := slices.DeleteFunc(slices.Clone(p.Series), func(s Series) bool { return s.Name == "" || len(s.Y) == 0 })
	named = named[max(0, len(named)-d.height):]
	end := func(s Series) float64 { return s.Y[len(s.Y)-1] }
	slices.SortStableFunc(named, func(a, b Series) int { return cmp.Compare(end(b), end(a)) })
	byRow, row := make([]string, d.height), -1
	for i, s := range named {
		ends := d.dot(0, end(s)).Y / 4
		row = min(max(row+1, ends), d.height-len(named)+i)
		pointer := []string{"↑", " ", "↓"}[1+cmp.Compare(ends, row)]
		byRow[row] = s.Paint.on(pointer + ansi.Truncate(s.Name, room, "…"))
	}
	return byRow
}

// xAxis puts the label after the last number that leaves room for it.
func (d *drawing) xAxis(room int) (ruler, numbers string) {
	const columnsPerTick = 9
	marks := slices.Repeat([]rune{'─'}, d.width)
	if d.x.Label != "" {
		room -= plaintext.Width(d.x.Label) + 1
	}
	for _, tick := range d.x.Ticks(d.width / columnsPerTick) {
		column, text := d.dot(tick, 0).X/2, Tick(tick)
		start := max(0, column-len(text)/2)
		if d.x.Label == "" {
			start = min(start, room-len(text))
		}
		if (numbers == "" && start >= 0 || start > len(numbers)) && start+len(text) <= room {
			numbers += strings.Repeat(" ", start-len(numbers)) + text
			marks[column] = '┬'
		}
	}
	if d.x.Label != "" {
		numbers += strings.Repeat(" ", max(1, min(room+1, d.width+2)-len(numbers))) + d.x.Label
	}
	return string(marks), numbers
}
