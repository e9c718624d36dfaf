package engine

import "reflect"

// Parses counts the folders and the var-files that have been parsed.
func (c *Cache) Parses() (folders, varFiles int) { return c.modules.Count(), c.varFiles.Count() }

// TemplateParses counts the templates that have been parsed.
func (c *Cache) TemplateParses() int { return c.templates.Count() }

// Validations counts the distinct results of the first check of a module that some snapshots used.
func Validations(snapshots []*Snapshot) int {
	distinct := map[any]bool{}
	for _, s := range snapshots {
		for _, module := range s.result.Config.Modules {
			for _, result := range module.Validations.Range {
				distinct[reflect.ValueOf(result).Call(nil)[0].Interface()] = true
			}
		}
	}
	return len(distinct)
}
