package model

// MissingCheckout is the summary of the error about a Checkout.
const MissingCheckout = "Missing checkout"

// Checkout is a git submodule, or a repository beside this one, that holds a module and is not on the disk.
type Checkout struct {
	// Dir starts at the top of the repository, which is also where Command is run.
	Dir, Reason, Command string
}
