package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// shapes are the texts that a provider parses, found by an argument's name or by the complaint about another text.
// Of two ranges or versions, the second is the greater.
var shapes = []struct {
	name, complaint *regexp.Regexp
	first, second   string
	isOrdered       bool
}{
	{re(`arns?$`), re(`\bARN\b`), "arn:aws:iam::123456789012:role/a", "arn:aws:iam::123456789012:role/b", false},
	{re(`policy$|json|document$|^policy_data$|_body$|_pattern$`), re(`\bJSON\b`), policy("A"), policy("B"), false},
	{re(`definitions$`), re(`^$`), `[{"name":"a","image":"a"}]`, `[{"name":"b","image":"b"}]`, false},
	{re(`cidr|address_prefix|address_space|_ranges?$`), re(`\bCIDR\b`), "10.0.0.0/20", "10.0.0.0/16", true},
	{re(`_time$|_date$`), re(`RFC ?3339`), "2030-01-01T00:00:00Z", "2030-01-02T00:00:00Z", false},
	{re(`(duration|period|ttl|timeout|interval|deadline)$`), re(`[^1] [dD]uration`), "100000s", "200000s", false},
	{re(`^region$`), re(`^$`), "us-west-1", "us-west-2", false},
	{re(`(^|_)ip(_address)?$`), re(`\bIP(v4)? [aA]ddress`), "10.0.0.1", "10.0.0.2", false},
	{re(`version$`), re(`^$`), "6.2", "7.1", true},
	{re(`base64`), re(`(?i)base-?64`), "YQ==", "Yg==", false},
	{re(`^members?$`), re(`^$`), "group:a@example.com", "group:b@example.com", false},
	{re(`^$`), re(`\bUUID\b`), "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222", false},
}

var (
	re          = regexp.MustCompile
	choicesSaid = re(`(?s)(?:to be one of|must be one of:|Valid Values:) \[(.*?)\]`)
	rangeSaid   = re(`(?:in the range \(|must be between )(\d+)(?:\.0+)? (?:-|and) (\d+)`)
	idSaid      = re(`> (/subscriptions/\S+)`)
	subjectSaid = re(`(?:expected "?(?:\S+\.)?|Attribute (?:\S+\.)?|(?:Attribute|Path): (?:.*\.)?)([a-z]\w*)`)
	choice      = re(`"[^"]*"|\S+`)
)

func policy(id string) string {
	return `{"Version":"2012-10-17","Statement":[{"Sid":"` + id + `","Effect":"Allow","Action":"s3:Get` + id + `","Resource":"*"}]}`
}

// candidates are two or more values that an argument, or each of its elements, may well take.
type candidates struct {
	values []any
	// areChoices is set if the values are an enumeration, and isOrdered if the second is the greater.
	areChoices, isOrdered bool
}

func (p *prober) candidates(path string, ty any) candidates {
	if learned, ok := p.learned[path]; ok {
		return learned
	}
	switch ty {
	case "bool":
		return candidates{values: []any{false, true}, isOrdered: true}
	case "number":
		return candidates{values: []any{20.0, 40.0}, isOrdered: true}
	}
	for _, shape := range shapes {
		if shape.name.MatchString(path[strings.LastIndex(path, ".")+1:]) {
			return candidates{values: []any{shape.first, shape.second}, isOrdered: shape.isOrdered}
		}
	}
	return candidates{values: []any{"sample1", "sample2"}}
}

// sample gives the nth value for an argument, or a collection of several.
func (p *prober) sample(path string, ty any, n ...int) any {
	list, entries := []any{}, object{}
	switch kindOf(ty) {
	case "list", "set":
		for _, i := range n {
			list = append(list, p.sample(path, ty.([]any)[1], i))
		}
		return list
	case "map":
		for key, i := range n {
			entries[fmt.Sprint("key", key)] = p.sample(path, ty.([]any)[1], i)
		}
		return entries
	case "object":
		for name, part := range ty.([]any)[1].(object) {
			entries[name] = p.sample(join(path, name), part, n[0])
		}
		return entries
	case "dynamic", "tuple":
		return nil
	}
	values := p.candidates(path, ty).values
	return values[n[0]%len(values)]
}

// learn finds better candidates for a block's arguments in the complaints about the first guesses.
// Some providers stop at the first complaint, so it reports whether to ask again.
func (p *prober) learn(in place) (again bool) {
	answer, _ := p.call("ValidateResourceTypeConfig", valueField(2, p.withAll(p.smallest(p.root, "", in.path, 0), in, 0)))
	for _, c := range complaints(answer[1]) {
		path := c.path
		if said := subjectSaid.FindStringSubmatch(c.text); said != nil && !strings.HasSuffix(path, said[1]) {
			if _, ok := in.attributes[said[1]]; ok { // the path ends at a set of blocks
				path = join(in.path, said[1])
			}
		}
		a, isHere := in.attributes[strings.TrimPrefix(path, in.path+".")]
		if _, isLearned := p.learned[path]; isHere && !isLearned {
			if found := candidatesIn(c.text, strings.Contains(fmt.Sprint(a.ty), "number")); len(found.values) > 0 {
				p.learned[path], again = found, again || strings.Contains(c.text, "Valid Values")
			}
		}
	}
	return again
}

func candidatesIn(complaint string, isNumber bool) (found candidates) {
	if said := choicesSaid.FindStringSubmatch(complaint); said != nil {
		for _, word := range choice.FindAllString(said[1], -1) {
			word = strings.Trim(word, `",`)
			if number, err := strconv.ParseFloat(word, 64); isNumber && err == nil && number > 0 {
				found.values, found.isOrdered = append(found.values, number), len(found.values) > 0 && found.values[0].(float64) < number
			} else if !isNumber && word != "" {
				found.values, found.areChoices = append(found.values, word), true
			}
		}
		return found
	}
	if said := rangeSaid.FindStringSubmatch(complaint); said != nil && isNumber {
		least, most := must(strconv.ParseFloat(said[1], 64)), must(strconv.ParseFloat(said[2], 64))
		least = min(max(least, 1), most-1)
		return candidates{values: []any{least, min(2*least+1, most)}, isOrdered: true}
	}
	if said := idSaid.FindStringSubmatch(complaint); said != nil && !isNumber {
		return candidates{values: []any{said[1] + "1", said[1] + "2"}}
	}
	for _, shape := range shapes {
		if !isNumber && shape.complaint.MatchString(complaint) {
			return candidates{values: []any{shape.first, shape.second}, isOrdered: shape.isOrdered}
		}
	}
	return found
}

// smallest gives the block at path with what is required or needed, and the blocks on the way to another.
func (p *prober) smallest(b *block, path, toward string, n int) object {
	config := object{}
	for name, a := range b.attributes {
		if config[name] = nil; a.required || p.needed[join(path, name)] {
			config[name] = p.sample(join(path, name), a.ty, n)
		}
	}
	for name, nested := range b.blocks {
		inner := join(path, name)
		if config[name] = nested.holding(); nested.least > 0 || p.needed[inner] || strings.HasPrefix(toward+".", inner+".") {
			config[name] = nested.holding(p.smallest(nested, inner, toward, n))
		}
	}
	return config
}

// withAll gives every argument of a block its nth value.
func (p *prober) withAll(v object, in place, n int) object {
	for _, name := range in.arguments() {
		v = p.root.with(v, join(in.path, name), p.sample(join(in.path, name), in.attributes[name].ty, n))
	}
	return v
}
