// Package identity tells unknowns apart. Two are the same if they wait for the
// same attributes, and work them into the same text in the same way. The locals,
// variables and outputs that a value only passes through do not count.
package identity

import (
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// identified is the type of an unknown that has its identity. model.Value compares it by that.
var identified = cty.Capsule("dynamic", reflect.TypeFor[model.Pending]())

// Unknown is what can be said of an unknown value.
type Unknown struct {
	// Parts has known text at each even index, and the name of a hole at each odd one.
	// The text may hold secrets.
	Parts []string
	Waits []trace.Source
	// Opaque is set if an operation on the way may drop an operand, as a condition does.
	Opaque bool
}

// longestText bounds an Unknown's text, which could double at each local.
const longestText = 1 << 16

func known(text string) Unknown { return Unknown{Parts: []string{text}} }

// add puts another text after u's.
func (u *Unknown) add(next Unknown) {
	u.Parts[len(u.Parts)-1] += next.Parts[0]
	u.Parts, u.Opaque = append(u.Parts, next.Parts[1:]...), u.Opaque || next.Opaque
	if len(u.Waits) == 0 {
		u.Waits = slices.Clip(next.Waits)
		return
	}
	const compared = 16 // enough to keep a doubled value from doubling its list
	for _, wait := range next.Waits {
		if !slices.ContainsFunc(u.Waits[max(len(u.Waits)-compared, 0):], func(s trace.Source) bool { return s.Name == wait.Name }) {
			u.Waits = append(u.Waits, wait)
		}
	}
}

func (u *Unknown) addText(text string) { u.Parts[len(u.Parts)-1] += text }

// Digest is the same for the same unknown.
func (u Unknown) Digest() string {
	sum := sha256.Sum256([]byte(strings.Join(u.Parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// sealed makes one hole of all of u.
func (u Unknown) sealed() Unknown { return Unknown{[]string{"", u.Digest(), ""}, u.Waits, true} }

// Namer gives identities. It keeps those that it has worked out.
type Namer struct {
	// Holds, if set, picks the arguments that keep an earlier value, so that their readers wait for nothing.
	Holds func(*eval.Instance, address.Path) bool

	q *query.Query
	// hole names an attribute that is waited for.
	hole     func(trace.Source) string
	made     map[trace.Node]Unknown
	byDigest map[string]Unknown
}

// New gives a Namer. A nil hole names an attribute by its address.
func New(q *query.Query, hole func(trace.Source) string) *Namer {
	if hole == nil {
		hole = func(s trace.Source) string { return s.Name }
	}
	return &Namer{q: q, hole: hole, made: map[trace.Node]Unknown{}, byDigest: map[string]Unknown{}}
}

// Value gives a target's value with an identity in each unknown, and text that says what it waits for.
func (n *Namer) Value(target query.Target) cty.Value {
	ask := n.q.TraceFunc(target)
	return identify(target.Value, target.Path, func(path address.Path) *model.Pending {
		return &model.Pending{Identity: n.leaf(path, ask).Digest(), Text: why.Awaited(n.q, path, ask)}
	})
}

// Compared is Value without the text, for Unknown to look into.
func (n *Namer) Compared(target query.Target) cty.Value {
	ask := n.q.TraceFunc(target)
	return identify(target.Value, target.Path, func(path address.Path) *model.Pending {
		unknown := n.leaf(path, ask)
		digest := unknown.Digest()
		key := digest
		for _, wait := range unknown.Waits { // two instances may have one name, as two equal data sources do
			key += wait.Name
		}
		n.byDigest[key] = unknown
		return &model.Pending{Identity: digest, Text: key}
	})
}

// Unknown describes an unmarked leaf of what Compared gave. It gives false for one that is known.
func (n *Namer) Unknown(leaf cty.Value) (Unknown, bool) {
	if leaf.Type() != identified {
		return Unknown{}, false
	}
	pending, _ := leaf.EncapsulatedValue().(*model.Pending) // the type says so
	return n.byDigest[pending.Text], true
}

func identify(v cty.Value, path address.Path, pending func(address.Path) *model.Pending) cty.Value {
	plain, marks := v.Unmark()
	switch {
	case plain.IsWhollyKnown():
		return v
	case !plain.IsKnown():
		return cty.CapsuleVal(identified, pending(path)).WithMarks(marks)
	}
	var list []cty.Value
	named := map[string]cty.Value{}
	for step, part := range address.Elements(plain) {
		list = append(list, identify(part, path.Then(step), pending))
		named[step.Name] = list[len(list)-1]
	}
	if ty := plain.Type(); ctyval.IsMap(ty) {
		return cty.ObjectVal(named).WithMarks(marks)
	}
	return cty.TupleVal(list).WithMarks(marks)
}

// leaf follows an unknown back to the attribute that it is, or to the expression that made it.
func (n *Namer) leaf(path address.Path, ask query.TraceFunc) (unknown Unknown) {
	var last trace.Visit
	var passed []trace.Visit
	// A data source that tfpeel computes is named by its formula, but a plan may still put off reading it.
	var deferrable []trace.Source
	defer func() {
		for _, read := range deferrable {
			if !slices.ContainsFunc(unknown.Waits, func(wait trace.Source) bool { return wait.Instance == read.Instance }) {
				unknown.Waits = append(slices.Clip(unknown.Waits), read)
			}
		}
		if slices.ContainsFunc(passed, func(v trace.Visit) bool { return n.Holds(v.Instance, v.Path) }) {
			unknown.Waits = nil
		}
	}()
	trail := ask(path, trace.Query{Observe: func(v trace.Visit) bool {
		if v.Copied {
			last = v
		}
		if v.Copied && v.Instance != nil && n.Holds != nil {
			if passed = append(passed, v); v.Instance.Cell.ReadAtApply() && !isWritten(v) {
				name := v.Instance.Address + v.Path.String()
				deferrable = append(deferrable, trace.Source{Name: name, Hole: trace.Computed, Instance: v.Instance, Path: v.Path})
			}
		}
		return v.Copied
	}})
	switch e := last.Node.Expr.(type) {
	case nil, *expr.Ref, *link.Link:
	case *link.Term:
		if e.From != nil && e.Change == link.Encoded { // the walk stopped short of what it waits for
			return n.Of(n.q.Trace.Constant(e.From))
		}
	case *expr.Body:
		if !last.Path.Whole() && e.Group(last.Path[0].Text()) != nil {
			return n.group(last.Node, e.Group(last.Path[0].Text()), nil).sealed()
		}
	default:
		made := n.makes(last.Node)
		if last.Path.Whole() {
			return made
		}
		part := known(last.Path.String())
		part.add(made)
		return part.sealed()
	}
	var holes []string
	for _, source := range trail.Origins {
		holes = append(holes, n.hole(source))
	}
	if len(holes) == 0 && last.Cell != nil { // a block that cannot be expanded yet
		part := known(last.Cell.Address() + last.Path.String())
		if last.Cell.Repeat != nil {
			part.add(n.Block(last.Cell.Module, last.Cell.Decl))
		}
		return part.sealed()
	}
	return Unknown{Parts: []string{"", strings.Join(holes, ","), ""}, Waits: trail.Origins}
}

func isWritten(v trace.Visit) bool {
	_, found := address.Follow(v.Instance.Written, v.Path[:min(len(v.Path.Parts()), 1)])
	return found
}

func (n *Namer) makes(node trace.Node) Unknown {
	made, ok := n.made[node]
	if !ok {
		made, ok = n.text(node)
		length := len(made.Parts)
		for _, part := range made.Parts {
			length += len(part)
		}
		switch {
		case !ok:
			made = n.spell(node, nil).sealed()
		case length > longestText:
			made = made.sealed()
		}
		n.made[node] = made
	}
	return made
}
