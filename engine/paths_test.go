package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
)

// The configuration writes no block, and the state marks nothing: only the schema says what is secret.
const blocksFromState = `
-- main.tf --
resource "acme_db" "main" { name = "db" }
locals {
  whole    = acme_db.main
  password = acme_db.main.login[0].password
  url      = "db://${acme_db.main.login[0].password}@host"
  key      = acme_db.main.backup[0].cipher[0].key
  encoded  = jsonencode(acme_db.main.backup)
  port     = acme_db.main.listener[0].port
}
-- schema.json --
{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/acme": {"resource_schemas": {"acme_db": {"block": {
  "attributes": {"name": {"type": "string", "required": true}},
  "block_types": {
    "login": {"nesting_mode": "list", "block": {"attributes": {
      "user": {"type": "string", "optional": true}, "password": {"type": "string", "optional": true, "sensitive": true}}}},
    "backup": {"nesting_mode": "list", "block": {"block_types": {
      "cipher": {"nesting_mode": "list", "block": {"attributes": {"key": {"type": "string", "optional": true, "sensitive": true}}}}}}},
    "listener": {"nesting_mode": "list", "block": {"attributes": {"port": {"type": "number", "optional": true}}}}
  }}}}}}}
-- state.json --
{"version": 4, "resources": [{"mode": "managed", "type": "acme_db", "name": "main", "instances": [{"attributes": {
  "name": "db",
  "login": [{"user": "admin", "password": "s3cret-password"}],
  "backup": [{"cipher": [{"key": "s3cret-key"}]}],
  "listener": [{"port": 5432}]
}}]}]}
`

func TestSecretsInBlocksFromAStateNeverShow(t *testing.T) {
	options := engine.Options{State: "state.json", Schema: "schema.json"}
	masked := last(t, open(t, blocksFromState, options))
	options.ShowSensitive = true
	revealed := last(t, open(t, blocksFromState, options))

	wantValue(t, masked, "local.port", "5432")
	for _, address := range []string{"local.whole", "local.password", "local.url", "local.key", "local.encoded"} {
		if text := shownAbout(t, masked, address); strings.Contains(text, "s3cret") {
			t.Errorf("%s shows a secret:\n%s", address, text)
		}
		// Otherwise the test would pass on a value that never left the state.
		if text := shownAbout(t, revealed, address); !strings.Contains(text, "s3cret") {
			t.Errorf("%s lacks the secret even with ShowSensitive:\n%s", address, text)
		}
	}
}

// shownAbout prints an address's value, its provenance, and the errors of an expression that misuses it.
func shownAbout(t *testing.T, s *engine.Snapshot, address string) string {
	t.Helper()
	text := fmt.Sprintf("%+v\n", must(s.Why(t.Context(), address))(t))
	for _, expression := range []string{address, "tonumber(" + address + ")"} {
		result := must(s.Eval(t.Context(), expression, engine.Scope{}))(t)
		text += fmt.Sprintf("%v %+v\n", result.Value, result.Diagnostics)
	}
	return text
}
