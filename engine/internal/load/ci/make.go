package ci

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
)

// makefile follows one call of make. Its shell holds the environment.
type makefile struct {
	*shell
	macros     map[string]macro
	rules      map[string]*rule
	first      string
	exportsAll bool
	// isUncertain is set under a condition that may not hold.
	isUncertain bool
}

// macro is a variable of make.
type macro struct {
	variable
	isExpanded, isTyped bool
}

type rule struct {
	needs []string
	// assignments hold for this target and what it needs.
	assignments, recipe []text
	isDone              bool
}

// typedForMake, with a name, is the key of a variable on make's command line, which an inner make is given too.
const typedForMake = "MAKEFLAGS "

func (s *shell) runMake(args []text, at place) {
	m := &makefile{shell: s, macros: map[string]macro{}, rules: map[string]*rule{}}
	before, typed := s.fork(), args
	names, goals := []text{plain("GNUmakefile"), plain("makefile"), plain("Makefile")}, []text{}
	for ; len(args) > 0; args = args[1:] {
		name, value, isAssignment := args[0].cut("=")
		switch word := name.String(); {
		case (word == "-C" || word == "--directory" || word == "-f" || word == "--file") && (isAssignment || len(args) > 1):
			if !isAssignment {
				value, args = args[1], args[1:]
			}
			if strings.Contains(word, "f") {
				names = []text{value}
			} else {
				s.changeDir(value)
			}
		case strings.HasPrefix(word, "-"):
		case isAssignment:
			s.export(typedForMake+word, value, name.place())
		default:
			goals = append(goals, args[0])
		}
	}
	for _, key := range sortedKeys(s.vars) {
		if name, isTyped := strings.CutPrefix(key, typedForMake); isTyped || !strings.Contains(key, ":") && !m.macros[name].isTyped {
			m.macros[name] = macro{s.vars[key], true, isTyped}
		}
	}
	for name, value := range map[string]text{"MAKE": plain("make"), "CURDIR": s.vars["PWD"].value, "MAKECMDGOALS": joinWith(goals, " ")} {
		m.macros[name] = macro{variable: variable{value: value}, isExpanded: true}
	}
	if !slices.ContainsFunc(names, m.include) {
		s.runUnreadable(at)
	}
	if len(goals) == 0 {
		m.build(m.first)
	}
	// In "make $STAGE apply", each target that is named after an environment may be the one.
	computed := slices.IndexFunc(typed, func(word text) bool { return word.String() == hole && !word.isUnset() })
	if stages := filter(sortedKeys(m.rules), discover.IsEnvironmentWord); computed >= 0 && len(stages) > 0 {
		for _, stage := range stages {
			before.inChild(true, func(child *shell) {
				child.runMake(slices.Concat(typed[:computed], []text{plain(stage)}, typed[computed+1:]), at)
			})
		}
		return
	}
	for _, goal := range goals {
		if !goal.isKnown() && !goal.isUnset() {
			s.seesAllVariables = false
			s.runUnreadable(at)
		}
		m.build(goal.String())
	}
}

func (m *makefile) include(name text) bool {
	found, wasUncertain := m.matching(name), m.isUncertain
	m.isUncertain = wasUncertain || !name.isKnown()
	for _, file := range found {
		m.nested(func() { m.parse(file.whole()) })
	}
	m.isUncertain = wasUncertain
	return len(found) > 0
}

var (
	// makeLine matches a line with those that continue it.
	makeLine       = lazy.Pattern(`(?s)(?:\\\r?\n|[^\n])+`)
	makeAssignment = lazy.Pattern(`^((?:(?:export|override) +)*)([^\s:=+?!#]+)\s*(:{0,2}=|[+?!]=)\s*`)
)

