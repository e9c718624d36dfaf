package model

// Provenance says where one leaf came from.
type Provenance struct {
	Address string
	Value   Value
	// Partial shows what is known of an unknown value, with ‹address› in each
	// hole. It is empty if nothing is.
	Partial string
	// Origins are the places whose content is in the leaf. Those in a layer
	// come first, the latest layer leading.
	Origins []Origin
	// Overridden are the values that stood at this path and lost.
	Overridden []Origin
	// SelectedBy are the origins of what chose the value without being in it.
	SelectedBy []Origin
	// Steps lead from the leaf back to its origins.
	Steps []Step
	// Conditions are the tests that chose the value, each once: the Text as written, and true or false as the Note.
	Conditions []Step
	// EditReplaces, which only a resource's argument has, tells whether any other value replaces the instance, or some do.
	// It is asked late, since the answer needs a provider's table.
	EditReplaces func() (always, sometimes bool)
}

// OriginKind says what sort of place a value came from.
type OriginKind string

// The kinds of origin.
const (
	FromFile      OriginKind = "file"
	FromDefault   OriginKind = "default"
	FromEnv       OriginKind = "env"
	FromFlag      OriginKind = "flag"
	FromWorkspace OriginKind = "workspace"
	FromState     OriginKind = "state"
	FromAssumed   OriginKind = "assumed"
	FromMock      OriginKind = "mock"
	FromPlan      OriginKind = "plan"
	FromUnknown   OriginKind = "unknown"
)

// Origin is a place where a value, or a part of one, is written.
type Origin struct {
	Kind OriginKind
	// Place is zero for a value that is in no file.
	Place Place
	Layer int
	// Name identifies an origin that a place alone does not: TF_VAR_x, -var x,
	// or the address of what is unknown, assumed or read from state.
	Name string
	// Note says what an unknown waits for.
	Note  string
	Value Value
	// AfterApply is set for an unknown that a provider or an apply fills in, so that there is nothing to supply.
	AfterApply bool
	// In is set for an origin in another root, and Via is then the address of the output that this root reads.
	In  OtherRoot
	Via string
}

// StepKind says what part a step plays in a chain.
type StepKind string

// The kinds of step.
const (
	// StepVia is an expression that the value passed through.
	StepVia StepKind = "via"
	// StepOrigin is where the value, or a part of it, is written.
	StepOrigin StepKind = "origin"
	// StepOverridden is a value that lost.
	StepOverridden StepKind = "overridden"
	// StepSkipped is an argument that try or coalesce passed over.
	StepSkipped StepKind = "skipped"
	// StepUnknown is what an unknown value waits for.
	StepUnknown StepKind = "unknown"
)

// Step is one line of the way from a leaf back to its origins. A chain stays at
// one Depth, and goes one deeper for each operand where it forks.
type Step struct {
	Depth int
	Kind  StepKind
	// Text is the expression or the value, on one line.
	Text string
	// Note says what happened here, as in "argument 2 wins" or id = "a".
	Note  string
	Place Place
	Layer int
	// Address is the named value that this step reads, if it reads one.
	Address string
	// In is set for a step in another root, where its Address is. Its Place is named from this one.
	In OtherRoot
}

// Absence says why a block has no instance.
type Absence struct {
	Address string
	// Text is one sentence, as in "count is 0 because var.create is false".
	Text  string
	Place Place
	// Reasons trace the operands that decided it. Each Address is the operand
	// as it is written.
	Reasons []Provenance
	// Assume holds the ADDRESS=EXPR forms that would unlock a waiting block.
	Assume []string
}

// Use is one leaf that an input reaches.
type Use struct {
	Address string
	Value   Value
	// Role is "value" where the input is in the leaf, "selects" where it chose
	// the leaf or its instance, and "overridden" where it lost.
	Role string
	// In is the environment that has the leaf, where several were asked.
	In OtherRoot
}

// Unknown is something that cannot be known offline.
type Unknown struct {
	Address string
	// Reason says what it waits for.
	Reason string
	Place  Place
	// Blocks lists those that cannot expand without it.
	Blocks []string
	// Values counts the leaves of instances and outputs that it holds back.
	Values int
	// Assume is an ADDRESS=EXPR to fill in. It is empty if none would help.
	Assume string
	// Get is set for a module that is not loaded: the command or the flag that supplies it.
	// Fetchable is set if that is "tfpeel get".
	Get       string
	Fetchable bool
	// AfterApply is set for an unknown that a provider or an apply fills in, so that there is nothing to supply.
	AfterApply bool
}
