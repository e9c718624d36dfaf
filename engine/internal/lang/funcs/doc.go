// Package funcs provides the functions of the Terraform language, apart from
// try, can, templatefile and templatestring, which need an evaluator.
//
// [Table] is the reference. [ShortcutFor] and [PlainShortcutFor] give the same
// results faster for common arguments, and decline the rest.
//
// Whether an error is a function.ArgError decides the summary and position of
// its diagnostic, so each function follows Terraform in that. The wording is
// our own, and does not quote arguments that may be sensitive.
package funcs
