package cli

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestAnotherDriveIsAFolder(t *testing.T) {
	fsys := drives{"C:", func(volume string) fs.FS { return fstest.MapFS{"x/a.tfvars": {Data: []byte(volume)}} }}
	for prefix, want := range map[string]string{"": "C:", driveFolder("D:") + "/": "D:", driveFolder(`\\host\share`) + "/": `\\host\share`} {
		if got, err := fs.ReadFile(fsys, prefix+"x/a.tfvars"); string(got) != want {
			t.Errorf("%s gives %q, %v, want %q", prefix, got, err, want)
		}
	}
}
