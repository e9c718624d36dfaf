package ci

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// concourse reads Concourse pipelines.
type concourse struct{}

var concourseStep = lazy.Pattern(`(?m)^\s*(- +)?plan: *\r?$`)

func (concourse) accepts(_, content string) bool {
	return strings.Contains("\n"+content, "\njobs:") && strings.Contains(content, " plan:") && concourseStep().MatchString(content)
}

func (c concourse) read(r *reading, pipeline *node) {
	for _, job := range pipeline.get("jobs").list() {
		c.step(r, pipeline, job.get("plan"), job.get("name").String(), nil)
	}
}

func (c concourse) step(r *reading, pipeline, step *node, job string, row *node) {
	if across := step.get("across"); across != nil {
		var axes []entry
		for _, axis := range across.list() {
			axes = append(axes, entry{name: axis.get("var").String(), value: axis.get("values")})
		}
		for _, more := range r.combinations(axes) {
			c.step(r, pipeline, step.set("across", nil), job, row.with(more.fields()...))
		}
		return
	}
	inner := []*node{step.get("do"), step.get("try"), step.get("in_parallel"), step.get("steps")}
	if step.is(yaml.SequenceNode) {
		inner = step.items
	}
	for _, next := range inner {
		if next != nil {
			r.nested(func() { c.step(r, pipeline, next, job, row) })
		}
	}
	if step.get("task") == nil && step.get("put") == nil {
		return
	}
	resolved := func(n *node) *node {
		return r.mapped(n, func(n *node) *node { return c.resolve(n, row, step.get("vars")) })
	}
	s := r.newJob([]string{"", job}, row)
	s.folder, s.seesAllVariables = "*", true
	if put := cmp.Or(step.get("resource"), step.get("put")); put != nil {
		for _, resource := range pipeline.get("resources").list() {
			if resource.get("name").String() == put.String() && step.get("params", "terraform_source") != nil {
				source, params := resolved(resource.get("source")), resolved(step.get("params"))
				s.exportAll(source.get("env").with(params.get("env").fields()...))
				s.handOver(put.text.as("terraform"), source.with(params.fields()...).set("vars", source.get("vars").with(params.get("vars").fields()...)), true)
			}
		}
		return
	}
	config := step.get("config")
	if file := step.get("file"); file != nil {
		config = r.yaml(s.locate(file.text))
	}
	params := resolved(config.get("params").with(step.get("params").fields()...))
	s.exportAll(params)
	if run := resolved(config.get("run")); run != nil {
		words := []text{run.get("path").value()}
		for _, arg := range run.get("args").list() {
			words = append(words, arg.value())
		}
		s.changeDir(run.get("dir").value())
		s.execute(words, words[0])
	}
	// Where the task or its script is in another repository, its params still reach Terraform.
	setsVariables := slices.ContainsFunc(params.fields(), func(e entry) bool { return strings.HasPrefix(e.name, "TF_VAR_") })
	if !s.sawTerraform && (config == nil || s.fallback != nil) {
		s.changeDir(plain(checkout))
		s.handOver(cmp.Or(step.get("file"), step.get("task")).text, params, setsVariables)
	}
}

// resolve fills in each ((name)) that the step itself gives. Concourse's YAML also takes a bare yes or off for a boolean.
func (concourse) resolve(n, row, vars *node) *node {
	if at := n.text.place(); slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(n.String())) && at.file != nil && at.from > 0 && at.file.content[at.from-1] == ' ' {
		return scalar(unknown("CI may take this word for a boolean, since it has no quotes", at))
	}
	resolved := *n
	resolved.text = n.text.replace("((", "))", func(name text) text {
		local, isLocal := strings.CutPrefix(name.String(), ".:")
		if given := vars.get(local); !isLocal && given.is(yaml.ScalarNode) && !strings.Contains(given.String(), "((") {
			return given.text
		} else if given = row.get(strings.Split(local, ".")...); isLocal && given.is(yaml.ScalarNode) {
			return given.text
		}
		return notWritten("(("+name.String()+"))", name.place())
	})
	return &resolved
}
