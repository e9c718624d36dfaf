package serve_test

import "testing"

func TestGuestsStepBetweenEnvironmentsAndLearnNothingOfTheHost(t *testing.T) {
	top := t.TempDir()
	const root = "provider \"acme\" {}\nvariable \"size\" {}\nresource \"acme_server\" \"s\" { size = var.size }\n"
	for name, text := range map[string]string{
		".git/HEAD": "",
		// Only one root calls the token a secret, and it is loaded last.
		"roots/app/main.tf":        root + `variable "token" {}` + "\n" + `output "token" { value = var.token }`,
		"roots/vault/main.tf":      root + `variable "token" { sensitive = true }`,
		"environments/dev.tfvars":  "size = 111\ntoken = \"" + secret + "-dev\"",
		"environments/prod.tfvars": "size = 999\ntoken = \"" + secret + "-prod\"",
	} {
		writeFile(t, top, name, text)
	}
	g := start(t, top).join("").sees("2 root modules and 4 environments").press("app dev").press("\r").sees("[dev]", "111")
	g.press(")").sees("compared with dev", "999 was 111").press("7").sees("What differs in 2 environments", "token")
	g.press("c").sees("Compare prod with").press("\r").sees("prod and dev")
	g.press("\x13").sees("cannot be saved here").press("F").sees("cannot be fetched").press("2").sees("[2 Layers]")
	g.press("\x03").exits(0)
	g.neverSaw(secret, top[1:])
}
