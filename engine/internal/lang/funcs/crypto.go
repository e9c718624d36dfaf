package funcs

import (
	"crypto/rsa"
	"encoding/base64"
	"errors"
	"fmt"
	"hash"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
)

// textHash is the row of a function that hashes a string.
func textHash(newHash func() hash.Hash, encode func([]byte) string) *Function {
	return &Function{impl: textFunc("str", neverFails(func(s string) string { return encode(digest(newHash(), []byte(s))) }))}
}

// fileHash is the row of a function that hashes a file.
func fileHash(newHash func() hash.Hash, encode func([]byte) string) *Function {
	return &Function{traits: ReadsFile, bind: pathFunc(cty.String, func(files Files, name string) (cty.Value, error) {
		data, err := readBytes(files, name)
		return stringResult(encode(digest(newHash(), data)), err)
	})}
}

func digest(h hash.Hash, data []byte) []byte {
	h.Write(data)
	return h.Sum(nil)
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
