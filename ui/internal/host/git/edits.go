package git

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
)

// Edits lists the files that differ between the sides, committed or not. It compares their content itself,
// since git would run filters for that, and would overlook the files that it has been told to.
func (s *Sides) Edits() model.Edits {
	v := s.revision
	names := slices.Concat(slices.Collect(maps.Keys(v.entries)), slices.Collect(maps.Keys(v.notIgnored)))
	slices.Sort(names)
	names = slices.Compact(names)
	changes := make([]*model.ChangedFile, len(names))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		workers.Go(func() error { changes[i] = v.change(name); return nil })
	}
	_ = workers.Wait() // none fails
	edits := model.Edits{Files: slices.Clone(v.unread), LeftOut: slices.Sorted(slices.Values(v.leftOut))}
	for _, change := range changes {
		if change != nil {
			edits.Files = append(edits.Files, *change)
		}
	}
	slices.SortFunc(edits.Files, func(a, b model.ChangedFile) int { return strings.Compare(a.Path, b.Path) })
	return edits
}

func (v *revision) addUnread(name, reason, mend string) {
	v.unread = append(v.unread, model.ChangedFile{Path: name, Unread: true, Reason: reason, Mend: mend})
}

func (v *revision) exists(name string) bool {
	_, err := v.head.Lstat(name)
	return err == nil
}

// change gives nil for a file that is the same on both sides, and for a folder.
func (v *revision) change(name string) *model.ChangedFile {
	changed, old := &model.ChangedFile{Path: name}, v.entries[name]
	unread := func(reason string) *model.ChangedFile {
		return &model.ChangedFile{Path: name, Unread: true, Reason: reason}
	}
	now, err := v.head.Lstat(name)
	isThere := err == nil && v.isOnDisk(path.Dir(name))
	wasFile, isFile := old != nil && !old.IsDir(), isThere && !now.IsDir()
	switch {
	case old == nil && isThere && !isFile:
		return unread("it is a repository of its own, which the base does not have")
	case !wasFile && !isFile:
		return nil
	case wasFile != isFile || old.mode.Type() != now.Mode().Type():
		return changed
	case old.mode&fs.ModeSymlink != 0:
		before, _ := v.ReadLink(name) // Close reports a failure
		if after, err := v.head.files.ReadLink(name); err != nil || before != filepath.ToSlash(after) {
			return changed
		}
		return nil
	case now.Size() == old.size && v.hashOf(name, old.size) == old.hash:
		return nil
	}
	stored, _ := old.store.read(old.hash) // Close reports a failure
	if isFiltered(stored) {
		if v.staged[name] == old.hash && old.store.isAsStaged(name, now.ModTime()) {
			return nil
		}
		return unread("git stores it through a filter, so what it held is not known")
	}
	before, _ := v.ReadFile(name) // with the line ends of a checkout
	if int64(len(before)) == now.Size() {
		if after, err := v.head.ReadFile(name); err == nil && bytes.Equal(before, after) {
			return nil
		}
	}
	return changed
}

// hashOf gives the name that git has for a file's content, or nothing if it cannot be read.
func (v *revision) hashOf(name string, size int64) string {
	file, err := v.disk.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // it was only read
	sum := sha1.New()
	fmt.Fprintf(sum, "blob %d\x00", size)
	if _, err := io.CopyBuffer(sum, io.LimitReader(file, size), make([]byte, min(size+1, 1<<16))); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// isAsStaged reports whether a file has not been written since git last read it. If git words its times otherwise, none is.
func (o *objects) isAsStaged(name string, written time.Time) bool {
	o.readIndex.Do(func() { o.index = "\n" + o.ask(o.ctx, "ls-files", "-z", "--debug") })
	_, rest, _ := strings.Cut(o.index, "\n"+strings.TrimPrefix(name, fspath.InVolume(o.Top)+"/")+"\x00")
	facts, _, _ := strings.Cut(rest, "\x00")
	return strings.Contains(facts, fmt.Sprintf("mtime: %d:%d\n", written.Unix(), written.Nanosecond()))
}
