"""Talking to a model: the client for any server, and the embedded engine."""
