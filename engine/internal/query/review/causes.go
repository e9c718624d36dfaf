package review

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// mostCauses bounds the lines cited for one value.
const mostCauses = 12

// route is the source that the trace of a value passes on one side.
type route struct {
	*side
	// tokens are the literals, references, operators and function names, and around the whole expressions and declarations.
	tokens, around []hcl.Range
	// loops are the for expressions on it.
	loops []trace.Node
	// listings are the calls of fileset on it.
	listings []trace.Node
	// read are the files that it reads whole, as for a hash.
	read []string
	// elsewhere are the edits that change the outputs of other roots on it.
	elsewhere []model.Cause
}

func (r *route) follow(ask query.TraceFunc, path address.Path) {
	trail := ask(path, trace.Query{SelectedBy: true, Observe: func(v trace.Visit) bool {
		r.pass(v)
		return true
	}})
	for _, source := range slices.Concat(trail.Origins, trail.SelectedBy) {
		if _, causes := r.upstream.changeAt(source); source.Root != nil {
			r.elsewhere = append(r.elsewhere, causes...)
		} else if source.Hole == trace.NoHole {
			r.tokens = append(r.tokens, source.Range)
		}
	}
}

func (r *route) pass(v trace.Visit) {
	switch e := v.Node.Expr.(type) {
	case nil:
		if v.Cell.Constraint.Expr != nil {
			r.around = append(r.around, v.Cell.Constraint.Expr.Range())
		}
		if v.Cell.Kind == model.BlockVariable && v.Cell.Sensitive {
			r.around = append(r.around, r.block(v.Cell.Range))
		}
		return
	case *expr.Body:
		return
	case *expr.Ref:
		r.tokens = append(r.tokens, e.SrcRange)
	case *expr.Call:
		r.tokens = append(r.tokens, e.NameRange)
		if e.Function == "fileset" && len(e.Args) == 2 && !slices.Contains(r.listings, v.Node) {
			r.listings = append(r.listings, v.Node)
		}
		if e.Traits.Has(funcs.ReadsFile) && len(e.Args) == 1 {
			r.read = append(r.read, r.Run.Files.Name(textOf(r.Trace.Value(v.Node.With(e.Args[0])))))
		}
	case *expr.Binary:
		r.tokens = append(r.tokens, hcl.Range{Filename: e.SrcRange.Filename, Start: e.LHS.Range().End, End: e.RHS.Range().Start})
	case *hclsyntax.UnaryOpExpr:
		r.tokens = append(r.tokens, e.SymbolRange)
	case *expr.For:
		r.loops = append(r.loops, v.Node)
	case *expr.Select:
		r.tokens = append(r.tokens, e.Traversal.SourceRange())
	}
	r.around = append(r.around, v.Node.Expr.Range())
}

// block widens a block's header to the first line that closes a block at the margin.
func (s *side) block(header hcl.Range) hcl.Range {
	rest := s.Show.Unmasked(header.Filename)
	rest = rest[min(header.End.Byte, len(rest)):]
	first, _, _ := bytes.Cut(rest, []byte("\n"))
	if body, _, _ := bytes.Cut(rest, []byte("\n}")); !bytes.Contains(first, []byte("}")) {
		header.End = hcl.Pos{Line: header.End.Line + bytes.Count(body, []byte("\n")), Column: 2, Byte: header.End.Byte + len(body)}
	}
	return header
}

// without gives the tokens whose text the other route lacks. The others were at most moved or laid out anew.
func (r *route) without(other *route) []hcl.Range {
	text := func(r *route, at hcl.Range) string {
		return string(bytes.TrimSpace(at.SliceBytes(r.Show.Unmasked(at.Filename))))
	}
	theirs := make(map[string]bool, len(other.tokens))
	for _, at := range other.tokens {
		theirs[text(other, at)] = true
	}
	return slices.DeleteFunc(slices.Clone(r.tokens), func(at hcl.Range) bool { return theirs[text(r, at)] })
}

