package project

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// Relister finds an environment again, after a file of its pipeline has changed. The edits stand in for files, by path.
type Relister func(cache *Cache, edits map[string]string, e model.Environment) (model.Environment, error)

func (p *Loaded) deployment() *model.Deployment {
	return cmp.Or(p.Environment.Deployment, &model.Deployment{})
}

// refreshDeployment counts a pipeline's files among those that were read, and reads the pipeline again if one has changed.
func (p *Loaded) refreshDeployment() error {
	edits, isStale := map[string]string{}, false
	for name, text := range p.edits {
		edits[p.Files.Path(name)] = text
	}
	for file, sum := range p.deployment().Files {
		content, _ := p.Cache.Store.Reader(".", "").ReadFile("/" + file) // one that is not there has the sum of nothing
		if text, ok := edits[file]; ok {
			content = []byte(text)
		}
		isStale = isStale || crc32.ChecksumIEEE(content) != sum
	}
	if isStale && p.Typed.Relist != nil {
		e, err := p.Typed.Relist(p.Cache, edits, p.Environment)
		if err != nil {
			return err
		}
		fresh := p.Typed.in(e)
		if p.Options.Workspace == cmp.Or(p.Typed.Workspace, p.Environment.Workspace) { // else a what-if chose it
			p.Options.Workspace = fresh.Workspace
		}
		p.Environment, p.Options.Inputs, p.Options.declared = e, fresh.Inputs, p.Cache.declaredLayer(e)
	}
	for file := range p.deployment().Files {
		_, _ = p.Files.Stat("/" + file) // only the use counts
	}
	return nil
}

// layerInputs puts among the var-files what the pipeline passes, and above them what is uncertain and what is declared.
func (p *Loaded) layerInputs() []layers.Input {
	inputs, files := p.Options.layerInputs(), len(p.Environment.VarFiles)
	if uncertain := p.Environment.Uncertain; len(uncertain) > 0 {
		inputs = slices.Insert(inputs, files, layers.Input{Passed: layers.Passed{Kind: model.LayerUncertain, Variables: uncertain}})
	}
	for after := files; after >= 0; after-- {
		if passed := layers.PassedAfter(p.deployment().Variables, after); len(passed.Variables) > 0 {
			inputs = slices.Insert(inputs, after, layers.Input{Passed: passed})
		}
	}
	return inputs
}

// passedEnv gives an environment variable of the pipeline, or nil.
func (p *Loaded) passedEnv(name string) *link.Term {
	for _, variable := range p.deployment().Env {
		if variable.Name == name {
			term := layers.Reader{Files: p.Files, Library: p.Inputs.Library, SecretRanges: p.secretRanges}.Term(variable, name)
			term.Val, _ = secret.Mark(name, term.Val)
			return term
		}
	}
	return nil
}

// chooseWorkspace takes the first that is set of the flag, the environment's, the pipeline's and those that Terraform would find.
func (p *Loaded) chooseWorkspace(fromEnv, selected string) {
	const name = "terraform.workspace"
	found := cmp.Or(fromEnv, p.Root.CloudWorkspace, strings.TrimSpace(selected))
	p.Inputs.Workspace = cmp.Or(p.Options.Workspace, found, "default")
	switch passed := p.deployment().Workspace; {
	case passed != nil && passed.Unknown == "" && passed.Text() == p.Inputs.Workspace:
		p.Inputs.WorkspaceAt = p.layerReader().Range(passed.At)
	case p.Options.Workspace != "" || p.Root.CloudWorkspace != "":
	case passed != nil && passed.Unknown != "":
		term := p.layerReader().Term(*passed, name)
		p.Inputs.Workspace, p.Inputs.WorkspaceAt, p.Inputs.WorkspaceNote = model.UnknownWorkspace, term.SrcRange, term.Note
	case found == "" && p.Root.Backend == "cloud" && p.Environment.Root != "":
		p.Inputs.Workspace, p.Inputs.WorkspaceNote = model.UnknownWorkspace, "the cloud block does not name one: choose it with --workspace"
	}
}

// unreadNotes names the pipelines whose inputs are missing.
func (p *Loaded) unreadNotes() (notes hcl.Diagnostics) {
	for _, unread := range p.Environment.Unread {
		note := unread.Diagnostic(p.Files.Name("/" + unread.File))
		notes = append(notes, syntax.Notef(hcl.Range{}, note.Summary, "%s", note.Detail))
	}
	return notes
}

// pipelineSecrets finds the secrets in a pipeline's files, which also hold what other environments are given.
func (p *Loaded) pipelineSecrets() *redact.Ranges {
	var names []string
	var known []hcl.Range
	for file := range p.deployment().Files {
		names = append(names, p.Files.Name("/"+file))
	}
	for _, span := range p.deployment().Secrets {
		known = append(known, hcl.Range{Filename: p.Files.Name("/" + span.File), Start: hcl.Pos{Byte: span.From}, End: hcl.Pos{Byte: span.To}})
	}
	for _, variable := range p.deployment().Variables {
		for _, part := range variable.Parts {
			if redact.IsSecret(p.Root.Decl("var." + variable.Name)) {
				known = append(known, p.layerReader().Range(part.Span))
			}
		}
	}
	return redact.InPipelines(p.Files, names, p.Root, known)
}
