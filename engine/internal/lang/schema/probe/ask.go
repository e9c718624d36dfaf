package main

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// record is what a provider answered about one type. It is kept on disk, so that the table can change without new probes.
type record struct {
	Calls int
	// Refusal is the error in planning the smallest configuration's creation.
	Refusal string `json:",omitempty"`
	Rows    map[string]*row
	// Rewrites is what askRewrites gives.
	Rewrites map[string][]any `json:",omitempty"`
}

// row is about an argument or a nested block.
type row struct {
	// Answers has "replace", "update", "same" or an error for each edit that was tried: change, unknown, grow, shrink, set,
	// unset, blank (from unset), together (with the others of its block), and "A>B" between two choices.
	Answers  map[string]string
	Default  any  `json:",omitempty"`
	Computed bool `json:",omitempty"`
	// Renews lists the computed attributes that an update of it changes.
	Renews []string `json:",omitempty"`
}

const replace, update, same = "replace", "update", "same"

func isDecided(answer string) bool { return answer == replace || answer == update }

// place is a block of a type, or with no path the type itself.
type place struct {
	*block
	path  string
	depth int
}

func (in place) arguments() []string {
	return slices.DeleteFunc(sorted(in.attributes), func(name string) bool {
		a := in.attributes[name]
		return !a.required && !a.optional || a.writeOnly || in.depth == 0 && (name == "id" || name == "tags_all")
	})
}

// prober asks about one type.
type prober struct {
	record
	plugin   *plugin
	typeName string
	root     *block
	learned  map[string]candidates
	// needed are the optional parts without which the type does not plan.
	needed map[string]bool
	// blanks remembers, by kind of value, whether writing an empty one is a change.
	blanks map[string]string
	// refusesBlanks is set if a state may not hold "" for a time or a choice.
	refusesBlanks bool
	// restless are the attributes that change with no edit.
	restless map[string]bool
	// silence counts the calls without an answer, and silenced is the argument of the last.
	silence  int
	silenced string
}

func probe(plugin *plugin, typeName string, hints map[string][]any) record {
	p := &prober{
		record: record{Rows: map[string]*row{}}, plugin: plugin, typeName: typeName, root: readBlock(parse(plugin.types[typeName])),
		learned: map[string]candidates{}, needed: map[string]bool{}, blanks: map[string]string{}, restless: map[string]bool{},
	}
	for hint, values := range hints {
		path, isOptional := strings.CutSuffix(hint, "?")
		if p.needed[path] = !isOptional; len(values) > 0 {
			_, isText := values[0].(string)
			p.learned[path] = candidates{values, isText && !strings.HasSuffix(path, "version"), !isText || strings.HasSuffix(path, "version")}
		}
	}
	if p.root.size > hugeSize {
		return p.askLittle()
	}
	places := p.places()
	for _, in := range places {
		for again := len(in.attributes) > 0; again; {
			again = p.learn(in)
		}
	}
	p.findNeeded()
	p.Rewrites = p.askRewrites()
	bare := p.start(p.smallest(p.root, "", "", 0))
	_, _, err := p.plan(bare.state, bare.config)
	p.refusesBlanks = err != nil && strings.Contains(err.Error(), "Given Value: \n")
	states := map[string]start{}
	for _, in := range places {
		states[in.path] = p.start(p.smallest(p.root, "", in.path, 0))
		if in.depth > 0 {
			p.askBlock(in, states[in.path[:max(strings.LastIndex(in.path, "."), 0)]], states[in.path])
		}
		p.askArguments(in, states[in.path])
	}
	return p.record
}

// hugeSize is reached by a few types of WAF and QuickSight, whose every call takes up to a second.
const hugeSize = 2500

// askLittle only changes each required argument.
func (p *prober) askLittle() record {
	bare := p.start(p.smallest(p.root, "", "", 0))
	for name, a := range p.root.attributes {
		if a.required {
			p.Rows[name] = &row{}
			p.Rows[name].Answers = map[string]string{"change": p.edit(bare, name, p.sample(name, a.ty, 1))}
		}
	}
	return p.record
}

// places lists the blocks, outermost first. A large type gets fewer, since each of its calls is slow.
func (p *prober) places() []place {
	const effort, deepest = 12000, 6
	all := []place{{block: p.root}}
	for i := 0; i < len(all) && all[i].depth < deepest; i++ {
		for _, name := range sorted(all[i].blocks) {
			in := place{all[i].blocks[name], join(all[i].path, name), all[i].depth + 1}
			isOutput := len(in.attributes) > 0 && len(in.arguments())+len(in.blocks) == 0
			isHinted := slices.ContainsFunc(sorted(p.needed), func(hint string) bool { return strings.HasPrefix(hint+".", in.path+".") })
			if name != "timeouts" && !isOutput && (i == 0 || isHinted || len(all) < effort/p.root.size) {
				all = append(all, in)
			}
		}
	}
	return all
}

