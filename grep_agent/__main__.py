"""`python -m grep_agent` is the same as `grep-agent`."""

from grep_agent.cli import main

main()
