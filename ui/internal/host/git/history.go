package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
)

// History is Project.History over the first parents of HEAD. One git lists the commits, and one reads their files.
func (r Repository) History(ctx context.Context, project *engine.Project, address string, found func(engine.HistoryEntry) error) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	head := r.commit(ctx, "HEAD")
	if head == "" {
		return errors.New("the repository has no commit yet")
	}
	sides, err := r.Sides(ctx, head, nil)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(sides.Close(), err) }()
	var logErr error
	commits := func(yield func(engine.Revision) bool) { logErr = r.log(ctx, head, sides.revision, yield) }
	err = project.History(ctx, address, commits, func(entry engine.HistoryEntry) error {
		for _, store := range sides.revision.stores { // a file that git could not give must not pass for a change
			logErr = cmp.Or(logErr, store.firstFailure())
		}
		if logErr != nil {
			return logErr
		}
		return found(entry)
	})
	return cmp.Or(err, logErr)
}

// log yields each commit. It starts with files as the first has them, and undoes one commit after another in them.
func (r Repository) log(ctx context.Context, head string, files *revision, yield func(engine.Revision) bool) error {
	cmd := r.command(ctx, "log", "--first-parent", "--diff-merges=first-parent", "--raw", "-t", "-z", "--no-renames", "--no-abbrev", "--no-color",
		"--no-show-signature", "--ignore-submodules=none", "--encoding=UTF-8", "--format=%H%x09%cs%x09%P%x09%s", head, "--")
	var complaint strings.Builder
	cmd.Stderr = &complaint
	pipe, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		return err
	}
	out, next := bufio.NewReader(pipe), engine.Revision{}
	for {
		record, err := out.ReadString(0)
		if err != nil {
			break // Wait says why
		}
		record = strings.Trim(record, "\n\x00")
		if facts, isFile := strings.CutPrefix(record, ":"); isFile {
			if name, err := out.ReadString(0); err == nil && fs.ValidPath(name[:len(name)-1]) {
				files.undo(ctx, r, name[:len(name)-1], strings.Fields(facts), &next)
			}
		} else if fields := strings.SplitN(record, "\t", 4); len(fields) == 4 {
			next.Commit, next.Files = model.Commit{ID: fields[0], Date: fields[1], Subject: fields[3]}, files.frozen
			if fields[2] == "" { // git hides the parents that a shallow clone lacks, but the commit still names them
				header, _, _ := strings.Cut(r.ask(ctx, "cat-file", "commit", next.ID), "\n\n")
				next.IsCutOff = strings.Contains(header, "\nparent ")
			}
			if !yield(next) {
				_, _ = cmd.Process.Kill(), cmd.Wait() // the rest is not wanted
				return nil
			}
			next = engine.Revision{}
		}
	}
	if err := cmd.Wait(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("git log: %s", cmp.Or(strings.TrimSpace(complaint.String()), err.Error())))
	}
	return nil
}

// undo gives a file what it had before a commit, and notes that in the parent. The facts are
// those of git's raw format: the old and the new mode, and then the old and the new hash.
func (v *revision) undo(ctx context.Context, r Repository, name string, facts []string, parent *engine.Revision) {
	const none, folder, submodule = "000000", "040000", "160000"
	oldMode, newMode, full := facts[0], facts[1], path.Join(fspath.InVolume(r.Top), name)
	switch {
	case oldMode == folder && newMode == folder:
		return
	case strings.HasPrefix(oldMode, "100") && strings.HasPrefix(newMode, "100"):
		parent.Edited = append(parent.Edited, full)
	default:
		parent.AddedOrRemoved = append(parent.AddedOrRemoved, full)
	}
	if newMode == submodule {
		maps.DeleteFunc(v.entries, func(other string, _ *entry) bool { return within(full, path.Dir(other)) })
		maps.DeleteFunc(v.children, func(dir string, _ []*entry) bool { return within(full, dir) })
	}
	// A file that takes a folder's place is two records, in either order.
	if now := v.entries[full]; oldMode == none && now != nil && now.mode.Type() != modes[newMode] {
		return
	}
	dir := path.Dir(full)
	delete(v.entries, full)
	v.children[dir] = slices.DeleteFunc(slices.Clone(v.children[dir]), func(e *entry) bool { return e.path == full })
	if oldMode == none {
		return
	}
	old := &entry{path: full, hash: facts[2], mode: modes[oldMode] | 0o444, size: sizeUnknown, store: v.stores[0]}
	v.entries[full], v.children[dir] = old, append(v.children[dir], old)
	if oldMode == submodule {
		v.addSubmodule(ctx, Repository{filepath.Join(r.Top, name)}, old)
	}
}

// frozen gives the files as they are now, whatever is undone later.
func (v *revision) frozen() fs.FS {
	return &view{files: committed{&revision{head: v.head, entries: maps.Clone(v.entries), children: maps.Clone(v.children), notIgnored: maps.Clone(v.notIgnored)}}}
}

// committed reads each file as git stores it, so that the revisions of a history share one copy of it.
type committed struct{ *revision }

func (c committed) ReadFile(name string) ([]byte, error) {
	if e := c.entries[name]; e != nil {
		return e.store.read(e.hash)
	}
	return c.revision.ReadFile(name)
}
