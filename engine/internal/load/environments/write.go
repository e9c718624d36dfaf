package environments

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/rewrite"
	"github.com/tfpeel/tfpeel/model"
)

// Empty is a file that declares nothing.
const Empty = "# The environments that tfpeel opens. Paths start at this file.\nformat = 1\n"

func quote(text string) string { return rewrite.Literal(cty.StringVal(text)) }

func list(items []string) string {
	if text := strings.Join(items, ", "); len(text) <= 100 {
		return "[" + text + "]"
	}
	return "[\n" + strings.Join(items, ",\n") + ",\n]"
}

func quotePaths(dir string, paths []string) (quoted []string) {
	for _, name := range paths {
		quoted = append(quoted, quote(files.Relative(dir, name)))
	}
	return quoted
}

// Blocks declares found environments for a file in dir. Those that differ only by their root share a block.
func Blocks(dir string, found []model.Environment) string {
	var keys []string
	first, rootsOf := map[string]model.Environment{}, map[string][]string{}
	for _, e := range found {
		key := fmt.Sprintf("%q", append(pathTemplates(dir, e), e.Name, e.Workspace))
		if rootsOf[key] == nil {
			keys, first[key] = append(keys, key), e
		}
		rootsOf[key] = append(rootsOf[key], e.Root)
	}
	var text strings.Builder
	for _, key := range keys {
		e, roots := first[key], rootsOf[key]
		files := quotePaths(dir, e.VarFiles)
		if len(roots) > 1 {
			files = pathTemplates(dir, e)
		}
		fmt.Fprintf(&text, "\nenvironment %s {\n", quote(e.Name))
		if !slices.Equal(roots, []string{dir}) {
			fmt.Fprintf(&text, "roots = %s\n", list(quotePaths(dir, roots)))
		}
		if len(files) > 0 {
			fmt.Fprintf(&text, "var_files = %s\n", list(files))
		}
		if e.Workspace != "" {
			fmt.Fprintf(&text, "workspace = %s\n", quote(e.Workspace))
		}
		text.WriteString("}\n")
	}
	return string(hclwrite.Format([]byte(text.String())))
}

// pathTemplates spells an environment's var-files with root.path and root.name.
func pathTemplates(dir string, e model.Environment) (templates []string) {
	escape := func(text string) string { return strings.TrimSuffix(quote(text)[1:], `"`) }
	for _, file := range e.VarFiles {
		if rest, ok := strings.CutPrefix(file, e.Root+"/"); ok {
			templates = append(templates, `"${root.path}/`+escape(rest)+`"`)
			continue
		}
		words := strings.Split(files.Relative(dir, file), "/")
		for i, word := range words {
			words[i] = escape(word)
			if rest, ok := strings.CutPrefix(word, path.Base(e.Root)); ok && (rest == "" || strings.HasPrefix(rest, ".tfvars")) {
				words[i] = "${root.name}" + escape(rest)
			}
		}
		templates = append(templates, `"`+strings.Join(words, "/")+`"`)
	}
	return templates
}

// beforeBrace adds lines at the end of what is in braces.
func beforeBrace(src []byte, braces hcl.Range, lines string) rewrite.Edit {
	at := braces.End.Byte - 1
	if !bytes.HasSuffix(bytes.TrimRight(src[:at], " \t"), []byte("\n")) {
		lines = "\n" + lines
	}
	return rewrite.Insert(at, lines)
}

// Save gives a file's text in which an environment has these inputs and vars. It changes as little as it can, so comments
// stay. The file must have no mistakes. Unless e.Line gives a block to change, it adds those of found and then a new one.
func Save(src []byte, found []model.Environment, e model.Environment, vars map[string]cty.Value) []byte {
	text, hasMark := bytes.CutPrefix(src, []byte("\ufeff"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	dir := path.Dir(e.File)
	if e.Line == 0 {
		text = append(bytes.TrimRight(text, "\n"), "\n"+Blocks(dir, found)...)
		e.Line = bytes.Count(text, []byte("\n")) + 2
		text = append(text, Blocks(dir, []model.Environment{{Name: e.Name, Root: e.Root}})...)
	}
	f := Parse(text, e.File, FileName, nil)
	block := f.blockOf(e)
	old := f.environment(block, e.Root)
	var edits []rewrite.Edit
	added := ""
	set := func(name, value string) {
		if attribute := block.Body.Attributes[name]; attribute != nil {
			edits = append(edits, rewrite.Replace(attribute.Expr.Range(), value))
		} else {
			added += name + " = " + value + "\n"
		}
	}
	setPaths := func(name string, before, after []string) {
		switch {
		case slices.Equal(before, after):
		case len(before) > 0 && len(after) > len(before) && slices.Equal(before, after[:len(before)]):
			items, _ := hcl.ExprList(block.Body.Attributes[name].Expr)
			end := items[len(items)-1].Range().End.Byte
			edits = append(edits, rewrite.Insert(end, ", "+strings.Join(quotePaths(dir, after[len(before):]), ", ")))
		default:
			set(name, list(quotePaths(dir, after)))
		}
	}
	setPaths("var_files", old.VarFiles, e.VarFiles)
	if changes, ok := varEdits(text, block, f.vars(block, e.Root), vars); ok {
		edits = append(edits, changes...)
	} else {
		set("vars", "{\n"+assignments(vars)+"}")
	}
	if cmp.Or(old.Workspace, "default") != e.Workspace {
		set("workspace", quote(e.Workspace))
	}
	setPaths("assume_files", old.AssumeFiles, e.AssumeFiles)
	if added != "" {
		edits = append(edits, beforeBrace(text, block.CloseBraceRange, added))
	}
	if open := block.OpenBraceRange.End; len(edits) > 0 && open.Line == block.CloseBraceRange.Start.Line && len(block.Body.Attributes) > 0 {
		// A block on one line can hold only one argument.
		edits = append(edits, rewrite.Insert(open.Byte, "\n"))
		if added == "" {
			edits = append(edits, beforeBrace(text, block.CloseBraceRange, ""))
		}
	}
	if text = hclwrite.Format(rewrite.Apply(text, edits...)); bytes.Contains(src, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if hasMark {
		text = append([]byte("\ufeff"), text...)
	}
	return text
}

// varEdits changes and adds variables in place. It cannot where one must go, or there is no vars to add to.
func varEdits(src []byte, block *hclsyntax.Block, old []*hclsyntax.Attribute, vars map[string]cty.Value) (edits []rewrite.Edit, ok bool) {
	if len(old) == 0 {
		return nil, len(vars) == 0
	}
	rest := maps.Clone(vars)
	for _, variable := range old {
		value, stays := rest[variable.Name]
		if !stays {
			return nil, false
		}
		delete(rest, variable.Name)
		if before, _ := variable.Expr.Value(nil); rewrite.Literal(before) != rewrite.Literal(value) {
			edits = append(edits, rewrite.Replace(variable.Expr.Range(), rewrite.Literal(value)))
		}
	}
	if len(rest) > 0 {
		edits = append(edits, beforeBrace(src, block.Body.Attributes["vars"].Expr.Range(), assignments(rest)))
	}
	return edits, true
}

func assignments(vars map[string]cty.Value) (text string) {
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		text += rewrite.Key(name) + " = " + rewrite.Literal(vars[name]) + "\n"
	}
	return text
}
