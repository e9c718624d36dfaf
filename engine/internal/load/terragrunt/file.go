package terragrunt

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

// file is one reading of a configuration file. An included file is read as a part of the one that includes it.
type file struct {
	*Unit
	// path is absolute, and shown is the name in its ranges.
	path, shown string
	// broken is set if some of it could not be read.
	broken bool
	// top is the file that includes this one, or else itself.
	top      *file
	includes []*file
	// over holds the autoinclude file beside it, if there is one. That is merged over it.
	over []*file
	// label and strategy are those of the block that includes it.
	label, strategy string

	// early holds the include and feature blocks, which are worked out before any name but values.
	early []hcl.Range
	// names holds what its expressions see, own its sections as written, and
	// config those with the includes merged in.
	names       map[string]*name
	own, config *name
}

// parse gives all that can be read of a file.
func (f *file) parse() *hclsyntax.Body {
	src, err := f.Files.ReadFile(f.shown)
	if err != nil {
		f.broken = true
		f.errorf(syntax.StartOf(f.shown), "Failed to read file", "%v.", err)
		return &hclsyntax.Body{}
	}
	f.Parsed = append(f.Parsed, f.shown)
	if !syntax.IsJSON(f.shown) {
		if body, _ := syntax.ParseWhole(src, f.shown, hcl.InitialPos); body != nil { // its errors are met again below
			return body
		}
	}
	attrs, diags := syntax.ParseValues(src, f.shown)
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, attr := range attrs {
		body.Attributes[attr.Name] = attr
	}
	if f.broken = diags.HasErrors(); f.broken && !syntax.IsJSON(f.shown) {
		body.Blocks = syntax.ParseConfig(src, f.shown).Blocks
	}
	f.report(diags...)
	f.hasSyntaxError = f.hasSyntaxError || f.broken
	return body
}

// open reads a file. It evaluates only the include blocks.
func (u *Unit) open(absolute string, includer *file) *file {
	f := &file{Unit: u, path: absolute, shown: u.Files.Name(absolute)}
	f.top = cmp.Or(includer, f)
	body, start := f.parse(), syntax.StartOf(f.shown)
	if syntax.IsJSON(f.shown) {
		f.readJSONBlocks("", body)
	}
	group := func() *name { return &name{at: start, members: map[string]*name{}, incomplete: f.broken} }
	locals, own := group(), group()
	f.own, f.config, f.names = own, own, map[string]*name{"local": locals, "include": group()}
	own.members["locals"] = &name{at: start, term: null(start)}
	if values := path.Join(path.Dir(absolute), valuesFile); isFile(u.Files, values) {
		f.names["values"] = &name{at: start, compute: func() *link.Term { return u.assignments(values) }}
	}
	byType := map[string][]*hclsyntax.Block{}
	for _, block := range body.Blocks {
		byType[block.Type] = append(byType[block.Type], block)
		if block.Type == "include" || block.Type == "feature" {
			f.early = append(f.early, block.Range())
		}
	}
	if !f.broken && path.Base(absolute) != stackFile {
		f.check("", body)
	}
	if byType["locals"] != nil || f.broken {
		own.members["locals"] = locals
	}
	for _, block := range byType["locals"] {
		for key, attr := range block.Body.Attributes {
			compute := func() *link.Term { return maskedByName(key, f.evaluate(attr.Expr, attr.Expr.Range().Ptr())) }
			locals.members[key] = &name{label: "local." + key, at: attr.NameRange, compute: compute}
		}
	}
	for key, blocks := range byType {
		if key != "locals" && key != "include" {
			own.members[key] = &name{label: key, at: blocks[0].TypeRange, compute: func() *link.Term { return f.blocks(blocks) }}
		}
	}
	for key, attr := range body.Attributes {
		own.members[key] = &name{label: key, at: attr.NameRange, compute: func() *link.Term { return f.evaluate(attr.Expr, nil) }}
	}
	if f.broken && own.members["inputs"] == nil {
		own.members["inputs"] = &name{term: unknown(start)}
	}
	own.members["inputs"] = cmp.Or(own.members["inputs"], &name{at: start, term: null(start)})
	f.names["feature"] = &name{at: start, compute: f.features}
	for _, block := range byType["include"] {
		f.include(block)
	}
	if includer != nil {
		return f
	}
	if auto := path.Join(f.dir(), "terragrunt.autoinclude.hcl"); IsUnitFile(path.Base(absolute)) && isFile(u.Files, auto) {
		f.over = []*file{u.open(auto, f)}
	}
	f.mergeIncludes()
	return f
}

// maskedByName masks a local such as db_password, which may go on into an input with a plain name.
func maskedByName(name string, term *link.Term) *link.Term {
	if marked, changed := secret.Mark(name, term.Val); changed && secret.IsName(name) {
		return term.Changed(link.Computed, marked)
	}
	return term
}

// assignments reads a file that holds nothing else.
func (u *Unit) assignments(absolute string) *link.Term {
	f := &file{Unit: u, path: absolute, shown: u.Files.Name(absolute)}
	f.top = f
	return f.body(f.parse(), syntax.StartOf(f.shown))
}

// blocks gives the content of a block, or of several by their labels.
func (f *file) blocks(all []*hclsyntax.Block) *link.Term {
	if len(all[0].Labels) == 0 {
		return f.body(all[0].Body, all[0].DefRange())
	}
	var parts []link.Part
	for _, block := range all {
		switch {
		case len(block.Labels) == 0: // check reports it
		case link.Index(parts, block.Labels[0]) >= 0 && block.Type == "generate":
			f.errorf(block.DefRange(), "Duplicate generate block", "Another generate block is named %q.", block.Labels[0])
		default:
			parts = append(parts, link.Part{Key: block.Labels[0], KeyRange: block.LabelRanges[0], Term: f.body(block.Body, block.DefRange())})
		}
	}
	return link.Object(parts, nil, all[0].DefRange())
}

