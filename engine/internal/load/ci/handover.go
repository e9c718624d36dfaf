package ci

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/model"
)

var (
	// runsTerraform matches the name of an action, a task or a template that may, unless it also matches preparation.
	runsTerraform = lazy.Matcher(`(?i)terraform|terragrunt|tofu|(^|[^a-z])tf([^a-z]|$|plan|apply)`)
	preparation   = lazy.Matcher(`(?i)(^|[^a-z])(setup|fmt|format|docs|validate|output|destroy|version|cache|check|terraform-test|unlock)([^a-z]|$)|install|lint|scan|summar|comment|analy[sz]|cost`)
	notPlanning   = []string{"validate", "fmt", "destroy", "output", "show", "import", "state", "test", "init"}
)

// onlyPrepares reports whether a step's name, such as templates/terraform-setup/template.yaml, shows that it does not plan.
func onlyPrepares(name string) bool {
	return preparation(path.Base(strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "/template")))
}

// handOver notes a step in another repository, of a name, that is given some parameters. It takes those whose names are customary.
func (s *shell) handOver(name text, parameters *node, isTerraform bool) {
	base, _, _ := strings.Cut(name.String(), "@")
	if onlyPrepares(base) {
		return
	}
	var all []option
	var listed []model.Passed
	var names []string
	child, command := s.fork(), ""
	for _, e := range parameters.fields() {
		value, at := s.encoded(e.value), e.key.place()
		key := strings.TrimPrefix(strings.TrimPrefix(withoutSeparators.Replace(strings.ToLower(e.name)), "terraform"), "tf")
		each := func(flag string) {
			for _, item := range e.value.list() {
				for _, part := range item.value().split("\n,") {
					all = append(all, option{flag, part, cmp.Or(at, part.place())})
				}
			}
		}
		switch {
		case strings.Contains(e.name+value.String(), "TF_VAR_"):
			isTerraform = true
			child.exportAll(mapping().with(e).with(e.value.fields()...))
			for _, line := range e.value.value().split("\n") {
				if variable, assigned, ok := line.cut("="); ok && !strings.Contains(variable.String(), " ") {
					child.export(variable.String(), hclText(assigned), variable.place())
				}
			}
		case value.String() == "":
		case strings.HasSuffix(key, "command") && !strings.Contains(value.String(), " ") || key == "action":
			command = value.String()
		case (strings.Contains(value.String(), "-var") || strings.Contains(value.String(), "-backend")) && flagsInText().MatchString(value.String()):
			all = append(all, options(s.words(value))...)
		case strings.HasPrefix(key, "var") && varFileKey().MatchString(key):
			each("var-file")
		case strings.HasPrefix(key, "backendconfig") && e.value.fields() == nil:
			each("backend-config")
		case key == "vars" || key == "backendconfig":
			for _, field := range e.value.fields() {
				all = append(all, option{strings.NewReplacer("vars", "var", "config", "-config").Replace(key), join(field.key, plain("="), s.encoded(field.value)), at})
			}
			fallthrough
		case key == "variables":
			for _, line := range e.value.value().split("\n") {
				if variable, assigned, ok := line.cut("="); ok {
					all = append(all, option{"var", join(variable.trim(), plain("="), hclText(assigned.trim())), at})
				}
			}
		case backendKey().MatchString(key):
			all = append(all, option{"backend-config", join(plain(backendNames[backendKey().FindStringSubmatch(key)[1]]+"="), value), at})
		case key == "workspace" || key == "workspacename" || key == "envname" && parameters.get("terraform_source") != nil:
			child.export("TF_WORKSPACE", value, at)
		default:
			passed := value.passed(e.name, at)
			if strings.Contains(value.String(), checkout) || namesFolder(key) {
				passed.Unknown, passed.Parts = "", []model.Literal{{Text: s.locate(value)}}
			}
			if listed = append(listed, passed); namesEnvironment(e.name) {
				names = append(names, passed.Text())
			}
		}
	}
	isTerraform = isTerraform || runsTerraform(base) || slices.ContainsFunc(all, func(o option) bool { return strings.HasPrefix(o.name, "var") })
	if !isTerraform {
		return
	}
	s.sawTerraform = true
	// Its files may be named from the top or from the root. Assign tries the root if the top lacks them.
	if child.initialize(all); slices.Contains(notPlanning, command) {
		if settings, ok := child.vars[backendIn+s.locate(nil)]; ok {
			s.vars[backendIn+s.locate(nil)] = settings
		}
		return
	}
	run := child.newRun(all, name.place())
	run.parameters, run.Names = listed, append(names, run.Names...)
	s.runs = append(s.runs, run)
}

var (
	flagsInText  = lazy.Pattern(`(^|\s)--?(var|var-file|backend-config)[ =]`)
	varFileKey   = lazy.Pattern(`^(vars?|variables?)(file|path)s?$`)
	backendKey   = lazy.Pattern(`^backend(?:azurerm|aws|gcp)(key|prefix|bucketname|containername|storageaccountname|resourcegroupname)$`)
	backendNames = map[string]string{
		"key": "key", "prefix": "prefix", "bucketname": "bucket", "containername": "container_name",
		"storageaccountname": "storage_account_name", "resourcegroupname": "resource_group_name",
	}
	withoutSeparators = strings.NewReplacer("-", "", "_", "")
	simpleValue       = lazy.Pattern(`^("[^"\\$%]*"|[\d.]+|true|false)$`)
)

// hclText gives the text that a -var would need for a value in HCL, if that is a simple one.
func hclText(value text) text {
	switch s := value.String(); {
	case !simpleValue().MatchString(s):
		return notWritten("an expression", value.place())
	case s[0] == '"':
		return value.slice(1, len(s)-1)
	}
	return value
}

func namesFolder(key string) bool {
	return slices.ContainsFunc([]string{"dir", "directory", "path", "root", "source"}, func(end string) bool { return strings.HasSuffix(key, end) })
}
