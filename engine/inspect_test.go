package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

func findingsIn(t testing.TB, archive string, options engine.Options) []model.Diagnostic {
	t.Helper()
	return must(last(t, open(t, archive, options)).Findings(t.Context()))(t)
}

func disksIn(t testing.TB, archive string) *model.Disks {
	t.Helper()
	return must(last(t, open(t, archive, engine.Options{})).Disks(t.Context()))(t)
}

func codesOf(findings []model.Diagnostic) (codes []string) {
	for _, finding := range findings {
		codes = append(codes, finding.Code)
	}
	slices.Sort(codes)
	return codes
}

func TestFindingNamesCauseAndReach(t *testing.T) {
	got := findingsIn(t, `-- main.tf --
variable "pools" { type = map(object({ gb = optional(number) })) }
locals {
  pools = { for id, pool in var.pools : id => merge({ gb = 100 }, pool) }
}
resource "terraform_data" "pool" {
  for_each = local.pools
  input    = { name = each.key, size = each.value.gb }
}
-- terraform.tfvars --
pools = {
  api   = {}
  batch = { gb = 500 }
  web   = {}
}
`, engine.Options{})
	if len(got) != 1 || got[0].Count != 2 || got[0].Place.String() != "main.tf:3" {
		t.Fatalf("want one finding at main.tf:3, met twice; got %+v", got)
	}
	want := []string{`terraform_data.pool["api"].input.size`, `terraform_data.pool["web"].input.size`}
	if diff := cmp.Diff(want, got[0].Affected); diff != "" {
		t.Error(diff)
	}
	if cause := got[0].Related[0]; cause.Place.String() != "terraform.tfvars:2" || cause.Layer != 1 {
		t.Errorf("the cause is %+v, want terraform.tfvars:2 in layer 1", cause)
	}
	if detail := got[0].Detail; !strings.Contains(detail, `var.pools["api"].gb`) || !strings.Contains(detail, "100") {
		t.Errorf("the detail lacks the attribute or the lost value: %s", detail)
	}
}

func TestDroppedAttributeIsFoundThroughFunctions(t *testing.T) {
	for argument, found := range map[string]bool{
		`flatten([[[WRONG]], []])`:                          true,
		`flatten([for a in [1] : [for b in [2] : WRONG]])`:  true,
		`flatten([true ? [merge(WRONG)] : [], concat([])])`: true,
		`distinct(reverse(slice([WRONG], 0, 1)))`:           true,
		`values({ a = WRONG })`:                             true,
		`lookup({ a = [WRONG] }, "a", [])`:                  true,
		`[one([WRONG])]`:                                    true,
		`coalescelist([], [WRONG])`:                         true,
		`slice([{ name = "x" }], 0, length([WRONG]))`:       false,
		`[for k in keys({ a = WRONG }) : { name = k }]`:     false,
		`flatten([for o in [WRONG] : [{ name = o.name }]])`: false,
	} {
		archive := "-- main.tf --\nmodule \"m\" {\n source = \"./m\"\n l = " + strings.Replace(argument, "WRONG", `{ name = "x", sise = 9 }`, 1) + `
}
-- m/main.tf --
variable "l" { type = list(object({ name = string, size = optional(number) })) }
`
		if codes := codesOf(findingsIn(t, archive, engine.Options{})); slices.Contains(codes, "attribute-dropped") != found {
			t.Errorf("%s gives %v", argument, codes)
		}
	}
}

