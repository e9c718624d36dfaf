package expr

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

// InlineTemplate is the file name in the ranges of a templatestring's template.
const InlineTemplate = "<template>"

// keptTemplates bounds a cache that console users can fill.
const keptTemplates = 1000

type templateKey struct{ name, text string }

type parsedTemplate struct {
	body  Expr
	refs  []*Ref
	diags hcl.Diagnostics
}

// Templates keeps compiled templates by name.
type Templates = files.Parses[string, *parsedTemplate]

func (l *Library) template(name, text string) *parsedTemplate {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := templateKey{name, text}
	if l.templates[key] == nil {
		src := []byte(text)
		parse := func() (*parsedTemplate, error) { return parseTemplate(src, name), nil }
		parsed, _ := l.Templates.Get(name, []files.Source{{Content: src}}, parse) // parse gives no error
		if len(l.templates) >= keptTemplates {
			clear(l.templates)
		}
		l.templates[key] = parsed
	}
	return l.templates[key]
}

func parseTemplate(src []byte, name string) *parsedTemplate {
	parsed, diags := syntax.ParseTemplate(src, name, hcl.InitialPos)
	if diags.HasErrors() {
		return &parsedTemplate{diags: diags}
	}
	compiler := Compiler{Mode: InTemplate}
	body := compiler.Compile(parsed)
	return &parsedTemplate{body, compiler.Refs, compiler.Diags}
}

// Rendering is a template with the variables of one call.
type Rendering struct {
	// Name is the template's file, or InlineTemplate.
	Name, Text string
	// Body is nil if the template does not parse.
	Body  Expr
	Scope Scope

	parsed *parsedTemplate
	// passed names the variables, unless their names are secret.
	passed []string
}

// InsideTemplate is the Extra of a call's diagnostic whose cause is in the template.
type InsideTemplate struct {
	Call  *Call
	Cause *hcl.Diagnostic
	// Missing is a name that the template reads and Passed lacks.
	Missing string
	Passed  []string
}

// Rendering opens the template of a templatefile or templatestring call. It is
// nil if the template or the names of its variables are not known.
func (e *Call) Rendering(scope Scope) *Rendering {
	operands := make([]evaluation, len(e.Args))
	for i, arg := range e.Args {
		// An error in one variable leaves the rest worth showing.
		operands[i].value, _ = arg.Value(scope)
	}
	args, ready := e.spread(operands)
	if !ready || len(args) != 2 {
		return nil
	}
	rendering, _ := e.openTemplate(scope, args)
	return rendering
}

func (e *Call) openTemplate(scope Scope, args []cty.Value) (*Rendering, *hcl.Diagnostic) {
	frame := FrameOf(scope)
	source, _ := args[0].Unmark()
	vars, marks := open.Listed(args[1]).Unmark()
	if e.Traits.Has(funcs.ReadsFile) {
		if path, err := convert.Convert(source, cty.String); err == nil {
			source = path
		}
	}
	switch ty := vars.Type(); {
	case source.IsNull() || source.IsKnown() && source.Type() != cty.String:
		return nil, e.badArgument(scope, 0, "a string is required")
	case vars.IsNull() || vars.IsKnown() && !ty.IsMapType() && !ty.IsObjectType():
		return nil, e.badArgument(scope, 1, "a map or an object is required")
	case !source.IsKnown() || !vars.IsKnown():
		return nil, nil
	}
	rendering := &Rendering{Name: InlineTemplate, Text: source.AsString()}
	if e.Traits.Has(funcs.ReadsFile) {
		text, err := funcs.ReadText(frame.Run.Files, source.AsString())
		if err != nil {
			return nil, e.badArgument(scope, 0, err.Error())
		}
		rendering.Name, rendering.Text = frame.Run.Files.Name(source.AsString()), text
	} else if frame.Run.Guarded {
		vars = WithoutSecrets(vars.WithMarks(marks))
		if !vars.IsKnown() {
			return nil, nil
		}
	}
	if e.encodesSecret {
		vars, _ = secret.Mark("", vars)
	}
	variables := map[string]cty.Value{}
	for name, value := range vars.Elements() {
		if !hclsyntax.ValidIdentifier(name.AsString()) {
			return nil, e.badArgument(scope, 1, "the key "+name.AsString()+" cannot be the name of a template variable")
		}
		if variables[name.AsString()] = value.WithMarks(marks); marks == nil && !InSecret(scope) {
			rendering.passed = append(rendering.passed, name.AsString())
		}
	}
	rendering.parsed = frame.Run.template(rendering.Name, rendering.Text)
	rendering.Body = rendering.parsed.body
	rendering.Scope = frame.Run.rootScope(&Frame{Host: frame.Host, Caller: e, CallerScope: scope}, variables)
	return rendering, nil
}

