---
name: Test

"on":
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: 17 3 * * 1
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The upgrade test runs the first release.
      - uses: ./.github/actions/lab
      - run: .ci/run

  slow:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        suite: [molecule, hosts, governor, outputs, faults, releases, fleet, platforms, installs, matrix, tensorflow]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/lab
      - run: make "test-$SUITE"
        env:
          SUITE: ${{ matrix.suite }}
      - if: always() && matrix.suite == 'matrix'
        uses: actions/upload-artifact@v4
        with:
          name: matrix
          path: reports/
