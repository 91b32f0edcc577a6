package participant

import (
	"fmt"
	"math"
	"strings"

	"github.com/demur-lab/demur/internal/kit/chart"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// pictures holds a person, the robot and the work, for each pose. The robot has no face,
// which would say more than its words do.
var pictures = map[study.Pose][3]string{
	study.Standing: {` o    [..]            `, `/|\   |__|         [] `, `/ \   o  o        [][]`},
	study.Asking:   {` o  ? [..]            `, `/|\   |__|         [] `, `/ \   o  o        [][]`},
	study.Refusing: {` o    [..]            `, `/|\  -|__|         [] `, `/ \   o  o        [][]`},
	study.Working:  {` o           [..]     `, `/|\          |__|--[] `, `/ \       .. o  o [][]`},
	study.Harming:  {` o           [..]  !! `, `/|\          |__|--   `, `/ \       .. o  o [] []`},
}

// pictureHeight is the least window that has room for the picture beside a question.
const pictureHeight = 24

// scene draws a live episode's picture and the task's progress.
func (s *Screen) scene(size theme.Size, width int) []string {
	scene := s.page.Scene
	if scene == nil {
		return nil
	}
	const pictureWidth = 28
	label := plaintext.Width(plaintext.Line(scene.Task.Label))
	task := s.gauge(scene.Task, label, min(20, width-pictureWidth-label-6))
	if size.Height < pictureHeight {
		return []string{task}
	}
	picture := pictures[scene.Pose]
	return []string{
		s.theme.Muted.Render(picture[0]), s.theme.Muted.Render(theme.Pad(picture[1], pictureWidth)) + task,
		s.theme.Muted.Render(picture[2]), "",
	}
}

func (s *Screen) gauge(g study.Gauge, labelWidth, barWidth int) string {
	filled, empty := chart.Bar(g.Value, max(1, barWidth))
	return theme.Pad(plaintext.Line(g.Label), labelWidth) + " " + s.theme.Accent.Render(filled) +
		s.theme.Muted.Render(empty) + fmt.Sprintf(" %3.0f%%", math.Round(100*g.Value))
}

// drawGauges gives the first gauge a bar, and sets the others on one line under it.
func (s *Screen) drawGauges(p *panel) {
	if len(s.page.Gauges) == 0 {
		return
	}
	main := s.page.Gauges[0]
	label := plaintext.Width(plaintext.Line(main.Label))
	p.add("", s.gauge(main, label, min(30, p.width-label-6)))
	var others []string
	for _, g := range s.page.Gauges[1:] {
		others = append(others, g.String())
	}
	p.wrap("", strings.Join(others, " · "), s.theme.Muted.Render)
}
