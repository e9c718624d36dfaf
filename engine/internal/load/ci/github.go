package ci

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// githubEnv is the value of GITHUB_ENV. With a colon and a name, it is the key of a variable that a step has written there.
const githubEnv = "/github/env"

// github reads GitHub Actions.
type github struct{}

func (github) accepts(name, _ string) bool { return path.Dir(name) == ".github/workflows" }

func (g github) read(r *reading, workflow *node) {
	triggers := workflow.get("on")
	if triggers.String() == "workflow_call" || len(triggers.fields()) == 1 && triggers.fields()[0].name == "workflow_call" {
		return // its callers are read
	}
	// What a person types is unknown, but a choice among environments is a run for each.
	var choices []entry
	for _, input := range triggers.get("workflow_dispatch", "inputs").fields() {
		options := input.value.get("options")
		if options == nil || !namesEnvironment(input.name) {
			options = scalar(notWritten("inputs."+input.name, input.key.place()))
		}
		choices = append(choices, entry{input.name, input.key, options})
	}
	for _, inputs := range r.combinations(choices) {
		g.workflow(r, workflow, inputs, nil, inputs)
	}
}

// workflow follows each job. The names and the row are those of the job that calls it.
func (g github) workflow(r *reading, workflow, inputs *node, callers []string, callerRow *node) {
	context := mapping().set("workspace", scalar(localPath(checkout))).set("event", mapping().set("inputs", inputs))
	base := mapping().set("inputs", inputs).set("github", context)
	for _, e := range workflow.get("jobs").fields() {
		for _, row := range g.matrix(r, r.interpolate(e.value.get("strategy", "matrix"), base)) {
			job, names := e.value, base.set("matrix", row)
			if g.condition(r, job, names) == no {
				continue
			}
			environment := r.interpolate(cmp.Or(job.get("environment", "name"), job.get("environment")), names)
			labels, wholeRow := slices.Concat([]string{environment.String()}, callers, []string{e.name}), callerRow.with(row.fields()...)
			with := r.interpolate(job.get("with"), names)
			if called := r.localWorkflow(job.get("uses").String()); called != nil {
				given := g.inputs(r, called.get("on", "workflow_call", "inputs"), with, base)
				for _, input := range given.fields() {
					if namesEnvironment(input.name) {
						labels = slices.Insert(labels, 1, input.value.String())
					}
				}
				r.nested(func() { g.workflow(r, called, given, labels[1:], wholeRow) })
				continue
			}
			s := r.newJob(labels, wholeRow)
			s.seesAllVariables = true
			s.export("GITHUB_WORKSPACE", localPath(checkout), place{})
			s.export("GITHUB_ENV", localPath(githubEnv), place{})
			if uses := job.get("uses"); uses != nil {
				s.handOver(uses.text, with.with(r.interpolate(job.get("secrets"), names).fields()...), false)
				continue
			}
			env := r.interpolate(workflow.get("env"), names)
			jobEnv := r.interpolate(job.get("env"), names.set("env", env))
			s.exportAll(env)
			s.exportAll(jobEnv)
			dir := cmp.Or(job.get("defaults", "run", "working-directory"), workflow.get("defaults", "run", "working-directory"))
			g.steps(s, job.get("steps"), names, dir)
			s.finish()
		}
	}
}

func (r *reading) localWorkflow(uses string) *node {
	if !strings.HasPrefix(uses, "./") {
		return nil
	}
	wasIncluded := r.included[path.Clean(uses)]
	defer func() { r.included[path.Clean(uses)] = wasIncluded }() // it may have triggers of its own
	return r.yaml(uses)
}

func (github) inputs(r *reading, declared, given, names *node) *node {
	inputs := mapping()
	for _, e := range declared.fields() {
		inputs = inputs.with(entry{e.name, e.key, r.interpolate(e.value.get("default"), names)})
	}
	return inputs.with(given.fields()...)
}

