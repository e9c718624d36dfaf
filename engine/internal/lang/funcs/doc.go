// Package funcs provides the functions of the Terraform language. Each is one
// row in table.go, which [Lookup] gives: what it does with its arguments, and
// its implementation, unless that needs the evaluator, as try's does.
//
// [Table] is the reference. [ShortcutFor] and [PlainShortcutFor] give the same
// results faster for common arguments, and decline the rest.
//
// Whether an error is a function.ArgError decides the summary and position of
// its diagnostic, so each function follows Terraform in that. The wording is
// our own, and does not quote arguments that may be sensitive.
package funcs
