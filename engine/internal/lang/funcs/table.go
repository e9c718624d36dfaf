package funcs

import (
	"maps"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Options says what the functions can see, and whose functions they are.
type Options struct {
	// Files is what the file functions read. If it is nil they find nothing.
	Files Files

	// Tofu selects OpenTofu's functions in place of Terraform's.
	Tofu bool

	// PlanTime is the result of plantimestamp, which is unknown if this is zero.
	PlanTime time.Time
}

type table = map[string]function.Function

// Table returns the functions by name, in a map that the caller may change.
func Table(opts Options) map[string]function.Function {
	all := maps.Clone(shared())
	files := opts.Files
	if files == nil {
		files = noFiles{}
	}
	maps.Copy(all, fileFuncs(files))
	all["plantimestamp"] = planTimestampFunc(opts.PlanTime)
	all["fileset"] = fileSetFunc(files, terraformGlobs)
	if opts.Tofu {
		all["fileset"] = fileSetFunc(files, tofuGlobs)
		delete(all, "convert")
		maps.Copy(all, tofuFuncs())
	}
	return all
}

// shared holds the functions that depend on no option.
var shared = sync.OnceValue(func() table {
	all := table{}
	for _, group := range []table{
		libraryFuncs(), cidrFuncs(), collectionFuncs(), conversionFuncs(), cryptoFuncs(),
		decodeFuncs(), encodingFuncs(), guardedFuncs(), markFuncs(), numberFuncs(),
		providerFuncs(), searchFuncs(), stringFuncs(), timeFuncs(),
	} {
		maps.Copy(all, group)
	}
	return all
})

// libraryFuncs are those that need no change.
func libraryFuncs() table {
	return table{
		"abs":             stdlib.AbsoluteFunc,
		"ceil":            stdlib.CeilFunc,
		"chomp":           stdlib.ChompFunc,
		"chunklist":       stdlib.ChunklistFunc,
		"coalescelist":    stdlib.CoalesceListFunc,
		"compact":         stdlib.CompactFunc,
		"csvdecode":       stdlib.CSVDecodeFunc,
		"distinct":        stdlib.DistinctFunc,
		"element":         stdlib.ElementFunc,
		"floor":           stdlib.FloorFunc,
		"formatdate":      stdlib.FormatDateFunc,
		"keys":            stdlib.KeysFunc,
		"lower":           stdlib.LowerFunc,
		"max":             stdlib.MaxFunc,
		"min":             stdlib.MinFunc,
		"range":           stdlib.RangeFunc, // stops at 1,024 elements by itself
		"regex":           stdlib.RegexFunc,
		"reverse":         stdlib.ReverseListFunc,
		"setintersection": stdlib.SetIntersectionFunc,
		"setsubtract":     stdlib.SetSubtractFunc,
		"setunion":        stdlib.SetUnionFunc,
		"slice":           stdlib.SliceFunc,
		"sort":            stdlib.SortFunc,
		"strrev":          stdlib.ReverseFunc,
		"substr":          stdlib.SubstrFunc,
		"timeadd":         stdlib.TimeAddFunc,
		"title":           stdlib.TitleFunc,
		"trim":            stdlib.TrimFunc,
		"trimprefix":      stdlib.TrimPrefixFunc,
		"trimspace":       stdlib.TrimSpaceFunc,
		"trimsuffix":      stdlib.TrimSuffixFunc,
		"upper":           stdlib.UpperFunc,
		"values":          stdlib.ValuesFunc,
		"zipmap":          stdlib.ZipmapFunc,
	}
}
