package funcs

import (
	"strings"

	"github.com/zclconf/go-cty/cty/function"
)

// Function is one row of the table of functions: how to compute it, and what it
// does with its arguments. Code that needs to know the latter asks here, and
// keeps no list of names.
type Function struct {
	Flow Flow
	// Format is what the function parses or writes, if its Flow is Decodes or Serializes.
	Format Format

	traits Trait
	// impl computes the result, or bind does if that depends on the Options.
	impl function.Function
	bind func(Options) function.Function
	// shortcut, if set, is tried before impl.
	shortcut Shortcut
}

// Format is the name of a data format, as a user reads it.
type Format string

// The formats.
const (
	JSON Format = "JSON"
	YAML Format = "YAML"
	CSV  Format = "CSV"
)

// Flow says how a result is made from the arguments. The tracer has a rule for each.
type Flow uint8

// The flows. The order matters: flowTraits reads them in runs.
const (
	Computes       Flow = iota // a new value, from all that the arguments hold
	RunsInProvider             // a value that only a provider can compute
	Measures                   // a fact about an argument, but not about its content: length
	Tests                      // whether the argument fails: can
	Searches                   // whether or where a list has a value: contains
	Splits                     // the stretches of a text: split
	Joins                      // one text of many: join
	Counts                     // a series of numbers: range
	FileText                   // a file's content as it is: file
	FileBytes                  // a file's content, encoded: filebase64
	Decodes                    // the data in a text: jsondecode
	Serializes                 // data as text: jsonencode
	Renders                    // a template's output: templatefile

	Converts // the first argument, with another type or other marks: tolist

	FirstValid    // the first argument that does not fail: try
	FirstNonBlank // the first that is neither null nor "": coalesce
	FirstNonEmpty // the first that has elements: coalescelist

	PicksByKey   // lookup
	PicksByIndex // element
	PicksOnly    // one

	Merges        // merge
	Zips          // zipmap
	Concatenates  // concat
	Flattens      // flatten
	ListsKeys     // keys
	ListsValues   // values
	Selects       // some or all elements of a list, in any order: compact, distinct, sort
	MatchesKeys   // matchkeys
	Slices        // slice
	Reverses      // reverse
	Chunks        // chunklist
	Multiplies    // setproduct
	CombinesSets  // setunion, setintersection
	SubtractsSets // setsubtract
	Transposes    // transpose
	FormatsEach   // formatlist

	Flows // the number of flows
)

// Trait is a set of facts about a function.
type Trait uint32

// The traits. The first four follow from the Flow, and a row lists the others.
const (
	PassesThrough Trait = 1 << iota // the result is the first argument
	ChoosesOne                      // the result is one of the arguments
	PicksElement                    // the result is one element of the first argument
	MovesElements                   // each element of the result comes from elements of the arguments

	Regroups          // builds a collection in a way that is worth showing item by item
	Aggregates        // makes one string or number of a whole collection
	Enumerates        // numbers things off by position: range, cidrsubnet
	IgnoresOrder      // the order of a list that it is given does not show in the order of the result
	DropsDuplicates   // keeps one of several equal elements
	DropsBlanks       // leaves out null and ""
	EmptyWithArgument // the result is empty, or 0, just when its one argument is empty
	ReadsShapeOnly    // an unknown element of an argument does not make the whole result unknown
	NeedsAllKeys      // has no result until every key of its argument is known
	Encodes           // writes its one argument in another notation
	Impure            // gives a new result on each apply, and so is unknown in a plan
	MarksSensitive    // makes a secret of its argument
	HoistsMarks       // a mark at any depth of an argument marks the whole result
	ReadsFile         // the first argument is a path, at which it reads the disk
	TakesPattern      // the first argument is a regular expression
	TakesType         // the second argument is a type, and not a value
	CatchesErrors     // an argument may fail without failing the call
	NeedsEvaluator    // has no implementation here, since it evaluates expressions
	terraformOnly
	tofuOnly
)

func flowTraits(flow Flow) Trait {
	switch {
	case flow >= Merges:
		return MovesElements
	case flow >= PicksByKey:
		return PicksElement
	case flow >= FirstValid:
		return ChoosesOne
	case flow == Converts:
		return PassesThrough
	}
	return 0
}

// Has reports whether the function has any of the traits.
func (f *Function) Has(traits Trait) bool { return (f.traits|flowTraits(f.Flow))&traits != 0 }

var undefined, ofProvider = &Function{}, &Function{Flow: RunsInProvider}

// Lookup gives the row for a name without core::. A name that has none gets a
// row with no traits, never nil.
func Lookup(name string) *Function {
	if f := functions[name]; f != nil {
		return f
	}
	if strings.HasPrefix(name, "provider::") {
		return ofProvider
	}
	return undefined
}
