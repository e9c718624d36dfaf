package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval/computedpolicy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

func awsPolicy(i *Instance) map[string]Formula {
	written, marks := i.Written.UnmarkDeep()
	document := computedpolicy.AWS(written, func(text cty.Value) cty.Value {
		decoded, _ := i.callWith("jsondecode", i.derived(text, nil)).Value(i.Cell.scope()) // an error leaves an unknown
		return decoded
	})
	if document == nil {
		return nil
	}
	encoded := i.encoded(document)
	return map[string]Formula{
		"json":          {Value: document.JSON(true).WithMarks(marks), Expr: encoded},
		"minified_json": {Value: document.JSON(false).WithMarks(marks), Expr: encoded},
	}
}

func googlePolicy(i *Instance) map[string]Formula {
	written, marks := i.Written.UnmarkDeep()
	document := computedpolicy.Google(written)
	if document == nil {
		return nil
	}
	return map[string]Formula{"policy_data": {Value: document.JSON(false).WithMarks(marks), Expr: i.encoded(document)}}
}

// encoded gives jsonencode of a document, through which a trace goes on to one part and a document with holes is shown.
func (i *Instance) encoded(document *computedpolicy.Part) expr.Expr {
	return i.callWith("jsonencode", i.derived(document.Value(), func(path address.Path) []Input {
		origin := document.OriginAt(path)
		if origin == nil {
			return nil
		}
		written, _ := address.Follow(i.Written, origin.Path) // the document was read from it
		return []Input{{Instance: i, Path: origin.Path, InJSON: origin.InJSON, Copied: origin.InJSON == nil && address.IsLeaf(written)}}
	}))
}

func (i *Instance) callWith(function string, argument expr.Expr) expr.Expr {
	at := i.Cell.Range
	call := &hclsyntax.FunctionCallExpr{Name: function, Args: []expr.Expr{argument}, NameRange: at, OpenParenRange: at, CloseParenRange: at}
	return new(expr.Compiler).Compile(call)
}
