package document

import "cmp"

// Reword passes what a reader sees through the function, such as to put labels in the place of codes. It leaves
// what may be copied into a file or a program: code, warnings and CSV. Drawings are laid out already.
func (d *Document) Reword(reword func(string) string) {
	for i := range d.Blocks {
		b := &d.Blocks[i]
		for _, text := range []*string{&b.Subsection, &b.Lead, &b.Paragraph} {
			*text = reword(*text)
		}
		for j, entry := range b.List {
			b.List[j] = reword(entry)
		}
		if f := b.Figure; f != nil {
			f.Caption, f.Alt = reword(f.Caption), reword(f.Alt)
		}
		if b.Table != nil {
			b.Table.reword(reword)
		}
	}
}

func (t *Table) reword(reword func(string) string) {
	t.Caption = reword(t.Caption)
	for i, column := range t.Columns {
		t.Columns[i].Text, t.Columns[i].exact = reword(column.Text), cmp.Or(column.exact, column.Text)
	}
	for _, row := range t.Rows {
		for i := range row {
			row[i].Text, row[i].Plain = reword(row[i].Text), reword(row[i].Plain)
		}
	}
}

// Wording returns all that Reword would pass through its function.
func (d *Document) Wording() (texts []string) {
	d.Reword(func(text string) string {
		texts = append(texts, text)
		return text
	})
	return texts
}
