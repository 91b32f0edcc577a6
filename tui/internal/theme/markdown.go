package theme

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Markdown lays out a document's blocks. Each row of a table becomes a line of a list, which any width can hold.
func (t *Theme) Markdown(document string, width int) (lines []string) {
	source := []byte(document)
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	for block := parser.Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		lines = append(append(lines, t.block(block, source, width)...), "")
	}
	return lines
}

func (t *Theme) block(node ast.Node, source []byte, width int) (lines []string) {
	var inner []string
	for child := node.FirstChild(); child != nil && child.Type() == ast.TypeBlock; child = child.NextSibling() {
		if cell, isCell := child.(*tables.TableCell); isCell {
			inner = append(inner, wordsOf(cell, source))
		} else if node.Kind() == ast.KindListItem || node.Kind() == ast.KindBlockquote {
			lines = append(lines, t.block(child, source, width-2)...)
		} else {
			lines = append(lines, t.block(child, source, width)...)
		}
	}
	row := strings.Join(slices.DeleteFunc(inner, func(cell string) bool { return cell == "" }), " · ")
	switch node.Kind() {
	case ast.KindHeading:
		return Each(t.Bold.Render, Wrap(wordsOf(node, source), width))
	case ast.KindListItem:
		return Hang("- ", lines)
	case ast.KindBlockquote:
		return Hang("  ", lines)
	case ast.KindCodeBlock, ast.KindFencedCodeBlock:
		return Wrap(strings.TrimRight(string(node.Lines().Value(source)), "\n"), width)
	case tables.KindTableHeader:
		return Each(t.Muted.Render, Wrap("- "+row, width))
	case tables.KindTableRow:
		return Wrap("- "+row, width)
	case ast.KindList, tables.KindTable:
		return lines
	}
	return Wrap(wordsOf(node, source), width)
}

// wordsOf is a block as it was written, on one line and without its escapes.
func wordsOf(node ast.Node, source []byte) string {
	var words []string
	for i := range node.Lines().Len() {
		line := node.Lines().At(i)
		words = append(words, strings.Fields(string(util.UnescapePunctuations(line.Value(source))))...)
	}
	return strings.Join(words, " ")
}
