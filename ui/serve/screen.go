package serve

import (
	"io"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// frameTime is the least time between two frames to one guest.
const frameTime = time.Second / 60

// A screen sends a model's frames to a guest as they change. Bubble Tea's renderer wakes 60 times a second
// for each guest and measures every line again, which in a full room takes more than the guests' keys do.
type screen struct {
	tea.Model
	size tea.WindowSizeMsg
	// pending holds the newest frame that has not been sent.
	pending chan frame
	sent    chan struct{}
}

// A frame fills its window exactly, as the explorer's do.
type frame struct {
	text string
	size tea.WindowSizeMsg
}

// openScreen takes over a terminal until close.
func openScreen(model tea.Model, terminal io.Writer) *screen {
	s := &screen{Model: model, pending: make(chan frame, 1), sent: make(chan struct{})}
	go s.send(terminal)
	return s
}

func (s *screen) close() {
	close(s.pending)
	<-s.sent
}

// Update implements [tea.Model].
func (s *screen) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	if size, ok := msg.(tea.WindowSizeMsg); ok {
		s.size = size
	}
	if s.Model, cmd = s.Model.Update(msg); s.size.Width == 0 {
		return s, cmd
	}
	select {
	case <-s.pending:
	default:
	}
	s.pending <- frame{s.View(), s.size}
	return s, cmd
}

// send ignores errors, since a write fails only when the guest has gone, which ends the program too.
func (s *screen) send(terminal io.Writer) {
	defer close(s.sent)
	// Without wrapping, a terminal that takes a character to be wider spoils only that line.
	_, _ = io.WriteString(terminal, ansi.SetModeAltScreenSaveCursor+ansi.HideCursor+ansi.SetModeBracketedPaste+ansi.ResetModeAutoWrap)
	var shown frame
	for next := range s.pending {
		if next != shown {
			_, _ = io.WriteString(terminal, next.over(shown))
			shown = next
			time.Sleep(frameTime)
		}
	}
	_, _ = io.WriteString(terminal, ansi.SetModeAutoWrap+ansi.ResetModeBracketedPaste+ansi.ShowCursor+ansi.ResetModeAltScreenSaveCursor)
}

// over gives what turns the frame on a terminal into this one.
func (f frame) over(shown frame) string {
	var out strings.Builder
	out.Grow(len(f.text) + 8*f.size.Height)
	out.WriteString(ansi.CursorHomePosition)
	old := strings.Split(shown.text, "\n")
	if f.size != shown.size {
		old = nil
		out.WriteString(ansi.EraseScreenBelow)
	}
	for i, line := range strings.Split(f.text, "\n") {
		if i > 0 {
			out.WriteString("\r\n")
		}
		if i >= len(old) || line != old[i] {
			out.WriteString(ansi.EraseLineRight)
			out.WriteString(line)
		}
	}
	return out.String()
}
