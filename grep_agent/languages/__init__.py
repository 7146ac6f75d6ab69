"""What differs from one language to the next: number words, and a few small words."""
