package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/model"
)

var (
	// environmentFolders hold one folder or file for each environment.
	environmentFolders = []string{"env", "envs", "environment", "environments", "stages", "workspaces"}
	// InputFolders are the folders in which people keep var-files.
	InputFolders = append([]string{"tfvars", "vars", "variables", "config", "configs"}, environmentFolders...)

	environmentWord, hasEnvironmentWord = lazy.Pattern(environmentWords), lazy.Matcher(environmentWords)
)

const environmentWords = `(?i)(^|[-_.])(dev|development|test|testing|qa|uat|int|integration|sandbox|sbox|demo|` +
	`aat|ithc|perftest|preview|stg|stage|staging|(pre|non)?-?prod|production|prd)\d*($|[-_.])`

// IsEnvironmentWord reports whether a name holds a word such as dev or prod.
func IsEnvironmentWord(word string) bool { return hasEnvironmentWord(word) }

// EnvironmentWordIn gives prod for weu-prod, and any name with no such word as it is.
func EnvironmentWordIn(name string) string {
	return cmp.Or(strings.Trim(environmentWord().FindString(name), "-_."), name)
}

// distinctWords gives a file's folders and stem, without the folders that it shares with a root.
// For infra/env/prod.tfvars and the root infra/app, they are env and prod.
func distinctWords(f *varFile, root string) []string {
	words, rootWords := append(strings.Split(path.Dir(f.path), "/"), f.stem()), strings.Split(root, "/")
	for len(words) > 1 && len(rootWords) > 0 && words[0] == rootWords[0] {
		words, rootWords = words[1:], rootWords[1:]
	}
	return words
}

func splitWords(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".-_", r) })
}

// nameWords gives the folders and the stem that may name a file, or the folders of several.
func nameWords(root string, given []*varFile) []string {
	words := distinctWords(given[0], root)
	if len(given) > 1 || given[0].isShared() {
		words = words[:len(words)-1]
	}
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool {
		isRootName := word == path.Base(root) && !IsEnvironmentWord(word)
		return isRootName || slices.Contains(InputFolders, word) || slices.Contains([]string{".", "terraform", "main", "inputs"}, word)
	})
}

// environmentNames gives each stack the part of its path that tells it from the others.
func environmentNames(root string, stacks []guess) []string {
	paths := make([][]string, len(stacks))
	for i, stack := range stacks {
		if paths[i] = nameWords(root, stack.named); len(paths[i]) == 0 && len(stack.named) > 1 {
			paths[i] = []string{stack.named[len(stack.named)-1].stem()} // they have no folder to be named after
		}
	}
	names := tellApart(paths, "-")
	isTaken := map[string]bool{}
	for i, name := range names {
		if isTaken[name] {
			names[i] = strings.TrimPrefix(stacks[i].named[0].path, root+"/")
		}
		isTaken[names[i]] = true
	}
	return names
}

// tellApart joins the words of each path that not all of them have. With none left, it takes the last.
func tellApart(paths [][]string, separator string) []string {
	counts := map[string]int{}
	for _, words := range paths {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			counts[word]++
		}
	}
	names := make([]string, len(paths))
	for i, words := range paths {
		kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return counts[word] == len(paths) })
		if len(kept) == 0 {
			kept = words[max(0, len(words)-1):]
		}
		names[i] = cmp.Or(strings.Join(kept, separator), model.DefaultEnvironment)
	}
	return names
}

// Relate fills in each environment's Family and Label. Roots with one environment each are a family if their
// paths differ only in the name of an environment, or if they are units of one module, which units gives by folder.
func Relate(all []model.Environment, top string, units map[string]string) {
	firstUnit := map[string]string{}
	perRoot, members := map[string]int{}, map[string][]int{}
	for _, environment := range all {
		perRoot[environment.Root]++
	}
	for i, environment := range all {
		all[i].Family, all[i].Label = environment.Root, environment.Name
		if perRoot[environment.Root] == 1 {
			family := folderPattern(top, environment.Root)
			if module := units[environment.Root]; module != "" {
				// The source is not kept, since it may hold a token.
				firstUnit[module] = cmp.Or(firstUnit[module], environment.Root)
				family = "units like " + firstUnit[module]
			}
			members[family] = append(members[family], i)
		}
	}
	for family, indexes := range members {
		if len(indexes) < 2 {
			continue
		}
		var paths [][]string
		for _, i := range indexes {
			paths = append(paths, strings.Split(all[i].Root, "/"))
		}
		labels, isTaken := folderLabels(paths), map[string]bool{}
		for at, i := range indexes {
			all[i].Family, all[i].Label = family, labels[at]
			if isTaken[labels[at]] {
				all[i].Label = strings.TrimPrefix(all[i].Root, top+"/")
			}
			isTaken[labels[at]] = true
		}
	}
}

// folderLabels names each path by the deepest folder that tells them all apart, cut down to the
// environment's name if it holds one: live/shop-dev/app and live/shop-prod/app give dev and prod.
func folderLabels(paths [][]string) []string {
	for depth := 1; ; depth++ {
		var names []string
		var words [][]string
		for _, folders := range paths {
			if depth > len(folders) {
				return tellApart(paths, "/")
			}
			names, words = append(names, folders[len(folders)-depth]), append(words, strings.Split(folders[len(folders)-depth], "-"))
		}
		if !areDistinct(names) {
			continue
		}
		if short := tellApart(words, "-"); areDistinct(short) && !slices.ContainsFunc(short, func(s string) bool { return !IsEnvironmentWord(s) }) {
			return short
		}
		return names
	}
}

func areDistinct(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names)
}

// folderPattern puts * for each folder below top that names an environment.
func folderPattern(top, root string) string {
	words := strings.Split(strings.TrimPrefix(root, top+"/"), "/")
	for i, word := range slices.Backward(words) {
		words[i] = environmentWord().ReplaceAllString(word, "$1*$4")
		if i > 0 && slices.Contains(environmentFolders, words[i-1]) {
			words[i] = "*"
		}
	}
	return path.Join(top, path.Join(words...))
}
