package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/power"
	"github.com/demur-lab/demur/tui/internal/theme"
)

const sizingLabel = "Simulating studies"

// sizing is a power analysis of the version with that hash.
type sizing struct {
	hash, finding string
	result        *analysis.Result
	// curve is nil for an adaptive study, which has no fixed size.
	curve *power.Analysis
}

// outOfReach reports whether no number of people was found to give the power.
func (z *sizing) outOfReach() bool {
	return z.curve != nil && (z.curve.Needed == nil || z.curve.Needed.Participants == nil)
}

func (t *designTab) sizedFor(hash string) *sizing {
	if t.sized == nil || t.sized.hash != hash {
		return nil
	}
	return t.sized
}

// sizeQuestion is what the user has typed.
type sizeQuestion struct{ outcome, contrast, points, studies string }

func (w *Screen) askToSize(s *study.Study) tea.Cmd {
	designs, err := power.Designs(s, "")
	if err != nil {
		w.refuse(err.Error())
		return nil
	}
	q := &sizeQuestion{outcome: designs[0].Outcome, studies: "10"}
	var outcomes []string
	for _, o := range s.File().Outcomes() {
		outcomes = append(outcomes, o.Name)
	}
	fields := []huh.Field{
		huh.NewSelect[string]().Title("The outcome").Options(huh.NewOptions(outcomes...)...).Value(&q.outcome).
			Height(4),
		huh.NewInput().Title("The two conditions or levels to compare").Value(&q.contrast).
			Placeholder("as A - B, or empty for the study's main comparison").Validate(func(text string) error {
			_, _, err := contrastIn(s, q.outcome, text)
			return err
		}),
	}
	title := "The smallest difference worth finding, in the outcome's points"
	if s.Rule() != nil {
		fields, title = nil, "The best refusal's true lead, in points"
	}
	fields = append(fields,
		huh.NewInput().Title(title).Placeholder("empty for a medium one").Value(&q.points).
			Validate(func(text string) error {
				if points, err := strconv.ParseFloat(cmp.Or(text, "1"), 64); err != nil || !(points > 0) {
					return errors.New("give a number above 0, such as 0.5")
				}
				return nil
			}),
		huh.NewSelect[string]().Title("How exactly").Value(&q.studies).Options(
			huh.NewOption("Roughly, from 10 simulated studies of each size", "10"),
			huh.NewOption("For a paper, from 200, which takes many minutes", "200")))
	return w.ask("Size "+s.Name(), func() tea.Cmd { return w.size(s, *q) }, fields...)
}

// contrastIn returns the first of an outcome's designs that has the contrast.
func contrastIn(s *study.Study, outcome, text string) (d *power.Design, c power.Contrast, err error) {
	designs, err := power.Designs(s, outcome)
	for _, d := range designs {
		c, refusal := d.ParseContrast(text)
		if refusal == nil {
			return d, c, nil
		}
		err = cmp.Or(err, refusal)
	}
	return nil, nil, err
}

func (w *Screen) size(s *study.Study, q sizeQuestion) tea.Cmd {
	ref, sized := w.inHand().ref, &sizing{hash: s.Hash()}
	points, _ := strconv.ParseFloat(q.points, 64) // the form has checked both
	studies, _ := strconv.Atoi(q.studies)
	w.current, w.design.showing, w.design.scroll, w.repeat = w.design, viewPower, 0, ""
	return w.start(sizingLabel, func(ctx context.Context, progress work.Progress) (_ then, err error) {
		assume := power.Assumptions{Dropout: power.UsualDropout}
		assume.Pilot.Params = s.Prior()
		run, args := power.Run{Seed: 1, Progress: progress}, []string{"power", ref, "--simulations", q.studies}
		if s.NamesItsFit() && s.Rule() == nil {
			args = append(args, "--params", s.Params())
			assume.Pilot.Params, err = w.lab.PilotParams(ctx, s)
		}
		if err == nil {
			err = w.lab.PilotOptions(ctx, s, &assume.Pilot)
		}
		var more []string
		if err == nil && s.Rule() != nil {
			more, err = sized.adaptive(ctx, s, assume,
				power.AdaptiveOptions{Lead: points, Simulations: studies, Run: run})
		} else if err == nil {
			more, err = sized.fixed(ctx, s, q, points, assume, power.Options{
				Alpha: 0.05, Target: 0.8, Simulations: studies, Run: run,
			})
		}
		return do(func() {
			w.design.sized, w.repeat = sized, w.command(append(args, more...)...)
			w.say("Press e to set the study's target, or p to try it on simulated people.")
			if sized.outOfReach() {
				w.message, w.failed = "No size was found. Press e to change the design, or z to ask again.", true
			}
		}), err
	})
}

