package room

import (
	"slices"

	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
)

// The most that is kept for members who have left. The oldest work goes first.
const (
	maxDeparted  = 4096
	maxKeptBytes = 32 << 20
)

// Visitor says who a member is.
type Visitor struct {
	// Name is what the presenter sees.
	Name string
	// ID is the same each time that they connect, though others may share it. If it is empty, no work is kept.
	ID string
}

// Work is what a member finds again after connecting anew.
type Work struct {
	Entry              string
	Step               int
	Following, Editing bool
	// Drafts is replaced, and never changed.
	Drafts map[exercise.Key]exercise.Draft
}

// Size counts the bytes of the edited drafts. It is zero if there is nothing to lose.
func (w Work) Size() (bytes int) {
	for _, draft := range w.Drafts {
		if draft.Edited() {
			bytes += len(draft.Original) + len(draft.Text) + len(draft.Checked)
		}
	}
	return bytes
}

func (r *Room) keepWork(m *Member) {
	if m.visitor.ID == "" || m.work.Size() == 0 {
		return
	}
	r.departed = append(r.departed, m)
	bytes := 0
	for n, member := range slices.Backward(r.departed) {
		if bytes += member.work.Size(); bytes > maxKeptBytes || len(r.departed)-n > maxDeparted {
			r.departed = slices.Delete(r.departed, 0, n+1)
			return
		}
	}
}

// earlier gives the member whose work m may go on with: the last to leave with its ID, or else one who seems
// still to be here, as after a break that the server has not noticed. It also counts all others with that ID.
func (r *Room) earlier(m *Member) (found *Member, namesakes int) {
	for _, other := range slices.Concat(*r.members(m.role), r.departed) {
		if other == m || m.visitor.ID == "" || other.visitor.ID != m.visitor.ID || other.role != m.role {
			continue
		}
		if namesakes++; other.work.Size() > 0 {
			found = other
		}
	}
	return found, namesakes
}

// HasEarlierWork reports whether TakeEarlierWork would give any, and whether that is surely this visitor's own.
func (m *Member) HasEarlierWork() (has, sure bool) {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	found, namesakes := r.earlier(m)
	return found != nil, found != nil && (m.role == Presenter || namesakes == 1 && slices.Contains(r.departed, found))
}

// TakeEarlierWork gives the work of another connection with this member's ID. One that is still open keeps its own.
func (m *Member) TakeEarlierWork() Work {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	found, _ := r.earlier(m)
	if found == nil {
		return Work{}
	}
	r.departed = slices.DeleteFunc(r.departed, func(other *Member) bool { return other == found })
	m.work = found.work // The new connection may break before it reports.
	return m.work
}
