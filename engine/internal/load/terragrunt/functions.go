package terragrunt

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// call is one call of a function of Terragrunt's own.
type call struct {
	*linker
	at   hcl.Range
	args []cty.Value
	// texts holds the arguments that must be strings.
	texts  []string
	secret bool
}

type function struct {
	// It takes from least to most arguments, of which the first texts are strings.
	least, most, texts int
	run                func(call) (*link.Term, error)
}

const many = 1 << 16

// laterFunctions are those of Terraform and OpenTofu that Terragrunt lacks.
var laterFunctions = []string{
	"base64gunzip", "cidrcontains", "convert", "ephemeralasnull", "issensitive", "plantimestamp", "templatestring", "urldecode",
}

var functions map[string]function

// Reading a file leads back to this table, so Go cannot fill it where it is declared.
func init() {
	functions = map[string]function{
		"find_in_parent_folders":      {0, 2, 2, call.findInParentFolders},
		"get_terragrunt_dir":          gives(0, func(c call) (string, error) { return c.dir(), nil }),
		"get_original_terragrunt_dir": gives(0, func(c call) (string, error) { return c.Files.Abs("."), nil }),
		"get_parent_terragrunt_dir":   gives(1, call.includedDir),
		"path_relative_to_include":    gives(1, func(c call) (string, error) { return c.relativeTo(c.includedDir) }),
		"path_relative_from_include":  gives(1, func(c call) (string, error) { return c.relativeFrom(c.includedDir) }),
		"get_repo_root":               gives(0, call.repositoryRoot),
		"get_path_from_repo_root":     gives(0, func(c call) (string, error) { return c.relativeTo(c.repositoryRoot) }),
		"get_path_to_repo_root":       gives(0, func(c call) (string, error) { return c.relativeFrom(c.repositoryRoot) }),
		"read_terragrunt_config":      {1, 2, 1, call.readConfig},
		"read_tfvars_file":            {1, 1, 1, call.readTfvars},
		"mark_as_read":                {1, 1, 1, func(c call) (*link.Term, error) { return c.argument(1), nil }},
		"mark_glob_as_read":           {1, 1, 1, call.glob},
		"deep_merge":                  {0, many, 0, call.deepMerge},
		"constraint_check":            {2, 2, 2, call.checkConstraint},

		"get_env":                        {1, 2, 2, call.getEnv},
		"get_platform":                   gives(0, func(call) (string, error) { return runtime.GOOS, nil }),
		"get_terraform_command":          gives(0, func(call) (string, error) { return command, nil }),
		"get_terragrunt_source_cli_flag": gives(0, func(c call) (string, error) { return c.sourceFlag(), nil }),
		"get_terraform_cli_args":         list(command),

		"get_terraform_commands_that_need_vars":        list("apply", "console", "destroy", "import", "plan", "push", "refresh"),
		"get_terraform_commands_that_need_locking":     list("apply", "destroy", "import", "plan", "refresh", "taint", "untaint"),
		"get_terraform_commands_that_need_input":       list("apply", "import", "init", "plan", "refresh"),
		"get_terraform_commands_that_need_parallelism": list("apply", "plan", "destroy"),

		"run_cmd":                         {1, many, many, call.runCommand},
		"sops_decrypt_file":               {1, 1, 1, call.decrypt},
		"get_aws_account_id":              askedOfAWS("account_id"),
		"get_aws_account_alias":           askedOfAWS("account_alias"),
		"get_aws_caller_identity_arn":     askedOfAWS("caller_identity_arn"),
		"get_aws_caller_identity_user_id": askedOfAWS("caller_identity_user_id"),
		"get_working_dir":                 {run: call.workingDir},
		"get_default_retryable_errors": {run: func(c call) (*link.Term, error) {
			return c.unknown(cty.List(cty.String), "differs between Terragrunt's versions", "terragrunt", "retryable_errors"), nil
		}},
	}
}

// gives makes a function that gives a string, from some optional strings.
func gives(most int, run func(call) (string, error)) function {
	return function{0, most, most, func(c call) (*link.Term, error) {
		result, err := run(c)
		return link.New(cty.StringVal(result), c.at), err
	}}
}

