"""Bring in public question sets, and fit the confidence on their runs."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grep_agent.cli import options
from grep_agent.cli.output import notify, print_json, say

if TYPE_CHECKING:
    from grep_agent.bench.fit import Fit


def import_questions(
    file: Annotated[Path, Argument(metavar="FILE", help="A SQuAD or HotpotQA file, as published.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to put texts/ and questions.jsonl.")],
    sample: Annotated[
        int | None, Option(min=1, metavar="N", help="Keep this many questions, and their texts.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The questions are shuffled by this.")] = 0,
    max_words: Annotated[
        int, Option(min=1, max=25, metavar="N", help="Leave out answers that are longer.")
    ] = 6,
    as_json: options.AsJson = False,
) -> None:
    """Turn a public question set into a library and a question file for the bench.

    \b
    Example:
      grep-agent import dev-v2.0.json --out squad2 --sample 200
    """
    from grep_agent.bench.importing import import_set

    made = import_set(file, out, sample=sample, seed=seed, max_words=max_words)
    if as_json:
        print_json(made)
        return
    say(f"{made.source}: {made.questions:,} questions and {made.texts:,} texts, in {out}.")
    if made.left_out:
        say(f"Left out {made.left_out:,}, whose answers are too long or not whole in their text.")
    paths = ["--questions", str(out / "questions.jsonl"), "--texts", str(out / "texts")]
    notify(f"Next: grep-agent bench --runs 1 {shlex.join(paths)}")


def fit(
    run_folders: Annotated[list[Path], Argument(metavar="RUN_DIR...", help="Run folders.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the weights here.")] = None,
    line: Annotated[
        float | None,
        Option(min=0, max=1, metavar="P", help="The least confidence to store with the weights."),
    ] = None,
    shrinkage: Annotated[
        float, Option(min=0.01, metavar="X", help="How firmly the weights keep to their priors.")
    ] = 1.0,
    as_json: options.AsJson = False,
) -> None:
    """Fit the confidence to the candidates of bench runs. It needs no model.

    \b
    Example:
      grep-agent fit runs/* --out weights.json
    """
    from grep_agent.bench.fit import fit_runs, weights_document, write_weights
    from grep_agent.bench.log import read_run
    from grep_agent.bench.report.confidence import figures_of

    fits = fit_runs([read_run(folder) for folder in dict.fromkeys(run_folders)], shrinkage)
    document = weights_document(fits, line)
    if out:
        write_weights(document, out)
    if as_json:
        checks = {each.name: figures_of(each.trials) for each in fits}
        print_json(document | {"cross_validated": checks})
        return
    _show_fits(fits)
    notify(f"Weights: {out}" if out else "Nothing was written; --out FILE keeps the weights.")


def _show_fits(fits: list["Fit"]) -> None:
    from grep_agent.bench.calibration import brier
    from grep_agent.bench.report.confidence import bands_table, lines_table
    from grep_agent.bench.report.table import Table
    from grep_agent.cli.tables import show_table

    columns = {
        f"{fit.name} {state}": weights
        for fit in fits
        for state, weights in (("prior", fit.prior), ("fitted", fit.weights))
    }
    rows = tuple(
        (name, *(f"{each[name]:+.2f}" if name in each else "" for each in columns.values()))
        for name in dict.fromkeys(name for each in columns.values() for name in each)
    )
    note = " ".join(
        f"{fit.name}: {fit.provenance['candidates']} candidates, {fit.provenance['right']} right; "
        f"Brier score {brier(fit.trials):.3f}, and {brier(fit.trials_by_prior):.3f} by the priors."
        for fit in fits
    )
    show_table(Table("Weights", ("", *columns), rows, note))
    trials = {fit.name: fit.trials for fit in fits}
    show_table(lines_table(trials, "Each question is weighed by a fit that never saw it."))
    show_table(bands_table(trials))
