package workbench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/review"
)

// followInterval is how often the files and the store are checked for news, such as a saved edit or a participant.
const followInterval = time.Second

// entry is a study: a file, a version in the store, or an import, which has only a name.
type entry struct {
	// ref is what lab.Study takes, and file the path of its file, if it has one.
	name, ref, file string
	study           *study.Study
	// problem is why the file could not be read.
	problem error
	// stamp changes with the file, or with the stored version.
	stamp string
}

// detail is what the screens show of the study in hand. Without a design, it has only usable.
type detail struct {
	hash    string
	design  *review.Design
	pages   []study.Page
	version lab.VersionStatus
	// people counts the study's participants, and sessions those of the dataset in hand.
	people, sessions *analysis.StudyStatus
	usable           uint64 // a hash of the usable ones among sessions
}

// shelf is what the folder and the store hold. Background work makes a new one from the last.
type shelf struct {
	// loaded is false until the study in hand has been read.
	loaded   bool
	entries  []entry
	datasets []analysis.Dataset
	fits     []data.Fit
	latest   *sim.Params
	// stamp changes whenever the store does.
	stamp string

	// chosen names the study in hand. Made is the source that the user has picked, if they have.
	chosen string
	made   *study.Source
	detail detail
}

// newestFit is the set that latest names. With no fit of people's ratings, it is the newest of
// any, whose name says that it is not theirs. It is nil if there is no fit.
func (s *shelf) newestFit() *sim.Params {
	if s.latest == nil && len(s.fits) > 0 {
		return s.fits[0].Params
	}
	return s.latest
}

func (s *shelf) place() int {
	return slices.IndexFunc(s.entries, func(e entry) bool { return e.key() == s.chosen })
}

// key tells entries apart. A file keeps its own while a mistake hides its name.
func (e entry) key() string { return cmp.Or(e.file, e.name) }

// inHand is empty if there is no study.
func (w *Screen) inHand() entry {
	if at := w.shelf.place(); at >= 0 {
		return w.shelf.entries[at]
	}
	return entry{}
}

// datasetsOf lists a study's. People come first, even if there are none yet.
func (s *shelf) datasetsOf(name string) []analysis.Dataset {
	own := slices.DeleteFunc(slices.Clone(s.datasets), func(d analysis.Dataset) bool { return d.Study != name })
	if len(own) == 0 || own[0].Made != "" {
		own = slices.Insert(own, 0, analysis.Dataset{Study: name})
	}
	return own
}

// dataset is the one that the user picked, or else the first that has sessions.
func (s *shelf) dataset() analysis.Dataset {
	if s.place() < 0 {
		return analysis.Dataset{}
	}
	own := s.datasetsOf(s.entries[s.place()].name)
	return own[max(0, slices.IndexFunc(own, func(d analysis.Dataset) bool {
		return s.made == nil && d.Sessions > 0 || s.made != nil && d.Made == *s.made
	}))]
}

// choose puts a study in hand, by its key or its name. Made may be nil.
func (w *Screen) choose(study string, made *study.Source) tea.Cmd {
	if study != w.shelf.chosen {
		w.shelf.detail, w.shelf.loaded, w.params = detail{}, false, nil
	}
	w.shelf.chosen, w.shelf.made = study, made
	w.dataset = w.shelf.dataset()
	return w.refresh()
}

func (w *Screen) nextDataset() tea.Cmd {
	own := w.shelf.datasetsOf(w.dataset.Study)
	if len(own) == 1 {
		w.say("This study has no simulated participants. Press p for a pilot.")
		return nil
	}
	return w.choose(w.shelf.chosen, &own[step(slices.Index(own, w.dataset), 1, len(own))].Made)
}

// refresh reads the store again, and then the current tab.
func (w *Screen) refresh() tea.Cmd { return w.follow(0) }

