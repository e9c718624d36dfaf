//go:build unix

package serve_test

import (
	"os"
	"syscall"
	"testing"
)

// A guest's program that handled the signal itself would quit with no goodbye.
func TestSIGTERMSaysGoodbye(t *testing.T) {
	s := start(t)
	g := s.join("").sees("inventory")
	must(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
	g.sees("the server is shutting down. Goodbye.").exits(0)
	s.log.await(t, 0, "shutting down")
}

func TestSIGHUPReloadsAndDropsNobody(t *testing.T) {
	s := start(t, team(t))
	g := s.join("roots/app --env dev").sees("111")
	must(t, syscall.Kill(os.Getpid(), syscall.SIGHUP))
	s.log.await(t, 0, "reloaded: ")
	g.press(")").sees("999")
}
