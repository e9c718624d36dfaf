package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
)

type rules = map[string]schema.Rule

// writeTables makes a table for each provider that has answers, from those of its newest version and of one other.
func writeTables(answers, bundle string) {
	for _, folder := range must(os.ReadDir(answers)) {
		provider := folder.Name()
		var versions []string
		var records []map[string]record
		for _, probed := range must(os.ReadDir(filepath.Join(answers, provider))) {
			versions = append(versions, probed.Name())
		}
		slices.SortFunc(versions, func(a, b string) int { return must(version.NewVersion(b)).Compare(must(version.NewVersion(a))) })
		for _, probed := range versions {
			records = append(records, readAnswers(filepath.Join(answers, provider, probed)))
		}
		writeRewrites(filepath.Join(bundle, provider+".rewrites"), versions, records)
		current, previous := records[0], map[string]record{}
		if len(versions) > 1 {
			previous = records[1]
		}
		var packed bytes.Buffer
		out := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
		out.Comment = strings.Join(versions, " ")
		types := maps.Clone(previous)
		maps.Copy(types, current)
		for _, name := range sorted(types) {
			must(fmt.Fprintf(out, "\n%s %s", name, must(json.Marshal(tableOf(current[name].rules(), previous[name].rules())))))
		}
		check(out.Close())
		check(os.WriteFile(filepath.Join(bundle, provider+".rules.gz"), packed.Bytes(), 0o644))
	}
}

func readAnswers(folder string) map[string]record {
	types := map[string]record{}
	for _, file := range must(filepath.Glob(filepath.Join(folder, "*.json"))) {
		var in record
		check(json.Unmarshal(must(os.ReadFile(file)), &in))
		types[strings.TrimSuffix(filepath.Base(file), ".json")] = in
	}
	return types
}

func (in record) rules() rules {
	// Whether a blank is a change is the same for all of a type's arguments, unless a provider makes exceptions.
	blanks := map[string]bool{}
	for _, r := range in.Rows {
		if answer := r.Answers["blank"]; isDecided(answer) || answer == same {
			blanks[answer] = true
		}
	}
	all := rules{}
	for name, r := range in.Rows {
		if name == "labels" || name == "annotations" { // google forces by a copy of them, which that probe does not look at
			delete(r.Answers, "together")
		}
		rule := r.rule()
		if !rule.IsBlock && rule.Set != "" && !rule.Computed && strings.Contains(name, ".") && len(blanks) == 1 && blanks[same] {
			rule.Blank = schema.Same
		}
		all[name] = rule
	}
	return all
}

var answerOf = map[string]schema.Answer{replace: schema.Replaces, update: schema.Updates, same: schema.Same}

// fromProbe finds, in a default, the settings and the samples of the probe itself.
var fromProbe = re(`probe-|us-east-1|00000000-0000|sample\d`)

// unanimous gives the answer of all the decided edits among those wanted.
func (r *row) unanimous(wanted func(edit string) bool) (agreed schema.Answer) {
	for edit, answer := range r.Answers {
		if wanted(edit) && isDecided(answer) {
			agreed = agree(agreed, answerOf[answer])
		}
	}
	return agreed
}

// agree gives what two answers have in common. A missing one says nothing against the other.
func agree(a, b schema.Answer) schema.Answer {
	if a != "" && b != "" && a != b {
		return schema.Depends
	}
	return cmp.Or(a, b)
}