func list(words ...string) function {
	return function{run: func(c call) (*link.Term, error) { return link.New(funcs.StringList(words), c.at), nil }}
}

func askedOfAWS(fact string) function {
	return function{run: func(c call) (*link.Term, error) { return c.unknown(cty.String, "asked of AWS", "get_aws", fact), nil }}
}

func (l *linker) call(e *expr.Call) expr.Expr {
	f, own := functions[e.Function]
	switch {
	case own:
		return l.newLink(e.FunctionCallExpr, e.Args, func(args []cty.Value) (*link.Term, *hcl.Diagnostic) {
			term, err := call{linker: l, at: e.Range(), args: args}.apply(f, e.ExpandFinal)
			if err != nil {
				return nil, syntax.Errorf(e.Range(), "Error in function call", "Call to function %q failed: %v.", e.Function, err)
			}
			return term, nil
		})
	case strings.Contains(e.Name, "::") || slices.Contains(laterFunctions, e.Name):
		return l.newLink(e.FunctionCallExpr, nil, func([]cty.Value) (*link.Term, *hcl.Diagnostic) {
			return nil, syntax.Errorf(e.NameRange, "Call to unknown function", "Terragrunt has no %s. It has the functions of Terraform 0.15.", e.Name)
		})
	case e.Traits.Has(funcs.Impure):
		return l.newLink(e.FunctionCallExpr, nil, func([]cty.Value) (*link.Term, *hcl.Diagnostic) {
			return call{linker: l, at: e.Range()}.unknown(cty.String, "differs on each run", "terragrunt", e.Function), nil
		})
	case e.ExpandFinal || len(e.Args) == 0:
	case e.Traits.Has(funcs.ReadsFile):
		e.Args[0] = l.adapt(e.Args[0], l.besideFile)
	case e.Traits.Flow == funcs.Merges:
		for i, arg := range e.Args {
			e.Args[i] = l.adapt(arg, openIfUnknown)
		}
	}
	return e
}

// adapt changes an argument of one of Terraform's functions.
func (l *linker) adapt(arg expr.Expr, change func(cty.Value) cty.Value) expr.Expr {
	return l.newLink(arg, []expr.Expr{arg}, func(args []cty.Value) (*link.Term, *hcl.Diagnostic) {
		plain, marks := args[0].Unmark()
		return call{at: arg.Range(), args: []cty.Value{change(plain).WithMarks(marks)}}.argument(1), nil
	})
}

// besideFile makes a name start at the file that it is written in, even an included one.
func (f *file) besideFile(name cty.Value) cty.Value {
	if name.Type() != cty.String || !name.IsKnown() || name.IsNull() || strings.HasPrefix(name.AsString(), "~") {
		return name
	}
	return cty.StringVal(absoluteIn(path.Dir(f.path), name.AsString()))
}

// openIfUnknown keeps an unknown map from spoiling the keys that a merge puts over it.
func openIfUnknown(value cty.Value) cty.Value {
	if value.IsKnown() {
		return value
	}
	return open.Object(map[string]cty.Value{})
}

func (c call) apply(f function, expand bool) (*link.Term, error) {
	if last := len(c.args) - 1; expand && isList(link.New(c.args[last], c.at)) {
		rest := link.New(c.args[last], c.at).Elements()
		c.args = slices.Clip(c.args[:last])
		for _, element := range rest {
			c.args = append(c.args, element.Val)
		}
	}
	if len(c.args) < f.least || len(c.args) > f.most {
		return nil, fmt.Errorf("it does not take %d argument(s)", len(c.args))
	}
	texts := c.args[:min(len(c.args), f.texts)]
	_, marks := cty.TupleVal(texts).UnmarkDeep()
	for i, arg := range texts {
		written, ok := text(link.New(arg, c.at))
		if !arg.IsKnown() {
			return link.New(cty.DynamicVal.WithMarks(marks), c.at), nil
		} else if !ok {
			return nil, fmt.Errorf("argument %d must be a string", i+1)
		}
		c.texts = append(c.texts, written)
	}
	c.secret = len(marks) > 0
	term, err := f.run(c)
	switch {
	case err != nil && c.secret:
		return nil, errors.New("the reason is hidden, since an argument is secret")
	case err != nil:
		return nil, err
	case expand && term.Val.IsKnown(): // the arguments are not those written
		return link.New(term.Val.WithMarks(marks), c.at), nil
	case c.secret:
		marked := *term
		marked.Val = term.Val.WithMarks(marks)
		return &marked, nil
	}
	return term, nil
}

