package redact

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// Usage is what a configuration uses as a secret. It is found without evaluating, so it holds
// in every layer and environment, and for blocks that are switched off.
//
// A value that is copied to a name such as password is a secret wherever it goes. One that is only
// an ingredient, as var.env is in "${var.env}-${var.salt}", is a secret if nothing else reads it.
type Usage struct {
	// Parts holds the secret parts of variables, locals, data sources and calls.
	Parts map[*config.Decl][]secret.Part
	text  Ranges

	calls map[*config.Module][]*config.Tree
	// reads holds a module's references, once one of them has been followed.
	reads    map[*config.Module]map[readable][]*expr.Ref
	followed map[*expr.Ref]bool
	visited  map[visit]bool
}

// readable is what a reference names: a declaration, or a loop's variable.
type readable struct {
	name string
	loop *expr.Loop
}

type visit struct {
	decl   *config.Decl
	path   string
	reach  secret.Reach
	copied bool
}

// use is a part of an expression's value on its way to being a secret.
type use struct {
	module *config.Module
	expr   expr.Expr
	secret.Part
	copied bool
}

// longestPath ends the walk through a cycle, such as a = local.a.b.
const longestPath = 12

var anyElement = address.Step{Kind: address.Member}

// UsageOf finds what a configuration uses as a secret.
func UsageOf(cfg *config.Config) *Usage {
	u := &Usage{
		calls: map[*config.Module][]*config.Tree{}, reads: map[*config.Module]map[readable][]*expr.Ref{}, followed: map[*expr.Ref]bool{},
	}
	for _, tree := range cfg.Trees[1:] {
		u.calls[tree.Module] = append(u.calls[tree.Module], tree)
	}
	var uses []use
	for _, module := range cfg.Modules {
		for _, decl := range secretUsers(module) {
			uses = u.appendUses(uses, module, decl)
		}
	}
	for known := -1; known < len(u.followed); { // a reference that is followed may be the last other reader of a value
		known, u.Parts, u.visited = len(u.followed), map[*config.Decl][]secret.Part{}, map[visit]bool{}
		for _, each := range uses {
			u.follow(each)
		}
	}
	u.text.merge()
	return u
}

type secretUsersKey struct{}

// secretUsers lists the few declarations of a module that are, make or name a secret.
func secretUsers(module *config.Module) []*config.Decl {
	return config.Kept(module, secretUsersKey{}, func() []*config.Decl {
		isPlain := func(decl *config.Decl) bool {
			return !IsSecret(decl) && new(Usage).appendUses(nil, module, decl) == nil
		}
		return slices.DeleteFunc(slices.Clone(module.Decls), isPlain)
	})
}

func (u *Usage) appendUses(uses []use, module *config.Module, decl *config.Decl) []use {
	declared := func(e expr.Expr) { uses = append(uses, use{module, e, secret.Part{Reach: secret.Everything}, false}) }
	named := func(name string, e expr.Expr) {
		if secret.IsName(name) || decl.Kind == model.BlockProvider && secret.IsCredential(name) {
			// An argument that is called just secret often takes a secret's name, which other blocks use too.
			uses = append(uses, use{module, e, secret.Part{Reach: secret.Direct}, name != "secret" && name != "secrets"})
		}
	}
	if decl.Expr != nil {
		if named(decl.Name, decl.Expr); IsSecret(decl) {
			declared(decl.Expr)
		}
	}
	if decl.Kind == model.BlockVariable && IsSecret(decl) {
		for _, tree := range u.calls[module] {
			if argument := tree.Call.Body.Argument(decl.Name); argument != nil {
				uses = append(uses, use{tree.Parent.Module, argument.Expr, secret.Part{Reach: secret.Everything}, false})
			}
		}
	}
	for _, root := range decl.Expressions() {
		expr.Walk(root, func(e expr.Expr) bool {
			markingPointsIn(e, declared)
			for name, part := range expr.NamedParts(e) {
				named(name, part)
			}
			return true
		})
	}
	return uses
}

