package files

import (
	"bytes"
	"slices"
	"sync"
)

// keptVersions is how many contents of one file or folder stay parsed: enough
// for a git revision beside the working tree, and no more however often it is saved.
const keptVersions = 2

// Source is one file that a parse is made from.
type Source struct {
	Name    string
	Content []byte
	// Failure says why there is no content.
	Failure string
}

func (s Source) equal(other Source) bool {
	return s.Name == other.Name && s.Failure == other.Failure && bytes.Equal(s.Content, other.Content)
}

// Parses keeps what was made from files, and gives it again while their content
// is the same, from whichever Store it comes. It is safe for concurrent use. A
// nil *Parses keeps nothing.
type Parses[K comparable, V any] struct {
	mu sync.Mutex
	// versions are in the order of their last use, the latest first.
	versions, inherited map[K][]*version[V]
	count               int
}

type version[V any] struct {
	sources []Source
	result  func() (V, error)
}

// Get gives the result of parse, which may depend only on the key and the
// sources. The result is shared, and must not be modified.
func (p *Parses[K, V]) Get(key K, sources []Source, parse func() (V, error)) (V, error) {
	if p == nil {
		return parse()
	}
	p.mu.Lock()
	if p.versions == nil {
		p.versions = map[K][]*version[V]{}
	}
	kept, ok := p.versions[key]
	if !ok {
		kept = p.inherited[key]
	}
	at := slices.IndexFunc(kept, func(v *version[V]) bool { return slices.EqualFunc(v.sources, sources, Source.equal) })
	if at < 0 {
		kept = append(kept[:min(len(kept), keptVersions-1)], &version[V]{sources, sync.OnceValues(parse)})
		at = len(kept) - 1
		p.count++
	}
	found := kept[at]
	p.versions[key] = slices.Insert(slices.Delete(kept, at, at+1), 0, found)
	p.mu.Unlock()
	return found.result()
}

// Keep takes over from another Parses what was asked for in it, and not what that only took over itself.
func (p *Parses[K, V]) Keep(earlier *Parses[K, V]) {
	earlier.mu.Lock()
	defer earlier.mu.Unlock()
	p.inherited = make(map[K][]*version[V], len(earlier.versions))
	for key, versions := range earlier.versions {
		p.inherited[key] = slices.Clone(versions)
	}
}

// Count is the number of parses made so far.
func (p *Parses[K, V]) Count() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.count
}
