package computedpolicy

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
)

// Decoder is jsondecode, with the limits of the evaluation. It gives an unknown for text that is not JSON.
type Decoder func(text cty.Value) cty.Value

var statementKeys = []string{"Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Principal", "NotPrincipal", "Condition"}

// mergeText merges a document that is given as JSON. The sids of source documents must be unique among them all.
func (p *awsPolicy) mergeText(source *Part, isSource bool) {
	if source.isHole() {
		p.statements = append(p.statements, source)
	}
	if source.text() == "" {
		return
	}
	document := read(p.decode(source.leaf), Origin{source.origin.Path, address.Path{}}, &p.ok)
	if !p.hasOnly(document, "Version", "Id", "Statement") || !p.areTexts(document.get("Version"), document.get("Id")) {
		return
	}
	listed := document.get("Statement")
	p.ok = p.ok && (listed == nil || !listed.isLeaf() && !listed.isObject)
	var statements []*Part
	for _, statement := range listed.list() {
		if p.hasOnly(statement, statementKeys...) {
			statements = append(statements, p.rewritten(statement))
		}
	}
	p.ok = p.ok && (!isSource || !repeatsSid(slices.Concat(p.statements, statements)))
	p.merge(document.get("Version"), document.get("Id"), statements)
}

func (p *awsPolicy) hasOnly(part *Part, keys ...string) bool {
	p.ok = p.ok && part != nil && part.isObject && !slices.ContainsFunc(part.keys, func(key string) bool { return !slices.Contains(keys, key) })
	return p.ok
}

func (p *awsPolicy) areTexts(parts ...*Part) bool {
	p.ok = p.ok && !slices.ContainsFunc(parts, func(part *Part) bool { return part != nil && !part.isLeaf() })
	return p.ok
}

// rewritten gives a statement as the provider writes it back.
func (p *awsPolicy) rewritten(read *Part) *Part {
	statement := object()
	for _, key := range statementKeys {
		part := read.get(key)
		switch {
		case part == nil:
		case key == "Sid" || key == "Effect":
			p.areTexts(part)
			part = part.orNil()
		case key == "Principal" || key == "NotPrincipal":
			part = p.rewrittenPrincipals(part)
		case key == "Condition":
			part = p.rewrittenConditions(part)
		}
		statement.set(key, part)
	}
	return statement
}

func (p *awsPolicy) rewrittenPrincipals(byType *Part) *Part {
	if !byType.isObject {
		p.ok = p.ok && byType.text() == "*"
		return byType
	}
	for _, identifiers := range byType.items {
		p.ok = p.areTexts(identifiers.items...) && !identifiers.isObject
		descending(identifiers.items)
	}
	if everyone := byType.get("*").list(); len(byType.keys) == 1 && len(everyone) == 1 && everyone[0].text() == "*" {
		return everyone[0]
	}
	return byType.orNil()
}

func (p *awsPolicy) rewrittenConditions(byTest *Part) *Part {
	p.ok = p.ok && byTest.isObject
	for _, byVariable := range byTest.items {
		p.ok = p.ok && byVariable.isObject && len(byVariable.items) > 0
		for i, values := range byVariable.items {
			p.ok = p.areTexts(values.items...) && !values.isObject
			byVariable.items[i] = oneOrList(values.list())
		}
	}
	return byTest.orNil()
}
