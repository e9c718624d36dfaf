// Package limits holds the bounds that keep a hostile or mistaken
// configuration from exhausting memory, stack or time. Each is far above what
// a real module needs.
package limits

const (
	// FileBytes is the size of the largest file that is read.
	FileBytes = 64 << 20

	// StringBytes is the size of the longest string that is built.
	StringBytes = 64 << 20

	// Nesting is the deepest that syntax or a decoded document may nest. The
	// parsers recurse, and a stack overflow cannot be recovered.
	Nesting = 500

	// ModuleDepth is the longest chain of module calls.
	ModuleDepth = 64

	// ModuleCalls is the most calls in a tree of modules, not counting instances.
	ModuleCalls = 50_000

	// Declarations is the most declarations in a tree of module calls, and in
	// all of its instances.
	Declarations = 2_000_000

	// Instances is the most instances that count and for_each may produce.
	Instances = 250_000

	// Elements is the most elements in one collection.
	Elements = 2_000_000

	// ValueNodes is the most nodes in one value, counted through every level.
	// Values share structure, so a small one in memory can be huge to walk.
	ValueNodes = 20_000_000

	// Exponent bounds the magnitude of a number's binary exponent. A number
	// such as 1e100000000 is short to write and enormous to print.
	Exponent = 4096

	// ValueDepth is the most levels in one value.
	ValueDepth = 5000

	// ReferenceDepth is the longest chain of references, counting the levels of
	// expression around each.
	ReferenceDepth = 100_000

	// Work is the most steps that one evaluation may take.
	Work = 200_000_000

	// ValueWork is the most steps for one named value or resource block.
	ValueWork = 20_000_000

	// Built is the most bytes that one evaluation's loops, calls and templates may
	// build. It is an estimate from what they make, not a reading of the heap, so
	// that the answer is the same on every machine and for every guest.
	Built = 1 << 30

	// ValueBuilt is the most bytes built for one named value or resource block.
	ValueBuilt = 256 << 20

	// GuestBuilt takes the place of Built for a server's guest.
	GuestBuilt = 96 << 20

	// GuestParts takes the place of ValueNodes for a guest, for a value or for all the instances of a block.
	GuestParts = 300_000
)
