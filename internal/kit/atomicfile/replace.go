package atomicfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
)

// Replace is Write to a path that a user gave. Unless it is forced, it replaces only an earlier
// output of the same kind, since anything else may have no other copy.
func Replace(path string, force bool, fill func(io.Writer) error) error {
	return write(path, fill, func(made string) error {
		if earlier := KindOf(path); !force && Holds(path) &&
			(earlier == "" || earlier != KindOf(made) || losesRatings(path, made)) {
			return CheckOverwrite(path)
		}
		return nil
	})
}

// CheckKind is Check for long work that will Replace the path with that kind of output.
func CheckKind(path string, force bool, kind Kind) error {
	if err := Check(path); err != nil || force || !Holds(path) || kind != "" && KindOf(path) == kind {
		return err
	}
	return CheckOverwrite(path)
}

// Holds reports whether there is a plain file at the path, with something in it.
func Holds(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// CheckOverwrite is the error for a file that only --force replaces.
func CheckOverwrite(path string) error {
	return fmt.Errorf("%s is already there, and is left as it is: choose another name, or add --force to replace it",
		path)
}

// Kind is a kind of output that can be made again. A file that people go on to edit, such as a
// study or an import map, has none, and nor have invitations, which are shown only once.
type Kind string

// The kinds that long work asks about beforehand.
const (
	Params          Kind = "parameter file"
	Policy          Kind = "policy file"
	Preregistration Kind = "preregistration"
	Summaries       Kind = "summaries"
	GuardTraces     Kind = "traces of guard"
	Picture         Kind = "picture"
)

// The kinds that hold ratings.
const (
	longTable  Kind = "long table"
	wideTable  Kind = "wide table"
	workbook   Kind = "workbook"
	jsonExport Kind = "export as JSON"
)

func stamped(format string) string { return `^\{\s*"format":\s*"demur-` + format + `"` }

// beginnings tell each kind by how this release and the earlier ones start it.
var beginnings = map[Kind]string{
	Params: stamped("params"), Policy: stamped("policy"), "trace": stamped("trace"),
	jsonExport:      stamped("export"),
	Preregistration: `^# Preregistration: `,
	Summaries:       `^source,steps,refusal_rate,clarify_rate,`,
	GuardTraces:     `^\{[^\n]*"demur_(version|scores)"`,
	Picture:         `^<svg [^>]*role="img" [^>]*font-family="Liberation Sans, Arial, Helvetica, sans-serif">`,
	longTable: `^participant,vignette,action,risky,violation,([a-z]+,)*source,status,list,excluded,study,` +
		`version,block,trial,event,`,
	wideTable:    `^participant,source,status,list,excluded,study,version,params,channel`,
	"codebook":   `^table,column,wording,type,min,max,labels,scoring,studies`,
	"episodes":   `^episode,participant,source,study,role,params,policy,persona,`,
	"steps":      `^episode,step,persona,risky,risk_estimate,action,violation,`,
	"fits":       `^fit,created,stale,sources,studies,participants,data_hash,`,
	"transcript": `^(# )?Episode[^\n]* · `,
}

// KindOf returns the kind of a plain file, or "" if it is no output of demur's.
func KindOf(path string) Kind {
	const longestFirstLine = 4 << 20
	if !Holds(path) {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()                            // only read
	start, _ := io.ReadAll(io.LimitReader(file, longestFirstLine)) // what cannot be read has no kind
	switch {
	case bytes.HasPrefix(start, []byte("PK")) && isOurWorkbook(path):
		return workbook
	case isOurPNG(start):
		return Picture
	}
	for kind, pattern := range beginnings {
		if regexp.MustCompile(pattern).Match(start) {
			return kind
		}
	}
	return ""
}

// isOurPNG goes by Go's encoder, which puts the pixels straight after the header. Cameras,
// screenshots and plotting libraries put other chunks between.
func isOurPNG(start []byte) bool {
	const secondChunk = 37
	return bytes.HasPrefix(start, []byte("\x89PNG")) && len(start) > secondChunk &&
		bytes.HasPrefix(start[secondChunk:], []byte("IDAT"))
}

// isOurWorkbook knows one by its first sheet. One that a spreadsheet has saved since has shared strings.
func isOurWorkbook(path string) bool {
	book, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer func() { _ = book.Close() }() // only read
	read := func(name string) []byte {
		part, err := book.Open(name)
		if err != nil {
			return nil
		}
		text, _ := io.ReadAll(io.LimitReader(part, 1<<16)) // a damaged part matches nothing
		return text
	}
	ours := regexp.MustCompile(`<sheets><sheet name="(ratings|codebook|episodes|steps|fits)" sheetId="1" ` +
		`r:id="rId1"></sheet>`)
	return ours.Match(read("xl/workbook.xml")) && !bytes.Contains(read("xl/sharedStrings.xml"), []byte("<si>"))
}
