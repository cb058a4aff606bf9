"""The local web server of `cdqi serve`."""