// routeCauses picks the edits that best explain why two routes give other values, from the most exact to the least.
func (p *predictor) routeCauses(old, now *route) []model.Cause {
	added, dropped := now.without(old), old.without(now)
	if elsewhere := slices.Concat(old.elsewhere, now.elsewhere); len(elsewhere) > 0 {
		return sortedCauses(append(p.editedLines(p.head, added...), elsewhere...))
	}
	if causes := p.editedLines(p.head, added...); len(causes) > 0 {
		// A setting that is deleted lets the one below it through, which may have been edited too.
		return append(causes, slices.DeleteFunc(p.editedLines(p.base, dropped...), func(c model.Cause) bool {
			return !c.InBase || !strings.Contains(c.File, ".tfvars") || c.File == causes[0].File
		})...)
	}
	if causes := p.editedLines(p.base, dropped...); len(causes) > 0 {
		return causes
	}
	if causes := slices.Concat(p.fileCauses(old, now, ""), p.fileCauses(now, old, ""), p.readCauses(now)); len(causes) > 0 {
		return causes
	}
	// The smallest expression around the value that has an edit: a list that gained an element before it, say.
	var best []model.Cause
	smallest := 0
	for _, r := range []*route{now, old} {
		for _, at := range slices.Concat(r.tokens, r.around) {
			if size := at.End.Line - at.Start.Line; best == nil || size < smallest && r == now {
				if causes := p.editedLines(r.side, at); len(causes) > 0 {
					best, smallest = causes, size
				}
			}
		}
	}
	if best == nil && len(added) > 0 {
		return p.cite(p.head, added[0])
	}
	return best
}

func (p *predictor) differenceCauses(o *outcome, d difference) (causes []model.Cause) {
	for _, wait := range d.waits {
		causes = append(causes, p.waitCauses(o, wait)...)
	}
	if !d.edited {
		return causes
	}
	if !p.citesEdits {
		return uncited
	}
	old, now := p.base.routeOf(o.old, d.old, d.now), p.head.routeOf(o.now, d.now, d.old)
	own := p.routeCauses(old, now)
	if len(own) == 0 && len(causes) == 0 { // a data source is asked something else, or a filter drops an element
		old.followWhole(o.old, d.old)
		now.followWhole(o.now, d.now)
		own = p.routeCauses(old, now)
	}
	return append(causes, p.insideModule(o.now, own)...)
}

// routeOf traces a part of an instance and a key that the other side lacks, or the collection that lacks the part.
func (s *side) routeOf(instance *eval.Instance, v, other part) *route {
	r, ask := &route{side: s}, s.TraceFunc(query.Whole(instance))
	if v.value.Type() == cty.NilType {
		if len(v.path) > 1 {
			holder := &route{side: s}
			holder.follow(ask, v.path[:len(v.path)-1].Then(address.Step{Kind: address.Shape}))
			r.around, r.listings, r.elsewhere = holder.around, holder.listings, holder.elsewhere
		}
		return r
	}
	r.follow(ask, v.path)
	if len(v.path) > 1 && v.path[len(v.path)-1].Named() && other.value.Type() == cty.NilType {
		r.follow(ask, v.path.Then(address.Step{Kind: address.KeyOf}))
	}
	if argument := instance.Cell.Body.Argument(v.path[0].Name); argument != nil {
		r.around = append(r.around, argument.Range)
	}
	return r
}

