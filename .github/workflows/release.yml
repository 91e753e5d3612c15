# Publishes the npm package, the image and the Helm chart for a tag such as v1.2.3.
# It needs one secret, NPM_TOKEN. The image and the chart go to this repository's own registry.
name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: read

concurrency: release

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      # The tests install kube-apiserver, etcd and PostgreSQL with it.
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: .ci/run

  pack:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - name: Build the package, naming the repository that its provenance is checked against
        run: |
          npm ci --ignore-scripts
          npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
      - uses: actions/upload-artifact@v4
        with: { name: package, path: 'kube-crosscheck-*.tgz' }

  install:
    needs: pack
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with: { name: package }
      - uses: actions/setup-node@v4
        with: { node-version: '${{ matrix.node }}' }
      - name: Install the package, and check that its demo serves a page and stores findings
        shell: bash
        run: |
          npm install --global --ignore-scripts ./kube-crosscheck-*.tgz
          crosscheck --demo &
          curl --fail --retry 60 --retry-delay 2 --retry-all-errors http://127.0.0.1:4310/readyz
          curl --fail --output overview.html http://127.0.0.1:4310/
          crosscheck scan --server http://127.0.0.1:4310 > report.txt || test $? = 1
          grep missing-reference report.txt

  image-and-chart:
    needs: [check, install]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - name: Work out the names, which a registry wants in lower case
        run: |
          {
            echo "VERSION=${GITHUB_REF_NAME#v}"
            echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}"
            echo "CHARTS=oci://ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts"
          } >> "$GITHUB_ENV"
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: docker/build-push-action@v6
        with:
          context: .
          file: deploy/Dockerfile
          platforms: linux/amd64,linux/arm64
          tags: ${{ env.IMAGE }}:${{ env.VERSION }}
          labels: org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
          push: true
      - uses: azure/setup-helm@v4
      - name: Publish the chart, with that image as its default
        env:
          TOKEN: ${{ github.token }}
        run: |
          sed -i "s|^  repository: ''|  repository: $IMAGE|" deploy/chart/values.yaml
          helm package deploy/chart --version "$VERSION" --app-version "$VERSION"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          helm push "crosscheck-$VERSION.tgz" "$CHARTS"

  # This comes last, because a version on npm can never be published again.
  package:
    needs: image-and-chart
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: package }
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          registry-url: https://registry.npmjs.org
      - run: npm publish ./kube-crosscheck-*.tgz --provenance --access public
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
