// Package environments reads and writes tfpeel.hcl, in which a team declares its environments.
package environments

// FileName is the name of the file.
const FileName = "tfpeel.hcl"
