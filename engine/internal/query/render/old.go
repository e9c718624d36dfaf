package render

// Turn is the old name of Iteration, until its callers have moved.
type Turn = Iteration

// Turn is the old name of Iteration.
func (o *Output) Turn(i int) *Iteration { return o.Iteration(i) }
