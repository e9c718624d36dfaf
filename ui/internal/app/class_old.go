package app

func (c *presenterState) noteKey(string) {}
func (c *presenterState) tellRoom(bool)  {}
