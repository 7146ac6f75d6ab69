"""The local page: its server here, and its files in page/."""
