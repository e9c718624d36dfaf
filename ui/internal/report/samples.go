package report

// An Offer is a sample that can be opened.
type Offer struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Samples prints the samples' names, and what each is about.
func (p *Printer) Samples(offers []Offer) error {
	if p.JSON {
		return p.document(struct {
			header
			Samples []Offer `json:"samples"`
		}{headerWith(nil), offers})
	}
	p.table(0, each(offers, func(offer Offer) row { return row{bold(offer.Name), plain(offer.Description)} }))
	return nil
}
