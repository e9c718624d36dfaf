package terragrunt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// nullFile is the automatic var-file in which Terragrunt passes the inputs that are null.
const nullFile = ".terragrunt-null-vars.auto.tfvars.json"

// stacker makes the layers of a unit for its module.
type stacker struct {
	*Unit
	layers layers.Reader
	folder *Folder
}

// Stack gives the layers beneath the flags that the user types.
func (u *Unit) Stack(reader layers.Reader, folder *Folder) (stack layers.Stack, err error) {
	s := stacker{u, reader, folder}
	automatic, err := layers.AutomaticFiles(folder.Files)
	if err != nil {
		return nil, err
	}
	err = u.do(func() {
		stack = layers.Defaults()
		for _, f := range u.main.merged() {
			if f.path != "" { // else its inputs are unknown, and show in the next layer
				stack = stack.WithAutomatic(s.inputLayer(f, stack))
			}
		}
		stack = s.withEnvVars(reader.WithEnvironment(stack, u.Env))
		early := func(name string) bool { return strings.HasPrefix(name, "terraform.tfvars") || name < nullFile }
		for _, name := range slices.DeleteFunc(slices.Clone(automatic), func(name string) bool { return !early(name) }) {
			stack = s.withFile(stack, name, syntax.StartOf(u.main.shown))
		}
		stack = s.withNulls(stack)
		for _, name := range slices.DeleteFunc(automatic, early) {
			stack = s.withFile(stack, name, syntax.StartOf(u.main.shown))
		}
		for _, block := range u.extraArguments() {
			stack = s.withArguments(stack, block)
		}
	})
	return stack, err
}

// inputLayer sets a file's inputs, merged with those of the earlier files that are on.
func (s stacker) inputLayer(f *file, beneath layers.Stack) *layers.Layer {
	all, own := s.main.merged(), f.inputs()
	inputs, files := slices.Clone(own.Elements()), all[:slices.Index(all, f)]
	isWhole := !own.IsOpen() && !slices.ContainsFunc(files, func(earlier *file) bool { return earlier.inputs().IsOpen() })
	files = slices.DeleteFunc(files, func(earlier *file) bool {
		theirs := earlier.inputs()
		if isWhole && !slices.ContainsFunc(inputs, func(input link.Part) bool { return theirs.Get(input.Key) != nil }) {
			return true // it bears on nothing in this layer
		}
		at := beneath.IndexOfFile(earlier.shown)
		return earlier.path != "" && (at < 0 || beneath[at].Off)
	})
	merged := s.mergeSection("inputs", append(files, f))
	layer := &layers.Layer{Kind: model.LayerTerragrunt, Name: f.shown, HasSyntaxError: f.broken}
	layer.Over = func(beneath layers.Stack) *layers.Layer { return s.inputLayer(f, beneath) }
	slices.SortStableFunc(inputs, func(a, b link.Part) int { return a.KeyRange.Start.Byte - b.KeyRange.Start.Byte })
	for _, input := range inputs {
		layer.Add(s.setting(input.Key, input.KeyRange, merged.Get(input.Key)))
	}
	for _, name := range s.layers.Root.Names(model.BlockVariable) {
		if input := merged.Get(name); layer.Setting(name) == nil && merged.IsOpen() && (own.IsOpen() || len(beneath.History(name)) == 0) {
			layer.Add(s.setting(name, input.SrcRange, input))
		}
	}
	return layer
}

// setting gives what Terraform makes of an input, which reaches it as the text of a TF_VAR_.
func (s stacker) setting(name string, key hcl.Range, input *link.Term) *layers.Setting {
	setting := &layers.Setting{Name: name, Range: key, SecretsAsUnknown: s.SecretRanges != nil}
	if input.SrcRange.Filename == key.Filename && input.SrcRange.Start.Line == key.End.Line {
		setting.Range = hcl.RangeOver(key, input.SrcRange)
	}
	plain, decl := input.Plain(), s.layers.Root.Decl("var."+name)
	switch {
	case decl == nil || s.folder.missing || plain.IsNull():
	case decl.Constraint.TakesText() && plain.Type() != cty.String && (decl.Constraint.Expr == nil || !plain.Type().IsPrimitiveType()):
		input = asJSON(input)
	case decl.Constraint.TakesText():
	case !plain.IsKnown():
		input = link.Of(input, cty.DynamicVal.WithSameMarks(input.Val))
	case plain.Type() == cty.String:
		var value cty.Value
		value, setting.Diags = s.parse(plain.AsString(), input.SrcRange)
		input = input.Changed(link.Decoded, value.WithSameMarks(input.Val))
	default:
		input = link.Of(input, s.reparse(input.Val, setting))
	}
	setting.Expr, setting.Value = input, input.Val
	return setting
}

