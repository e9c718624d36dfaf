package model

// DefaultEnvironment names the one environment of a root module that has no var-files to choose from.
const DefaultEnvironment = "default"

// Environment is a root module and the inputs that it is planned with. Its
// folders and files are paths in the file system.
type Environment struct {
	Name, Root string
	// Family is the same for environments that are alternatives: those of one root,
	// a folder for each environment, or the Terragrunt units of one module.
	Family string
	// Label tells the environment apart in its family. It is Name, unless folders tell them apart.
	Label string

	// VarFiles are in the order applied.
	VarFiles []string
	// Vars names the variables that File sets, above the var-files.
	Vars        []string
	Workspace   string
	AssumeFiles []string

	// File is the tfpeel.hcl that declares the environment, at Line. It is empty for one that was found.
	File string
	Line int

	// Deployment is nil if no pipeline is seen to give it anything.
	Deployment *Deployment
	// IsNeverDeployed is set if the pipelines that deploy Root were read whole, and none uses these var-files.
	IsNeverDeployed bool
	// Unread lists the pipelines that might deploy it, and could not be read.
	Unread []UnreadFile
	// Uncertain makes variables unknown above VarFiles, where those are a guess. Each has only a Name and an Unknown.
	Uncertain []Passed

	// IsUnit is set where Root is a Terragrunt unit.
	IsUnit bool
	// ReadsWorkspace is set where the root's text names terraform.workspace.
	ReadsWorkspace bool
	// Shared holds what several roots declare of the settings in VarFiles that they all read.
	Shared []SharedSetting
	// SetBy names, for each variable, the environments of Root that set it.
	SetBy map[string][]string
}

// SharedSetting is a name in a var-file that several roots read, and that one of them declares.
type SharedSetting struct {
	File, Name string
	// Secret is set if any of them declares it sensitive or ephemeral.
	Secret bool
}

// IsDeclared reports whether a tfpeel.hcl declares the environment.
func (e Environment) IsDeclared() bool { return e.File != "" }

// IsTyped reports whether the environment is made of flags, and is not one of the repository's.
func (e Environment) IsTyped() bool { return e.Family == "" }

// Siblings picks the environments of e's family, in the order given.
func (e Environment) Siblings(all []Environment) (family []Environment) {
	for _, other := range all {
		if other.Family == e.Family {
			family = append(family, other)
		}
	}
	return family
}
