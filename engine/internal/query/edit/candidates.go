package edit

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/rewrite"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// mostWalks and mostCandidates bound the search, since each candidate costs an evaluation.
const mostWalks, mostCandidates = 40, 12

// fromOrigin puts the edit of the origin itself first, unless it is a default, which is for all environments.
func (p *proposer) fromOrigin(w walk, value cty.Value) {
	origin := w.Origins[0]
	p.Origin, p.IsInLayer = syntax.PlaceOf(origin.Range), origin.Layer > 0
	p.Refusal = Refusef("it comes from %s, and this environment has no file of its own that overrides it", p.Origin)
	isSharedDefault := origin.Kind == model.FromDefault && !p.isSelected(w)
	if isSharedDefault {
		p.overrides(w, value, "")
	}
	if err := p.atOrigin(w, value, ""); err != nil {
		p.Refusal = Refusef("it comes from %s, and %v", p.Origin, err)
	}
	if !isSharedDefault {
		p.overrides(w, value, "")
	}
}

func (p *proposer) offer(c Candidate, err error) {
	isSame := func(other Candidate) bool { return other.File == c.File && bytes.Equal(other.Content, c.Content) }
	if err == nil && len(p.Candidates) < mostCandidates && !slices.ContainsFunc(p.Candidates, isSame) {
		p.Candidates = append(p.Candidates, c)
	}
}

// atOrigin offers to edit the text that a walk ends at.
func (p *proposer) atOrigin(w walk, value cty.Value, note string) (err error) {
	if len(w.Origins) != 1 || w.Origins[0].UnsetOptional || p.outside(w.Origins[0]) != "" {
		return nil
	}
	at := w.Origins[0].Range
	c, src := Candidate{File: at.Filename, Note: note, IsSelected: p.isSelected(w)}, p.Show.Unmasked(at.Filename)
	isLayer := p.Result.Stack.IndexOfFile(at.Filename) != model.NoLayer
	if at.End.Byte > len(src) || !isLayer && !slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl", ".json", ".yaml", ".yml"}, path.Ext(at.Filename)) {
		return errors.New("only HCL, JSON and YAML are edited")
	}
	c.Content, err = rewrite.Part(src, at, w.added, value)
	p.offer(c, err)
	return err
}

// overrides offers the inputs that would win over a walk's origin, the nearest to the value first.
func (p *proposer) overrides(w walk, value cty.Value, note string) {
	for _, visit := range w.copies {
		at := visit.Path.Parts().Then(w.added...)
		if n := len(visit.Path); n > 0 && visit.Path[n-1].Kind == address.KeyOf {
			continue
		}
		switch e := visit.Node.Expr.(type) {
		case *expr.Call:
			p.inCall(visit.Node, e, at, value, note)
		case *expr.Conditional: // as in var.size != null ? var.size : "small"
			if other := p.Trace.Operands(visit.Node)[2].Node; p.Trace.Value(other).IsNull() {
				p.inOperand(other, at, value, note)
			}
		}
		if first := len(p.Candidates); visit.Cell != nil && visit.Cell.Kind == model.BlockVariable {
			p.inVariable(visit.Cell, at, value)
			for i := first; i < len(p.Candidates) && note != ""; i++ {
				p.Candidates[i].Note = note
			}
		}
	}
}

// inCall offers the arguments that a call would prefer, if they had the part.
func (p *proposer) inCall(n trace.Node, e *expr.Call, at address.Path, value cty.Value, note string) {
	switch flow := e.Traits.Flow; {
	case flow == funcs.Merges && len(at) > 0:
		// merge takes each key whole from one argument, so the rest under that key is carried over.
		part, found := address.Follow(p.Trace.Value(n), at[:1])
		if found && len(at) > 1 {
			if value, found = p.carried(p.NodeTraceFunc(n), at[:1], part, at[1:], value); !found {
				return
			}
			at, note = at[:1], "merge replaces each key whole, so the rest of "+at[:1].Address()+" is copied too."
		}
		for _, arg := range slices.Backward(p.Trace.Arguments(n, e)) {
			if _, wins := address.Follow(arg.Value, at[:1]); wins {
				return
			}
			p.inOperand(arg.Node, at.Under(arg.Under...), value, note)
		}
	case flow == funcs.PicksByKey && p.Trace.Operands(n)[0].Use != trace.Taken:
		if args := p.Trace.Arguments(n, e); len(args) > 1 && ctyval.IsScalar(args[1].Value) {
			p.inSkipped(n, args[0].Node, address.Path{address.FromKey(args[1].Value)}, at, value, note)
		}
	case flow == funcs.FirstValid || flow == funcs.FirstNonBlank || flow == funcs.FirstNonEmpty:
		operands := p.Trace.Operands(n)
		for _, skipped := range operands[:max(trace.FirstTaken(operands), 0)] {
			p.inSkipped(n, skipped.Node, nil, at, value, note)
		}
	}
}

// inSkipped offers an operand, or a part of one, that would take the place of a call's whole result.
func (p *proposer) inSkipped(call, operand trace.Node, under, at address.Path, value cty.Value, note string) {
	result := p.Trace.Value(call)
	if whole, ok := p.carried(p.NodeTraceFunc(call), nil, result, at, value); ok {
		if len(at) > 0 && !address.IsLeaf(result) {
			note = "The new value takes the place of a whole fallback, so the rest of that is copied too."
		}
		p.inOperand(operand, under, whole, note)
	}
}

