"""One module per page, each with a `show()` that `app.explorer.main` lists."""
