"""Progress bars that vanish when they are done."""

from typing import TYPE_CHECKING

from rich.console import Console

from grep_agent.untrusted import for_terminal

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class Bars:
    """One bar at a time. What follows " · " in a task's name may change while it runs."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._shown: tuple[str, Progress, TaskID] | None = None

    def update(self, task: str, done: int, total: int) -> None:
        """With a total of 0, the bar only shows that work goes on."""
        name = task.partition(" · ")[0]
        is_over = 0 < total <= done
        if self._shown and (self._shown[0] != name or is_over):
            self.close()
        if is_over:
            return
        if not self._shown:
            bar = self._start(has_end=total > 0)
            self._shown = name, bar, bar.add_task("", total=total or None, completed=done)
        _, bar, task_id = self._shown
        bar.update(task_id, description=for_terminal(task), completed=done)

    def close(self) -> None:
        if self._shown:
            self._shown[1].stop()
            self._shown = None

    def _start(self, has_end: bool) -> "Progress":
        from rich import progress

        label = progress.TextColumn("{task.description}", markup=False, style="dim")
        measured = (
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
        )
        bar = progress.Progress(
            *(
                (label, *measured)
                if has_end
                else (progress.SpinnerColumn(), label, progress.TimeElapsedColumn())
            ),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            refresh_per_second=4,
            speed_estimate_period=1800,
        )
        bar.start()
        return bar