// argument gives the argument of a number, counted from 1.
func (c call) argument(number int) *link.Term {
	term := link.New(c.args[number-1], c.at)
	term.Argument = number
	return term
}

// unknown gives what is assumed at an address, or else an unknown.
func (c call) unknown(ty cty.Type, why string, names ...string) *link.Term {
	at := attributes(names...)
	if c.secret { // the name would show the arguments
		at = attributes(names[0], syntax.PlaceOf(c.at).String())
	}
	return c.withAssumed(assumable(c.at, ty, at, why), at)
}

// marked gives a copy of a term that is masked. Where a guest's own text may read it, it is unknown too.
func (c call) marked(term *link.Term) *link.Term {
	if !c.sealed {
		c.hasSecret = true
	}
	masked := *term
	if c.SecretRanges != nil {
		masked.Val = cty.UnknownVal(cty.String)
	}
	masked.Val = masked.Val.Mark(funcs.Hidden)
	return &masked
}

func (c call) getEnv() (*link.Term, error) {
	variable := c.texts[0]
	value, set := c.Env[variable]
	if c.PassedEnv != nil { // the user's own environment only fills in what the pipeline's leaves unknown
		if passed := c.PassedEnv(variable); passed != nil && passed.Note == "" {
			return passed, nil
		} else if passed != nil && !set {
			return c.unknown(cty.String, passed.Note, "get_env", variable), nil
		}
	}
	if set && !c.HideEnv {
		if !c.sealed {
			c.ReadsEnv = true
		}
		term := link.New(cty.StringVal(value), c.at)
		term.Kind, term.Name, term.Note = model.FromEnv, variable, "the environment variable "+variable
		if c.secret {
			term.Name, term.Note = "", "an environment variable"
		}
		if c.MaskEnv {
			return c.marked(term), nil
		}
		term.Val, _ = secret.Mark(variable, term.Val)
		return term, nil
	}
	why := "not set in the environment"
	if set {
		why = "set in the environment"
	}
	switch term := c.unknown(cty.String, why, "get_env", variable); {
	case set || term.Val.IsKnown():
		return term, nil
	case len(c.args) == 2:
		byDefault := c.argument(2)
		byDefault.Val = cty.StringVal(c.texts[1])
		return byDefault, nil
	case c.caught(c.at):
		return nil, fmt.Errorf("%s is not set", variable)
	default:
		return term, nil
	}
}

func (c call) runCommand() (*link.Term, error) {
	var words []string
	for _, word := range c.texts {
		if path.IsAbs(word) { // an assumption should hold in any checkout
			word = c.Files.Name(word)
		}
		if !strings.HasPrefix(word, "--terragrunt-") {
			words = append(words, word)
		}
	}
	return c.unknown(cty.String, "the output of a command", "run_cmd", strings.Join(words, " ")), nil
}

func (c call) decrypt() (*link.Term, error) {
	name := c.Files.Name(absoluteIn(c.dir(), c.texts[0]))
	return c.marked(c.unknown(cty.String, "encrypted with sops", "sops_decrypt_file", name)), nil
}

func (c call) findInParentFolders() (*link.Term, error) {
	name := nativeFile
	if len(c.texts) > 0 {
		name = cmp.Or(c.texts[0], name)
	}
	if found := c.findUpward(path.Dir(c.dir()), name); found != "" {
		return link.New(cty.StringVal(path.Join(found, name)), c.at), nil
	}
	if len(c.args) == 2 {
		return c.argument(2), nil
	}
	return nil, fmt.Errorf("no folder above %s has %s", c.Files.Name(c.top.path), name)
}

