package model

// ExpansionKind is the construct that an expansion steps through.
type ExpansionKind string

// The kinds of expansion.
const (
	// ExpandBlock is the count or for_each of a resource or a module call.
	ExpandBlock   ExpansionKind = "block"
	ExpandDynamic ExpansionKind = "dynamic"
	// ExpandFor is a for expression, a splat or a template's for directive.
	ExpandFor ExpansionKind = "for"
	// ExpandCall is a function that makes a collection, such as merge.
	ExpandCall ExpansionKind = "call"
	// ExpandLiteral is a collection that is written out.
	ExpandLiteral ExpansionKind = "literal"
	// ExpandOnce is a block or a value that does not repeat, but holds loops.
	ExpandOnce ExpansionKind = "once"
)

// Expansion is something that makes its result one item at a time.
type Expansion struct {
	Kind ExpansionKind
	// Address is the block, instance or named value that it is written in.
	Address string
	// Name is a word or two, as in "merge" or "for host, vm". Text is its header
	// as written.
	Name, Text string
	Place      Place
	// Len is the number of iterations.
	Len int
	// Value is what an expression gives, or what a block repeats over.
	Value Value
	// Invariant is set for a for expression that is the same in every iteration around it.
	Invariant bool
	// Note says why there are no iterations, where that can be told.
	Note string
	// Problem is an error that belongs to no one iteration.
	Problem *Diagnostic
}

// Outcome says what became of one iteration's item.
type Outcome string

// The outcomes.
const (
	ItemMade Outcome = "made"
	// ItemFiltered was dropped by a condition.
	ItemFiltered Outcome = "filtered"
	// ItemGrouped joined the earlier items of its key.
	ItemGrouped Outcome = "grouped"
	// ItemReplaces took the key of an earlier item, which is lost.
	ItemReplaces Outcome = "replaces"
	// ItemDuplicate was dropped because an equal one is already there.
	ItemDuplicate Outcome = "duplicate"
	ItemFailed    Outcome = "failed"
	// ItemUnknown waits for an unknown condition, key or argument.
	ItemUnknown Outcome = "unknown"
	// ItemHidden has a sensitive condition or key.
	ItemHidden Outcome = "hidden"
)

// Iteration is one step of an expansion.
type Iteration struct {
	// Index counts from 0.
	Index     int
	Variables []Variable
	Outcome   Outcome
	// Key is the item's key or position in the result, and Value is the item.
	// Either is absent if the iteration did not get that far.
	Key, Value Value
	// Partial shows what is known of an unknown item, with ‹address› in each hole.
	Partial string
	// Address is the instance or nested block that it made, if it made one.
	Address string
	// Note gives the reason for the outcome.
	Note    string
	Problem *Diagnostic
	// Place is the part of the source that settled the outcome.
	Place Place
	// Total is the number of keys or items in the result so far.
	Total int
	// ReplacedBy is the index of the later iteration that takes this key, or 0.
	ReplacedBy int
}

// Variable is a name that a loop binds, with its value in one iteration.
type Variable struct {
	Name  string
	Value Value
}
