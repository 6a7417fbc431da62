package input

import (
	"fmt"
	"io"
)

// A progressReader says how much has been read, once that is a lot.
type progressReader struct {
	r    io.Reader
	name string
	show func(status string)
	read int64
}

func (p *progressReader) Read(buf []byte) (int, error) {
	const step = 8e6
	n, err := p.r.Read(buf)
	before := p.read
	if p.read += int64(n); p.read/step > before/step {
		p.show(fmt.Sprintf("Reading %s: %d MB", p.name, p.read/1e6))
	}
	return n, err
}