func (r *row) rule() schema.Rule {
	_, isArgument := r.Answers["change"]
	rule := schema.Rule{IsBlock: !isArgument, Computed: r.Computed, Renews: r.Renews, Blank: answerOf[r.Answers["blank"]]}
	general := r.unanimous(func(edit string) bool {
		return edit != "blank" && (edit != "unknown" || !isDecided(r.Answers["change"]))
	})
	// own gives an edit's answer, or for one that failed what all the others agree on.
	own := func(edit string, mayBeSame bool) schema.Answer {
		switch answer, asked := r.Answers[edit]; {
		case !asked:
			return ""
		case isDecided(answer) || answer == same && mayBeSame:
			return answerOf[answer]
		case rule.IsBlock:
			return cmp.Or(general, schema.Depends)
		}
		return general
	}
	rule.Change, rule.Grow, rule.Shrink = own("change", false), own("grow", rule.IsBlock), own("shrink", rule.IsBlock)
	rule.Set, rule.Unset = own("set", true), own("unset", true)
	if text := must(json.Marshal(r.Default)); r.Default != nil {
		// What is computed has a default only if it goes back to it.
		if rule.Inherited = fromProbe.Match(text) || r.Computed && !isDecided(r.Answers["unset"]); !rule.Inherited {
			rule.Default = text
		}
		rule.Computed = rule.Inherited
	}
	_, isOrdered := r.Answers["shrink"]
	isPair := func(edit string) bool { return strings.Contains(edit, ">") }
	together := r.Answers["together"]
	switch {
	case rule.IsBlock:
	case r.unanimous(isPair) == schema.Depends:
		rule.Change, rule.Set, rule.Unset, rule.Pairs = schema.Depends, depends(rule.Set), depends(rule.Unset), map[string]schema.Answer{}
		for edit, answer := range r.Answers {
			if isPair(edit) && isDecided(answer) {
				rule.Pairs[edit] = answerOf[answer]
			}
		}
	case isDecided(together) && isDecided(r.Answers["change"]) && together != r.Answers["change"], // a sibling decides
		isOrdered && general == schema.Replaces && r.unanimous(func(edit string) bool { return edit != "unknown" }) == "": // an unknown reads as 0
		rule.Change, rule.Grow, rule.Shrink, rule.Set, rule.Unset = schema.Depends, "", "", depends(rule.Set), depends(rule.Unset)
	case rule.Shrink == schema.Updates && isDecided(r.Answers["grow"]) && !isDecided(r.Answers["shrink"]):
		rule.Shrink = schema.Depends
	}
	if !rule.IsBlock && rule.Grow == rule.Change && rule.Shrink == rule.Change {
		rule.Grow, rule.Shrink = "", ""
	}
	return rule
}

func depends(a schema.Answer) schema.Answer {
	if a == "" || a == schema.Same {
		return a
	}
	return schema.Depends
}

func tableOf(current, previous rules) schema.TypeTable {
	table := schema.TypeTable{Current: current, Previous: rules{}, Agreed: rules{}}
	for name, old := range previous {
		now, isInBoth := current[name]
		both := old
		if isInBoth {
			both = agreed(now, old)
		}
		if !reflect.DeepEqual(old, now) {
			table.Previous[name] = old
		}
		if !reflect.DeepEqual(both, now) {
			table.Agreed[name] = both
		}
	}
	return table
}

// agreed gives the rule that holds for two versions.
func agreed(a, b schema.Rule) schema.Rule {
	if a.IsBlock != b.IsBlock {
		return schema.Rule{Change: schema.Depends}
	}
	both := a
	both.Change, both.Set, both.Unset = agree(a.Change, b.Change), agree(a.Set, b.Set), agree(a.Unset, b.Unset)
	if a.Grow != "" || b.Grow != "" {
		both.Grow, both.Shrink = agree(cmp.Or(a.Grow, a.Change), cmp.Or(b.Grow, b.Change)), agree(cmp.Or(a.Shrink, a.Change), cmp.Or(b.Shrink, b.Change))
	}
	both.Pairs = maps.Clone(a.Pairs)
	maps.DeleteFunc(both.Pairs, func(pair string, answer schema.Answer) bool { return cmp.Or(b.Pairs[pair], b.Change, answer) != answer })
	both.Renews = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Renews, b.Renews))))
	if a.Blank != b.Blank {
		both.Blank = ""
	}
	if !bytes.Equal(a.Default, b.Default) || a.Computed != b.Computed { // what is left out is then not known
		both.Default, both.Computed, both.Inherited, both.Unset = nil, true, true, schema.Depends
	}
	return both
}
