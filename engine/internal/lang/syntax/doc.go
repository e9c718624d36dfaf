// Package syntax turns files into hclsyntax trees, whether they are written in
// HCL or in JSON, and salvages what it can from a file with a syntax error.
package syntax
