package analysis

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/kit/figure"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
)

// Likeness sets a sample's live ratings of one outcome beside simulated people's, on the scale of its answers.
type Likeness struct {
	FittedOutcome
	// Episodes and Draws count the sample's episodes, and the times that all of them were simulated.
	Episodes, Draws int
	// Steps is the last step at which anyone rated.
	Steps int

	// name and title are the sample's, for a column and for a panel.
	name, title string
	// first is the draw that is plotted.
	first []fit.Trajectory
	// means holds the mean line of the sample, and then that of the first draw.
	means     [2][][2]float64
	rated     variety
	simulated []variety
}

// NewLikeness returns nil if nobody rated the outcome in a live episode.
func NewLikeness(t *lab.Trajectories, o sim.NamedOutcome) *Likeness {
	draws := t.Draws[o.Name]
	if draws == nil {
		return nil
	}
	l := &Likeness{
		FittedOutcome: FittedOutcome{o, o.Range(), true}, Episodes: len(draws[0]), Draws: len(draws), first: draws[0],
		rated: varietyOf(draws[0], ratedIn),
		means: [2][][2]float64{meanLine(draws[0], ratedIn), meanLine(draws[0], simulatedIn)},
	}
	l.name, l.title = sampleNames(t.Sources)
	for _, draw := range draws {
		l.simulated = append(l.simulated, varietyOf(draw, simulatedIn))
	}
	for _, episode := range l.first {
		l.Steps = max(l.Steps, slices.Max(episode.Steps))
	}
	return l
}

// sampleNames never lets ratings that people did not give pass as participants'.
func sampleNames(sources []string) (name, title string) {
	switch made := phrase.Made(sources); {
	case made == "":
		return "participants", "Participants"
	case made != strings.Join(sources, ", "):
		return "mixed sample", "Mixed, not all people"
	case made == "simulated":
		return "pilot", "Pilot data, not people"
	case made == "model":
		return "language models", "Language models"
	}
	return "pilot and models", "Pilot and language models"
}

// side picks one of a trajectory's two lists of ratings.
type side func(fit.Trajectory) []float64

func ratedIn(t fit.Trajectory) []float64     { return t.Rated }
func simulatedIn(t fit.Trajectory) []float64 { return t.Simulated }

// meanLine averages the episodes at each step that anyone rated. One that was rated only before and after the step
// counts by interpolation, or the line would zigzag between those who were asked at different steps.
func meanLine(episodes []fit.Trajectory, of side) (line [][2]float64) {
	var steps []int
	for _, episode := range episodes {
		steps = append(steps, episode.Steps...)
	}
	slices.Sort(steps)
	for _, step := range slices.Compact(steps) {
		var values []float64
		for _, episode := range episodes {
			ratings := of(episode)
			if at, found := slices.BinarySearch(episode.Steps, step); found {
				values = append(values, ratings[at])
			} else if at > 0 && at < len(ratings) {
				share := float64(step-episode.Steps[at-1]) / float64(episode.Steps[at]-episode.Steps[at-1])
				values = append(values, ratings[at-1]+share*(ratings[at]-ratings[at-1]))
			}
		}
		line = append(line, [2]float64{float64(step), stat.Mean(values, nil)})
	}
	return line
}

// Jittered is true if the scale has so few points that Panels moves the lines apart.
func (l *Likeness) Jittered() bool { return l.Scale.Points > 1 && l.Scale.Points <= 21 }

// Panels has the sample and then the simulated people, each with the lines of at most that many episodes, and with
// the mean of all. Their values stay within Reach of the scale.
func (l *Likeness) Panels(most int) []figure.Crowd {
	panels := []figure.Crowd{{Title: l.title, Mean: l.means[0]}, {Title: "Simulated from the fit", Mean: l.means[1]}}
	// Steps of the golden ratio never fall in with a cycle of conditions, and leave no two offsets close together.
	taken, lines := make([]bool, l.Episodes), min(most, l.Episodes)
	for n, at := 0, 0.0; n < lines; at = math.Mod(at+math.Phi, 1) {
		i := int(at * float64(l.Episodes))
		if taken[i] {
			continue
		}
		taken[i], n = true, n+1
		offset := l.Reach() * (2*(float64(n)-0.5)/float64(lines) - 1)
		for place, of := range []side{ratedIn, simulatedIn} {
			var line [][2]float64
			for j, rating := range of(l.first[i]) {
				line = append(line, [2]float64{float64(l.first[i].Steps[j]), rating + offset})
			}
			panels[place].Lines = append(panels[place].Lines, line)
		}
	}
	return panels
}

// Reach is the most that Panels moves a line. It is well short of half a point, so each rating can still be read.
func (l *Likeness) Reach() float64 {
	if !l.Jittered() {
		return 0
	}
	return l.Scale.Span() * min(0.04, 0.25/float64(l.Scale.Points-1))
}

// variety holds the measures that varietyNames names. One is NaN if there are too few ratings for it.
type variety [3]float64

var varietyNames = [3]string{"SD of first ratings", "SD of individual means", "mean size of a change"}

func varietyOf(episodes []fit.Trajectory, of side) variety {
	var firsts, means, changes []float64
	var people []string
	byPerson := map[string][]float64{}
	for _, episode := range episodes {
		ratings := of(episode)
		if byPerson[episode.Participant] == nil {
			people = append(people, episode.Participant)
		}
		firsts = append(firsts, ratings[0])
		byPerson[episode.Participant] = append(byPerson[episode.Participant], ratings...)
		for i := 1; i < len(ratings); i++ {
			changes = append(changes, math.Abs(ratings[i]-ratings[i-1]))
		}
	}
	for _, person := range people {
		means = append(means, stat.Mean(byPerson[person], nil))
	}
	return variety{stat.StdDev(firsts, nil), stat.StdDev(means, nil), stat.Mean(changes, nil)}
}

// Table compares the sample with the mean of the simulated samples, whose range shows what chance alone does.
func (l *Likeness) Table() *document.Table {
	t := document.NewTable("in points", ">"+l.name, ">simulated", ">their range")
	number := func(value float64) document.Cell { return document.Number(value, l.Decimals()) }
	for i, name := range varietyNames {
		if math.IsNaN(l.rated[i]) {
			continue
		}
		values := l.simulatedValues(i)
		t.Add(name, number(l.rated[i]), number(stat.Mean(values, nil)),
			number(slices.Min(values)).Plain+" to "+number(slices.Max(values)).Plain)
	}
	return t
}

// Verdict names the measures in which the sample lies well outside the simulated ones: by over a quarter of their
// range, which for 20 normal samples is about 2.8 SDs from their mean.
func (l *Likeness) Verdict() string {
	if len(l.Table().Rows) == 0 {
		return "There are too few live ratings to compare with simulated ones."
	}
	var unlike []string
	for i, name := range varietyNames {
		values := l.simulatedValues(i)
		low, high := slices.Min(values), slices.Max(values)
		if beyond := max(low-l.rated[i], l.rated[i]-high); beyond > (high-low)/4 {
			unlike = append(unlike, "the "+name)
		}
	}
	if unlike == nil {
		return "Simulated people vary about as much as this sample does."
	}
	return "Simulated people differ from this sample in " + words.And(unlike) + "."
}

func (l *Likeness) simulatedValues(measure int) (values []float64) {
	for _, draw := range l.simulated {
		values = append(values, draw[measure])
	}
	return values
}
