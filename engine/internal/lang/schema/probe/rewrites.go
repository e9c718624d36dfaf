package main

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
)

// askRewrites writes each of schema.RewriteSamples in every argument that takes text. For the arguments that
// are planned otherwise than they are written, it gives what was planned for each sample, or nil where that failed.
func (p *prober) askRewrites() map[string][]any {
	rewrites := map[string][]any{}
	for _, in := range p.places() {
		var paths []string
		for _, name := range in.arguments() {
			if in.attributes[name].ty == "string" {
				paths = append(paths, join(in.path, name))
			}
		}
		if len(paths) == 0 {
			continue
		}
		bare, planned := p.start(p.smallest(p.root, "", in.path, 0)), map[string][]any{}
		for _, sample := range schema.RewriteSamples {
			answers := p.planTexts(bare, paths, sample)
			for _, path := range paths {
				planned[path] = append(planned[path], answers[path])
			}
		}
		for path, answers := range planned {
			for i, answer := range answers {
				if answer != nil && answer != schema.RewriteSamples[i] {
					rewrites[path] = answers
				}
			}
		}
	}
	return rewrites
}

// planTexts gives what is planned for some arguments that all have one text. If the provider refuses that, it asks about each half.
func (p *prober) planTexts(bare start, paths []string, text string) object {
	config, prior := bare.config, object(nil)
	for _, path := range paths {
		config = p.root.with(config, path, text)
	}
	if bare.created == nil {
		prior = bare.state
	}
	answers := object{}
	planned, _, err := p.plan(prior, config)
	if half := len(paths) / 2; err != nil && half > 0 {
		answers = p.planTexts(bare, paths[:half], text)
		maps.Copy(answers, p.planTexts(bare, paths[half:], text))
	}
	for _, path := range paths {
		if answer, isText := at(planned, path).(string); isText && !reflect.DeepEqual(answer, at(prior, path)) {
			answers[path] = answer
		}
	}
	return answers
}

// spellingOf finds the Spelling that gives what was planned for the samples.
func spellingOf(planned []any) schema.Spelling {
	if planned == nil {
		return schema.AsWritten
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Spellings)) {
		explains, contradicts := false, false
		for i, answer := range planned {
			sample := schema.RewriteSamples[i]
			if spelled := schema.Spellings[name](sample); spelled != "" && answer != nil {
				explains, contradicts = explains || spelled != sample, contradicts || spelled != answer
			}
		}
		if explains && !contradicts {
			return name
		}
	}
	return schema.OwnSpelling
}

// borrowRewrites lets a type that refuses every plan take those that nine in ten of the many others with that argument have, as with location.
func borrowRewrites(types map[string]record) {
	having, rewriting := map[string]int{}, map[string][][]any{}
	for _, name := range sorted(types) {
		for path := range types[name].Rows {
			if having[path]++; types[name].Rewrites[path] != nil {
				rewriting[path] = append(rewriting[path], types[name].Rewrites[path])
			}
		}
	}
	for name, in := range types {
		if in.Refusal == "" || in.Rewrites != nil {
			continue
		}
		in.Rewrites = map[string][]any{}
		for path := range in.Rows {
			if having[path] >= 10 && len(rewriting[path]) >= having[path]*9/10 {
				in.Rewrites[path] = rewriting[path][0]
			}
		}
		types[name] = in
	}
}

// writeRewrites makes the file that schema.Rewrites reads, from the records of each version.
func writeRewrites(file string, versions []string, records []map[string]record) {
	for _, types := range records {
		borrowRewrites(types)
	}
	var lines []string
	for _, types := range records {
		for typeName, in := range types {
			for path := range in.Rewrites {
				line := typeName + " " + path
				for _, other := range records {
					asked, has := other[typeName]
					if !has {
						asked = in
					}
					line += " " + string(spellingOf(asked.Rewrites[path]))
				}
				lines = append(lines, line)
			}
		}
	}
	if slices.Sort(lines); len(lines) > 0 {
		check(os.WriteFile(file, []byte(strings.Join(versions, " ")+"\n"+strings.Join(slices.Compact(lines), "\n")+"\n"), 0o644))
	}
}
