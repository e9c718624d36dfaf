package disks

import (
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Unused lists the disks that surely no machine uses, if there are machines. It leaves out those that
// something hidden may attach, and those passed to a machine in another way, as
// to a script that attaches them.
func (l *Layout) Unused() []*Resource {
	doubtful := append(slices.Collect(maps.Keys(l.undecidedBlocks)), l.Hidden...)
	inDoubt := map[config.Site]bool{}
	for _, block := range l.diskDecls {
		inDoubt[siteOf(block)] = slices.ContainsFunc(doubtful, func(cell *eval.Cell) bool { return l.mayAttach(cell, block) })
	}
	unused := slices.DeleteFunc(slices.Clone(l.Disks), func(r *Resource) bool { return len(r.Links) > 0 || inDoubt[siteOf(r.Cell)] })
	if len(unused) == 0 || len(l.Machines) == 0 {
		return nil
	}
	users := l.users(unused)
	scripted := l.scriptedProviders()
	return slices.DeleteFunc(unused, func(disk *Resource) bool {
		_, named := plainText(field("name").in(disk.Written))
		return users[disk.Instance] != "" || scripted[disk.provider] || disk.provider.byName && !named
	})
}

// mayAttach reports whether a block whose links cannot all be told may attach a disk that another makes.
func (l *Layout) mayAttach(cell, made *eval.Cell) bool {
	disk, _ := roleOf(made.Decl)
	role, known := roleOf(cell.Decl)
	if known {
		return role.disk == nil && role.provider == disk.provider && (role.provider.byName || l.Waits(cell, made))
	}
	// If a call has instances, users reads their inputs.
	return len(cell.Instances) == 0 && (disk.provider.byName || cell.Module.Children[cell.Decl] != nil || l.Waits(cell, made))
}

// users gives, for each of some disks, what is given its identity or its name and may use it, such as a Kubernetes volume.
func (l *Layout) users(unused []*Resource) map[*eval.Instance]string {
	if len(unused) == 0 {
		return nil
	}
	passed, names, user := map[*eval.Instance]string{}, map[string]string{}, ""
	blocks := slices.DeleteFunc(slices.Clone(l.diskDecls), func(block *eval.Cell) bool {
		return !slices.ContainsFunc(unused, func(disk *Resource) bool { return siteOf(disk.Cell) == siteOf(block) })
	})
	noteDisks := trace.Query{Observe: func(v trace.Visit) bool {
		if v.Instance != nil && len(v.Path) > 0 && isIdentity(v.Path[0]) {
			passed[v.Instance] = user
		}
		return v.Instance == nil || l.byInstance[v.Instance] == nil
	}}
	l.EachCell(func(cell *eval.Cell) {
		role, known := roleOf(cell.Decl)
		foreign := cell.Kind == model.BlockModule && cell.Module.Children[cell.Decl] == nil ||
			cell.Kind == model.BlockResource && slices.Contains(otherUsers, cell.Type)
		if len(cell.Instances) == 0 || !foreign && (!known || role.machine == nil) {
			return
		}
		waits := slices.ContainsFunc(blocks, func(block *eval.Cell) bool { return l.Waits(cell, block) })
		for _, instance := range cell.Instances {
			user = instance.Address
			address.Leaves(instance.Written, nil, func(at address.Path, leaf cty.Value) {
				if text, ok := plainText(leaf); ok && foreign {
					names[path.Base(text)] = user
				}
				if waits && (!leaf.IsKnown() || leaf.Type() == cty.String) {
					l.Trace.Written(instance, at, noteDisks)
				}
			})
		}
	})
	for _, disk := range unused {
		if name, named := plainText(field("name").in(disk.Written)); named && disk.provider.byName && passed[disk.Instance] == "" {
			passed[disk.Instance] = names[name]
		}
	}
	return passed
}

// scriptedProviders gives those with a machine whose script attaches disks, which
// it may find by a tag.
func (l *Layout) scriptedProviders() map[*provider]bool {
	scripted := map[*provider]bool{}
	for _, machine := range l.Machines {
		address.Leaves(machine.Written, nil, func(_ address.Path, leaf cty.Value) {
			text, _ := plainText(leaf)
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
				text = string(decoded)
			}
			if slices.ContainsFunc(machine.provider.commands, func(command string) bool { return strings.Contains(text, command) }) {
				scripted[machine.provider] = true
			}
		})
	}
	return scripted
}

func isIdentity(attribute address.Step) bool {
	return slices.Contains([]string{"id", "self_link", "name", "arn"}, attribute.Text())
}
