package app_test

import (
	"context"
	"io/fs"
	"slices"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

func TestHistoryLeadsToTheTraceOfItsCommit(t *testing.T) {
	files := func(size string) fs.FS {
		return drive.FS(map[string]string{"main.tf": "locals { size = " + size + " }\nresource \"terraform_data\" \"d\" { input = local.size }"})
	}
	revision := func(id, subject, size, edited string) engine.Revision {
		return engine.Revision{Commit: model.Commit{ID: id, Subject: subject}, Edited: []string{edited}, Files: func() fs.FS {
			if edited != "main.tf" {
				t.Errorf("%s is evaluated, though it differs in nothing that was read", subject)
			}
			return files(size)
		}}
	}
	revisions := []engine.Revision{
		revision("ccc", "Write a readme", "32", "main.tf"), revision("bbb", "Grow the disk", "32", "README"), revision("aaa", "Add a disk", "16", "main.tf"),
	}
	entry := drive.Entry(files("32"), ".")
	entry.Host.History = func(ctx context.Context, p *engine.Project, address string, found func(engine.HistoryEntry) error) error {
		return p.History(ctx, address, slices.Values(revisions), found)
	}
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}})
	d.Press("B").On("bbb", "Grow the disk", "16 → 32").Lack("readme")
	d.Press("j", "enter").See("at aaa", "size = 16").Lack("32")
	d.Press("enter").See("size = 16").Press("esc", "esc").On("aaa", "Add a disk")
}
