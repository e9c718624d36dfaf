package source

import "testing"

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"git::https://user:pw@example.com/a.git?ref=v1": "git::https://(sensitive)@example.com/a.git?ref=v1",
		"git::ssh://git@example.com/a?sshkey=abc&ref=x": "git::ssh://git@example.com/a?sshkey=(sensitive)&ref=x",
		"https://example.com/a.zip?X-Amz-Signature=abc": "https://example.com/a.zip?X-Amz-Signature=(sensitive)",
		"git@example.com:org/a.git//sub":                "git@example.com:org/a.git//sub",
	} {
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOneRepositoryHasOneLocation(t *testing.T) {
	for _, text := range []string{
		"github.com/Org/a/sub", "git@github.com:org/a.git//sub?ref=v1", "git::https://x@github.com/org/a//sub/", "git::ssh://git@github.com/org/a//sub",
	} {
		if got := Parse(text); got.Location() != "github.com/org/a" || got.Subdir != "/sub" {
			t.Errorf("%s is at %s, in %q", text, got.Location(), got.Subdir)
		}
	}
}

func TestMayMove(t *testing.T) {
	for call, want := range map[[2]string]bool{
		{"a/b/c", "1.2.3"}: false, {"a/b/c", "~> 1.2.3"}: true, {"a/b/c", ""}: true,
		{"git::x?ref=main", ""}: true, {"git::x?ref=v1.2.3", ""}: false, {"git::x?ref=0a1b2c3d", ""}: false,
	} {
		if got := Parse(call[0]).MayMove(call[1]); got != want {
			t.Errorf("%v may move: %v, want %v", call, got, want)
		}
	}
}
