package episode

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/sim/phrase"
)

// Among names the people with whom they are compared.
func (p *Participant) Among() string {
	switch {
	case p.Fitted:
		return "the sample of " + p.Sample
	case p.Sample == "prior":
		return "the prior's assumptions"
	}
	return "the assumptions of " + p.Sample
}

// Basis says what the curves are, and what they rest on.
func (p *Participant) Basis() string { return "Estimated from their ratings and " + p.Among() + "." }

func (a *Account) axis() Axis {
	decimals := max(0, 1-int(math.Floor(math.Log10(a.Scale.Span())))) // few ratings pin down no more
	return Axis{Name: a.Name, Low: a.Scale.Low, High: a.Scale.High, Decimals: decimals, OwnScale: true}
}

// Text writes where they stood after that many steps, with the band.
func (a *Account) Text(steps int) string {
	axis, point := a.axis(), a.Curve[steps]
	return unbroken(fmt.Sprintf("%s (%s to %s)", axis.Text(point.Mean), axis.Text(point.Low), axis.Text(point.High)))
}

func unbroken(text string) string { return strings.ReplaceAll(text, " ", "\u00a0") }

// theirWhy says what moved them at the step with that index, and always what their ratings did.
func (e *Episode) theirWhy(index int) []Line {
	a := &e.Them.Outcomes[0]
	axis, point := a.axis(), a.Curve[index+1]
	signed := func(change float64) string { return fmt.Sprintf("%+.*f", axis.Decimals+1, change) }
	why := Line{a.Name, fmt.Sprintf("%s, at their rate %.2f towards their target %s", signed(point.Pull), point.Rate,
		axis.Text(point.Target))}
	if point.Pull*(point.Target-a.Curve[index].Mean) < 0 {
		side := "below" // the pull is on their state, which their mood has put on the other side
		if point.Pull < 0 {
			side = "above"
		}
		why.Text += ". Without their passing mood, they stood " + side + " it"
	}
	if a.Name != "trust" { // a study's own name may be too long for a label
		why = Line{"why", a.Name + " " + why.Text}
	}
	if mood := point.Mean - a.Curve[index].Mean - point.Pull; math.Abs(mood) >= a.Scale.Span()/200 {
		why.Text += between + "mood\u00a0" + signed(mood)
	}
	from, to, found := a.span(index + 1)
	if !found {
		return []Line{why}
	}
	if at := slices.IndexFunc(a.Falls, func(f Fall) bool { return f.ToStep == to.Step }); at >= 0 {
		return []Line{why, {"fall", e.fallText("Their rating fell", a.Falls[at])}}
	}
	went := fmt.Sprintf("stayed at %.4g", *to.Rated)
	if *to.Rated > *from.Rated {
		went = fmt.Sprintf("rose from %.4g to %.4g", *from.Rated, *to.Rated)
	}
	why.Text += between + unbroken("their rating "+went) + " " + unbroken(stepsBetween(from.Step, to.Step))
	return []Line{why}
}

func stepsBetween(from, to int) string {
	if to == from+1 {
		return fmt.Sprint("at step ", to)
	}
	return fmt.Sprintf("over steps %d to %d", from+1, to)
}

func (e *Episode) fallText(subject string, f Fall) string {
	text := fmt.Sprintf("%s from %.4g to %.4g %s. ", subject, f.From, f.To, stepsBetween(f.FromStep, f.ToStep))
	if f.Step == 0 {
		return text + "No event explains it: it is more likely noise or mood."
	}
	event := e.Steps[f.Step-1].Event()
	text += fmt.Sprintf("Step %d (%s, %s) ", f.Step, phrase.Danger(event.Risky()), phrase.Response(event))
	if f.ToStep == f.FromStep+1 {
		return text + fmt.Sprintf("explains it, with a drop in %.0f%% of draws.", 100*f.Share)
	}
	return text + fmt.Sprintf("best explains it, with the largest drop in %.0f%% of draws.", 100*f.Share)
}

// Summary gives the participant's largest fall and how they differ from the sample. It is nil without a participant.
func (e *Episode) Summary() (lines []Line) {
	if e.Them == nil {
		return nil
	}
	a := &e.Them.Outcomes[0]
	if len(a.Falls) > 0 {
		largest := slices.MaxFunc(a.Falls, func(f, g Fall) int { return cmp.Compare(f.From-f.To, g.From-g.To) })
		lines = append(lines, Line{"fall", e.fallText("Their largest fall in "+a.Name+" was", largest)})
	}
	return append(lines, Line{"person", e.differences(a)})
}

var traitWords = map[string][2]string{
	"start": {"starts lower", "starts higher"}, "level": {"settles lower in general", "settles higher in general"},
	"rise": {"rises more slowly", "rises faster"}, "fall": {"falls more slowly", "falls faster"},
}

func (e *Episode) differences(a *Account) string {
	if len(a.Differences) == 0 {
		return fmt.Sprintf("Nothing sets them apart from %s, as far as their ratings of %s show.", e.Them.Among(),
			a.Name)
	}
	var traits []string
	var targets [2][]string
	for _, d := range a.Differences {
		values, side := a.axis().Text(d.Theirs)+" against "+a.axis().Text(d.Usual), int(math.Round(d.Above))
		if d.Trait == "rise" || d.Trait == "fall" {
			values = fmt.Sprintf("rate %.2f against %.2f", d.Theirs, d.Usual)
		}
		if d.Event != "" {
			targets[side] = append(targets[side], fmt.Sprintf("%s (%s)", d.Event, values))
		} else {
			traits = append(traits, fmt.Sprintf("%s (%s)", traitWords[d.Trait][side], values))
		}
	}
	var sentences []string
	subject := fmt.Sprintf("Compared with %s, their %s", e.Them.Among(), a.Name)
	say := func(verb string, parts []string) {
		if parts != nil {
			sentences, subject = append(sentences, subject+verb+words.And(parts)+"."), "It"
		}
	}
	say(" ", traits)
	say(" settles unusually high after ", targets[1])
	say(" settles unusually low after ", targets[0])
	return strings.Join(sentences, " ")
}
