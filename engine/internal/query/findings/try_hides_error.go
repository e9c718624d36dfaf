package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/load/datafile"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var tryHidesError = rule{
	code: "try-hides-error", severity: model.Warning,
	description: "try or can hides an error that no input could make right.",
	help:        "try and can swallow every error, even an unknown function or a broken data file. Correct what fails.",
	concerns: func(_ *check, e expr.Expr) bool {
		call := callTo(e, "try", "can")
		return call != nil && slices.ContainsFunc(call.Args, func(arg expr.Expr) bool { return holdsCall(arg, func(*expr.Call) bool { return true }) })
	},
	inspect: (*check).findHiddenErrors,
}

var decoders = []string{"jsondecode", "yamldecode", "csvdecode"}

func holdsCall(root expr.Expr, wanted func(*expr.Call) bool) (found bool) {
	expr.Walk(root, func(e expr.Expr) bool {
		call, ok := e.(*expr.Call)
		found = found || ok && wanted(call)
		return !found
	})
	return found
}

// mistake is an error that no input could make right.
type mistake struct {
	// what completes "try hides that …".
	what, mend string
	at         hcl.Range
	// quotable is set if the error's own words can hold nothing but source text.
	quotable bool
}

func (c *check) findHiddenErrors(n trace.Node) {
	call := callTo(n.Expr, "try", "can")
	if c.fails(n) { // the error is reported as one
		return
	}
	for _, arg := range call.Args {
		_, diags := c.Evaluate(n.With(arg))
		if !diags.HasErrors() {
			return
		}
		for _, diag := range diags {
			found, ok := c.mistakeIn(diag)
			if !ok {
				continue
			}
			c.suspect(suspect{at: call.Range(), kind: found.what, anchor: anchor{node: n}, proof: byReference, describe: func() model.Diagnostic {
				outcome := map[string]string{"try": "goes on to its fallback", "can": "gives false"}[call.Function]
				detail := fmt.Sprintf("%s fails, and %s %s without a word.", c.nameOf(arg), call.Function, outcome)
				if found.quotable && !c.IsSecret(arg.Range()) && !c.IsSecret(found.at) && !c.inSecret(n) {
					detail += " The error is: " + model.Printable(diag.Detail)
				}
				return model.Diagnostic{
					Summary: fmt.Sprintf("%s hides that %s", call.Function, found.what), Detail: detail, Mend: found.mend,
					Iteration: c.loopKeys(n), Related: []model.Related{c.related(found.at, "%s", found.what)},
				}
			}})
			return
		}
	}
}

func (c *check) mistakeIn(diag *hcl.Diagnostic) (mistake, bool) {
	if diag.Subject == nil {
		return mistake{}, false
	}
	at, function := *diag.Subject, ""
	if extra, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok {
		function = extra.CalledFunctionName()
	}
	inside, inTemplate := diag.Extra.(expr.InsideTemplate)
	switch {
	case diag.Summary == "Call to unknown function":
		name := c.Snippet(at)
		mend := strings.TrimSpace(suggest.Question(name, c.Run.FunctionNames()))
		return mistake{what: "there is no function named " + name, mend: cmp.Or(mend, "Use a function that exists."), at: at}, true
	case diag.Summary == "Not enough function arguments" || diag.Summary == "Too many function arguments":
		call, ok := diag.Expression.(*expr.Call)
		return mistake{what: "a call has the wrong number of arguments", mend: "Correct the call.", at: at, quotable: true}, ok && !call.ExpandFinal
	case inTemplate && inside.Missing != "":
		return mistake{what: "the template is not passed " + inside.Missing, mend: "Pass it in the second argument of the call.", at: *inside.Cause.Subject}, true
	case strings.HasPrefix(function, "regex") && strings.Contains(diag.Detail, "invalid regexp pattern"):
		_, literal := expr.Unwrap(culprit(diag)).(*hclsyntax.LiteralValueExpr)
		return mistake{what: "the pattern is not a valid regular expression", mend: "Correct the pattern. RE2 has no lookahead and no backreferences.", at: at, quotable: true}, literal
	case slices.Contains(decoders, function):
		return c.brokenFile(diag, function)
	}
	return mistake{}, false
}

// culprit gives the call or the argument that an error is about, or nil.
func culprit(diag *hcl.Diagnostic) expr.Expr {
	e, _ := diag.Expression.(expr.Expr) // not every error names one
	return expr.Operand(e)
}

// brokenFile recognises a decoder that failed on what file() read.
func (c *check) brokenFile(diag *hcl.Diagnostic, decoder string) (found mistake, ok bool) {
	text := trace.Node{Expr: culprit(diag), Scope: diag.EvalContext}
	if call := callTo(text.Expr, decoder); call != nil && len(call.Args) == 1 {
		text.Expr = call.Args[0]
	}
	if text.Expr == nil || text.Scope == nil || !isText(c.Plain(text)) || isBlank(expr.Text(c.Plain(text))) {
		return found, false
	}
	// With a second decoder at hand, failing is how the format is told.
	if holdsCall(c.here.root, func(call *expr.Call) bool {
		return call.Function != decoder && slices.Contains(decoders, call.Function)
	}) {
		return found, false
	}
	name := ""
	c.Node(text, nil, trace.Query{Observe: func(v trace.Visit) bool {
		call := callTo(v.Node.Expr, "file", "templatefile")
		if call != nil && v.Copied && len(call.Args) > 0 {
			if path := c.Value(v.Node.With(call.Args[0])); isText(path) && !path.IsMarked() && !c.inSecret(v.Node) {
				name = c.Run.Files.Name(expr.Text(path))
			}
		}
		return call == nil && v.Copied
	}})
	src, read := c.Run.Files.Cached(name)
	return mistake{
		what: fmt.Sprintf("%s is not valid %s", model.Printable(name), strings.ToUpper(strings.TrimSuffix(decoder, "decode"))),
		mend: "Correct the file. To allow for one that is missing, test with fileexists() in place of try.",
		at:   datafile.Whole(src, name), quotable: !c.Value(text).IsMarked(),
	}, read && name != ""
}

// isBlank picks a file with no data in it, which try is often there to allow.
func isBlank(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line != "---" && line[0] != '#' {
			return false
		}
	}
	return true
}
