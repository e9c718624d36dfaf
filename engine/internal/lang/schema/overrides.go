package schema

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/model"
)

//go:embed overrides.txt
var overridesText string

// override is a row of overrides.txt, whose head describes it.
type override struct {
	names, conditions []string
	answer            Answer
	// only is "growing" or "shrinking", or empty for every edit.
	only string
}

var overrides = sync.OnceValue(func() map[string][]override {
	answers := map[string]Answer{"replaces": Replaces, "updates": Updates, "depends": Depends}
	byType, types := map[string][]override{}, []string(nil)
	for line := range strings.Lines(overridesText) {
		line, _, _ = strings.Cut(line, "#")
		head, names, isRow := strings.Cut(line, ":")
		if !isRow {
			types = strings.Fields(line)
			continue
		}
		head, conditions, _ := strings.Cut(head, " if ")
		answer, only, _ := strings.Cut(strings.TrimSpace(head), " by ")
		for _, name := range types {
			byType[name] = append(byType[name], override{strings.Fields(names), strings.Fields(conditions), answers[answer], only})
		}
	}
	return byType
})

// rule gives the probes' rule for a name, with the overrides that apply to an instance.
func (r *Rules) rule(name string, written cty.Value) Rule {
	rule := r.byName[name]
	if rule.Change == "" && (name == "tags" || name == "labels") && !rule.IsBlock { // which providers all but always change in place
		rule.Change = Updates
	}
	for _, row := range overrides()[r.typeName] {
		isNamed, isUnanswered := slices.Contains(row.names, name), rule.Change == "" && !rule.IsBlock || rule.IsBlock && rule.Set == Depends
		if !isNamed && (!isUnanswered || row.names[0] != "*") {
			continue
		}
		answer := row.answer
		switch r.meetsAll(row.conditions, written) {
		case Never:
			continue
		case Maybe:
			answer = Depends
		}
		switch row.only {
		case "growing":
			rule.Grow, rule.Pairs = answer, nil
		case "shrinking":
			rule.Shrink, rule.Pairs = answer, nil
		default:
			rule.Change, rule.Grow, rule.Shrink, rule.Set, rule.Pairs, rule.IsBlock = answer, answer, answer, answer, nil, false
			if rule.Unset != Same {
				rule.Unset = answer
			}
		}
	}
	return rule
}

// meetsAll tests conditions such as engine=aurora.*|mysql. An argument that is left out has its default, or else is "".
func (r *Rules) meetsAll(conditions []string, written cty.Value) Certainty {
	met := Surely
	for _, condition := range conditions {
		name, wanted, _ := strings.Cut(condition, "=")
		switch text, known := r.Text(written, name); {
		case !known:
			met = Maybe
		case !regexp.MustCompile("^(" + wanted + ")$").MatchString(text):
			return Never
		}
	}
	return met
}

// Text gives the plain value of an argument such as settings[0].tier, or of its default, or "". It gives false for an unknown.
func (r *Rules) Text(written cty.Value, argument string) (text string, known bool) {
	path, _ := address.Parse(argument) // an odd name only fails to match
	value := follow(written, path)
	if !ctyval.IsPresent(value) {
		value, _ = r.Default(path)
	}
	if !ctyval.IsPresent(value) || !value.Type().IsPrimitiveType() || isUnknown(value) {
		return "", !isUnknown(value)
	}
	return model.Reveal(value).Content(), true
}