// follow reads the shelf after a pause, and goes on doing so. With a pause, it tells the tab only of real news.
func (w *Screen) follow(pause time.Duration) tea.Cmd {
	was := w.shelf
	return w.load("shelf", func(ctx context.Context) (then, error) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		now, err := was.read(ctx, w.lab, pause == 0)
		return func() tea.Cmd {
			if err != nil {
				w.refuse(err.Error())
				w.shelf.loaded, w.early = true, nil
				return w.follow(5 * followInterval)
			}
			news := pause == 0 || now.differs(&w.shelf)
			w.shelf, w.dataset = now, now.dataset()
			cmds, early := []tea.Cmd{w.follow(followInterval)}, w.early
			w.early = nil
			if news && w.child == nil {
				cmds = append(cmds, w.current.open())
			}
			for _, key := range early {
				cmds = append(cmds, w.Update(key))
			}
			return tea.Batch(cmds...)
		}, ctx.Err()
	})
}

func (s *shelf) differs(other *shelf) bool {
	return s.chosen != other.chosen || s.detail.hash != other.detail.hash || len(s.fits) != len(other.fits) ||
		s.asked() != other.asked()
}

// asked is what a result was worked out from.
type asked struct {
	dataset analysis.Dataset
	// usable changes whenever the set of usable sessions does, even if their number stays the same.
	usable uint64
	sample string
	// by is nil while demur picks the factor.
	by *string
}

// asked is a question about the whole dataset in hand.
func (s *shelf) asked() asked { return asked{dataset: s.dataset(), usable: s.detail.usable} }

// sameQuestion reports whether two differ at most in the people that they rest on.
func (a asked) sameQuestion(other asked) bool {
	return a.dataset.Study == other.dataset.Study && a.dataset.Made == other.dataset.Made && a.sample == other.sample &&
		a.by == other.by
}

func hashOfUsable(version string, people []data.Participant) uint64 {
	hash := fnv.New64()
	_, _ = fmt.Fprintln(hash, version) // a hash takes any bytes
	for i := range people {
		if people[i].Usable() {
			_, _ = fmt.Fprintln(hash, people[i].Session)
		}
	}
	return hash.Sum64()
}

