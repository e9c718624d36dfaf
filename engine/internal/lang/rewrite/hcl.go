package rewrite

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

var (
	errNotPlain = errors.New("it is not written as a plain value there")
	errComments = errors.New("replacing it would lose the comments in it")
)

// file is HCL or JSON, which parse to the same trees.
type file struct {
	src  []byte
	name string
}

// Part sets what is written at a range, or its part at a path, which is added if it is not there.
func Part(src []byte, at hcl.Range, path address.Path, value cty.Value) ([]byte, error) {
	from := at.Start.Byte
	to := from + len(bytes.TrimRight(src[from:at.End.Byte], "\r\n")) // a heredoc's range may have its line's end
	if strings.HasSuffix(at.Filename, ".yaml") || strings.HasSuffix(at.Filename, ".yml") {
		return inYAML(src, from, to, path, value)
	}
	if from > 0 && to < len(src) && src[from-1] == '"' && src[to] == '"' { // the range of a string's content
		from, to = from-1, to+1
	}
	// Spaces stand for what comes before, so that the offsets are the file's.
	alone, parse := slices.Concat(bytes.Repeat([]byte(" "), from), src[from:to], []byte("\n")), syntax.ParseExpression
	if syntax.IsJSON(at.Filename) {
		parse = syntax.ParseJSON
	}
	e, diags := parse(alone, at.Filename)
	if diags.HasErrors() {
		return nil, errNotPlain
	}
	return file{src, at.Filename}.set(e, path, value)
}

// Argument sets the part at a path whose first step names an argument, which is added if it is not there.
// The argument is at the top of a file, or, if block is not nil, in the block that starts there.
func Argument(src []byte, name string, block *hcl.Pos, path address.Path, value cty.Value) ([]byte, error) {
	if syntax.IsJSON(name) && block == nil {
		return Part(src, hcl.Range{Filename: name, End: hcl.Pos{Byte: len(src)}}, path, value)
	}
	body, _ := syntax.ParseWhole(src, name, hcl.InitialPos)
	if body == nil {
		return nil, errNotPlain
	}
	f, end, indent := file{src, name}, len(src), ""
	if block != nil {
		at := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Range().ContainsOffset(block.Byte) })
		if at < 0 || !f.startsLine(body.Blocks[at].CloseBraceRange.Start.Byte) {
			return nil, errNotPlain
		}
		body, end, indent = body.Blocks[at].Body, lineStart(src, body.Blocks[at].CloseBraceRange.Start.Byte), "  "
	}
	if argument := body.Attributes[path[0].Text()]; argument != nil {
		return f.set(argument.Expr, path[1:], value)
	}
	line := f.assignment(end, indent, path[0].Text(), nested(path[1:], value)) + "\n"
	if block == nil {
		return Append(src, line), nil
	}
	return Apply(src, Insert(end, line)), nil
}

func (f file) spell(value cty.Value) string {
	if syntax.IsJSON(f.name) {
		return asJSON(value)
	}
	return Literal(value)
}

func asJSON(value cty.Value) string { return string(model.Reveal(value).AppendJSON(nil)) }

func (f file) startsLine(at int) bool { return lineStart(f.src, at)+len(indentAt(f.src, at)) == at }

