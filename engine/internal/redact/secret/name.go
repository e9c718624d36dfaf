// Package secret is the part of redact's rule that evaluation asks: which names make a secret of a value that
// nothing declares sensitive. Such a value gets the mark model.Suspected, which masks it and changes no result.
package secret

import (
	"slices"
	"strings"
)

// These are compared with a name's letters in lower case, so db_password, dbPassword and DB-PASSWORD-2 are alike.
var (
	secretEndings = strings.Fields(`password pasword passwd passphrase secret token credential connectionstring secretkeybase
		apikey appkey applicationkey accesskey accountkey authkey clientkey licensekey masterkey privatekey secretkey sharedkey signingkey`)
	// secretWords count only as a whole last word, which bypass is not.
	secretWords = strings.Fields(`pass pw pwd psk creds`)
	// forms may follow a secret's name, as in private_key_pem.
	forms = strings.Fields(`base64 b64 data hash json openssh pem string value wo`)
	// plainEndings look like secrets and are settings.
	plainEndings = strings.Fields(`httptoken creationtoken maxtoken pullsecret existingsecret proxypass`)
	// descriptions are the keys that tell of a secret, as in secret = { name = "db" }.
	descriptions = strings.Fields(`arn description id kind name namespace path region type user username version`)
)

// mayEndName lets IsName refuse most names at a glance.
var mayEndName = func() (set [1 << 10]bool) {
	for _, word := range slices.Concat(secretEndings, secretWords, forms) {
		set[lastLetters(word)], set[lastLetters(word+"s")] = true, true
	}
	return set
}()

// lastLetters packs a name's last two letters, in either case, into five bits each.
func lastLetters(name string) (packed int) {
	for i := len(name) - 1; i >= 0 && packed < 1<<5; i-- {
		if isLetter(name[i]) {
			packed = packed<<5 | int(name[i]&31)
		}
	}
	return packed
}

// IsName reports whether a name says that its value is a secret. The end decides, so token_ttl and key_name do not.
func IsName(name string) bool {
	if !mayEndName[lastLetters(name)] && !strings.HasSuffix(name, "64") {
		return false
	}
	rest, word := cutLastWord(name)
	if isOneOf(word, forms) && IsName(rest) {
		return true
	}
	if isOneOf(word, secretWords) && !strings.EqualFold(name, "pwd") && !endsIn(name, plainEndings) {
		return true
	}
	return endsIn(name, secretEndings) && !endsIn(name, plainEndings)
}

// IsCredential is IsName for an argument of a provider block, where every key is a credential.
func IsCredential(name string) bool {
	return IsName(name) || strings.HasSuffix(name, "_key") || strings.HasSuffix(name, "client_certificate")
}

// Describes reports whether a key tells of the secret that holds it, and is no part of it.
func Describes(key string) bool {
	_, word := cutLastWord(key)
	return isOneOf(word, descriptions)
}

func isOneOf(word string, words []string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return len(word) == len(other) && strings.EqualFold(word, other) })
}

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c | ' ') }

// cutLastWord parts a name at its last separator or capital.
func cutLastWord(name string) (rest, word string) {
	for i := len(name) - 1; i > 0; i-- {
		if strings.IndexByte("_-./: ", name[i-1]) >= 0 || isLower(name[i-1]) && isLetter(name[i]) && !isLower(name[i]) {
			return strings.TrimRight(name[:i], "_-./: "), name[i:]
		}
	}
	return "", name
}

// endsIn allows a plural. It is asked of every key of every value, so it allocates nothing.
func endsIn(name string, endings []string) bool {
	var buffer [20]byte
	start := len(buffer)
	for i := len(name) - 1; i >= 0 && start > 0; i-- {
		if isLetter(name[i]) {
			start--
			buffer[start] = name[i] | ' '
		}
	}
	letters := buffer[start:]
	if n := len(letters); n > 1 && letters[n-1] == 's' && letters[n-2] != 's' {
		letters = letters[:n-1]
	}
	for _, ending := range endings {
		if from := len(letters) - len(ending); from >= 0 && letters[from] == ending[0] && string(letters[from:]) == ending {
			return true
		}
	}
	return false
}
