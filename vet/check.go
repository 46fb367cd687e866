package vet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Check examines the packages that the patterns match from a directory, together with all
// that they import, and returns the findings in the order of their positions. Patterns are
// those of the go command, and the default is "./...".
//
// A package that does not compile is an error, and so is a pattern that matches nothing.
func Check(dir string, patterns ...string) ([]Finding, error) {
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	loaded, err := load(dir, patterns)
	if err != nil {
		return nil, err
	}
	var (
		summaries []*summary
		files     []string
		mistakes  []Finding
	)
	for _, pkg := range loaded {
		s, mistaken := summarize(pkg.Fset, pkg.Syntax, pkg.Types, pkg.TypesInfo, pkg.own)
		summaries = append(summaries, s)
		if s.Own {
			files, mistakes = append(files, s.Files...), append(mistakes, mistaken...)
		}
	}
	findings := append(place(link(summaries).reports(), files), mistakes...)
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.compare(b.Position) })
	return findings, nil
}

type loadedPackage struct {
	*packages.Package
	own bool
}

// load returns the packages to follow. It lists them first, so that the standard library
// and the engine, which are most of any game, need not be parsed.
func load(dir string, patterns []string) ([]loadedPackage, error) {
	config := &packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule}
	var matched []*packages.Package
	for _, pattern := range patterns { // one by one, as the go command only warns of one that is idle
		listed, err := packages.Load(config, pattern)
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", pattern, err)
		}
		if len(listed) == 0 {
			return nil, fmt.Errorf("%s matches no packages", pattern)
		}
		matched = append(matched, listed...)
	}
	if err := problems(matched); err != nil {
		return nil, err
	}

	own := map[string]bool{}
	var wanted []string
	for _, pkg := range matched {
		if own[pkg.PkgPath] = true; pkg.PkgPath == "command-line-arguments" {
			return nil, errors.New("a file is not a package: name its directory")
		}
		wanted = append(wanted, pkg.PkgPath)
	}
	followed := map[string]bool{}
	packages.Visit(matched, func(pkg *packages.Package) bool {
		if pkg.Module == nil || trusted(pkg.PkgPath) {
			return false
		}
		wanted = append(wanted, pkg.PkgPath)
		followed[pkg.PkgPath], own[pkg.PkgPath] = true, own[pkg.PkgPath] || pkg.Module.Main
		return true
	}, nil)

	config.Mode = packages.LoadSyntax
	parsed, err := packages.Load(config, wanted...)
	if err != nil {
		return nil, err
	}
	if err := problems(parsed); err != nil {
		return nil, err
	}
	var loaded []loadedPackage
	for _, pkg := range parsed {
		if followed[pkg.PkgPath] {
			loaded = append(loaded, loadedPackage{pkg, own[pkg.PkgPath]})
		}
	}
	slices.SortFunc(loaded, func(a, b loadedPackage) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return loaded, nil
}

// problems returns the errors of the first package that has any, imports first.
func problems(roots []*packages.Package) error {
	for pkg := range packages.Postorder(roots) {
		var lines []string
		for _, problem := range pkg.Errors {
			// The compiler's errors come first, and the type checker's repeat them.
			if problem.Kind == pkg.Errors[0].Kind {
				lines = append(lines, strings.TrimPrefix(problem.Error(), "-: "))
			}
		}
		if lines != nil && len(pkg.GoFiles) == 0 { // it was not found
			return errors.New(strings.Join(lines, "\n"))
		}
		if lines != nil {
			return fmt.Errorf("%s does not build:\n%s", pkg.ID, strings.Join(lines, "\n"))
		}
	}
	return nil
}
