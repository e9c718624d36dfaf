// Package git gives a revision of the user's repository as a file system, at the same
// paths as the working tree. It runs only commands that read, and none that git is configured with.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Repository is a working tree.
type Repository struct {
	// Top is its absolute path, with links resolved.
	Top string
}

// Open finds the repository that holds a folder.
func Open(ctx context.Context, dir string) (Repository, error) {
	top, err := Repository{dir}.run(ctx, "rev-parse", "--show-toplevel")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return Repository{}, errors.New("git is not installed, or not on the PATH, and it is needed to read the base\n" +
			"Install it, or compare two var-files with 'tfpeel diff'")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return Repository{}, fmt.Errorf("%s is not in a git repository, so there is no base to compare with\n"+
			"Run it in a clone, or compare two var-files with 'tfpeel diff'", dir)
	case err != nil:
		return Repository{}, err
	}
	top, err = filepath.EvalSymlinks(top)
	return Repository{top}, err
}

// Remotes gives the top of the checkout that holds a folder, and the addresses of its remotes. Outside of one there are none.
func Remotes(dir string) (top string, urls []string) {
	ctx := context.Background() // both questions are answered at once, from local files
	r, err := Open(ctx, dir)
	if err != nil {
		return "", nil
	}
	for line := range strings.Lines(r.ask(ctx, "config", "--get-regexp", `^remote\..*\.url$`)) {
		_, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		urls = append(urls, url)
	}
	return r.Top, urls
}

func (r Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	safe := []string{"-C", r.Top, "-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit", "--literal-pathspecs"}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	// Under a hook these name the hook's repository, which need not be this one.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	// With no protocol allowed, a partial clone cannot fetch what it lacks.
	cmd.Env = append(cmd.Env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1")
	return cmd
}

func (r Repository) run(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(failure.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// ask gives the answer to a question that may have none.
func (r Repository) ask(ctx context.Context, args ...string) string {
	out, err := r.run(ctx, args...)
	if err != nil {
		return ""
	}
	return out
}

func (r Repository) commit(ctx context.Context, revision string) string {
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return ""
	}
	return r.ask(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// Base is a commit to compare with.
type Base struct {
	Commit string
	// Name says how it was chosen.
	Name string
}

// Base finds a revision. With none it takes the merge base with the default branch, or HEAD on that branch.
func (r Repository) Base(ctx context.Context, revision string) (Base, error) {
	if revision == "" {
		return r.defaultBase(ctx)
	}
	if commit := r.commit(ctx, revision); commit != "" {
		return Base{commit, revision}, nil
	}
	return Base{}, r.missing(ctx, fmt.Sprintf("git knows no revision %q", revision), "Check the name, or run 'git fetch' first")
}

func (r Repository) defaultBase(ctx context.Context) (Base, error) {
	branches := []string{r.ask(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"), "origin/main", "origin/master", "main", "master", "trunk"}
	at := slices.IndexFunc(branches, func(name string) bool { return name != "" && r.commit(ctx, name) != "" })
	current := r.ask(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	switch {
	case at < 0 && r.ask(ctx, "remote") != "":
		return Base{}, r.missing(ctx, "the default branch is not here", "Name the base with --base, or run 'git remote set-head origin --auto'")
	case at < 0 && (current == "" || r.ask(ctx, "for-each-ref", "--format=%(refname:short)", "refs/heads") != current):
		return Base{}, r.missing(ctx, "no branch is known to be the default one", "Name the base with --base")
	case at < 0 || current == strings.TrimPrefix(branches[at], "origin/"):
		return r.Base(ctx, "HEAD")
	}
	if commit := r.ask(ctx, "merge-base", "HEAD", r.commit(ctx, branches[at])); commit != "" {
		return Base{commit, "the merge base with " + branches[at]}, nil
	}
	return Base{}, r.missing(ctx, "HEAD has no commit in common with "+branches[at], "Name the base with --base")
}

// missing words the lack of a commit, for which a shallow or an empty repository is the likelier cause.
func (r Repository) missing(ctx context.Context, what, advice string) error {
	switch {
	case r.ask(ctx, "rev-parse", "--is-shallow-repository") == "true":
		what += ", and this is a shallow clone"
		advice = "Run 'git fetch --unshallow' and fetch the base's branch, or check out with fetch-depth: 0 in CI"
	case r.commit(ctx, "HEAD") == "":
		what, advice = "the repository has no commit yet", "Commit once, and edits can be reviewed against that"
	}
	return errors.New(what + "\n" + advice)
}
