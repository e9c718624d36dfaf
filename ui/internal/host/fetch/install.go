package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

var errNoProgram = errors.New("fetching needs terraform or tofu on the PATH, and neither is there; --module SOURCE=DIR reads a local copy")

// callName is that of the one call in the generated configuration, and so of its package's folder.
const callName = "src"

// workPattern begins the name of a folder that a process is fetching into.
const workPattern = ".fetching-%d-"

type manifest struct{ Modules []record }

type record struct{ Key, Version, Dir string }

// install fetches a package into a folder beside its entry, which one rename then makes the entry.
func install(ctx context.Context, download engine.Download) (version string, err error) {
	program, err := findProgram(download.Tofu)
	if err != nil {
		return "", err
	}
	entry := filepath.FromSlash(download.Entry)
	if err := os.MkdirAll(filepath.Dir(entry), 0o700); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(filepath.Dir(entry), fmt.Sprintf(workPattern, os.Getpid()))
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	got, err := get(ctx, program, work, download)
	if err != nil {
		return "", err
	}
	made := filepath.Join(work, "entry")
	if err := assemble(made, filepath.Join(work, ".terraform", "modules", callName), got); err != nil {
		return "", err
	}
	if err := os.Rename(entry, filepath.Join(work, "replaced")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err := os.Rename(made, entry); err != nil && !errors.Is(err, fs.ErrExist) { // another tfpeel may have been first
		return "", err
	}
	return got.Version, nil
}

// sweep removes what processes that were killed while fetching have left in the cache, since that may hold a token.
func sweep(cache string) {
	entries, _ := os.ReadDir(cache) // there may be no cache yet
	for _, entry := range entries {
		var pid int
		if _, err := fmt.Sscanf(entry.Name(), workPattern, &pid); err == nil && hasEnded(pid) {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name())) // the next fetch tries again
		}
	}
}

func hasEnded(pid int) bool {
	process, err := os.FindProcess(pid)
	return err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func findProgram(tofu bool) (string, error) {
	names := []string{"terraform", "tofu"}
	if tofu {
		slices.Reverse(names)
	}
	for _, name := range names {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errNoProgram
}

// get runs the program on a configuration of one call. The record's Dir leads from the entry to the top of the package.
func get(ctx context.Context, program, work string, download engine.Download) (record, error) {
	call := "module \"" + callName + "\" {\n  source = " + model.Quote(download.Source) + "\n"
	if download.Version != "" {
		call += "  version = " + model.Quote(download.Version) + "\n"
	}
	if err := os.WriteFile(filepath.Join(work, "main.tf"), []byte(call+"}\n"), 0o600); err != nil {
		return record{}, err
	}
	command := exec.CommandContext(ctx, program, "get", "-no-color")
	command.Dir, command.WaitDelay = work, time.Second
	// Under a git hook, these would make the program's git write to the user's repository.
	command.Env = slices.DeleteFunc(command.Environ(), namesRepository.MatchString)
	command.Env = append(command.Env,
		"TF_DATA_DIR=.terraform", "TF_CLI_ARGS=", "TF_CLI_ARGS_get=", "CHECKPOINT_DISABLE=1", "GIT_TERMINAL_PROMPT=0")
	var progress, complaints strings.Builder
	command.Stdout, command.Stderr = &progress, &complaints
	runErr := command.Run()

	// The program also fails for what it dislikes in a package that it has fetched, such as a variable that the call does not set.
	got, fetched := installed(work, progress.String())
	if !fetched || ctx.Err() != nil {
		said := cmp.Or(strings.TrimSpace(complaints.String()), fmt.Sprint(cmp.Or(runErr, errors.New("it installed nothing"))))
		return record{}, fmt.Errorf("%s get: %s", filepath.Base(program), download.Mask(said))
	}
	dir := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(got.Dir), ".terraform/modules/"), download.Subdir)
	return record{Version: got.Version, Dir: dir}, nil
}

var (
	namesRepository = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)=`)
	installedLine   = regexp.MustCompile(`(?m)^- ` + callName + ` in (.+?)\r?$`)
	versionLine     = regexp.MustCompile(`(?m)^Downloading \S+ (\d\S*) for ` + callName + `\.\.\.`)
)

// installed finds the call in the program's list. Terraform 1.15 writes no list after any error, so its progress lines count too.
func installed(work, progress string) (got record, ok bool) {
	var list manifest
	src, _ := os.ReadFile(filepath.Join(work, ".terraform", "modules", "modules.json")) // there may be none
	if json.Unmarshal(src, &list) == nil {
		if at := slices.IndexFunc(list.Modules, func(r record) bool { return r.Key == callName }); at >= 0 {
			return list.Modules[at], true
		}
	}
	if line := versionLine.FindStringSubmatch(progress); line != nil {
		got.Version = line[1]
	}
	if line := installedLine.FindStringSubmatch(progress); line != nil {
		got.Dir = line[1]
	}
	return got, got.Dir != ""
}

// assemble makes an entry of a package. It leaves out git's own files, which hold the source with its token.
func assemble(entry, fetched string, got record) error {
	err := filepath.WalkDir(fetched, func(name string, found fs.DirEntry, err error) error {
		if err == nil && found.Name() == ".git" && found.IsDir() {
			return cmp.Or(os.RemoveAll(name), fs.SkipDir)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := os.Mkdir(entry, 0o700); err != nil {
		return err
	}
	list, err := json.Marshal(manifest{[]record{got}})
	return cmp.Or(err, os.Rename(fetched, filepath.Join(entry, callName)), os.WriteFile(filepath.Join(entry, "modules.json"), list, 0o600))
}
