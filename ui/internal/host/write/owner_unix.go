//go:build unix

package write

import (
	"io/fs"
	"os"
	"syscall"
)

func keepOwner(file *os.File, like fs.FileInfo) {
	if owner, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(owner.Uid), int(owner.Gid)) // only root may give a file away
	}
}
