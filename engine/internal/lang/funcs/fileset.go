package funcs

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

const (
	// mostLinks is below the kernel's own bound on the links in a path, so a loop is refused rather than silently cut off.
	mostLinks = 24
	// mostAlternatives is the most patterns that braces may multiply into.
	mostAlternatives = 1 << 14
)

func fileSetFunc(opts Options) function.Function {
	return newFunc(stringParams("path", "pattern"), cty.Set(cty.String), func(args []cty.Value) (cty.Value, error) {
		base := args[0].AsString()
		pattern, valid := path.Join(base, args[1].AsString()), true // as in Terraform, the base is part of the pattern
		if !opts.Tofu {
			pattern, valid = terraformPattern(pattern)
		}
		names, err := fileSet(opts.Files, base, pattern, valid)
		if err == nil && len(names) > 0 && !opts.Tofu && erraticBraces().MatchString(pattern) {
			return cty.UnknownVal(cty.Set(cty.String)), nil
		}
		if len(names) == 0 || err != nil {
			return cty.SetValEmpty(cty.String), err
		}
		return cty.SetVal(stringVals(names)), nil
	})
}

// erraticBraces matches the patterns for which Terraform misses some of the files: braces
// within a later alternative, and an empty alternative for a whole folder, as in {,a}/x.
var erraticBraces = lazy.Pattern(`\{[^{}]*,[^{}]*\{|(^|/)\{(,[^}]*|[^}]*,|[^}]*,,[^}]*)\}/`)

// terraformPattern respells a pattern in doublestar's syntax, which is OpenTofu's. In Terraform's, braces cannot span
// folders, ! does not negate a class, a lone } is text, any character can be escaped, and the second of **/** is one folder.
func terraformPattern(pattern string) (_ string, valid bool) {
	parts, valid := strings.Split(pattern, "/"), true
	for i, part := range parts {
		_, err := path.Match(part, "")
		part = strings.ReplaceAll(part, "[!", `[\!`)
		switch {
		case part == "**" && i > 0 && parts[i-1] == "**":
			part = "*"
		case !strings.ContainsAny(part, `{\`):
			part = strings.ReplaceAll(part, "}", `\}`)
		case !strings.ContainsAny(part, "*?[]{}"):
			part = strings.NewReplacer(`\\`, `\\`, `\`, "").Replace(part)
		}
		parts[i], valid = part, valid && err == nil && doublestar.ValidatePattern(part)
	}
	return strings.Join(parts, "/"), valid
}

// fileSet lists matching regular files relative to base, perhaps with repeats.
func fileSet(files Files, base, pattern string, valid bool) (names []string, _ error) {
	// Braces give the most alternatives when each has the same number.
	if braces := float64(strings.Count(pattern, "{")); math.Pow(1+float64(strings.Count(pattern, ","))/braces, braces) > mostAlternatives {
		return nil, overLimit(mostAlternatives, "alternatives in a pattern")
	}
	search := &boundedSearch{files: files, links: map[string]int{}}
	if path.IsAbs(pattern) {
		search.root, pattern = "/", pattern[1:]
	}
	if !valid { // Terraform does not notice that in a folder that is missing
		folder, _ := doublestar.SplitPattern(pattern)
		if entries, _ := search.ReadDir(folder); len(entries) > 0 {
			return nil, errors.New("the pattern has an unclosed or malformed [ ] or { }")
		}
		return nil, nil
	}
	err := doublestar.GlobWalk(search, pattern, func(match string, _ fs.DirEntry) error {
		if info, err := search.Stat(match); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		name, err := filepath.Rel(base, search.root+match)
		if err != nil {
			return errors.New("a match cannot be named relative to the folder")
		}
		names = append(names, filepath.ToSlash(name))
		return nil
	})
	return names, cmp.Or(search.overLimit, err)
}

// boundedSearch is the file system of one search. It lists nothing more once a limit is passed.
type boundedSearch struct {
	files Files
	root  string
	// links counts the symbolic links on the way to each folder.
	links     map[string]int
	visited   int
	overLimit error
}

func (s *boundedSearch) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (s *boundedSearch) Stat(name string) (fs.FileInfo, error) {
	return s.files.Stat(escapeTilde(s.root + name))
}

func (s *boundedSearch) ReadDir(dir string) ([]fs.DirEntry, error) {
	s.overLimit = cmp.Or(s.overLimit,
		checkLimit(s.links[dir], mostLinks, "symbolic links in a path"), checkLimit(s.visited, limits.Elements, "files searched"))
	if s.overLimit != nil {
		return nil, s.overLimit
	}
	entries, err := s.files.ReadDir(escapeTilde(s.root + dir))
	s.visited += 1 + len(entries)
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); entry.IsDir() {
			s.links[name] = s.links[dir]
		} else if entry.Type()&fs.ModeSymlink != 0 {
			s.links[name] = s.links[dir] + 1
		}
	}
	return entries, err
}
