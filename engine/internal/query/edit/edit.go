// Package edit turns the trace of a value into edits that may give it another. It only
// proposes: the caller evaluates each candidate, so a wrong one costs only time.
package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Assignment is a value that is wanted at an address.
type Assignment struct {
	Address string
	Value   cty.Value
}

// Refusal says why nothing is edited.
type Refusal struct {
	Reason string
	// CanAssume is set if no file could give the value, as for an unknown or what is read from a state.
	CanAssume bool
}

func (r *Refusal) Error() string { return r.Reason }

// Refusef words a Refusal.
func Refusef(format string, args ...any) *Refusal {
	return &Refusal{Reason: fmt.Sprintf(format, args...)}
}

// Environment is what a proposal must know of the one that it is for.
type Environment struct {
	// Names are its own and its workspace's, by which a map may select an entry.
	Names []string
	// IsPipeline picks, by name, the files that say what CI passes.
	IsPipeline func(file string) bool
}

// Proposal is the ways to carry out an assignment.
type Proposal struct {
	// Missing is set, and nothing else, if the address names nothing.
	Missing *query.NotFound
	// IsDone is set if it has the value already.
	IsDone bool
	// Parts, if set, are smaller assignments that come to the same.
	Parts []Assignment
	// Candidates has the best first. If it is empty, Refusal says why.
	Candidates []Candidate
	Refusal    *Refusal
	// Origin is where the value is written now, and IsInLayer is set if that is a layer above the defaults.
	Origin    model.Place
	IsInLayer bool
	// Variable is the root variable, or the part of one, that the value is a copy of.
	Variable string

	// The value is wanted at path in what the address holder names.
	holder string
	path   address.Path
	want   cty.Value
	// hasOptional is set if it passes through a type that adds attributes.
	hasOptional bool
}

// Candidate is a new content for one file.
type Candidate struct {
	File    string
	Content []byte
	// Note says what the user would not expect of it.
	Note string
	// IsSelected is set if it edits an entry that is this environment's, in a file that others may read.
	IsSelected bool

	// variable, if set, must come to whole, which shows that the rest of it is kept.
	variable string
	whole    cty.Value
}

// Check says why an evaluation with a candidate's content is not what was asked for. It gives nil if it is.
func (p *Proposal) Check(q *query.Query, c Candidate) *Refusal {
	target, missing := query.Locate(q.Result, p.holder, q.Show.Policy)
	if missing != nil || target.Value.Type() == cty.NilType {
		return Refusef("it also decides a key, so an edit of %s leaves nothing at that address", p.Origin)
	}
	target = target.AsWritten()
	got, _ := target.Value.UnmarkDeep()
	if part, ok := address.Follow(target.Value, p.path); ok && part.ContainsMarked() {
		return Refusef("it would be a secret, and tfpeel writes none")
	}
	isKept := true
	if c.variable != "" {
		whole, _ := q.Result.Root.Cell(c.variable).Value.UnmarkDeep()
		isKept = matches(whole, c.whole, true)
	}
	if !isKept || !holds(got, p.path, p.want, p.hasOptional) {
		return Refusef("an edit of %s does not give it that value, since it is changed on its way from %s", c.File, cmp.Or(p.Origin.String(), "there"))
	}
	return nil
}

// locate takes the address of a key or a last element that is yet to be added too, and gives that step.
func locate(q *query.Query, text string) (_ query.Target, added address.Path, _ *query.NotFound) {
	target, missing := query.Locate(q.Result, text, q.Show.Policy)
	path, err := address.Parse(text)
	if missing == nil || err != nil || len(path) < 3 {
		return target, nil, missing
	}
	holder, still := query.Locate(q.Result, path[:len(path)-1].Address(), q.Show.Policy)
	if still != nil || holder.Value.Type() == cty.NilType || holder.Instance != nil && len(holder.Path) == 0 {
		return target, nil, missing
	}
	whole, _ := holder.Value.UnmarkDeep()
	if _, fits := withPart(whole, path[len(path)-1:], cty.True); !fits {
		return target, nil, missing
	}
	return holder, path[len(path)-1:], nil
}

