package model

// Action is what a plan does to an instance.
type Action string

// The actions. A move changes nothing but the address. Only a real plan has the last three.
const (
	ActionCreate  Action = "create"
	ActionUpdate  Action = "update"
	ActionReplace Action = "replace"
	ActionDestroy Action = "destroy"
	ActionMove    Action = "move"
	ActionForget  Action = "forget"
	ActionRead    Action = "read"
	ActionNone    Action = "no-op"
	ActionImport  Action = "import"
)

// Destroys reports whether the action deletes an object that exists.
func (a Action) Destroys() bool { return a == ActionDestroy || a == ActionReplace }

// Review is the plan that Terraform would show for a head, if its base were applied and nothing had drifted.
type Review struct {
	// Effects are in the order of the head's tree, and then of the base's for what is gone.
	Effects []Effect
	// Errors are the head's that the base does not have. BaseErrors are all of the base's.
	Errors, BaseErrors []Diagnostic
	// ReachedErrors are those of BaseErrors that an edit mends, or that are in a block which it changes.
	ReachedErrors []Diagnostic
	Gaps          []Gap
	// Outputs names the root's outputs that come, go or get another value.
	Outputs []string
	// After lists the roots that it reads whose outputs change, and that are taken to be applied first.
	After []OtherRoot
}

// Effect is what happens to one managed instance.
type Effect struct {
	Address string
	Action  Action
	// From is the address in the state, where a moved block or the implied move to or from [0] applies.
	From string
	// RekeyedFrom, on a create, is the destroyed address that has the same values, and RekeyedTo leads the other way.
	RekeyedFrom, RekeyedTo string
	// MoveFrom is what a moved block that saves a re-keyed instance names as its from.
	MoveFrom string
	// Protected is set if prevent_destroy forbids the action.
	Protected bool
	// MayReplace is set if the configuration surely changes, and the provider decides how.
	MayReplace bool
	// MayDestroy is set unless the change, whether sure or only possible, is known to be made in place.
	MayDestroy bool
	// Possible is set if it cannot be decided offline whether anything changes.
	Possible bool
	// HoldsData is set for what takes stored data with it: a disk, a machine with its boot disk, a database, a bucket.
	HoldsData bool
	// EveryPlan is set for a change that no edit causes, such as one from timestamp().
	EveryPlan bool
	// Note explains an action that the leaves do not.
	Note string
	// ReplacePaths are the parts that force a replacement, as in .boot_disk[0].source.
	ReplacePaths []string
	Causes       []Cause
	// Leaves is empty unless the instance is on both sides.
	Leaves []LeafChange
}

// Destroys reports whether an object that exists is deleted, as it is when its instance is re-keyed.
func (e *Effect) Destroys() bool { return e.Action.Destroys() || e.RekeyedFrom != "" }

// LosesData reports whether stored data goes with the object.
func (e *Effect) LosesData() bool { return e.HoldsData && e.Destroys() }

// Risk orders effects by the harm that they can do.
type Risk int

// The risks, the gravest first.
const (
	RiskDataLoss         Risk = iota // surely destroys what holds data, or what prevent_destroy protects
	RiskRekey                        // destroys and creates, which a moved block would avoid
	RiskDestroy                      // surely destroys or replaces
	RiskPossibleDestroy              // destroys or replaces, if it changes at all
	RiskPossibleDataLoss             // changes what holds data, and the provider may replace it
	RiskChange
	RiskPossibleChange
)

// Risk gives the gravest risk that applies.
func (e *Effect) Risk() Risk {
	surelyDestroys := e.Destroys() && !e.Possible
	switch {
	case surelyDestroys && (e.Protected || e.HoldsData):
		return RiskDataLoss
	case e.RekeyedFrom != "":
		return RiskRekey
	case surelyDestroys:
		return RiskDestroy
	case e.Destroys():
		return RiskPossibleDestroy
	case e.HoldsData && e.MayReplace:
		return RiskPossibleDataLoss
	case e.Possible:
		return RiskPossibleChange
	}
	return RiskChange
}

// Cause is an edited line.
type Cause struct {
	// File is relative to the root module.
	File string
	Line int
	// InBase is set for a line that only the base has.
	InBase bool
	// Text is the line without its indent, and with secrets masked.
	Text string
}

// Gap is a block or a setting whose effect could not be compared.
type Gap struct {
	Address, Reason string
	// Mend says how to get it compared, where there is a way.
	Mend string
	// Harmless is set if it cannot destroy or replace anything, as with a new module call.
	Harmless bool
	// Instances are those that a setting of a provider or a backend bears on, or that read a module or a root that is not compared.
	Instances []string
	// Edited is set if what the block is given differs, so that it may well hide a change.
	Edited bool
	// Causes are the edits to the inputs of a module that is not loaded.
	Causes []Cause
}

// EnvironmentReview is the Review of one environment.
type EnvironmentReview struct {
	Environment
	Review
	// Presence is Added or Removed for an environment that is on one side only.
	Presence ChangeKind
	// Untouched is set if it reads no file that differs, so that it was not compared.
	Untouched bool
}

// Planned is what a real plan does to one instance.
type Planned struct {
	// Effect has an Address, an Action, and perhaps From, ReplacePaths, Leaves and a Note that gives the reason.
	Effect
	// Deposed is the key of an object that a failed replacement left beside the instance's own. The action is for that object.
	Deposed string
	// Importing is set if the plan imports the object, before any action.
	Importing bool
	// ReplaceSteps are the ReplacePaths as the plan writes them: lists of names and indexes.
	ReplaceSteps []Value
	// Place is, for an instance that is destroyed, where the keys of its block are now decided.
	Place Place
}