func asJSON(t *link.Term) *link.Term {
	value, marks := t.Val.UnmarkDeep()
	encoded, err := stdlib.JSONEncode(value)
	if err != nil || !value.IsWhollyKnown() {
		encoded = cty.UnknownVal(cty.String)
	}
	term := t.Changed(link.Encoded, encoded.WithMarks(marks))
	term.Note = "passed as JSON text"
	return term
}

// parse reads text as Terraform does for a variable whose type is not a primitive one.
func (s stacker) parse(text string, at hcl.Range) (cty.Value, hcl.Diagnostics) {
	parsed, diags := syntax.ParseExpression([]byte(text), "<input>")
	_, value, more := expr.NewRun(s.layers.Library).Constant(parsed, nil)
	if diags = append(diags, more...); diags.HasErrors() {
		return cty.DynamicVal, hcl.Diagnostics{syntax.Errorf(at, diags[0].Summary,
			"Terragrunt passes this input as text, and Terraform parses that as an expression, since the variable's type is not string.")}
	}
	return value, nil
}

// reparse gives a value as it is after being written as JSON and parsed as an expression.
func (s stacker) reparse(value cty.Value, setting *layers.Setting) cty.Value {
	template := func(text string) cty.Value {
		if !strings.Contains(text, "${") && !strings.Contains(text, "%{") {
			return cty.StringVal(text)
		}
		quoted, _ := stdlib.JSONEncode(cty.StringVal(text)) // any string can be
		parsed, diags := s.parse(quoted.AsString(), setting.Range)
		setting.Diags = append(setting.Diags, diags...)
		return parsed
	}
	return decoded(value, func(text string) cty.Value { return template(strings.ReplaceAll(text, "${", "$${")) }, template)
}

// decoded gives a value with the types that JSON keeps, so that a set is a tuple. The functions make its strings and keys.
func decoded(marked cty.Value, makeString, makeKey func(string) cty.Value) cty.Value {
	value, marks := marked.Unmark()
	switch ty := value.Type(); {
	case value.IsNull():
		value = cty.NullVal(cty.DynamicPseudoType)
	case !value.IsKnown() || open.MayHaveMore(value):
	case ty == cty.String:
		value = makeString(value.AsString())
	case ctyval.IsMap(ty):
		parts := map[string]cty.Value{}
		for step, part := range address.Elements(value) {
			if key := makeKey(step.Text()); ctyval.IsScalar(key) {
				parts[expr.Text(key)] = decoded(part, makeString, makeKey)
			}
		}
		value = cty.ObjectVal(parts)
	case value.CanIterateElements() && value.Length().IsKnown():
		parts := value.AsValueSlice()
		for i, part := range parts {
			parts[i] = decoded(part, makeString, makeKey)
		}
		value = cty.TupleVal(parts)
	}
	return value.WithMarks(marks)
}

// withNulls sets again the null inputs that a layer above the unit has set, since their file comes later.
func (s stacker) withNulls(stack layers.Stack) layers.Stack {
	layer := &layers.Layer{Kind: model.LayerTerragrunt, Name: "null inputs"}
	for _, input := range s.value(s.main.config.members["inputs"]).Elements() {
		if history := stack.History(input.Key); input.Plain().IsNull() && len(history) > 0 && !history[len(history)-1].Value.IsNull() {
			layer.Add(s.setting(input.Key, input.KeyRange, input.Term))
		}
	}
	return stack.WithAutomaticIfSet(layer)
}

// withFile adds a var-file by its name in the working folder.
func (s stacker) withFile(stack layers.Stack, name string, at hcl.Range) layers.Stack {
	name = s.Files.Name("/" + s.folder.Files.Path(name))
	generated, ok := s.Generated[name]
	if !ok || len(s.folder.gaps[name]) == 0 {
		return s.layers.WithAutomaticFile(stack, name, at)
	}
	if s.folder.isUnknown(name) {
		return stack.WithAutomatic(s.unknownLayer(name, generated.Contents))
	}
	s.layers.Cache = nil // the layer is changed below
	stack = s.layers.WithAutomaticFile(stack, name, at)
	for _, setting := range stack[len(stack)-1].Settings {
		setting.SecretsAsUnknown = true
		s.folder.blank(setting.Expr)
		setting.Value, _ = setting.Expr.Value(s.run.Scope(nil)) // its errors are in the setting
	}
	return stack
}

