package app

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

func (a selectionActions) showHistory() {
	switch search, project, address := a.access.History, a.session.Project, a.nav.here().Address; {
	case search == nil:
		a.Say("There is no git history to search here.")
	case address == "":
		a.Say("Select a value first.")
	default:
		a.Open(page.NewHistory(a.shell, address, func(ctx context.Context, found func(engine.HistoryEntry) error) error {
			return search(ctx, project, address, found)
		}))
	}
}
