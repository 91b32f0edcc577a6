package survey

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/plaintext"
)

// DraftText returns the draft as a file, with notes on what to check and what it leaves out.
func (in *Inspection) DraftText() string {
	var head, foot lines
	head.comment("A draft: check each entry. An item that is not one of demur's ratings is stored as it was given.")
	head.comment("`demur fit` needs a condition for each rating, such as risky_refuse_empathic.")
	for _, note := range in.notes {
		head.comment(note)
	}
	var reasons []string
	byReason := map[string][]string{}
	for _, left := range in.LeftOut {
		addNew(&reasons, left.Reason)
		byReason[left.Reason] = append(byReason[left.Reason], tidy(plaintext.Line(left.Column)))
	}
	for _, reason := range reasons {
		foot = append(foot, "")
		foot.comment("Left out, as " + reason + ":")
		for i, name := range byReason[reason] {
			last := &foot[len(foot)-1]
			if i > 0 && len(*last)+len(name) < 100 {
				*last += "; " + name
			} else {
				foot = append(foot, "#   "+name)
			}
		}
	}
	return strings.Join(head, "\n") + "\n" + in.Draft.String() + strings.Join(append(foot, ""), "\n")
}

// drafter writes a map that imports the file as it stands, and claims only what the file shows.
type drafter struct {
	*File
	in *Inspection
	m  *Map
	// records are the first that count, and person holds the participant of each.
	records []record
	person  []string
	// long is true if a participant can have several records.
	long bool
	// used holds the columns that the map names, and reasons why some others are left out.
	used    map[int]bool
	reasons map[int]string
	// items holds the item of each name, and taken those items. trials holds what ratings are about.
	items         map[string]string
	taken, trials map[string]bool
	// placed holds the records that some entry makes a trial of, by index.
	placed  map[int]bool
	loops   map[int]loopPlace
	guesses map[int]guess
}

func newDrafter(f *File, in *Inspection, records []record, screen *screen) *drafter {
	d := &drafter{
		File: f, in: in, m: &Map{Format: MapFormat}, records: records, used: map[int]bool{}, reasons: map[int]string{},
		items: map[string]string{}, taken: map[string]bool{}, trials: map[string]bool{}, placed: map[int]bool{},
	}
	for _, check := range screen.checks {
		d.reasons[check.at] = "the site's own"
		if !f.isBookkeeping(check.at) {
			d.reasons[check.at] = "a status that says who counts"
		}
	}
	return d
}

func (d *drafter) draft() {
	d.findParticipants()
	d.loops = d.findLoops()
	d.guesses = d.guessRatings()
	for column := range d.Columns {
		if d.isFree(column) && d.isAnswer(column) {
			d.addRule(column)
		}
	}
	// A map needs an entry, so without answers the other columns stand in for them.
	needsEntries := d.m.Ratings == nil
	for column, p := range d.in.Details {
		if !d.isFree(column) || !d.isWorthKeeping(column) {
			continue
		}
		_, inLoop := d.loops[column]
		isNumbers := p.Kind == KindNumbers
		inTrials := slices.ContainsFunc(d.filledRecords(column), func(i int) bool { return d.placed[i] })
		hasNoPlace := d.variesByTrial(column) && !inTrials
		switch {
		case hasNoPlace && !isNumbers && !needsEntries && !d.Columns[column].answer:
			d.reasons[column] = "about rows that hold no answer"
		case needsEntries || hasNoPlace || inLoop || isNumbers && p.codes != nil || d.Columns[column].answer:
			d.addRule(column)
		default:
			d.m.Keep, d.used[column] = append(d.m.Keep, p.Name), true
		}
	}
	if d.m.Ratings != nil {
		d.in.Draft = d.m
		d.listLeftOut()
	}
}

func (d *drafter) isFree(column int) bool { return !d.used[column] && d.reasons[column] == "" }

func (d *drafter) findParticipants() {
	found := d.findPeople()
	d.long = found.repeats || d.site.rows == rowsByRun || d.site.rows == rowsByID && d.site != plainTable
	if found.column >= 0 {
		d.m.Participant, d.used[found.column] = d.Columns[found.column].Name, true
		d.m.Long = found.repeats && d.site.rows == rowPerResponse
	}
	switch {
	case found.guessed:
		d.in.notes = append(d.in.notes, "The participant is a guess, from how that column's values repeat.")
	case found.column < 0 && !d.long:
		d.in.notes = append(d.in.notes, "No column seems to name people, so each row is taken as one participant.")
	}
	if found.repeats && d.site == plainTable {
		d.in.Layout = Long
	}
	run := 0
	for i := range d.records {
		if !d.long || d.site.rows == rowsByRun && i > 0 && d.records[i].startsRun(&d.records[i-1]) {
			run++
		}
		if d.site.rows == rowsByRun {
			d.person = append(d.person, fmt.Sprint(run))
		} else {
			d.person = append(d.person, fmt.Sprint(run, d.records[i].value(found.column)))
		}
	}
}