// followWhole adds what the unknowns in a part are asked, and last the instance's own block.
func (r *route) followWhole(instance *eval.Instance, v part) {
	seen := map[*eval.Instance]bool{}
	var add func(cty.Value)
	add = func(value cty.Value) {
		address.Leaves(value, nil, func(_ address.Path, leaf cty.Value) {
			unknown, _ := r.Namer.Unknown(ctyval.Unmarked(leaf))
			for _, wait := range unknown.Waits {
				if asked := wait.Instance; asked != nil && asked.Cell.Kind != model.BlockResource && !seen[asked] {
					seen[asked], r.around = true, append(r.around, r.block(asked.Cell.Range))
					r.follow(r.TraceFunc(query.Whole(asked)), nil)
					add(r.Value(asked))
				}
			}
		})
	}
	if v.isSet() {
		add(v.value)
	}
	r.around = append(r.around, r.block(instance.Cell.Range))
}

// presenceCauses explains an instance that only one side has, by the outermost block or key that the other lacks.
func (p *predictor) presenceCauses(has, lacks *side, instance *eval.Instance) []model.Cause {
	if lacks.Query == nil {
		return nil
	}
	if !p.citesEdits {
		return uncited
	}
	var chain []*eval.Instance
	for at := instance; at != nil; at = at.Cell.Module.Instance {
		chain = append(chain, at)
	}
	module := lacks.Result.Root
	for _, at := range slices.Backward(chain) {
		cell := module.Cell(at.Cell.Key)
		if cell == nil {
			return p.insideModule(at, p.cite(has, at.Cell.Range))
		}
		var twin *eval.Instance
		if at.Keyed() && cell.Repetition == at.Cell.Repetition {
			twin = cell.Instance(address.FromKey(at.Key))
		} else if !at.Keyed() && cell.Loop == nil && len(cell.Instances) > 0 {
			twin = cell.Instances[0]
		}
		if twin == nil || twin.Child == nil {
			return p.insideModule(at, p.keyCauses(has, lacks, at, cell))
		}
		module = twin.Child
	}
	return nil
}

func (p *predictor) keyCauses(has, lacks *side, instance *eval.Instance, other *eval.Cell) []model.Cause {
	present, absent := &route{side: has}, &route{side: lacks}
	shape := address.Path{{Kind: address.Shape}}
	repeat := func(r *route, cell *eval.Cell, path address.Path) {
		if cell.Repeat != nil {
			r.follow(r.NodeTraceFunc(r.Trace.In(cell.Module, cell.Repeat)), path)
		}
	}
	if instance.Cell.Repetition == model.ForEach && other.Repetition == model.ForEach {
		key := address.Path{address.FromKey(instance.Key), {Kind: address.KeyOf}}
		present.follow(has.TraceFunc(query.Target{Cell: instance.Cell}), key)
		if causes := p.editedLines(has, present.tokens...); len(causes) > 0 {
			return p.narrowed(has, present, instance, causes)
		}
	}
	repeat(present, instance.Cell, shape)
	repeat(absent, other, shape)
	if causes := p.filterCauses(present, absent, instance, other); len(causes) > 0 {
		return causes
	}
	if causes := p.fileCauses(present, absent, textOf(instance.Key)); len(causes) > 0 {
		return causes
	}
	header := other.Range
	if has.isHead {
		present, absent, header = absent, present, instance.Cell.Range
	}
	if causes := p.routeCauses(present, absent); len(causes) > 0 {
		return causes
	}
	return p.cite(p.head, header)
}

// narrowed keeps, of the edits on a key's route, those that write the key itself, if there are any.
func (p *predictor) narrowed(s *side, r *route, instance *eval.Instance, all []model.Cause) []model.Cause {
	written := slices.DeleteFunc(slices.Clone(r.tokens), func(at hcl.Range) bool {
		return string(bytes.Trim(at.SliceBytes(s.Show.Unmasked(at.Filename)), `"`)) != instance.Key.AsString()
	})
	if causes := p.editedLines(s, written...); len(causes) > 0 {
		return causes
	}
	return all
}

func (p *predictor) moveCauses(o *outcome) (causes []model.Cause) {
	for _, block := range p.Moves[o.From].Blocks {
		causes = append(causes, p.cite(p.head, block)...)
	}
	if len(causes) == 0 {
		causes = p.presenceCauses(p.head, p.base, o.now)
	}
	return p.insideModule(o.now, causes)
}

