package ci

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/model"
)

func wordsOf(names ...string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.Join(names, " ")), func(c rune) bool { return strings.ContainsRune(" -_./:*"+hole, c) })
}

// stageOf gives the first word such as prod in the names of a run's var-files, its workspace and its other names.
func stageOf(run Run, varFiles []string) string {
	var names []string
	for _, file := range slices.Backward(varFiles) {
		names = append(names, path.Base(file), path.Base(path.Dir(file)))
	}
	if run.Workspace != nil {
		names = append(names, run.Workspace.Text())
	}
	for i, name := range append(names, run.Names...) {
		name = strings.Join(wordsOf(name), "-")
		// A job that only plans is often called test, whichever environment it is for.
		isCheck := !run.applies && i > len(names) && strings.HasPrefix(discover.EnvironmentWordIn(name), "test")
		if discover.IsEnvironmentWord(name) && !isCheck {
			return discover.EnvironmentWordIn(name)
		}
	}
	return ""
}

var shortStages = strings.NewReplacer("production", "prod", "prd", "prod", "development", "dev", "staging", "stg", "stage", "stg", "testing", "test")

func sameStage(a, b string) bool { return shortStages.Replace(a) == shortStages.Replace(b) }

// jobWords say what a job does, and not for which environment.
var jobWords = strings.Fields("plan apply deploy deployment terraform terragrunt tofu tf ci cd pr pull request main master release run check test " +
	"drift infra infrastructure all only job stage workflow pipeline pipelines azure gitlab atlantis default env and to on push merge manual auto")

// label gives the words that may tell a run's environment from another with the same var-files.
func (r *root) label(run boundRun) []string {
	names := run.row
	if len(run.files) == 0 {
		names = run.Names
	}
	var kept []string
	rootWords := wordsOf(files.Relative(r.top, r.dir))
	for _, word := range wordsOf(names...) {
		if !slices.Contains(jobWords, word) && !slices.Contains(rootWords, word) && !slices.Contains(kept, word) {
			kept = append(kept, word)
		}
	}
	return kept
}

// describe is the same for two texts that are the same, or both unknown.
func describe(v model.Passed) string {
	return v.Name + " " + strconv.Itoa(v.After) + " " + strconv.FormatBool(v.Unknown != "") + " " + v.Text()
}

// inputs describes the variables that a run gives the root.
func (r *root) inputs(run boundRun) (all []string) {
	for _, v := range run.Variables {
		if r.isUnit || v.Name == "" || r.tree.Declares(r.dir, v.Name) {
			all = append(all, describe(v))
		}
	}
	return all
}

func workspaceOf(run boundRun) string {
	if run.Workspace == nil {
		return ""
	}
	return run.Workspace.Text()
}

// areOne reports whether two runs are for the same environment, as a plan and its apply are.
func (r *root) areOne(a, b boundRun) bool {
	differ := func(x, y string) bool { return x != "" && y != "" && x != y }
	otherState := slices.ContainsFunc(a.Backend, func(x model.Passed) bool {
		return slices.ContainsFunc(b.Backend, func(y model.Passed) bool { return x.Name == y.Name && differ(x.Text(), y.Text()) }) &&
			!slices.ContainsFunc(b.Backend, func(y model.Passed) bool { return describe(x) == describe(y) }) &&
			slices.Contains([]string{"", "key", "bucket", "prefix", "path", "address", "storage_account_name", "container_name"}, x.Name)
	})
	if !slices.Equal(a.files, b.files) || otherState || differ(workspaceOf(a), workspaceOf(b)) || differ(shortStages.Replace(a.stage), shortStages.Replace(b.stage)) {
		return false
	}
	within := func(few, many []string) bool {
		return !slices.ContainsFunc(few, func(word string) bool { return !slices.Contains(many, word) && !discover.IsEnvironmentWord(word) })
	}
	isOneWorkspace := workspaceOf(a) != "" && workspaceOf(a) == workspaceOf(b) && len(a.row) == 0
	return isOneWorkspace || slices.Equal(r.inputs(a), r.inputs(b)) || within(r.label(a), r.label(b)) || within(r.label(b), r.label(a))
}

// groups puts together the runs of each environment. A run that computes its environment counts only where no other does.
func (r *root) groups() (groups [][]boundRun) {
	runs := filter(r.bound, func(run boundRun) bool {
		return !run.isComputed || !slices.ContainsFunc(r.bound, func(other boundRun) bool {
			isNameless := run.stage == "" || slices.Equal(run.files, other.files) && sameStage(run.stage, other.stage)
			return !other.isComputed && isNameless && (len(run.files) == 0 || slices.Equal(run.files, other.files))
		})
	})
	// Those that say which environment they are for start the groups, and the others join the one whose inputs they have.
	slices.SortStableFunc(runs, func(a, b boundRun) int { return min(len(b.stage), 1) - min(len(a.stage), 1) })
	for _, run := range runs[:min(len(runs), mostRuns)] {
		best := -1
		for i, group := range groups {
			fits := r.areOne(group[0], run) && r.areOne(group[len(group)-1], run)
			if fits && (best < 0 || slices.Equal(r.inputs(group[0]), r.inputs(run))) {
				best = i
			}
		}
		if best < 0 {
			groups = append(groups, []boundRun{run})
		} else {
			groups[best] = append(groups[best], run)
		}
	}
	return groups
}

// mostRuns bounds those of one root, since each is compared with the others.
const mostRuns = 1000