// isAnswer reports whether a column looks like a closed question.
func (d *drafter) isAnswer(column int) bool {
	c, p := d.Columns[column], d.in.Details[column]
	if strings.Contains(fold(c.Name), "consent") || c.shown || d.isContext(column) {
		return false
	}
	isResponse := c.answer || strings.HasSuffix(c.Name, ".response") || compact(c.Name) == "response"
	if !isResponse && d.guesses[column].rating == "" && d.describesRows(column) {
		return false
	}
	switch p.Kind {
	case KindNumbers:
		labelled := slices.ContainsFunc(p.seen, func(value string) bool {
			_, label, _ := numberAndLabel(value)
			return label != ""
		})
		return p.low >= -5 && p.high <= 10 || p.high <= 100 && d.guesses[column].rating != "" || labelled ||
			isResponse && d.isWorthKeeping(column)
	case KindLabels:
		recurring := len(p.Values) > 2 && len(p.Values) <= 11 && p.Filled > 2*len(p.Values)
		onScale := len(p.Values) > 2 && len(p.Values) <= 11 && d.sharesLabels(column)
		return (recurring || onScale) && !d.long || guessLabels(p, d.in.Details) != nil
	}
	return false
}

// describesRows reports whether a column stands beside the answers: where the site keeps those
// in a column of their own, or on all the rows of a person alike.
func (d *drafter) describesRows(column int) bool {
	if slices.ContainsFunc(d.Columns, func(c Column) bool { return c.answer }) {
		return true
	}
	s := &scene{drafter: d, indices: d.filledRecords(column)}
	return d.long && s.mostPerPerson(-1) > 1 && !d.variesByTrial(column)
}

var (
	categoryHeader = regexp.MustCompile(`(?i)gender|\bsex\b|geschlecht|cond|group|\barm\b|educat|country|randomiser`)
	amountHeader   = regexp.MustCompile(`\b(ms|rt|duration|time|income|salary)\b`)
	flowOrder      = regexp.MustCompile(`^FL_\d+_DO$`)
)

// isWorthKeeping reports whether a column looks like a measure or a category. Anything else may
// be about one person.
func (d *drafter) isWorthKeeping(column int) bool {
	c, p := d.Columns[column], d.in.Details[column]
	switch {
	case flowOrder.MatchString(c.Name):
		// Where each person saw one block of several, the block is their condition.
		return len(p.seen) > 1 && !p.many && !strings.Contains(strings.Join(p.seen, ""), "|")
	case p.Kind == KindNumbers:
		return p.fractions || p.high < 1e6 || p.high < 1e9 && amountHeader.MatchString(fold(c.Name))
	case p.Kind != KindLabels || c.shown:
		return false
	case categoryHeader.MatchString(c.Name) || guessLabels(p, d.in.Details) != nil:
		return true
	}
	holders := map[[2]string]bool{}
	values := map[string]bool{}
	for _, i := range d.filledRecords(column) {
		value := d.records[i].value(column)
		holders[[2]string{d.person[i], value}], values[value] = true, true
	}
	shared := 3*len(holders) >= 4*len(values)
	return shared || d.sharesLabels(column) || d.long && d.recurs(column) && d.variesByTrial(column)
}

// sharesLabels reports whether most of a column's words are also another's, as a scale's are.
func (d *drafter) sharesLabels(column int) bool {
	own := d.in.Details[column].Values
	for other, p := range d.in.Details {
		both := 0
		for _, value := range p.Values {
			if slices.Contains(own, value) {
				both++
			}
		}
		if other != column && both > 1 && 2*both > len(own) {
			return true
		}
	}
	return false
}

// recurs reports whether a column's words come again, or in one person's file are too short to be comments.
func (d *drafter) recurs(column int) bool {
	p := d.in.Details[column]
	isPhrase := func(value string) bool { return strings.Contains(value, " ") }
	onePerson := !slices.ContainsFunc(d.person, func(person string) bool { return person != d.person[0] })
	return p.Filled >= 2*len(p.Values) && p.Values != nil || onePerson && !slices.ContainsFunc(p.Values, isPhrase)
}

// filledRecords returns the indices of the first records that have a value in the column.
func (d *drafter) filledRecords(column int) (indices []int) {
	for i := range d.records {
		if d.records[i].value(column) != "" {
			indices = append(indices, i)
		}
	}
	return indices
}

func (d *drafter) listLeftOut() {
	for column, p := range d.in.Details {
		c := d.Columns[column]
		if d.used[column] || c.derived() && !c.answer {
			continue
		}
		reason := d.reasons[column]
		switch {
		case reason != "":
		case p.Kind == KindPersonal:
			reason = "personal"
		case p.Kind == KindPlatform:
			reason = "the site's own"
		case p.Kind == KindEmpty:
			reason = "empty"
		default:
			reason = "neither a measure nor a category (list one under keep to store it)"
		}
		d.in.LeftOut = append(d.in.LeftOut, LeftOut{d.title(column), reason})
	}
}

var gridRow = regexp.MustCompile(`^(.+\[).+\]$`)

// leastGrid is the fewest rows that make one entry of a grid.
const leastGrid = 4
