package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// EnvironmentsFile is the name of the file that declares environments.
const EnvironmentsFile = environments.FileName

// FormatEnvironments gives the text of a tfpeel.hcl in a folder that declares environments that were found.
func FormatEnvironments(dir string, found []model.Environment) []byte {
	return []byte(environments.Empty + environments.Blocks(dir, found))
}

func ruleCodes() (codes []string) {
	for _, rule := range Rules() {
		codes = append(codes, rule.Code)
	}
	return codes
}

// readDeclarations names the file in its messages as from dir.
func (c *Cache) readDeclarations(file, dir string) *environments.File {
	name := files.Relative(dir, file)
	src, err := c.store.Reader(dir, "").ReadFile(name)
	if err != nil {
		return &environments.File{Path: file, Diags: hcl.Diagnostics{syntax.Errorf(syntax.StartOf(name), "Cannot read the file", "%v.", err)}}
	}
	return environments.Parse(src, file, name, ruleCodes())
}

// mistakesIn gives one line for each mistake, in order, although many roots may have met it.
func mistakesIn(file *environments.File) error {
	diags := slices.Clone(file.Diags)
	slices.SortStableFunc(diags, func(a, b *hcl.Diagnostic) int { return a.Subject.Start.Byte - b.Subject.Start.Byte })
	var lines []string
	for _, d := range diags {
		if line := fmt.Sprintf("%s: %s. %s", syntax.PlaceOf(*d.Subject), d.Summary, d.Detail); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}

// declarationsAbove gives the nearest tfpeel.hcl at or above a folder in its repository, or nothing.
func (c *Cache) declarationsAbove(dir string) string {
	for ; ; dir = path.Dir(dir) {
		if c.holds(dir, EnvironmentsFile) {
			return path.Join(dir, EnvironmentsFile)
		}
		if dir == "." || c.holds(dir, ".git") {
			return ""
		}
	}
}

// WithSettings adds the module folders and the ignored codes of the tfpeel.hcl
// above options.Dir, if there is one. They hold with or without an environment.
func (c *Cache) WithSettings(options Options) (Options, error) {
	dir := path.Clean(options.Dir)
	name := c.declarationsAbove(dir)
	if name == "" {
		return options, nil
	}
	file := c.readDeclarations(name, dir)
	return options.withSettings(file.Modules, file.Ignore), mistakesIn(file)
}

// declaredLayer reads the vars of an environment from its file as that is now.
func declaredLayer(e model.Environment) *declaredVars {
	if len(e.Vars) == 0 {
		return nil
	}
	read := func(src []byte, name string) ([]*hclsyntax.Attribute, hcl.Diagnostics) {
		file := environments.Parse(src, e.File, name, ruleCodes())
		return file.Vars(e), file.Diags
	}
	return &declaredVars{file: "/" + e.File, after: len(e.VarFiles), attributes: read}
}

// Declare gives the files that save the project's var-files, variables, workspace and assumptions as an environment
// of its root: the text by path, for the tfpeel.hcl at file and perhaps a new file of assumptions. It writes nothing.
func (p *Project) Declare(name string) (file string, content map[string][]byte, err error) {
	defer bug.Catch(&err)
	if p.host != nil || strings.TrimSpace(name) == "" {
		return "", nil, errors.New("only the host can save an environment, and it needs a name")
	}
	c, root := NewCache(p.cache.store.FS), p.options.Dir
	all, err := c.repositoryEnvironments(root)
	if err != nil {
		return "", nil, err
	}
	saved := model.Environment{Name: name, Root: root, Workspace: p.Workspace(), File: c.declarationsAbove(root)}
	if saved.File == "" {
		saved.File = path.Join(c.top(root), EnvironmentsFile)
	}
	var found []model.Environment
	for _, e := range all {
		hasOtherRoot := func(other model.Environment) bool {
			return other.File == e.File && other.Line == e.Line && other.Root != root
		}
		switch {
		case e.Root != root:
		case e.File != "":
			if saved.File = e.File; e.Name == name && !slices.ContainsFunc(all, hasOtherRoot) {
				saved.Line = e.Line
			}
		case e.Name != name && len(e.VarFiles) > 0:
			found = append(found, e) // declaring one environment of a root would hide these
		}
	}
	src, err := c.store.Reader(".", "").ReadFile(saved.File)
	if errors.Is(err, fs.ErrNotExist) {
		src = []byte(environments.Empty)
	} else if err != nil {
		return "", nil, err
	}
	vars, err := p.typedLayers(&saved)
	if err != nil {
		return "", nil, err
	}
	content = map[string][]byte{}
	for _, assumed := range p.options.AssumeFiles {
		saved.AssumeFiles = append(saved.AssumeFiles, p.files.Path(assumed))
	}
	typed := slices.DeleteFunc(slices.Clone(p.inputs.Assumptions), func(a *supplied.Assumption) bool { return a.Range.Filename != "" })
	if len(typed) > 0 {
		assumed := c.unusedName(root, "assumed", ".hcl")
		saved.AssumeFiles, content[assumed] = append(saved.AssumeFiles, assumed), supplied.FormatFile(typed)
	}
	content[saved.File] = environments.Save(src, found, saved, vars)
	return saved.File, content, nil
}

func (c *Cache) unusedName(dir, stem, extension string) string {
	name := stem + extension
	for n := 2; c.holds(dir, name); n++ {
		name = stem + "-" + strconv.Itoa(n) + extension
	}
	return path.Join(dir, name)
}

// typedLayers fills in the var-files that Terraform does not read by itself, and gives the typed values that win.
func (p *Project) typedLayers(saved *model.Environment) (map[string]cty.Value, error) {
	vars := map[string]cty.Value{}
	for _, entry := range p.inputs.Stack {
		isTyped := entry.Kind == model.LayerFlag || entry.Kind == model.LayerScratch || entry.Kind == model.LayerDeclared
		if entry.Off && entry.Automatic != 0 {
			return nil, fmt.Errorf("an environment cannot leave out %s, which Terraform reads by itself: turn it on first", entry.Name)
		}
		if entry.Off {
			continue
		}
		if entry.Kind == model.LayerFile && entry.Automatic == 0 {
			saved.VarFiles = append(saved.VarFiles, p.files.Path(entry.Name))
		}
		for _, setting := range entry.Settings {
			delete(vars, setting.Name)
			if !isTyped {
				continue
			}
			decl := p.root.Decl("var." + setting.Name)
			isSecret := entry.Kind != model.LayerDeclared && decl != nil && redact.IsSecret(decl)
			if isSecret || setting.Value.ContainsMarked() {
				return nil, fmt.Errorf("var.%s is sensitive, and %s is meant to be committed: turn its layer off first", setting.Name, EnvironmentsFile)
			}
			if setting.Diags.HasErrors() || !setting.Value.IsWhollyKnown() {
				return nil, fmt.Errorf("the value of var.%s has an error, so it cannot be saved", setting.Name)
			}
			vars[setting.Name] = setting.Value
		}
	}
	return vars, nil
}
