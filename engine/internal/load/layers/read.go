package layers

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/anmitsu/go-shlex"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Input is a -var-file or a -var. One of the two is set.
type Input struct {
	VarFile, Var string
	// Declared, if set, finds the assignments in VarFile, which is then no var-file.
	Declared func(src []byte, name string) ([]*hclsyntax.Attribute, hcl.Diagnostics)
	// Passed, if it has variables, takes the place of both.
	Passed Passed

	// presetBy is the environment variable that holds the flag, if one does.
	presetBy string
}

// Reader makes layers for one root module.
type Reader struct {
	Files   files.Reader
	Library *expr.Library
	Root    *config.Module
	// SecretRanges, if set, picks the literals to read as unknown secrets.
	SecretRanges func(hcl.Range) bool
	// Cache must be nil if SecretRanges is set.
	Cache *Cache
	// HideEnv leaves unknown the values that are in environment variables.
	HideEnv bool
	// Passed holds a pipeline's variables, of which the TF_VAR_ ones go beneath the user's own.
	Passed []model.Passed
}

// Cache holds the layers made from files, for Readers to share.
type Cache = files.Parses[fileKey, *Layer]

// fileKey has the ID so that a file that is twice in one stack is parsed twice:
// a trace tells layers apart by their syntax nodes.
type fileKey struct {
	path string
	id   ID
}

// Stack reads the layers that Terraform would, given its environment and flags.
func (r Reader) Stack(env map[string]string, inputs []Input) (Stack, error) {
	stack := r.WithEnvironment(Defaults(), env)
	names, err := AutomaticFiles(r.Files)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		stack = r.WithAutomaticFile(stack, name, syntax.StartOf(name))
	}
	return r.WithFlags(stack, env, inputs)
}

// Defaults gives the stack that all others begin with.
func Defaults() Stack {
	return Stack{{Layer: &Layer{Kind: model.LayerDefaults, Name: "defaults"}, ID: ID{Kind: model.LayerDefaults}}}
}

// WithEnvironment adds the layer of TF_VAR_ variables, if any is set.
func (r Reader) WithEnvironment(stack Stack, env map[string]string) Stack {
	stack = r.withPassed(stack, PassedAfter(r.Passed, model.BeneathFiles))
	layer := &Layer{Kind: model.LayerEnv, Name: "env"}
	for _, name := range r.Root.Names(model.BlockVariable) {
		if text, ok := env["TF_VAR_"+name]; ok {
			layer.Add(r.hidden(r.typed(name, text), "TF_VAR_"+name))
		}
	}
	return stack.WithAutomaticIfSet(layer)
}

// WithAutomaticFile adds a var-file that no flag names. If it cannot be read, that is an error at a place.
func (r Reader) WithAutomaticFile(stack Stack, name string, at hcl.Range) Stack {
	layer, err := r.file(name, stack.newID(model.LayerFile, name, false))
	if err != nil {
		layer = &Layer{Kind: model.LayerFile, Name: name, HasSyntaxError: true}
		layer.Diags = layer.Diags.Append(syntax.Errorf(at, "Failed to read variables file", "%v.", err))
	}
	return stack.WithAutomatic(layer)
}

// WithFlags adds the flags that the environment presets, and then those typed.
func (r Reader) WithFlags(stack Stack, env map[string]string, inputs []Input) (Stack, error) {
	preset, err := presetInputs(env)
	if err != nil {
		return nil, err
	}
	return r.extend(stack, append(preset, inputs...), false)
}

// WithPlan adds the variables of a saved plan.
func (r Reader) WithPlan(stack Stack, values map[string]cty.Value) Stack {
	var attrs []*hclsyntax.Attribute
	for _, name := range slices.Sorted(maps.Keys(values)) {
		at := valueRange(name, "plan")
		attrs = append(attrs, &hclsyntax.Attribute{Name: name, Expr: &hclsyntax.LiteralValueExpr{Val: values[name], SrcRange: at}, SrcRange: at})
	}
	return stack.With(r.Constants(model.LayerPlan, "plan", attrs, nil))
}

func (r Reader) extend(stack Stack, inputs []Input, added bool) (Stack, error) {
	stack = slices.Clip(stack)
	for _, input := range inputs {
		if len(input.Passed.Variables) > 0 {
			stack = r.withPassed(stack, input.Passed)
			continue
		}
		if input.VarFile == "" {
			name, text, ok := strings.Cut(input.Var, "=")
			if !ok {
				return nil, errors.New("a -var is written NAME=VALUE, and this one has no =")
			}
			layer := r.flag(name, text)
			if input.presetBy != "" {
				r.hidden(layer.Settings[0], input.presetBy)
			}
			stack = append(stack, Entry{Layer: layer, ID: stack.newID(model.LayerFlag, name, added)})
			continue
		}
		if input.Declared != nil {
			src, err := r.Files.ReadFile(input.VarFile)
			if err != nil {
				return nil, fmt.Errorf("cannot read %w", err)
			}
			attrs, diags := input.Declared(src, r.Files.Name(input.VarFile))
			stack = stack.With(r.declared(r.Files.Name(input.VarFile), attrs, diags, stack))
			continue
		}
		names, err := r.expand(input.VarFile)
		if err != nil {
			return nil, fmt.Errorf("cannot read the var-file %w", err)
		}
		for _, name := range names {
			id := stack.newID(model.LayerFile, r.Files.Name(name), added)
			layer, err := r.file(name, id)
			if err != nil {
				return nil, fmt.Errorf("cannot read the var-file %w", err)
			}
			stack = append(stack, Entry{Layer: layer, ID: id})
		}
	}
	return stack, nil
}

func isValuesFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// AutomaticFiles lists the var-files that Terraform reads by itself, in order.
func AutomaticFiles(folder files.Reader) ([]string, error) {
	entries, err := folder.ReadDir(".")
	var first, auto []string
	for _, entry := range entries {
		switch stem := strings.TrimSuffix(entry.Name(), ".json"); {
		case entry.IsDir():
		case stem == "terraform.tfvars":
			first = append(first, entry.Name())
		case strings.HasSuffix(stem, ".auto.tfvars"):
			auto = append(auto, entry.Name())
		}
	}
	return append(first, auto...), err
}

// expand gives the files that a name, a folder or a glob stands for.
func (r Reader) expand(name string) (names []string, err error) {
	info, err := r.Files.Stat(name)
	switch {
	case err == nil && !info.IsDir():
		return []string{name}, nil
	case err == nil:
		entries, err := r.Files.ReadDir(name)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			names = append(names, path.Join(name, entry.Name()))
		}
	case strings.ContainsAny(name, "*?[{"):
		if names, err = r.Files.Glob(name); err != nil {
			return nil, err
		}
	default:
		return nil, err
	}
	if names = slices.DeleteFunc(names, func(name string) bool { return !isValuesFile(name) }); len(names) == 0 {
		return nil, fmt.Errorf("%s: no .tfvars files there", name)
	}
	slices.Sort(names)
	return names, nil
}

func (r Reader) file(name string, id ID) (*Layer, error) {
	src, err := r.Files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return r.Cache.Get(fileKey{r.Files.Path(name), id}, []files.Source{{Content: src}}, func() (*Layer, error) {
		attrs, diags := syntax.ParseValues(src, id.Name)
		return r.Constants(model.LayerFile, id.Name, attrs, diags), nil
	})
}

// Constants makes a layer of assignments that refer to nothing. The diagnostics are those of parsing them.
func (r Reader) Constants(kind model.LayerKind, name string, attrs []*hclsyntax.Attribute, diags hcl.Diagnostics) *Layer {
	layer := &Layer{Kind: kind, Name: name, Diags: diags, HasSyntaxError: diags.HasErrors()}
	run := expr.NewRun(r.Library)
	for _, attr := range attrs {
		setting := &Setting{Name: attr.Name, Range: attr.SrcRange, SecretsAsUnknown: r.SecretRanges != nil}
		setting.Expr, setting.Value, setting.Diags = run.Constant(attr.Expr, r.SecretRanges)
		layer.Add(setting)
	}
	return layer
}

func (r Reader) flag(name, text string) *Layer {
	layer := &Layer{Kind: model.LayerFlag, Name: "-var " + name}
	layer.Add(r.typed(name, text))
	if r.Root.Decl("var."+name) == nil && !r.Root.HasSyntaxError {
		layer.Diags = layer.Diags.Append(syntax.Errorf(hcl.Range{}, "Value for undeclared variable",
			"-var sets %q, and the root module has no such variable.%s", name, suggest.Question(name, r.Root.Names(model.BlockVariable))))
	}
	return layer
}

// hidden changes a setting that an environment variable holds, if those are to be unknown.
func (r Reader) hidden(setting *Setting, variable string) *Setting {
	if r.HideEnv {
		unknown := link.New(cty.DynamicVal, setting.Range)
		unknown.Kind, unknown.Name, unknown.Note = model.FromEnv, variable, "set in the environment"
		setting.Expr, setting.Value, setting.Text, setting.Diags = unknown, unknown.Val, "", nil
	}
	return setting
}

// valueRange is the range of a value that is in no file.
func valueRange(name, text string) hcl.Range {
	end := hcl.Pos{Line: 1, Column: len(text) + 1, Byte: len(text)}
	return hcl.Range{Filename: "<value for var." + name + ">", Start: hcl.InitialPos, End: end}
}

// typed reads a value from the command line or the environment.
func (r Reader) typed(name, text string) *Setting {
	at := valueRange(name, text)
	var parsed expr.Expr = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: at}
	var diags hcl.Diagnostics
	if decl := r.Root.Decl("var." + name); decl != nil && !decl.Constraint.TakesText() {
		parsed, diags = syntax.ParseExpression([]byte(text), at.Filename)
	}
	setting := &Setting{Name: name, Range: at, Text: text, SecretsAsUnknown: r.SecretRanges != nil}
	setting.Expr, setting.Value, setting.Diags = expr.NewRun(r.Library).Constant(parsed, r.SecretRanges)
	setting.Diags = append(diags, setting.Diags...)
	return setting
}

// presetInputs takes -var and -var-file from the argument variables. Terraform
// puts each one's words straight after the command, so the later one comes first.
func presetInputs(env map[string]string) (inputs []Input, err error) {
	for _, variable := range []string{"TF_CLI_ARGS_plan", "TF_CLI_ARGS"} {
		words, err := shlex.Split(env[variable], true)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", variable, err)
		}
		for i := 0; i < len(words); i++ {
			flag, value, joined := strings.Cut(strings.TrimLeft(words[i], "-"), "=")
			if !strings.HasPrefix(words[i], "-") || flag != "var" && flag != "var-file" {
				continue
			}
			if !joined && i+1 < len(words) {
				i++
				value = words[i]
			}
			if flag == "var" {
				inputs = append(inputs, Input{Var: value, presetBy: variable})
			} else {
				inputs = append(inputs, Input{VarFile: value})
			}
		}
	}
	return inputs, nil
}
