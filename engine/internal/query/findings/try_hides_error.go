package findings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/datafile"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var tryHidesError = &Rule{
	Code: "try-hides-error", Severity: model.Warning,
	Description: "try or can hides an error that no input could make right.",
	Help:        "try and can swallow every error, even an unknown function or a broken data file. Correct what fails.",
	Run:         func(p *Pass) { p.Inspect(catchesCall, findHiddenErrors) },
}

// catchesCall picks a try or can with a call in it. Nothing else can be a sure mistake.
func catchesCall(e expr.Expr) bool {
	return functionOf(e).Has(funcs.CatchesErrors) && holdsCall(e, func(call *expr.Call) bool { return call != e })
}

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
	// quote is set if the error's own words add something.
	quote bool
}

func findHiddenErrors(p *Pass, n occurrence) {
	if p.fails(n.Node) { // the error is reported as one
		return
	}
	for _, operand := range p.Trace.Operands(n.Node) {
		if operand.Use == trace.Unreached {
			return
		}
		_, diags := p.Trace.Evaluate(operand.Node)
		for _, diag := range diags {
			if found, ok := mistakeIn(p, n, diag); ok {
				describe := func() model.Diagnostic { return describeHidden(p, n, operand.Node.Expr, diag, found) }
				p.Propose(candidate{in: n, kind: found.what, confirmBy: byReference, describe: describe})
				return
			}
		}
	}
}

func describeHidden(p *Pass, n occurrence, arg expr.Expr, diag *hcl.Diagnostic, found mistake) model.Diagnostic {
	function, outcome := n.Expr.(*expr.Call).Function, "goes on to its fallback"
	if functionOf(n.Expr).Flow == funcs.Tests {
		outcome = "gives false"
	}
	detail := fmt.Sprintf("%s fails, and %s %s without a word.", p.nameOf(arg), function, outcome)
	text := p.Show.Detail(diag, n.Scope)
	if found.quote && text != redact.MaskedDetail && !p.Show.MasksText(found.at) {
		detail += " The error is: " + model.Printable(text)
	}
	return model.Diagnostic{
		Summary: fmt.Sprintf("%s hides that %s", function, found.what), Detail: detail, Mend: found.mend,
		Iteration: p.loopKeys(n.Node), Related: []model.Related{p.related(found.at, "%s", found.what)},
	}
}

func mistakeIn(p *Pass, n occurrence, diag *hcl.Diagnostic) (mistake, bool) {
	if diag.Subject == nil {
		return mistake{}, false
	}
	at, function := *diag.Subject, funcs.Lookup("")
	if extra, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok {
		function = funcs.Lookup(strings.TrimPrefix(extra.CalledFunctionName(), "core::"))
	}
	inside, inTemplate := diag.Extra.(expr.InsideTemplate)
	blamed, _ := redact.Blamed(diag) // not every error names an expression
	switch {
	case expr.KindOf(diag) == expr.UnknownFunction:
		name := p.Show.Snippet(at)
		mend := strings.TrimSpace(suggest.Question(name, p.Run.FunctionNames()))
		return mistake{what: "there is no function named " + name, mend: cmp.Or(mend, "Use a function that exists."), at: at}, true
	case expr.KindOf(diag) == expr.WrongArgumentCount:
		call, ok := diag.Expression.(*expr.Call)
		return mistake{"a call has the wrong number of arguments", "Correct the call.", at, true}, ok && !call.ExpandFinal
	case inTemplate && inside.Missing != "":
		mend := "Pass it in the second argument of the call."
		return mistake{what: "the template is not passed " + inside.Missing, mend: mend, at: *inside.Cause.Subject}, true
	case function.Has(funcs.TakesPattern) && isBadPattern(blamed.Expr):
		mend := "Correct the pattern. RE2 has no lookahead and no backreferences."
		return mistake{what: "the pattern is not a valid regular expression", mend: mend, at: at, quote: true}, true
	case function.Flow == funcs.Decodes:
		return brokenFile(p, n, blamed, function.Format)
	}
	return mistake{}, false
}

func isBadPattern(e expr.Expr) bool {
	pattern, _ := literalText(e) // one that is computed may be right for other inputs
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return true
	}
	names := compiled.SubexpNames()[1:] // the groups must all have names, or none
	return slices.Contains(names, "") && strings.Join(names, "") != ""
}

// brokenFile recognises a decoder that failed on what file() read.
func brokenFile(p *Pass, n occurrence, text trace.Node, format funcs.Format) (found mistake, ok bool) {
	if call := callOf(text.Expr, funcs.Decodes); call != nil && functionOf(call).Format == format && len(call.Args) == 1 {
		text.Expr = call.Args[0]
	}
	if text.Expr == nil || !ctyval.IsScalar(p.Trace.Unmarked(text)) || isBlank(expr.Text(p.Trace.Unmarked(text))) {
		return found, false
	}
	// With a second decoder at hand, failing is how the format is told.
	other := func(call *expr.Call) bool {
		return callOf(call, funcs.Decodes) != nil && functionOf(call).Format != format
	}
	if holdsCall(n.root.Expr, other) {
		return found, false
	}
	name := ""
	p.Trace.Node(text, nil, trace.Query{Observe: func(v trace.Visit) bool {
		call := callOf(v.Node.Expr, funcs.FileText, funcs.Renders)
		if call != nil && functionOf(call).Has(funcs.ReadsFile) && v.Copied && len(call.Args) > 0 {
			path := p.Trace.Value(v.Node.With(call.Args[0]))
			if ctyval.IsScalar(path) && !p.Show.Masks(path) && !p.Show.MasksScope(v.Node.Scope) {
				name = p.Run.Files.Name(expr.Text(path))
			}
		}
		return call == nil && v.Copied
	}})
	src, read := p.Run.Files.Cached(name)
	return mistake{
		what: fmt.Sprintf("%s is not valid %s", model.Printable(name), format),
		mend: "Correct the file. To allow for one that is missing, test with fileexists() in place of try.",
		at:   datafile.WholeFile(src, name), quote: true,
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