func TestSilencingFindings(t *testing.T) {
	both := []string{"key-collision", "lexical-order"}
	for name, test := range map[string]struct {
		above, beside string
		ignore, want  []string
	}{
		"nothing":             {want: both},
		"option":              {ignore: both[:1], want: both[1:]},
		"beside":              {beside: "# tfpeel:ignore lexical-order", want: both[:1]},
		"above, with reason":  {above: "// tfpeel:ignore key-collision, lexical-order since both are meant"},
		"another code":        {beside: "# tfpeel:ignore shallow-merge", want: both},
		"beside another line": {above: `description = "" # tfpeel:ignore key-collision`, want: both},
	} {
		archive := fmt.Sprintf("-- main.tf --\noutput \"o\" {\n%s\nvalue = [for v in zipmap([2, 10, 10], [1, 2, 3]) : v] %s\n}\n", test.above, test.beside)
		if got := codesOf(findingsIn(t, archive, engine.Options{Ignore: test.ignore})); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

// Every secret here holds "hush", or is 4711, in a value or in a key.
const mistakesInSecrets = `-- main.tf --
variable "logins" {
  type      = map(object({ password = optional(string), extra = optional(map(string)) }))
  sensitive = true
}
variable "tokens" { sensitive = true }
variable "by_number" { sensitive = true }
variable "later" {}

resource "terraform_data" "all" {
  input = {
    merged   = [for id, login in var.logins : merge({ password = var.tokens[0] }, login)]
    fallback = [for id, login in var.logins : lookup(login, "password", var.tokens[1])]
    shallow  = merge(var.logins.hush_kept, { extra = { other = 1 } })
    zipped   = zipmap([var.tokens[0], var.tokens[0]], [var.tokens[1], var.tokens[2]])
    made     = merge([for token in var.tokens : { for key in [var.tokens[0]] : key => token }]...)
    paired   = [for i, name in ["a"] : "${name}${var.tokens[i]}"]
    ordered  = [for key, value in var.by_number : value]
    sealed   = sensitive(zipmap(["a", "a"], var.later))
    decoded  = try(jsondecode(sensitive(file("keys.json"))), {})
  }
}
resource "terraform_data" "counted" {
  count = nonsensitive(length(var.tokens))
  input = var.tokens[count.index]
}
resource "google_compute_disk" "d" { name = var.tokens[0] }
resource "google_compute_instance" "vm" {
  name = var.tokens[1]
  attached_disk {
    source      = var.tokens[0]
    device_name = var.tokens[2]
  }
  attached_disk {
    source      = "disks/${var.tokens[1]}"
    device_name = var.tokens[2]
  }
}
-- keys.json --
{ hush }
-- terraform.tfvars --
logins = { hush_lost = { password = "hush0" } }
tokens = ["hush2", "hush1"]
-- z.auto.tfvars --
logins    = { hush_kept = { hush_typo = "hush4", extra = { hush_key = "hush5" } } }
tokens    = ["hush1", "hush2", "hush3"]
by_number = { 4711 = "hush6", 9 = "hush7" }
later     = ["hush8", "hush9"]
`

func TestFindingsAndDisksMaskSecrets(t *testing.T) {
	findings := findingsIn(t, mistakesInSecrets, engine.Options{})
	want := []string{
		"attribute-dropped", "disk-conflict", "disk-no-dependency", "index-shift", "key-collision", "layer-replaces-value",
		"lexical-order", "null-overwrites", "null-skips-fallback", "parallel-lists", "shallow-merge", "try-hides-error",
	}
	if diff := cmp.Diff(want, slices.Compact(codesOf(findings))); diff != "" {
		t.Error(diff)
	}
	texts := []string{fmt.Sprintf("%+v", disksIn(t, mistakesInSecrets))}
	for _, finding := range findings {
		texts = append(texts, fmt.Sprintf("%+v", finding))
	}
	for _, text := range texts {
		if strings.Contains(text, "hush") || strings.Contains(text, "4711") {
			t.Errorf("a secret shows in %s", text)
		}
	}
	if revealed := fmt.Sprint(findingsIn(t, mistakesInSecrets, engine.Options{ShowSensitive: true})); !strings.Contains(revealed, "hush8") {
		t.Error("ShowSensitive does not show the secrets")
	}
}

func TestDiskFacts(t *testing.T) {
	got := disksIn(t, `-- main.tf --
data "google_compute_image" "chosen" { name = "x" }
data "google_project" "this" {}
module "remote" { source = "example.com/a/b/c" }
resource "google_compute_disk" "d" {
  for_each = toset(["a", "b", "c", "e", "f", "spare"])
  name     = each.key
  size     = 50
  type     = "pd-ssd"
}
resource "google_compute_instance" "vm" {
  name = "vm"
  zone = "z"
  boot_disk {
    initialize_params {
      image = data.google_compute_image.chosen.self_link
      size  = 20
    }
  }
  attached_disk {
    source      = "projects/${data.google_project.this.number}/zones/z/disks/a"
    device_name = "logs"
    mode        = "READ_ONLY"
  }
  attached_disk { source = "projects/vendor/zones/z/disks/tools" }
  attached_disk { source = module.remote.fast ? google_compute_disk.d["b"].id : google_compute_disk.d["c"].id }
  attached_disk { source = can(google_compute_disk.d["f"].id) ? google_compute_disk.d["f"].id : "restored" }
}
resource "google_compute_attached_disk" "maybe" {
  count    = module.remote.wanted ? 1 : 0
  instance = google_compute_instance.vm.id
  disk     = google_compute_disk.d["e"].id
}
`)
	made := func(name string, link model.Link, possible bool) model.Disk {
		return model.Disk{Address: fmt.Sprintf("google_compute_disk.d[%q]", name), Name: name, SizeGB: 50, Type: "pd-ssd", Link: link, Possible: possible}
	}
	logs := made("a", model.LinkName, false)
	logs.Device, logs.ReadOnly = "logs", true
	want := &model.Disks{
		Machines: []model.Machine{{Address: "google_compute_instance.vm", Name: "vm", Zone: "z", Disks: []model.Disk{
			{Image: "(unknown)", SizeGB: 20, Boot: true, Link: model.LinkInline},
			logs,
			{Name: "tools", Link: model.LinkExternal},
			made("b", model.LinkReference, true), made("c", model.LinkReference, true),
			made("f", model.LinkReference, false), made("e", model.LinkReference, true),
		}}},
		Unattached: []model.Disk{made("spare", "", false)},
		Hidden:     []string{"google_compute_attached_disk.maybe", "module.remote"},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreTypes(model.Place{}), cmpopts.IgnoreFields(model.Disk{}, "Via")); diff != "" {
		t.Error(diff)
	}
}

func TestDiskThatSomethingHiddenMayAttachIsNoFinding(t *testing.T) {
	const base = `-- main.tf --
data "aws_ssm_parameter" "p" { name = "p" }
resource "aws_instance" "vm" {}
resource "aws_ebs_volume" "v" {}
`
	for name, test := range map[string]struct {
		block string
		want  []string
	}{
		"unrelated module": {`module "m" { source = "example.com/a/b/c" }`, []string{"disk-unattached"}},
		"module given it":  {"module \"m\" {\nsource = \"example.com/a/b/c\"\nvolume = aws_ebs_volume.v.id\n}", nil},
		"waiting attachment": {`resource "aws_volume_attachment" "a" {
  for_each    = data.aws_ssm_parameter.p.type == "" ? { v = aws_ebs_volume.v } : {}
  volume_id   = each.value.id
  instance_id = aws_instance.vm.id
}`, nil},
	} {
		if got := codesOf(findingsIn(t, base+test.block+"\n", engine.Options{})); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

// attachedFleet has n machines with three disks each, attached by reference.
func attachedFleet(n int) string {
	return flattened(n) + `-- google.tf --
resource "google_compute_disk" "d" {
  for_each = local.disks
  name     = each.key
  size     = each.value.gb
}
resource "google_compute_instance" "vm" {
  for_each = var.machines
  name     = each.key
  dynamic "attached_disk" {
    for_each = each.value.sizes
    content { source = google_compute_disk.d["${each.key}-${attached_disk.key}"].id }
  }
}
`
}

// benchmarkFirstAnswer leaves out the evaluation, and times the question's first asking.
func benchmarkFirstAnswer(b *testing.B, archive func(int) string, question func(*testing.B, *engine.Snapshot)) {
	for _, n := range []int{2500, 25000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			text := archive(n)
			for b.Loop() {
				b.StopTimer()
				s := last(b, open(b, text, engine.Options{}))
				b.StartTimer()
				question(b, s)
			}
		})
	}
}

func BenchmarkFindings(b *testing.B) {
	benchmarkFirstAnswer(b, flattened, func(b *testing.B, s *engine.Snapshot) { must(s.Findings(b.Context()))(b) })
}

func BenchmarkDisks(b *testing.B) {
	benchmarkFirstAnswer(b, attachedFleet, func(b *testing.B, s *engine.Snapshot) { must(s.Disks(b.Context()))(b) })
}
