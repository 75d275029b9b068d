name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # With the real programs, and the test data that is public. Tests on recorded answers are skipped.
  all:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the tests a network namespace of their own
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/public-corpus "$RUNNER_TEMP/corpus"
      - run: PRATIQUE_CORPUS="$RUNNER_TEMP/corpus" .ci/run -Dpratique.noSkips=false

  jdk-only:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        include:
          - {java: 25}
          - {java: 17, flags: -pl engine-core -am -Djackson.version=2.15.4}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - run: ./mvnw verify --batch-mode ${{ matrix.flags }}
