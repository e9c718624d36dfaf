package schema

import (
	"archive/zip"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
)

func TestBundledLookup(t *testing.T) {
	tests := []struct {
		provider     string
		kind         Kind
		typeName     string
		found, exact bool
	}{
		{"aws", Managed, "aws_instance", true, false},
		{"aws", Data, "aws_region", true, false},
		{"aws", Data, "aws_volume_attachment", false, false},
		{"aws", Managed, "google_compute_disk", false, false},
		{"google-beta", Managed, "google_compute_disk", true, false},
		{"random", Ephemeral, "random_password", true, false},
		{"acme", Managed, "acme_rocket", false, false},
		{"", Managed, "", false, false},
		{"terraform", Managed, "terraform_data", true, true},
		{"terraform", Data, "terraform_remote_state", true, true},
		{"terraform", Data, "terraform_data", false, true},
	}
	for _, tt := range tests {
		block, exact := Bundled().Lookup(tt.provider, tt.kind, tt.typeName)
		if (block != nil) != tt.found || exact != tt.exact || Bundled().Covers(tt.provider) != tt.exact {
			t.Errorf("%+v: found = %t, exact = %t", tt, block != nil, exact)
		}
	}
}

func TestBundledContent(t *testing.T) {
	vm, _ := Bundled().Lookup("google", Managed, "google_compute_instance")
	if a := vm.Attributes["machine_type"]; !a.Required || a.Type != cty.String {
		t.Errorf("machine_type = %+v", a)
	}
	if b := vm.Blocks["boot_disk"]; b.Nesting != List || b.MinItems != 1 || b.MaxItems != 1 {
		t.Errorf("boot_disk = %+v", b)
	}
	secret, _ := Bundled().Lookup("kubernetes", Managed, "kubernetes_secret_v1")
	if !secret.Attributes["data"].Sensitive || !secret.Attributes["data_wo"].WriteOnly {
		t.Error("the secret's data has lost its flags")
	}
}

func TestWholeBundleDecodes(t *testing.T) {
	for _, provider := range []string{"aws", "azurerm", "google", "kubernetes", "local", "null", "openstack", "random", "tls"} {
		if Version(provider) == "" || len(archive(provider).File) == 0 {
			t.Errorf("%s is not bundled", provider)
		}
		for _, file := range archive(provider).File {
			if block := bundled(provider, file.Name); block == nil || !block.ImpliedType().IsObjectType() {
				_, err := unpack(file)
				t.Fatalf("%s: %v", file.Name, err)
			}
		}
	}
	if Version("google-beta") != Version("google") || Version("acme") != "" {
		t.Errorf("google-beta is at %q, and acme at %q", Version("google-beta"), Version("acme"))
	}
}

func TestRepeatedBlocksAreShared(t *testing.T) {
	acl, _ := Bundled().Lookup("aws", Managed, "aws_wafv2_web_acl")
	statement := acl.Blocks["rule"].Blocks["statement"]
	if statement.Blocks["and_statement"].Block != statement.Blocks["or_statement"].Block {
		t.Error("identical blocks were decoded twice")
	}
}

func TestConcurrentLookupsAgree(t *testing.T) {
	var wg sync.WaitGroup
	blocks := make([]*Block, 8)
	for i := range blocks {
		wg.Go(func() {
			blocks[i], _ = Bundled().Lookup("aws", Managed, "aws_launch_template")
			blocks[i].ImpliedType()
		})
	}
	wg.Wait()
	for _, block := range blocks {
		if block != blocks[0] {
			t.Fatal("one type has two blocks")
		}
	}
}

func BenchmarkFirstLookup(b *testing.B) {
	for _, typeName := range []string{"aws_instance", "aws_wafv2_web_acl", "aws_quicksight_dashboard"} {
		b.Run(typeName, func(b *testing.B) {
			for b.Loop() {
				archives, decoded = files.Parses[string, *zip.Reader]{}, files.Parses[*zip.File, *Block]{}
				bundled("aws", Managed.key(typeName)).ImpliedType()
			}
		})
	}
}
