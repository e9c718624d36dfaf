package schema

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
)

// Answer is what a provider plans for one kind of edit. It is empty where no probe got one.
type Answer string

// The answers.
const (
	Replaces Answer = "r"
	Updates  Answer = "u"
	// Same is for an edit that the provider does not take for a change.
	Same Answer = "s"
	// Depends is for an edit whose outcome is decided by something that no rule says.
	Depends Answer = "?"
)

// Rule says what edits to one argument, or to the number of one type of nested block, do.
type Rule struct {
	// Change is from one value to another. Grow and Shrink are for a greater or lesser one: a number, a version,
	// true against false, a range that holds the other, or one more or one less element or block.
	Change Answer `json:"c,omitempty"`
	Grow   Answer `json:"g,omitempty"`
	Shrink Answer `json:"k,omitempty"`
	// Set is from nothing, Unset is to nothing, and Blank is from nothing to "", 0, false or an empty collection.
	Set   Answer `json:"s,omitempty"`
	Unset Answer `json:"u,omitempty"`
	Blank Answer `json:"b,omitempty"`
	// Pairs has the answers for an enumeration whose members differ in this, by "OLD>NEW".
	Pairs   map[string]Answer `json:"p,omitempty"`
	Default json.RawMessage   `json:"d,omitempty"`
	// Computed is set if the cloud chooses what is left out, and Inherited as well if the provider's settings do.
	Computed  bool `json:"o,omitempty"`
	Inherited bool `json:"i,omitempty"`
	IsBlock   bool `json:"n,omitempty"`
	// Renews lists the computed attributes that an update of it changes. An update leaves all others alone.
	Renews []string `json:"w,omitempty"`
}

// TypeTable is one type's line in a provider's table. Its rules are keyed as "boot_disk.initialize_params.size".
type TypeTable struct {
	Current map[string]Rule `json:"current,omitempty"`
	// These have only the rules that differ from the current ones: those of the major version before, and what holds for both.
	Previous map[string]Rule `json:"previous,omitempty"`
	Agreed   map[string]Rule `json:"agreed,omitempty"`
}

// Rules say what edits to one resource type do. A type that was not probed has them too, and they decide next to nothing.
type Rules struct {
	typeName string
	byName   map[string]Rule
	// block is the bundled schema, or nil.
	block *Block
}

// table is a provider's file: a line "TYPE JSON" for each type, with the probed versions as its comment.
type table struct {
	versions []string
	lines    []byte
}

type rulesKey struct{ provider, typeName, constraint string }

var (
	tables     files.Parses[string, table]
	foundRules files.Parses[rulesKey, *Rules]
)

// RulesFor gives the rules of the newest probed version that meets a constraint, which may be empty.
// If none does, it gives those on which the probed versions agree.
func RulesFor(provider, typeName, constraint string) *Rules {
	rules, _ := foundRules.Get(rulesKey{provider, typeName, constraint}, nil, func() (*Rules, error) { // tests read every table
		probed, _ := tables.Get(provider, nil, func() (table, error) { return readTable(strings.TrimSuffix(provider, "-beta")) })
		rules := &Rules{typeName, map[string]Rule{}, bundled(provider, Managed.key(typeName))}
		_, line, found := bytes.Cut(probed.lines, []byte("\n"+typeName+" "))
		if !found {
			return rules, nil
		}
		in := TypeTable{Current: rules.byName}
		err := json.NewDecoder(bytes.NewReader(line)).Decode(&in)
		switch slices.IndexFunc(probed.versions, func(probed string) bool { return Meets(probed, constraint) }) {
		case 1:
			maps.Copy(rules.byName, in.Previous)
		case -1:
			maps.Copy(rules.byName, in.Agreed)
		}
		return rules, err
	})
	return rules
}

func readTable(provider string) (table, error) {
	file, err := bundle.Open("bundle/" + provider + ".rules.gz")
	if err != nil {
		return table{}, err
	}
	packed, err := gzip.NewReader(file)
	if err != nil {
		return table{}, err
	}
	lines, err := io.ReadAll(packed)
	return table{strings.Fields(packed.Comment), lines}, err
}

// Meets reports whether a constraint, which may be empty, allows a version.
func Meets(release, constraint string) bool {
	have, _ := version.NewVersion(release) // nil after an error
	wanted, err := version.NewConstraint(constraint)
	return have != nil && (constraint == "" || err == nil && wanted.Check(have))
}

// Probed reports whether the provider was asked about the type.
func (r *Rules) Probed() bool { return len(r.byName) > 0 }

// At gives the rule of the argument or the blocks that a path ends at.
func (r *Rules) At(path address.Path) (Rule, bool) {
	rule, found := r.byName[ruleName(path)]
	return rule, found
}

// Default gives what the provider plans for an argument that is left out, as in .versioning[0].enabled.
// It gives false if that is null, or is not the same for everyone.
func (r *Rules) Default(path address.Path) (cty.Value, bool) {
	rule, _ := r.At(path)
	return rule.defaultValue()
}

func (rule Rule) defaultValue() (cty.Value, bool) {
	var value ctyjson.SimpleJSONValue
	err := value.UnmarshalJSON(rule.Default)
	return value.Value, err == nil
}

func ruleName(path address.Path) string {
	var names []string
	for _, step := range path {
		if step.Named() {
			names = append(names, step.Name)
		}
	}
	return strings.Join(names, ".")
}