// adaptive and fixed each return the flags that would ask the same of demur power.
func (z *sizing) adaptive(
	ctx context.Context, s *study.Study, assume power.Assumptions, o power.AdaptiveOptions,
) (flags []string, err error) {
	found, err := power.Adaptive(ctx, s, assume, o)
	if err != nil {
		return nil, err
	}
	z.result = analysis.AdaptivePower(found)
	z.finding = z.result.Blocks[0].Paragraph
	if o.Lead > 0 {
		flags = []string{"--effect", fmt.Sprint(o.Lead)}
	}
	return flags, nil
}

func (z *sizing) fixed(
	ctx context.Context, s *study.Study, q sizeQuestion, points float64, assume power.Assumptions, o power.Options,
) (flags []string, err error) {
	design, contrast, err := contrastIn(s, q.outcome, q.contrast)
	if err != nil {
		return nil, err
	}
	size := power.Size{Value: cmp.Or(points, power.UsualEffect), InPoints: points > 0}
	setup, err := power.NewSetup(ctx, design, contrast, size, assume)
	if err != nil {
		return nil, err
	}
	if z.curve, err = setup.Power(ctx, o); err != nil {
		return nil, err
	}
	z.result = analysis.Power(z.curve)
	z.finding = fmt.Sprintf("%s That is for a difference of %.2f points in %s.", analysis.NeededLines(z.curve)[0],
		setup.Points, setup.Outcome)
	flags = []string{"--outcome", q.outcome}
	if q.contrast != "" {
		flags = append(flags, "--contrast", q.contrast)
	}
	// A number in --effect is in log odds, unless the outcome is continuous.
	if points > 0 && design.Continuous() {
		flags = append(flags, "--effect", q.points)
	} else if points > 0 {
		flags = append(flags, "--effect", fmt.Sprintf("%.4g", setup.Effect))
	}
	return flags, nil
}

func (t *designTab) powerPane(scroll *int) theme.Draw {
	th, z := t.w.theme, t.sizedFor(t.w.shelf.detail.hash)
	if job := t.w.tasks[jobTask]; job != nil && job.label == sizingLabel {
		return t.w.notice("Power", "Simulating and analysing studies of several sizes, which can take a minute.")
	} else if z == nil {
		return t.w.notice("Power", "Press z to find how many people this design needs.")
	}
	legend := "● simulated · dotted: 95%"
	if z.curve == nil {
		legend = "by simulation"
	}
	return th.Pane("How many people", legend, func(width, height int) []string {
		lines := theme.Each(th.Bold.Render, theme.Wrap(z.finding, width))
		if z.curve == nil {
			lines = nil // its text opens with the finding
		} else {
			lines = append(lines, th.Plot(powerPlot(th, z.curve))(width, min(20, height-len(lines)-1))...)
		}
		lines = slices.Concat(lines, th.Warnings(width, z.result.Warnings()...),
			strings.Split(z.result.Text(width), "\n"))
		return th.Scrolled(lines, scroll, height)
	})
}

func powerPlot(th *theme.Theme, a *power.Analysis) chart.Plot {
	curve := chart.Series{Name: "power, %", Paint: th.Line(0)}
	simulated := chart.Series{Mark: '●'}
	for _, p := range a.Points {
		curve.X, simulated.X = append(curve.X, float64(p.Participants)), append(simulated.X, float64(p.Participants))
		band := [2]float64{p.Power.Low, p.Power.High}
		if p.Curve != nil {
			band = p.CurveBand
		}
		curve.Y = append(curve.Y, 100**cmp.Or(p.Curve, &p.Power.Estimate))
		curve.Low, curve.High = append(curve.Low, 100*band[0]), append(curve.High, 100*band[1])
		simulated.Y = append(simulated.Y, 100*p.Power.Estimate)
	}
	last := curve.X[len(curve.X)-1]
	target := chart.Series{Name: "target", X: []float64{0, last}, Y: []float64{80, 80}, Paint: th.Line(2)}
	return chart.Plot{
		X: chart.Range{High: last, Label: "people", Whole: true}, Y: chart.Range{High: 100},
		Series: []chart.Series{target, curve, simulated},
	}
}
