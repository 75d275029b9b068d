name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        include:
          - {java: 17, flags: -Pchecks}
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
