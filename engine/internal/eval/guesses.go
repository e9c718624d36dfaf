package eval

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// Guesses are the inputs that a guest has typed, who must learn nothing of a secret by them.
type Guesses struct {
	// Variables are the root's, by name.
	Variables              []string
	Assumptions, Workspace bool
}

// Any reports whether a guest has typed anything.
func (g Guesses) Any() bool { return len(g.Variables) > 0 || g.Assumptions || g.Workspace }

// sitesIn lists where the guesses enter a declaration.
func (g Guesses) sitesIn(tree *config.Tree, decl *config.Decl) (sites []config.Site) {
	isAssumable := decl.IsResource() || decl.Kind == model.BlockModule && tree.Children[decl] == nil
	if g.Assumptions && isAssumable || g.sets(tree, decl) {
		sites = append(sites, config.Site{Tree: tree, Decl: decl})
	}
	isWorkspace := func(ref *expr.Ref) bool {
		return ref.Kind == expr.RefBuiltin && strings.HasSuffix(ref.Name, ".workspace")
	}
	for _, root := range wholeExpressions(decl) {
		if g.Workspace && slices.ContainsFunc(expr.OuterRefs(root), isWorkspace) {
			sites = append(sites, config.Site{Tree: tree, Expr: expr.Unwrap(root)})
		}
	}
	return sites
}

func (g Guesses) sets(tree *config.Tree, decl *config.Decl) bool {
	return tree.Parent == nil && decl != nil && decl.Kind == model.BlockVariable && slices.Contains(g.Variables, decl.Name)
}

// guessReach is where a guest's values could meet a secret. Secrets are unknown there, since otherwise a
// count or a validation such as var.password != var.user would tell the guest whether a guess was right.
type guessReach struct {
	// refs are the references in the expressions that may read a guest's value.
	refs map[config.Site]bool
	// calls are the function calls in those expressions.
	calls map[config.Site]bool
	// decls have such an expression, which may also read each.value or self.
	decls map[config.Site]bool
}

func (g Guesses) reachIn(c *config.Config) (reach guessReach) {
	if !g.Any() {
		return reach
	}
	var typed []config.Site
	for _, tree := range c.Trees {
		for _, decl := range tree.Decls {
			typed = append(typed, g.sitesIn(tree, decl)...)
		}
	}
	reach = guessReach{map[config.Site]bool{}, map[config.Site]bool{}, map[config.Site]bool{}}
	readers := c.ReadersOf(typed...)
	for _, tree := range c.Trees {
		for _, decl := range tree.Decls {
			for _, root := range wholeExpressions(decl) {
				if !readers.HasExpr(tree, root) {
					continue
				}
				reach.decls[config.Site{Tree: tree, Decl: decl}] = true
				for _, ref := range expr.OuterRefs(root) {
					reach.refs[config.Site{Tree: tree, Expr: ref}] = !g.sets(tree, tree.Target(ref)) // their own is no secret to them
				}
				expr.Walk(root, func(e expr.Expr) bool {
					if _, isCall := e.(*expr.Call); isCall {
						reach.calls[config.Site{Tree: tree, Expr: e}] = true
					}
					return true
				})
			}
		}
	}
	return reach
}

// wholeExpressions lists those of a declaration that are evaluated apart from each other.
func wholeExpressions(decl *config.Decl) []expr.Expr {
	roots := []expr.Expr{decl.Expr, decl.Repeat}
	if decl.Body != nil {
		roots = append(roots, expr.Children(decl.Body)...)
	}
	for _, condition := range decl.Conditions {
		roots = append(roots, condition.Test)
	}
	return slices.DeleteFunc(roots, func(root expr.Expr) bool { return root == nil })
}

func (m *Module) refMeetsGuess(ref *expr.Ref) bool {
	return m.Result.guessReach.refs[config.Site{Tree: m.Tree, Expr: ref}]
}

// MeetsGuess implements expr.Host.
func (m *Module) MeetsGuess(call *expr.Call) bool {
	return m.Result.guessReach.calls[config.Site{Tree: m.Tree, Expr: call}]
}

func (c *Cell) meetsGuess() bool {
	return c.Module.Result.guessReach.decls[config.Site{Tree: c.Module.Tree, Decl: c.Decl}]
}
