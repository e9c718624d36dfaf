package computedpolicy

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// awsPolicy gathers documents into one.
type awsPolicy struct {
	version, id *Part
	statements  []*Part
	decode      Decoder
	// ok is cleared by what the provider refuses, and by a form that is not modelled.
	ok bool
	// noVariables is set in the version of the language that has no policy variables.
	noVariables bool
}

// AWS gives the document of an aws_iam_policy_document, or nil. The arguments must hold no marks.
func AWS(arguments cty.Value, decode Decoder) *Part {
	p := awsPolicy{ok: true, decode: decode}
	written := read(arguments, Origin{}, &p.ok)
	version := cmp.Or(written.get("version"), text("2012-10-17"))
	p.noVariables = version.text() == "2008-10-17"
	if written.get("source_json").orNil() != nil || written.get("override_json").orNil() != nil {
		return nil
	}
	for _, source := range written.get("source_policy_documents").list() {
		p.mergeText(source, true)
	}
	own := &Part{}
	for _, block := range written.get("statement").list() {
		own.items = append(own.items, p.statement(block))
	}
	p.ok = p.ok && !repeatsSid(own.items)
	p.merge(version, written.get("policy_id"), own.items)
	for _, override := range written.get("override_policy_documents").list() {
		p.mergeText(override, false)
	}
	if !p.ok {
		return nil
	}
	return object().set("Version", p.version).set("Id", p.id).set("Statement", (&Part{items: p.statements}).orNil())
}

// merge keeps the later version and the last id. A statement takes the place of an earlier one with its sid.
func (p *awsPolicy) merge(version, id *Part, statements []*Part) {
	if !p.version.isHole() && (version.isHole() || version.text() > p.version.text()) {
		p.version = version
	}
	p.id = cmp.Or(id.orNil(), p.id)
	for _, statement := range statements {
		sid := statement.get("Sid").text()
		if at := slices.IndexFunc(p.statements, func(s *Part) bool { return sid != "" && s.get("Sid").text() == sid }); at >= 0 {
			p.statements[at] = statement
		} else {
			p.statements = append(p.statements, statement)
		}
	}
}

func repeatsSid(statements []*Part) bool {
	seen := map[string]bool{}
	return slices.ContainsFunc(statements, func(statement *Part) bool {
		sid := statement.get("Sid").text()
		repeated := seen[sid]
		seen[sid] = sid != ""
		return repeated
	})
}

// statement writes a statement block.
func (p *awsPolicy) statement(block *Part) *Part {
	if block.isHole() {
		return block
	}
	statement := object().set("Sid", block.get("sid").orNil()).set("Effect", cmp.Or(block.get("effect"), text("Allow")).orNil())
	statement.set("Action", oneOrList(descending(block.get("actions").list())).orNilList())
	statement.set("NotAction", oneOrList(descending(block.get("not_actions").list())).orNilList())
	statement.set("Resource", oneOrList(p.withVariables(descending(block.get("resources").list()))).orNilList())
	statement.set("NotResource", oneOrList(p.withVariables(descending(block.get("not_resources").list()))).orNilList())
	statement.set("Principal", p.principals(block.get("principals")))
	statement.set("NotPrincipal", p.principals(block.get("not_principals")))
	return statement.set("Condition", p.conditions(block.get("condition")))
}

func (p *awsPolicy) principals(blocks *Part) *Part {
	byType := object()
	all := inProviderOrder(blocks.list())
	for _, block := range all {
		kind := block.get("type")
		if kind == nil || kind.isHole() {
			return holeOver(blocks)
		}
		identifiers := oneOrList(descending(p.withVariables(block.get("identifiers").list())))
		if earlier := byType.get(kind.text()); earlier != nil {
			identifiers = &Part{items: append(earlier.list(), identifiers.list()...)}
		}
		byType.setSorted(kind.text(), identifiers)
	}
	if everyone := byType.get("*"); len(all) == 1 && everyone.text() == "*" {
		return everyone
	}
	return byType.orNil()
}

func (p *awsPolicy) conditions(blocks *Part) *Part {
	byTest := object()
	for _, block := range inProviderOrder(blocks.list()) {
		test, variable := block.get("test"), block.get("variable")
		if test == nil || variable == nil || test.isHole() || variable.isHole() {
			return holeOver(blocks)
		}
		byVariable := cmp.Or(byTest.get(test.text()), object())
		values := append(byVariable.get(variable.text()).list(), p.withVariables(block.get("values").list())...)
		byVariable.setSorted(variable.text(), oneOrList(values))
		byTest.setSorted(test.text(), byVariable)
	}
	return byTest.orNil()
}

// withVariables turns &{name}, which needs no escape in HCL, into the policy variable ${name}.
func (p *awsPolicy) withVariables(items []*Part) []*Part {
	for i, item := range items {
		if strings.Contains(item.text(), "&{") {
			p.ok = p.ok && !p.noVariables
			items[i] = &Part{leaf: cty.StringVal(strings.ReplaceAll(item.text(), "&{", "${")), origin: item.origin}
		}
	}
	return items
}

func descending(items []*Part) []*Part {
	slices.SortStableFunc(items, func(a, b *Part) int { return strings.Compare(b.text(), a.text()) })
	return items
}

func oneOrList(items []*Part) *Part {
	if len(items) == 1 {
		return items[0]
	}
	return &Part{items: items}
}

// orNilList drops an empty list, and keeps an empty string.
func (p *Part) orNilList() *Part {
	if p.isLeaf() {
		return p
	}
	return p.orNil()
}

// inProviderOrder orders a set as the provider walks it: by the digits of each member's checksum.
func inProviderOrder(members []*Part) []*Part {
	sums := map[*Part]string{}
	for _, member := range members {
		sums[member] = strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(checksummed(member)))), 10)
	}
	slices.SortStableFunc(members, func(a, b *Part) int { return strings.Compare(sums[a], sums[b]) })
	return members
}

func checksummed(p *Part) string {
	if p.isLeaf() {
		return p.text() + ";"
	}
	var all strings.Builder
	for i, key := range p.keys {
		opening, items, closing := "", p.items[i].list(), ""
		switch key {
		case "identifiers":
			opening, items, closing = "{", inProviderOrder(items), "};"
		case "values":
			opening, closing = "(", ");"
		}
		all.WriteString(key + ":" + opening)
		for _, item := range items {
			all.WriteString(checksummed(item))
		}
		all.WriteString(closing)
	}
	return all.String()
}
