package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// downloads are the folders of fetched modules, which are ignored and hold nothing of the user's own.
var downloads = []string{".terraform/modules/", ".terragrunt-cache/", ".terragrunt-stack/"}

// Ignored gives a test for the files, by absolute path, that git ignores in the checkout that holds a folder.
// It is nil if there are none. If the folder itself is ignored, it leaves out the configuration, or nothing could show.
func Ignored(ctx context.Context, dir string) (func(file string) bool, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !inCheckout(dir) {
		return nil, err
	}
	r, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	listed, err := r.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil || listed == "" {
		return nil, err
	}
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		ignored[filepath.Join(r.Top, name)] = true
	}
	isIgnored := func(file string) bool {
		if slices.ContainsFunc(downloads, func(folder string) bool { return strings.Contains(filepath.ToSlash(file), "/"+folder) }) {
			return false
		}
		for ; !ignored[file] && file != filepath.Dir(file); file = filepath.Dir(file) {
		}
		return ignored[file]
	}
	if isIgnored(dir) {
		return func(file string) bool {
			return isIgnored(file) && !slices.Contains([]string{".tf", ".tofu"}, filepath.Ext(strings.TrimSuffix(file, ".json")))
		}, nil
	}
	return isIgnored, nil
}

// inCheckout needs no git, so a folder outside of any checkout is served where git is not installed.
func inCheckout(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil || dir != filepath.Dir(dir) && inCheckout(filepath.Dir(dir))
}
