package serve

import "testing"

func TestWhereARoomMayListen(t *testing.T) {
	for _, test := range []struct {
		config Config
		want   string
	}{
		{Config{}, "127.0.0.1:23234"},
		{Config{Public: true}, "127.0.0.1:23234"},
		{Config{Listen: "[::1]:22"}, "[::1]:22"},
		{Config{Listen: ":22", Public: true}, ":22"},
		{Config{Listen: ":22", Passphrase: "word"}, ":22"},
	} {
		a, err := newAuth(test.config)
		if err != nil {
			t.Fatal(err)
		}
		if address, err := a.address(test.config); err != nil || address.String() != test.want {
			t.Errorf("%+v: got %v and %v, want %s", test.config, address, err, test.want)
		}
	}
}
