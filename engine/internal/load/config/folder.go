package config

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// listing is the configuration files of a folder, in name order.
type listing struct{ terraform, tofu []string }

func list(reader files.Reader, dir string) (listing, error) {
	entries, err := reader.ReadDir(dir)
	var found listing
	for _, entry := range entries {
		switch stem := strings.TrimSuffix(entry.Name(), ".json"); {
		case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case strings.HasSuffix(stem, ".tf"):
			found.terraform = append(found.terraform, entry.Name())
		case strings.HasSuffix(stem, ".tofu"):
			found.tofu = append(found.tofu, entry.Name())
		}
	}
	return found, err
}

// names gives the files that a dialect reads. A .tofu file shadows its .tf twin.
func (l listing) names(tofu bool) []string {
	if !tofu {
		return l.terraform
	}
	names := slices.Clone(l.tofu)
	for _, name := range l.terraform {
		at := strings.LastIndex(name, ".tf")
		if !slices.Contains(l.tofu, name[:at]+".tofu"+name[at+len(".tf"):]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func isOverride(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), ".json")
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// Cache holds compiled modules for Readers to share.
type Cache = files.Parses[folderKey, *Module]

// folderKey is what a compiled module depends on, apart from the content of its
// files and of the schema. Its ranges name files from the root module, so two
// roots share it only if they reach the folder by the same name.
type folderKey struct {
	path, name string
	tofu       bool
}

// ReadModule gives the module in a folder. The folder is the unit that is parsed
// again or not, since compiling rewrites the syntax and override files merge it.
func (r *Reader) ReadModule(dir string) (*Module, error) {
	found, err := list(r.Files, dir)
	if err != nil {
		return nil, err
	}
	var sources []files.Source
	for _, name := range found.names(r.Library.Tofu) {
		source := files.Source{Name: r.Files.Name(path.Join(dir, name))}
		if source.Content, err = r.Files.ReadFile(path.Join(dir, name)); err != nil {
			source.Failure = err.Error()
		}
		sources = append(sources, source)
	}
	if len(sources) == 0 && dir == "." {
		return nil, ErrNoModule
	}
	key := folderKey{r.Files.Path(dir), dir, r.Library.Tofu}
	return r.Cache.Get(key, append(sources, r.SchemaSource), func() (*Module, error) {
		parsed := make([]*syntax.File, len(sources))
		inParallel(len(sources), func(i int) { parsed[i] = parse(sources[i]) })
		return r.compile(dir, sources, parsed), nil
	})
}

func parse(source files.Source) *syntax.File {
	if source.Failure != "" {
		diag := syntax.Errorf(syntax.StartOf(source.Name), "Failed to read file", "%s.", source.Failure)
		return &syntax.File{Diags: hcl.Diagnostics{diag}}
	}
	return syntax.ParseConfig(source.Content, source.Name)
}

// inParallel runs n jobs at once. A panic in one goes on in the caller, where it can be caught.
func inParallel(n int, job func(i int)) {
	bugs := make([]error, n)
	var wait sync.WaitGroup
	for i := range n {
		wait.Go(func() {
			defer bug.Catch(&bugs[i])
			job(i)
		})
	}
	wait.Wait()
	if err := cmp.Or(bugs...); err != nil {
		panic(err)
	}
}
