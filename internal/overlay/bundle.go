package overlay

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/token"
	"go/types"
	"go/version"
	"io"
	"io/fs"
	"path"
	"strings"
)

const (
	schedPath = "github.com/magpie-sched/magpie/sched/"
	// hostFacade is read for its types alone. The glue declares each of its names
	// with the prefix hostPrefix.
	hostFacade = schedPath + "host"
	hostPrefix = "magpieHost"
)

// A bundler merges glue, and the packages that it imports, into one package.
type bundler struct {
	tree     fs.FS  // laid out as sched/ is
	into     string // the name of the package that receives the files
	context  build.Context
	fset     *token.FileSet
	packages map[string]*types.Package // the bundled ones, by import path; nil while loading
	files    []File
	failures []error
}

// glueDir returns the folder of sched/ whose files join the standard package pkg.
func glueDir(pkg string) (string, bool) {
	return "_" + pkg, pkg == "runtime" || strings.HasPrefix(pkg, "runtime/")
}

// bundle returns the files that tree adds to the standard package pkg.
func bundle(tree fs.FS, pkg string, target Target) ([]File, error) {
	dir, ok := glueDir(pkg)
	if _, err := fs.Stat(tree, dir); !ok || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	b := &bundler{
		tree:     tree,
		into:     path.Base(pkg),
		context:  buildContext(tree, target),
		fset:     token.NewFileSet(),
		packages: make(map[string]*types.Package),
	}
	_, err := b.load(dir)
	return b.files, errors.Join(append(b.failures, err)...)
}

func buildContext(tree fs.FS, target Target) build.Context {
	context := build.Context{
		GOOS:      target.GOOS,
		GOARCH:    target.GOARCH,
		Compiler:  "gc",
		BuildTags: target.Tags,
		JoinPath:  path.Join,
		OpenFile:  func(name string) (io.ReadCloser, error) { return tree.Open(name) },
	}
	for minor := 1; ; minor++ {
		tag := fmt.Sprintf("go1.%d", minor)
		if version.Compare(tag, target.GoVersion) > 0 {
			return context
		}
		context.ReleaseTags = append(context.ReleaseTags, tag)
	}
}

// Import bundles a package of sched/ when the type checker first meets it.
func (b *bundler) Import(importPath string) (*types.Package, error) {
	if importPath == "unsafe" {
		return types.Unsafe, nil
	}
	if !isBundled(importPath) {
		return nil, errors.New("left to the compiler")
	}
	pkg, seen := b.packages[importPath]
	var err error
	switch {
	case !seen:
		b.packages[importPath] = nil
		pkg, err = b.load(strings.TrimPrefix(importPath, schedPath))
		b.packages[importPath] = pkg
	case pkg == nil:
		err = fmt.Errorf("import cycle through %s", importPath)
	}
	b.failures = append(b.failures, err)
	return pkg, err
}

func isBundled(importPath string) bool {
	return strings.HasPrefix(importPath, schedPath)
}

// load adds the files of dir to the bundle.
func (b *bundler) load(dir string) (*types.Package, error) {
	sources, err := b.read(dir)
	if err != nil {
		return nil, err
	}
	syntax := make([]*ast.File, len(sources))
	for i, src := range sources {
		syntax[i] = src.syntax
	}
	importPath := schedPath + dir
	if strings.HasPrefix(dir, "_") {
		importPath = dir // glue keeps its names
	}
	// The checker only resolves names. It cannot see the runtime, so its
	// errors mean nothing; the compiler reports the real ones.
	config := types.Config{Importer: b, Error: func(error) {}}
	info := &types.Info{Defs: make(map[*ast.Ident]types.Object), Uses: make(map[*ast.Ident]types.Object)}
	pkg, _ := config.Check(importPath, b.fset, syntax, info)

	if importPath == hostFacade {
		return pkg, nil
	}
	for _, src := range sources {
		text, err := src.splice(renamer{src, pkg, info}.splices(b.into))
		if err != nil {
			return nil, err
		}
		name := src.lines.Name()
		b.add(name, append(fmt.Appendf(nil, "//line %s%s:1\n", schedPath, name), text...))
	}
	return pkg, nil
}

// read parses the Go files of dir that suit the target, and adds its assembly
// files to the bundle as they are.
func (b *bundler) read(dir string) ([]*source, error) {
	entries, err := fs.ReadDir(b.tree, dir)
	if err != nil {
		return nil, fmt.Errorf("%w (is it embedded in sched.Source?)", err)
	}
	var sources []*source
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		suits, err := b.context.MatchFile(dir, entry.Name())
		if err != nil {
			return nil, err
		}
		if !suits || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(b.tree, name)
		if err != nil {
			return nil, err
		}
		switch path.Ext(name) {
		case ".s":
			b.add(name, text)
		case ".go":
			src, err := parseSource(b.fset, name, text)
			if err != nil {
				return nil, err
			}
			sources = append(sources, src)
		}
	}
	return sources, nil
}

func (b *bundler) add(name string, data []byte) {
	b.files = append(b.files, File{"magpie-" + strings.ReplaceAll(name, "/", "-"), data})
}