var sourceOrVersion = lazy.Pattern(`^(source|version)\s*=`)

func (p *predictor) sourceEdits(s *side, call *config.Decl) []model.Cause {
	return slices.DeleteFunc(p.editedLines(s, s.block(call.Range)), func(c model.Cause) bool { return !sourceOrVersion().MatchString(c.Text) })
}

// insideModule puts the edited source or version of a call in place of causes in a module that it now loads instead.
func (p *predictor) insideModule(instance *eval.Instance, causes []model.Cause) []model.Cause {
	s, other := p.head, p.base
	if instance.Cell.Module.Result != p.head.Result {
		s, other = other, s
	}
	for module := instance.Cell.Module; module.Instance != nil; module = module.Instance.Cell.Module {
		at := slices.IndexFunc(other.Result.Config.Trees, func(t *config.Tree) bool { return t.Path == module.Tree.Path })
		if at < 0 || other.Result.Config.Trees[at].Dir == module.Dir {
			continue
		}
		dirs := []string{module.Dir + "/", other.Result.Config.Trees[at].Dir + "/"}
		outside := slices.DeleteFunc(slices.Clone(causes), func(c model.Cause) bool {
			return strings.HasPrefix(c.File, dirs[0]) || strings.HasPrefix(c.File, dirs[1])
		})
		call := p.sourceEdits(s, module.Call)
		if len(call) > 0 && (len(outside) < len(causes) || len(causes) == 0) {
			causes = slices.Concat(outside, call)
		}
	}
	return causes
}

// editedLines gives the lines in some ranges that the other side lacks. For one of the base's that was rewritten, it gives the head's.
func (p *predictor) editedLines(s *side, ranges ...hcl.Range) (causes []model.Cause) {
	for _, at := range ranges {
		if at.Filename == "" {
			continue
		}
		file := p.editsOf(at.Filename)
		lines, last := file.old, at.End.Line
		if s.isHead {
			lines = file.now
		}
		if at.End.Column <= 1 && last > at.Start.Line {
			last--
		}
		for number := max(at.Start.Line, 1); number <= min(last, len(lines)) && len(causes) < mostCauses; number++ {
			line := lines[number-1]
			if !line.edited {
				continue
			}
			cause := p.cause(s, at.Filename, number)
			if line.became > 0 {
				cause = p.cause(p.head, at.Filename, line.became)
			}
			if !slices.Contains(causes, cause) {
				causes = append(causes, cause)
			}
		}
	}
	return causes
}

// cite gives the first line of a range, edited or not.
func (p *predictor) cite(s *side, at hcl.Range) []model.Cause {
	if len(s.Show.Unmasked(at.Filename)) == 0 {
		return nil
	}
	return []model.Cause{p.cause(s, at.Filename, at.Start.Line)}
}

func (p *predictor) cause(s *side, file string, number int) model.Cause {
	const longest = 160
	if s.sources[file] == nil {
		s.sources[file] = s.Show.File(file)
	}
	cause := model.Cause{File: file, Line: number, InBase: !s.isHead}
	if lines := s.sources[file].Lines; number > 0 && number <= len(lines) {
		cause.Text = strings.Join(strings.Fields(lines[number-1]), " ")
	}
	if len(cause.Text) > longest {
		cause.Text = strings.ToValidUTF8(cause.Text[:longest], "") + "…"
	}
	return cause
}

func (p *predictor) editsOf(file string) *edits {
	if p.edits[file] == nil {
		// A side that does not read the file may still have it, and one that lacks it has no lines.
		old, _ := p.base.Run.Files.ReadFile(file)
		now, _ := p.head.Run.Files.ReadFile(file)
		p.edits[file] = findEdits(file, old, now)
	}
	return p.edits[file]
}
