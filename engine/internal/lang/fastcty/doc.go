// Package fastcty holds linear-time equivalents of go-cty and HCL calls that
// are quadratic in the size of a collection.
//
// Each either gives exactly the library's result or hands the whole job to the
// library, so every error is the library's own.
package fastcty
