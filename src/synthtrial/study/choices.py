"""Say what each `auto` stood for on a dataset, and why."""

from synthtrial.base.wording import listed, quoted
from synthtrial.config.automatic import AUTO_PER_CLASS, TRIALS_BY_ROWS, is_uneven
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.config.design import Design
from synthtrial.datasets.dataset import Dataset


def choices_made(dataset: Dataset, design: Design, positive: int) -> list[str]:
    """Whole sentences. Datasets with the same choices get the same words, and can share a line."""
    sizes = dataset.class_sizes.tolist()
    own, sentences, chosen = design.resolved(sizes), [], []
    mix = f"{'one' if is_uneven(sizes) else 'no'} class holds over two thirds of the rows"
    weighted = own.class_weight == "balanced"
    if "auto" in design.metric:
        chosen.append(METRICS[own.metric[design.metric.index("auto") % len(own.metric)]].title)
    if design.class_weight == "auto" and (weighted or not is_uneven(sizes)):
        chosen.append("even class weights" if weighted else "no class weights")
    if chosen:
        sentences.append(f"Chose {listed(chosen)}, since {mix}.")
    if design.class_weight == "auto" and is_uneven(sizes) and not weighted:
        title = METRICS[own.metric[0]].title
        sentences.append(f"Chose no class weights, since {title} counts every row the same.")
    if design.trials == "auto":
        sentences.append(f"Chose {own.trials} trials, {_why_so_many(design, sum(sizes))}.")
    if "auto" in design.per_class:
        sentences.append(
            "Chose to generate in the real class mix: as many rows as train, and at least "
            f"{AUTO_PER_CLASS:,} times the number of classes."
        )
    if any(METRICS[name].needs_positive for name in own.metric):
        sentences.append(f"The positive class is {quoted(dataset.classes[positive])}.")
    return sentences


def _why_so_many(design: Design, rows: int) -> str:
    if not all(entry.kind for entry in design.generators):
        return "since a generator is not built in and may be slow"
    most = next((most for most in TRIALS_BY_ROWS if rows <= most), None)
    return (
        f"as for any table of {f'up to {most:,}' if most else f'over {max(TRIALS_BY_ROWS):,}'} rows"
    )
