"""Questions put to an archive. Each returns plain data, for pages, commands and notebooks."""
