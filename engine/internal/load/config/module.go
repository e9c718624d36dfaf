// Package config reads a tree of modules into compiled declarations, and checks
// what can be checked without values: names, module arguments and cycles.
package config

import (
	"cmp"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/model"
)

// Module is the compiled content of one folder. It never changes, and is shared
// by all calls to it, from this root module and from others.
type Module struct {
	// Dir is relative to the root module.
	Dir string
	// Decls are ordered by kind, and then as written.
	Decls []*Decl
	// FirstOutput is the index at which the outputs begin.
	FirstOutput int
	// HasSyntaxError is set if a syntax error may have hidden some declarations.
	HasSyntaxError bool
	// UnparsedRanges are the stretches of files that did not parse.
	UnparsedRanges []hcl.Range
	// Providers maps each required provider's local name to its type.
	Providers map[string]string
	// UsesWorkspace is set if an expression reads the workspace's name.
	UsesWorkspace bool
	// Backend is the type of the backend block, "cloud" for a cloud block, or empty.
	Backend string
	// CloudWorkspace is the one workspace that a cloud block names.
	CloudWorkspace   string
	HasProviderBlock bool

	Moves    []Move
	Removals []Removal
	Imports  []*Import

	byKey map[string]*Decl
	// actions holds the address of each action block.
	actions []string
	// versions holds the constraint on each provider's version, by its type.
	versions map[string]string
	// namespaces and hosts hold the owner and the registry in each required provider's source, by its local name.
	namespaces, hosts map[string]string
	// aliases are those that a call must pass, and providerUses those that resources name, each once.
	aliases, providerUses []ProviderRef
	providerBlocks        []*Decl
	schemaDiags           []schemaDiag
	// versionNote is set if required_version rules out the release that tfpeel follows.
	versionNote *hcl.Diagnostic
	diags       hcl.Diagnostics

	kept sync.Map
}

// Kept gives what depends on a module and a key alone, and works it out once for all the roots that share the module.
func Kept[K comparable, V any](m *Module, key K, work func() V) V {
	once, ok := m.kept.Load(key)
	if !ok {
		once, _ = m.kept.LoadOrStore(key, sync.OnceValue(work))
	}
	return once.(func() V)() //nolint:forcetypeassert // each caller has a type of key of its own
}

// Decl finds a declaration by its key.
func (m *Module) Decl(key string) *Decl { return m.byKey[key] }

// Decl is a variable, local, output, resource, module call or provider block.
type Decl struct {
	Kind       model.BlockKind
	Type, Name string
	// Key is the address within the module: var.x, aws_instance.a, output.o.
	Key string
	// Index is the position in Module.Decls.
	Index int
	// Range is a block's header, or a local's name.
	Range hcl.Range
	// HasSyntaxError is set if a syntax error left nothing but the name.
	HasSyntaxError bool

	// Expr is the value of a local or output, or a variable's default.
	Expr                 expr.Expr
	Sensitive, Ephemeral bool
	// Deprecated is the author's message on a variable or output that should no longer be used.
	Deprecated string
	// Constraint is the type of a variable or output.
	Constraint Constraint
	// Default is Expr converted, for a variable that has one.
	Default      cty.Value
	DefaultTaint expr.Taint
	// HasPlainDefault is set if no name makes a secret of any part of Default.
	HasPlainDefault bool
	Nullable        bool

	Repetition model.Repetition
	// Repeat is the count, for_each or enabled argument, and Loop binds the first two.
	Repeat expr.Expr
	Loop   *expr.Loop
	// Body holds a resource's content or a call's inputs.
	Body *expr.Body

	// Provider is the provider's type. ProviderRef is the configuration that a resource uses, or that a provider block is.
	Provider    string
	ProviderRef ProviderRef
	Layout      expr.Layout
	// Rewrites are those of its type that bear on what it writes.
	Rewrites []schema.Rewrite
	// Remarks matter only to a resource that has instances, as do names that a bundled schema lacks.
	Remarks hcl.Diagnostics

	// Source is a call's, unless it is worked out from SourceExpr.
	Source      string
	SourceExpr  expr.Expr
	SourceRange hcl.Range
	// VersionExpr is nil for a call with no version. Tree.Version is its value.
	VersionExpr     expr.Expr
	PassedProviders []PassedProvider

	Conditions []*Condition
	Lifecycle  Lifecycle
	DependsOn  []*expr.Ref
	// Provisioners holds the type of each, as in local-exec.
	Provisioners []string

	// SureReads are the references to a call that are evaluated whatever the values are.
	SureReads []*expr.Ref
	// ReadsFile is set if an expression calls a function that reads a file.
	ReadsFile bool
	// errorsIfUsed are those of a provider block.
	errorsIfUsed hcl.Diagnostics
	// isConst is set for a variable that a source may be built from.
	isConst bool
	// needs are the references without which the declaration has no value.
	needs []*expr.Ref
	// orderOnlyRefs are those in its conditions: Terraform waits for them, but they give it no value.
	orderOnlyRefs []*expr.Ref
	// inputs are the references in each argument of a call.
	inputs map[string][]*expr.Ref
}

// IsResource reports whether the declaration is a resource of any mode.
func (d *Decl) IsResource() bool {
	return d.Kind == model.BlockResource || d.Kind == model.BlockData || d.Kind == model.BlockEphemeral
}

// Expressions lists the trees that give the declaration its value and instances.
func (d *Decl) Expressions() (roots []expr.Expr) {
	if d.Expr != nil {
		roots = append(roots, d.Expr)
	}
	if d.Repeat != nil {
		roots = append(roots, d.Repeat)
	}
	if d.Body != nil {
		roots = append(roots, d.Body)
	}
	return roots
}

// Constraint is a type argument.
type Constraint struct {
	Type     cty.Type
	Defaults *typeexpr.Defaults
	// Expr is as written, and nil if no type is.
	Expr expr.Expr
	Tree *TypeTree
}

// Tree is a module at one place among the calls.
type Tree struct {
	*Module
	Parent *Tree
	// Call is the declaration in Parent. Both are nil at the root.
	Call *Decl
	// Path is the address of the calls without keys, as in module.a.module.b.
	Path string
	// Source and Version are the call's, as they were worked out with every layer.
	Source, Version string
	// Children holds the calls that are loaded.
	Children map[*Decl]*Tree

	// manifestKey is as in the list of modules that init writes: a.b.
	manifestKey string
	// installDir is where Terraform would have a module that is read from a copy or from the cache.
	installDir string
	// firstNode is the graph's number for the first declaration.
	firstNode int
}

// PathModule gives path.module.
func (t *Tree) PathModule() string { return cmp.Or(t.installDir, t.Dir) }

// Config is a root module and everything that it calls.
type Config struct {
	Root  *Tree
	Diags hcl.Diagnostics
	Tofu  bool
	// HasSyntaxError is set if any file has a syntax error.
	HasSyntaxError bool
	UsesWorkspace  bool
	// HasComputedSource is set if a variable may decide which module a call loads.
	HasComputedSource bool

	// Modules lists each folder once.
	Modules []*Module
	// Trees lists each place in the tree of calls, after its parent.
	Trees []*Tree
	// Remotes lists the calls whose source is not a local folder.
	Remotes []*Remote
	// Checkouts has, for each call that leads into one, the checkout that is missing.
	Checkouts map[Site]model.Checkout

	// locked holds the lock file's version of each provider, by its type.
	locked        map[string]string
	graph         *graph
	usedProviders map[*Decl]bool
}
