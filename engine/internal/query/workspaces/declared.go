package workspaces

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/ci"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// declarations reads the workspaces that a root declares for HCP Terraform.
type declarations struct {
	*query.Query
	byType map[string][]*eval.Instance
	// holders gives the variables of each workspace and each variable set.
	holders map[*eval.Instance][]model.Passed
	secrets []model.Span
	// payloads are in the order found.
	payloads []*payload
	// knownTexts and knownReferred keep those answers, since every set is tested against every workspace.
	knownTexts    map[argumentOf][]string
	knownReferred map[argumentOf][]*eval.Instance
}

type argumentOf struct {
	instance *eval.Instance
	name     string
}

// Declared gives a run for each tfe_workspace, and for each call of a module that is not loaded and is given a workspace_name.
func Declared(q *query.Query) (runs []ci.Run) {
	d := &declarations{Query: q, byType: map[string][]*eval.Instance{}, holders: map[*eval.Instance][]model.Passed{}}
	d.knownTexts, d.knownReferred = map[argumentOf][]string{}, map[argumentOf][]*eval.Instance{}
	var waiting []model.Passed
	q.EachCell(func(cell *eval.Cell) {
		if cell.Type == "tfe_variable" && cell.State != model.Evaluated {
			waiting = append(waiting, model.Passed{Unknown: "a tfe_variable whose instances are unknown may set it", At: d.span(cell.Range)})
		}
		for _, instance := range cell.Instances {
			if cell.Kind == model.BlockModule && instance.Child == nil && cell.Body.Argument("workspace_name") != nil {
				d.byType["tfe_workspace"] = append(d.byType["tfe_workspace"], instance)
			} else if cell.IsResource() {
				d.byType[cell.Type] = append(d.byType[cell.Type], instance)
			}
		}
	})
	for _, variable := range d.byType["tfe_variable"] {
		passed, isPassed := d.variable(variable)
		for _, holder := range append(d.referred(variable, "workspace_id"), d.referred(variable, "variable_set_id")...) {
			d.notePayload(variable, holder)
			if isPassed {
				d.holders[holder] = append(d.holders[holder], passed)
			}
		}
	}
	for _, workspace := range d.byType["tfe_workspace"] {
		run := d.run(workspace)
		run.Variables = slices.Concat(waiting, run.Variables)
		runs = append(runs, run)
	}
	for i := range runs {
		runs[i].Secrets = d.secrets
	}
	return runs
}

func (d *declarations) run(workspace *eval.Instance) ci.Run {
	isCall, nameArgument := workspace.Cell.Kind == model.BlockModule, "name"
	if isCall {
		nameArgument = "workspace_name"
	}
	name := d.passed(workspace, nameArgument, nil, false)
	run := ci.Run{IsWorkspace: true, Names: []string{name.Text()}}
	run.At, run.Workspace, run.Organization = d.span(workspace.Cell.Range), &name, d.text(workspace, "organization")
	run.Tags = slices.Concat(d.texts(workspace, "tag_names"), d.texts(workspace, "workspace_tags"), d.texts(workspace, "tags"))
	if dir := d.value(workspace, "working_directory"); !dir.IsKnown() {
		run.Dir = "*"
	} else if written := d.text(workspace, "working_directory"); written != "" {
		run.Dir = path.Clean("./" + written)
	}
	var priority []model.Passed
	given := []*eval.Instance{workspace}
	for _, set := range d.byType["tfe_variable_set"] {
		if !d.applies(set, workspace) {
			continue
		}
		if given = append(given, set); d.text(set, "priority") == "true" {
			priority = append(priority, d.holders[set]...)
		} else {
			run.Variables = append(run.Variables, d.holders[set]...)
		}
	}
	run.ForOthers = d.payloadsNotOf(given)
	for _, file := range d.texts(workspace, "tfvars_files") {
		run.VarFiles = append(run.VarFiles, ci.VarFile{Path: file, At: run.At})
	}
	own := slices.Clone(d.holders[workspace])
	if values := d.value(workspace, "tfvars"); !values.IsKnown() {
		own = append(own, model.Passed{Unknown: "its workspace is given variables that are unknown", At: run.At})
	} else if ctyval.IsMap(values.Type()) && !values.IsNull() {
		for step := range address.Elements(values) {
			passed := d.passed(workspace, "tfvars", address.Path{step}, true)
			passed.Name = step.Text()
			own = append(own, passed)
		}
	}
	for _, passed := range append(own, priority...) {
		if passed.After == 0 {
			passed.After = len(run.VarFiles)
		}
		run.Variables = append(run.Variables, passed)
	}
	return run
}

// applies reports whether a variable set is global, or is given to a workspace or its project.
func (d *declarations) applies(set, workspace *eval.Instance) bool {
	joins := func(resourceType, argument string, others ...*eval.Instance) bool {
		return slices.ContainsFunc(d.byType[resourceType], func(join *eval.Instance) bool {
			isOurs := func(other *eval.Instance) bool { return slices.Contains(others, other) }
			return slices.Contains(d.referred(join, "variable_set_id"), set) && slices.ContainsFunc(d.referred(join, argument), isOurs)
		})
	}
	return d.text(set, "global") == "true" || slices.Contains(d.referred(set, "workspace_ids"), workspace) ||
		slices.Contains(d.referred(workspace, "variable_set_ids"), set) || slices.Contains(d.texts(workspace, "variable_set_names"), d.text(set, "name")) ||
		joins("tfe_workspace_variable_set", "workspace_id", workspace) || joins("tfe_project_variable_set", "project_id", d.referred(workspace, "project_id")...)
}

