package discover

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
)

// part is a var-file, or a folder's files that set different variables. It is an environment, a layer beneath others, or both.
type part struct {
	files []*varFile
	// words are those of its path: eu, west and prod for vars/eu-west/prod.tfvars.
	words []string
	sets  map[string]bool
	// isStage is set if one of the words names an environment, as prod does.
	isStage bool
	// position is its place among the root's parts.
	position int
}

func newPart(root string, given []*varFile) *part {
	p := &part{files: given, sets: map[string]bool{}}
	name := strings.Join(nameWords(root, given), "-")
	// pre-prod is one word, and does not extend prod.
	name = strings.NewReplacer("pre-prod", "preprod", "non-prod", "nonprod").Replace(strings.Join(splitWords(name), "-"))
	p.words, p.isStage = splitWords(name), IsEnvironmentWord(name)
	for _, file := range given {
		for _, variable := range file.names() {
			p.sets[variable] = true
		}
	}
	return p
}

func (p *part) dir() string { return path.Dir(p.files[0].path) }

// overlap counts the variables that both set.
func (p *part) overlap(other *part) (count int) {
	for variable := range p.sets {
		if other.sets[variable] {
			count++
		}
	}
	return count
}

// extends reports whether p's name is base's and more, as eu-prod is eu's and prod's.
func (p *part) extends(base *part) bool {
	more := len(p.words) - len(base.words)
	return more > 0 && len(base.words) > 0 && files.Contains(base.dir(), p.dir()) &&
		(slices.Equal(p.words[:len(base.words)], base.words) || slices.Equal(p.words[more:], base.words))
}

// buildsOn is extends, but false for a copy such as prod-dr, which sets most of what prod sets all over again.
func (p *part) buildsOn(base *part) bool {
	return p.extends(base) && (p.isStage && !base.isStage || 2*base.overlap(p) <= len(base.sets))
}

// isTwinOf reports whether two parts differ only by their folders, as acme/acme.tfvars and zeta/zeta.tfvars do.
func (p *part) isTwinOf(other *part) bool {
	isNamedAfterFolder := func(p *part) bool { return len(p.files) > 1 || p.files[0].stem() == path.Base(p.dir()) }
	return p.dir() != other.dir() && (p.files[0].stem() == other.files[0].stem() || isNamedAfterFolder(p) && isNamedAfterFolder(other))
}

// doubt is a variable that a file would set if it were among an environment's layers, or later among them.
type doubt struct {
	variable string
	file     *varFile
}

// guess is an environment as the names and the contents of var-files suggest it.
type guess struct {
	// named are the files that it is named after, and files all of its layers in order.
	named, files []*varFile
	doubts       []doubt
}

// over puts a root's own prod.tfvars over the prod.tfvars that roots share, if they set different variables.
// If they do not, the root's may be meant in place of the other, whose settings are then in doubt.
func (g guess) over(root string, shared []*varFile) guess {
	for _, file := range shared {
		if !slices.Equal(nameWords(root, []*varFile{file}), nameWords(root, g.named)) {
			continue
		}
		own, other := newPart(root, g.files), newPart(root, []*varFile{file})
		if own.overlap(other) == 0 {
			g.files = slices.Concat(other.files, g.files)
		} else {
			g.doubts = slices.Concat(g.doubts, parts{own}.doubts(parts{other}, nil))
		}
	}
	return g
}

// parts are all of one root's.
type parts []*part

// split gives a part for each file, unless there are several folders and a folder's
// files set no name twice: dev/net.tfvars and dev/db.tfvars are then two layers of dev.
func split(root string, given []*varFile) (all parts) {
	byFolder := map[string][]*varFile{}
	for _, file := range given {
		byFolder[path.Dir(file.path)] = append(byFolder[path.Dir(file.path)], file)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		group := slices.Compact(byFolder[folder])
		if areLayers(group) {
			// The shorter name comes first, so that eu lies beneath eu-west.
			slices.SortStableFunc(group, func(a, b *varFile) int { return strings.Compare(a.stem(), b.stem()) })
			all = append(all, newPart(root, group))
			continue
		}
		for file := range slices.Chunk(group, 1) {
			all = append(all, newPart(root, file))
		}
	}
	return all
}

func areLayers(given []*varFile) bool {
	var names []string
	for _, file := range given {
		if len(file.names()) == 0 || IsEnvironmentWord(file.stem()) && file.stem() != path.Base(path.Dir(file.path)) {
			return false
		}
		names = append(names, file.names()...)
	}
	return areDistinct(names)
}

func (all parts) where(keep func(*part) bool) parts {
	return slices.DeleteFunc(slices.Clone(all), func(p *part) bool { return !keep(p) })
}

// isGeneral reports whether a part is like tags.tfvars beside dev.tfvars and prod.tfvars: it is named
// after no environment, no other name extends it, and it alone sets its variables.
func (all parts) isGeneral(p *part) bool {
	isRelated := func(other *part) bool {
		return other != p && (p.overlap(other) > 0 || other.extends(p) || p.extends(other) || p.isTwinOf(other))
	}
	isAboveStage := func(other *part) bool { return other.isStage && files.Contains(p.dir(), other.dir()) }
	return !p.isStage && len(p.sets) > 0 && !slices.ContainsFunc(all, isRelated) && slices.ContainsFunc(all, isAboveStage)
}

