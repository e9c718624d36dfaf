package link

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/model"
)

// Root is the environment that writes a state, as a reader of that state sees it. It never changes.
type Root struct {
	// OtherRoot is zero if none is known to write it.
	model.OtherRoot
	// Reason says why there is no Evaluation. IsElsewhere is set if no root of the repository can be the writer.
	Reason      string
	IsElsewhere bool

	Evaluation Evaluation
	// Outputs are those that the state holds once it is applied, so none is null. Their secrets are masked, but not sensitive.
	Outputs map[string]Output
	// MayHaveMore is set if some of its files could not be read.
	MayHaveMore bool
}

// Output is one output of a Root.
type Output struct {
	Value       cty.Value
	IsSensitive bool
	// Awaits names what its unknown parts wait for.
	Awaits string
}

// Evaluation is a Root's own, in which a trace goes on.
type Evaluation interface {
	// WhyOutput traces the part of the outputs at a path, which begins with a name. Its files have absolute names.
	// The answer is shared, and must not be changed.
	WhyOutput(ctx context.Context, path address.Path) (model.Provenance, error)
}

// Note says where the part of the outputs at a path comes from, or why it is unknown.
func (r *Root) Note(path address.Path) string {
	switch {
	case r.Evaluation == nil:
		return r.Reason
	case path.Whole() || r.Outputs[path[0].Text()].Awaits == "":
		return "from " + r.Name
	}
	return r.Outputs[path[0].Text()].Awaits + ", from " + r.Name
}

// Read is a data source's instance or a dependency, by its address, and the Root that it reads.
type Read struct {
	Address string
	*Root
}