// findUpward gives the nearest folder that has a name, or nothing.
func (u *Unit) findUpward(dir, name string) string {
	if _, err := u.Files.Stat(path.Join(dir, name)); err == nil {
		return dir
	}
	if dir == "/" {
		return ""
	}
	return u.findUpward(path.Dir(dir), name)
}

func (c call) repositoryRoot() (string, error) {
	if root := c.findUpward(c.dir(), ".git"); root != "" {
		return root, nil
	}
	return "", errors.New("this folder is in no git repository")
}

// includedDir gives the folder of the include that a call is about.
func (c call) includedDir() (string, error) {
	switch {
	case c.top != c.file || len(c.includes) == 0:
		return path.Dir(c.path), nil
	case len(c.includes) == 1:
		return path.Dir(c.includes[0].path), nil
	}
	for _, included := range c.includes {
		if slices.Contains(c.texts, included.label) {
			return path.Dir(included.path), nil
		}
	}
	return "", errors.New("with several include blocks, it needs the label of one")
}

func (c call) relativeTo(folder func() (string, error)) (string, error) {
	dir, err := folder()
	return files.Relative(dir, c.dir()), err
}

func (c call) relativeFrom(folder func() (string, error)) (string, error) {
	dir, err := folder()
	return files.Relative(c.dir(), dir), err
}

func (c call) workingDir() (*link.Term, error) {
	if slices.Contains(c.evaluating, c.main.config.members["terraform"]) && !c.sealed {
		return c.unknown(cty.String, "depends on the source", "terragrunt", "working_dir"), nil
	}
	return link.New(cty.StringVal(c.Unit.workingDir(c.source())), c.at), nil
}

type readKey struct {
	path   string
	tfvars bool
}

// readOnce gives the term of a file, which is worked out on the first call.
func (c call) readOnce(key readKey, compute func() *link.Term) *link.Term {
	if c.read[key] == nil && c.sealed {
		return unknown(c.at)
	}
	if c.read[key] == nil {
		c.read[key] = &name{at: c.at, compute: compute}
	}
	return c.value(c.read[key])
}

func (c call) readConfig() (*link.Term, error) {
	absolute := absoluteIn(c.dir(), c.texts[0])
	absolute = cmp.Or(fileIn(c.Files, absolute), absolute)
	switch {
	case isFile(c.Files, absolute) && strings.HasSuffix(absolute, valuesFile):
		return c.readOnce(readKey{path: absolute}, func() *link.Term { return c.assignments(absolute) }), nil
	case isFile(c.Files, absolute):
		return c.readOnce(readKey{path: absolute}, func() *link.Term { return c.value(c.exposed(c.open(absolute, nil).config)) }), nil
	case len(c.args) == 2:
		return c.argument(2), nil
	}
	return nil, fmt.Errorf("there is no file at %s", c.Files.Name(absolute))
}

func (c call) readTfvars() (*link.Term, error) {
	absolute := absoluteIn(c.dir(), c.texts[0])
	if !isFile(c.Files, absolute) {
		return nil, fmt.Errorf("there is no file at %s", c.Files.Name(absolute))
	}
	return c.readOnce(readKey{absolute, true}, func() *link.Term { return asJSON(c.assignments(absolute)) }), nil
}

func (c call) glob() (*link.Term, error) {
	names, err := c.Files.Glob(absoluteIn(c.dir(), c.texts[0]))
	return link.New(funcs.StringList(names), c.at), err
}

func (c call) deepMerge() (*link.Term, error) {
	merged := link.Object(nil, nil, c.at)
	for i := range c.args {
		merged = join(merged, c.argument(i+1), c.mergeDeeply)
	}
	return merged, nil
}

func (c call) checkConstraint() (*link.Term, error) {
	found, err := version.NewSemver(c.texts[0])
	if err != nil {
		return nil, err
	}
	constraint, err := version.NewConstraint(c.texts[1])
	return link.New(cty.BoolVal(constraint.Check(found)), c.at), err
}