func (f *file) body(body *hclsyntax.Body, at hcl.Range) *link.Term {
	var parts []link.Part
	for _, attr := range syntax.Attributes(body) {
		parts = append(parts, link.Part{Key: attr.Name, KeyRange: attr.NameRange, Term: f.evaluate(attr.Expr, nil)})
	}
	for _, block := range body.Blocks {
		if link.Index(parts, block.Type) < 0 {
			same := slices.DeleteFunc(slices.Clone(body.Blocks), func(other *hclsyntax.Block) bool { return other.Type != block.Type })
			parts = append(parts, link.Part{Key: block.Type, KeyRange: block.TypeRange, Term: f.blocks(same)})
		}
	}
	return link.Object(parts, nil, at)
}

func (f *file) include(block *hclsyntax.Block) {
	before := len(f.Diags)
	content := f.body(block.Body, block.DefRange())
	written, known := text(content.Get("path"))
	absolute := absoluteIn(f.dir(), written)
	included := &file{Unit: f.Unit, top: f, shown: f.shown, broken: true, names: map[string]*name{"local": {}}}
	included.own = &name{at: content.SrcRange, members: map[string]*name{"inputs": {}}, incomplete: true}
	switch {
	case content.Get("path") == nil: // check reports it
		return
	case known && (absolute == f.path || absolute == f.top.path):
		f.errorf(block.DefRange(), "Cycle of includes", "%s includes %s, which includes %s.", f.top.shown, f.shown, f.Files.Name(absolute))
		return
	case f.top != f:
		f.errorf(block.DefRange(), "Nested include", "%s includes %s, and an included file cannot include another.", f.top.shown, f.shown)
		return
	case known && isFile(f.Files, absolute):
		included = f.open(absolute, f)
	case known:
		f.errorf(content.Get("path").SrcRange, "Included file not found", "There is no file at this path.")
	case f.Diags[before:].HasErrors():
		f.errorf(content.Get("path").SrcRange, "Unsuitable value type", "An error leaves this path unknown, and so what the file sets.")
	default:
		f.notef(content.Get("path").SrcRange, "An included file is unknown", "It may set any input. tfpeel unknowns lists what to assume.")
	}
	if included.path == "" {
		included.own.members["inputs"].term = content.Get("path").Changed(link.Computed, cty.DynamicVal)
	}
	included.strategy, _ = text(content.Get("merge_strategy"))
	if !slices.Contains([]string{"", shallow, deep, noMerge}, included.strategy) {
		f.errorf(content.Get("merge_strategy").SrcRange, "Invalid merge_strategy", "It is one of %s, %s and %s.", shallow, deep, noMerge)
	}
	if len(block.Labels) > 0 {
		included.label = block.Labels[0]
	}
	f.includes = append(f.includes, included)
	if exposed := f.exposed(included.own); is(content.Get("expose"), "true") && included.label == "" {
		f.names["include"] = exposed
	} else if is(content.Get("expose"), "true") {
		f.names["include"].members[included.label] = exposed
	}
}

// parts lists the includes, the file itself and its autoinclude.
func (f *file) parts() []*file { return slices.Concat(f.includes, []*file{f}, f.over) }

// merged lists the parts that are merged, weakest first.
func (f *file) merged() []*file {
	return slices.DeleteFunc(f.parts(), func(part *file) bool { return part.strategy == noMerge })
}

// mergeIncludes sets config, and the names that a file and its includes share.
func (f *file) mergeIncludes() {
	f.config = &name{at: f.own.at, members: maps.Clone(f.own.members), incomplete: f.broken}
	for _, from := range f.merged() {
		for key, section := range from.own.members {
			if key != "locals" {
				f.config.members[key] = &name{at: section.at, compute: func() *link.Term { return f.mergeSection(key, f.merged()) }}
			}
		}
	}
	dependencies := f.dependencies(f.config.members["dependency"])
	for _, sharing := range f.parts() {
		sharing.names["dependency"] = dependencies
	}
	if dependencies != nil {
		f.config.members["dependency"] = dependencies
	}
}

// exposed gives a file's sections as another file sees them. Terragrunt passes the locals and the inputs through JSON.
func (u *Unit) exposed(sections *name) *name {
	seen := &name{at: sections.at, members: maps.Clone(sections.members), incomplete: sections.incomplete}
	for _, key := range []string{"locals", "inputs"} {
		if section := sections.members[key]; section != nil {
			seen.members[key] = u.throughJSON(section)
		}
	}
	return seen
}

func (u *Unit) throughJSON(n *name) *name {
	if n.members != nil {
		group := &name{at: n.at, members: map[string]*name{}, incomplete: n.incomplete}
		for key, member := range n.members {
			group.members[key] = u.throughJSON(member)
		}
		return group
	}
	return &name{at: n.at, compute: func() *link.Term {
		term := u.value(n)
		if value := decoded(term.Val, cty.StringVal, cty.StringVal); !value.Type().Equals(term.Val.Type()) {
			return link.Of(term, value)
		}
		return term
	}}
}

// dir is the folder that searches and relative names start in.
func (f *file) dir() string { return path.Dir(f.top.path) }

func absoluteIn(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}
