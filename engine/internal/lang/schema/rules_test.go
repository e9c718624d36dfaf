package schema

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
)

func side(t *testing.T, body, at string) Side {
	t.Helper()
	parsed, diags := hclsyntax.ParseExpression([]byte("{"+body+"}"), "", hcl.InitialPos)
	path, err := address.Parse(at)
	if diags.HasErrors() || err != nil {
		t.Fatal(diags, err)
	}
	whole, _ := parsed.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"unknown": cty.DynamicVal}})
	return Side{whole, path}
}

func TestJudge(t *testing.T) {
	words := map[[2]Certainty]string{
		{Surely, Never}: "update", {Surely, Maybe}: "may replace", {Surely, Surely}: "replace",
		{Maybe, Never}: "possible update", {Maybe, Maybe}: "possible update", {Maybe, Surely}: "possible replace",
	}
	const disk, root = `{device_name = "a"}`, `root_block_device = [{encrypted = true}]`
	for _, tt := range []struct{ typeName, constraint, path, old, now, want string }{
		{"aws_iam_role", "", "path", ``, `path = "/"`, ""},
		{"aws_iam_role", "", "path", `path = "/a/"`, ``, "replace"},
		{"aws_iam_role", "", "path", ``, `path = unknown`, "possible replace"},
		{"aws_iam_role", "", "description", ``, `description = ""`, ""},
		{"aws_iam_role", "", "name", ``, `name = "a"`, "possible replace"},
		{"aws_iam_role", "", "name", `name = "a"`, ``, ""},
		{"aws_iam_role", "", "from_the_future", ``, `from_the_future = 1`, "may replace"},
		{"azurerm_resource_group", "", "location", `location = "West Europe"`, `location = "westeurope"`, "possible replace"},
		{"azurerm_storage_account", "", "account_replication_type", `account_replication_type = "LRS"`, `account_replication_type = unknown`, "may replace"},
		{"google_compute_disk", "", "size", `size = 10`, `size = unknown`, "may replace"},
		{"google_compute_subnetwork", "", "ip_cidr_range", `ip_cidr_range = "10.0.0.0/24"`, `ip_cidr_range = "10.0.0.0/20"`, "update"},
		{"google_compute_subnetwork", "", "ip_cidr_range", `ip_cidr_range = "10.0.0.0/24"`, `ip_cidr_range = "10.1.0.0/20"`, "replace"},
		{"aws_instance", "", "ebs_block_device[1]", `ebs_block_device = [` + disk + `]`, `ebs_block_device = [` + disk + `, {device_name = "b"}]`, "replace"},
		{"aws_instance", "", "root_block_device", ``, root, "possible update"},
		{"aws_instance", "", "user_data", `user_data = "a"`, `user_data = "b", user_data_replace_on_change = unknown`, "may replace"},
		{"aws_lambda_function", "", "environment", ``, `environment = [{variables = {a = "b"}}]`, "update"},
		{"aws_lambda_function", "", "environment", ``, `environment = unknown`, "update"},
		{"random_id", "", `keepers["a"]`, `keepers = {a = "x"}`, `keepers = {a = "X"}`, "replace"},
		{"random_id", "", "keepers", ``, `keepers = {a = null}`, "update"},
		{"acme_rocket", "", `tags["a"]`, `tags = {a = "x"}`, `tags = {a = "y"}`, "update"},
		{"azurerm_storage_container", "", "storage_account_name", `storage_account_name = "a"`, ``, "update"},
		{"azurerm_storage_container", "~> 3.0", "storage_account_name", `storage_account_name = "a"`, ``, "replace"},
		{"azurerm_postgresql_flexible_server", "", "version", `version = "12"`, `version = "13"`, "update"},
		{"azurerm_postgresql_flexible_server", "4.1.0", "version", `version = "12"`, `version = "13"`, "may replace"},
	} {
		provider, _, _ := strings.Cut(tt.typeName, "_")
		got := RulesFor(provider, tt.typeName, tt.constraint).Judge(side(t, tt.old, tt.path), side(t, tt.now, tt.path))
		if word := words[[2]Certainty{got.Changes, got.Replaces}]; word != tt.want {
			t.Errorf("%+v: got %q", tt, word)
		}
	}
}

func TestDefaultsAndMarks(t *testing.T) {
	rules := RulesFor("google", "google_compute_instance", "")
	if got, _ := rules.Default(side(t, "", "boot_disk[0].auto_delete").Path); !got.RawEquals(cty.True) {
		t.Errorf("auto_delete defaults to %#v", got)
	}
	if got, has := rules.Default(side(t, "", "project").Path); has {
		t.Errorf("the probe's own project, %#v, is taken for a default", got)
	}
	for path, want := range map[string]Certainty{"name": Surely, "machine_type": Never, `labels["a"]`: Never, "boot_disk[0].source": Surely} {
		if got := rules.Forces(side(t, "", path)); got != want {
			t.Errorf("%s forces %d, want %d", path, got, want)
		}
	}
}

// Each table is of the bundled version, can be read, and has each type that an override names.
func TestTables(t *testing.T) {
	types := map[string]bool{}
	for _, provider := range strings.Fields("aws azurerm google kubernetes local null openstack random tls") {
		probed, err := readTable(provider)
		if err != nil || probed.versions[0] != Version(provider) {
			t.Fatalf("%s: %v, of %v", provider, err, probed.versions)
		}
		for line := range bytes.Lines(probed.lines[1:]) {
			name, text, _ := bytes.Cut(line, []byte(" "))
			if types[string(name)] = true; !json.Valid(text) {
				t.Errorf("%s cannot be read", name)
			}
		}
	}
	for name, rows := range overrides() {
		for _, row := range rows {
			if !types[name] || row.answer == "" {
				t.Errorf("%s: %+v", name, row)
			}
		}
	}
}
