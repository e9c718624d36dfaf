package app

import (
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/disks"
	"github.com/tfpeel/tfpeel/ui/internal/views/expand"
	"github.com/tfpeel/tfpeel/ui/internal/views/findings"
	"github.com/tfpeel/tfpeel/ui/internal/views/instances"
	"github.com/tfpeel/tfpeel/ui/internal/views/layers"
	"github.com/tfpeel/tfpeel/ui/internal/views/matrix"
	"github.com/tfpeel/tfpeel/ui/internal/views/templates"
)

// tab is a numbered view.
type tab struct {
	key, title string
	name       view.Name
	view       view.Tab
}

// newTabs registers the numbered views, in order. It must match view.Tabs. Each module gets fresh ones.
func newTabs(shell view.Shell, access host.Access) []tab {
	return []tab{
		{"1", "Instances", view.Instances, instances.New(shell)},
		{"2", "Layers", view.Layers, layers.New(shell, access.FS)},
		{"3", "Expand", view.Expand, expand.New(shell)},
		{"4", "Disks", view.Disks, disks.New(shell)},
		{"5", "Templates", view.Templates, templates.New(shell)},
		{"6", "Findings", view.Findings, findings.New(shell)},
		{"7", "Matrix", view.Matrix, matrix.New(shell)},
	}
}
