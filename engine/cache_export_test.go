package engine

// Parses counts the folders and the var-files that have been parsed.
func (c *Cache) Parses() (folders, varFiles int) { return c.modules.Count(), c.varFiles.Count() }
