"""From a question to an answer: gather, read, verify, weigh and combine."""