func (f file) set(e hclsyntax.Expression, path address.Path, value cty.Value) ([]byte, error) {
	if len(path) == 0 {
		return f.replace(e, value)
	}
	step, rest := path[0], path[1:]
	switch e := e.(type) {
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "merge" && len(e.Args) > 0 {
			return f.set(e.Args[len(e.Args)-1], path, value)
		}
	case *hclsyntax.TupleConsExpr:
		switch count := len(e.Exprs); {
		case step.Kind != address.Index || step.Index < 0 || step.Index > count:
		case step.Index < count:
			return f.set(e.Exprs[step.Index], rest, value)
		case count == 0:
			return f.replace(e, cty.TupleVal([]cty.Value{nested(rest, value)}))
		default:
			return f.add(e.SrcRange, e.Exprs[count-1].Range(), nil, nested(rest, value)), nil
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range slices.Backward(e.Items) {
			if key, diags := item.KeyExpr.Value(nil); !diags.HasErrors() && address.FromKey(key).Text() == step.Text() {
				return f.set(item.ValueExpr, rest, value)
			}
		}
		last := e.OpenRange
		if count := len(e.Items); count > 0 {
			last = hcl.RangeBetween(e.Items[count-1].KeyExpr.Range(), e.Items[count-1].ValueExpr.Range())
		} else if !f.startsLine(e.SrcRange.End.Byte-1) || syntax.IsJSON(f.name) {
			return f.replace(e, nested(path, value))
		}
		return f.add(e.SrcRange, last, new(step.Text()), nested(rest, value)), nil
	case *hclsyntax.LiteralValueExpr:
		if e.Val.IsNull() {
			return f.replace(e, nested(path, value))
		}
	}
	return nil, errNotPlain
}

func (f file) replace(e hclsyntax.Expression, value cty.Value) ([]byte, error) {
	if _, diags := e.Value(nil); diags.HasErrors() { // it has a reference or a call
		return nil, errNotPlain
	}
	at := e.Range()
	old := bytes.TrimRight(at.SliceBytes(f.src), "\r\n")
	tokens, _ := hclsyntax.LexExpression(old, f.name, hcl.InitialPos) // it has been parsed
	if slices.ContainsFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenComment }) {
		return nil, errComments
	}
	text := indented(f.spell(value), indentAt(f.src, at.Start.Byte))
	return Apply(f.src, Edit{at.Start.Byte, at.Start.Byte + len(old), text}), nil
}

// add puts an element after the last one of a list, or with a key of an object. In an empty object, last is the brace.
func (f file) add(whole, last hcl.Range, key *string, value cty.Value) []byte {
	text, indent, closer := f.spell(value), indentAt(f.src, last.Start.Byte), whole.End.Byte-1
	if last.Start.Line == whole.Start.Line && f.startsLine(closer) {
		indent += "  "
	}
	isAssignment := key != nil && !syntax.IsJSON(f.name)
	if isAssignment {
		text = Key(*key) + " = " + text
	} else if key != nil {
		text = asJSON(cty.StringVal(*key)) + ": " + text
	}
	if !f.startsLine(closer) {
		return Apply(f.src, Insert(last.End.Byte, ", "+indented(text, indent)))
	}
	end, line, comma := lineStart(f.src, closer), indent+indented(text, indent), ""
	if isAssignment {
		line = f.assignment(end, indent, *key, value)
	}
	if bytes.HasPrefix(bytes.TrimSpace(f.src[last.End.Byte:]), []byte(",")) {
		line += ","
	} else if !isAssignment {
		comma = ","
	}
	return Apply(f.src, Insert(last.End.Byte, comma), Insert(end, line+"\n"))
}

// lastAssignment matches up to the = of a text's last line, unless that line opens a bracket or a heredoc.
var lastAssignment = lazy.Pattern(`(?:^|\n)[ \t]*((?:[\w-]+|"[^"\n]*") +)= [^<\n](?:[^\n]*[^\n\r\[{(])?\r?\n?$`)

// assignment gives a line to insert at an offset, with its = under that of the line above. A key that is
// too long for that goes after a blank line, since terraform fmt would otherwise move the others.
func (f file) assignment(at int, indent, key string, value cty.Value) string {
	text, left := Literal(value), Key(key)+" "
	above := lastAssignment().FindSubmatch(f.src[lineStart(f.src, max(at-1, 0)):at])
	switch {
	case above == nil || strings.Contains(text, "\n"):
	case len(left) <= len(above[1]):
		left += strings.Repeat(" ", len(above[1])-len(left))
	default:
		return "\n" + indent + left + "= " + text
	}
	return indent + left + "= " + indented(text, indent)
}
