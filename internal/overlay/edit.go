package overlay

// An Edit is one small change to a file of the user's toolchain. It is placed
// by syntax, must match exactly once, and leaves every line number as it was.
type Edit struct {
	File string // below GOROOT/src, such as "runtime/proc.go"
	In   string // "func", "Type.method", or a top-level type, variable or constant
	Op   Op
	At   string // the statement or expression to find; see Op
	Text string // one line of Go
}

// An Op says what an Edit does with its Text.
//
// At is compared token by token, so spacing and comments do not count. A
// compound statement is named by its header alone, as in "if n > 0 {". Where
// the same text stands more than once, At may be a path of enclosing headers
// and then the target, joined by " >> ". An if encloses its first branch only;
// "if n > 0 { >> else {" leads to the other. "case 1:", "label:" and "func() {"
// are headers too.
//
// Replace on a header changes just the header. Before and After treat the
// whole statement.
type Op int

// The operations.
const (
	Enter    Op = iota // make Text the first statement of the function
	Before             // put Text before the statement At
	After              // put Text after the statement At
	Replace            // put Text in place of the statement or expression At
	AddField           // make Text the last field of the struct
)
