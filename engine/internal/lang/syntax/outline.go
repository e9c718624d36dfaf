package syntax

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// Need says how much of a block to parse. The zero Need leaves the block out.
type Need struct {
	// Header asks for the type and labels, and with them the arguments and nested blocks in Names.
	Header bool
	Names  []string
	// Whole asks for everything.
	Whole bool
}

// ParseOutline gives at least the needed parts of a configuration file's blocks, for a fraction of the cost of ParseConfig.
// All but a header is at its true place. need is given each top-level block's type and text.
// A syntax error costs only the line it is on. ok is false where it may cost more: in JSON, or in a wrong encoding.
func ParseOutline(src []byte, name string, need func(blockType string, text []byte) Need) (blocks []*hclsyntax.Block, ok bool) {
	if IsJSON(name) {
		if file := ParseConfig(src, name); !file.Diags.HasErrors() || len(file.Blocks) > 0 {
			return file.Blocks, true
		}
		return ParseConfig(repairJSON(src), name).Blocks, false
	}
	if checkText(src, name) != nil {
		return nil, false
	}
	s := &skimmer{src: src}
	s.take("\ufeff")
	if blocks, ok := parseNeeded(s, name, need); ok {
		return blocks, true
	}
	if s.unclosed > 0 { // without its << or /*, the rest of the file can be read
		src = slices.Concat(src[:s.unclosed-2], []byte("??"), src[s.unclosed:])
	}
	file := ParseConfig(src, name)
	if file.Diags.HasErrors() && len(file.Blocks)+len(file.Unparsed) == 0 { // it is nested too deeply
		return parseByLine(src, name, hcl.InitialPos), true
	}
	for _, piece := range file.Unparsed {
		file.Blocks = append(file.Blocks, parseByLine(piece.SliceBytes(src), name, piece.Start)...)
	}
	return file.Blocks, true
}

// NamesSet lists the variables that a tfvars file sets. It parses their values only at a sign of a syntax error.
func NamesSet(src []byte, name string) (names []string) {
	s := &skimmer{src: src}
	s.take("\ufeff")
	if items := s.items(); !s.failed && !IsJSON(name) && checkText(src, name) == nil {
		for _, item := range items {
			if item.body == 0 {
				names = append(names, item.name)
			}
		}
		return names
	}
	attributes, _ := ParseValues(src, name) // the error is reported when the file is loaded
	for _, attribute := range attributes {
		names = append(names, attribute.Name)
	}
	return names
}

// parseNeeded gives HCL's parser only the needed stretches. It declines at any sign of a syntax error.
func parseNeeded(s *skimmer, name string, need func(string, []byte) Need) (blocks []*hclsyntax.Block, ok bool) {
	items := s.items()
	if s.failed {
		return nil, false
	}
	pos := hcl.InitialPos
	parse := func(start, end int, suffix string) *hclsyntax.Body {
		lineStart := bytes.LastIndexByte(s.src[pos.Byte:start], '\n')
		if lineStart >= 0 {
			pos.Line += bytes.Count(s.src[pos.Byte:start], []byte("\n"))
			pos.Column, pos.Byte = 1, pos.Byte+lineStart+1
		}
		pos.Column, pos.Byte = pos.Column+start-pos.Byte, start
		return parseAlone(s.src[start:end], suffix, name, pos)
	}
	for _, block := range items {
		if block.body == 0 {
			return nil, false
		}
		var parsed *hclsyntax.Body
		needed := need(block.name, s.src[block.start:block.end])
		switch {
		case needed.Whole:
			parsed, needed.Names = parse(block.start, block.end, ""), nil
		case needed.Header:
			parsed = parseHeader(block.name, s.src[block.start:block.body])
		default:
			continue
		}
		if parsed == nil || len(parsed.Blocks) != 1 {
			return nil, false
		}
		blocks = append(blocks, parsed.Blocks[0])
		if len(needed.Names) == 0 {
			continue
		}
		inside := &skimmer{src: s.src[:block.end-len("}")], at: block.body}
		for _, part := range inside.items() {
			if slices.Contains(needed.Names, part.name) && !addTo(parsed.Blocks[0], parse(part.start, part.end, "")) {
				return nil, false
			}
		}
	}
	return blocks, true
}

