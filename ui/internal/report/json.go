package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

const formatVersion = "1.0"

// header is what every document starts with.
type header struct {
	FormatVersion string           `json:"format_version"`
	Diagnostics   []diagnosticJSON `json:"diagnostics"`
}

func headerWith(diagnostics []model.Diagnostic) header {
	return header{formatVersion, each(diagnostics, toDiagnosticJSON)}
}

func headerOf(snapshot *engine.Snapshot) header { return headerWith(snapshot.Diagnostics) }

// document prints a whole answer.
func (p *Printer) document(answer any) error {
	encoded, err := encode(answer)
	if err == nil {
		p.write(string(encoded) + "\n")
	}
	return err
}

// encode also escapes what JSON allows but a terminal would act on.
func encode(answer any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(answer); err != nil {
		return nil, err
	}
	safe := make([]byte, 0, buffer.Len())
	for _, r := range string(bytes.TrimSpace(buffer.Bytes())) {
		if r >= 0x7f && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return safe, nil
}

// each converts a list. The result is never nil, which JSON would show as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func orEmpty(list []string) []string { return append([]string{}, list...) }

// valueJSON is a value with its unknown and sensitive parts flagged.
type valueJSON struct {
	Value     model.Value     `json:"value"`
	Unknown   json.RawMessage `json:"unknown"`
	Sensitive json.RawMessage `json:"sensitive"`
}

func toValueJSON(v model.Value) valueJSON {
	if v.Kind() == model.KindAbsent {
		return valueJSON{v, json.RawMessage("false"), json.RawMessage("false")}
	}
	return valueJSON{v, v.AppendUnknownJSON(nil), v.AppendSensitiveJSON(nil)}
}

// placeJSON is where something starts.
type placeJSON struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func toPlaceJSON(place model.Place) placeJSON {
	return placeJSON{place.File, place.Start.Line, place.Start.Column}
}

// layerJSON is nil for what is in no layer.
func layerJSON(layer int) *int {
	if layer == model.NoLayer {
		return nil
	}
	return &layer
}
