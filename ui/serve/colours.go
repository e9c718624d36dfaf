package serve

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

// answerTime is how long a terminal has to say what its background is.
const answerTime = 400 * time.Millisecond

// backgroundAnswer also matches an answer that is cut short at the end of the text, without its last group.
var backgroundAnswer = regexp.MustCompile(`\x1b\]11;([^\a\x1b]{0,40})(?:(\a|\x1b\\)|\x1b?$)`)

// newRenderer chooses a guest's colours. The background is that of a flag, of their environment, or else what their
// terminal answers. One that is silent gets its own 16 colours, which suit any background.
func newRenderer(environment []string, flag string, terminal io.Writer, answers <-chan string) *lipgloss.Renderer {
	variables := map[string]string{}
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	profile, isDark := termenv.ANSI256, true
	switch term, colours := variables["TERM"], variables["COLORFGBG"]; {
	case variables["NO_COLOR"] != "" || term == "" || term == "dumb" || strings.HasPrefix(term, "vt"):
		profile = termenv.Ascii
	case variables["COLORTERM"] == "" && slices.Contains([]string{"ansi", "linux", "screen", "xterm-color", "xterm-16color"}, term):
		profile = termenv.ANSI
	case flag != "":
		isDark = flag == "--dark"
	case colours != "":
		isDark = !strings.HasSuffix(colours, ";7") && !strings.HasSuffix(colours, ";15")
	default:
		profile, isDark = askBackground(terminal, answers)
	}
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	renderer.SetHasDarkBackground(isDark)
	return renderer
}

// askBackground reads no input itself, so a silent client cannot stall it and no early key is lost.
func askBackground(terminal io.Writer, answers <-chan string) (_ termenv.Profile, isDark bool) {
	_, _ = io.WriteString(terminal, ansi.RequestBackgroundColor) // A failure brings no answer.
	select {
	case answer := <-answers:
		if colour := ansi.XParseColor(answer); colour != nil {
			red, green, blue, _ := colour.RGBA()
			return termenv.ANSI256, 3*red+6*green+blue < 10*0x8000
		}
	case <-time.After(answerTime):
	}
	return termenv.ANSI, true
}
