package model

// Planned is what a real plan does to one instance.
type Planned struct {
	// Effect has an Address, an Action, and perhaps From, ReplacePaths, Leaves and a Note that gives the reason.
	Effect
	// ReplaceSteps are the ReplacePaths as the plan writes them: lists of names and indexes.
	ReplaceSteps []Value
	// Place is, for an instance that is destroyed, where the keys of its block are now decided.
	Place Place
}