// findNeeded adds the arguments that the errors of a creation name, if that ends them.
func (p *prober) findNeeded() {
	var added []string
	for range 4 {
		_, _, err := p.plan(nil, p.smallest(p.root, "", "", 0))
		if err == nil {
			p.Refusal = ""
			return
		}
		words := re(`\w+`).FindAllString(err.Error(), -1)
		i := slices.IndexFunc(words, func(word string) bool { return p.root.attributes[word].optional && !p.needed[word] && word != "id" })
		if p.Refusal += err.Error() + "\n"; i < 0 {
			break
		}
		p.needed[words[i]], added = true, append(added, words[i])
	}
	for _, name := range added {
		delete(p.needed, name)
	}
}

func (p *prober) call(method string, fields ...[]byte) (answer message, err error) {
	if p.silence >= 2 {
		return nil, errNoAnswer
	}
	p.Calls++
	if answer, err = p.plugin.call(method, append(fields, field(1, []byte(p.typeName)))...); err != nil {
		p.silence++
	}
	return answer, err
}

// plan gives the planned value, and the paths that force a replacement.
func (p *prober) plan(prior, config object) (planned object, forcing []string, err error) {
	answer, err := p.call("PlanResourceChange", valueField(2, prior), valueField(3, p.root.propose(config, prior)), valueField(4, config))
	if err != nil {
		return nil, nil, err
	}
	if refused := complaints(answer[4]); refused != nil {
		return nil, nil, fmt.Errorf("%.200s", refused[0].text)
	}
	if planned, _ = unpack(bytes.NewBuffer(answer.child(1).bytes(1))).(object); planned == nil {
		return nil, nil, errors.New("no plan")
	}
	for _, path := range answer[2] {
		// Terraform passes over a path whose value stays. The id is listed with any other.
		if names := namesIn(path); names != "id" && !reflect.DeepEqual(allAt(prior, names), allAt(planned, names)) {
			forcing = append(forcing, names)
		}
	}
	return planned, forcing, nil
}

// start is a configuration with the plan of its creation, which is nil if that fails, and a made-up state.
type start struct{ config, created, state object }

func (p *prober) start(config object) start {
	created, _, err := p.plan(nil, config)
	if err == nil {
		return start{config, created, p.root.applied(created, p.refusesBlanks)}
	}
	state := p.root.applied(config, p.refusesBlanks)
	if planned, _, err := p.plan(state, config); err == nil { // which adds the defaults
		state = p.root.applied(planned, p.refusesBlanks)
	}
	return start{config: config, state: state}
}

// having gives a start with one more value. Only maps, such as labels, are worth a plan, as providers copy them elsewhere.
func (p *prober) having(s start, path string, v any) start {
	if _, isMap := v.(object); isMap {
		return p.start(p.root.with(s.config, path, v))
	}
	return start{config: p.root.with(s.config, path, v), state: p.root.with(s.state, path, v)}
}

func overlap(a, b string) bool {
	return strings.HasPrefix(a+".", b+".") || strings.HasPrefix(b+".", a+".")
}

// belongsTo reports whether an edit at path accounts for a forcing path: one in the same outermost block, or google's copy of labels.
func belongsTo(forcing, path string) bool {
	outermost, _, _ := strings.Cut(path, ".")
	return overlap(forcing, outermost) || forcing == "effective_"+outermost
}

// edit gives the answer to writing v at a path.
func (p *prober) edit(from start, path string, v any) string {
	if p.silenced == path {
		return "error: skipped"
	}
	planned, forcing, err := p.plan(from.state, p.root.with(from.config, path, v))
	if err != nil {
		if errors.Is(err, errNoAnswer) {
			p.silenced = path
		}
		return "error: " + err.Error()
	}
	differs := func(planned object, path string) bool {
		return !reflect.DeepEqual(at(planned, path), at(from.state, path))
	}
	if slices.Contains(forcing, path) && differs(planned, path) {
		return replace
	}
	renews := slices.DeleteFunc(sorted(p.root.attributes), func(name string) bool {
		return !p.root.attributes[name].computed || name == path || p.restless[name] || !differs(planned, name) || slices.Contains(p.Rows[path].Renews, name)
	})
	if len(forcing)+len(renews) > 0 { // A made-up state can change, or be replaced, with no edit at all.
		unedited, forcingAnyway, err := p.plan(from.state, from.config)
		switch {
		case err != nil && len(forcing) > 0:
			return "error: with no edit: " + err.Error()
		case slices.ContainsFunc(forcing, func(other string) bool { return belongsTo(other, path) && !slices.Contains(forcingAnyway, other) }):
			return replace
		case len(forcing) > 0:
			return fmt.Sprint("error: replaced for ", forcing, ", and with no edit for ", forcingAnyway)
		}
		for _, name := range renews {
			if p.restless[name] = err == nil && differs(unedited, name); !p.restless[name] {
				p.Rows[path].Renews = append(p.Rows[path].Renews, name)
			}
		}
	}
	if differs(planned, path) {
		return update
	}
	return same
}

