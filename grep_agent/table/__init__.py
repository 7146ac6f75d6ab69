"""The same questions, put to each work alone."""
