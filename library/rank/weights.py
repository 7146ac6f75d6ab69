"""The ranking's constants. `benchmarks/ranking.py` shows what each technique is worth."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Distances are in bytes of folded text, and densities are per byte."""

    drop_function_words: bool = True
    cut_endings: bool = True
    stem_share: float = 0.65

    # A term's density at a spot mixes these scales, against its density in the library.
    near: float = 1.0
    near_reach: float = 150.0
    around: float = 0.5
    around_reach: float = 2000.0
    heading: float = 1e-3
    work: float = 1.0
    title: float = 1e-2
    rarest: float = 1e-6  # a word rarer than this is no better evidence
    name_in_work: float = 1.0

    # The best spots are then cut into passages, and judged on their sentences.
    in_sentence: float = 0.3
    exact_form: float = 0.3
    word_pairs: float = 1.0
    heading_pair: float = 2.0
    new_name: float = 2.0
    contents_list: float = 10.0
    lead_in: float = 0.3  # the share of spare room that goes before the match
