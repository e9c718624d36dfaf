package disks

import (
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// nameKey finds the resources of one name. A name is unique only within a zone,
// so each is filed under its zones, and under anyZone.
type nameKey struct {
	provider   *provider
	kind       kind
	name, zone string
}

const (
	anyZone = "*"
	noZone  = ""
	// holeMark starts an unknown part of a partly known string.
	holeMark = "‹"
)

// location narrows a name down. What is not written or not known matches all.
type location struct {
	zones          []string
	project, group string
}

func (r *Resource) location() location {
	where := location{zones: zonesOf(r.zone.in(r.Written))}
	where.project, _ = plainText(field("project").in(r.Written))
	where.group, _ = plainText(r.group.in(r.Written))
	return where
}

// zonesOf reads one zone or a list of them, each of which may be a URL.
func zonesOf(v cty.Value) (zones []string) {
	if !ctyval.IsPresent(v) || !v.IsWhollyKnown() {
		return nil
	}
	address.Leaves(v, nil, func(_ address.Path, leaf cty.Value) {
		if zone, ok := plainText(leaf); ok && zone != "" {
			zones = append(zones, path.Base(zone))
		}
	})
	return zones
}

// add lists a resource, and files it under its name.
func (l *Layout) add(r *Resource) {
	l.byInstance[r.Instance] = r
	if r.disk != nil {
		l.Disks = append(l.Disks, r)
	} else {
		l.Machines = append(l.Machines, r)
	}
	written := field("name").in(r.Written)
	name, known := plainText(written)
	if !known || l.mayBeGuessed(written) || !r.provider.byName || r.IsTemplate() {
		return
	}
	zones := r.location().zones
	if len(zones) == 0 {
		zones = []string{noZone}
	}
	for _, zone := range append(zones, anyZone) {
		key := nameKey{r.provider, r.kind(), name, zone}
		l.named[key] = append(l.named[key], r)
	}
}

// mayBeGuessed picks a secret name, which must not be seen to equal one that a guest has typed.
func (l *Layout) mayBeGuessed(name cty.Value) bool {
	return l.Result.Guesses.Any() && name.IsMarked()
}

// byName finds the resources that a string names.
func (l *Layout) byName(n trace.Node, p *provider, wanted kind, where location) match {
	if !p.byName || l.mayBeGuessed(l.Trace.Value(n)) {
		return match{}
	}
	text, known := plainText(l.Trace.Value(n))
	if !known {
		text = strings.Trim(why.Partial(l.Query, nil, l.NodeTraceFunc(n)), `"`)
	}
	name, where, ok := p.parse(text, wanted, where)
	if !ok {
		return match{}
	}
	zones := []string{anyZone}
	if len(where.zones) > 0 {
		zones = []string{where.zones[0], noZone}
	}
	var found []*Resource
	for _, zone := range zones {
		for _, r := range l.named[nameKey{p, wanted, name, zone}] {
			if there := r.location(); agree(where.project, there.project) && agree(where.group, there.group) {
				found = append(found, r)
			}
			if len(found) > maxCandidates {
				return match{undecided: true}
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return match{resources: found, possible: len(found) > 1}
}

func agree(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }

// parse reads a bare name, or a path such as projects/p/zones/z/disks/name.
func (p *provider) parse(text string, wanted kind, near location) (name string, where location, ok bool) {
	words := strings.Split(text, "/")
	name, segment := words[len(words)-1], p.machineSegment
	if wanted == isDisk {
		segment = p.diskSegment
	}
	if len(words) == 1 {
		return name, near, name != ""
	}
	after := func(word string) string {
		i := slices.IndexFunc(words[:len(words)-1], func(w string) bool { return word != "" && strings.EqualFold(w, word) })
		if i < 0 || strings.Contains(words[i+1], holeMark) {
			return ""
		}
		return words[i+1]
	}
	where = location{zones: near.zones, project: after("projects"), group: after(p.groupSegment)}
	if zone := after("zones"); zone != "" {
		where.zones = []string{zone}
	}
	return name, where, strings.EqualFold(words[len(words)-2], segment)
}
