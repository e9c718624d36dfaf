package engine

import (
	"github.com/tfpeel/tfpeel/engine/internal/query/findings"
	"github.com/tfpeel/tfpeel/model"
)

// Rules lists every kind of finding that Snapshot.Findings can give, in the
// order of the manual.
func Rules() []model.Rule { return findings.Catalogue() }
