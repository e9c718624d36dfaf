// Package wire holds the stored forms of provider schemas: the JSON that
// Terraform prints, and the bundle that is made from it. It is apart from
// package schema so that the generator builds when there is no bundle.
package wire

import (
	"encoding/binary"
	"errors"
	"strings"
)

// Kind is the kind of block that a type is for.
type Kind uint8

// The kinds, for resource, data and ephemeral blocks.
const (
	Managed Kind = iota
	Data
	Ephemeral
)

// Key names one resource type.
type Key struct {
	Provider string
	Kind     Kind
	Type     string
}

// Table is one resource type, with a row for each distinct block in it. Rows
// refer only to earlier rows, and the last is the resource itself. Some types
// repeat the same blocks thousands of times, which this folds away.
type Table []Row

// Row is the attributes and nested blocks of one block.
type Row []Field

// Field is an attribute or a nested block.
type Field struct {
	Name    string
	Flags   Flags
	Nesting Nesting

	// Type is cty's JSON for the type of a field that is not nested.
	Type string

	// Row is the content of a field that is nested.
	Row                int
	MinItems, MaxItems int
}

// Flags are the properties of a field.
type Flags uint8

// The flags. IsBlock tells a nested block from a nested attribute.
const (
	Required Flags = 1 << iota
	Optional
	Computed
	Sensitive
	WriteOnly
	IsBlock
)

// Nesting says how the elements of a field are gathered.
type Nesting uint8

// The nestings.
const (
	NotNested Nesting = iota
	Single
	List
	Set
	Map
)

var errDamaged = errors.New("the schema bundle is damaged")

func (r Row) appendTo(b []byte) []byte {
	b = appendNumber(b, len(r))
	for _, f := range r {
		b = append(appendText(b, f.Name), byte(f.Flags), byte(f.Nesting))
		if f.Nesting == NotNested {
			b = appendText(b, f.Type)
			continue
		}
		b = appendNumber(appendNumber(appendNumber(b, f.Row), f.MinItems), f.MaxItems)
	}
	return b
}

func appendNumber(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendText(b []byte, s string) []byte { return append(appendNumber(b, len(s)), s...) }

func parseTable(data string) (Table, error) {
	var table Table
	s := scanner{data: data, Reader: strings.NewReader(data)}
	for s.Len() > 0 && !s.failed {
		row := make(Row, s.length())
		for i := range row {
			f := &row[i]
			f.Name, f.Flags, f.Nesting = s.text(), Flags(s.number()), Nesting(s.number())
			if f.Nesting == NotNested {
				f.Type = s.text()
				continue
			}
			f.Row, f.MinItems, f.MaxItems = s.number(), s.number(), s.number()
			s.failed = s.failed || f.Row >= len(table)
		}
		table = append(table, row)
	}
	if s.failed || len(table) == 0 {
		return nil, errDamaged
	}
	return table, nil
}

// scanner reads numbers and texts, and remembers whether any read failed.
type scanner struct {
	*strings.Reader
	data   string
	failed bool
}

func (s *scanner) number() int {
	n, err := binary.ReadUvarint(s)
	s.failed = s.failed || err != nil
	return int(n)
}

func (s *scanner) length() int {
	n := s.number()
	if n < 0 || n > s.Len() {
		s.failed = true
		return 0
	}
	return n
}

func (s *scanner) text() string {
	n := s.length()
	rest := s.data[len(s.data)-s.Len():]
	s.Reset(rest[n:])
	return rest[:n]
}
