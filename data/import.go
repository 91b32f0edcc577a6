package data

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/demur-lab/demur/data/table"
	"github.com/demur-lab/demur/study"
)

const importChannel = "import"

// ImportSummary accounts for every row of an import: read = imported + skipped.
type ImportSummary struct {
	Study        string `json:"study"`
	RowsRead     int    `json:"rows_read"`
	RowsImported int    `json:"rows_imported"`
	// RowsSkipped are those of participants that the study already has.
	RowsSkipped int `json:"rows_skipped"`
	// RowsLive counts the imported rows that belong to a live episode, and RowsRepeated
	// those that are the same as an earlier row of their participant.
	RowsLive     int `json:"rows_live"`
	RowsRepeated int `json:"rows_repeated"`
	Participants int `json:"participants"`
	// Sources counts the new participants by source.
	Sources map[study.Source]int `json:"sources"`
}

// importedSession is one participant of the file being imported.
type importedSession struct {
	importedPerson
	line, rows int
	// session is 0 for someone whom the study already has, with earlierDigest.
	session       int64
	earlierDigest string
	hashes        []uint64 // of the rows
	episodes      map[string][]liveMark
}

// liveMark is enough of a live row to check its episode for gaps.
type liveMark struct{ step, events, line int }

type importer struct {
	t        *tx
	summary  ImportSummary
	version  Version
	sessions map[[3]string]*importedSession
	order    []*importedSession
	keys     map[[2]string]bool // source and id, as given out in this import
}

// Import reads a long table into the named study, whole or not at all. The file
// is named in errors. Participants whom the study already has are skipped if
// their rows are the same, and are an error if not.
func (s *Store) Import(ctx context.Context, studyName, file string, r *table.Reader) (ImportSummary, error) {
	if studyName == "" || strings.Contains(studyName, "@") {
		return ImportSummary{}, fmt.Errorf("%q cannot name a study: give a name with no @ through --study", studyName)
	}
	layout, err := newLongLayout(r)
	if err != nil {
		return ImportSummary{}, err
	}
	im := &importer{
		summary:  ImportSummary{Study: studyName, Sources: map[study.Source]int{}},
		sessions: map[[3]string]*importedSession{}, keys: map[[2]string]bool{},
	}
	err = s.write(ctx, func(t *tx) error {
		im.t = t
		for row, err := range r.Rows() {
			if err != nil {
				return err
			}
			read, err := layout.read(row)
			if err == nil {
				err = im.add(row, &read)
			}
			if err = cmp.Or(t.err, err); err != nil {
				return err
			}
		}
		if im.summary.RowsRead == 0 {
			return fmt.Errorf("%s has a header but no rows: is it the right file?", file)
		}
		return im.finish(file)
	})
	return im.summary, err
}

func (im *importer) add(row table.Row, read *longRow) error {
	session := im.sessionOf(read.person, row.Line())
	if read.person.id = session.id; read.person != session.importedPerson {
		return row.Errorf(-1, "participant %.40q has another status, list or exclusion on line %d: make their rows agree", session.id, session.line)
	}
	im.summary.RowsRead++
	session.rows++
	page := &read.page
	trial := page.Trial
	trial.Number = 0
	hash := sha256.Sum256(fmt.Append(nil, trial, page.episode, page.Answers))
	session.hashes = append(session.hashes, binary.LittleEndian.Uint64(hash[:]))
	if page.episode != "" {
		session.episodes[page.episode] = append(session.episodes[page.episode], liveMark{trial.Step, len(trial.Events), row.Line()})
	}
	if session.session == 0 {
		im.summary.RowsSkipped++
		return nil
	}
	page.Number, page.Trial.Number = session.rows, cmp.Or(page.Trial.Number, session.rows)
	if trial.Vignette == "" && page.episode == "" {
		page.Trial.Number = 0
	}
	im.t.insertPage(session.session, page)
	im.summary.RowsImported++
	if page.episode != "" {
		im.summary.RowsLive++
	}
	return nil
}

func (im *importer) sessionOf(person importedPerson, line int) *importedSession {
	key := norm.NFC.String(person.id)
	inFile := [3]string{person.study, string(person.source), key}
	if session := im.sessions[inFile]; session != nil {
		return session
	}
	// Ids belong to their study, so two studies in one file may share one.
	if im.keys[[2]string{string(person.source), key}] {
		person.id, key = person.study+"/"+person.id, person.study+"/"+key
	}
	im.keys[[2]string{string(person.source), key}] = true
	session := &importedSession{importedPerson: person, line: line, episodes: map[string][]liveMark{}}
	im.sessions[inFile], im.order = session, append(im.order, session)

	t, name := im.t, im.summary.Study
	if t.get(`SELECT coalesce(rows_digest, '') FROM identities i JOIN sessions ON id = session_id
		WHERE study = ? AND i.source = ? AND key = ?`, name, person.source, key).into(&session.earlierDigest) {
		return session
	}
	if im.version.id == 0 {
		im.version = t.addVersion(name, "", importChannel, nil)
	}
	session.session, _ = t.exec(`INSERT INTO sessions (study_id, source, status, list, channel, started_at, updated_at, excluded)
		VALUES (?, ?, ?, ?, ?, ?6, ?6, ?7)`, im.version.id, person.source, person.status, person.list, importChannel, stamp(t.now), person.excluded)
	t.identify(session.session, name, person.source, key, person.id)
	im.summary.Participants++
	im.summary.Sources[person.source]++
	return session
}

func (im *importer) finish(file string) error {
	whole := sha256.New()
	for _, session := range im.order {
		// A sum, so that the order of the rows does not matter.
		var sum uint64
		for _, hash := range session.hashes {
			sum += hash
		}
		digest := strconv.FormatUint(sum, 16)
		if slices.Sort(session.hashes); session.session != 0 {
			im.summary.RowsRepeated += session.rows - len(slices.Compact(session.hashes))
		}
		if session.session == 0 && digest != session.earlierDigest {
			return fmt.Errorf("%s, line %d: study %s already has a participant %.40q, with other rows: import this file under another name with --study",
				file, session.line, im.summary.Study, session.id)
		}
		if err := session.checkEpisodes(); err != nil {
			return fmt.Errorf("%s, %w", file, err)
		}
		im.t.exec("UPDATE sessions SET rows_digest = ? WHERE id = ?", digest, session.session)
		_, _ = fmt.Fprintln(whole, session.session, digest) // a hash takes any write
	}
	im.t.exec("UPDATE studies SET hash = ? WHERE id = ?", fmt.Sprintf("%x", whole.Sum(nil)), im.version.id)
	return nil
}

// checkEpisodes makes sure that each row's events lead from the one before.
func (s *importedSession) checkEpisodes() error {
	var first *liveMark
	var problem error
	for name, marks := range s.episodes {
		slices.SortStableFunc(marks, func(a, b liveMark) int { return cmp.Compare(a.step, b.step) })
		previous := 0
		for i, mark := range marks {
			var err error
			if i > 0 && mark.step == previous {
				err = errors.New("repeats a step: remove one of the rows")
			} else if mark.events != mark.step-previous {
				err = fmt.Errorf("goes from step %d to %d but lists %d events: list every event since the previous row", previous, mark.step, mark.events)
			}
			if err != nil && (first == nil || mark.line < first.line) {
				first, problem = &mark, fmt.Errorf("line %d: episode %.40q %w", mark.line, name, err)
			}
			previous = mark.step
		}
	}
	return problem
}
