# A nightly hunt on your own MLIR. Copy it to .github/workflows/, and adapt the steps that are marked.
# It fails on a finding that no earlier night had, and if too little was tested. Nothing is filed anywhere.
name: mlir-hunt
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
# Each night builds on the memory of the last.
concurrency: mlir-hunt
env:
  SHARDS: 4

jobs:
  prepare:
    runs-on: ubuntu-24.04
    steps:
      # Adapt: the repository variable MLIR_HUNT_ARCHIVE is the URL of what mlir-hunt's scripts/release.sh builds.
      - name: Fetch mlir-hunt
        env:
          URL: ${{ vars.MLIR_HUNT_ARCHIVE }}
        run: mkdir hunter && curl --fail --location "$URL" | tar --extract --xz --strip-components=1 --directory=hunter
      # Adapt: put last night's build in toolchain/, with mlir-opt, mlir-translate, opt and llc in its bin/.
      - name: Fetch the compiler
        env:
          URL: ${{ vars.TOOLCHAIN_ARCHIVE }}
        run: mkdir toolchain && curl --fail --location "$URL" | tar --extract --xz --strip-components=1 --directory=toolchain
      - name: Restore the known findings
        uses: actions/cache/restore@v4
        with:
          path: memory
          key: mlir-hunt-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: mlir-hunt-
      - name: Pack
        run: |
          mkdir -p memory
          [ -e memory/known.txt ] || hunter/bin/mlir-hunt known mlir-22.1.8 >memory/known.txt
          hunter/bin/mlir-hunt doctor --toolchain toolchain
          tar --create --file=kit.tar hunter toolchain memory
          tar --create --file=hunter.tar hunter
      - uses: actions/upload-artifact@v4
        with: { name: kit, path: kit.tar, retention-days: 1, overwrite: true }
      - uses: actions/upload-artifact@v4
        with: { name: hunter, path: hunter.tar, retention-days: 1, overwrite: true }

  hunt:
    needs: prepare
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/download-artifact@v4
        with: { name: kit }
      - name: Hunt
        env:
          SHARD: ${{ matrix.shard }}
        # Status 1 is a new finding, which is for the last job to report.
        run: |
          tar --extract --file=kit.tar
          hunter/bin/mlir-hunt fuzz --toolchain toolchain --known memory/known.txt --time 1h \
            --seed "$GITHUB_RUN_ID" --shard "$SHARD/$SHARDS" --out shard || [ $? = 1 ]
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          retention-days: 1
          overwrite: true

  report:
    needs: [prepare, hunt]
    if: ${{ !cancelled() && needs.prepare.result == 'success' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with: { name: hunter }
      - uses: actions/download-artifact@v4
        with: { pattern: "shard-*", path: shards }
      - name: Merge
        run: |
          tar --extract --file=hunter.tar
          hunter/bin/mlir-hunt merge --out night shards/* || touch shard-left-out
          hunter/bin/mlir-hunt report night
          cat night/summary.md >>"$GITHUB_STEP_SUMMARY"
          mkdir -p memory
          hunter/bin/mlir-hunt known night >memory/known.txt
      - uses: actions/upload-artifact@v4
        with: { name: night, path: night, overwrite: true }
      - name: Save the known findings
        uses: actions/cache/save@v4
        with:
          path: memory
          key: mlir-hunt-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Fail on a new finding, on too little testing, or on a shard that cannot be read
        run: hunter/bin/mlir-hunt report --fail-on-new night && [ ! -e shard-left-out ]
