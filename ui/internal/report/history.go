package report

import (
	"encoding/json"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

type commitJSON struct {
	Commit  string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

type historyEntryJSON struct {
	commitJSON
	Kind      model.ChangeKind `json:"kind"`
	Address   string           `json:"address"`
	From      string           `json:"from,omitempty"`
	Before    model.Value      `json:"before"`
	After     model.Value      `json:"after"`
	Unknown   json.RawMessage  `json:"after_unknown"`
	Sensitive json.RawMessage  `json:"after_sensitive"`
	Origins   []originJSON     `json:"origins"`
}

type historyGapJSON struct {
	commitJSON
	Commits int    `json:"commits,omitempty"`
	Reason  string `json:"reason"`
}

// History prints a value's history, each entry as it is found.
type History struct {
	*Printer
	entries int
	gaps    []historyGapJSON
}

// historyStart opens the JSON document, which is written in parts.
const historyStart = "{\n  \"format_version\": \"" + formatVersion + "\",\n  \"diagnostics\": [],\n  \"entries\": ["

// IsEmpty reports whether nothing has been added.
func (h *History) IsEmpty() bool { return h.entries+len(h.gaps) == 0 }

// Add prints an entry at once. JSON keeps the gaps for End.
func (h *History) Add(entry model.HistoryEntry) error {
	const subjectWidth, changeWidth = 44, 36
	commit := commitJSON{entry.ID, entry.Date, entry.Subject}
	if entry.Gap != "" {
		h.gaps = append(h.gaps, historyGapJSON{commit, entry.Commits, entry.Gap})
	} else {
		h.entries++
	}
	if !h.JSON { // the columns have fixed widths, since the later rows are not known yet
		cells := present.Long.HistoryCells(entry, 2*changeWidth)
		subject, gap := cells[2].Cut(subjectWidth), draw.Space(2)
		if len(cells[4]) > 0 {
			cells[4] = draw.Space(max(changeWidth-cells[3].Width(), 0) + 2).Join(cells[4])
		}
		h.line(cells[0], gap, cells[1], gap, subject, draw.Space(subjectWidth-subject.Width()+2), cells[3], cells[4])
	} else if entry.Gap == "" {
		before, after := ",", toValueJSON(entry.After)
		if h.entries == 1 {
			before = historyStart
		}
		err := h.part(before+"\n    ", "    ", historyEntryJSON{
			commit, entry.Kind, entry.Address, entry.From, entry.Before, entry.After, after.Unknown, after.Sensitive, each(entry.Origins, toOriginJSON),
		})
		if err != nil {
			return err
		}
	}
	return h.Flush()
}

func (h *History) part(before, indent string, part any) error {
	encoded, err := encode(part)
	h.write(before + strings.ReplaceAll(string(encoded), "\n", "\n"+indent))
	return err
}

// End completes the answer.
func (h *History) End(address string) error {
	if !h.JSON {
		if h.IsEmpty() {
			h.line(bold(address), plain(present.NoHistory))
		}
		return nil
	}
	if h.entries == 0 {
		h.write(historyStart)
	}
	defer h.write("\n}\n")
	return h.part("\n  ],\n  \"gaps\": ", "  ", append([]historyGapJSON{}, h.gaps...))
}