// Propose follows a value to the one origin that reaches it unchanged, and lists the edits that may replace it.
func Propose(q *query.Query, wanted Assignment, e Environment) *Proposal {
	target, added, missing := locate(q, wanted.Address)
	target = target.AsWritten()
	p := &proposer{Query: q, Environment: e, Proposal: &Proposal{Missing: missing, want: wanted.Value}}
	switch {
	case missing != nil:
		return p.Proposal
	case target.Value.Type() == cty.NilType || target.Instance != nil && len(target.Path) == 0:
		return &Proposal{Refusal: Refusef("it is a block: name one of its attributes")}
	case target.Value.IsMarked() || added == nil && target.Value.ContainsMarked():
		return &Proposal{Refusal: &Refusal{Reason: "it is or holds a secret, and tfpeel writes none", CanAssume: target.Instance != nil}}
	}
	inSet := slices.IndexFunc(target.Path, func(step address.Step) bool { return step.Kind == address.Member })
	if inSet < 0 {
		inSet = len(target.Path)
	}
	p.holder, p.path = target.Base()+target.Path[:inSet].String(), target.Path[inSet:].Then(added...)
	if added == nil {
		parts := differences(wanted.Address, target.Value, wanted.Value)
		if p.IsDone = len(parts) == 0; p.IsDone {
			return p.Proposal
		} else if parts[0].Address != wanted.Address && len(p.path) == 0 {
			p.Parts = parts
		}
	}
	w := p.walk(q.TraceFunc(target), target.Path, target.Value, added)
	for _, visit := range w.copies {
		if cell := visit.Cell; cell != nil && cell.Kind == model.BlockVariable {
			p.hasOptional = p.hasOptional || !cell.Constraint.Type.Equals(cell.Constraint.Type.WithoutOptionalAttributesDeep())
		}
		if isRootVariable(visit.Cell) && !slices.ContainsFunc(visit.Path, func(s address.Step) bool { return s.Kind == address.Member || s.Kind == address.KeyOf }) {
			p.Variable = visit.Cell.Key + visit.Path.Then(added...).String()
		}
	}
	if isRootVariable(target.Cell) && target.Cell.Origin == eval.NotSet && len(target.Path) == 0 {
		p.inVariable(target.Cell, nil, wanted.Value)
		p.Refusal = Refusef("nothing sets it, and this environment has no tfvars file to set it in")
	} else if p.Refusal = p.refusal(w, target.Value, added != nil); p.Refusal != nil {
		p.Refusal.CanAssume = p.Refusal.CanAssume || target.Unwritten
	} else {
		p.fromOrigin(w, wanted.Value)
	}
	return p.Proposal
}

func isRootVariable(cell *eval.Cell) bool {
	return cell != nil && cell.Kind == model.BlockVariable && cell.Module.Instance == nil
}

type proposer struct {
	*query.Query
	Environment
	*Proposal
	// walks counts the traces so far, which bounds the search for overrides.
	walks int
}

// A walk is the trace of a value, or of the collection that a part is to be added to.
type walk struct {
	*trace.Trail
	// copies are the places that hand the value on unchanged, the nearest first.
	copies []trace.Visit
	// variables are the root variables that it is made from.
	variables []string
	added     address.Path
}

func (p *proposer) walk(ask query.TraceFunc, path address.Path, part cty.Value, added address.Path) walk {
	w := walk{added: added}
	if p.walks++; !address.IsLeaf(part) {
		path = path.Then(address.Step{Kind: address.Shape})
	}
	w.Trail = ask(path, trace.Query{SelectedBy: true, Observe: func(visit trace.Visit) bool {
		if visit.Role == trace.InValue && visit.Copied {
			w.copies = append(w.copies, visit)
		}
		if visit.Role == trace.InValue && isRootVariable(visit.Cell) && !slices.Contains(w.variables, visit.Cell.Key) {
			w.variables = append(w.variables, visit.Cell.Key)
		}
		return true
	}})
	return w
}

