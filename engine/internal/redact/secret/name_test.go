package secret_test

import (
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

func TestIsName(t *testing.T) {
	for names, want := range map[string]bool{
		`password db_password dbPassword DB-PASSWORD-2 passwords token api_tokens DB_PASS AWS_SECRET_ACCESS_KEY client_secret
		private_key_pem secret_string password_wo credentials_json apiKey auth.password /app/db/password connection_string`: true,
		`token_ttl key_name password_min_length secret_id secret_arn public_key kms_key key bypass PWD http_tokens
		creation_token image_pull_secrets proxy_pass user_data value password_wo_version tokenizer`: false,
	} {
		for name := range strings.FieldsSeq(names) {
			if secret.IsName(name) != want {
				t.Errorf("IsName(%q) is not %t", name, want)
			}
		}
	}
}
