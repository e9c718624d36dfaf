package funcs

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/limits"
)

const (
	// mostLinks is the most symbolic links to follow in one path. It is below
	// the kernel's own bound, so a loop is refused rather than silently cut off.
	mostLinks = 24

	// mostAlternatives is the most patterns that braces may multiply into.
	mostAlternatives = 1024
)

var errBadPattern = errors.New("the pattern has an unclosed or malformed [ ] or { }")

func fileSetFunc(files Files) function.Function {
	ps := params{param("path", cty.String), param("pattern", cty.String)}
	return fixed(ps, cty.Set(cty.String), func(args []cty.Value) (cty.Value, error) {
		names, err := fileSet(files, args[0].AsString(), args[1].AsString())
		switch {
		case err != nil:
			return cty.NilVal, err
		case len(names) == 0:
			return cty.SetValEmpty(cty.String), nil
		default:
			return cty.SetVal(stringVals(names)), nil
		}
	})
}

// fileSet lists matching regular files relative to base, perhaps with repeats.
func fileSet(files Files, base, pattern string) ([]string, error) {
	// As in Terraform, the base is part of the pattern.
	whole := path.Join(base, pattern)
	g := globber{files: files}
	start := "."
	if path.IsAbs(whole) {
		start = "/"
	}
	if err := g.match(place{name: start, mode: fs.ModeDir}, strings.TrimPrefix(whole, "/")); err != nil {
		return nil, err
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

// A globber searches for one pattern.
type globber struct {
	files   Files
	found   []string
	visited int
}

// A place is a file or folder reached through some number of links.
type place struct {
	name  string
	mode  fs.FileMode
	links int
}

// match collects what the rest of the pattern finds from at.
func (g *globber) match(at place, pattern string) error {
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
		if info, err := g.files.Stat(literal(name)); err == nil {
			return g.match(place{name, info.Mode(), at.links}, rest)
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

func (g *globber) matchAnyDepth(at place, children []place, rest string) error {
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
func (g *globber) list(dir place) ([]place, error) {
	if err := within(dir.links, mostLinks, "symbolic links in a path"); err != nil {
		return nil, err
	}
	entries, err := g.files.ReadDir(literal(dir.name))
	if err != nil {
		entries = nil
	}
	g.visited += 1 + len(entries)
	children := make([]place, 0, len(entries))
	for _, entry := range entries {
		child := place{path.Join(dir.name, entry.Name()), entry.Type(), dir.links}
		if child.mode&fs.ModeSymlink != 0 {
			info, err := g.files.Stat(literal(child.name))
			if err != nil {
				continue
			}
			child.mode, child.links = info.Mode(), dir.links+1
		}
		children = append(children, child)
	}
	return children, within(g.visited, limits.Elements, "files searched")
}

// matchName is path.Match with {a,b} alternatives.
func matchName(pattern, name string) (bool, error) {
	pending := []string{pattern}
	for made := 1; len(pending) > 0; pending = pending[1:] {
		before, inside, braced := cutUnescaped(pending[0], '{')
		if !braced {
			if ok, err := path.Match(before, name); err != nil {
				return false, errBadPattern
			} else if ok {
				return true, nil
			}
			continue
		}
		options, after, closed := cutUnescaped(inside, '}')
		if !closed {
			return false, errBadPattern
		}
		for more := true; more; made++ {
			if made > mostAlternatives {
				return false, overLimit(mostAlternatives, "alternatives in a pattern")
			}
			var option string
			option, options, more = cutUnescaped(options, ',')
			pending = append(pending, before+option+after)
		}
	}
	return false, nil
}

func cutUnescaped(s string, separator byte) (before, after string, found bool) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case separator:
			return s[:i], s[i+1:], true
		}
	}
	return s, "", false
}