// inOperand offers the places that would give an expression a part that it lacks.
func (p *proposer) inOperand(n trace.Node, at address.Path, value cty.Value, note string) {
	// In try(var.sizes[each.key].disk, 10) the operand fails, but var.sizes can be traced.
	for hasSelection := true; hasSelection; {
		switch e := expr.Unwrap(n.Expr).(type) {
		case *expr.Select:
			n, at = n.With(e.Source), at.Under(address.FromTraversal(e.Traversal)...)
		case *expr.Index:
			key := p.Trace.Value(n.With(e.Key))
			if key.IsMarked() || !ctyval.IsScalar(key) {
				return
			}
			n, at = n.With(e.Collection), at.Under(address.FromKey(key))
		case *expr.Ref:
			bare := *e
			bare.Rest, hasSelection = nil, false
			n, at = n.With(&bare), at.Under(address.FromTraversal(e.Rest)...)
		default:
			hasSelection = false
		}
	}
	found := len(at)
	part, ok := address.Follow(p.Trace.Value(n), at)
	for ; !ok; part, ok = address.Follow(p.Trace.Value(n), at[:found]) {
		found--
	}
	if p.walks >= mostWalks || !part.IsKnown() || part.IsMarked() {
		return
	}
	w := p.walk(p.NodeTraceFunc(n), at[:found], part, at[found:])
	if len(w.Origins) == 1 && w.Origins[0].Kind == model.FromFile && !strings.HasSuffix(w.Origins[0].Range.Filename, ".tf") || p.isSelected(w) {
		_ = p.atOrigin(w, value, note) // it is one candidate among others
	}
	p.overrides(w, value, note)
}

// carried gives whole, which is the traced value's part at a path, with a new value at rest. It fails
// unless all that is kept is written in files, since a secret or a mock must not be copied into one.
func (p *proposer) carried(ask query.TraceFunc, at address.Path, whole cty.Value, rest address.Path, value cty.Value) (cty.Value, bool) {
	if len(rest) == 0 {
		return value, true
	}
	isUnfit := func(origin trace.Source) bool { return p.outside(origin) != "" || origin.Value.ContainsMarked() }
	if whole.ContainsMarked() || !whole.IsWhollyKnown() || slices.ContainsFunc(ask(at, trace.Query{}).Origins, isUnfit) {
		return cty.NilVal, false
	}
	return withPart(whole, rest, value)
}

// inVariable offers to set a part of a variable: a root's in each file that could win, and a module's in its call.
func (p *proposer) inVariable(cell *eval.Cell, at address.Path, value cty.Value) {
	given := cty.NullVal(cty.DynamicPseudoType)
	if n, ok := p.Trace.Given(cell); ok {
		given = p.Trace.Value(n)
	}
	ask := func(at address.Path, want trace.Query) *trace.Trail { return p.Trace.Cell(cell, at, want) }
	// write offers to write the part at at[:depth], with all else that is under it now.
	write := func(file string, block *hcl.Pos, under address.Path, depth int) {
		typed, found := address.Follow(cell.Value, at[:depth])
		whole, isGiven := address.Follow(given, at[:depth])
		if !isGiven || whole.IsNull() || typed.ContainsMarked() {
			whole = typed
		}
		if !found && depth < len(at) || p.Show.Unmasked(file) == nil {
			return
		}
		part, ok := p.carried(ask, at[:depth], whole, at[depth:], value)
		c := Candidate{File: file}
		if plain, _ := cell.Value.UnmarkDeep(); isRootVariable(cell) && len(at) > 0 {
			if kept, fits := withPart(plain, at, value); fits {
				c.variable, c.whole = cell.Key, kept
			}
		}
		if depth < len(at) && !address.IsLeaf(whole) && (whole.LengthInt() > 1 || len(at) > depth+1) {
			c.Note = fmt.Sprintf("Terraform replaces %s%s whole, so the rest of it is copied into %s too.", cell.Key, at[:depth], file)
		}
		if ok {
			var err error
			c.Content, err = rewrite.Argument(p.Show.Unmasked(file), file, block, under.Then(address.Step{Name: cell.Name}).Then(at[:depth]...), part)
			p.offer(c, err)
		}
	}
	if !isRootVariable(cell) {
		if call := cell.Module.Call; call.Body.Argument(cell.Name) == nil {
			write(call.Range.Filename, &call.Range.Start, nil, 0)
		}
		return
	}
	for _, layer := range slices.Backward(p.Result.Stack) {
		isWinner, isUnit := layer.Setting(cell.Name) != nil, layer.Kind == model.LayerTerragrunt && terragrunt.IsUnitFile(layer.Name)
		depth, under := 0, address.Path{}
		if isWinner || isUnit { // a unit may merge its inputs deeply
			depth = len(at)
		}
		if isUnit {
			under = address.Path{{Name: "inputs"}}
		}
		_, isGenerated := p.Result.Generated[layer.Name]
		for ; depth >= 0 && (isUnit || layer.Kind == model.LayerFile) && !layer.Off && !isGenerated; depth-- {
			write(layer.Name, nil, under, depth)
		}
		if isWinner && !layer.Off {
			return
		}
	}
}
