package model

// MatrixKind says what a row of a matrix is about.
type MatrixKind string

// The kinds of row. An instance row says which environments have the instance: its
// value is true, or unknown where its block could not be expanded.
const (
	MatrixVariable  MatrixKind = "variable"
	MatrixInstance  MatrixKind = "instance"
	MatrixAttribute MatrixKind = "attribute"
	MatrixOutput    MatrixKind = "output"
	MatrixDisk      MatrixKind = "disk"
)

// MatrixRow is one thing that differs between environments.
type MatrixRow struct {
	Kind MatrixKind
	// Address continues Parent, which is a variable, an instance or an output.
	// A disk row has a machine for Parent, and " disks" after it.
	Address, Parent string
	// Values are distinct, the commonest first.
	Values []MatrixValue
	// Compared names all of the environments. The rows share it.
	Compared []string
	// Paths continue Parent in each environment that has a value. They differ where a list is longer in one.
	Paths map[string]string
}

// AbsentCount counts the environments that have nothing at the address.
func (r MatrixRow) AbsentCount() int {
	count := len(r.Compared)
	for _, value := range r.Values {
		count -= len(value.Environments)
	}
	return count
}

// Absent names them, up to a number.
func (r MatrixRow) Absent(most int) (names []string) {
	has := map[string]bool{}
	for _, value := range r.Values {
		for _, name := range value.Environments {
			has[name] = true
		}
	}
	for i := 0; i < len(r.Compared) && len(names) < most; i++ {
		if !has[r.Compared[i]] {
			names = append(names, r.Compared[i])
		}
	}
	return names
}

// AddressIn gives the address that the row has in an environment.
func (r MatrixRow) AddressIn(environment string) string {
	if path, ok := r.Paths[environment]; ok {
		return r.Parent + path
	}
	return r.Address
}

// MatrixValue is a value and the environments that have it.
type MatrixValue struct {
	Value        Value
	Environments []string
}
