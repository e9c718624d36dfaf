package ci

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// azure reads Azure Pipelines.
type azure struct{}

func (azure) accepts(name, content string) bool {
	isAtTop := func(key string) bool { return strings.Contains("\n"+content, "\n"+key+":") }
	return strings.HasPrefix(path.Base(name), "azure-pipelines") ||
		!strings.HasPrefix(name, ".git") && slices.ContainsFunc([]string{"stages", "jobs", "steps", "extends"}, isAtTop)
}

// azureScope is what a stage, a job or a step is given by those around it.
type azureScope struct {
	*reading
	// dir is the folder of the file, and names what its ${{ }} can read.
	dir   string
	names *node
	// variables are those that $(name) reads.
	variables *node
	labels    []string
	row       *node
}

func (azure) read(r *reading, pipeline *node) {
	if !mayRunTerraform(r, r.name, map[string]bool{}) {
		return
	}
	// A person who starts a run may change a parameter. One that lists environments is a run for each, and any other has its default.
	var choices []entry
	for _, p := range azureParameters(pipeline).fields() {
		value := cmp.Or(p.value, scalar(notWritten("parameters."+p.name, p.key.place())))
		choice := &node{kind: yaml.SequenceNode, items: []*node{value}}
		for _, declared := range pipeline.get("parameters").list() {
			if declared.get("name").String() == p.name && declared.get("values") != nil && namesEnvironment(p.name) {
				choice = declared.get("values")
			}
		}
		choices = append(choices, entry{p.name, p.key, choice})
	}
	for _, parameters := range r.combinations(choices) {
		a := azureScope{reading: r, dir: path.Dir(r.name), names: mapping().set("parameters", parameters), labels: []string{""}}
		for _, name := range []string{"System.DefaultWorkingDirectory", "Build.SourcesDirectory", "Build.Repository.LocalPath"} {
			a.variables = a.variables.set(name, scalar(localPath(checkout)))
		}
		for _, p := range parameters.fields() {
			if namesEnvironment(p.name) {
				a.labels = append(a.labels, p.value.String())
			}
		}
		a.block(nil, pipeline)
	}
}

// azureParameters gives the default of each parameter that a file declares.
func azureParameters(file *node) *node {
	declared := file.get("parameters")
	if !declared.is(yaml.SequenceNode) {
		return declared
	}
	defaults := mapping()
	for _, p := range declared.items {
		defaults.entries = append(defaults.entries, entry{p.get("name").String(), p.get("name").value(), p.get("default")})
	}
	return defaults
}

// expand visits the entries of a mapping and the items of a sequence, with each ${{ if }} and ${{ each }} worked out.
// An item has no name. isSure is false under a condition that may not hold.
func (a azureScope) expand(n *node, isSure bool, visit func(a azureScope, e entry, isSure bool)) {
	entries := n.fields()
	if n.is(yaml.ScalarNode) && strings.Contains(n.String(), "${{") {
		n = a.interpolate(n, a.names)
		entries = n.fields()
	}
	if n.is(yaml.SequenceNode) {
		for _, item := range n.items {
			if fields := item.fields(); len(fields) == 1 && directiveIn(fields[0].name) != nil {
				entries = append(entries, fields[0])
			} else if item.is(yaml.ScalarNode) && strings.HasPrefix(item.String(), "${{") {
				for _, inserted := range a.interpolate(item, a.names).list() {
					entries = append(entries, entry{value: inserted})
				}
			} else {
				entries = append(entries, entry{value: item})
			}
		}
	}
	taken := no
	for _, e := range entries {
		match := directiveIn(e.name)
		switch {
		case !a.spend():
		case match == nil:
			if strings.Contains(e.name, "${{") {
				e.name = a.interpolate(scalar(e.key), a.names).String()
			}
			visit(a, e, isSure)
		case match[1] == "each":
			name, collection, _ := strings.Cut(match[2], " in ")
			values := a.evaluate(e.key.as(collection), a.names)
			items := values.list()
			if values.is(yaml.MappingNode) {
				items = nil
				for _, pair := range values.entries {
					items = append(items, mapping().set("key", scalar(pair.key)).set("value", pair.value))
				}
			}
			for _, item := range items {
				inner := a
				inner.names = a.names.set(strings.TrimSpace(name), item)
				inner.expand(e.value, isSure, visit)
			}
		default:
			holds := yes
			if strings.HasSuffix(match[1], "if") {
				holds = a.evaluate(e.key.as(match[2]), a.names).truth()
			}
			if match[1] == "if" || match[1] == "insert" {
				taken = no
			}
			if applies := min(holds, taken.not()); applies != no {
				a.expand(e.value, isSure && applies == yes, visit)
			}
			taken = max(taken, holds)
		}
	}
}

