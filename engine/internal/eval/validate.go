package eval

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
)

// validationWork is the steps that checking one module may take. The rest is
// left unchecked, since only a large loop over constants takes more.
const validationWork = 100_000

// validation is Terraform's first check of a module, in which each variable is
// an unknown of its type. It depends on no layer and no caller, so it is made
// once for each compiled module.
type validation struct {
	errors []declError
	// inputs holds the value of each argument of a call.
	inputs map[*expr.Argument]cty.Value
}

type declError struct {
	decl *config.Decl
	diag *hcl.Diagnostic
}

// validate adds the errors that fail a plan whatever the values are, and that the evaluation did not meet.
func (r *Result) validate() {
	type place struct {
		summary, file string
		line          int
	}
	met := map[place]bool{}
	for _, problem := range r.Problems {
		if at := problem.Subject; at != nil {
			met[place{problem.Summary, at.Filename, at.Start.Line}] = true
		}
	}
	add := func(diag *hcl.Diagnostic) {
		if at := (place{diag.Summary, diag.Subject.Filename, diag.Subject.Start.Line}); !met[at] {
			met[at] = true
			r.report(nil, "", hcl.Diagnostics{diag})
		}
	}
	instantiated := map[*config.Tree]bool{}
	for _, m := range r.Modules {
		instantiated[m.Tree] = true
		m.checkMoves()
		m.noteDeprecated(add)
	}
	r.Root.checkImports(add)
	checked := map[*config.Module]*validation{}
	for _, tree := range r.Config.Trees {
		if checked[tree.Module] == nil {
			checked[tree.Module] = validationOf(tree.Module, r.Library)
			for _, found := range checked[tree.Module].errors {
				if !r.Config.IsUnusedProvider(found.decl) {
					add(found.diag)
				}
			}
		}
		if tree.Parent != nil {
			checkOutputsRead(tree, add)
		}
		if !instantiated[tree] {
			checked[tree.Parent.Module].checkCall(tree, add)
		}
	}
}

// otherMajors names the providers whose bundled schemas' types do not count.
type otherMajors string

func validationOf(module *config.Module, library *expr.Library) *validation {
	key := otherMajors(strings.Join(slices.Sorted(maps.Keys(library.OtherMajor)), " "))
	return config.Kept(module, key, func() *validation { return newValidation(module, library) })
}

func newValidation(module *config.Module, library *expr.Library) *validation {
	v := &validator{
		validation: &validation{inputs: map[*expr.Argument]cty.Value{}},
		module:     module, run: expr.NewRun(library), locals: map[*config.Decl]typedLocal{},
	}
	err := v.run.Do(context.Background(), func() { // the result is shared, so no one request may cancel it
		_ = v.run.Limited(hcl.Range{}, func() { // a limit that matters is met by the evaluation too
			v.run.Spend(limits.ValueWork - validationWork)
			v.declarations()
		})
	})
	if _, isBug := errors.AsType[*bug.Error](err); isBug {
		panic(err)
	}
	return v.validation
}
