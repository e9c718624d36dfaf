package ci

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/model"
)

// Run is one plan or apply, or one declared workspace. Its paths start at the top of the repository, with * for what is unknown.
type Run struct {
	// Deployment's After counts VarFiles.
	model.Deployment
	Dir      string
	VarFiles []VarFile
	// Names may tell its environment, the most telling first.
	Names []string

	// IsWorkspace is set for a declared workspace. One with no Dir belongs to the root whose cloud block has its name or its Tags.
	IsWorkspace bool
	Tags        []string

	row []string
	// parameters are what a template or an action in another repository is given. One may name the root.
	parameters []model.Passed
	// applies is set if its job applies, and not only plans.
	applies bool
	// isForAllUnits is set by Terragrunt's --all.
	isForAllUnits bool
	// isVague is set where it may or may not be a run of any root that Dir matches.
	isVague bool
	// isComputed is set where the job works out which environment it is for.
	isComputed bool
}

// VarFile is a -var-file.
type VarFile struct {
	Path string
	At   model.Span
}

// appended stands for the original of a var-file that a job adds lines to.
const appended = ">>"

var (
	// takesValue matches the flags of plan, apply and Terragrunt whose value may be the next word.
	takesValue = lazy.Matcher(`^(var|var-file|backend-config|out|target|replace|exclude|state|lock-timeout|parallelism|` +
		`(terragrunt-)?(working-dir|log-level|log-format|config|source|iam-role|download-dir|tf-?path|(queue-)?(in|ex)clude-dir))$`)
	// holdsNoVariables matches the name of an unknown word that is plainly for something else, as in $AUTO_APPROVE.
	holdsNoVariables = lazy.Pattern(`(?i)approve|target|lock|parallel|colou?r|refresh|destroy|replace|upgrade|exit|plan_?(file|name|path|out)?$`)
	// namesEnvironment matches the variables and the parameters whose value may be an environment's name. NODE_ENV is none.
	namesEnvironment = lazy.Matcher(`(?i)^((tf_var|tf|tg|terraform|app|deploy|deployment|target|aws|ci)[-_]?)*` +
		`(env|environment|stage|stack|workspace|account|target)([-_]?(name|folder))?$`)
)

// option is a flag without its dashes, or with no name an operand.
type option struct {
	name  string
	value text
	at    place
}

func options(words []text) (all []option) {
	for ; len(words) > 0; words = words[1:] {
		flag, value, isJoined := words[0].cut("=")
		name := strings.TrimLeft(flag.String(), "-")
		switch at := words[0].place(); {
		case words[0].String() == "" || words[0].String() == "--" || words[0].isUnset():
		case name == flag.String():
			all = append(all, option{value: words[0], at: at})
		case !isJoined && takesValue(name) && len(words) > 1:
			all, words = append(all, option{name, words[1], at}), words[1:]
		default:
			all = append(all, option{name, value, at})
		}
	}
	return all
}

// terraform follows a command of Terraform, OpenTofu or Terragrunt.
func (s *shell) terraform(program string, args []text, at place) {
	s.sawTerraform = true
	s.inChild(false, func(s *shell) {
		if root := cmp.Or(s.vars["GITLAB_TOFU_ROOT_DIR"].value.String(), s.vars["TF_ROOT"].value.String()); strings.HasPrefix(program, "gitlab-") && root != "" {
			s.changeDir(plain(checkout))
			s.changeDir(plain(root))
		}
		var command string
		var rest []option
		isForAll := false
		for _, o := range options(args) {
			switch word := o.value.String(); {
			case o.name == "chdir" || strings.HasSuffix(o.name, "working-dir"):
				s.changeDir(o.value)
			case o.name == "all" || o.name == "" && word == "run-all":
				isForAll = true
			case o.name == "" && command == "" && program == "terragrunt" && word == "run":
			case o.name == "" && command == "":
				command = word
			default:
				rest = append(rest, o)
			}
		}
		operands := slices.DeleteFunc(slices.Clone(rest), func(o option) bool { return o.name != "" })
		switch {
		case command == "init":
			s.initialize(slices.Concat(s.presetOptions(command), rest))
		case command == "workspace" && len(operands) > 1 && slices.Contains([]string{"select", "new"}, operands[0].value.String()):
			s.export(workspaceIn+s.locate(nil), operands[1].value, at)
		case command != "plan" && command != "apply" && command != hole:
		case slices.ContainsFunc(rest, func(o option) bool { return o.name == "destroy" || o.name == "help" }):
		case command == "apply" && s.appliesSavedPlan(operands):
			for i := s.first; i < len(s.runs); i++ {
				s.runs[i].applies = true
			}
		default:
			run := s.newRun(slices.Concat(s.presetOptions(strings.Replace(command, hole, "plan", 1)), rest), at)
			run.IsWhole, run.applies, run.isForAllUnits = true, command != "plan", isForAll
			s.runs = append(s.runs, run)
		}
	})
}

func (s *shell) appliesSavedPlan(operands []option) bool {
	return slices.ContainsFunc(operands, func(o option) bool {
		return strings.Trim(o.value.String(), hole) != "" || strings.Contains(strings.ToLower(o.value.reason()), "plan")
	})
}

