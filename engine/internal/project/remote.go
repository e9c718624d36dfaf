package project

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tfpeel/tfpeel/engine/internal/load/modcache"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
)

// Download is a package of modules that Options.ModuleCache holds or lacks.
type Download struct {
	// Source is as it is written, with any token. String gives the form to show.
	Source, Version string
	// Subdir is the module's folder in the package. It begins with a slash or is empty.
	Subdir string
	// Entry is the package's folder in the cache, as an absolute name.
	Entry string
	// Fetched is zero if the cache lacks it.
	Fetched time.Time
	// MayMove is set for a branch or a range of versions.
	MayMove bool
	// Tofu is set if the configuration is in OpenTofu's dialect.
	Tofu bool
}

func (d Download) String() string { return strings.TrimSpace(source.Mask(d.Source) + " " + d.Version) }

// Mask hides the source's credentials in text, such as what a program printed about it.
func (d Download) Mask(text string) string {
	for _, span := range source.Tokens(d.Source) {
		text = strings.ReplaceAll(text, d.Source[span[0]:span[1]], "(sensitive)")
	}
	return source.Mask(text)
}

// Downloads lists, once each, the remote packages that neither a copy nor init supplies. Those that a missing
// module calls come to light only after it is fetched. A guest gets none.
func (p *Loaded) Downloads() (all []Download) {
	if p.IsGuest() || p.Options.ModuleCache == "" {
		return nil
	}
	for _, remote := range p.Inputs.Config.Remotes {
		entry := p.Files.Abs(path.Join(p.Options.ModuleCache, modcache.Entry(remote.Source, remote.Version)))
		if remote.Dir != "" && remote.Fetched.IsZero() || slices.ContainsFunc(all, func(d Download) bool { return d.Entry == entry }) {
			continue
		}
		address := source.Parse(remote.Source)
		all = append(all, Download{
			Source: remote.Source, Version: remote.Version, Subdir: address.Subdir, Entry: entry,
			Fetched: remote.Fetched, MayMove: address.MayMove(remote.Version), Tofu: p.Inputs.Config.Tofu,
		})
	}
	return all
}
