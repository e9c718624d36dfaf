package funcs

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"
)

func TestTableSize(t *testing.T) {
	// Of Terraform's 119, four belong to the evaluator. The removed list and
	// map, and the built-in provider's three, are not counted among the 119.
	const terraform = 119 - 4 + 2 + 3
	if got := len(Table(Options{})); got != terraform {
		t.Errorf("got %d functions, want %d", got, terraform)
	}
	if _, ok := Table(Options{Tofu: true})["convert"]; ok {
		t.Error("OpenTofu has no convert")
	}
}

// These depend on the machine or the moment, so they cannot be recorded.
func TestSurroundings(t *testing.T) {
	ctx := scope(Options{Files: sampleFiles(), PlanTime: time.Date(2024, 2, 9, 1, 2, 3, 4, time.FixedZone("", 3600))})
	ctx.Variables["session"] = cty.StringVal("fig").Mark(Ephemeral)
	for src, want := range map[string]string{
		`plantimestamp()`:                 `"2024-02-09T00:02:03Z"`,
		`abspath("a/../b")`:               `"/module/b"`,
		`abspath("~/a")`:                  `"/module/~/a"`,
		`pathexpand("~")`:                 `"/home"`,
		`pathexpand("~/a/../b")`:          `"/home/b"`,
		`file("~/key.pub")`:               `"key"`,
		`file("~/../module/note.txt")`:    `"note\n"`,
		`fileexists("./~/key.pub")`:       `false`,
		`fileset("/module/site", "m*")`:   `["main.css"]`,
		`ephemeralasnull([session, "a"])`: `[null,"a"]`,
	} {
		if got := outcome(t, ctx, src); got != want {
			t.Errorf("%s: got %s, want %s", src, got, want)
		}
	}
	if got := outcome(t, scope(Options{}), `[plantimestamp()]`); got != `[unknown]` {
		t.Errorf("with no time: got %s", got)
	}
}

func TestErrorsKeepSecrets(t *testing.T) {
	ctx := scope(Options{Files: sampleFiles()})
	for _, call := range []string{
		`base64decode(@)`, `cidrhost(@, 1)`, `file(@)`, `filemd5(@)`, `lookup({}, @)`,
		`lookup(tomap({ a = 1 }), @)`, `tobool(@)`, `tonumber(@)`,
	} {
		_, diags := parse(t, strings.ReplaceAll(call, "@", `sensitive("plum!")`)).Value(ctx)
		if !diags.HasErrors() || strings.Contains(diags.Error(), "plum") {
			t.Errorf("%s: %v", call, diags)
		}
	}
}

func TestRSADecrypt(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	sealed, err := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("plum")) //nolint:staticcheck // The language fixes the padding.
	if err != nil {
		t.Fatal(err)
	}
	ctx := scope(Options{})
	block := pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	ctx.Variables["key"] = cty.StringVal(string(pem.EncodeToMemory(&block)))
	ctx.Variables["sealed"] = cty.StringVal(base64Encode(string(sealed)))
	if got := outcome(t, ctx, `rsadecrypt(sealed, key)`); got != `"plum"` {
		t.Errorf("got %s", got)
	}
}
