"""A model on this machine: its weights, the engine that runs it, and the vLLM command."""
