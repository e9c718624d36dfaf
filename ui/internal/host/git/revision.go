package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
)

// Sides is a volume as it is now, and as it would be with a commit checked out. What git ignores is the same in both.
type Sides struct {
	Head, Base fs.FS
	revision   *revision
}

// Sides reads the list of a commit's files. With allowed, which are absolute paths, both
// sides refuse all but those and the repository. Close ends the git that reads the files.
func (r Repository) Sides(ctx context.Context, commit string, allowed []string) (*Sides, error) {
	disk := os.DirFS(filepath.VolumeName(r.Top) + string(filepath.Separator))
	head := &view{files: disk.(storage)}
	if allowed != nil {
		head.allowed = []string{fspath.InVolume(r.Top)}
	}
	for _, name := range allowed {
		// A branch could have made a link of a name in the repository, so such a name allows nothing more.
		if target, err := filepath.EvalSymlinks(name); err == nil && !within(head.allowed[0], fspath.InVolume(name)) {
			head.allowed = append(head.allowed, fspath.InVolume(name), fspath.InVolume(target))
		}
	}
	base := &revision{
		head: head, disk: disk, entries: map[string]*entry{}, children: map[string][]*entry{}, notIgnored: map[string]bool{}, staged: map[string]string{},
	}
	if err := base.add(ctx, r, commit); err != nil {
		return nil, err
	}
	return &Sides{head, &view{files: base, allowed: head.allowed}, base}, nil
}

// Close gives the first failure to read a file of the base, after which no answer can be trusted.
func (s *Sides) Close() (err error) {
	for _, o := range s.revision.stores {
		if o.cmd != nil {
			_, _ = o.in.Close(), o.cmd.Wait() // a failure has shown in a read
		}
		err = cmp.Or(err, o.failure)
	}
	return err
}

// revision is the storage of a commit, over what git ignores in the working tree.
type revision struct {
	head     *view
	disk     fs.FS
	entries  map[string]*entry
	children map[string][]*entry
	// notIgnored holds the working tree's files that are tracked or could be.
	notIgnored map[string]bool
	stores     []*objects
	// staged holds the hash that the index has for each of them, and leftOut those that a sparse checkout lacks.
	staged  map[string]string
	leftOut []string
	// unread holds the changes that were met while listing.
	unread []model.ChangedFile
}

// entry is a file or folder of a commit.
type entry struct {
	path, hash string
	mode       fs.FileMode
	size       int64
	store      *objects
}

func (e *entry) Name() string       { return path.Base(e.path) }
func (e *entry) Mode() fs.FileMode  { return e.mode }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }

// sizeUnknown is the size of a file that comes from git's log, which Size then reads.
const sizeUnknown = -1

func (e *entry) Size() int64 {
	if e.size != sizeUnknown || e.IsDir() {
		return e.size
	}
	content, _ := e.store.read(e.hash) // Close reports a failure
	return int64(len(content))
}

var modes = map[string]fs.FileMode{"040000": fs.ModeDir, "160000": fs.ModeDir, "120000": fs.ModeSymlink}

