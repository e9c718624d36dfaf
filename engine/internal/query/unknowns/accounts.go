package unknowns

import (
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// accounts holds the types of data source, such as aws_caller_identity, that stand in several
// blocks which all ask one provider block the same. One assumption then answers them all.
type accounts map[string]bool

func findAccounts(q *query.Query) accounts {
	first, shared, differ := map[string]*eval.Instance{}, accounts{}, map[string]bool{}
	q.EachCell(func(cell *eval.Cell) {
		if len(cell.Instances) == 0 || !cell.IsResource() {
			return
		}
		instance := cell.Instances[0]
		if first[cell.Type] == nil {
			first[cell.Type] = instance
		}
		other := first[cell.Type]
		differ[cell.Type] = differ[cell.Type] || !instance.IsAboutCaller() || !instance.SharesProvider(other)
		shared[cell.Type] = !differ[cell.Type] && (shared[cell.Type] || callOf(cell) != callOf(other.Cell))
	})
	return shared
}

// address is commonAddress, but for a data source that is asked for once.
func (a accounts) address(hole trace.Source) string {
	if hole.Instance == nil || !a[hole.Instance.Cell.Type] {
		return commonAddress(hole)
	}
	path, _ := attributeOf(hole)
	return "data." + hole.Instance.Cell.Type + ".*" + path.String()
}
