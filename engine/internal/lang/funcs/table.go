package funcs

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"math"
	"net/url"
	"path"
	"strings"
	"time"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Options says what the functions can see, and whose functions they are.
type Options struct {
	// Files is what the file functions read.
	Files Files

	// Tofu selects OpenTofu's functions in place of Terraform's.
	Tofu bool

	// PlanTime is the result of plantimestamp, which is unknown if this is zero.
	PlanTime time.Time
}

// Table returns the implementations by name, in a map that the caller may change.
func Table(opts Options) map[string]function.Function {
	all := make(map[string]function.Function, len(functions))
	for _, name := range Names(opts.Tofu) {
		if f := functions[name]; f.bind != nil {
			all[name] = f.bind(opts)
		} else if !f.Has(NeedsEvaluator) {
			all[name] = f.impl
		}
	}
	return all
}

// Names lists the functions of Terraform or of OpenTofu, in no order.
func Names(tofu bool) (names []string) {
	for name, f := range functions {
		if tofu && !f.Has(terraformOnly) || !tofu && !f.Has(tofuOnly) {
			names = append(names, name)
		}
	}
	return names
}

// functions has one row for each function. A row with no Flow is one that Computes.
var functions = map[string]*Function{
	// Errors and templates.
	"can":            {Flow: Tests, traits: NeedsEvaluator | CatchesErrors},
	"try":            {Flow: FirstValid, traits: NeedsEvaluator | CatchesErrors},
	"templatefile":   {Flow: Renders, traits: NeedsEvaluator | ReadsFile | Aggregates},
	"templatestring": {Flow: Renders, traits: NeedsEvaluator},

	// Types and marks.
	"convert":         {Flow: Converts, traits: TakesType | terraformOnly, impl: convertFunc()},
	"tobool":          conversion(cty.Bool, 0),
	"tolist":          conversion(cty.List(cty.DynamicPseudoType), EmptyWithArgument),
	"tomap":           conversion(cty.Map(cty.DynamicPseudoType), EmptyWithArgument|NeedsAllKeys),
	"tonumber":        conversion(cty.Number, 0),
	"toset":           conversion(cty.Set(cty.DynamicPseudoType), EmptyWithArgument|IgnoresOrder|DropsDuplicates),
	"tostring":        conversion(cty.String, 0),
	"ephemeralasnull": {Flow: Converts, impl: markFunc(ephemeralAsNull)},
	"issensitive":     {Flow: Measures, bind: isSensitiveFunc},
	"nonsensitive":    {Flow: Converts, traits: EmptyWithArgument, impl: markFunc(nonsensitive)},
	"sensitive":       {Flow: Converts, traits: MarksSensitive, impl: markFunc(sensitive)},

	// Reading collections.
	"alltrue":      withConversion(Function{traits: IgnoresOrder, impl: newFunc(boolList, cty.Bool, allTrue)}),
	"anytrue":      withConversion(Function{traits: IgnoresOrder, impl: newFunc(boolList, cty.Bool, anyTrue)}),
	"coalesce":     {Flow: FirstNonBlank, impl: coalesceFunc(), shortcut: quickCoalesce},
	"coalescelist": {Flow: FirstNonEmpty, traits: ReadsShapeOnly, impl: stdlib.CoalesceListFunc},
	"contains":     {Flow: Searches, traits: IgnoresOrder | HoistsMarks, impl: containsFunc, shortcut: quickContains},
	"element":      {Flow: PicksByIndex, traits: ReadsShapeOnly, impl: stdlib.ElementFunc, shortcut: quickElement},
	"index":        {Flow: Searches, traits: HoistsMarks, impl: newFunc(listAndValue, cty.Number, index), shortcut: quickIndex},
	"length":       {Flow: Measures, traits: readsKeys | EmptyWithArgument, impl: lengthFunc(), shortcut: quickLength},
	"lookup":       {Flow: PicksByKey, traits: ReadsShapeOnly, impl: lookupFunc, shortcut: quickLookup},
	"one":          {Flow: PicksOnly, traits: IgnoresOrder, impl: oneFunc()},

	// Building collections.
	"chunklist": withConversion(Function{Flow: Chunks, impl: stdlib.ChunklistFunc}),
	"compact":   withConversion(Function{Flow: Selects, traits: DropsBlanks, impl: stdlib.CompactFunc}),
	"concat":    {Flow: Concatenates, traits: Regroups | ReadsShapeOnly, impl: concatFunc, shortcut: quickConcat},
	"distinct": {Flow: Selects, traits: Regroups | DropsDuplicates | HoistsMarks,
		impl: stdlib.DistinctFunc, shortcut: quickDistinct},
	"flatten":         {Flow: Flattens, traits: Regroups, impl: checked(stdlib.FlattenFunc, checkFlatten), shortcut: quickFlatten},
	"keys":            {Flow: ListsKeys, traits: readsKeys | EmptyWithArgument, impl: stdlib.KeysFunc, shortcut: quickKeys},
	"list":            {impl: removedFunc("list was removed in Terraform 0.15; write tolist([ ... ])")},
	"map":             {impl: removedFunc("map was removed in Terraform 0.15; write tomap({ ... })")},
	"matchkeys":       withConversion(Function{Flow: MatchesKeys, impl: matchKeysFunc()}),
	"merge":           {Flow: Merges, traits: Regroups | IgnoresOrder | ReadsShapeOnly, impl: mergeFunc, shortcut: quickMerge},
	"range":           {Flow: Counts, traits: Enumerates, impl: stdlib.RangeFunc, shortcut: quickRange}, // it stops at 1,024
	"reverse":         {Flow: Reverses, impl: stdlib.ReverseListFunc},
	"setintersection": withConversion(Function{Flow: CombinesSets, traits: IgnoresOrder, impl: stdlib.SetIntersectionFunc}),
	"setproduct":      {Flow: Multiplies, traits: Regroups, impl: setProductFunc, shortcut: quickSetProduct},
	"setsubtract":     withConversion(Function{Flow: SubtractsSets, traits: IgnoresOrder, impl: stdlib.SetSubtractFunc}),
	"setunion":        withConversion(Function{Flow: CombinesSets, traits: IgnoresOrder, impl: stdlib.SetUnionFunc}),
	"slice":           {Flow: Slices, impl: stdlib.SliceFunc},
	"sort":            withConversion(Function{Flow: Selects, traits: IgnoresOrder, impl: stdlib.SortFunc}),
	"transpose":       withConversion(Function{Flow: Transposes, impl: transposeFunc}),
	"values":          {Flow: ListsValues, traits: readsKeys, impl: stdlib.ValuesFunc, shortcut: quickValues},
	"zipmap":          {Flow: Zips, traits: Regroups | IgnoresOrder, impl: stdlib.ZipmapFunc, shortcut: quickZipmap},

	// Strings.
	"chomp":       {impl: stdlib.ChompFunc},
	"endswith":    {impl: newFunc(stringParams("str", "suffix"), cty.Bool, predicate(strings.HasSuffix))},
	"format":      {traits: Aggregates, impl: checked(stdlib.FormatFunc, checkFormat), shortcut: quickFormat},
	"formatlist":  {Flow: FormatsEach, impl: checked(stdlib.FormatListFunc, checkFormatList)},
	"indent":      {impl: checked(stdlib.IndentFunc, checkIndent)},
	"join":        {Flow: Joins, traits: Aggregates, impl: joinFunc, shortcut: quickJoin},
	"lower":       {impl: stdlib.LowerFunc, shortcut: quickCase(strings.ToLower)},
	"regex":       {traits: TakesPattern, impl: stdlib.RegexFunc},
	"regexall":    {traits: TakesPattern, impl: checked(stdlib.RegexAllFunc, checkRegexAll)},
	"replace":     {impl: replaceFunc},
	"split":       {Flow: Splits, impl: checked(stdlib.SplitFunc, checkSplit)},
	"startswith":  {impl: newFunc(params{maybeUnknownString, prefixParam}, cty.Bool, startsWith)},
	"strcontains": {impl: nullableFunc(stringParams("str", "substr"), cty.Bool, predicate(strings.Contains))},
	"strrev":      {impl: stdlib.ReverseFunc},
	"substr":      {impl: stdlib.SubstrFunc},
	"title":       {impl: stdlib.TitleFunc},
	"trim":        {impl: stdlib.TrimFunc},
	"trimprefix":  {impl: stdlib.TrimPrefixFunc},
	"trimspace":   {impl: stdlib.TrimSpaceFunc},
	"trimsuffix":  {impl: stdlib.TrimSuffixFunc},
	"upper":       {impl: stdlib.UpperFunc, shortcut: quickCase(strings.ToUpper)},

	// Numbers.
	"abs":      {impl: stdlib.AbsoluteFunc},
	"ceil":     {impl: stdlib.CeilFunc},
	"floor":    {impl: stdlib.FloorFunc},
	"log":      {impl: floatFunc("base", func(num, base float64) float64 { return math.Log(num) / math.Log(base) })},
	"max":      {traits: Aggregates | IgnoresOrder, impl: stdlib.MaxFunc},
	"min":      {traits: Aggregates | IgnoresOrder, impl: stdlib.MinFunc},
	"parseint": {impl: checked(stdlib.ParseIntFunc, checkParseInt)},
	"pow":      {impl: floatFunc("power", math.Pow)},
	"signum":   {impl: newFunc(params{param("num", cty.Number)}, cty.Number, signum)},
	"sum":      {traits: Aggregates | IgnoresOrder, impl: newFunc(params{param("list", cty.DynamicPseudoType)}, cty.Number, sum)},

	// Encodings.
	"base64decode":     {impl: textFunc("str", base64Decode)},
	"base64encode":     {traits: Encodes, impl: textFunc("str", neverFails(base64Encode))},
	"base64gunzip":     {traits: tofuOnly, impl: textFunc("str", base64Gunzip)},
	"base64gzip":       {impl: textFunc("str", base64Gzip)},
	"csvdecode":        {Flow: Decodes, Format: CSV, impl: stdlib.CSVDecodeFunc},
	"jsondecode":       {Flow: Decodes, Format: JSON, impl: checked(stdlib.JSONDecodeFunc, checkJSON)},
	"jsonencode":       {Flow: Serializes, Format: JSON, traits: Encodes | Aggregates, impl: checked(stdlib.JSONEncodeFunc, checkEncode)},
	"textdecodebase64": {impl: textFunc2("source", "encoding", textDecodeBase64)},
	"textencodebase64": {impl: textFunc2("string", "encoding", textEncodeBase64)},
	"urldecode":        {traits: tofuOnly, impl: textFunc("str", urlDecode)},
	"urlencode":        {traits: Encodes, impl: textFunc("str", neverFails(url.QueryEscape))},
	"yamldecode":       {Flow: Decodes, Format: YAML, impl: nullableFunc(stringParams("src"), cty.DynamicPseudoType, yamlDecode)},
	"yamlencode":       {Flow: Serializes, Format: YAML, traits: Encodes | Aggregates, impl: checked(yaml.YAMLEncodeFunc, checkEncode)},

	// Paths and files.
	"abspath":          {bind: absPathFunc},
	"basename":         {impl: textFunc("path", neverFails(path.Base))},
	"dirname":          {impl: textFunc("path", neverFails(path.Dir))},
	"file":             {Flow: FileText, traits: ReadsFile, bind: pathFunc(cty.String, fileText)},
	"filebase64":       {Flow: FileBytes, traits: ReadsFile, bind: pathFunc(cty.String, fileBase64)},
	"filebase64sha256": fileHash(sha256.New, base64.StdEncoding.EncodeToString),
	"filebase64sha512": fileHash(sha512.New, base64.StdEncoding.EncodeToString),
	"fileexists":       {traits: ReadsFile, bind: pathFunc(cty.Bool, fileExists)},
	"filemd5":          fileHash(md5.New, hex.EncodeToString),
	"fileset":          {traits: ReadsFile, bind: fileSetFunc},
	"filesha1":         fileHash(sha1.New, hex.EncodeToString),
	"filesha256":       fileHash(sha256.New, hex.EncodeToString),
	"filesha512":       fileHash(sha512.New, hex.EncodeToString),
	"pathexpand":       {bind: pathExpandFunc},

	// Hashes and keys.
	"base64sha256": textHash(sha256.New, base64.StdEncoding.EncodeToString),
	"base64sha512": textHash(sha512.New, base64.StdEncoding.EncodeToString),
	"bcrypt":       {traits: Impure, impl: variadicFunc(stringParams("str"), param("cost", cty.Number), cty.String, unknownUntilApply)},
	"md5":          textHash(md5.New, hex.EncodeToString),
	"rsadecrypt":   {impl: textFunc2("ciphertext", "privatekey", rsaDecrypt)},
	"sha1":         textHash(sha1.New, hex.EncodeToString),
	"sha256":       textHash(sha256.New, hex.EncodeToString),
	"sha512":       textHash(sha512.New, hex.EncodeToString),
	"uuid":         {traits: Impure, impl: newFunc(nil, cty.String, unknownUntilApply)},
	"uuidv5":       {impl: textFunc2("namespace", "name", uuidV5)},

	// Time.
	"formatdate":    {impl: stdlib.FormatDateFunc},
	"plantimestamp": {bind: planTimestampFunc},
	"timeadd":       {impl: stdlib.TimeAddFunc},
	"timecmp":       {impl: newFunc(stringParams("timestamp_a", "timestamp_b"), cty.Number, timeCmp)},
	"timestamp":     {traits: Impure, impl: newFunc(nil, cty.String, unknownUntilApply)},

	// Networks.
	"cidrcontains": {traits: tofuOnly, impl: nullableFunc(containsParams, cty.Bool, cidrContains)},
	"cidrhost":     {impl: newFunc(params{prefixParam, param("hostnum", cty.Number)}, cty.String, cidrHost)},
	"cidrnetmask":  {impl: textFunc("prefix", cidrNetmask)},
	"cidrsubnet":   {traits: Enumerates, impl: newFunc(subnetParams, cty.String, cidrSubnet)},
	"cidrsubnets":  {traits: Enumerates, impl: variadicFunc(params{prefixParam}, newBitsParam, cty.List(cty.String), cidrSubnets)},

	// The built-in provider.
	"provider::terraform::decode_tfvars": {impl: providerFunc(param("src", cty.String), cty.DynamicPseudoType, decodeTfvars)},
	"provider::terraform::encode_expr":   {impl: providerFunc(param("value", cty.DynamicPseudoType), cty.String, encodeExpr)},
	"provider::terraform::encode_tfvars": {impl: providerFunc(param("value", cty.DynamicPseudoType), cty.String, encodeTfvars)},
}

const readsKeys = ReadsShapeOnly | NeedsAllKeys
