package config

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/files"
)

// listing is the configuration files of a folder, in name order.
type listing struct{ terraform, tofu []string }

func list(reader files.Reader, dir string) (listing, error) {
	entries, err := reader.ReadDir(dir)
	var found listing
	for _, entry := range entries {
		switch stem := strings.TrimSuffix(entry.Name(), ".json"); {
		case ignored(entry):
		case strings.HasSuffix(stem, ".tf"):
			found.terraform = append(found.terraform, entry.Name())
		case strings.HasSuffix(stem, ".tofu"):
			found.tofu = append(found.tofu, entry.Name())
		}
	}
	return found, err
}

func ignored(entry fs.DirEntry) bool {
	return entry.IsDir() || strings.HasPrefix(entry.Name(), ".")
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
	stem := strings.TrimSuffix(name, ".json")
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

func parseAll(reader files.Reader, dir string, names []string) []*syntax.File {
	parsed := make([]*syntax.File, len(names))
	var wait sync.WaitGroup
	for i, name := range names {
		wait.Go(func() { parsed[i] = parse(reader, path.Join(dir, name)) })
	}
	wait.Wait()
	return parsed
}

func parse(reader files.Reader, name string) (file *syntax.File) {
	fail := func(detail string, cause any) *syntax.File {
		start := hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.InitialPos}
		return &syntax.File{Diags: hcl.Diagnostics{syntax.Errorf(start, "Failed to read file", detail, cause)}}
	}
	defer func() {
		if stop := recover(); stop != nil {
			file = fail("The HCL parser stopped on it: %v.", stop)
		}
	}()
	src, err := reader.ReadFile(name)
	if err != nil {
		return fail("%v.", err)
	}
	return syntax.ParseConfig(src, name)
}