// isSelected reports whether the value is in an entry that the environment picks, as in sizes[var.env].
func (p *proposer) isSelected(w walk) bool {
	names := slices.Clone(p.Names)
	for _, by := range w.SelectedBy {
		if value, _ := by.Value.Unmark(); (by.Kind == model.FromWorkspace || by.Layer > 0) && value.Type() == cty.String && ctyval.IsScalar(value) {
			names = append(names, expr.Text(value))
		}
	}
	return slices.ContainsFunc(w.copies, func(visit trace.Visit) bool {
		return slices.ContainsFunc(visit.Path, func(step address.Step) bool { return step.Named() && slices.Contains(names, step.Name) })
	})
}

// outside names an origin that no edit of the configuration changes. It gives nothing for any other.
func (p *proposer) outside(origin trace.Source) string {
	place, layer := syntax.PlaceOf(origin.Range).String(), model.LayerDefaults
	if origin.Layer > 0 {
		layer = p.Result.Stack[origin.Layer].Kind
	}
	switch {
	case layer == model.LayerCI || origin.Layer > 0 && place != "" && p.IsPipeline(origin.Range.Filename):
		return "what a pipeline passes at " + place
	case origin.Kind == model.FromRoot:
		return "another root's output, which is read at " + place + "; set it in that root"
	case origin.Kind != model.FromFile && origin.Kind != model.FromDefault || place == "":
		return fmt.Sprintf("%s (%s), not from a file of the configuration", cmp.Or(origin.Name, place), origin.Kind)
	case layer == model.LayerDeclared && origin.Range.Filename == p.Result.Stack[origin.Layer].Name:
		return place + ", which Terraform does not read"
	}
	return ""
}

// refusal gives nil if the value has one origin, which is written in a file and reaches it unchanged.
func (p *proposer) refusal(w walk, value cty.Value, isAdded bool) *Refusal {
	const mostNamed = 6
	var places []string
	canAssume := false
	for _, origin := range w.Origins {
		if place := cmp.Or(origin.Name, syntax.PlaceOf(origin.Range).String()); !slices.Contains(places, place) {
			places = append(places, place)
		}
		canAssume = canAssume || !slices.Contains([]model.OriginKind{model.FromFile, model.FromDefault, model.FromFlag, model.FromEnv, model.FromWorkspace}, origin.Kind)
	}
	from := ""
	if len(places) > 0 {
		from = " from " + model.Some(places, mostNamed)
	}
	if len(w.variables) > 0 {
		from += "; set " + model.Some(w.variables, mostNamed) + " instead"
	}
	if len(w.Origins) == 1 && p.outside(w.Origins[0]) != "" && (value.IsKnown() || w.Origins[0].Layer > 0) {
		return &Refusal{"it comes from " + p.outside(w.Origins[0]), canAssume}
	}
	switch {
	case !value.IsKnown():
		return &Refusal{"it is not known offline" + strings.Replace(from, " from ", ", and waits for ", 1), true}
	case isAdded && len(w.Origins) > 1: // any map of a merge can take the key
		return nil
	case len(w.Origins) != 1 || w.Origins[0].Value.Type() == cty.NilType:
		return &Refusal{"it is computed" + from, canAssume}
	}
	origin := w.Origins[0]
	written, _ := origin.Value.UnmarkDeep()
	switch {
	case origin.Secret || origin.Value.IsMarked():
		return Refusef("it comes from a secret, and tfpeel writes none")
	case !isAdded && !matches(value, written, true) && (address.IsLeaf(value) || len(w.copies) == 0 || address.IsLeaf(written)):
		return Refusef("it is computed%s", from)
	}
	return nil
}
