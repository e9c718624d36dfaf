package funcs

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// A verb is one % sequence of a format string.
type verb struct {
	start, end       int // its place in the string
	width, precision int
	arg              int // counted from zero
	letter           byte
}

// scanVerbs finds the verbs of a format string, with %% as a verb that takes
// no argument. It leaves syntax errors for the library to report.
func scanVerbs(format string) []verb {
	var verbs []verb
	at, next := 0, 0
	accept := func(set string) bool {
		ok := at < len(format) && strings.IndexByte(set, format[at]) >= 0
		if ok {
			at++
		}
		return ok
	}
	number := func() (n int) {
		for accept("0123456789") {
			n = cappedProduct(n, 10) + int(format[at-1]-'0')
		}
		return n
	}
	for {
		skip := strings.IndexByte(format[at:], '%')
		if skip < 0 {
			return verbs
		}
		v := verb{start: at + skip, arg: next}
		at = len(format) - len(strings.TrimLeft(format[v.start+1:], "0#-+ ")) // past the % and the flags
		v.width = number()
		if accept(".") {
			v.precision = number()
		}
		if accept("[") {
			v.arg = number() - 1
			accept("]")
		}
		if at < len(format) {
			v.letter = format[at]
			at++
		}
		if v.letter != '%' {
			next = v.arg + 1
		}
		v.end = at
		verbs = append(verbs, v)
	}
}

// numeric reports whether the verb reads its argument as a number.
func (v verb) numeric() bool { return strings.IndexByte("bdoxXeEfgG", v.letter) >= 0 }

func checkFormat(args []cty.Value) error { return checkFormatted(args, 1) }

func checkFormatList(args []cty.Value) error {
	rows := 1
	for _, arg := range args[1:] {
		rows = max(rows, sequenceLength(arg))
	}
	return checkFormatted(args, rows)
}

// checkFormatted estimates the bytes in all rows of a result together.
func checkFormatted(args []cty.Value, rows int) error {
	if !ctyval.HasValue(args[0]) {
		return nil
	}
	format, values := args[0].AsString(), args[1:]
	total := cappedProduct(rows, len(format))
	for _, v := range scanVerbs(format) {
		if v.letter == '%' || v.arg < 0 || v.arg >= len(values) {
			continue
		}
		value := values[v.arg]
		size, padding := TextBytes(value), v.width
		if sequenceLength(value) == 0 {
			size = cappedProduct(rows, size)
		}
		if v.numeric() {
			padding = max(padding, v.precision)
			if err := checkParts(value, checkNumeric); err != nil {
				return err
			}
		}
		total += max(size, cappedProduct(rows, padding))
		if err := checkBytes(total); err != nil {
			return err
		}
	}
	return checkBytes(total)
}
