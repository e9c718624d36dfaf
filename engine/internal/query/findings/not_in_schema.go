package findings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/model"
)

// notInSchema has no Run, since MarkNotInSchema puts its findings in the place of the load's notes.
var notInSchema = &Rule{
	Code: "not-in-schema", Severity: model.Warning,
	Description: "A provider has no such type, argument or block, in a version that the configuration allows.",
	Help:        "Correct the name. If another version of the provider has it, require that version, or pass its schema with --schema.",
}

// MarkNotInSchema warns of the names that a bundled schema lacks, where its version may be the one in use.
// For any other version the load's note stays.
func MarkNotInSchema(q *query.Query, s *model.Snapshot, ignore []string) {
	if slices.Contains(ignore, notInSchema.Code) {
		return
	}
	rule := *notInSchema
	rule.Run = findNotInSchema
	for _, found := range run(Pass{Query: q}, &rule) {
		s.Diagnostics = append(slices.DeleteFunc(s.Diagnostics, func(d model.Diagnostic) bool {
			return d.Severity == model.Note && d.Place.File == found.Place.File && d.Place.Start.Line == found.Place.Start.Line && d.Summary == found.Summary
		}), found)
	}
}

func findNotInSchema(p *Pass) {
	for _, module := range p.Result.Config.Modules {
		for _, decl := range module.Decls {
			if !decl.IsResource() || decl.Body == nil || decl.Layout.Exact {
				continue
			}
			if decl.Layout.Schema != nil {
				checkNames(p, decl, decl.Body, decl.Layout.Schema)
			} else if types := decl.BundledTypes(); len(types) > 0 && !slices.Contains(types, decl.Type) {
				summary := "Invalid resource type"
				if decl.Kind == model.BlockData {
					summary = "Invalid data source"
				}
				reportName(p, decl, decl.Range, summary, "type", decl.Type, types)
			}
		}
	}
}

func checkNames(p *Pass, decl *config.Decl, body *expr.Body, known *schema.Block) {
	for _, argument := range body.Arguments {
		if argument.Schema == nil && known.Blocks[argument.Name] == nil {
			reportName(p, decl, argument.Range, "Unsupported argument", "argument", argument.Name, slices.Sorted(maps.Keys(known.Attributes)))
		}
	}
	for _, group := range body.Groups {
		for _, block := range group.Blocks {
			if group.Schema != nil {
				checkNames(p, decl, block.Body, group.Schema)
			} else {
				reportName(p, decl, block.Body.Range(), "Unsupported block type", "block", group.Name, slices.Sorted(maps.Keys(known.Blocks)))
			}
		}
	}
}

func reportName(p *Pass, decl *config.Decl, at hcl.Range, summary, what, name string, known []string) {
	if !p.Result.Config.AllowsBundled(decl.Provider) {
		return
	}
	p.Report(at, "", func() model.Diagnostic {
		return model.Diagnostic{
			Summary: summary, Mend: notInSchema.Help,
			Detail: fmt.Sprintf("%s %s, a version that the configuration allows, has no %s named %q here.%s",
				decl.Provider, schema.Version(decl.Provider), what, name, suggest.Question(name, known)),
		}
	})
}
