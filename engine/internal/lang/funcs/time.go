package funcs

import (
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// unknownUntilApply is the result of a function that a plan does not run.
func unknownUntilApply([]cty.Value) (cty.Value, error) { return cty.UnknownVal(cty.String), nil }

func planTimestampFunc(opts Options) function.Function {
	if opts.PlanTime.IsZero() {
		return newFunc(nil, cty.String, unknownUntilApply)
	}
	return newFunc(nil, cty.String, func([]cty.Value) (cty.Value, error) {
		return cty.StringVal(opts.PlanTime.UTC().Format(time.RFC3339)), nil
	})
}

func timeCmp(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i := range times {
		var err error
		if times[i], err = time.Parse(time.RFC3339, args[i].AsString()); err != nil {
			return cty.NilVal, function.NewArgErrorf(i, "must be an RFC 3339 timestamp, such as 2024-02-09T13:05:00Z")
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}
