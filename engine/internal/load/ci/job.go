package ci

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// job is one pass through a job's steps: for one row of its matrix, and one call of its template.
type job struct {
	*reading
	// names are those that may tell its environment, the most telling first, and row the values of its matrix.
	names, row []string
	// seesAllVariables is set where a variable that no file sets is not set. GitLab's may be set in the project's settings.
	seesAllVariables bool
	// folder is the one under checkout that holds the repository. "*" stands for any that the repository lacks.
	folder string
	// first is the index of its first run. fallback is what a program that could not be read may have run.
	first        int
	fallback     *Run
	sawTerraform bool
	// environment is what Azure last made of the variables in environmentOf.
	environment, environmentOf *node
}

// variable is one of a shell's, or under a key with a colon a fact about the job's files, which outlasts the shell.
type variable struct {
	value text
	// items are those of an array.
	items      []text
	at         place
	isExported bool
}

// The keys of the facts, which a path follows: the workspace that is selected in a folder, its -backend-config
// settings, and the name of the file that a written file is a copy of. mayBeSet has no path.
const workspaceIn, backendIn, writtenTo, mayBeSet = "workspace:", "backend:", "written:", "any:"

func (r *reading) newJob(names []string, row *node) *shell {
	j := &job{reading: r, first: len(r.runs), names: names}
	for _, e := range row.fields() {
		j.row = append(j.row, e.value.String())
		for _, inner := range e.value.fields() {
			j.row = append(j.row, inner.value.String())
		}
	}
	s := &shell{job: j, vars: map[string]variable{}, functions: map[string]function{}}
	s.export("PWD", localPath(checkout), place{})
	return s
}

// finish ends a job. One that sets TF_VAR_ and shows no Terraform command may run it through another program.
func (j *job) finish() {
	if !j.sawTerraform && j.fallback != nil {
		j.runs = append(j.runs, *j.fallback)
	}
}

func (s *shell) export(name string, value text, at place) {
	s.vars[name] = variable{value: value, at: at, isExported: true}
}

func (s *shell) exportAll(env *node) {
	if !env.value().isKnown() {
		s.export(mayBeSet, env.text, place{})
	}
	for _, e := range env.fields() {
		s.export(e.name, s.encoded(e.value), e.key.place())
	}
}

// setByTools matches the variables that a runner or a login step sets without a word in the pipeline.
var setByTools = lazy.Matcher(`^(AWS|ARM|AZURE|GOOGLE|GCP|GCLOUD|CLOUDSDK|GITHUB|RUNNER|VAULT|BUILD|BASH)_|^(CI|HOME|USER|PATH|RANDOM)$|^\W`)

func (s *shell) lookup(name string, at place) text {
	if v, ok := s.vars[name]; ok {
		return v.value
	}
	value := notWritten("$"+name, at)
	_, isOpen := s.vars[mayBeSet]
	value[0].isUnset = s.seesAllVariables && !isOpen && !setByTools(name)
	return value
}

// isEmpty tells whether a value is empty or not set.
func isEmpty(value text) truth {
	if value.isUnset() || value.String() == "" {
		return yes
	} else if strings.Trim(value.String(), hole) == "" {
		return maybe
	}
	return no
}

func (s *shell) fork() *shell {
	forked := *s
	forked.vars, forked.functions = maps.Clone(s.vars), maps.Clone(s.functions)
	s.steps += len(s.vars) / 16
	return &forked
}

// inChild runs a subshell, or with isProgram a new process, of which only the facts about files last.
func (s *shell) inChild(isProgram bool, do func(child *shell)) {
	child := s.fork()
	if isProgram {
		maps.DeleteFunc(child.vars, func(_ string, v variable) bool { return !v.isExported })
	}
	s.nested(func() { do(child) })
	s.output = child.output
	for name, v := range child.vars {
		if isFact := strings.Contains(name, ":") && name != mayBeSet; isFact {
			s.vars[name] = v
		}
	}
}

// either follows both ways of a test that may go either way. What they leave different is unknown.
func (s *shell) either(test truth, then, otherwise func(*shell)) {
	switch test {
	case yes:
		then(s)
		return
	case no:
		otherwise(s)
		return
	}
	other := s.fork()
	then(s)
	otherwise(other)
	switch {
	case other.leaving == exiting:
		return
	case s.leaving == exiting:
		*s = *other
		return
	case s.leaving != other.leaving:
		s.leaving, s.mayHaveLeft = staying, max(s.leaving, other.leaving, s.mayHaveLeft)
	}
	s.mayHaveLeft = max(s.mayHaveLeft, other.mayHaveLeft)
	if s.output.String() != other.output.String() {
		s.output = uncertainLines(join(s.output, other.output))
	}
	for name, v := range other.vars {
		if _, ok := s.vars[name]; !ok {
			s.vars[name] = v.uncertain()
		}
	}
	for name, v := range s.vars {
		if w, ok := other.vars[name]; !ok || w.value.String() != v.value.String() {
			s.vars[name] = v.uncertain()
		}
	}
}

func nothing(*shell) {}

const underCondition = "CI sets it under a condition"

func (v variable) uncertain() variable {
	v.value, v.items = unknown(underCondition, cmp.Or(v.value.place(), v.at)), nil
	return v
}

// uncertainLines keeps the NAME= of each line that a script prints.
func uncertainLines(output text) text {
	var lines []text
	seen := map[string]bool{}
	for _, line := range output.split("\n") {
		kept := unknown(underCondition, line.place())
		if name, _, ok := line.cut("="); ok {
			kept = join(name, plain("="), kept)
		}
		if !seen[kept.String()] {
			lines, seen[kept.String()] = append(lines, kept), true
		}
	}
	return joinWith(append(lines, nil), "\n")
}

// absolute gives the path on the job's machine that a name means. One that starts with an unknown could be anywhere.
func (s *shell) absolute(name text) string {
	if written := strings.ReplaceAll(name.String(), `\`, "/"); path.IsAbs(written) || strings.HasPrefix(written, hole) {
		return path.Clean(written)
	}
	return path.Join(s.vars["PWD"].value.String(), name.String())
}

// locate names a file from the top of the repository, with * for each unknown. It gives ".." for one outside it.
func (s *shell) locate(name text) string {
	full := strings.ReplaceAll(s.absolute(name), hole, "*")
	rest, isInside := strings.CutPrefix(full+"/", checkout+"/")
	first, below, _ := strings.Cut(rest, "/")
	switch {
	case strings.HasPrefix(full, "*"):
		return full
	case !isInside:
		return ".."
	case s.folder == "*" && !strings.Contains(first, "*") && !s.exists(first) && (below != "" || path.Ext(first) == ""):
		rest = below
	case s.folder != "" && s.folder != "*":
		if rest, isInside = strings.CutPrefix(rest, s.folder+"/"); !isInside {
			return ".."
		}
	}
	return path.Clean(rest)
}

// matching reads the file of a name, or each file that fits one with unknown parts.
func (s *shell) matching(name text) (found []*source) {
	paths, _ := fs.Glob(s.fsys, path.Join(s.top, s.locate(name))) // a bad pattern finds nothing
	for _, fit := range paths {
		if file := s.open(files.Relative(s.top, fit)); file != nil && strings.Trim(name.String(), hole) != "" {
			found = append(found, file)
		}
	}
	return found
}

func (p *Pipelines) exists(name string) bool {
	_, err := fs.Stat(p.fsys, path.Join(p.top, name))
	return err == nil
}

func (s *shell) changeDir(name text) { s.export("PWD", localPath(s.absolute(name)), place{}) }