// presetOptions gives those in the argument variables, in the order in which Terraform puts them.
func (s *shell) presetOptions(command string) (all []option) {
	for _, name := range []string{"TF_CLI_ARGS_" + command, "TF_CLI_ARGS"} {
		if v := s.vars[name]; v.isExported {
			all = append(all, options(s.words(v.value))...)
		}
	}
	return all
}

func (s *shell) initialize(all []option) {
	var settings []text
	for _, o := range all {
		if o.name != "backend-config" {
			continue
		} else if name, _, isPair := o.value.cut("="); !isPair || !name.isKnown() {
			o.value = join(plain("="), o.value.as(path.Join(s.top, s.locate(o.value))))
		}
		settings = append(settings, o.value)
	}
	if len(settings) > 0 {
		s.vars[backendIn+s.locate(nil)] = variable{value: joinWith(settings, " "), items: settings, isExported: true}
	}
}

// newRun gives what Terraform is given if it is run here with some options.
func (s *shell) newRun(all []option, at place) Run {
	run := Run{Dir: s.locate(nil), row: s.row, Names: slices.Concat(s.names[:1], s.row, s.names[1:])}
	run.At, run.Files = at.span(), s.files
	add := func(name string, value text, at place, after int) {
		passed := value.passed(name, at)
		passed.After, passed.At = after, cmp.Or(passed.At, run.At)
		run.Variables = append(run.Variables, passed)
	}
	addFile := func(name string, at place) {
		written, isWritten := s.vars[writtenTo+name]
		if original := written.value.String(); isWritten && original != appended && original != hole {
			name = original
		} else if isWritten {
			add("", unknown("CI writes "+path.Base(name)+", which may set it", written.at), at, len(run.VarFiles))
			if original == hole {
				return
			}
		}
		run.VarFiles = append(run.VarFiles, VarFile{name, cmp.Or(at.span(), run.At)})
	}
	if open, ok := s.vars[mayBeSet]; ok {
		add("", open.value, open.at, model.BeneathFiles)
	}
	for _, name := range sortedKeys(s.vars) {
		v := s.vars[name]
		file, isFile := strings.CutPrefix(name, writtenTo)
		base := strings.TrimSuffix(path.Base(file), ".json")
		switch variable, isVariable := strings.CutPrefix(name, "TF_VAR_"); {
		case isFile && path.Dir(file) == run.Dir && (base == "terraform.tfvars" || strings.HasSuffix(base, ".auto.tfvars")):
			addFile(file, v.at)
		case !v.isExported || strings.Contains(name, ":"):
		case isVariable && variable != "":
			add(variable, v.value, v.at, model.BeneathFiles)
			fallthrough
		default:
			passed := v.value.passed(name, v.at)
			passed.At = cmp.Or(passed.At, run.At)
			if run.Env = append(run.Env, passed); namesEnvironment(name) && passed.Unknown == "" {
				run.Names = append(run.Names, passed.Text())
			}
		}
	}
	run.Names = append(run.Names, strings.TrimSuffix(path.Base(s.name), path.Ext(s.name)))
	for _, o := range all {
		name, value, isPair := o.value.cut("=")
		switch isUnread := strings.HasPrefix(o.value.String(), hole); {
		case o.name == "var-file":
			addFile(s.locate(o.value), o.at)
		case o.name == "var" && isPair && name.isKnown() && len(name) > 0:
			add(name.String(), value, cmp.Or(name.place(), o.at), len(run.VarFiles))
		case o.name == "var", o.name == "" && isUnread && !holdsNoVariables().MatchString(o.value.reason()):
			add("", unknown(cmp.Or(o.value.reason(), "CI passes a -var")+" among its arguments, which may set it", at), at, len(run.VarFiles))
		}
	}
	if v := s.vars["TF_WORKSPACE"]; v.isExported && v.value.String() != "" {
		s.vars[workspaceIn+run.Dir] = v
	}
	if v, ok := s.vars[workspaceIn+run.Dir]; ok {
		workspace := v.value.passed("", cmp.Or(v.at, at))
		run.Workspace = &workspace
	}
	for _, setting := range s.vars[backendIn+run.Dir].elements() {
		name, value, isPair := setting.cut("=")
		if !isPair {
			name, value = nil, setting
		} else if len(name) == 0 && value.isKnown() { // the path of a file is one in the repository
			value = text{{s: value.String(), at: value.place()}}
		}
		run.Backend = append(run.Backend, value.passed(name.String(), cmp.Or(setting.place(), at)))
	}
	return run
}

// runUnreadable notes a program that may run Terraform, with this shell's TF_VAR_.
func (s *shell) runUnreadable(at place) {
	mayPass := func(name string) bool {
		return strings.HasPrefix(name, "TF_VAR_") || name == mayBeSet || strings.HasPrefix(name, writtenTo)
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(s.vars)), mayPass) {
		return
	}
	if run := s.fork().newRun(nil, at); len(run.Variables) > 0 {
		run.Dir, run.isVague = "*", true
		s.fallback = &run
	}
}
