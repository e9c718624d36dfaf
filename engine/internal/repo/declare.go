package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// Declare gives the patch that saves the project's var-files, variables, workspace and assumptions as an environment
// of its root. Its last file is the tfpeel.hcl, and may follow a new file of assumptions. It has no Text.
func Declare(p *project.Loaded, name string) (patch Patch, err error) {
	defer bug.Catch(&err)
	if p.IsGuest() || strings.TrimSpace(name) == "" {
		return Patch{}, errors.New("only the host can save an environment, and it needs a name")
	}
	if len(p.Assignments) > 0 {
		return Patch{}, fmt.Errorf("%s is no variable, so an environment cannot hold its value: W writes it, and z undoes it", p.Assignments[0].Address)
	}
	r, root := Of(p).Reread(), p.Options.Dir
	all, err := r.search(root)
	if err != nil {
		return Patch{}, err
	}
	saved := model.Environment{Name: name, Root: root, Workspace: p.Inputs.Workspace, File: r.cache.DeclarationsAbove(root)}
	if saved.Workspace == model.UnknownWorkspace {
		saved.Workspace = "default" // which is not written
	}
	if saved.File == "" {
		saved.File = path.Join(r.top(root), environments.FileName)
	}
	// A value that is saved over terraform.tfvars would hide the edits to it, unless the plain root stays an environment.
	overridesFile := slices.ContainsFunc(p.Inputs.Stack, func(e layers.Entry) bool { return e.Kind == model.LayerFile && e.Automatic != 0 }) &&
		slices.ContainsFunc(p.Inputs.Stack, func(e layers.Entry) bool { return e.Kind == model.LayerScratch })
	var found []model.Environment
	for _, e := range all {
		hasOtherRoot := func(other model.Environment) bool {
			return other.File == e.File && other.Line == e.Line && other.Root != root
		}
		switch {
		case e.Root != root:
		case e.IsDeclared():
			if saved.File = e.File; e.Name == name && !slices.ContainsFunc(all, hasOtherRoot) {
				saved.Line = e.Line
			}
		case e.Name != name && (len(e.VarFiles) > 0 || e.IsDeployed() && e.Name != model.DefaultEnvironment || overridesFile):
			found = append(found, e) // declaring one environment of a root would hide these
		}
	}
	src, err := r.cache.Store.Reader(".", "").ReadFile(saved.File)
	declarations := PatchedFile{Path: r.target(saved.File), Before: src, IsNew: errors.Is(err, fs.ErrNotExist)}
	if declarations.IsNew {
		src = []byte(environments.Empty)
	} else if err != nil {
		return Patch{}, err
	}
	vars, err := typedLayers(p, &saved)
	if err != nil {
		return Patch{}, err
	}
	patch.Top = r.target(r.top(root))
	for _, assumed := range p.Options.AssumeFiles {
		saved.AssumeFiles = append(saved.AssumeFiles, p.Files.Path(assumed))
	}
	typed := slices.DeleteFunc(slices.Clone(p.Inputs.Assumptions), func(a *supplied.Assumption) bool { return a.Range.Filename != "" })
	for _, a := range typed {
		if decl := p.Root.Decl(a.Address); a.Variable() != "" && decl != nil && (redact.IsSecret(decl) || a.Value.ContainsMarked()) {
			return Patch{}, fmt.Errorf("%s is sensitive, and an environment's files are meant to be committed: undo its assumption first", a.Address)
		}
	}
	if len(typed) > 0 {
		assumed := r.unusedName(root, "assumed", ".hcl")
		saved.AssumeFiles = append(saved.AssumeFiles, assumed)
		patch.Files = append(patch.Files, PatchedFile{Path: r.target(assumed), After: supplied.FormatFile(typed), IsNew: true, IsPrivate: true})
	}
	declarations.After = environments.Save(src, found, saved, vars)
	patch.Files = append(patch.Files, declarations)
	return patch, nil
}

func (r *Repository) unusedName(dir, stem, extension string) string {
	name := stem + extension
	for n := 2; r.cache.Holds(dir, name); n++ {
		name = stem + "-" + strconv.Itoa(n) + extension
	}
	return path.Join(dir, name)
}

// typedLayers fills in the var-files that Terraform does not read by itself, and gives the typed values that win.
// One that was typed for a part is named as that part, as in disks.data.
func typedLayers(p *project.Loaded, saved *model.Environment) (map[string]cty.Value, error) {
	vars := map[string]cty.Value{}
	forget := func(name string) {
		maps.DeleteFunc(vars, func(part string, _ cty.Value) bool { return model.Within(part, name) })
	}
	for _, entry := range p.Inputs.Stack {
		isTyped := entry.Kind == model.LayerFlag || entry.Kind == model.LayerScratch || entry.Kind == model.LayerDeclared
		if entry.Off && entry.Automatic != 0 {
			return nil, fmt.Errorf("an environment cannot leave out %s, which Terraform reads by itself: turn it on first", entry.Name)
		}
		if entry.Off {
			continue
		}
		if entry.Kind == model.LayerFile && entry.Automatic == 0 {
			saved.VarFiles = append(saved.VarFiles, p.Files.Path(entry.Name))
		}
		setsParts := len(entry.Overrides()) > 0
		for _, setting := range entry.Settings {
			if !setsParts {
				forget(setting.Name)
			}
			if !isTyped {
				continue
			}
			decl := p.Root.Decl("var." + setting.Name)
			isSecret := entry.Kind != model.LayerDeclared && decl != nil && redact.IsSecret(decl)
			if isSecret || setting.Value.ContainsMarked() {
				return nil, fmt.Errorf("var.%s is sensitive, and %s is meant to be committed: turn its layer off first", setting.Name, environments.FileName)
			}
			if setting.Diags.HasErrors() || !setting.Value.IsWhollyKnown() {
				return nil, fmt.Errorf("the value of var.%s has an error, so it cannot be saved", setting.Name)
			}
			if !setsParts {
				vars[setting.Name] = setting.Value
			}
		}
		for _, part := range entry.Overrides() {
			forget(part.Name())
			vars[part.Name()] = part.Value
		}
	}
	return vars, nil
}

// Format gives the text of a tfpeel.hcl in the folder that declares environments that were found.
func (r *Repository) Format(found []model.Environment) []byte {
	return []byte(environments.Empty + environments.Blocks(r.Dir(), found))
}
