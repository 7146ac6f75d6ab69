"""The ranking's constants. `benchmarks/ranking.py` shows what each technique is worth."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Distances are in bytes of folded text, and densities are per byte."""

    drop_function_words: bool = True
    cut_endings: bool = True
    stem_share: float = 0.65
    inside_words: bool = True
    compound_part: float = 0.3
    filler: float = 0.5
    all_fillers: float = 0.8

    # A term's density at a spot mixes these scales, against its density in the library.
    near: float = 1.0
    near_reach: float = 150.0
    around: float = 0.5
    around_reach: float = 2000.0
    section: float = 1.0
    heading: float = 3e-3
    work: float = 1.0
    title: float = 1e-2
    path: float = 1.0  # what a file's or a folder's name is worth, beside a title
    rarest: float = 1e-6  # a word rarer than this is no better evidence
    name_in_work: float = 1.0

    # The best spots are then cut into passages, and judged on their sentences.
    short_work: float = 30_000.0  # a work well under this size cannot make a word commonplace
    in_sentence: float = 0.3
    in_headings: float = 0.4
    exact_form: float = 0.35
    word_pairs: float = 1.0
    heading_pair: float = 1.5
    short_section: float = 4000.0
    whole_heading: float = 4.0
    opening: float = 1.0
    new_name: float = 2.0
    figure: float = 1.0
    row: float = 2.0  # its headers push its words apart
    code: float = -4.0  # a program's output repeats the words that the prose explains
    contents_list: float = -10.0
    lead_in: float = 0.3  # the share of spare room that goes before the match

    # What remains of a row's score, for each row of the same work that is already chosen.
    more_rows: float = 0.85