func (m *makefile) parse(content text) {
	var current []*rule
	// conditions holds for each open ifeq whether its branch is taken, and whether one before it was.
	var conditions [][2]truth
	wasUncertain, defining, body := m.isUncertain, "", []text{}
	defer func() { m.isUncertain = wasUncertain }()
	for _, span := range makeLine().FindAllStringIndex(content.String(), -1) {
		raw, holds := content.slice(span[0], span[1]), yes
		for _, condition := range conditions {
			holds = min(holds, condition[0])
		}
		m.isUncertain = wasUncertain || holds == maybe
		line, _, _ := joinWith(unescaped(raw, true).split("\n"), " ").cut("#")
		keyword, rest, _ := line.trim().cut(" ")
		switch word := keyword.String(); {
		case !m.spend():
		case defining != "" && word == "endef":
			m.macros[defining], defining = macro{variable: variable{value: joinWith(body, "\n")}}, ""
		case defining != "":
			body = append(body, raw)
		case strings.HasPrefix(raw.String(), "\t") && current != nil:
			for _, r := range current {
				if holds != no {
					r.recipe = append(r.recipe, raw.trim())
				}
			}
		case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, word):
			conditions = append(conditions, [2]truth{m.condition(line.trim()), no})
		case word == "else" && len(conditions) > 0:
			last := &conditions[len(conditions)-1]
			last[1] = max(last[0], last[1])
			last[0] = min(last[1].not(), m.condition(rest.trim()))
		case word == "endif" && len(conditions) > 0:
			conditions = conditions[:len(conditions)-1]
		case holds == no || word == "":
		case word == "define":
			defining, body = strings.Trim(rest.String(), " :="), nil
		case m.assign(line.trim()):
			current = nil
		case word == "export":
			m.exportsAll = m.exportsAll || len(rest) == 0
			for _, name := range m.expand(rest).split(" ") {
				m.exportsAll = m.exportsAll || !name.isKnown()
				if v, ok := m.macros[name.String()]; ok {
					v.isExported = true
					m.macros[name.String()] = v
				} else {
					m.macros[name.String()] = macro{variable: variable{isExported: true}}
				}
			}
		case strings.HasSuffix(word, "include"):
			for _, name := range m.expand(rest).split(" ") {
				if !m.include(name) && (word == "include" || !name.isKnown()) {
					m.seesAllVariables = false
					m.maySetAny(line)
				}
			}
		default:
			current = m.addRule(line)
		}
	}
}

func (m *makefile) addRule(line text) (rules []*rule) {
	targets, rest, isRule := line.cut(":")
	if !isRule {
		m.expand(line) // for its $(eval)
		return nil
	}
	needs, recipe, _ := rest.cut(";")
	for _, target := range m.expand(targets).split(" \t") {
		name := target.String()
		if m.rules[name] == nil {
			m.rules[name] = &rule{}
		}
		if m.exportsAll = m.exportsAll || name == ".EXPORT_ALL_VARIABLES"; m.first == "" && name[0] != '.' {
			m.first = name
		}
		r := m.rules[name]
		if rules = append(rules, r); makeAssignment().MatchString(rest.trim().String()) {
			r.assignments = append(r.assignments, rest.trim())
			continue
		}
		r.needs, r.recipe = append(r.needs, strings.Fields(m.expand(needs).String())...), append(r.recipe, recipe)
	}
	return rules
}

func (m *makefile) condition(line text) truth {
	keyword, rest, _ := line.cut(" ")
	rest = rest.trim()
	holds := maybe
	switch word := keyword.String(); {
	case word == "":
		return yes
	case strings.HasSuffix(word, "def"):
		holds = isEmpty(m.get(m.expand(rest).String(), place{})).not()
	default:
		if sides := arguments(rest.slice(1, len(rest.String())-1)); len(sides) == 2 {
			if left, right := m.expand(sides[0].trim()), m.expand(sides[1].trim()); right.String() == "" {
				holds = isEmpty(left)
			} else if left.String() == "" {
				holds = isEmpty(right)
			} else {
				holds = matches(left, right)
			}
		}
	}
	if strings.HasPrefix(keyword.String(), "ifn") {
		return holds.not()
	}
	return holds
}

// assign reports whether a line is an assignment.
func (m *makefile) assign(line text) bool {
	match := makeAssignment().FindStringSubmatchIndex(line.String())
	if match == nil {
		return false
	}
	modifiers, key, operator, value := line.String()[:match[3]], line.slice(match[4], match[5]), line.String()[match[6]:match[7]], line.from(match[1])
	name := m.expand(key).String()
	old, isSet := m.macros[name]
	v := macro{variable: variable{value: value, at: key.place()}}
	switch {
	case old.isTyped && !strings.Contains(modifiers, "override"), operator == "?=" && isSet && old.value != nil:
		v = old
	case operator == "?=" && !m.lookup(name, v.at).isUnset():
		v.value = unknown("CI may set "+name+" in its settings", v.at)
	case operator == "!=":
		v.value = notWritten("a command's output", v.at)
	case operator == "+=" && old.isExpanded:
		v.value, v.isExpanded = join(old.value, plain(" "), m.expand(value)).trim(), true
	case operator == "+=":
		v.value = join(old.value, plain(" "), value).trim()
	case operator[0] == ':':
		v.value, v.isExpanded = m.expand(value), true
	}
	if m.isUncertain && v.value.String() != old.value.String() {
		v.variable = v.uncertain()
	}
	v.isExported = old.isExported || strings.Contains(modifiers, "export")
	m.macros[name] = v
	return true
}