// variable gives false for an environment variable that is no TF_VAR_.
func (d *declarations) variable(instance *eval.Instance) (_ model.Passed, isPassed bool) {
	passed := d.passed(instance, "value", nil, false)
	passed.Name, passed.IsExpression = d.text(instance, "key"), d.text(instance, "hcl") == "true"
	if sensitive := d.value(instance, "sensitive"); !sensitive.IsNull() && d.text(instance, "sensitive") != "false" {
		for _, origin := range d.origins(instance, "value", nil) {
			if origin.Hole == trace.NoHole {
				d.secrets = append(d.secrets, d.span(origin.Range))
			}
		}
		passed.Parts, passed.Unknown = nil, "its workspace holds it as a secret"
	}
	if passed.Name == "" {
		passed.Parts, passed.Unknown = nil, "a tfe_variable whose key is unknown may set it"
	}
	if d.text(instance, "category") == "env" {
		passed.Name, isPassed = strings.CutPrefix(passed.Name, "TF_VAR_")
		passed.After = model.BeneathFiles
		return passed, isPassed
	}
	return passed, true
}

func (d *declarations) node(instance *eval.Instance, name string) (trace.Node, bool) {
	argument := instance.Cell.Body.Argument(name)
	if argument == nil {
		return trace.Node{}, false
	}
	return trace.Node{Expr: argument.Expr, Scope: d.Trace.Scope(instance)}, true
}

// value gives null for an argument that is not written, and an unknown for one that holds a secret.
func (d *declarations) value(instance *eval.Instance, name string) cty.Value {
	n, ok := d.node(instance, name)
	if !ok {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	if written := instance.Written.GetAttr(name); !written.ContainsMarked() { // a name alone may have marked it
		return written
	}
	return expr.WithoutSecrets(d.Trace.Value(n))
}

func (d *declarations) texts(instance *eval.Instance, name string) []string {
	texts, isKnown := d.knownTexts[argumentOf{instance, name}]
	if isKnown {
		return texts
	}
	value, _ := d.value(instance, name).UnmarkDeep()
	for _, part := range cty.DeepValues(value) {
		if ctyval.IsScalar(part) {
			texts = append(texts, expr.Text(part))
		}
	}
	d.knownTexts[argumentOf{instance, name}] = slices.Clip(texts)
	return texts
}

func (d *declarations) text(instance *eval.Instance, name string) string {
	return strings.Join(d.texts(instance, name), "")
}

func (d *declarations) origins(instance *eval.Instance, name string, part address.Path) []trace.Source {
	if n, ok := d.node(instance, name); ok {
		return d.Trace.Node(n, part, trace.Query{}).Origins
	}
	return nil
}

// referred lists the instances whose ids an argument holds.
func (d *declarations) referred(instance *eval.Instance, name string) []*eval.Instance {
	all, isKnown := d.knownReferred[argumentOf{instance, name}]
	if isKnown {
		return all
	}
	for _, origin := range d.origins(instance, name, nil) {
		if origin.Instance != nil {
			all = append(all, origin.Instance)
		}
	}
	all = slices.Clip(all)
	d.knownReferred[argumentOf{instance, name}] = all
	return all
}

// passed gives a part of an argument as text, or as HCL, with the first place that it comes from.
func (d *declarations) passed(instance *eval.Instance, name string, part address.Path, asHCL bool) model.Passed {
	passed := model.Passed{At: d.span(instance.Cell.Range), IsExpression: asHCL}
	if argument := instance.Cell.Body.Argument(name); argument != nil {
		passed.At = d.span(argument.Expr.Range())
	}
	value, _ := address.Follow(d.value(instance, name), part)
	if value == cty.NilVal || value.ContainsMarked() || !value.IsWhollyKnown() || !asHCL && !ctyval.IsScalar(value) {
		passed.Unknown = "its workspace is given a value that is secret or unknown"
		return passed
	}
	literal := model.Literal{Span: passed.At}
	if asHCL {
		literal.Text = string(hclwrite.TokensForValue(value).Bytes())
	} else {
		literal.Text = expr.Text(value)
	}
	n, _ := d.node(instance, name) // it has a value
	if call, ok := expr.Unwrap(n.Expr).(*expr.Call); ok && call.Function == "provider::terraform::encode_expr" && len(call.Args) == 1 {
		n = n.With(call.Args[0]) // a trace through the call would encode it all again
	}
	hasLiteral := false
	upToLiteral := func(v trace.Visit) bool {
		_, isLiteral := v.Node.Expr.(*hclsyntax.LiteralValueExpr)
		defer func() { hasLiteral = hasLiteral || isLiteral }()
		return !hasLiteral
	}
	if origins := d.Trace.Node(n, part, trace.Query{Observe: upToLiteral}).Origins; len(origins) > 0 {
		literal.Span = cmp.Or(d.span(origins[0].Range), passed.At)
	}
	passed.Parts = []model.Literal{literal}
	return passed
}

func (d *declarations) span(at hcl.Range) model.Span {
	if _, isFile := d.Run.Files.Cached(at.Filename); !isFile {
		return model.Span{}
	}
	span := model.Span{Place: syntax.PlaceOf(at), From: at.Start.Byte, To: at.End.Byte}
	span.File = d.Run.Files.Path(at.Filename)
	return span
}
