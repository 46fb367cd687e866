version: "2"

run:
  tests: true

linters:
  default: standard
  disable: [govet] # .ci/lint runs go vet itself
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # A failed write to the terminal has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Its result is unexported so that no other module comes to depend on it.
      - linters: [revive]
        text: "unexported-return: exported method Backstage"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
