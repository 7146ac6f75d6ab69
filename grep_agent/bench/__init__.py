"""Ask many questions many times, and score exact names."""
