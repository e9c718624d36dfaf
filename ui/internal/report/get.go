package report

import (
	"strings"
	"time"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Fetched is what "get" did about one package. Its fields are those of the JSON.
type Fetched struct {
	Source string `json:"source"`
	// Status is fetched, cached or failed.
	Status string `json:"status"`
	// Version is the one that a registry gave just now.
	Version   string    `json:"version,omitempty"`
	FetchedAt time.Time `json:"fetched_at,omitzero"`
	MayMove   bool      `json:"may_move"`
	Error     string    `json:"error,omitempty"`
}

// Got prints one package as soon as it is done, and gives its row for GotAll.
func (p *Printer) Got(download engine.Download, isNew bool, version string, err error) Fetched {
	row := Fetched{Source: download.String(), Status: "cached", Version: version, FetchedAt: download.Fetched, MayMove: download.MayMove}
	style, note := draw.Dim, ""
	switch {
	case err != nil:
		row.Status, row.Error, style = "failed", err.Error(), draw.Warning
	case isNew:
		row.Status, row.FetchedAt, style, note = "fetched", time.Now(), draw.Good, version
	case download.MayMove:
		note = "as of " + download.Fetched.Format("2006-01-02 15:04") + "; --upgrade fetches it again"
	}
	if !p.JSON {
		p.line(draw.Text(style, (row.Status + "   ")[:9]), plain(row.Source), dim(strings.TrimRight("  "+note, " ")))
		if err != nil {
			p.prose(draw.Space(9), row.Error)
		}
		_ = p.w.Flush() // Flush reports a failure.
	}
	return row
}

// GotAll ends the answer of "get".
func (p *Printer) GotAll(rows []Fetched) error {
	if p.JSON {
		return p.document(struct {
			header
			Modules []Fetched `json:"modules"`
		}{headerWith(nil), append([]Fetched{}, rows...)})
	}
	if len(rows) == 0 {
		p.line(draw.Text(draw.Good, "There is no remote module to fetch."))
	}
	return nil
}
