package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestTheReadmeQuotesCodeThatIsCompiled(t *testing.T) {
	var sources strings.Builder
	require.NoError(t, filepath.WalkDir(filepath.Join(root, "examples"), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			sources.WriteString(read(t, path))
		}
		return err
	}))
	compiled := squeezed(sources.String())

	blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(read(t, filepath.Join(root, "README.md")), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		for _, paragraph := range regexp.MustCompile(`\n\s*\n`).Split(block[1], -1) {
			assert.Contains(t, compiled, squeezed(paragraph))
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	links := 0
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		for _, link := range regexp.MustCompile(`\[[^\]\n]* ?\]\(([\w./-]*[./][\w./-]*)(#[\w-]+)?\)`).FindAllStringSubmatch(read(t, page), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			require.NoError(t, err, page)
			links++
		}
	}
	assert.Greater(t, links, len(pages))
}

func TestEachPublicPackageHasAnExampleThatRuns(t *testing.T) {
	for name, files := range list(t, "XTestGoFiles") {
		if strings.Contains(name, "internal") || strings.HasPrefix(name, "cmd") || strings.HasPrefix(name, "examples") {
			continue
		}
		assert.True(t, slices.ContainsFunc(files, func(file string) bool {
			return regexp.MustCompile(`(?s)\nfunc Example.*// Output:`).MatchString(read(t, filepath.Join(root, name, file)))
		}), name)
	}
}
