package main

import (
	"bytes"
	"encoding/binary"
	"math"
)

// A value is what encoding/json would give, or unknown.
type (
	object  = map[string]any
	unknown struct{}
)

// pack appends a value in MessagePack.
func pack(b []byte, v any) []byte {
	head := func(tag byte, length int) []byte {
		return binary.BigEndian.AppendUint32(append(b, tag), uint32(length))
	}
	switch v := v.(type) {
	case unknown:
		return append(b, 0xd4, 0, 0)
	case bool:
		return append(b, map[bool]byte{false: 0xc2, true: 0xc3}[v])
	case float64:
		return binary.BigEndian.AppendUint64(append(b, 0xcb), math.Float64bits(v))
	case string:
		return append(head(0xdb, len(v)), v...)
	case []any:
		b = head(0xdd, len(v))
		for _, element := range v {
			b = pack(b, element)
		}
		return b
	case object:
		if v != nil {
			b = head(0xdf, len(v))
			for name, element := range v {
				b = pack(pack(b, name), element)
			}
			return b
		}
	}
	return append(b, 0xc0)
}

func unpack(r *bytes.Buffer) any {
	number := func(size int) (n uint64) {
		for _, c := range r.Next(size) {
			n = n<<8 | uint64(c)
		}
		return n
	}
	list := func(length uint64) []any {
		all := make([]any, length)
		for i := range all {
			all[i] = unpack(r)
		}
		return all
	}
	pairs := func(length uint64) object {
		all := make(object, length)
		for range length {
			name, _ := unpack(r).(string)
			all[name] = unpack(r)
		}
		return all
	}
	switch tag := number(1); {
	case tag < 0x80 || tag >= 0xe0:
		return float64(int8(tag))
	case tag < 0x90:
		return pairs(tag & 15)
	case tag < 0xa0:
		return list(tag & 15)
	case tag < 0xc0:
		return string(r.Next(int(tag & 31)))
	case tag < 0xc2:
		return nil
	case tag < 0xc4:
		return tag == 0xc3
	case tag < 0xc7:
		return string(r.Next(int(number(1 << (tag - 0xc4)))))
	case tag < 0xca:
		r.Next(int(number(1<<(tag-0xc7))) + 1)
		return unknown{}
	case tag < 0xcb:
		return float64(math.Float32frombits(uint32(number(4))))
	case tag < 0xcc:
		return math.Float64frombits(number(8))
	case tag < 0xd0:
		return float64(number(1 << (tag - 0xcc)))
	case tag < 0xd4:
		size := 1 << (tag - 0xd0)
		return float64(int64(number(size)<<(64-8*size)) >> (64 - 8*size))
	case tag < 0xd9:
		r.Next(1 + 1<<(tag-0xd4))
		return unknown{}
	case tag < 0xdc:
		return string(r.Next(int(number(1 << (tag - 0xd9)))))
	case tag < 0xde:
		return list(number(2 << (tag - 0xdc)))
	default:
		return pairs(number(2 << (tag - 0xde)))
	}
}

// field encodes one field of a Protocol Buffers message.
func field(number byte, content []byte) []byte {
	return append(binary.AppendUvarint([]byte{number<<3 | 2}, uint64(len(content))), content...)
}

func valueField(number byte, v object) []byte { return field(number, field(1, pack(nil, v))) }

// message holds the fields of a Protocol Buffers message, by number.
type message map[uint64][][]byte

func parse(b []byte) message {
	m := message{}
	for len(b) > 0 {
		key, n := binary.Uvarint(b)
		value, size := binary.Uvarint(b[n:])
		content := []byte{byte(min(value, 255))}
		if b = b[n+size:]; key&7 == 2 {
			content, b = b[:value], b[value:]
		}
		m[key>>3] = append(m[key>>3], content)
	}
	return m
}

func (m message) bytes(number uint64) []byte {
	if len(m[number]) == 0 {
		return nil
	}
	return m[number][0]
}

func (m message) text(number uint64) string { return string(m.bytes(number)) }

func (m message) child(number uint64) message { return parse(m.bytes(number)) }

// small gives a number, or 255 for any above that.
func (m message) small(number uint64) int { return int((m.text(number) + "\x00")[0]) }
