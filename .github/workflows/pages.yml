# Publishes the site. First set Settings > Pages > Source to "GitHub Actions", then run it by hand.
name: Pages

on: workflow_dispatch

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest # has npm
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: pipx install uv
      - run: uv run --group docs sphinx-build -W -d "$RUNNER_TEMP/doctrees" docs site
      - name: Refuse a site whose exercises cannot run
        run: test -f site/python/contents.json
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