func (u *Usage) follow(at use) {
	onto := func(e expr.Expr, path address.Path, reach secret.Reach, copied bool) {
		u.follow(use{at.module, e, secret.Part{Path: path, Reach: reach}, copied})
	}
	element := func(key string, index int, e expr.Expr) {
		if len(at.Path) == 0 {
			onto(e, nil, at.Reach.Into(key), at.copied)
		} else if secret.Picks(at.Path[0], key, index) {
			onto(e, at.Path[1:], at.Reach, at.copied)
		}
	}
	pick := func(collection, key expr.Expr) {
		step := anyElement
		if name := expr.LiteralText(key); name != "" {
			step = address.Step{Kind: address.Key, Name: name}
		}
		onto(collection, at.Path.Under(step), at.Reach, at.copied && (step.Named() || len(at.Path) > 0))
	}
	if at.Reach == secret.None || len(at.Path) > longestPath {
		return
	}
	switch e := expr.Unwrap(at.expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		if len(at.Path) == 0 && at.Reach.Takes(e.Val) {
			u.text.add(e.SrcRange)
		}
	case *expr.Ref:
		u.reference(e, at)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			element(expr.LiteralText(item.KeyExpr), -1, item.ValueExpr)
		}
	case *hclsyntax.TupleConsExpr:
		for i, item := range e.Exprs {
			element("", i, item)
		}
	case *expr.For:
		if len(at.Path) > 0 {
			at.Path = at.Path[1:].Under(anyElement)
		}
		element("", 0, e.ValExpr)
	case *expr.Select:
		onto(e.Source, at.Path.Under(address.FromTraversal(e.Traversal)...), at.Reach, at.copied)
	case *expr.Index:
		pick(e.Collection, e.Key)
	case *expr.Conditional:
		onto(e.TrueResult, at.Path, at.Reach, at.copied)
		onto(e.FalseResult, at.Path, at.Reach, at.copied)
	case *expr.Template:
		for _, part := range e.Parts {
			if expr.LiteralText(part) != "" || !readsDeclaredSecret(at.module, e) {
				onto(part, nil, at.Reach, false)
			}
		}
	case *expr.Call:
		args, path, reach, copied := e.Operands(), at.Path, at.Reach, at.copied
		switch flow := e.Traits.Flow; {
		case len(args) == 0 || flow == funcs.Measures || flow == funcs.ListsKeys || e.Function == "nonsensitive":
			return
		case flow == funcs.PicksByKey && len(args) > 1:
			pick(args[0], args[1])
			args = args[2:]
		case flow == funcs.Converts, flow == funcs.FirstValid, flow == funcs.FirstNonBlank, flow == funcs.Merges:
		case readsDeclaredSecret(at.module, e):
			return
		case e.Traits.Has(funcs.ReadsFile):
			args, path, reach, copied = args[1:], nil, secret.Everything, false
		case len(path) > 0:
			return
		default:
			copied = copied && len(args) == 1 // as in trimspace(x) or base64encode(x)
		}
		for _, arg := range args {
			onto(arg, path, reach, copied)
		}
	}
}

// readsDeclaredSecret picks an expression such as "${var.user}:${var.token}", whose other ingredients are only joined to a secret.
func readsDeclaredSecret(module *config.Module, e expr.Expr) bool {
	return slices.ContainsFunc(expr.OuterRefs(e), func(ref *expr.Ref) bool { return IsSecret(module.Decl(ref.Name)) })
}

func (u *Usage) reference(ref *expr.Ref, at use) {
	u.followed[ref], at.Path = true, at.Path.Under(address.FromTraversal(ref.Rest)...)
	if !at.copied && u.isReadElsewhere(at.module, ref) {
		return
	}
	if loop := ref.Loop; loop != nil && loop.Collection != nil && loop.Kind != expr.LoopCount && ref.Name != loop.KeyVar {
		if loop.Kind == expr.LoopDynamic && len(at.Path) > 0 {
			at.Path = at.Path[1:] // the iterator's value
		}
		at.expr, at.Path = loop.Collection, at.Path.Under(anyElement)
		u.follow(at)
		return
	}
	decl := at.module.Decl(ref.Name)
	key := visit{decl, "", at.Reach, at.copied}
	for _, step := range at.Path {
		key.path += "." + step.Name
	}
	if ref.Kind != expr.RefDeclared || decl == nil || decl.Kind == model.BlockResource || u.visited[key] {
		return
	}
	if u.visited[key] = true; decl.Repeat != nil && len(at.Path) > 0 {
		at.Path = at.Path[1:] // the instance's key
	}
	u.Parts[decl] = append(u.Parts[decl], at.Part)
	if decl.Expr != nil {
		u.follow(use{at.module, decl.Expr, at.Part, at.copied})
	}
	for _, tree := range u.calls[at.module] {
		if argument := tree.Call.Body.Argument(decl.Name); decl.Kind == model.BlockVariable && argument != nil {
			u.follow(use{tree.Parent.Module, argument.Expr, at.Part, at.copied})
		}
	}
}

// isReadElsewhere reports whether what a reference reads also goes where it is no secret. A comparison takes it nowhere.
func (u *Usage) isReadElsewhere(module *config.Module, ref *expr.Ref) bool {
	if u.reads[module] == nil {
		reads := map[readable][]*expr.Ref{}
		for _, decl := range module.Decls {
			for _, root := range decl.Expressions() {
				expr.Walk(root, func(e expr.Expr) bool {
					if other, ok := e.(*expr.Ref); ok {
						reads[readable{other.Name, other.Loop}] = append(reads[readable{other.Name, other.Loop}], other)
					}
					binary, isBinary := e.(*expr.Binary)
					return !isBinary || binary.Op != hclsyntax.OpEqual && binary.Op != hclsyntax.OpNotEqual
				})
			}
		}
		u.reads[module] = reads
	}
	return slices.ContainsFunc(u.reads[module][readable{ref.Name, ref.Loop}], func(other *expr.Ref) bool {
		return !u.followed[other] && (len(ref.Rest) == 0 || len(other.Rest) == 0 ||
			address.FromTraverser(ref.Rest[0]).Text() == address.FromTraverser(other.Rest[0]).Text())
	})
}
