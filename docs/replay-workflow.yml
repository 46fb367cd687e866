# Copy this to .github/workflows/. It takes your harness to be ./cmd/game, a main that
# calls harness.Main, and your logs to be in testdata. Add "*.rtlog binary" to .gitattributes.
name: replay

on: [push, pull_request]

permissions:
  contents: read

env:
  RETICK_OUT: evidence

jobs:
  replay:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go run ./cmd/game replay testdata --junit replay.xml
      - if: ${{ !cancelled() }}
        run: go run ./cmd/game synctest
      - if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: |
          sudo apt-get update && sudo apt-get install -y qemu-user
          go run ./cmd/game cross testdata --require-all --junit cross.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: replay-${{ matrix.os }}
          path: |
            replay.xml
            cross.xml
            evidence
