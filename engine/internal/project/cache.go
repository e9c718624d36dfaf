package project

import (
	"io/fs"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/load/ci"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
)

// Cache serves the loading of many projects from one file system. It reads each file once, so
// they all see the same content, and it parses once what they have in common. It is safe for concurrent use.
type Cache struct {
	Store *files.Store
	*parses
	// declarations holds each tfpeel.hcl by its path. Emptied keeps it, since one may have a block for every root.
	declarations *files.Parses[string, *environments.File]
	// Scans holds what was found below each top of a repository. Emptied keeps it too.
	Scans *files.Parses[string, *Scan]
	// links has the roots that others read. Emptied keeps it too.
	links *sharedLinker
}

// Scan is what a repository's files say of its environments.
type Scan struct {
	Tree      *discover.Tree
	Pipelines *ci.Pipelines
	// Units gives for each unit's folder a name that is the same for all units of one module.
	Units map[string]string
	// Workspaces holds those that some environments declare, by the names of those.
	Workspaces files.Parses[string, []ci.Run]
}

// parses depend on the content of files and not on their file system.
type parses struct {
	modules   config.Cache
	varFiles  layers.Cache
	templates expr.Templates
	schemas   files.Parses[string, *schema.Catalog]
}

// NewCache gives a Cache that has read nothing yet.
func NewCache(fsys fs.FS) *Cache {
	return (&Cache{parses: &parses{}, declarations: &files.Parses[string, *environments.File]{}}).At(fsys)
}

// At gives a Cache for another file system, such as a git revision. The two share the
// parses of the modules and var-files that have the same path and content in both.
func (c *Cache) At(fsys fs.FS) *Cache { return c.over(files.NewStore(fsys)) }

// Reread is At for the same file system as it is now.
func (c *Cache) Reread() *Cache { return c.over(c.Store.Fresh()) }

func (c *Cache) over(store *files.Store) *Cache {
	other := &Cache{Store: store, parses: c.parses, declarations: c.declarations, Scans: &files.Parses[string, *Scan]{}}
	other.links = &sharedLinker{cache: other}
	return other
}

// Emptied gives a Cache for the same file system that keeps little of this one's in memory: the modules that were used in it.
func (c *Cache) Emptied() *Cache {
	emptied := &Cache{c.Store.Fresh(), &parses{}, c.declarations, c.Scans, c.links}
	emptied.modules.Keep(&c.modules)
	return emptied
}

// Holds reports whether a folder has a file or a folder of a name.
func (c *Cache) Holds(dir, name string) bool {
	_, err := c.Store.Stat(path.Join(dir, name))
	return err == nil
}

// HoldsUnit reports whether a folder is a Terragrunt unit.
func (c *Cache) HoldsUnit(dir string) bool {
	return slices.ContainsFunc(terragrunt.FileNames, func(name string) bool { return c.Holds(dir, name) })
}

// Parses counts the folders, the var-files and the templates that have been parsed.
func (c *Cache) Parses() (folders, varFiles, templates int) {
	return c.modules.Count(), c.varFiles.Count(), c.templates.Count()
}

func (c *Cache) reader(options Options) files.Reader {
	return c.Store.Reader(options.Dir, options.Home).With(options.access())
}