// merge gives what the runs of one environment agree on, and leaves the rest unknown.
func (r *root) merge(runs []boundRun) *model.Deployment {
	if whole := filter(runs, func(run boundRun) bool { return run.IsWhole }); len(whole) > 0 {
		runs = whole
	}
	first := max(slices.IndexFunc(runs, func(run boundRun) bool { return run.applies }), 0)
	d := runs[first].Deployment
	if d.Files = map[string]uint32{}; len(runs) > 1 {
		d.ForOthers = nil
	}
	listed := func(workspace *model.Passed) []model.Passed {
		if workspace == nil {
			return nil
		}
		return []model.Passed{*workspace}
	}
	for _, run := range runs {
		maps.Copy(d.Files, run.Files)
		d.Variables, d.Secrets = agreed(d.Variables, run.Variables), slices.Concat(d.Secrets, run.Secrets)
		d.Env = agreed(d.Env, run.Env)
		if len(d.Backend) == 0 {
			d.Backend = run.Backend
		} else if len(run.Backend) > 0 {
			d.Backend = agreed(d.Backend, run.Backend)
		}
		if workspace := agreed(listed(d.Workspace), listed(run.Workspace)); len(workspace) > 0 {
			d.Workspace = &workspace[0]
		}
	}
	return &d
}

// agreed gives two lists as one, in which what only one of them has is unknown.
func agreed(ours, theirs []model.Passed) (all []model.Passed) {
	count := map[string]int{}
	for side, list := range [][]model.Passed{ours, theirs} {
		for _, v := range list {
			count[describe(v)] |= 1 << side
		}
	}
	for i, v := range slices.Concat(ours, theirs) {
		if isInBoth := count[describe(v)] == 3; !isInBoth {
			v.Parts, v.Unknown = nil, cmp.Or(v.Unknown, "two jobs disagree on it")
		} else if i >= len(ours) {
			continue
		}
		all = append(all, v)
	}
	return all
}

// names names each group by its var-files, and those that share them by what else tells them apart.
func (r *root) names(groups [][]boundRun) []string {
	names := make([]string, len(groups))
	sharing := map[string][]int{}
	for i, group := range groups {
		names[i] = r.nameByFiles(group[0], groups)
		sharing[names[i]] = append(sharing[names[i]], i)
	}
	for name, members := range sharing {
		first := groups[members[0]][0]
		passesNothing := len(r.inputs(first)) == 0 && first.Workspace == nil
		isNamedByFolder := stageOf(Run{applies: true, Names: strings.Split(files.Relative(r.top, r.dir), "/")}, nil) != ""
		if len(members) == 1 {
			if name == "" && !passesNothing && !isNamedByFolder {
				names[members[0]] = first.stage
			}
			if names[members[0]] == "" && len(groups) > 1 {
				names[members[0]] = strings.Join(r.label(first), "-")
			}
			continue
		}
		for _, words := range []func(boundRun) []string{
			func(run boundRun) []string { return []string{run.stage} },
			func(run boundRun) []string { return wordsOf(workspaceOf(run)) },
			func(run boundRun) []string { return wordsOf(run.row...) },
			func(run boundRun) []string { return r.label(boundRun{Run: run.Run}) },
		} {
			var lists [][]string
			for _, i := range members {
				lists = append(lists, words(groups[i][0]))
			}
			seen := map[string]bool{}
			for n, i := range members {
				stage := groups[i][0].stage
				own := filter(lists[n], func(word string) bool {
					return word == stage && name == "" || slices.ContainsFunc(lists, func(other []string) bool { return !slices.Contains(other, word) })
				})
				// prod.tfvars in two regions gives prod-eu and prod-us. A common.tfvars in two stages gives dev and prod.
				if name != "" && (stage == "" || discover.IsEnvironmentWord(name)) {
					own = append([]string{name}, filter(own, func(word string) bool { return word != name })...)
				} else if stage != "" && !slices.Contains(own, stage) && !discover.IsEnvironmentWord(strings.Join(own, "-")) {
					own = append([]string{stage}, own...)
				}
				names[i] = strings.Trim(strings.Join(own, "-"), "-")
				seen[names[i]] = true
			}
			if len(seen) == len(members) && !seen[""] {
				break
			}
		}
	}
	for i := range names {
		stem := cmp.Or(names[i], model.DefaultEnvironment)
		for n := 2; names[i] == "" || slices.Contains(names[:i], names[i]); n++ {
			if names[i] = stem; slices.Contains(names[:i], stem) {
				names[i] = stem + "-" + strconv.Itoa(n)
			}
		}
	}
	return names
}

// nameByFiles gives the name of the guessed environment that has a run's var-files, or that ends in one which not all groups have.
func (r *root) nameByFiles(run boundRun, groups [][]boundRun) string {
	own := filter(run.files, func(file string) bool {
		return slices.ContainsFunc(groups, func(group []boundRun) bool { return !slices.Contains(group[0].files, file) })
	})
	if len(own) == 0 {
		own = run.files
	}
	var names []string
	for _, file := range own {
		name, _, _ := strings.Cut(path.Base(file), ".")
		for _, e := range r.guessed {
			if slices.Equal(e.VarFiles, run.files) {
				return e.Name
			} else if len(e.VarFiles) > 0 && e.VarFiles[len(e.VarFiles)-1] == file {
				name = e.Name
			}
		}
		names = append(names, name)
	}
	if staged := filter(names, discover.IsEnvironmentWord); len(staged) > 0 {
		return staged[len(staged)-1]
	} else if len(names) == 0 {
		return ""
	}
	return cmp.Or(run.stage, names[len(names)-1])
}
