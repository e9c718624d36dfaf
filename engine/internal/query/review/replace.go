package review

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

//go:embed replace.txt
var replaceTable string

// replaceRules gives, by type and then by argument, whether a change forces a replacement.
var replaceRules = sync.OnceValue(func() map[string]map[string]certainty {
	all, rules, level := map[string]map[string]certainty{}, map[string]certainty{}, never
	levels := map[string]certainty{"replaces:": surely, "may-replace:": maybe, "updates:": never}
	for line := range strings.Lines(replaceTable) {
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) != "" && line[0] != ' ' {
			rules = map[string]certainty{}
		}
		for word := range strings.FieldsSeq(line) {
			if next, ok := levels[word]; ok {
				level = next
			} else if line[0] == ' ' {
				rules[word] = level
			} else {
				all[word] = rules
			}
		}
	}
	return all
})

//go:embed holds_data.txt
var holdsDataList string

var typesWithData = sync.OnceValue(func() map[string]bool {
	types := map[string]bool{}
	for line := range strings.Lines(holdsDataList) {
		line, _, _ = strings.Cut(line, "#")
		for name := range strings.FieldsSeq(line) {
			types[name] = true
		}
	}
	return types
})

func holdsData(resourceType string) bool { return typesWithData()[resourceType] }

func forcesReplacement(resourceType string, d difference) certainty {
	if d.marksOnly {
		return never
	}
	rules, name, level := replaceRules()[resourceType], "", maybe
	for _, step := range d.now.path {
		if step.Named() {
			name = strings.TrimPrefix(name+"."+step.Name, ".")
			if rule, ok := rules[name]; ok {
				level = rule
			}
		}
	}
	if resourceType == terraformData {
		return level
	}
	a, b := ctyval.Unmarked(d.old.value), ctyval.Unmarked(d.now.value)
	if rule, ok := rules[name+"<"]; ok && a.Type() == cty.Number && b.Type() == cty.Number && d.old.isSet() && d.now.isSet() {
		if b.LessThan(a).True() {
			return rule
		}
		return never
	}
	if last := d.now.path[len(d.now.path)-1]; last.Kind == address.Attr && (!d.old.isSet() || !d.now.isSet()) {
		level = min(level, maybe) // what is left out has a default, which may be the same
	}
	for argument, rule := range rules {
		if rule != never && strings.HasPrefix(argument, name+".") { // a whole block comes or goes
			level = max(level, maybe)
		}
	}
	return level
}
