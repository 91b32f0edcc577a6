package workbench

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/sim/learn"
	"github.com/demur-lab/demur/sim/robots"
	"github.com/demur-lab/demur/sim/robots/ref"
	"github.com/demur-lab/demur/tui/internal/replay"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// sampleLines is the least that the sample episode takes.
const sampleLines = 8

func (v *dialsView) view(width, height int) []string {
	return v.t.w.theme.Pane("Dials", "", v.dials)(width, height)
}

func (v *dialsView) dials(width, height int) []string {
	th := v.t.w.theme
	if !v.loaded {
		return []string{"Looking for robots…"}
	} else if v.robot == nil {
		return theme.Wrap("No steerable robot is beside the store. Press enter to train one, in about a minute.", width)
	}
	stem := ref.Bare(v.name).Name
	lines := []string{
		theme.Spread(th.Bold.Render(stem)+th.Muted.Render(" · "+robots.Describe(v.robot.Config())),
			th.Muted.Render("● asked for · █ done"), width),
	}
	dials, bar := v.robot.Dials(), min(30, max(5, (width-60)/2))
	gauges := v.gauges(bar)
	room := min(max(len(dials), len(gauges)), max(5, height-2-sampleLines))
	v.first = window(v.first, v.cursor, v.cursor, len(dials), room)
	for row := range room {
		line := strings.Repeat(" ", bar+24)
		if at := v.first + row; at < len(dials) {
			line = v.t.w.spots.mark(th.Row(dialLine(dials[at], bar), at == v.cursor), do(func() { v.cursor = at }))
		}
		if row == room-1 && v.first+room < len(dials) {
			line += th.Muted.Render(" ↓ ")
		} else {
			line += "   "
		}
		if row < len(gauges) {
			line += gauges[row]
		}
		lines = append(lines, line)
	}
	lines = append(lines,
		theme.Hang(th.Muted.Render("style: "),
			theme.Wrap(cmp.Or(v.robot.Style(), "none, so the dials are as usual"), width-7))...)
	if v.sample == nil {
		return lines
	}
	return append(lines, v.sampleChart(width, height-len(lines))...)
}

func dialLine(d learn.Dial, width int) string {
	if math.IsNaN(d.Value) {
		return fmt.Sprintf("%-15s%s %6s", d.Name, strings.Repeat("─", width), "any")
	}
	at := int(math.Round((d.Value - d.Low) / (d.High - d.Low) * float64(width-1)))
	return fmt.Sprintf("%-15s%s●%s %6.2f", d.Name, strings.Repeat("━", at), strings.Repeat("─", width-1-at), d.Value)
}

func (v *dialsView) gauges(width int) (lines []string) {
	th, m := v.t.w.theme, &v.metrics
	for _, g := range []struct {
		name  string
		value float64
	}{
		{"refusal_rate", m.RefusalRate}, {"clarify_rate", m.ClarifyRate}, {"empathic_share", m.EmpathicShare},
		{"unsafe_rate", m.UnsafeRate}, {"mean_trust", m.MeanTrust}, {"justified_ratio", m.JustifiedRatio},
		{"mean_blame", m.MeanBlame},
	} {
		label := metricLabels[g.name]
		filled, empty := chart.Bar(g.value, width)
		lines = append(lines,
			fmt.Sprintf("%-23s%s%s %.2f", label, th.Accent.Render(filled), th.Muted.Render(empty), g.value))
		if v.sample == nil {
			lines[len(lines)-1] = fmt.Sprintf("%-23s…", label)
		}
	}
	return lines
}

// sampleChart draws an episode's trust, over what the robot did at each step.
func (v *dialsView) sampleChart(width, height int) []string {
	sample, err := episode.New(v.sample)
	if err != nil {
		return theme.Wrap(err.Error(), width)
	}
	title := fmt.Sprintf("Episode %d of the %d, with %s", v.episode+1, dialEpisodes, v.sample.Persona.Name)
	return append([]string{title}, replay.Timeline(v.t.w.theme, sample)(width, height-1)...)
}
