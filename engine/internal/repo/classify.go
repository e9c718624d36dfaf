package repo

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/model"
)

// The kinds of file, by their names.
var (
	// lintersAndTests are never a part of a plan.
	lintersAndTests = lazy.Pattern(`^\.tflint.*\.hcl$|\.(tftest|tofutest|tfmock|pkr|pkrvars)\.hcl$|_test\.go$`)
	sourceFile      = lazy.Pattern(`\.(tf|tofu|tfvars|hcl)(\.json)?$|\.tfbackend$`)
	// forPeople are documents, pictures, and the settings of tools that deploy nothing.
	forPeople = lazy.Pattern(`(?i)\.(md|mdx|markdown|rst|adoc|png|jpe?g|gif|svg|ico|pdf|drawio|puml|example|sample)$|` +
		`^(readme|licen[cs]e|notice|copying|changelog|authors|contributing|codeowners)([.-].*)?$|` +
		`^\.(git(ignore|attributes|keep)|editorconfig|mailmap|(pre-commit|terraform-docs|markdownlint|yamllint|prettier|eslint|golangci|checkov|trivy|tfsec|rubocop).*)$|` +
		`^\.?(renovate(rc)?|dependabot|mkdocs|catalog-info)(\.\w+)?$`)
	// applicationCode matters only if a configuration packs or runs it.
	applicationCode = lazy.Pattern(`\.(go|rs|py|rb|js|mjs|cjs|jsx|ts|tsx|vue|java|kt|scala|cs|csproj|c|h|cc|cpp|php|swift|css|scss|html|erb|gradle)$|` +
		`^(go\.(mod|sum)|Cargo\.(toml|lock)|package(-lock)?\.json|tsconfig.*\.json|(yarn|poetry|uv)\.lock|pnpm-lock\.yaml|Gemfile(\.lock)?|pom\.xml|pyproject\.toml|requirements.*\.txt|Dockerfile)$`)
	// settingsFolder holds what a forge or an editor reads.
	settingsFolder = lazy.Pattern(`(^|/)\.(github|vscode|idea|devcontainer)/`)

	mentionsTool = lazy.Pattern(`(?i)terraform|tofu|terragrunt|terramate|atmos|cdktf|tfvars|\bTF_|\bTG_`)
	lockedAt     = lazy.Pattern(`(?m)^\s*(provider|version)\b.*`)
)

const lockFile = ".terraform.lock.hcl"

// isSource picks what is written for Terraform, OpenTofu or a wrapper, in their own language.
func isSource(name string) bool {
	return sourceFile().MatchString(name) && !lintersAndTests().MatchString(path.Base(name))
}

// content gives nothing for a file that cannot be read.
func (r *Repository) content(name string) []byte {
	content, _ := r.cache.Store.Reader(".", "").ReadFile("/" + name)
	return content
}

// isLayoutOnly reports whether the edits to a source are to its comments and spaces alone.
func (a *account) isLayoutOnly(name string) bool {
	old, now := a.base.content(name), a.head.content(name)
	return old != nil && now != nil && isSource(name) && !strings.HasSuffix(name, ".json") && discover.WithoutLayout(old) == discover.WithoutLayout(now)
}

// classify gives a file its status. Not compared is the default: any other must be shown.
// isRead is set if a reviewed environment reads it, and isReadElsewhere if one does that was not asked for.
func (a *account) classify(file model.ChangedFile, isRead, isReadElsewhere bool, named func() []namedPath) model.ChangedFile {
	name, base := file.Path, path.Base(file.Path)
	with := func(status model.FileStatus, reason, mend string) model.ChangedFile {
		if file.Status = status; !file.Unread || status != model.FileNotCompared {
			file.Reason, file.Mend = reason, mend
		}
		return file
	}
	isRead = isRead && !file.Unread
	if isSource(name) && !file.Unread {
		switch {
		case base == environments.FileName, a.isLayoutOnly(name), isRead && base != lockFile:
			return with(model.FileCompared, "", "")
		case isReadElsewhere && !isRead:
			return with(model.FileUnrelated, readElsewhere, "")
		}
		reason, mend, harmless := a.whyUnread(name)
		file.Harmless = harmless
		return with(model.FileNotCompared, reason, mend)
	}
	var namer *namedPath
	if !isSource(name) {
		namer = findNamer(named(), name, isRead)
	}
	switch {
	case namer != nil:
		return with(model.FileNotCompared, "a provider or a command may read it, since "+files.Relative(a.head.Dir(), namer.file)+" names it", "")
	case isRead:
		return with(model.FileCompared, "", "")
	case isReadElsewhere:
		return with(model.FileUnrelated, readElsewhere, "")
	case lintersAndTests().MatchString(base), forPeople().MatchString(base) && !isSource(name):
		return with(model.FileUnrelated, "", "")
	case file.Unread || isSource(name):
	case settingsFolder().MatchString(name) || applicationCode().MatchString(base) && !a.isInRoot(name):
		if !mentionsTool().Match(slices.Concat(a.base.content(name), a.head.content(name))) {
			return with(model.FileUnrelated, "", "")
		}
		return with(model.FileNotCompared, "it may run Terraform, or say how", "")
	}
	return with(model.FileNotCompared, "no environment reads it, but a provider, a wrapper or another workspace may", "")
}

const readElsewhere = "only environments that were not asked for read it"

// isInRoot reports whether a file is in or below the folder of a root, other than the top of the repository.
func (a *account) isInRoot(name string) bool {
	return slices.ContainsFunc(a.listed, func(e model.Environment) bool { return e.Root != a.top && files.Contains(e.Root, name) })
}

// whyUnread is for a source that no environment compares. It is harmless if it cannot have been applied.
func (a *account) whyUnread(name string) (reason, mend string, harmless bool) {
	const declare = "declare the environment that uses it in " + environments.FileName
	old, now := a.base.content(name), a.head.content(name)
	isNewFolder := discover.OutlineOf(a.base.cache.Store.FS, path.Dir(name)) == nil && !a.base.cache.HoldsUnit(path.Dir(name))
	switch extension := path.Ext(strings.TrimSuffix(name, ".json")); {
	case path.Base(name) == lockFile:
		sameVersions := slices.EqualFunc(lockedAt().FindAll(old, -1), lockedAt().FindAll(now, -1), bytes.Equal)
		return "what another version of a provider does is not known offline", "", sameVersions || isNewFolder
	case extension == ".tfbackend" || extension == ".tfvars" && strings.Contains(path.Base(name), "backend"):
		return "it may choose the state, and another state abandons every instance", "", false
	case extension == ".tfvars":
		return "no environment reads it", declare, false
	case extension == ".tofu" && !a.head.typed.Tofu:
		return "only OpenTofu reads it", "pass --tofu", false
	case extension == ".hcl":
		return "no environment reads it, but a wrapper or a stack may", "", false
	}
	return "no environment reads its folder", declare, isNewFolder
}
