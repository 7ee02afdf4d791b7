"""A page about one run: its data, settings, held-out results and limits."""

from matcher.errors import MatcherError
from matcher.metrics.splits import SPLITS
from matcher.siamese.recipes import HEADS
from matcher.store.runs import Run

RESULTS = {"top_1": "Top-1", "top_10": "Top-10", "top_50": "Top-50", "mrr": "MRR", "loss": "loss"}
LIMITS = [
    "It learned from past decisions, and will repeat whatever bias they had. See the audit.",
    "It reads only the redacted résumé, which can still hint at age, gender or origin.",
    "It was measured on this workspace's past jobs alone, and may do worse on other kinds of work.",
    "Its score orders people for reading. It is not a chance of success, and must not reject anyone.",
]


def model_card(run: Run) -> str:
    """Return the card as Markdown that also reads well as plain text."""
    if run.state == "damaged":
        raise MatcherError(f"{run.run_id} is damaged; delete that run, or restore a backup.")
    split = run.split()
    data = [
        f"{name}: {len(rows):,} outcomes, {(rows['gain'] > 0).sum():,} of them hired or advanced, "
        f"for {rows['job_id'].nunique():,} jobs and {rows['candidate_id'].nunique():,} people"
        for name in SPLITS
        for rows in [split[split["split"] == name]]
    ]
    results = [
        f"{name}: "
        + ", ".join(f"{label} {figures[key]:.3f}" for key, label in RESULTS.items())
        + f", over {figures['matches']:,} matches among {figures['resumes']:,} résumés"
        for name in SPLITS[1:]
        if (figures := run.results.get(name))
    ]
    limits = list(LIMITS)
    if run.settings["split"] == "rows":
        limits.insert(0, "Its held-out rows share their jobs with training, so expect less on a new job.")
    if run.outdated:
        limits.insert(0, "It trained on someone who has since been erased. Train again, and delete this run.")
    summary = f"{HEADS[run.head]} head, {run.recipe} recipe, started {run.created_at}, {run.state}."
    if run.results:
        summary += (
            f" Best at epoch {run.results['best_epoch']} of {run.results['epochs']}, on {run.results['hardware']}."
        )
    sections = {
        "Data": data,
        "Settings": [f"{name}: {value}" for name, value in run.settings.items()],
        "Held-out results": results or ["None yet."],
        "Limits": limits,
    }
    body = (f"## {heading}\n\n" + "\n".join(f"- {line}" for line in lines) for heading, lines in sections.items())
    return "\n\n".join([f"# Model card: {run.run_id}", summary, *body]) + "\n"
