"""Where the name lists come from: the catalogue, the readers, downloads and pins."""
