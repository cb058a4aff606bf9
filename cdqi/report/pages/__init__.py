"""The pages that `cdqi report` packs into one file and `cdqi serve` sends one at a time."""