func (e *Call) render(scope Scope, operands []evaluation, args []cty.Value, ready bool) (cty.Value, hcl.Diagnostics) {
	run := FrameOf(scope).Run
	if !ready {
		var diags hcl.Diagnostics
		for _, operand := range operands {
			diags = append(diags, operand.diags...)
		}
		return cty.DynamicVal, diags
	}
	if len(args) != 2 {
		return e.wrongCount(scope, 2)
	}
	strict := !e.Traits.Has(funcs.ReadsFile) && !run.Tofu
	if strict && !isReference(e.Args[0]) {
		return cty.DynamicVal, hcl.Diagnostics{e.badArgument(scope, 0,
			"it must be a reference to a string, such as a local value; for a file use templatefile")}
	}
	_, marks := cty.TupleVal(args).UnmarkDeep()
	rendering, diag := e.openTemplate(scope, args)
	switch {
	case diag != nil:
		return cty.DynamicVal, hcl.Diagnostics{diag}
	case rendering == nil:
		return cty.DynamicVal.WithMarks(marks), nil
	}
	if diags := e.missingVariables(scope, rendering); diags != nil {
		return cty.DynamicVal, diags
	}
	result := evaluation{diags: rendering.parsed.diags}
	if result.diags == nil {
		run.Descend(100, e.Range())
		result = evaluate(rendering.Body, rendering.Scope)
		run.Descend(-100, e.Range())
	}
	if result.diags.HasErrors() {
		cause := result.diags[0]
		value, diags := e.fail(scope, "Call to function %q failed: %s: %s", e.Function, cause.Summary, cause.Detail)
		diags[0].Extra = InsideTemplate{Call: e, Cause: cause}
		return value, diags
	}
	if strict {
		text, err := convert.Convert(result.value, cty.String)
		if err != nil {
			return e.fail(scope, "Call to function \"templatestring\" failed: the result must be a string.")
		}
		result.value = text
	}
	return result.value.WithMarks(marks), nil
}

func (e *Call) missingVariables(scope Scope, rendering *Rendering) hcl.Diagnostics {
	for _, ref := range rendering.parsed.refs {
		if hasVariable(rendering.Scope, ref.Name) {
			continue
		}
		diag := e.badArgument(scope, 1, "vars map does not contain key \""+ref.Name+"\", which the template reads")
		cause := syntax.Errorf(ref.Traversal[0].SourceRange(), "Unknown variable", "%s is not among the variables passed to the template.",
			ref.Name)
		diag.Extra = InsideTemplate{Call: e, Cause: cause, Missing: ref.Name, Passed: rendering.passed}
		return hcl.Diagnostics{diag}
	}
	return nil
}

func (e *Call) badArgument(scope Scope, i int, reason string) *hcl.Diagnostic {
	name := "vars"
	switch {
	case i == 0 && e.Traits.Has(funcs.ReadsFile):
		name = "path"
	case i == 0:
		name = "template"
	}
	arg := e.Args[min(i, len(e.Args)-1)]
	diag := syntax.Errorf(arg.StartRange(), "Invalid function argument", "Invalid value for %q parameter: %s.",
		name, strings.TrimSuffix(reason, "."))
	diag.Expression, diag.EvalContext = arg, scope
	return diag
}

func isReference(e Expr) bool {
	switch e := Unwrap(e).(type) {
	case *Ref:
		return true
	case *Select:
		return isReference(e.Source)
	case *Index:
		return isReference(e.Collection)
	}
	return false
}

// allows reports whether a function may be called in this frame's template.
func (f *Frame) allows(call *Call) bool {
	switch {
	case f.Run.Tofu:
		return true
	case call.Traits.Flow == funcs.Renders:
		return false
	default:
		return f.Caller.Traits.Has(funcs.ReadsFile) || !call.Traits.Has(funcs.ReadsFile)
	}
}
