"""The tools as the study describes them, for the baseline."""

from grep_agent.tools.toolbox import Toolbox


class StudyToolbox(Toolbox):
    """Its grep takes a pattern and nothing else, and gives hits in file order."""

    def grep(self, pattern: str) -> str:  # type: ignore[override]
        """Find a word, phrase or regular expression in every work, ignoring case and accents."""
        return super().grep(pattern)