// add lists a commit of the repository or of a submodule.
func (v *revision) add(ctx context.Context, r Repository, commit string) error {
	var present string
	var presentErr error
	var listing sync.WaitGroup
	listing.Go(func() {
		present, presentErr = r.run(ctx, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
	})
	tree, err := r.run(ctx, "ls-tree", "-r", "-t", "-z", "--long", "--full-tree", commit)
	if listing.Wait(); cmp.Or(err, presentErr) != nil {
		return fmt.Errorf("cannot list the files of the base: %w\n%s", cmp.Or(err, presentErr), partialAdvice)
	}
	top, store := fspath.InVolume(r.Top), &objects{ctx: ctx, Repository: r}
	v.stores = append(v.stores, store)
	sparse := v.addPresent(top, present)
	for line := range strings.SplitSeq(tree, "\x00") {
		facts, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(facts)
		if len(fields) != 4 || !fs.ValidPath(name) {
			continue
		}
		size, _ := strconv.ParseInt(fields[3], 10, 64) // a folder has none
		e := &entry{path.Join(top, name), fields[2], modes[fields[0]] | 0o444, size, store}
		if _, isLeftOut := sparse[e.path]; isLeftOut { // it is not deleted, so the base lacks it too
			sparse[e.path] = v.staged[e.path] != e.hash
			continue
		}
		v.entries[e.path], v.children[path.Dir(e.path)] = e, append(v.children[path.Dir(e.path)], e)
		if fields[1] == "commit" {
			v.addSubmodule(ctx, Repository{filepath.Join(r.Top, name)}, e)
		}
	}
	for name, differs := range sparse {
		if v.leftOut = append(v.leftOut, name); differs {
			v.addUnread(name, "the sparse checkout leaves it out", "add its folder with git sparse-checkout add")
		}
	}
	return nil
}

// addPresent reads what ls-files printed. It gives the files that a sparse checkout leaves out, each set to true.
func (v *revision) addPresent(top, listing string) map[string]bool {
	sparse := map[string]bool{}
	for line := range strings.SplitSeq(listing, "\x00") {
		tag, name, ok := strings.Cut(line, " ")
		if !ok {
			continue
		}
		hash := ""
		if facts, rest, _ := strings.Cut(name, "\t"); tag != "?" {
			hash, name = strings.Fields(facts)[1], rest
		}
		name = path.Join(top, name)
		v.staged[name] = hash
		// git overlooks a file with the tag S, but Terraform reads it if it is there.
		if tag == "S" && !v.exists(name) {
			sparse[name] = true
		} else {
			v.notIgnored[name] = true
		}
	}
	return sparse
}

func (v *revision) addSubmodule(ctx context.Context, r Repository, e *entry) {
	_, err := v.head.Stat(e.path + "/.git")
	switch isCheckedOut := err == nil && v.isOnDisk(e.path); {
	case isCheckedOut && v.add(ctx, r, e.hash) != nil:
		v.addUnread(e.path, "the submodule lacks the base's commit", "fetch it there, or clone without --shallow-submodules")
	case !isCheckedOut && v.staged[e.path] != e.hash:
		v.addUnread(e.path, "the submodule changes, and is not checked out", "run git submodule update --init")
	}
}

const partialAdvice = "In a partial clone, check the base out once so that git fetches its files"

// isOnDisk reports whether the working tree has a path, and not as or behind a symbolic link.
func (v *revision) isOnDisk(name string) bool {
	found, err := v.head.resolve(name, 0)
	return err == nil && found == name
}

func (v *revision) Lstat(name string) (fs.FileInfo, error) {
	if e := v.entries[name]; e != nil {
		return e, nil
	}
	if !v.isOnDisk(path.Dir(name)) {
		return nil, fs.ErrNotExist
	}
	info, err := v.head.files.Lstat(name)
	if err == nil && v.notIgnored[name] && !info.IsDir() {
		return nil, fs.ErrNotExist
	}
	return info, err
}

func (v *revision) ReadLink(name string) (string, error) {
	if e := v.entries[name]; e != nil {
		target, err := e.store.read(e.hash)
		return string(target), err
	}
	return v.head.files.ReadLink(name)
}

func (v *revision) ReadDir(name string) (all []fs.DirEntry, err error) {
	if v.isOnDisk(name) {
		if all, err = v.head.files.ReadDir(name); err != nil && v.children[name] == nil {
			return nil, err
		}
	}
	all = slices.DeleteFunc(all, func(e fs.DirEntry) bool {
		full := path.Join(name, e.Name())
		return v.entries[full] != nil || v.notIgnored[full] && !e.IsDir()
	})
	for _, e := range v.children[name] {
		all = append(all, fs.FileInfoToDirEntry(e))
	}
	slices.SortFunc(all, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return all, nil
}

// ReadFile asks git only for a file that differs, and gives it the line ends that a checkout would.
func (v *revision) ReadFile(name string) ([]byte, error) {
	e := v.entries[name]
	if e == nil {
		return v.head.files.ReadFile(name)
	}
	var now []byte
	if info, err := v.head.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() < 2*e.size+1<<24 {
		now, _ = v.head.ReadFile(name) // without it, git is asked
	}
	if sum := sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(now)), now...)); hex.EncodeToString(sum[:]) == e.hash {
		return now, nil
	}
	old, err := e.store.read(e.hash)
	switch {
	case err != nil || now == nil || bytes.Equal(old, now):
	case isFiltered(old) && !isFiltered(now):
		return now, nil // Edits names it if it may have changed
	case bytes.Contains(now, crlf) && !bytes.Contains(old, crlf) && e.store.convertsLineEnds(name):
		return bytes.ReplaceAll(old, []byte("\n"), crlf), nil
	}
	return old, err
}

var crlf = []byte("\r\n")

// isFiltered picks what Git LFS and git-crypt store in place of a file.
func isFiltered(content []byte) bool {
	return bytes.HasPrefix(content, []byte("version https://git-lfs")) || bytes.HasPrefix(content, []byte("\x00GITCRYPT"))
}

// objects reads blobs through one git, which starts when the first is needed.
type objects struct {
	Repository
	ctx context.Context

	mu      sync.Mutex
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	failure error
	// blobs and converts hold the answers so far.
	blobs    map[string][]byte
	converts sync.Map
	// index is filled by isAsStaged.
	index     string
	readIndex sync.Once
}

func (o *objects) read(hash string) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.blobs[hash] == nil && o.failure == nil {
		if err := o.fetch(hash); err != nil {
			o.failure = fmt.Errorf("git cannot read a file of the base: %w\n%s", err, partialAdvice)
		}
	}
	return o.blobs[hash], o.failure
}

func (o *objects) firstFailure() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.failure
}

func (o *objects) fetch(hash string) error {
	if o.cmd == nil {
		cmd := o.command(o.ctx, "cat-file", "--batch")
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
			return err
		}
		o.cmd, o.in, o.out, o.blobs = cmd, in, bufio.NewReader(out), map[string][]byte{}
	}
	if _, err := fmt.Fprintln(o.in, hash); err != nil {
		return err
	}
	header, _ := o.out.ReadString('\n') // what is cut short does not parse
	var size int
	if _, err := fmt.Sscanf(header, hash+" blob %d", &size); err != nil {
		return fmt.Errorf("the object %s is missing", hash)
	}
	content := make([]byte, size+1)
	_, err := io.ReadFull(o.out, content)
	o.blobs[hash] = content[:size]
	return err
}

// convertsLineEnds reports whether git would store a file's CRLF as LF.
func (o *objects) convertsLineEnds(name string) bool {
	if answer, ok := o.converts.Load(name); ok {
		return answer == true
	}
	fields := strings.Split(o.ask(o.ctx, "check-attr", "-z", "text", "eol", "--", strings.TrimPrefix(name, fspath.InVolume(o.Top)+"/")), "\x00")
	converts := len(fields) > 5 && fields[2] != "unset" && (fields[2] != "unspecified" || fields[5] != "unspecified" ||
		slices.Contains([]string{"true", "input"}, o.ask(o.ctx, "config", "--type=bool-or-str", "core.autocrlf")))
	o.converts.Store(name, converts)
	return converts
}
