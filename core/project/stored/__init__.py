"""A project as JSON, as a link, as a file, and in the browser."""