// unknownLayer is for arguments that are unknown, and so may set any variable.
func (s stacker) unknownLayer(name string, cause *link.Term) *layers.Layer {
	layer := &layers.Layer{Kind: model.LayerTerragrunt, Name: name}
	for _, variable := range s.layers.Root.Names(model.BlockVariable) {
		layer.Add(s.setting(variable, cause.SrcRange, cause.Changed(link.Computed, cty.DynamicVal)))
	}
	return layer
}

// extraArguments lists the blocks that are for the command.
func (u *Unit) extraArguments() []link.Part {
	blocks := slices.Clone(u.terraform().Get("extra_arguments").Elements())
	return slices.DeleteFunc(blocks, func(block link.Part) bool { return !has(block.Get("commands"), command) })
}

func (s stacker) withEnvVars(stack layers.Stack) layers.Stack {
	layer := &layers.Layer{Kind: model.LayerTerragrunt, Name: "env_vars"}
	for _, block := range s.extraArguments() {
		for _, variable := range block.Get("env_vars").Elements() {
			if name, ok := strings.CutPrefix(variable.Key, "TF_VAR_"); ok {
				layer.Add(s.setting(name, variable.KeyRange, variable.Term))
			}
		}
	}
	return stack.WithAutomaticIfSet(layer)
}

// Environment gives the environment that Terraform runs in.
func (u *Unit) Environment() (map[string]string, error) {
	env := maps.Clone(u.Env)
	return env, u.do(func() {
		for _, block := range u.extraArguments() {
			for _, variable := range block.Get("env_vars").Elements() {
				if value, known := text(variable.Term); known && !secret.Cleared(variable.Val).IsMarked() {
					env[variable.Key] = value
				}
			}
		}
	})
}

// start gives as much of the start of a string as is known.
func start(word *link.Term) string {
	if plain := word.Plain(); !plain.IsKnown() && plain.Type() == cty.String {
		return plain.Range().StringPrefix()
	}
	known, _ := text(word)
	return known
}

// after gives a string without its first bytes.
func after(word *link.Term, bytes int) *link.Term {
	rest := cty.UnknownVal(cty.String)
	if word.Plain().IsKnown() {
		rest = cty.StringVal(start(word)[bytes:])
	}
	return link.Of(word, rest.WithSameMarks(word.Val))
}

func (s stacker) withArguments(stack layers.Stack, block link.Part) layers.Stack {
	name := fmt.Sprintf("extra_arguments %q", block.Key)
	addFile := func(file *link.Term, required bool) {
		if written, known := text(file); !known {
			stack = stack.WithAutomatic(s.unknownLayer(name, file))
		} else if required || isFile(s.folder.Files, written) {
			stack = s.withFile(stack, written, file.SrcRange)
		}
	}
	elements := func(attribute string) []link.Part {
		if list := block.Get(attribute); !list.Plain().IsKnown() {
			addFile(list, true)
		}
		return block.Get(attribute).Elements()
	}
	var flags *layers.Layer
	for words := elements("arguments"); len(words) > 0; words = words[1:] {
		word := words[0].Term
		flag, _, joined := strings.Cut(start(word), "=")
		skip := len(flag) + 1
		flag = strings.Replace(flag, "--", "-", 1)
		if longest := "-var-file"; !joined && !word.Plain().IsKnown() && strings.HasPrefix(longest, flag) {
			addFile(word, true)
			continue
		}
		if flag != "-var" && flag != "-var-file" || !joined && len(words) == 1 {
			continue
		}
		if !joined {
			word, words, skip = words[1].Term, words[1:], 0
		}
		variable, _, assigns := strings.Cut(start(word)[skip:], "=")
		switch {
		case flag == "-var-file" || !assigns && !word.Plain().IsKnown():
			addFile(after(word, skip), true)
		case !assigns:
			s.errorf(word.SrcRange, "Invalid -var option", "A -var is written NAME=VALUE, and this one has no =.")
		case s.layers.Root.Decl("var."+variable) == nil && !s.layers.Root.HasSyntaxError && !s.folder.missing:
			s.errorf(word.SrcRange, "Value for undeclared variable", "This -var sets a name that no variable of the module has.")
		default:
			if stack[len(stack)-1].Layer != flags {
				flags = &layers.Layer{Kind: model.LayerTerragrunt, Name: name}
				stack = stack.WithAutomatic(flags)
			}
			flags.Add(s.setting(variable, word.SrcRange, after(word, skip+len(variable)+1)))
		}
	}
	for _, file := range elements("required_var_files") {
		addFile(file.Term, true)
	}
	for _, file := range elements("optional_var_files") {
		addFile(file.Term, false)
	}
	return stack
}
