package screen

// Pen draws along a line, left to right.
type Pen struct {
	// X and Y are the top left of what is drawn next.
	X, Y int

	frame       *Frame
	left, right int
}

// Pen starts a line at x, y. It draws only on the columns from x up to right, wherever X is moved.
func (f *Frame) Pen(x, y, right int) Pen {
	return Pen{X: x, Y: y, frame: f, left: max(x, 0), right: min(right, Width)}
}

// Room is the width that is left.
func (p *Pen) Room() int { return p.right - p.X }

// Text draws text, with a replacement mark for any character that the font lacks.
func (p *Pen) Text(text string) {
	for _, r := range text {
		if p.Room() <= 0 {
			return
		}
		g := lookup(r)
		for x := range g.advance() {
			p.column(g.column(x))
		}
	}
}

// Fit draws text, and ends it with an ellipsis if there is no room for it all.
func (p *Pen) Fit(text string) {
	if _, rest := Cut(text, p.Room()); rest == "" {
		p.Text(text)
		return
	}
	head, _ := Cut(text, p.Room()-Measure("…"))
	p.Text(head)
	p.Text("…")
}

// Large draws text at twice the size.
func (p *Pen) Large(text string) {
	for _, r := range text {
		g := lookup(r)
		for x := range g.advance() {
			p.column(enlarge(g.column(x), g.column(x-1), g.column(x+1)))
			p.column(enlarge(g.column(x), g.column(x+1), g.column(x-1)))
		}
	}
}

// enlarge returns one of the two columns that a column becomes at twice the size: the one beside its
// neighbour near. It fills the steps of diagonals, as the Scale2x algorithm does.
func enlarge(column, near, far uint32) (doubled uint32) {
	up, down := column<<1, column>>1
	upper := column | (near & up &^ far &^ down)
	lower := column | (near & down &^ far &^ up)
	for y := range LineHeight {
		doubled |= ((upper >> y) & 1) << (2 * y)
		doubled |= ((lower >> y) & 1) << (2*y + 1)
	}
	return doubled
}

// Icon is a small picture as ASCII art: each row follows a newline, and '#' is a lit pixel.
// It is at most 16 pixels wide and 32 high.
type Icon string

// Icon draws icon a row below Y, where capitals start.
func (p *Pen) Icon(icon Icon) {
	var columns [16]uint32
	var x, y, width int
	for i := range len(icon) {
		switch icon[i] {
		case '\n':
			x = 0
			y++
			continue
		case '#':
			columns[x] |= 1 << y
		}
		x++
		width = max(width, x)
	}
	for _, column := range columns[:width] {
		p.column(column)
	}
}

// column lights one column of pixels, bit 0 on top, and steps right.
func (p *Pen) column(bits uint32) {
	x := p.X
	p.X++
	if x < p.left || x >= p.right {
		return
	}
	page := 0
	rows := uint64(bits)
	if p.Y < 0 {
		rows >>= -p.Y
	} else {
		page = p.Y / 8
		rows <<= p.Y % 8
	}
	for i := page*Width + x; rows != 0 && i < len(p.frame); i += Width {
		p.frame[i] |= byte(rows)
		rows >>= 8
	}
}
