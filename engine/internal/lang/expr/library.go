package expr

import (
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

// Library is what every Run of one project shares. It is safe for concurrent use.
type Library struct {
	Files files.Reader
	Tofu  bool
	// Guarded keeps secrets from templatestring, whose template a guest may set.
	Guarded bool
	// Budget, if set, is shared with the other guests of a server.
	Budget *Budget
	// Templates, if set, is shared with other projects.
	Templates *Templates

	functions map[string]function.Function
	*shared
}

type shared struct {
	// OtherMajor holds the providers that the configuration wants in another
	// major version than the bundled schema's. It is set while loading.
	OtherMajor map[string]bool
	planTime   time.Time

	mu        sync.Mutex
	templates map[templateKey]*parsedTemplate
}

// NewLibrary gives the functions of a dialect, which read through reader.
func NewLibrary(reader files.Reader, tofu bool) *Library {
	base := Library{Tofu: tofu, shared: &shared{planTime: time.Now(), templates: map[templateKey]*parsedTemplate{}}}
	return base.Reading(reader)
}

// Reading gives the same library with another reader.
func (l Library) Reading(reader files.Reader) *Library {
	l.Files = reader.ForData()
	l.bindFunctions()
	return &l
}

// SetPlanTime sets the result of plantimestamp. It is for loading, before any Run that could call it.
func (l *Library) SetPlanTime(t time.Time) {
	l.planTime = t
	l.bindFunctions()
}

func (l *Library) bindFunctions() {
	l.functions = funcs.Table(funcs.Options{Files: l.Files, Tofu: l.Tofu, PlanTime: l.planTime})
}

// FunctionNames lists the functions that an expression can call, in no order.
func (l *Library) FunctionNames() []string { return funcs.Names(l.Tofu) }
