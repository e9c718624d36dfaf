// Package model holds the plain data that the engine produces and the screens
// and commands show.
//
// An address is Terraform's, continued into a value with .name, ["key"] or [0].
// File names are relative to the root module and use forward slashes.
//
// Secrets are masked before they get here, unless the engine was asked to show
// them. Text may hold control characters from a module: pass it through
// Printable on its way to a terminal.
package model
