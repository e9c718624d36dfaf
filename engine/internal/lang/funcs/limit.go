package funcs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

// ErrLimit is wrapped by the error of a call that would pass one of the bounds
// in package limits. Terraform might have succeeded, so try and can must not
// treat it as an ordinary failure.
var ErrLimit = errors.New("over tfpeel's limit")

// longestNumber is the longest text read as a number; parsing is quadratic.
const longestNumber = 4 * limits.Exponent

func overLimit(limit int, of string) error {
	return fmt.Errorf("%w of %d %s", ErrLimit, limit, of)
}

func checkLimit(n, limit int, of string) error {
	if n > limit {
		return overLimit(limit, of)
	}
	return nil
}

func checkBytes(n int) error { return checkLimit(n, limits.StringBytes, "bytes in a string") }

func checkElements(n int) error { return checkLimit(n, limits.Elements, "elements in a collection") }

func checkNodes(n int) error { return checkLimit(n, limits.ValueNodes, "parts in a value") }

func checkNesting(n int) error { return checkLimit(n, limits.Nesting, "levels of nesting") }

func checkDigits(n int) error { return checkLimit(n, longestNumber, "characters in a number") }

// checkExponent passes anything but a known number that is too large or small.
func checkExponent(v cty.Value) error {
	if fastcty.OutOfRange(v) {
		return overLimit(limits.Exponent, "for a number's binary exponent")
	}
	return nil
}

// checkParts applies a check to a value and to all that is in it.
func checkParts(v cty.Value, check func(cty.Value) error) error {
	for _, part := range cty.DeepValues(v) {
		if err := check(part); err != nil {
			return err
		}
	}
	return nil
}

// checkNumeric is checkExponent for a value that may be a number in a string.
func checkNumeric(v cty.Value) error {
	v, _ = v.Unmark()
	if v.Type() != cty.String || !ctyval.HasValue(v) {
		return checkExponent(v)
	}
	return checkNumberText(v.AsString())
}

// checkNumberText passes text that is not a number, for its reader to refuse.
func checkNumberText(s string) error {
	if len(s) > longestNumber {
		number := s[:len(s)-len(strings.TrimLeft(s, "0123456789.eE+-"))]
		digits := 0
		for _, digit := range "0123456789" {
			digits += strings.Count(number, string(digit))
		}
		if err := checkDigits(digits); err != nil {
			return err
		}
	}
	if n, err := cty.ParseNumberVal(s); err == nil {
		return checkExponent(n)
	}
	return nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNumberByte(c byte) bool {
	return isDigit(c) || c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-'
}

// cappedProduct multiplies two sizes, stopping far above every limit rather than
// overflowing.
func cappedProduct(a, b int) int {
	const ceiling = 1 << 29
	if a != 0 && b > ceiling/a {
		return ceiling
	}
	return a * b
}

// TextBytes estimates from below the length of v written out, and stops
// counting once that is over the limit.
func TextBytes(v cty.Value) int {
	v, _ = v.Unmark()
	switch {
	case !ctyval.HasValue(v):
		return 0
	case v.Type() == cty.String:
		return len(v.AsString())
	case !v.CanIterateElements():
		return 1
	}
	total := 0
	for key, elem := range v.Elements() {
		if ctyval.IsMap(v.Type()) {
			total += len(key.AsString())
		}
		if total += TextBytes(elem); total > limits.StringBytes {
			break
		}
	}
	return total
}
