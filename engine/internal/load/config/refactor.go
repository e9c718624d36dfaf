package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// Move is a moved block. Its addresses are relative to the module that holds it.
type Move struct {
	From, To address.Path
	Range    hcl.Range
}

// Removal is a removed block.
type Removal struct {
	From    address.Path
	Destroy bool
	Range   hcl.Range
}

// Import is an import block.
type Import struct {
	// To has a placeholder at each position that Keys has an expression for.
	To   address.Path
	Keys map[int]expr.Expr
	// Loop is nil without for_each. Keys, ID and Identity are compiled in it, and the last two may be nil.
	Loop           *expr.Loop
	ID, Identity   expr.Expr
	Range, ToRange hcl.Range
}

// Endpoint is the address of a resource or a call, or of an instance of either.
type Endpoint struct {
	// Calls are the keys of the module calls on the way, as in module.a.
	Calls []string
	// Key is that of the declaration at the end.
	Key            string
	IsCall, HasKey bool
}

// EndpointOf reports false for a path that is no such address.
func EndpointOf(path address.Path) (end Endpoint, ok bool) {
	for len(path) > 0 {
		if end.IsCall {
			end.Calls = append(end.Calls, end.Key)
		} else if end.Key != "" {
			return end, false
		}
		names := 2
		if path[0].Name == "data" || path[0].Name == "ephemeral" || path[0].Name == "resource" {
			names = 3
		}
		if len(path) < names || slices.ContainsFunc(path[:names], isKey) {
			return end, false
		}
		end.Key, end.IsCall = path[:names].Address(), path[0].Name == "module"
		if path[0].Name == "resource" {
			end.Key = path[1:names].Address()
		}
		path = path[names:]
		if end.HasKey = len(path) > 0 && isKey(path[0]); end.HasKey {
			path = path[1:]
		}
	}
	return end, end.Key != ""
}

func isKey(step address.Step) bool { return step.Kind != address.Attr }

func (d *decoder) required(name string) expr.Expr {
	e := d.take(name)
	if e == nil {
		d.errorf(d.Range, "Missing required argument", "The argument %q is required here, and is not set.", name)
	}
	return e
}

// endpoint takes an address from the body. It gives nil if that is wrong.
func (d *decoder) endpoint(name string) (address.Path, Endpoint, hcl.Range) {
	e := d.required(name)
	if e == nil {
		return nil, Endpoint{}, d.Range
	}
	steps := d.traversal(e)
	if steps == nil {
		return nil, Endpoint{}, e.Range()
	}
	end, ok := EndpointOf(pathOf(steps))
	if !ok {
		d.errorf(e.Range(), "Invalid address", "%s must be the address of a resource or of a module call.", name)
		return nil, end, e.Range()
	}
	return pathOf(steps), end, e.Range()
}

func (d *decoder) moved() {
	from, source, _ := d.endpoint("from")
	to, destination, _ := d.endpoint("to")
	d.checkNames(d.body, nil)
	switch {
	case from == nil || to == nil:
	case source.IsCall != destination.IsCall:
		d.errorf(d.Range, `Invalid "moved" addresses`, "from and to must both be resources, or both be module calls.")
	default:
		d.module.Moves = append(d.module.Moves, Move{from, to, d.Range})
	}
}

func (d *decoder) removed() {
	from, end, at := d.endpoint("from")
	destroy := d.boolean(d.takeLifecycle(), "destroy", true)
	d.checkNames(d.body, nil, "provisioner", "connection")
	switch {
	case from == nil:
	case slices.ContainsFunc(from, isKey):
		summary := "Module instance keys not allowed"
		if end.HasKey && !end.IsCall {
			summary = "Resource instance keys not allowed"
		}
		d.errorf(at, summary, "A removed block is about every instance, so its address has no key.")
	default:
		d.module.Removals = append(d.module.Removals, Removal{from, destroy, d.Range})
	}
}

func (d *decoder) importBlock() {
	block := &Import{Range: d.Range, Keys: map[int]expr.Expr{}}
	if each := d.take("for_each"); each != nil {
		block.Loop = d.compiler.Enter(expr.NewForEach(d.compiler.Compile(each), each.Range()))
	}
	block.ID, block.Identity = d.compiler.Compile(d.take("id")), d.compiler.Compile(d.take("identity"))
	if (block.ID == nil) == (block.Identity == nil) {
		d.errorf(d.Range, "Invalid import block", "An import has either an id or an identity.")
	}
	to := d.required("to")
	d.checkNames(d.body, []string{"provider"})
	if to == nil {
		return
	}
	block.ToRange = to.Range()
	block.To = d.importTarget(syntax.Bare(to), block.Keys)
	if end, ok := EndpointOf(block.To); !ok || end.IsCall {
		d.errorf(to.Range(), "Invalid import address", "to must be the address of a resource, in which only keys can be worked out.")
		return
	}
	d.module.Imports = append(d.module.Imports, block)
}

// importTarget reads an address whose keys may be expressions. It gives nil for anything else.
func (d *decoder) importTarget(e expr.Expr, keys map[int]expr.Expr) address.Path {
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return pathOf(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		if path := d.importTarget(e.Source, keys); path != nil {
			return path.Then(address.FromTraversal(e.Traversal)...)
		}
	case *hclsyntax.IndexExpr:
		if path := d.importTarget(e.Collection, keys); path != nil {
			keys[len(path)] = d.compiler.Compile(e.Key)
			return path.Then(address.Step{Kind: address.Key})
		}
	}
	return nil
}
