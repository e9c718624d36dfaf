// Package compare pairs the instances of two evaluations, and aligns the parts of their values.
// It says what differs. What Terraform would do about that is for package review to say.
package compare

import (
	"cmp"
	"context"
	"iter"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/identity"
	"github.com/tfpeel/tfpeel/model"
)

// Side is one half of a comparison. Its Query is nil if the configuration is absent there.
type Side struct {
	*query.Query
	Namer *identity.Namer
	// Managed lists the managed instances in the order of the tree.
	Managed []*eval.Instance
	// Unexpanded holds the blocks whose instances are not known, and a nil for each module with a syntax error, by address.
	Unexpanded map[string]*eval.Cell
	Calls      map[string]*eval.Cell

	root   *eval.Module
	values map[*eval.Instance]cty.Value
}

func newSide(q *query.Query) *Side {
	s := &Side{Query: q, Unexpanded: map[string]*eval.Cell{}, Calls: map[string]*eval.Cell{}}
	if q != nil {
		s.root = q.Result.Root
		s.collect(s.root)
	}
	return s
}

func (s *Side) collect(module *eval.Module) {
	// A file that Terragrunt generates from something unknown passes for a syntax error in its module alone. It hides no written block.
	if module.HasSyntaxError && module.Result.Config.HasSyntaxError {
		s.Unexpanded[module.Address] = nil
	}
	for i := range module.Cells {
		cell := &module.Cells[i]
		isCall := cell.Kind == model.BlockModule
		if isCall {
			s.Calls[cell.Address()] = cell
		}
		lacksModule := isCall && module.Children[cell.Decl] == nil && len(cell.Instances) > 0
		switch {
		case !isCall && cell.Kind != model.BlockResource:
		case cell.State != model.Evaluated || lacksModule:
			s.Unexpanded[cell.Address()] = cell
		case isCall:
			for _, instance := range cell.Instances {
				s.collect(instance.Child)
			}
		default:
			s.Managed = append(s.Managed, cell.Instances...)
		}
	}
}

func (s *Side) do(ctx context.Context, work func() error) (err error) {
	if s.Query == nil {
		return work()
	}
	failure := s.Run.Do(ctx, func() { err = work() })
	return cmp.Or(failure, err)
}

// MayHave reports whether an instance that the side does not list may be in a part of it that is not known.
func (s *Side) MayHave(address string) bool { return isUnderAny(address, s.Unexpanded) }

// isUnderAny reports whether a key of outer is the address or holds it. The key "" is the root module.
func isUnderAny[T any](address string, outer map[string]T) bool {
	for candidate := range outerAddresses(address) {
		if _, found := outer[candidate]; found {
			return true
		}
	}
	return false
}

// outerAddresses gives each address that one is at or under, the empty one included.
func outerAddresses(address string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := 0; end <= len(address); end++ {
			if (end == 0 || end == len(address) || address[end] == '.' || address[end] == '[') && !yield(address[:end]) {
				return
			}
		}
	}
}

// Value gives what is written for an instance, with an identity in each unknown. It is for comparing, not for showing.
func (s *Side) Value(instance *eval.Instance) cty.Value {
	value, ok := s.values[instance]
	if !ok {
		if value = s.Namer.Compared(query.Whole(instance)); s.Show.Sealed() {
			value = withSecretsAlike(value)
		}
		s.values[instance] = value
	}
	return value
}

// withSecretsAlike gives every secret the same content, so that no answer tells a guest whether a guess was right.
func withSecretsAlike(v cty.Value) cty.Value {
	if v.IsMarked() {
		return cty.StringVal("secret").WithSameMarks(v)
	}
	if !v.ContainsMarked() {
		return v
	}
	list, named := []cty.Value{}, map[string]cty.Value{}
	for step, part := range address.Elements(v) {
		part = withSecretsAlike(part)
		list, named[step.Name] = append(list, part), part
	}
	if ctyval.IsMap(v.Type()) {
		return cty.ObjectVal(named)
	}
	return cty.TupleVal(list)
}

// Source gives a call's source and version, and nothing for any other block.
func (s *Side) Source(cell *eval.Cell) (text string) {
	if cell.Kind != model.BlockModule {
		return ""
	}
	if cell.VersionExpr != nil {
		text = Fingerprint(s.Trace.Value(s.Trace.In(cell.Module, cell.VersionExpr)))
	}
	return text + string(cell.SourceRange.SliceBytes(s.Show.Unmasked(cell.SourceRange.Filename)))
}

// Fingerprint is the same for equal values. It holds their secrets.
func Fingerprint(v cty.Value) string { return model.Reveal(v).Fingerprint() }
