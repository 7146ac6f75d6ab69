"""HTTP, downloads and the model hub."""
