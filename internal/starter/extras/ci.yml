name: ci

on: [push, pull_request]

permissions:
  contents: read

env:
  RETICK_OUT: ${{ github.workspace }}/evidence

defaults:
  run:
    shell: bash

jobs:
  test:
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
      # retick is not published, and go.mod points at a folder that the runner does not have.
      - name: Get retick
        env:
          RETICK_URL: ${{ secrets.RETICK_URL }}
          RETICK_REF: ${{ vars.RETICK_REF }} # a tag or a branch, if not the default one
        run: |
          if [ ! -d vendor ]; then
            git clone --depth 1 ${RETICK_REF:+--branch "$RETICK_REF"} "${RETICK_URL:?set this secret to a git URL of retick, or commit the folder that go mod vendor makes}" "$RUNNER_TEMP/retick"
            go mod edit -replace "github.com/retick/retick=$RUNNER_TEMP/retick"
            go mod tidy
          fi
      - if: ${{ runner.os == 'Linux' }}
        run: sudo apt-get update && sudo apt-get install -y qemu-user
      - run: go run . replay testdata --junit replay.xml
      - if: ${{ !cancelled() }}
        run: go test -timeout 30m ./...
      - if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: go run . cross testdata --require-all --junit cross.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: evidence-${{ matrix.os }}
          path: |
            replay.xml
            cross.xml
            evidence
