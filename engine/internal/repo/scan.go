package repo

import (
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/load/ci"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/project"
)

// searchNotes is what a review gives to the searches of one side, and learns from them.
type searchNotes struct {
	// folders are searched before any limit is met.
	folders []string
	skipped []discover.Skipped
}

// scan reads a repository once for all of its folders, and again for one that such a search does not come to.
func (r *Repository) scan(dir, top string) (scan *project.Scan, err error) {
	wanted := []string{dir, top}
	if r.notes != nil {
		wanted = append(wanted, r.notes.folders...)
	}
	if r.edits == nil {
		scan, err = r.cache.Scans.Get(top, nil, func() (*project.Scan, error) { return r.newScan(top, top) })
	}
	isMissed := func(folder string) bool {
		return scan == nil || !scan.Tree.Searched(folder) && r.cache.Holds(folder, ".")
	}
	if err == nil && slices.ContainsFunc(wanted, isMissed) {
		scan, err = r.newScan(top, wanted...)
	}
	if err == nil && r.notes != nil {
		r.notes.skipped = append(r.notes.skipped, scan.Tree.Skipped...)
	}
	return scan, err
}

// newScan goes round the Store, which would keep every file in memory.
func (r *Repository) newScan(top string, folders ...string) (*project.Scan, error) {
	scan := &project.Scan{Units: map[string]string{}}
	var readers errgroup.Group
	readers.Go(func() (err error) {
		defer bug.Catch(&err)
		scan.Pipelines = ci.Read(r.cache.Store.FS, top, r.edits)
		return nil
	})
	readers.Go(func() (err error) {
		defer bug.Catch(&err)
		scan.Tree = discover.Scan(r.cache.Store.FS, folders...)
		for _, unit := range scan.Tree.Units {
			if module, isUnit, err := r.unitModule(unit); bug.Is(err) {
				return err
			} else if isUnit || err != nil { // one that is broken says so when it is opened
				scan.Units[unit] = module
				scan.Tree.MarkCalled(strings.TrimPrefix(module, "/"))
			}
		}
		return nil
	})
	return scan, readers.Wait()
}

// unitModule gives a name that is the same for all units of one module. It reads no module.
func (r *Repository) unitModule(dir string) (module string, isUnit bool, err error) {
	defer bug.Catch(&err)
	unit, err := terragrunt.Open(terragrunt.Options{Files: r.cache.Store.Reader(dir, "")})
	if err != nil {
		return "", false, err
	}
	source, err := unit.Source()
	return source.Module(), !unit.IsShared(source), err
}
