//go:build !unix

package write

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
