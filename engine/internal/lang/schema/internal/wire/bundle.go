package wire

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
	"sort"
	"strings"
)

// Bundle is many tables, laid out to be searched in place with no index to
// load: the number of records, the offset of each and of the end, and then the
// records in order of name. Numbers are 32 bits, little-endian.
//
// A record is its name, a zero byte and its content. "aws/0/aws_instance" holds
// a deflated table, and "=aws" that provider's version.
type Bundle string

// ErrAbsent is returned for a type that is not in the bundle.
var ErrAbsent = errors.New("no such type in the schema bundle")

// versionPrefix sorts before any letter, which puts the versions first.
const versionPrefix = "="

func (k Key) recordName() string {
	return k.Provider + "/" + string('0'+rune(k.Kind)) + "/" + k.Type
}

// Pack makes a bundle. The same input gives the same bytes.
func Pack(tables map[Key]Table, versions map[string]string) (Bundle, error) {
	records := map[string]string{}
	for provider, version := range versions {
		records[versionPrefix+provider] = version
	}
	w, err := flate.NewWriter(io.Discard, flate.BestCompression)
	if err != nil {
		return "", err
	}
	for key, table := range tables {
		var plain []byte
		for _, row := range table {
			plain = row.appendTo(plain)
		}
		var packed bytes.Buffer
		w.Reset(&packed)
		_, err := w.Write(plain)
		if err = errors.Join(err, w.Close()); err != nil {
			return "", err
		}
		records[key.recordName()] = packed.String()
	}

	start := 4 * (len(records) + 2)
	head := binary.LittleEndian.AppendUint32(nil, uint32(len(records)))
	var body []byte
	for _, name := range slices.Sorted(maps.Keys(records)) {
		head = binary.LittleEndian.AppendUint32(head, uint32(start+len(body)))
		body = append(body, name+"\x00"+records[name]...)
	}
	head = binary.LittleEndian.AppendUint32(head, uint32(start+len(body)))
	return Bundle(head) + Bundle(body), nil
}

// Table unpacks one resource type.
func (b Bundle) Table(key Key) (Table, error) {
	want := key.recordName()
	i, found := sort.Find(b.word(0), func(i int) int {
		name, _ := b.record(i)
		return strings.Compare(want, name)
	})
	if !found {
		return nil, ErrAbsent
	}
	_, packed := b.record(i)
	plain, err := io.ReadAll(flate.NewReader(strings.NewReader(packed)))
	if err != nil {
		return nil, errDamaged
	}
	return parseTable(string(plain))
}

// Keys lists the resource types, in order.
func (b Bundle) Keys() []Key {
	var keys []Key
	for i := range b.word(0) {
		name, _ := b.record(i)
		if parts := strings.SplitN(name, "/", 3); len(parts) == 3 {
			keys = append(keys, Key{parts[0], Kind(parts[1][0] - '0'), parts[2]})
		}
	}
	return keys
}

// Versions returns the version of each provider.
func (b Bundle) Versions() map[string]string {
	versions := map[string]string{}
	for i := range b.word(0) {
		name, version := b.record(i)
		provider, ok := strings.CutPrefix(name, versionPrefix)
		if !ok {
			break
		}
		versions[provider] = version
	}
	return versions
}

func (b Bundle) word(i int) int {
	return int(binary.LittleEndian.Uint32([]byte(b[4*i : 4*i+4])))
}

func (b Bundle) record(i int) (name, content string) {
	name, content, _ = strings.Cut(string(b[b.word(i+1):b.word(i+2)]), "\x00")
	return name, content
}