func (m *makefile) get(name string, at place) (value text) {
	v, ok := m.macros[name]
	if !ok {
		return m.lookup(name, at)
	} else if v.isExpanded {
		return v.value
	}
	m.nested(func() { value = m.expand(v.value) })
	return value
}

// arguments splits at the commas that are in no brackets.
func arguments(t text) (all []text) {
	depth, start := 0, 0
	for i, c := range t.String() {
		if depth += bracket(c); c == ',' && depth == 0 {
			all, start = append(all, t.slice(start, i)), i+1
		}
	}
	return append(all, t.from(start))
}

func bracket(c rune) int {
	return strings.Count("({", string(c)) - strings.Count(")}", string(c))
}

func (m *makefile) expand(t text) (expanded text) {
	for m.spend() {
		before, rest, _ := t.cut("$")
		s := rest.String()
		if expanded = join(expanded, before); s == "" {
			break
		}
		depth := 0
		end := strings.IndexFunc(s, func(c rune) bool { depth += bracket(c); return depth <= 0 })
		switch {
		case s[0] == '$':
			expanded = join(expanded, rest.slice(0, 1))
		case end < 0:
			return join(expanded, notWritten("a text that its Makefile computes", rest.place()))
		case end == 0:
			expanded = join(expanded, m.get(s[:1], rest.place()))
		default:
			m.nested(func() { expanded = join(expanded, m.reference(rest.slice(1, end))) })
		}
		t = rest.from(end + 1)
	}
	return expanded
}

// reference works out what is inside $( ).
func (m *makefile) reference(inside text) text {
	function, rest, isCall := inside.cut(" ")
	args := arguments(rest.trim())
	switch name := function.String(); {
	case !isCall && !strings.Contains(name, ":"):
		return m.get(m.expand(inside).String(), inside.place())
	case name == "eval":
		m.parse(m.expand(rest))
		return nil
	case name == "error" || name == "info" || name == "warning":
		return nil
	case name == "strip":
		return joinWith(m.expand(rest).split(" \t"), " ")
	case name == "shell":
		return m.outputOf(func(child *shell) { child.run(m.expand(rest)) })
	case name == "call":
		outer := maps.Clone(m.macros)
		defer func() { m.macros = outer }()
		for i, arg := range args[1:min(len(args), 10)] {
			m.macros[string(rune('1'+i))] = macro{variable: variable{value: m.expand(arg)}, isExpanded: true}
		}
		return m.get(m.expand(args[0]).String(), inside.place())
	case name == "if" && len(args) > 1:
		switch args = append(args, nil); isEmpty(m.expand(args[0]).trim()) {
		case no:
			return m.expand(args[1])
		case yes:
			return m.expand(args[2])
		}
		wasUncertain := m.isUncertain
		m.isUncertain = true
		either := join(m.expand(args[1]), m.expand(args[2])).trim()
		if m.isUncertain = wasUncertain; len(either) == 0 {
			return nil
		}
	}
	return notWritten("a text that its Makefile computes", inside.place())
}

func (m *makefile) build(target string) {
	r, stem := m.rules[target], ""
	for _, name := range sortedKeys(m.rules) {
		prefix, suffix, isPattern := strings.Cut(name, "%")
		if rest, ok := strings.CutPrefix(target, prefix); r == nil && isPattern && ok && strings.HasSuffix(rest, suffix) {
			copied := *m.rules[name]
			r, stem = &copied, strings.TrimSuffix(rest, suffix)
			m.rules[target] = r
		}
	}
	if r == nil || r.isDone {
		return
	}
	r.isDone = true
	if len(r.assignments) > 0 {
		defer func(outer map[string]macro) { m.macros = outer }(maps.Clone(m.macros))
	}
	for _, assignment := range r.assignments {
		m.assign(assignment)
	}
	for _, need := range r.needs {
		m.nested(func() { m.build(strings.Replace(need, "%", stem, 1)) })
	}
	for name, value := range map[string]string{"@": target, "*": stem} {
		m.macros[name] = macro{variable: variable{value: plain(value)}, isExpanded: true}
	}
	var scripts []text
	for _, line := range r.recipe {
		line = m.expand(line).trim()
		scripts = append(scripts, line.from(len(line.String())-len(strings.TrimLeft(line.String(), "@-+ "))))
	}
	if m.rules[".ONESHELL"] != nil {
		scripts = []text{joinWith(scripts, "\n")}
	}
	env := mapping()
	for _, name := range sortedKeys(m.macros) {
		if v := m.macros[name]; (v.isExported || m.exportsAll) && name != "PWD" && shellName().FindString(name) == name {
			env.entries = append(env.entries, entry{name, text{{at: v.at}}, scalar(m.get(name, v.at))})
		}
	}
	for _, script := range scripts {
		m.step(script, nil, env)
	}
}
