// Package rewrite changes one value in the text of an HCL, JSON or YAML file, and leaves every other byte as it is.
package rewrite

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// Edit puts Text in the place of the bytes from From up to To.
type Edit struct {
	From, To int
	Text     string
}

// Replace gives the edit for a range.
func Replace(at hcl.Range, text string) Edit { return Edit{at.Start.Byte, at.End.Byte, text} }

// Insert gives the edit that adds text at an offset.
func Insert(at int, text string) Edit { return Edit{at, at, text} }

// Apply gives a copy of src with edits that do not overlap. Their lines end as those of src do.
func Apply(src []byte, edits ...Edit) []byte {
	text, isCRLF := slices.Clone(src), bytes.Contains(src, []byte("\r\n"))
	slices.SortStableFunc(edits, func(a, b Edit) int { return b.From - a.From })
	for _, edit := range edits {
		if isCRLF {
			edit.Text = strings.ReplaceAll(edit.Text, "\n", "\r\n")
		}
		text = slices.Replace(text, edit.From, edit.To, []byte(edit.Text)...)
	}
	return text
}

// Append gives a copy of src with some lines at its end.
func Append(src []byte, lines string) []byte {
	if len(bytes.TrimPrefix(src, []byte("\ufeff"))) > 0 && !bytes.HasSuffix(src, []byte("\n")) {
		lines = "\n" + lines
	}
	return Apply(src, Insert(len(src), lines))
}

// Key spells an object's key in HCL.
func Key(name string) string {
	if hclsyntax.ValidIdentifier(name) && name != "for" {
		return name
	}
	return Literal(cty.StringVal(name))
}

// Literal spells a known, unmarked value in HCL as terraform fmt would. A string is never a template.
func Literal(value cty.Value) string {
	const widestList = 80
	if address.IsLeaf(value) {
		return string(hclwrite.TokensForValue(value).Bytes())
	}
	var parts []string
	for step, part := range address.Elements(value) {
		if parts = append(parts, Literal(part)); step.Named() {
			parts[len(parts)-1] = Key(step.Name) + " = " + parts[len(parts)-1]
		}
	}
	switch line := strings.Join(parts, ", "); {
	case ctyval.IsMap(value.Type()):
		return string(hclwrite.Format([]byte("{\n" + strings.Join(parts, "\n") + "\n}")))
	case len(line) <= widestList && !strings.Contains(line, "\n"):
		return "[" + line + "]"
	}
	return string(hclwrite.Format([]byte("[\n" + strings.Join(parts, ",\n") + ",\n]")))
}

// nested gives the object that has only a value at a path, as { a = { b = value } } for .a.b.
func nested(path address.Path, value cty.Value) cty.Value {
	for _, step := range slices.Backward(path) {
		value = cty.ObjectVal(map[string]cty.Value{step.Text(): value})
	}
	return value
}

func lineStart(src []byte, at int) int { return bytes.LastIndexByte(src[:at], '\n') + 1 }

// indentAt gives the spaces that the line of an offset starts with.
func indentAt(src []byte, at int) string {
	line := src[lineStart(src, at):at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// indented is for text whose first line goes on a line that has an indent.
func indented(text, indent string) string { return strings.ReplaceAll(text, "\n", "\n"+indent) }
