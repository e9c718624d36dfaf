package ci

import (
	"cmp"
	"slices"
)

// atlantis reads the atlantis.yaml of a repository.
type atlantis struct{}

func (atlantis) accepts(name, _ string) bool {
	return name == "atlantis.yaml" || name == "atlantis.yml"
}

func (atlantis) read(r *reading, file *node) {
	for _, project := range file.get("projects").list() {
		dir, workspace := project.get("dir").value(), project.get("workspace")
		s := r.newJob([]string{project.get("name").String(), project.get("workflow").String()}, nil)
		s.changeDir(dir)
		s.export("DIR", s.vars["PWD"].value, place{})
		s.export("REPO_REL_DIR", dir, place{})
		s.export("PROJECT_NAME", project.get("name").value(), place{})
		s.export("PLANFILE", localPath("/plan"), place{})
		s.export("COMMENT_ARGS", nil, place{})
		s.export("WORKSPACE", cmp.Or(workspace, scalar(dir.as("default"))).text, place{})
		if workspace != nil {
			s.export(workspaceIn+s.locate(nil), workspace.text, place{})
		}
		workflow := file.get("workflows", cmp.Or(project.get("workflow").String(), "default"))
		if workflow == nil && project.get("workflow") != nil { // the server has it
			s.handOver(dir.as("terraform"), mapping().set("dir", scalar(plain("."))), true)
			continue
		}
		for _, step := range cmp.Or(workflow.get("plan", "steps"), scalar(dir.as("plan"))).list() {
			name, body := step.value(), step
			if fields := step.fields(); len(fields) > 0 {
				name, body = fields[0].key, fields[0].value
			}
			switch name.String() {
			case "env":
				value := body.get("value").value()
				if command := body.get("command"); command != nil {
					value = s.outputOf(func(child *shell) { child.run(command.text) })
				}
				s.export(body.get("name").String(), value, body.get("name").value().place())
			case "multienv":
				s.maySetAny(name.as("TF_VAR"))
			case "run":
				s.step(cmp.Or(body.get("command"), body).value(), nil, nil)
			case "init", "plan":
				var args []text
				for _, arg := range body.get("extra_args").list() {
					args = append(args, arg.value())
				}
				// Atlantis joins them into a shell's command, and adds env/WORKSPACE.tfvars if there is one.
				args = s.words(joinWith(args, " "))
				if own := join(plain("env/"), s.vars["WORKSPACE"].value, plain(".tfvars")); s.exists(s.locate(own)) {
					args = append(args, join(plain("-var-file="), own))
				}
				s.terraform("terraform", slices.Insert(args, 0, name), dir.place())
			}
		}
		s.terraform("terraform", []text{plain("apply"), plain("plan")}, place{})
	}
}