func (all parts) inOrder() parts {
	return slices.Compact(slices.SortedFunc(slices.Values(all), func(a, b *part) int { return a.position - b.position }))
}

// extensions gives the parts that each extends, and those that build on it. It looks them up by name, as there may be thousands.
func (all parts) extensions() (extended, builtOn map[*part]parts) {
	extended, builtOn = map[*part]parts{}, map[*part]parts{}
	byName := map[string]parts{}
	for i, p := range all {
		name := strings.Join(p.words, "-")
		p.position, byName[name] = i, append(byName[name], p)
	}
	for _, p := range all {
		var named parts
		for n := 1; n < len(p.words); n++ {
			named = slices.Concat(named, byName[strings.Join(p.words[:n], "-")], byName[strings.Join(p.words[n:], "-")])
		}
		extended[p] = named.where(p.extends).inOrder()
		for _, base := range extended[p].where(p.buildsOn) {
			builtOn[base] = append(builtOn[base], p)
		}
	}
	return extended, builtOn
}

// guesses stacks the parts. One that is only a layer of others gets no environment of its own.
func (all parts) guesses() (found []guess) {
	general, stages := all.where(all.isGeneral), all.where(func(p *part) bool { return p.isStage })
	// unlike are named after no environment, and mostly set what those that are do not, as north.tfvars beside prod.tfvars.
	staged := &part{sets: map[string]bool{}}
	for _, stage := range stages {
		maps.Copy(staged.sets, stage.sets)
	}
	unlike := map[*part]bool{}
	for _, p := range all {
		isLike := func(stage *part) bool { return 2*p.overlap(stage) > len(stage.sets) }
		unlike[p] = !p.isStage && 2*p.overlap(staged) <= len(p.sets) && len(p.sets) > 0 && len(stages.where(isLike)) < len(stages)
	}
	unlikes := all.where(func(p *part) bool { return unlike[p] })
	extended, builtOn := all.extensions()
	disjoint := map[string]parts{} // the stages that set none of some variables
	for _, top := range all {
		above := builtOn[top]
		// With only prod-eu above it, prod may be deployed alone too.
		if slices.Contains(general, top) || len(above) > 1 || len(above) == 1 && !top.isStage {
			continue
		}
		bases := extended[top].where(top.buildsOn)
		slices.SortStableFunc(bases, func(a, b *part) int { return len(a.words) - len(b.words) })
		stack := slices.Concat(general.where(func(p *part) bool { return files.Contains(p.dir(), top.dir()) }), bases, parts{top})
		mayBeLayer := func(p *part) bool {
			isUnlike := (top.isStage && unlike[p] || unlike[top] && p.isStage) && !p.isTwinOf(top)
			// prod-net and prod-db may be two layers of prod.
			isOtherHalf := len(top.words) > 1 && len(p.words) > 1 && p.dir() == top.dir() && p.overlap(top) == 0 &&
				p.isStage && EnvironmentWordIn(p.files[0].stem()) == EnvironmentWordIn(top.files[0].stem())
			// eu, which is the layer of eu-prod, is none of us-prod.
			return !slices.Contains(stack, p) && (top.extends(p) || isOtherHalf || isUnlike && len(builtOn[p]) == 0)
		}
		variables := strings.Join(slices.Sorted(maps.Keys(top.sets)), " ")
		if _, isKnown := disjoint[variables]; !isKnown {
			disjoint[variables] = stages.where(func(p *part) bool { return p.overlap(top) == 0 })
		}
		candidates := slices.Concat(extended[top], disjoint[variables])
		if top.isStage {
			candidates = append(candidates, unlikes...)
		} else if unlike[top] {
			candidates = append(candidates, stages...)
		}
		g := guess{named: top.files, doubts: stack.doubts(candidates.where(mayBeLayer).inOrder(), above)}
		for _, p := range stack {
			g.files = append(g.files, p.files...)
		}
		found = append(found, g)
	}
	return found
}

// doubts lists what would differ if a stack's last part had others beneath or above it, or if its bases were in another order.
func (all parts) doubts(beneath, above parts) (found []doubt) {
	top := all[len(all)-1]
	add := func(p *part, isInDoubt func(variable string) bool) {
		for _, file := range p.files {
			for _, variable := range file.names() {
				if isInDoubt(variable) {
					found = append(found, doubt{variable, file})
				}
			}
		}
	}
	for _, p := range beneath {
		add(p, func(variable string) bool { return !top.sets[variable] })
	}
	for _, p := range above {
		add(p, func(string) bool { return true })
	}
	// Of eu and prod beneath eu-prod, either may be the later.
	for i, p := range all {
		for _, later := range all[i+1:] {
			add(p, func(variable string) bool { return later.sets[variable] && !top.sets[variable] && !later.extends(p) })
		}
	}
	return found
}
