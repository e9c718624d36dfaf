package engine

import (
	"io/fs"
	"path"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
)

// Cache loads many projects from one file system. It reads each file once, so
// they all see the same content, and it parses once what they have in common.
// It is safe for concurrent use.
type Cache struct {
	store *files.Store
	*parses
}

// parses depend on the content of files and not on their file system.
type parses struct {
	modules   config.Cache
	varFiles  layers.Cache
	templates expr.Templates
	schemas   files.Parses[string, *schema.Catalog]
}

// NewCache gives a Cache that has read nothing yet.
func NewCache(fsys fs.FS) *Cache { return &Cache{files.NewStore(fsys), &parses{}} }

// WithFS gives a Cache for another file system, such as a git revision, or for
// the same one as it is now. The two share the parses of the modules and
// var-files that have the same path and content in both.
func (c *Cache) WithFS(fsys fs.FS) *Cache { return &Cache{files.NewStore(fsys), c.parses} }

// Load is like the function Load, on the Cache's file system.
func (c *Cache) Load(options Options) (*Project, error) {
	options.Dir = path.Clean(options.Dir)
	return load(Project{cache: c, options: options, files: c.reader(options)})
}

func (c *Cache) reader(options Options) files.Reader {
	return c.store.Reader(options.Dir, options.Home).With(options.access())
}