var azureDirective = lazy.Pattern(`(?s)^\$\{\{\s*(if|elseif|else|each|insert)\b(.*)\}\}$`)

// directiveIn gives the whole of a key such as ${{ if x }}, its keyword and the rest, or nil.
func directiveIn(key string) []string {
	if !strings.HasPrefix(key, "${{") {
		return nil
	}
	return azureDirective().FindStringSubmatch(key)
}

// resolved gives a value with all of its template expressions worked out.
func (a azureScope) resolved(n *node) *node {
	if n == nil || n.kind == yaml.ScalarNode {
		return a.interpolate(n, a.names)
	}
	whole := &node{kind: n.kind}
	a.expand(n, true, func(a azureScope, e entry, isSure bool) {
		if e.value = a.resolved(e.value); !isSure && e.value.is(yaml.ScalarNode) {
			e.value = scalar(unknown(underCondition, e.value.text.place()))
		}
		if n.kind == yaml.SequenceNode {
			whole.items = append(whole.items, e.value)
		} else {
			whole.entries = append(slices.DeleteFunc(whole.entries, func(old entry) bool { return old.name == e.name }), e)
		}
	})
	return whole
}

// template gives the scope inside the template that a block names, and its file, which is nil if it is in another repository.
func (a azureScope) template(block *node) (azureScope, *node) {
	name := strings.TrimSuffix(a.resolved(block.get("template")).String(), "@self")
	if strings.Contains(name, "@") {
		return a, nil
	}
	given := a.resolved(block.get("parameters"))
	name = templatePath(a.dir, name)
	file := a.yaml(name)
	a.dir, a.names = path.Dir(name), mapping().set("parameters", azureParameters(file).with(given.fields()...)).set("variables", a.variables)
	for _, p := range given.fields() {
		if namesEnvironment(p.name) {
			a.labels = slices.Insert(slices.Clone(a.labels), 1, p.value.String())
		}
	}
	return a, file
}

func templatePath(dir, name string) string {
	if !path.IsAbs(name) {
		name = path.Join(dir, name)
	}
	return strings.TrimPrefix(name, "/")
}

func (a azureScope) withVariables(variables *node) azureScope {
	a.expand(variables, true, func(inner azureScope, e entry, isSure bool) {
		inner.variables, inner.names = a.variables, inner.names.set("variables", a.variables)
		if e.name == "" && e.value.get("template") != nil {
			template, file := inner.template(e.value)
			a.nested(func() {
				for _, v := range template.withVariables(file.get("variables")).variables.fields() {
					if !isSure && v.value != a.variables.get(v.name) {
						v.value = scalar(unknown(underCondition, v.key.place()))
					}
					a.variables = a.variables.with(v)
				}
			})
			return
		}
		if e.value = inner.resolved(e.value); e.name == "" {
			e = entry{e.value.get("name").String(), e.value.get("name").value(), e.value.get("value")}
		}
		if !isSure || strings.HasPrefix(e.value.String(), "$[") {
			e.value = scalar(unknown(underCondition, e.key.place()))
		}
		if e.name != "" {
			a.variables = a.variables.with(e)
		}
	})
	a.names = a.names.set("variables", a.variables)
	return a
}

