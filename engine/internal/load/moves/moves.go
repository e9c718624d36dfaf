// Package moves follows the addresses in a prior state through moved blocks.
package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// Move says where an instance ends up.
type Move struct {
	To string
	// Blocks are the moved blocks that it went through. The implied move between no key and [0] has none.
	Blocks []hcl.Range
}

// Apply gives the moves of those prior resource instances that move, by their prior address.
// An instance stops short of an address that is occupied.
func Apply(c *config.Config, prior []string) map[string]Move {
	paths, occupied := map[string]address.Path{}, map[string]bool{}
	for _, name := range prior {
		if path, err := address.Parse(name); err == nil {
			paths[name], occupied[name], occupied[withoutKey(path).Address()+anyKey] = path, true, true
			for _, module := range modulesOf(c, path) {
				occupied[path[:module.steps].Address()] = true
			}
		}
	}
	moved, taken, blocks := map[string]Move{}, map[string]bool{}, index(c)
	for _, name := range slices.Sorted(slices.Values(prior)) {
		var move Move
		path, used := paths[name], map[hcl.Range]bool{}
		if to := blocks.implied(c, path); to != nil && !occupied[to.Address()] { // it comes before the moves of the calls around it
			path, move.To = to, to.Address()
		}
		for path != nil {
			next := blocks.nextHop(c, path, used)
			if next.to == nil || occupied[next.needsFree] || taken[next.to.Address()] {
				break
			}
			path, move, used[next.block] = next.to, Move{next.to.Address(), append(move.Blocks, next.block)}, true
		}
		if move.To != "" && !occupied[move.To] && !taken[move.To] {
			moved[name], taken[move.To] = move, true
		}
	}
	return moved
}

// anyKey follows a resource's address to stand for all of its instances.
const anyKey = "[*]"

// module is a module instance that an address passes through.
type module struct {
	// tree is nil if the configuration no longer has the call, or it is not loaded.
	tree *config.Tree
	// steps is the length of the module instance's own address.
	steps int
}

// modulesOf lists the module instances that hold a resource instance, from the root.
func modulesOf(c *config.Config, path address.Path) []module {
	all := []module{{tree: c.Root}}
	for m := all[0]; m.steps+2 < len(path) && path[m.steps].Name == "module"; all = append(all, m) {
		if m.tree != nil {
			m.tree = m.tree.Children[m.tree.Decl(path[m.steps:m.steps+2].Address())]
		}
		if m.steps += 2; path[m.steps].Kind != address.Attr {
			m.steps++
		}
	}
	return all
}

// written is an address as a module's moved blocks write it.
type written struct {
	in      *config.Module
	address string
}

// statements finds the moved blocks of a configuration.
type statements struct {
	from map[written][]config.Move
	// names holds both ends of each, without their keys.
	names map[written]bool
}

func index(c *config.Config) statements {
	s := statements{map[written][]config.Move{}, map[written]bool{}}
	for _, in := range c.Modules {
		for _, move := range in.Moves {
			from := written{in, move.From.Address()}
			s.from[from] = append(s.from[from], move)
			s.names[written{in, withoutKey(move.From).Address()}], s.names[written{in, withoutKey(move.To).Address()}] = true, true
		}
	}
	return s
}

type hop struct {
	to    address.Path
	block hcl.Range
	// needsFree is the module instance, resource or resource instance that must not exist yet.
	needsFree string
}

// nextHop applies the unused block that names an address most closely.
func (s statements) nextHop(c *config.Config, path address.Path, used map[hcl.Range]bool) (next hop) {
	longest := 0
	for _, m := range modulesOf(c, path) {
		if m.tree == nil {
			break
		}
		var matching []config.Move
		for end := len(path); end > m.steps && len(m.tree.Moves) > 0; end-- {
			matching = append(matching, s.from[written{m.tree.Module, path[m.steps:end].Address()}]...)
		}
		for _, block := range matching {
			end := m.steps + len(block.From)
			if end <= longest || used[block.Range] {
				continue
			}
			// With a key on neither side a block moves all instances. Otherwise a side with none means the instance with none.
			whole, keyFollows := block.IsWhole(), end < len(path) && path[end].Kind != address.Attr
			if keyFollows && !whole {
				continue
			}
			to := slices.Concat(path[:m.steps], block.To, path[end:])
			longest, next = end, hop{to, block.Range, to.Address()}
			switch target, _ := config.EndpointOf(block.To); { // it was checked when read
			case target.IsCall && keyFollows:
				next.needsFree = to[:m.steps+len(block.To)+1].Address()
			case target.IsCall:
				next.needsFree = to[:m.steps+len(block.To)].Address()
			case whole:
				next.needsFree = withoutKey(to).Address() + anyKey
			}
		}
	}
	return next
}

// implied gives the address of an instance whose resource gained or lost count, or nil. OpenTofu moves the calls around it likewise.
func (s statements) implied(c *config.Config, path address.Path) address.Path {
	modules, to := modulesOf(c, path), path
	for n, end := len(modules), len(path); n > 0; n, end = n-1, modules[n-1].steps { // from the inside, so that earlier steps stay put
		if n == len(modules) || c.Tofu {
			to = slices.Concat(s.withImpliedKey(modules[:n], path[:end]), to[end:])
		}
	}
	if equal(to, path) {
		return nil
	}
	return to
}

// withImpliedKey takes an instance of a resource or a call in the last of some modules. A moved block that names it switches the move off.
func (s statements) withImpliedKey(modules []module, instance address.Path) address.Path {
	own, block := modules[len(modules)-1], withoutKey(instance)
	if own.tree == nil {
		return instance
	}
	for _, m := range modules {
		if len(m.tree.Moves) > 0 && s.names[written{m.tree.Module, block[m.steps:].Address()}] {
			return instance
		}
	}
	first := block.Then(address.At(0))
	switch decl := own.tree.Decl(block[own.steps:].Address()); {
	case decl == nil || decl.Repetition == model.ForEach:
	case decl.Repetition == model.Count && !hasKey(instance):
		return first
	case decl.Repetition != model.Count && equal(instance, first):
		return block
	}
	return instance
}

func hasKey(path address.Path) bool { return len(path) > 0 && path[len(path)-1].Kind != address.Attr }

func withoutKey(path address.Path) address.Path {
	if hasKey(path) {
		return path[:len(path)-1]
	}
	return path
}

func equal(a, b address.Path) bool {
	return slices.EqualFunc(a, b, func(a, b address.Step) bool { return a.Kind == b.Kind && a.Text() == b.Text() })
}
