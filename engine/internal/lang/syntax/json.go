package syntax

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/model/safehcl"
)

// JSONString is a string in a JSON file. Where it stands decides whether it is
// literal text, as its Value has it, a template or an expression.
type JSONString struct{ *hclsyntax.LiteralValueExpr }

// Template reads the string as a template.
func (s JSONString) Template() (hclsyntax.Expression, hcl.Diagnostics) {
	text := s.Val.AsString()
	if !strings.Contains(text, "${") && !strings.Contains(text, "%{") {
		return s.LiteralValueExpr, nil
	}
	parsed, diags := ParseTemplate([]byte(text), s.SrcRange.Filename, s.contentStart())
	if diags.HasErrors() {
		return Unknown(s.SrcRange), diags
	}
	return parsed, nil
}

func (s JSONString) contentStart() hcl.Pos {
	start := s.SrcRange.Start
	return hcl.Pos{Line: start.Line, Column: start.Column + 1, Byte: start.Byte + 1}
}

// Bare gives the expression that a JSON string spells out, where Terraform
// expects a type, a keyword or a reference. Anything else is returned as it is.
func Bare(e hclsyntax.Expression) hclsyntax.Expression {
	s, ok := e.(JSONString)
	if !ok {
		return e
	}
	parsed, diags := parseExpressionAt([]byte(s.Val.AsString()), s.SrcRange.Filename, s.contentStart())
	if diags.HasErrors() {
		return e
	}
	return parsed
}

// ParseJSON reads a JSON document as an expression with literal strings.
func ParseJSON(src []byte, name string) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := safehcl.CheckJSON(src, name); diags != nil {
		return nil, diags
	}
	parsed, diags := hcljson.ParseExpression(src, name)
	if diags.HasErrors() {
		return nil, diags
	}
	return fromJSON(parsed, src), nil
}

func fromJSON(e hcl.Expression, src []byte) hclsyntax.Expression {
	at := e.Range()
	switch src[at.Start.Byte] {
	case '[':
		items, _ := hcl.ExprList(e) // the bracket shows that it is a list
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: e.StartRange()}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, fromJSON(item, src))
		}
		return tuple
	case '{':
		pairs, _ := hcl.ExprMap(e) // the brace shows that it is a map
		object := &hclsyntax.ObjectConsExpr{SrcRange: at, OpenRange: e.StartRange()}
		for _, pair := range pairs {
			item := hclsyntax.ObjectConsItem{KeyExpr: fromJSON(pair.Key, src), ValueExpr: fromJSON(pair.Value, src)}
			object.Items = append(object.Items, item)
		}
		return object
	}
	value, _ := e.Value(nil) // with no context a scalar is literal, and cannot fail
	literal := &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
	if value.Type() == cty.String {
		return JSONString{literal}
	}
	return literal
}

// parseJSONBody reads a file that holds an object, or an array of objects that count as one.
func parseJSONBody(kind string, src []byte, name string) (*hclsyntax.Body, hcl.Diagnostics) {
	root, diags := ParseJSON(src, name)
	if diags.HasErrors() {
		return nil, diags
	}
	parts := []hclsyntax.Expression{root}
	if array, ok := root.(*hclsyntax.TupleConsExpr); ok && kind == "file" {
		parts = array.Exprs
	}
	whole := &hclsyntax.ObjectConsExpr{SrcRange: root.Range()}
	for _, part := range parts {
		object, ok := part.(*hclsyntax.ObjectConsExpr)
		if !ok {
			return nil, hcl.Diagnostics{Errorf(part.StartRange(), "Root value must be object", "The file must hold one JSON object.")}
		}
		whole.Items = append(whole.Items, object.Items...)
	}
	return jsonBody(kind, whole)
}

func parseJSONValues(src []byte, name string) ([]*hclsyntax.Attribute, hcl.Diagnostics) {
	body, diags := parseJSONBody("", src, name)
	if body == nil {
		return nil, diags
	}
	return Attributes(body), diags
}

func parseJSONConfig(src []byte, name string) *File {
	body, diags := parseJSONBody("file", src, name)
	if body == nil {
		return &File{Diags: diags, Unparsed: []hcl.Range{{Filename: name, Start: hcl.InitialPos, End: hcl.Pos{Byte: len(src)}}}}
	}
	for _, attr := range Attributes(body) { // at the top of a file, each property is a type of block
		body.Blocks = append(body.Blocks, &hclsyntax.Block{Type: attr.Name, TypeRange: attr.NameRange, Body: &hclsyntax.Body{}})
	}
	return &File{Blocks: body.Blocks, Diags: diags}
}

