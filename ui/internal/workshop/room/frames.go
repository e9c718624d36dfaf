package room

import (
	"cmp"
	"slices"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// maxFrames bounds the sizes that a presenter draws, however many guests follow.
const maxFrames = 8

// Frame is the presenter's screen at one size. It has styles but no escape codes, so it suits any terminal.
type Frame struct {
	Size  draw.Size
	Block draw.Block
}

func (f Frame) equal(other Frame) bool { return slices.EqualFunc(f.Block, other.Block, slices.Equal) }

// FrameSizes gives a few sizes from least to most, such that one fits each window. Where there are
// too many windows, they are rounded down to ever coarser grids, each of which has 80x24 on it.
func FrameSizes(windows []draw.Size, least, most draw.Size) []draw.Size {
	for grid := (draw.Size{Width: 1, Height: 1}); ; grid = (draw.Size{Width: max(grid.Width*2, 10), Height: max(grid.Height*2, 3)}) {
		sizes := make([]draw.Size, len(windows))
		for n, window := range windows {
			sizes[n] = draw.Size{
				Width:  roundDown(min(window.Width, most.Width), grid.Width, 80, least.Width),
				Height: roundDown(min(window.Height, most.Height), grid.Height, 24, least.Height),
			}
		}
		if sizes = distinct(sizes); len(sizes) <= maxFrames {
			return sizes
		}
	}
}

// roundDown gives the nearest of the lengths that are a whole number of steps from the usual one.
func roundDown(length, step, usual, least int) int {
	return max(length-((length-usual)%step+step)%step, least)
}

// distinct sorts sizes by area, and drops the repeats.
func distinct(sizes []draw.Size) []draw.Size {
	slices.SortFunc(sizes, func(a, b draw.Size) int { return cmp.Or(a.Width*a.Height-b.Width*b.Height, a.Width-b.Width) })
	return slices.Compact(sizes)
}

// FrameFor gives the largest frame that fits a window, or else the smallest.
func (s State) FrameFor(window draw.Size) draw.Block {
	for _, frame := range slices.Backward(s.Frames) {
		if frame.Size.Width <= window.Width && frame.Size.Height <= window.Height {
			return frame.Block
		}
	}
	if len(s.Frames) == 0 {
		return nil
	}
	return s.Frames[0].Block
}
