"""Our own elements in the browser, each with its script and style."""