// jsonLabels says whether a property of a body of the parent's type is a block,
// and with how many labels. A provider's own blocks need its schema.
func jsonLabels(parent, name string) (labels int, isBlock bool) {
	if parent == "data" || parent == "ephemeral" {
		parent = "resource"
	}
	switch parent + " " + name {
	case "file resource", "file data", "file ephemeral", "file action", "check data":
		return 2, true
	case "file variable", "file output", "file module", "file provider", "file check", "terraform backend",
		"resource provisioner", "removed provisioner", "resource dynamic", "provider dynamic", "content dynamic":
		return 1, true
	case "file locals", "file terraform", "file moved", "file removed", "file import",
		"terraform required_providers", "terraform cloud", "cloud workspaces", "variable validation", "output precondition",
		"resource lifecycle", "module lifecycle", "removed lifecycle", "resource _", "module _", "provider _", "check assert",
		"resource connection", "provisioner connection", "removed connection",
		"lifecycle precondition", "lifecycle postcondition", "lifecycle action_trigger", "dynamic content":
		return 0, true
	}
	return 0, false
}

func jsonBody(kind string, object *hclsyntax.ObjectConsExpr) (*hclsyntax.Body, hcl.Diagnostics) {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: object.SrcRange}
	var diags hcl.Diagnostics
	for _, item := range object.Items {
		name, at := jsonKey(item), item.KeyExpr.Range()
		labels, isBlock := jsonLabels(kind, name)
		switch {
		case name == "//":
		case isBlock:
			blocks, errs := jsonBlocks(kind, hclsyntax.Block{Type: name, TypeRange: at}, item.ValueExpr, labels)
			body.Blocks, diags = append(body.Blocks, blocks...), append(diags, errs...)
		case body.Attributes[name] != nil && kind != "file":
			diags = diags.Append(Errorf(at, "Duplicate attribute definition",
				"%q is already set at %s.", name, PlaceOf(body.Attributes[name].NameRange)))
		default:
			whole := hcl.RangeBetween(at, item.ValueExpr.Range())
			body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: item.ValueExpr, NameRange: at, SrcRange: whole}
		}
	}
	return body, diags
}

func jsonKey(item hclsyntax.ObjectConsItem) string {
	key, _ := item.KeyExpr.Value(nil) // a JSON key is a literal string
	return key.AsString()
}

// JSONBlocks reads an argument in a JSON file as the nested blocks that a
// provider's schema says it is.
func JSONBlocks(attr *hclsyntax.Attribute, labels int) ([]*hclsyntax.Block, hcl.Diagnostics) {
	return jsonBlocks("", hclsyntax.Block{Type: attr.Name, TypeRange: attr.NameRange}, attr.Expr, labels)
}

func jsonBlocks(parent string, header hclsyntax.Block, e hclsyntax.Expression, labels int) ([]*hclsyntax.Block, hcl.Diagnostics) {
	var blocks []*hclsyntax.Block
	var diags hcl.Diagnostics
	descend := func(header hclsyntax.Block, e hclsyntax.Expression, labels int) {
		more, errs := jsonBlocks(parent, header, e, labels)
		blocks, diags = append(blocks, more...), append(diags, errs...)
	}
	switch e := e.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, item := range e.Exprs {
			descend(header, item, labels)
		}
	case *hclsyntax.ObjectConsExpr:
		if labels == 0 {
			kind := header.Type
			if parent == "" {
				kind = "content"
			}
			header.Body, diags = jsonBody(kind, e)
			header.OpenBraceRange, header.CloseBraceRange = e.OpenRange, e.SrcRange
			return []*hclsyntax.Block{&header}, diags
		}
		for _, item := range e.Items {
			labelled := header
			labelled.TypeRange = item.KeyExpr.Range()
			labelled.Labels = append(slices.Clip(labelled.Labels), jsonKey(item))
			labelled.LabelRanges = append(slices.Clip(labelled.LabelRanges), item.KeyExpr.Range())
			descend(labelled, item.ValueExpr, labels-1)
		}
	default:
		if value, _ := e.Value(nil); !value.IsNull() {
			diags = diags.Append(Errorf(e.Range(), "Incorrect JSON value type",
				"A %q block is written as an object, or as an array of objects.", header.Type))
		}
	}
	return blocks, diags
}