func (github) condition(r *reading, step, names *node) truth {
	condition := step.get("if")
	if condition == nil {
		return yes
	} else if strings.Contains(condition.String(), "${{") {
		return r.interpolate(condition, names).truth()
	}
	return r.evaluate(condition.text.trim(), names).truth()
}

// matrix gives the rows. One that is computed is a single unknown row.
func (github) matrix(r *reading, matrix *node) []*node {
	for _, computed := range []*node{matrix, matrix.get("include")} {
		if !computed.value().isKnown() {
			return []*node{computed}
		}
	}
	axes := slices.DeleteFunc(slices.Clone(matrix.fields()), func(e entry) bool { return e.name == "include" || e.name == "exclude" })
	agrees := func(row *node, e entry) bool {
		return r.encoded(row.get(e.name)).String() == r.encoded(e.value).String()
	}
	rows := slices.DeleteFunc(r.combinations(axes), func(row *node) bool {
		return len(axes) == 0 && matrix != nil || slices.ContainsFunc(matrix.get("exclude").list(), func(excluded *node) bool {
			return !slices.ContainsFunc(excluded.fields(), func(e entry) bool { return !agrees(row, e) })
		})
	})
	original := len(rows)
	for _, included := range matrix.get("include").list() {
		isAdded := false
		for i, row := range rows[:original] {
			if r.spend() && !slices.ContainsFunc(included.fields(), func(e entry) bool { return matrix.get(e.name) != nil && !agrees(row, e) }) {
				rows[i], isAdded = row.with(included.fields()...), true
			}
		}
		if !isAdded {
			rows = append(rows, included)
		}
	}
	return rows
}

func (g github) steps(s *shell, steps, names, dir *node) {
	for _, step := range steps.list() {
		env := mapping()
		for _, key := range sortedKeys(s.vars) {
			if name, ok := strings.CutPrefix(key, githubEnv+":"); ok {
				s.vars[name] = s.vars[key]
			}
		}
		for name, v := range s.vars {
			env.entries = append(env.entries, entry{name: name, value: scalar(v.value)})
		}
		s.steps += len(s.vars) / 16
		own := s.interpolate(step.get("env"), names.set("env", env))
		inStep := names.set("env", env.with(own.fields()...))
		s.either(g.condition(s.reading, step, inStep), func(s *shell) {
			if run := step.get("run"); run != nil {
				s.step(s.interpolate(run, inStep).value(), s.interpolate(cmp.Or(step.get("working-directory"), dir), inStep).value(), own)
				return
			}
			s.inChild(false, func(child *shell) {
				child.exportAll(own)
				g.action(child, step.get("uses").value(), s.interpolate(step.get("with"), inStep), names)
			})
		}, nothing)
	}
}

func (g github) action(s *shell, uses text, with, names *node) {
	if strings.HasPrefix(uses.String(), "actions/checkout@") && with.get("repository") == nil && with.get("path") != nil {
		s.folder = strings.TrimPrefix(path.Join(checkout, strings.TrimPrefix(with.get("path").String(), checkout))+"/", checkout+"/")
		s.folder = strings.TrimSuffix(s.folder, "/")
	}
	var action *node
	if dir := s.locate(uses); strings.HasPrefix(uses.String(), "./") {
		action = cmp.Or(s.yaml(path.Join(dir, "action.yml")), s.yaml(path.Join(dir, "action.yaml")))
	}
	if action.get("runs", "steps") == nil {
		s.seesAllVariables = s.seesAllVariables && !exportsVariables().MatchString(uses.String())
		s.handOver(uses, with, false)
		return
	}
	// An action's inputs are all text.
	inputs := s.mapped(g.inputs(s.reading, action.get("inputs"), with, names), func(n *node) *node { return scalar(n.text) })
	folder := localPath(s.absolute(uses))
	s.export("GITHUB_ACTION_PATH", folder, place{})
	g.steps(s, action.get("runs", "steps"), names.set("inputs", inputs).set("github", names.get("github").set("action_path", scalar(folder))), nil)
}

// exportsVariables matches the actions that set variables for later steps.
var exportsVariables = lazy.Pattern(`(?i)env|secret|vault|variable`)
