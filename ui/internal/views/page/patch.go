package page

import (
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Patch shows an edit that is yet to be written, and what it does.
type Patch struct {
	view.Base
	patch present.Patch
	write func()
	lines draw.Block
	list  widget.List
}

// NewPatch returns the page for a patch. Where it cannot be written, write is nil.
func NewPatch(shell view.Shell, patch present.Patch, write func()) *Patch {
	// The line that starts each file's part says no more than the two after it.
	page := &Patch{Base: view.Base{Shell: shell}, patch: patch, write: write}
	for _, line := range append(patch.Lines(), patch.Consequences()...) {
		if !strings.HasPrefix(line.String(), "diff --git ") {
			page.lines = append(page.lines, line)
		}
	}
	return page
}

// Here implements [view.View].
func (p *Patch) Here() view.Spot {
	return view.Spot{Answer: func() string { return p.patch.Text }}
}

// Bindings implements [view.View].
func (p *Patch) Bindings() []view.Binding {
	write := view.Key("write the patch, after asking", p.write, "enter", "W").Hinted("write").When(p.write != nil)
	return append([]view.Binding{write}, p.list.Bindings(len(p.lines), nil)...)
}

// Draw implements [view.View].
func (p *Patch) Draw(size draw.Size) draw.Block {
	body := func(size draw.Size) draw.Block {
		return p.list.Draw(size, len(p.lines), true, func(n int) draw.Line { return p.lines[n] })
	}
	title := draw.Text(draw.Plain, "Patch for "+strings.Join(p.patch.Names(), ", "))
	return draw.Stack(size, draw.Pane{Title: title, Note: draw.Text(draw.Dim, "not written"), Focused: true, Body: body})
}
