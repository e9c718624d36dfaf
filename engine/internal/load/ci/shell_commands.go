package ci

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

var (
	terraformProgram = lazy.Matcher(`^(gitlab-)?(terraform|tofu|terragrunt)(\.exe|[-_]?[\d.]+)?$`)
	// launcher matches the programs that run the rest of their arguments, and runner those that run a file which is not read here.
	launcher = lazy.Matcher(`^(env|sudo|exec|command|time|timeout|nohup|retry|aws-vault|tfcmt|tfenv|mise|op|doppler|chamber)$`)
	runner   = lazy.Matcher(`^(python3?|node|npm|npx|yarn|ruby|rake|bundle|pwsh|task|just|docker|docker-compose|uv|poetry|go|terramate|atmos)$`)
	// mentionsVariables matches a command that may set TF_VAR_ from what cannot be read.
	mentionsVariables = lazy.Pattern(`(?i)TF_VAR|\.env\b|env(rc|vars)|vars\b`)
)

func (s *shell) call(c *syntax.CallExpr) truth {
	words := s.fields(c.Args)
	if len(c.Assigns) == 0 || len(c.Args) == 0 {
		for _, a := range c.Assigns {
			s.assign(a)
		}
		return s.execute(words, s.written(c))
	}
	s.inChild(false, func(child *shell) {
		for _, a := range c.Assigns {
			child.assign(a)
			child.export(a.Name.Value, child.vars[a.Name.Value].value, s.written(a).place())
		}
		child.execute(words, s.written(c))
	})
	return maybe
}

// execute follows one command, and gives whether it succeeds.
func (s *shell) execute(words []text, written text) (status truth) {
	if len(words) == 0 {
		return maybe
	}
	name, args, at := words[0].String(), words[1:], written.place()
	if f, ok := s.functions[name]; ok {
		s.callFunction(name, f, args)
		return maybe
	}
	operands := slices.DeleteFunc(slices.Clone(args), func(word text) bool { return strings.HasPrefix(word.String(), "-") })
	var first text
	if len(operands) > 0 {
		first = operands[0]
	}
	switch name {
	case "true", ":", "false":
		return truthOf(name != "false")
	case "[", "test":
		return s.compare(slices.DeleteFunc(slices.Clone(args), func(word text) bool { return word.String() == "]" }))
	case "exit", "return", "break", "continue":
		s.leaving = map[string]leaving{"exit": exiting, "return": returning, "break": breaking, "continue": continuing}[name]
	case "cd", "pushd", "popd":
		if len(operands) == 0 {
			first = s.lookup("OLDPWD", at)
		}
		s.vars["OLDPWD"] = s.vars["PWD"]
		s.changeDir(first)
	case "set":
		if flags := joinWith(args, " ").String(); len(args) > 0 && args[0].String() == "--" {
			s.setArguments(args[1:])
		} else if found := exportsAll().FindString(flags); found != "" {
			s.vars["-a"] = variable{isExported: !strings.Contains(found, "+")}
		}
	case "shift":
		count, _ := strconv.Atoi(first.String()) // with none it is 1
		if all := s.vars["@"].items; all != nil {
			s.setArguments(all[min(max(count, 1), len(all)):])
		}
	case "unset", "read", "getopts", "mapfile", "readarray":
		for _, operand := range operands {
			if s.set(operand.String(), notWritten("what its script reads", at), at); name == "unset" {
				delete(s.vars, operand.String())
			}
		}
	case "source", ".":
		s.source(first, written)
	case "eval":
		if script := joinWith(args, " "); strings.HasPrefix(script.String(), hole) {
			s.maySetAny(written)
		} else {
			s.nested(func() { s.run(script) })
		}
	case "echo":
		if len(args) > 0 && slices.Contains([]string{"-e", "-n"}, args[0].String()) {
			args = args[1:]
		}
		s.print(joinWith(args, " "))
	case "pwd":
		s.print(s.vars["PWD"].value)
	case "realpath", "readlink":
		s.print(localPath(s.absolute(first)))
	case "dirname":
		s.print(first.as(path.Dir(first.String())))
	case "basename":
		base := path.Base(first.String())
		if len(operands) > 1 {
			base = strings.TrimSuffix(base, operands[1].String())
		}
		s.print(first.as(base))
	default:
		s.runProgram(words, operands, written)
	}
	return maybe
}