// askBlock adds and removes the first block, and then a second.
func (p *prober) askBlock(in place, outer, inner start) {
	r := &row{Answers: map[string]string{}, Computed: at(outer.created, in.path) == unknown{}}
	p.Rows[in.path] = r
	if in.least == 0 {
		r.Answers["unset"] = p.edit(inner, in.path, in.holding())
		if !p.needed[in.path] {
			r.Answers["set"] = p.edit(outer, in.path, at(inner.config, in.path))
		}
	}
	if in.most != 1 && !in.isSingle {
		second := p.smallest(in.block, in.path, "", 1)
		if names := in.arguments(); len(names) > 0 && reflect.DeepEqual(second, firstOf(at(inner.config, in.path))) {
			second[names[0]] = p.sample(join(in.path, names[0]), in.attributes[names[0]].ty, 1)
		}
		both := in.holding(firstOf(at(inner.config, in.path)), second)
		r.Answers["grow"] = p.edit(inner, in.path, both)
		r.Answers["shrink"] = p.edit(p.start(p.root.with(inner.config, in.path, both)), in.path, at(inner.config, in.path))
	}
}

// askArguments first edits all of a block's arguments together. That shows where a sibling decides,
// and in a deep block it stands for the single edits, if nothing forces a replacement.
func (p *prober) askArguments(in place, bare start) {
	if len(in.arguments()) == 0 {
		return
	}
	all := func(n int) start {
		return start{config: p.withAll(bare.config, in, n), state: p.withAll(bare.state, in, n)}
	}
	first, second := all(0), all(1)
	planned, forcing, err := p.plan(first.state, second.config)
	updates := func(from, to start) bool {
		_, forcing, err := p.plan(from.state, to.config)
		return err == nil && forcing == nil
	}
	allUpdate := in.depth >= 2 && err == nil && forcing == nil && updates(second, first) && updates(bare, second) && updates(second, bare)
	for _, name := range in.arguments() {
		path, a := join(in.path, name), in.attributes[name]
		r := &row{Answers: map[string]string{}, Computed: a.computed}
		if p.Rows[path] = r; at(bare.config, path) == nil && !hasUnknown(at(bare.created, path)) {
			r.Default = at(bare.created, path)
		}
		if err == nil && !reflect.DeepEqual(at(planned, path), at(first.state, path)) {
			if slices.Contains(forcing, path) {
				r.Answers["together"] = replace
			} else if !slices.ContainsFunc(forcing, func(other string) bool { return overlap(other, path) }) {
				r.Answers["together"] = update
			}
		}
		if allUpdate && r.Answers["together"] == update {
			r.Answers["change"], r.Answers["set"], r.Answers["unset"] = update, update, update
		} else {
			p.askArgument(bare, path, a)
		}
	}
}

func (p *prober) askArgument(bare start, path string, a attribute) {
	r, kind, known := p.Rows[path], kindOf(a.ty), p.candidates(path, a.ty)
	small, large := p.sample(path, a.ty, 0), p.sample(path, a.ty, 1)
	from := p.having(bare, path, small)
	if r.Answers["change"] = p.edit(from, path, large); !isDecided(r.Answers["change"]) && !strings.Contains(path, ".") {
		r.Answers["unknown"] = p.edit(from, path, unknown{}) // in a block, it often crashes the provider
	}
	switch {
	case kind == "list" || kind == "set" || kind == "map":
		both := p.sample(path, a.ty, 0, 1)
		if kind != "map" || r.Answers["change"] != update {
			r.Answers["grow"], r.Answers["shrink"] = p.edit(from, path, both), p.edit(p.having(bare, path, both), path, small)
		}
	case known.areChoices:
		p.askChoices(bare, path, known.values)
	case known.isOrdered:
		r.Answers["grow"], r.Answers["shrink"] = r.Answers["change"], p.edit(p.having(bare, path, large), path, small)
	}
	if a.required || !a.computed && r.Default != nil {
		return
	}
	if reflect.DeepEqual(large, r.Default) {
		large = small
	}
	if r.Answers["unset"] = p.edit(p.having(bare, path, large), path, nil); at(bare.config, path) != nil {
		return
	}
	r.Answers["set"] = p.edit(bare, path, large)
	if !a.computed && !strings.Contains(path, ".") {
		if p.blanks[kind] != same {
			p.blanks[kind] = p.edit(bare, path, blank(a.ty))
		}
		r.Answers["blank"] = p.blanks[kind]
	}
}

// askChoices goes from the first choice to each other and back, and if the answers differ tries every pair.
func (p *prober) askChoices(bare start, path string, choices []any) {
	mostChoices := 10
	if strings.Contains(path, ".") {
		mostChoices = 4
	}
	answers, seen := p.Rows[path].Answers, map[string]bool{}
	choices = choices[:min(len(choices), mostChoices)]
	for i, a := range choices {
		if i > 0 && (!seen[replace] || !seen[update]) {
			return
		}
		for _, b := range choices[i+1:] {
			there, back := p.edit(p.having(bare, path, a), path, b), p.edit(p.having(bare, path, b), path, a)
			answers[fmt.Sprint(a, ">", b)], answers[fmt.Sprint(b, ">", a)], seen[there], seen[back] = there, back, true, true
		}
	}
}
