package report

import "github.com/tfpeel/tfpeel/engine"

// Export prints a plan for policy tools.
func (p *Printer) Export(plan *engine.Export) error { return p.document(plan) }
