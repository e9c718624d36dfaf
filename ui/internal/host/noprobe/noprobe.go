// Package noprobe stops Bubble Tea v1 from asking the terminal for its
// background colour while the program starts. That question would delay every
// command, by five seconds where the terminal is silent, and swallow keys.
//
// The question is skipped on a dumb terminal, so this package claims one until
// [Restore]. Go initialises ready packages in order of import path. This one is
// ready with os, and so goes before os/signal, which Bubble Tea needs. It must
// import nothing else.
package noprobe

import "os"

var realTerm, hadTerm = os.LookupEnv("TERM")

func init() {
	_ = os.Setenv("TERM", "dumb") // If this fails, the start is only slower.
}

// Restore puts TERM back. Call it from the init function of a package that
// imports Bubble Tea.
func Restore() {
	// Neither can fail: the name and the value came from the environment.
	if hadTerm {
		_ = os.Setenv("TERM", realTerm)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