func (s *shell) callFunction(name string, f function, args []text) {
	outer := *s
	s.script, s.shadowed = f.script, map[string]*variable{"@": new(s.vars["@"])}
	s.setArguments(args)
	delete(s.functions, name) // a call of itself is taken for one of a program, as in terraform() { terraform "$@"; }
	s.nested(func() { s.statement(f.body) })
	for local, hidden := range s.shadowed {
		if delete(s.vars, local); hidden != nil {
			s.vars[local] = *hidden
		}
	}
	s.functions[name], s.script, s.shadowed, s.mayHaveLeft = f, outer.script, outer.shadowed, outer.mayHaveLeft
	if s.leaving == returning {
		s.leaving = staying
	}
}

// source follows a file in this shell. Where its name is computed, each file that fits may be the one.
func (s *shell) source(name, written text) {
	found := s.matching(name)
	for _, file := range found {
		s.either(max(truthOf(name.isKnown()), maybe), func(s *shell) {
			outer := s.vars["BASH_SOURCE"]
			s.vars["BASH_SOURCE"] = variable{value: name}
			s.nested(func() { s.run(file.whole()) })
			if s.vars["BASH_SOURCE"] = outer; s.leaving == returning {
				s.leaving = staying
			}
		}, nothing)
	}
	if len(found) == 0 && !strings.HasSuffix(name.String(), "activate") {
		s.seesAllVariables = false
		s.maySetAny(written)
	}
}

var exportsAll = lazy.Pattern(`(^| )[-+]([a-z]*a[a-z]*|o allexport)\b`)

func (s *shell) print(line text) {
	if s.isCaptured {
		s.output = join(s.output, line, plain("\n"))
	}
	if len(s.output) > 5*mostRounds {
		s.output = notWritten("a command's output", line.place())
	}
}

func (s *shell) runProgram(words, operands []text, written text) {
	program, at := path.Base(words[0].String()), written.place()
	isCommand := func(word text) bool {
		name := word.String()
		return terraformProgram(path.Base(name)) || name == "make" || name == "bash" || strings.HasSuffix(name, ".sh")
	}
	launched := slices.IndexFunc(words[1:], isCommand) + 1
	switch {
	case program == "git" && joinWith(words[1:], " ").String() == "rev-parse --show-toplevel":
		s.print(localPath(path.Join(checkout, strings.Trim(s.folder, "*"))))
		return
	case program == "cat" && len(operands) == 0 && s.input != nil:
		s.print(s.input)
		return
	case program == "tee" && len(operands) > 0:
		s.write(operands[0], s.input, len(operands) < len(words)-1)
	case (program == "cp" || program == "mv" || program == "ln") && len(operands) == 2:
		target := operands[1]
		if !isVarFile(target.String()) {
			target = join(target, plain("/"+path.Base(operands[0].String())))
		}
		if isVarFile(target.String()) {
			s.export(writtenTo+s.locate(target), plain(s.locate(operands[0])), at)
		}
	case program == "sed" && len(operands) > 0 && strings.Contains(written.String(), " -i"):
		s.write(join(operands[len(operands)-1]), unknown("", at), false)
	case terraformProgram(program):
		s.terraform(program, words[1:], at)
	case program == "make" || program == "gmake":
		s.inChild(true, func(child *shell) { child.runMake(words[1:], at) })
	case launcher(program) && launched > 0:
		s.inChild(false, func(child *shell) {
			for _, word := range words[1:launched] {
				if name, value, ok := word.cut("="); ok {
					child.export(name.String(), value, name.place())
				}
			}
			child.execute(words[launched:], written)
		})
	case slices.Contains([]string{"sh", "bash", "zsh", "dash"}, program) && len(operands) > 0:
		for len(operands) > 1 && operands[0].String() == "pipefail" {
			operands = operands[1:]
		}
		script := slices.IndexFunc(words, func(word text) bool { return word.String() == operands[0].String() })
		if flag := words[max(script-1, 0)].String(); strings.HasPrefix(flag, "-") && strings.HasSuffix(flag, "c") {
			s.step(words[script], nil, nil)
		} else {
			s.runFile(words[script:], at)
		}
	case strings.Contains(words[0].String(), "/"):
		s.runFile(words, at)
	case !words[0].isKnown() && len(operands) > 0 && slices.Contains([]string{"init", "plan", "apply"}, operands[0].String()):
		s.terraform("terraform", words[1:], at)
	case runner(program):
		s.runUnreadable(at)
	}
	s.print(notWritten("a command's output", at))
}