func stampOf(paths ...string) (stamp string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// read returns the shelf as it is now. Unless it must read all, it keeps what rests on files that have not changed.
func (s shelf) read(ctx context.Context, l *lab.Lab, all bool) (_ shelf, err error) {
	// Sessions also go stale with time alone.
	stamp := stampOf(l.Path(), l.Path()+"-wal") + time.Now().Truncate(15*time.Second).String()
	changed := all || stamp != s.stamp
	s.stamp = stamp
	if changed {
		if err := s.readStore(ctx, l); err != nil {
			return s, err
		}
	}
	if s.entries, err = s.findStudies(ctx, l); err != nil {
		return s, err
	}
	s.settleChoice(ctx, l)
	s.loaded = true
	if s.place() < 0 {
		s.detail = detail{}
		return s, nil
	}
	switch e := s.entries[s.place()]; {
	case e.study == nil && (changed || s.detail.hash != ""):
		err = s.readUndesigned(ctx, l, e)
	case e.study != nil && (changed || e.study.Hash() != s.detail.hash):
		err = s.readDetail(ctx, l, e.study)
	}
	return s, err
}

// readUndesigned follows the sessions of an import, or of a file that has mistakes.
func (s *shelf) readUndesigned(ctx context.Context, l *lab.Lab, e entry) error {
	s.detail = detail{}
	if s.dataset().Sessions == 0 {
		return nil
	}
	store, err := l.Store(ctx)
	if err != nil {
		return err
	}
	people, err := store.Participants(ctx, s.dataset().Sample().Selection)
	s.detail.usable = hashOfUsable(e.stamp, people)
	return err
}

func (s *shelf) readStore(ctx context.Context, l *lab.Lab) (err error) {
	if s.datasets, err = analysis.Datasets(ctx, l); errors.Is(err, lab.ErrNoStore) {
		return nil
	} else if err != nil {
		return err
	}
	s.latest, _ = l.Params(ctx, "latest", nil) // there may be none
	s.fits, err = l.Fits(ctx, lab.MostFitsListed)
	return err
}

// settleChoice turns a name into a key. With no choice, it prefers a study that is served, then that of the newest
// fit, and then one that has ratings.
func (s *shelf) settleChoice(ctx context.Context, l *lab.Lab) {
	if s.place() >= 0 || len(s.entries) == 0 {
		return
	}
	wanted := []string{s.chosen}
	if store, err := l.Store(ctx); err == nil {
		wanted = append(wanted, store.Served(ctx)...)
	}
	if fit := s.newestFit(); fit != nil {
		wanted = append(wanted, fit.Studies...)
	}
	for _, d := range s.datasets {
		wanted = append(wanted, d.Study)
	}
	for _, name := range append(wanted, s.entries[0].name) {
		if at := slices.IndexFunc(s.entries, func(e entry) bool { return e.name == name }); at >= 0 {
			s.chosen = s.entries[at].key()
			return
		}
	}
}

func (s *shelf) readDetail(ctx context.Context, l *lab.Lab, of *study.Study) (err error) {
	d := &s.detail
	if d.hash != of.Hash() {
		if d.design, err = review.Describe(of); err != nil {
			return err
		}
		if d.pages, _, err = of.Rehearse(1); err != nil {
			return err
		}
		d.hash = of.Hash()
	}
	if d.version, err = l.VersionStatus(ctx, of); err != nil {
		return err
	}
	d.people, err = analysis.StatusOf(ctx, l, of, d.design, nil)
	d.sessions = d.people
	if made := s.dataset().Made; made != "" && err == nil {
		d.sessions, err = analysis.StatusOf(ctx, l, of, d.design, []study.Source{made})
	}
	if err == nil {
		d.usable = hashOfUsable("", d.sessions.People)
	}
	return err
}

// findStudies lists the study files here and in the folders below, and then the studies that only the store has.
func (s *shelf) findStudies(ctx context.Context, l *lab.Lab) (entries []entry, err error) {
	for _, pattern := range []string{"*.y*ml", "*/" + study.FileName, "*" + nextSuffix + "/*/" + study.FileName} {
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, path := range paths {
			if e, found := s.fileEntry(path); found {
				entries = append(entries, e)
			}
		}
	}
	store, err := l.Store(ctx)
	if errors.Is(err, lab.ErrNoStore) {
		return entries, nil
	} else if err != nil {
		return nil, err
	}
	versions, err := store.Versions(ctx)
	for _, v := range slices.Backward(versions) {
		if slices.ContainsFunc(entries, func(e entry) bool { return e.name == v.Name }) {
			continue
		}
		e := entry{name: v.Name, stamp: fmt.Sprint(v.Hash, v.Created)}
		if !v.Imported {
			e.ref = fmt.Sprint(v.Name, "@", v.Number)
			e.study, e.problem = store.Study(ctx, v.Name, v.Number)
		}
		entries = append(entries, e)
	}
	return entries, err
}

func (s *shelf) fileEntry(path string) (e entry, isStudy bool) {
	const largest = 5_000_000
	e = entry{file: path, stamp: stampOf(path)}
	e.ref = strings.TrimSuffix(path, string(filepath.Separator)+study.FileName)
	earlier := slices.IndexFunc(s.entries, func(other entry) bool { return other.file == path })
	if earlier >= 0 && s.entries[earlier].stamp == e.stamp && s.entries[earlier].problem == nil {
		return s.entries[earlier], true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return e, false
	}
	if text, _ := os.ReadFile(path); filepath.Base(path) != study.FileName && earlier < 0 &&
		!bytes.Contains(text, []byte("\nblocks:")) {
		return e, false
	}
	e.study, e.problem = study.Load(path)
	switch {
	case e.problem == nil:
		e.name = e.study.Name()
	case earlier >= 0:
		e.name = s.entries[earlier].name
	default:
		e.name = e.ref
	}
	return e, true
}
