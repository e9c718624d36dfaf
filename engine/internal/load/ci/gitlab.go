package ci

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// gitlab reads GitLab CI.
type gitlab struct{}

func (gitlab) accepts(name, _ string) bool { return name == ".gitlab-ci.yml" }

var gitlabKeywords = []string{"default", "include", "stages", "variables", "workflow", "image", "services", "cache", "before_script", "after_script"}

func (g gitlab) read(r *reading, pipeline *node) {
	g.pipeline(r, pipeline, nil)
}

// pipeline follows each job. The variables are those of the job that triggers it, and win over its own.
func (g gitlab) pipeline(r *reading, pipeline, given *node) {
	first, includes := len(r.runs), pipeline.get("include").list()
	pipeline = g.withIncludes(r, pipeline)
	defer func() { // all of its jobs may be in a template or a component
		for _, include := range includes {
			name := cmp.Or(include.get("template"), include.get("component"), include.get("file"), include.get("remote"))
			if name != nil && len(r.runs) == first {
				job := mapping().set("variables", include.get("inputs").with(given.fields()...))
				g.job(r, pipeline, job, entry{}, nil, join(include.get("project").value(), plain("/"), r.encoded(name)))
			}
		}
	}()
	for _, e := range pipeline.fields() {
		if strings.HasPrefix(e.name, ".") || slices.Contains(gitlabKeywords, e.name) {
			continue
		}
		job, elsewhere := g.extended(r, pipeline, e.value)
		job = job.set("variables", g.referenced(r, pipeline, job.get("variables")).with(given.fields()...))
		if child := job.get("trigger", "include"); child != nil {
			r.nested(func() {
				g.pipeline(r, mapping().set("include", child), pipeline.get("variables").with(job.get("variables").fields()...))
			})
			continue
		}
		var rows []*node
		for _, axes := range job.get("parallel", "matrix").list() {
			rows = append(rows, r.combinations(axes.fields())...)
		}
		if rows == nil {
			rows = []*node{nil}
		}
		for _, row := range rows {
			g.job(r, pipeline, job, e, row, elsewhere)
		}
	}
}

func (g gitlab) job(r *reading, pipeline, job *node, e entry, row *node, elsewhere text) {
	// A rule's variables hold only when it matches.
	ruled := func(variables, rules *node) *node {
		for _, rule := range rules.list() {
			for _, v := range rule.get("variables").fields() {
				variables = variables.with(entry{v.name, v.key, scalar(unknown(underCondition, v.key.place()))})
			}
		}
		return variables
	}
	variables := ruled(pipeline.get("variables"), pipeline.get("workflow", "rules"))
	if job.get("inherit", "variables").String() == "false" {
		variables = nil
	}
	variables = ruled(variables.with(job.get("variables").fields()...), job.get("rules")).with(row.fields()...)
	variables = variables.set("CI_PROJECT_DIR", scalar(localPath(checkout))).set("CI_JOB_NAME", scalar(e.key))
	environment := cmp.Or(job.get("environment", "name"), job.get("environment"))
	if environment != nil {
		variables = variables.set("CI_ENVIRONMENT_NAME", environment)
	}
	var expand func(value text, inside []string) text
	expand = func(value text, inside []string) (expanded text) {
		for r.spend() {
			match := gitlabVariable().FindStringIndex(value.String())
			if match == nil {
				break
			}
			written := value.slice(match[0], match[1])
			name := strings.Trim(written.String(), "${}")
			found := notWritten("$"+name, written.place())
			if v := variables.get(name); name == "" {
				found = written.from(1)
			} else if v != nil && !slices.Contains(inside, name) {
				found = expand(cmp.Or(v.get("value"), v).text, append(inside, name))
			}
			expanded, value = join(expanded, value.slice(0, match[0]), found), value.from(match[1])
		}
		return join(expanded, value)
	}
	s, env := r.newJob([]string{expand(environment.value(), nil).String(), e.name}, row), mapping()
	for _, v := range variables.fields() {
		value := cmp.Or(v.value.get("value"), v.value).value()
		if v.value.get("expand").String() != "false" {
			value = expand(value, []string{v.name})
		}
		env.entries = append(env.entries, entry{v.name, v.key, scalar(value)})
	}
	s.exportAll(env)
	if job.get("script") == nil && elsewhere != nil {
		s.handOver(elsewhere, env, false)
	}
	s.setArguments(nil)
	before := cmp.Or(job.get("before_script"), pipeline.get("default", "before_script"), pipeline.get("before_script"))
	s.run(joinWith(slices.Concat(g.lines(r, pipeline, before), g.lines(r, pipeline, job.get("script"))), "\n"))
	s.finish()
}

var gitlabVariable = lazy.Pattern(`\$(\$|\w+|\{\w+\})`)

// referenced follows a !reference.
func (gitlab) referenced(r *reading, pipeline, n *node) *node {
	for n != nil && n.tag == "!reference" && r.spend() {
		steps := n.items
		for n = pipeline; len(steps) > 0; steps = steps[1:] {
			n = n.get(steps[0].String())
		}
	}
	return n
}

func (g gitlab) lines(r *reading, pipeline, script *node) (lines []text) {
	if script = g.referenced(r, pipeline, script); !script.is(yaml.SequenceNode) {
		return []text{script.value()}
	}
	for _, item := range script.items {
		r.nested(func() { lines = append(lines, g.lines(r, pipeline, item)...) })
	}
	return lines
}

func (g gitlab) withIncludes(r *reading, pipeline *node) (merged *node) {
	for _, include := range pipeline.get("include").list() {
		names, _ := fs.Glob(r.fsys, path.Join(r.top, cmp.Or(include.get("local"), include).String())) // a bad pattern finds nothing
		for _, name := range names {
			included := r.mapped(r.yaml(strings.TrimPrefix(name, r.top+"/")), func(n *node) *node {
				return &node{kind: n.kind, tag: n.tag, text: n.text.replace("$[[", "]]", func(inside text) text {
					if given := include.get("inputs", strings.TrimPrefix(inside.String(), "inputs.")); given != nil {
						return given.text
					}
					return notWritten(inside.String(), inside.place())
				})}
			})
			r.nested(func() { merged = g.merge(r, merged, g.withIncludes(r, included)) })
		}
	}
	return g.merge(r, merged, pipeline)
}

// extended gives a job with all that it extends, and the name of any such job that is in another repository.
func (g gitlab) extended(r *reading, pipeline, job *node) (merged *node, elsewhere text) {
	for _, name := range job.get("extends").list() {
		parent := pipeline.get(name.String())
		if parent == nil {
			elsewhere = name.value()
			continue
		}
		r.nested(func() {
			whole, missing := g.extended(r, pipeline, parent)
			merged, elsewhere = g.merge(r, merged, whole), join(elsewhere, missing)
		})
	}
	return g.merge(r, merged, job), elsewhere
}

// merge joins mappings at every depth. Anything else is replaced.
func (g gitlab) merge(r *reading, base, over *node) *node {
	if !base.is(yaml.MappingNode) || !over.is(yaml.MappingNode) || !r.spend() {
		return cmp.Or(over, base)
	}
	var entries []entry
	for _, e := range over.entries {
		entries = append(entries, entry{e.name, e.key, g.merge(r, base.get(e.name), e.value)})
	}
	return base.with(entries...)
}
