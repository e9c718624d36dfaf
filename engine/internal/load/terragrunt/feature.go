package terragrunt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// features gives what a file sees as feature. Terragrunt reads a unit twice, and the second time it takes the
// unit's defaults as if they were typed after --feature. So default = ["a"] arrives as text, in every file, and
// only a file that declares the feature as a bool turns the text back into one.
func (f *file) features() *link.Term {
	declared := f.value(f.own.members["feature"])
	var parts []link.Part
	add := func(feature link.Part, value *link.Term) {
		if link.Index(parts, feature.Key) < 0 {
			feature.Term = link.Object([]link.Part{
				{Key: "name", KeyRange: feature.KeyRange, Term: link.New(cty.StringVal(feature.Key), feature.KeyRange)},
				{Key: "value", KeyRange: feature.KeyRange, Term: value},
			}, nil, feature.SrcRange)
			parts = append(parts, feature)
		}
	}
	for _, given := range slices.Concat(f.typedFeatures(), f.defaultFeatures()) {
		add(given, f.asDeclared(given.Term, declared.Get(given.Key).Get("default")))
	}
	for _, block := range declared.Elements() {
		add(block, defaultOf(block))
	}
	return link.Object(parts, nil, f.own.at)
}

// defaultOf is unknown for a block that has none, which is an error.
func defaultOf(feature link.Part) *link.Term {
	if byDefault := feature.Get("default"); byDefault != nil {
		return byDefault
	}
	return unknown(feature.SrcRange)
}

// typedFeatures lists those of --feature or TG_FEATURE, the last first.
func (u *Unit) typedFeatures() (parts []link.Part) {
	pairs := u.Features
	if len(pairs) == 0 {
		pairs = strings.Split(u.flag("TG_FEATURE", "TERRAGRUNT_FEATURE"), ",")
	}
	for _, pair := range slices.Backward(pairs) {
		if key, written, ok := strings.Cut(pair, "="); ok {
			set := link.New(cty.StringVal(written), hcl.Range{})
			set.Kind, set.Name, set.Note = model.FromFlag, "--feature "+key, "feature "+key
			if len(u.Features) == 0 {
				set.Kind, set.Name = model.FromEnv, "TG_FEATURE"
			}
			parts = append(parts, link.Part{Key: key, Term: set})
		}
	}
	return parts
}

// defaultFeatures lists the unit's defaults as text. A file that is read in order to find them sees none.
func (u *Unit) defaultFeatures() []link.Part {
	if u.main == nil || slices.ContainsFunc(u.evaluating, func(n *name) bool { return n.label == "feature" }) {
		return nil
	}
	parts := slices.Clone(u.value(u.main.config.members["feature"]).Elements())
	for i, block := range parts {
		if parts[i].Term = defaultOf(block); parts[i].Plain().Type() != cty.String {
			parts[i].Term = asJSON(parts[i].Term)
		}
	}
	return parts
}

// asDeclared gives a feature's text as a bool if the file's own default, which may be nil, is one.
func (f *file) asDeclared(given, byDefault *link.Term) *link.Term {
	if byDefault.Plain().Type() != cty.Bool {
		return given
	}
	written, known := text(given)
	if !known {
		return link.Of(given, cty.UnknownVal(cty.Bool).WithSameMarks(given.Val))
	}
	on, err := strconv.ParseBool(written)
	if err != nil {
		f.errorf(byDefault.SrcRange, "Invalid value for feature", "This default is a bool, so the feature must be set to true or false.")
		return unknown(byDefault.SrcRange)
	}
	converted := *given
	if given.Change == link.Encoded { // it was a bool before it was text
		converted.Change, converted.Note = link.Copied, ""
	}
	converted.Val = cty.BoolVal(on).WithSameMarks(given.Val)
	return &converted
}

// hasFeatureEarly reports whether a local can read a feature. On Terragrunt's first reading, which works
// out the locals of the unit and its includes, a file sees only its own features and the typed ones.
func (f *file) hasFeatureEarly(key string) bool {
	return f.top != f.main || f.value(f.own.members["feature"]).Get(key) != nil || link.Index(f.typedFeatures(), key) >= 0
}
