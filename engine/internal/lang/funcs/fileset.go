package funcs

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// mostLinks is the most symbolic links to follow in one path. It is below
// the kernel's own bound, so a loop is refused rather than silently cut off.
const mostLinks = 24

func fileSetFunc(opts Options) function.Function {
	globs := terraformGlobs
	if opts.Tofu {
		globs = tofuGlobs
	}
	return newFunc(stringParams("path", "pattern"), cty.Set(cty.String), func(args []cty.Value) (cty.Value, error) {
		names, err := fileSet(opts.Files, globs, args[0].AsString(), args[1].AsString())
		if len(names) == 0 {
			return cty.SetValEmpty(cty.String), err
		}
		return cty.SetVal(stringVals(names)), nil
	})
}

// fileSet lists matching regular files relative to base, perhaps with repeats.
func fileSet(files Files, globs globSyntax, base, pattern string) ([]string, error) {
	// As in Terraform, the base is part of the pattern.
	patterns, err := globs(path.Join(base, pattern))
	if err != nil {
		return nil, err
	}
	g := globber{files: files}
	for _, whole := range patterns {
		start := "."
		if path.IsAbs(whole) {
			start = "/"
		}
		if err := g.match(pathEntry{name: start, mode: fs.ModeDir}, strings.TrimPrefix(whole, "/")); err != nil {
			return nil, err
		}
	}
	for i, name := range g.found {
		relative, err := filepath.Rel(base, name)
		if err != nil {
			return nil, errors.New("a match cannot be named relative to the folder")
		}
		g.found[i] = filepath.ToSlash(relative)
	}
	return g.found, nil
}

// A globber gathers the files that match patterns.
type globber struct {
	files   Files
	found   []string
	visited int
}

// A pathEntry is a file or folder reached through some number of links.
type pathEntry struct {
	name  string
	mode  fs.FileMode
	links int
}

// match collects what the rest of the pattern finds from at.
func (g *globber) match(at pathEntry, pattern string) error {
	if pattern == "" {
		if at.mode.IsRegular() {
			g.found = append(g.found, at.name)
		}
		return nil
	}
	if !at.mode.IsDir() {
		return nil
	}
	segment, rest, _ := strings.Cut(pattern, "/")
	if !strings.ContainsAny(segment, `*?[{\`) {
		// A folder on the way may be reachable without being listable.
		name := path.Join(at.name, segment)
		if info, err := g.files.Stat(escapeTilde(name)); err == nil {
			return g.match(pathEntry{name, info.Mode(), at.links}, rest)
		}
		return nil
	}
	children, err := g.list(at)
	if err != nil {
		return err
	}
	if segment == "**" {
		return g.matchAnyDepth(at, children, rest)
	}
	for _, child := range children {
		ok, err := matchName(segment, path.Base(child.name))
		if ok {
			err = g.match(child, rest)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *globber) matchAnyDepth(at pathEntry, children []pathEntry, rest string) error {
	if rest == "" {
		rest = "*"
	}
	if err := g.match(at, rest); err != nil {
		return err
	}
	for _, child := range children {
		if err := g.match(child, "**/"+rest); err != nil {
			return err
		}
	}
	return nil
}

// list skips what it cannot read, as Terraform does.
func (g *globber) list(dir pathEntry) ([]pathEntry, error) {
	if err := checkLimit(dir.links, mostLinks, "symbolic links in a path"); err != nil {
		return nil, err
	}
	entries, err := g.files.ReadDir(escapeTilde(dir.name))
	if err != nil {
		entries = nil
	}
	g.visited += 1 + len(entries)
	children := make([]pathEntry, 0, len(entries))
	for _, entry := range entries {
		child := pathEntry{path.Join(dir.name, entry.Name()), entry.Type(), dir.links}
		if child.mode&fs.ModeSymlink != 0 {
			info, err := g.files.Stat(escapeTilde(child.name))
			if err != nil {
				continue
			}
			child.mode, child.links = info.Mode(), dir.links+1
		}
		children = append(children, child)
	}
	return children, checkLimit(g.visited, limits.Elements, "files searched")
}
