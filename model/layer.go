package model

// LayerKind says where a layer's values are written.
type LayerKind string

// The kinds of layer. The scratch layer holds the overrides of a what-if.
const (
	LayerDefaults LayerKind = "defaults"
	LayerEnv      LayerKind = "env"
	LayerFile     LayerKind = "file"
	LayerFlag     LayerKind = "flag"
	LayerScratch  LayerKind = "scratch"
	// LayerDeclared is the vars of an environment in tfpeel.hcl.
	LayerDeclared LayerKind = "declared"
	// LayerAssumed holds what the user has assumed of the variables that other layers leave unknown.
	LayerAssumed LayerKind = "assumed"
	// LayerCI is what a pipeline passes, or the variables of a workspace that another root declares.
	LayerCI LayerKind = "ci"
	// LayerUncertain leaves unknown what another guess at an environment's var-files would change.
	LayerUncertain LayerKind = "uncertain"
	// LayerPlan is the variables of a saved plan.
	LayerPlan LayerKind = "plan"
	// LayerTerragrunt is the inputs of a unit, or of a file that it includes.
	LayerTerragrunt LayerKind = "terragrunt"
)

// IsInFile reports whether a layer of this kind is written in a file, whose name it has.
func (k LayerKind) IsInFile() bool {
	return k != LayerDefaults && k != LayerEnv && k != LayerFlag && k != LayerScratch && k != LayerAssumed && k != LayerUncertain
}

// NoLayer stands for the layer of something that is in none.
const NoLayer = -1

// Layer is one source of values for the root module's variables.
type Layer struct {
	Index int
	Kind  LayerKind
	// Name is a file's name, "defaults", "env", "-var NAME" or "scratch".
	Name string
	// Off is set while a what-if leaves the layer out.
	Off bool
}

// Setting is one assignment to a root variable in one layer.
type Setting struct {
	Variable string
	Layer    int
	Place    Place
	// Value is as written, before conversion to the variable's type.
	Value Value
	// Undeclared is set where the root module has no such variable.
	Undeclared bool
}