// parseHeader gives a body that holds one empty block, or nil. Only a label that is not a plain quoted name needs the parser.
func parseHeader(blockType string, text []byte) *hclsyntax.Body {
	block := &hclsyntax.Block{Type: blockType, Body: &hclsyntax.Body{}}
	for word := range strings.FieldsSeq(strings.TrimSuffix(string(text[len(blockType):]), "{")) {
		label := strings.Trim(word, `"`)
		if word != `"`+label+`"` || strings.Trim(label, plainLabelBytes) != "" {
			return parseAlone(text, "}", "", hcl.InitialPos)
		}
		block.Labels = append(block.Labels, label)
	}
	return &hclsyntax.Body{Blocks: hclsyntax.Blocks{block}}
}

const plainLabelBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// parseAlone parses a stretch of a file with a suffix that completes it. It gives nil for an error.
func parseAlone(text []byte, suffix, name string, start hcl.Pos) *hclsyntax.Body {
	text = slices.Concat(bytes.TrimRight(text, "\r\n"), []byte(suffix), []byte("\n"))
	body, _ := ParseWhole(text, name, start) // an outline reports no errors
	return body
}

// addTo puts what was parsed alone into its block, and reports whether there was anything.
func addTo(block *hclsyntax.Block, part *hclsyntax.Body) bool {
	if part == nil {
		return false
	}
	if block.Body.Attributes == nil {
		block.Body.Attributes = hclsyntax.Attributes{}
	}
	maps.Copy(block.Body.Attributes, part.Attributes)
	block.Body.Blocks = append(block.Body.Blocks, part.Blocks...)
	return true
}

var (
	wordStart = lazy.Pattern(`^\s*\w`)
	// lineEndings complete a line such as `backend "s3" {` or `source = "../net`.
	lineEndings = []string{"", "\n}", `"`, "{}", "\"{\n}"}
)

// parseByLine reads text whose brackets cannot be trusted, by its indentation. An unindented line may be
// a block's header, and the lines that are indented like the next one are that block's own.
func parseByLine(src []byte, name string, start hcl.Pos) (blocks []*hclsyntax.Block) {
	const notSeen = -1
	bodyIndent := notSeen
	for _, piece := range pieces(src, name, wordStart()) {
		line, _, _ := bytes.Cut(piece.SliceBytes(src), []byte("\n"))
		indent := len(line) - len(bytes.TrimLeft(line, " \t"))
		at := hcl.Pos{Line: start.Line + piece.Start.Line - 1, Column: 1, Byte: start.Byte + piece.Start.Byte}
		var parsed *hclsyntax.Body
		for _, ending := range lineEndings {
			if parsed == nil {
				parsed = parseAlone(line, ending, name, at)
			}
		}
		switch {
		case (indent == 0 || len(blocks) == 0) && parsed != nil && len(parsed.Blocks) == 1:
			blocks, bodyIndent = append(blocks, parsed.Blocks[0]), notSeen
		case len(blocks) > 0 && (bodyIndent == notSeen || indent == bodyIndent):
			bodyIndent = indent
			addTo(blocks[len(blocks)-1], parsed)
		}
	}
	return blocks
}

// jsonToken matches a string with its colon if it is a key, a bracket, or true or false.
var jsonToken = lazy.Pattern(`("(?:[^"\\\n]|\\["\\/bfnrtu])*")(\s*:)?|[][{}]|true|false`)

// repairJSON writes broken JSON again with the right commas and closing brackets.
// It drops numbers, and any key or value that lacks the other. Places in it are not the file's.
func repairJSON(src []byte) (repaired []byte) {
	var closers, key []byte
	for _, match := range jsonToken().FindAllSubmatch(src, -1) {
		token, inObject := match[0], bytes.HasSuffix(closers, []byte("}"))
		isCloser, opener := token[0] == '}' || token[0] == ']', bytes.IndexByte([]byte("{["), token[0])
		switch {
		case len(closers) == 0 && (len(repaired) > 0 || opener < 0): // outside the document
		case isCloser:
			repaired, closers, key = append(repaired, closers[len(closers)-1]), closers[:len(closers)-1], nil
		case match[2] != nil:
			key = token
		case !inObject || key != nil || opener >= 0:
			if len(repaired) > 0 && !bytes.ContainsAny(repaired[len(repaired)-1:], "{[") {
				repaired = append(repaired, ',')
			}
			if inObject {
				repaired = append(repaired, cmp.Or(string(key), `"":`)...)
			}
			if repaired, key = append(repaired, token...), nil; opener >= 0 {
				closers = append(closers, "}]"[opener])
			}
		}
	}
	slices.Reverse(closers)
	return append(repaired, closers...)
}