// block follows a pipeline, a stage, a job or a template. The shell is nil outside a job.
func (a azureScope) block(s *shell, block *node) {
	flat := mapping()
	a.expand(block, true, func(_ azureScope, e entry, _ bool) { flat.entries = append(flat.entries, e) })
	block, a = flat, a.withVariables(flat.get("variables"))
	if name := cmp.Or(block.get("stage"), block.get("job"), block.get("deployment")); name != nil {
		environment := a.resolved(cmp.Or(block.get("environment", "name"), block.get("environment"))).String()
		a.labels = slices.Concat([]string{cmp.Or(environment, a.labels[0])}, a.labels[1:], []string{a.resolved(name).String()})
	}
	if matrix := a.resolved(block.get("strategy", "matrix")); matrix != nil {
		for _, row := range matrix.fields() {
			inRow := a
			inRow.variables, inRow.row = a.variables.with(row.value.fields()...), mapping().set("name", scalar(row.key))
			inRow.block(nil, mapping().set("steps", block.get("steps")))
		}
		if matrix.is(yaml.MappingNode) {
			return
		}
	}
	steps := cmp.Or(block.get("steps"), block.get("strategy", "runOnce", "deploy", "steps"))
	inner, file := a, (*node)(nil)
	if block.get("template") != nil {
		inner, file = a.template(block)
	}
	if isElsewhere := file == nil && block.get("template") != nil; s == nil && (steps != nil || isElsewhere) {
		s = a.newJob(inner.labels, a.row)
		s.folder = "*"
		defer s.finish()
	}
	switch {
	case file != nil:
		a.nested(func() { inner.block(s, file) })
	case s != nil && steps == nil:
		a.step(s, block)
	}
	if extends := block.get("extends"); extends != nil {
		a.nested(func() { a.block(nil, extends) })
	}
	for _, list := range []*node{block.get("stages"), block.get("jobs"), steps} {
		a.expand(list, true, func(a azureScope, e entry, isSure bool) {
			if s == nil {
				a.nested(func() { a.block(nil, e.value) })
				return
			}
			isSure = isSure && e.value.get("condition") == nil
			s.either(max(truthOf(isSure), maybe), func(s *shell) { a.nested(func() { a.block(s, e.value) }) }, nothing)
		})
	}
}

var (
	macroName   = lazy.Matcher(`^[\w.-]+$`)
	setVariable = lazy.Pattern(`task\.setvariable [^\]]*?variable=([\w.-]+)`)
)

// setByStep, with a name, is the key of a variable that a script has set for later steps.
const setByStep = "setvariable:"

// macros fills in each $(name). What may be the shell's own $(command) is left to it.
func (a azureScope) macros(s *shell, t text, depth int) text {
	return t.replace("$(", ")", func(name text) text {
		written := name.String()
		at := slices.IndexFunc(a.variables.fields(), func(e entry) bool { return strings.EqualFold(e.name, written) })
		switch _, isComputed := s.vars[setByStep+strings.ToLower(written)]; {
		case at >= 0 && !isComputed && depth < mostDepth && a.spend():
			return a.macros(s, a.variables.entries[at].value.value(), depth+1)
		case written == "pwd" || !macroName(written):
			return join(plain("$("), a.macros(s, join(name, plain(")")), depth+1))
		}
		return notWritten("$("+written+")", name.place())
	})
}

func (a azureScope) step(s *shell, step *node) {
	// Only the parts that are asked for are worked out, since most steps turn out not to matter.
	get := func(names ...string) *node {
		return a.mapped(a.resolved(step.get(names...)), func(n *node) *node { return scalar(a.macros(s, n.text, 0)) })
	}
	name := cmp.Or(get("template"), get("task"))
	base, _, _ := strings.Cut(name.String(), "@")
	if step.get("checkout") != nil || step.get("template") != nil && onlyPrepares(base) {
		return
	}
	inputs := get("inputs")
	script := cmp.Or(get("script"), get("bash"), get("pwsh"), get("powershell"), inputs.get("script"), inputs.get("inlineScript")).value()
	if file := cmp.Or(inputs.get("filePath"), inputs.get("scriptPath")); script == nil && file != nil {
		script = join(plain("'"+s.absolute(file.text)+"' "), cmp.Or(inputs.get("arguments"), inputs.get("args")).value())
	}
	env := a.environment(s).with(get("env").fields()...)
	if script == nil && name != nil {
		s.inChild(false, func(child *shell) {
			child.exportAll(env)
			child.handOver(name.text, cmp.Or(inputs, get("parameters")), false)
		})
	} else if script != nil {
		s.step(script, cmp.Or(get("workingDirectory"), inputs.get("workingDirectory"), inputs.get("cwd")).value(), env)
	}
	for _, match := range setVariable().FindAllStringSubmatch(script.String(), -1) {
		s.export(setByStep+strings.ToLower(match[1]), nil, place{})
		s.environment = nil
	}
}

// environment has each variable in upper case, so TF_VAR_size sets var.SIZE and not var.size.
func (a azureScope) environment(s *shell) *node {
	if s.environment == nil || s.environmentOf != a.variables {
		s.environment, s.environmentOf = mapping(), a.variables
		for _, v := range a.variables.fields() {
			name := strings.ToUpper(strings.ReplaceAll(v.name, ".", "_"))
			s.environment.entries = append(s.environment.entries, entry{name, v.key, scalar(a.macros(s, plain("$("+v.name+")"), 0))})
		}
	}
	return s.environment
}
