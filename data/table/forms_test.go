package table

import (
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

func utf16(t *testing.T, text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestFormsOfOneTable(t *testing.T) {
	const (
		plain = "id,action,trust\n007,comply,5\nZoë,clarify,\n"
		want  = "id|action|trust / 007|comply|5 / Zoë|clarify|"
	)
	swap := func(from, to string) string { return strings.ReplaceAll(plain, from, to) }
	forms := map[string]string{
		"plain":                 plain,
		"semicolons":            swap(",", ";"),
		"tabs":                  swap(",", "\t"),
		"pipes":                 swap(",", "|"),
		"sep line":              "sep=:\r\n" + swap(",", ":"),
		"saved sep line":        "\"sep=;\";;\n" + swap(",", ";"),
		"CRLF":                  swap("\n", "\r\n"),
		"CR":                    swap("\n", "\r"),
		"doubled CR":            swap("\n", "\r\r\n"),
		"no last line end":      strings.TrimSpace(plain),
		"Ctrl-Z":                plain + "\x1a",
		"BOM":                   "\ufeff" + swap("id,", `"id",`),
		"Windows-1252":          swap("ë", "\xeb"),
		"Windows-1252 with BOM": "\ufeff" + swap("ë", "\xeb"),
		"UTF-16LE":              utf16(t, swap(",", "\t"), unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":              utf16(t, plain, unicode.BigEndian, unicode.UseBOM),
		"bare UTF-16LE":         utf16(t, plain, unicode.LittleEndian, unicode.IgnoreBOM),
		"bare UTF-16BE":         utf16(t, plain, unicode.BigEndian, unicode.IgnoreBOM),
		"title":                 "Ratings\n\n" + plain,
		"padded title":          "Ratings,,\n,,\n" + plain,
		"title that is a name":  "Trust\n" + plain,
		"title with a comma":    "Ratings, March\n" + plain,
		"title with quotes":     "\"Robot\" ratings\n" + plain,
		"comma over semicolons": "Ratings, wave 2, March\n" + swap(",", ";"),
		"export details":        "Exported by,Ann\nYear,2024\n\n" + plain,
		"comments":              "# one, two, three, four\n# five, six, seven\n" + plain,
		"group names":           ",Trial,\n" + plain,
		"code fence":            "```csv\n" + plain + "```\n",
		"empty rows":            "\n \n" + swap("5\n", "5\n\n,,\n \u00a0\n") + ",,,,,\n",
		"empty columns":         ",id,,action,trust,,\n,007,,comply,5,,\n,Zoë,,clarify,,,\n",
		"R row names":           "\"\",\"id\",\"action\",\"trust\"\n\"1\",\"007\",\"comply\",5\n\"2\",\"Zoë\",\"clarify\",\n",
		"spaces":                swap(",", "\u00a0, "),
		"spaces around quotes":  swap(",comply,", `, "comply" ,`),
		"Excel text":            swap("007", `="007"`),
		"quoted Excel text":     swap("007", `"=""007"""`),
		"short row":             swap("clarify,", "clarify"),
		"joined files":          "Ratings\n" + swap("5\n", "5\nRatings\n\ufeff\"ID\",Action ,trust\n"),
	}
	for name, file := range forms {
		t.Run(name, func(t *testing.T) {
			for _, expect := range [][]string{nil, {"trust"}, {"id", "trust", "absent"}} {
				r, err := NewReader("t.csv", iotest.OneByteReader(strings.NewReader(file)), Options{Expect: expect})
				if err != nil {
					t.Fatalf("expecting %q: %v", expect, err)
				}
				if got, err := collect(r); err != nil || show(got) != want {
					t.Errorf("expecting %q: got %q, %v", expect, show(got), err)
				}
			}
		})
	}
}

func TestCloseCalls(t *testing.T) {
	expect := func(names ...string) Options { return Options{Expect: names} }
	tests := []struct {
		name, file, want string
		opts             Options
	}{
		{"header only", "a;b\n", "a|b", Options{}},
		{"one column", "note\nhello\nyes; no\nbye\nend\n", "note / hello / yes; no / bye / end", Options{}},
		{"one column under a title", "Ratings\ntrust\n5\n", "trust / 5", expect("trust")},
		{"one column with row names", "\"\",x\n1,a\n2,b\n", "x / a / b", Options{}},
		{"decimal commas", "a;b\n0,5;0,6\n0,1;0,2\n", "a|b / 0,5|0,6 / 0,1|0,2", Options{}},
		{"comma in a name", "id;mass, kg\n1;2,5\n", "id|mass, kg / 1|2,5", Options{}},
		{"semicolons in text", "a,b\nx,p;q;r\ny,s;t;u\n", "a|b / x|p;q;r / y|s;t;u", Options{}},
		{"given delimiter", "a,b;c\n", "a,b|c", Options{Delimiter: ';'}},
		{"spaces as delimiter", "a b\n\"x y\" 2\n", "a|b / x y|2", Options{Delimiter: ' '}},
		{"empty cell before a quote", "a\tb\tc\n1\t\t\"x\"\n", "a|b|c / 1||x", Options{}},
		{"column called #", "#,name\na,b\n", "#|name / a|b", Options{}},
		{"id with a #", "a,b\n#1,2\n", "a|b / #1|2", Options{}},
		{"numbers as names", "Title\nid,1,2\np,5,6\n", "id|1|2 / p|5|6", Options{}},
		{"row equal to numeric names", "1,2\n1,2\n", "1|2 / 1|2", Options{}},
		{"expected name as a value", "item,score\ntrust,5\n", "item|score / trust|5", expect("trust")},
		{"wide title", "a,b,c,d\nid,trust\n1,2\n", "id|trust / 1|2", expect("id", "trust")},
		{"inches", "a,b\n5\" tall,2\n", "a|b / 5\" tall|2", Options{}},
		{"comma in Excel text", "a,b\n=\"1,2\",3\n", "a|b / 1,2|3", Options{}},
		{"line break in a cell", "a,b\r\n\"x\r\n\r\ny\",2\r\n", "a|b / x\n\ny|2", Options{}},
		{"both encodings", "a,b\nZoë,1\nZo\xeb,\x80\n", "a|b / Zoë|1 / Zoë|€", Options{}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got, err := readAll(test.file, test.opts); err != nil || show(got) != test.want {
				t.Errorf("got %q, %v; want %q", show(got), err, test.want)
			}
		})
	}
}

func TestLateWindows1252(t *testing.T) {
	rows, err := readAll("a,b\n"+strings.Repeat("some text,1\n", 100_000)+"caf\xe9,2\n", Options{})
	if err != nil {
		t.Fatal(err)
	}
	if last := rows[len(rows)-1][0]; len(rows) != 100_002 || last != "café" {
		t.Errorf("%d rows, ending in %q", len(rows), last)
	}
}