// runFile follows a script of the repository, which the first word names.
func (s *shell) runFile(words []text, at place) {
	file := s.open(s.locate(words[0]))
	if file == nil || !isShellScript().MatchString(file.content) && path.Ext(file.path) != ".sh" {
		s.runUnreadable(at)
		return
	}
	if !mayLeadToTerraform(file.content) || s.running[file] {
		return
	}
	s.running[file] = true
	defer delete(s.running, file)
	s.inChild(true, func(child *shell) {
		child.functions = map[string]function{}
		child.vars["0"], child.vars["BASH_SOURCE"] = variable{value: words[0]}, variable{value: words[0]}
		child.setArguments(words[1:])
		child.run(file.whole())
	})
}

var isShellScript = lazy.Pattern(`^\x{FEFF}?#!.*\b(ba|z|da|k)?sh\b`)

// mayLeadToTerraform rules out the scripts that are not worth following.
func mayLeadToTerraform(script string) bool {
	words := []string{"terraform", "tofu", "terragrunt", "tfvars", "plan", "apply", "make", ".sh", "./", "bin/", "scripts/", "source", "GITHUB_ENV", "TF_VAR_"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(script, word) })
}

// maySetAny notes a command that sets variables whose names cannot be read, if they may be Terraform's.
func (s *shell) maySetAny(command text) {
	if mentionsVariables().MatchString(command.String()) {
		s.export(mayBeSet, unknown("CI sets variables whose names cannot be read", command.place()), place{})
	}
}

// write notes what goes to a var-file, or to the file from which GitHub sets the variables of later steps.
func (s *shell) write(target, content text, isAppended bool) {
	if name := s.locate(target); isVarFile(name) {
		s.export(writtenTo+name, unknown("", place{}), cmp.Or(target.place(), content.place()))
		if isAppended && s.exists(name) {
			s.export(writtenTo+name, plain(appended), target.place())
		}
	}
	for lines := content.split("\n"); target.String() == githubEnv && len(lines) > 0; lines = lines[1:] {
		name, value, isAssignment := lines[0].cut("=")
		if before, delimiter, ok := name.cut("<<"); ok {
			end := slices.IndexFunc(lines, func(line text) bool { return line.String() == delimiter.String() })
			name, value, isAssignment = before, notWritten("a text of several lines", before.place()), true
			lines = lines[max(end, 0):]
		}
		if isAssignment && name.isKnown() {
			s.export(githubEnv+":"+name.String(), value, name.place())
		} else if s.seesAllVariables = false; mentionsVariables().MatchString(s.script.String()) {
			s.export(githubEnv+":"+mayBeSet, unknown("CI sets variables whose names cannot be read", target.place()), s.script.place())
		}
	}
}

func isVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}
