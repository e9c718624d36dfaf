package report

import (
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A piece appends one part of a long answer to a buffer.
type piece func(out []byte) ([]byte, error)

func textPiece(text string) piece {
	return func(out []byte) ([]byte, error) { return append(out, text...), nil }
}

// writePieces makes the pieces on every processor, and writes them in order. It holds only some at a time.
func (p *Printer) writePieces(pieces []piece) error {
	workers := runtime.GOMAXPROCS(0)
	buffers := make([][]byte, 16*workers)
	for round := range slices.Chunk(pieces, len(buffers)) {
		var taken atomic.Int64
		var making errgroup.Group
		for range min(workers, len(round)) {
			making.Go(func() (err error) {
				for i := taken.Add(1) - 1; i < int64(len(round)) && err == nil; i = taken.Add(1) - 1 {
					buffers[i], err = round[i](buffers[i][:0])
				}
				return err
			})
		}
		if err := making.Wait(); err != nil {
			return err
		}
		for _, buffer := range buffers[:len(round)] {
			if _, err := p.w.Write(buffer); err != nil {
				return nil // Flush reports it.
			}
		}
	}
	return nil
}
