package funcs

import (
	"crypto/md5"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
)

// digests are the hash functions. Each has a twin, named with "file" in front,
// that hashes a file.
func digests() map[string]func([]byte) string {
	sum256 := func(data []byte) []byte { return new(sha256.Sum256(data))[:] }
	sum512 := func(data []byte) []byte { return new(sha512.Sum512(data))[:] }
	return map[string]func([]byte) string{
		"md5":          func(data []byte) string { return hex.EncodeToString(new(md5.Sum(data))[:]) },
		"sha1":         func(data []byte) string { return hex.EncodeToString(new(sha1.Sum(data))[:]) },
		"sha256":       func(data []byte) string { return hex.EncodeToString(sum256(data)) },
		"sha512":       func(data []byte) string { return hex.EncodeToString(sum512(data)) },
		"base64sha256": func(data []byte) string { return base64.StdEncoding.EncodeToString(sum256(data)) },
		"base64sha512": func(data []byte) string { return base64.StdEncoding.EncodeToString(sum512(data)) },
	}
}

func cryptoFuncs() table {
	all := table{
		"bcrypt": function.New(&function.Spec{
			Params:       params{param("str", cty.String)},
			VarParam:     new(param("cost", cty.Number)),
			Type:         function.StaticReturnType(cty.String),
			RefineResult: notNull,
			Impl:         func(args []cty.Value, _ cty.Type) (cty.Value, error) { return afterApply(args) },
		}),
		"rsadecrypt": text2("ciphertext", "privatekey", rsaDecrypt),
		"uuid":       fixed(nil, cty.String, afterApply),
		"uuidv5":     text2("namespace", "name", uuidV5),
	}
	for name, digest := range digests() {
		all[name] = text("str", func(s string) (string, error) { return digest([]byte(s)), nil })
	}
	return all
}

func rsaDecrypt(ciphertext, privateKey string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(ciphertext)
	if err != nil {
		return "", function.NewArgError(0, errNotBase64)
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(privateKey))
	if err != nil {
		return "", function.NewArgErrorf(1, "cannot read the private key: %s", err)
	}
	key, ok := parsed.(*rsa.PrivateKey)
	if !ok {
		return "", function.NewArgErrorf(1, "must be an RSA key")
	}
	plain, err := rsa.DecryptPKCS1v15(nil, key, data) //nolint:staticcheck // The language fixes the padding.
	if err != nil {
		return "", fmt.Errorf("cannot decrypt: %w", err)
	}
	return string(plain), nil
}

func uuidV5(namespace, name string) (string, error) {
	space, named := map[string]uuid.UUID{
		"dns": uuid.NameSpaceDNS, "url": uuid.NameSpaceURL, "oid": uuid.NameSpaceOID, "x500": uuid.NameSpaceX500,
	}[namespace]
	if !named {
		var err error
		if space, err = uuid.Parse(namespace); err != nil {
			return "", errors.New("the namespace must be dns, url, oid, x500 or a UUID")
		}
	}
	return uuid.NewSHA1(space, []byte(name)).String(), nil
}
