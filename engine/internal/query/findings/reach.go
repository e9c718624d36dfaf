package findings

import (
	"math"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var (
	shape = address.Step{Kind: address.Shape}
	keyOf = address.Step{Kind: address.KeyOf}
)

// reach traces results back to suspects.
type reach struct {
	*check
	reads dependence
	// shared keeps what lies behind a computed value, which many results may read.
	shared map[trace.Node]*passage
	// unordered holds the operands whose order makes no difference.
	unordered map[expr.Expr]bool
}

// passage is what one trace passed.
type passage struct {
	hits []*suspect
	// forgets is the length of the shortest path, on the way, that starts with a
	// position that makes no difference. A longer path runs through that position,
	// and a shorter one is inside the element.
	forgets int
	// ofEntry is set for the key of an entry that makes an instance.
	ofEntry bool
}

func pathKey(path address.Path) string {
	var key strings.Builder
	for _, step := range path {
		key.WriteString(step.Text())
		key.WriteByte(0)
	}
	return key.String()
}

// traceResults finds what each suspect reaches.
func (c *check) traceResults() {
	if len(c.suspects) == 0 {
		return
	}
	r := &reach{check: c, reads: dependenceOn(c.seeds...), shared: map[trace.Node]*passage{}, unordered: map[expr.Expr]bool{}}
	c.EachCell(func(cell *eval.Cell) {
		if r.reads.ofExpression(cell.Module.Tree, cell.Repeat) {
			r.keys(cell)
		}
		if !isResult(cell) || !r.reads.ofDeclaration(cell.Module.Tree, cell.Decl) {
			return
		}
		if cell.Kind == model.BlockOutput {
			r.leaves(explain.Target{Cell: cell}, cell.Value, nil)
		}
		for _, instance := range cell.Instances {
			r.instance(instance)
		}
	})
}

// isResult picks resources, calls that are not loaded and the root's outputs.
func isResult(cell *eval.Cell) bool {
	if cell.Kind == model.BlockOutput {
		return cell.Module.Instance == nil
	}
	return cell.Body != nil && cell.Module.Children[cell.Decl] == nil
}

func (r *reach) instance(instance *eval.Instance) {
	if address.IsLeaf(instance.Written) {
		return
	}
	cell := instance.Cell
	address.Children(instance.Written, func(step address.Step, part cty.Value) bool {
		if r.reads.ofPart(cell.Module.Tree, cell.Body, step.Name) {
			r.leaves(explain.Whole(instance), part, address.Path{step})
		}
		return true
	})
}

func (r *reach) leaves(target explain.Target, value cty.Value, under address.Path) {
	ask := r.Asker(target)
	r.EachLeaf(value, under, func(path address.Path, _ cty.Value) {
		r.follow(&passage{}, ask, path, target.Base(), path.String())
	})
}

// keys traces the keys of a block's instances, which are a part of each.
func (r *reach) keys(cell *eval.Cell) {
	if cell.Repetition != model.ForEach {
		return
	}
	ask, isSet := r.NodeAsker(r.In(cell.Module, cell.Repeat)), cell.Value.Type().IsSetType()
	for _, instance := range cell.Instances {
		path := address.Path{address.FromKey(instance.Key), keyOf}
		if isSet {
			path = address.Path{{Kind: address.Member, Member: instance.Key}}
		}
		r.follow(&passage{ofEntry: !isSet}, ask, path, instance.Address, "")
	}
}

func (r *reach) follow(p *passage, ask explain.Asker, path address.Path, result, part string) {
	p.forgets = math.MaxInt
	ask(path, trace.Query{Observe: func(v trace.Visit) bool { return r.observe(p, v) }})
	for _, s := range p.hits {
		s.cause.count(s)
		s.cause.reach(result, part)
	}
}

func (r *reach) observe(p *passage, v trace.Visit) bool {
	// What comes through another resource is reported on that one.
	if v.Instance != nil || v.Cell != nil && !r.reads.ofDeclaration(v.Cell.Module.Tree, v.Cell.Decl) {
		return false
	}
	r.noteOrder(p, v)
	parts := v.Path.Parts()
	if byPath := r.suspects[anchor{v.Node, v.Cell}]; byPath != nil {
		for n := range len(parts) + 1 {
			for _, s := range byPath[pathKey(parts[:n])] {
				if p.isSpoiled(s, v.Path, v.Path[n:]) {
					p.hits = append(p.hits, s)
				}
			}
		}
	}
	call, isCall := v.Node.Expr.(*expr.Call)
	if !isCall {
		return true
	}
	if v.Value.Type().IsPrimitiveType() && len(v.Path) == 0 && gathers(call) {
		p.hits = append(p.hits, r.behind(v.Node).hits...)
		return false
	}
	r.followMisses(p, v.Node, call)
	return true
}

func (p *passage) isSpoiled(s *suspect, path, below address.Path) bool {
	if s.proof == byOrder && len(path.Parts()) >= p.forgets {
		return false
	}
	return s.spoils == nil || s.spoils(below) || s.losesEntry && p.ofEntry && !isValue(below)
}

// gathers picks the calls that make one string or number of a whole collection.
func gathers(call *expr.Call) bool {
	return callTo(call, "join", "jsonencode", "yamlencode", "templatefile", "format", "sum", "min", "max") != nil
}

// behind traces a call once, however many results read it.
func (r *reach) behind(n trace.Node) *passage {
	p := r.shared[n]
	if p == nil {
		p = &passage{forgets: math.MaxInt}
		r.shared[n] = p
		r.Node(n, nil, trace.Query{Observe: func(v trace.Visit) bool { return v.Node == n || r.observe(p, v) }})
		p.hits = oneForEachCause(p.hits)
	}
	return p
}

func oneForEachCause(hits []*suspect) (kept []*suspect) {
	for _, h := range hits {
		if !slices.ContainsFunc(kept, func(k *suspect) bool { return k.cause == h.cause }) {
			kept = append(kept, h)
		}
	}
	return kept
}

// followMisses traces the map in which lookup or try did not find a key, since a
// suspect may be why it is not there.
func (r *reach) followMisses(p *passage, n trace.Node, call *expr.Call) {
	query := trace.Query{Observe: func(v trace.Visit) bool { return r.observe(p, v) }}
	switch call.Function {
	case "lookup":
		args := r.Arguments(n, call)
		if len(args) != 3 || !isText(args[1].Value) {
			return
		}
		if _, found := address.Follow(args[0].Value, address.Path{address.FromKey(args[1].Value)}); !found {
			r.Node(args[0].Node, args[0].Under.Then(shape), query)
		}
	case "try":
		for _, operand := range call.Args {
			if query.PastError = n.With(operand); !r.fails(query.PastError) {
				return
			}
			switch operand.(type) {
			case *expr.Ref, *expr.Select, *expr.Index:
				r.Node(query.PastError, nil, query)
			}
		}
	}
}

// settleReaders counts the suspects that need only be referred to, where no trace
// has come to them.
func (c *check) settleReaders() {
	for _, found := range c.causes {
		if len(found.readers) == 0 || found.describe != nil {
			continue
		}
		var seeds []vertex
		for _, s := range found.readers {
			seeds = append(seeds, s.vertex)
		}
		reads := dependenceOn(seeds...)
		c.EachCell(func(cell *eval.Cell) {
			tree := cell.Module.Tree
			exists := len(cell.Instances) > 0 || cell.Kind == model.BlockOutput
			if reads.ofExpression(tree, cell.Repeat) || isResult(cell) && exists && reads.ofDeclaration(tree, cell.Decl) {
				found.count(found.readers[0])
				found.list(cell.Address())
			}
		})
	}
}
