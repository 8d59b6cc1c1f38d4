"""Decides whether a run of answers is good enough."""

from statistics import mean

from brain_evals.checks import CHECKS
from brain_evals.compare import Comparison
from brain_evals.judge import OVERALL_PASS_MARK, PASS_MARKS
from brain_evals.runs import Run


def missed_gates(run: Run) -> list[str]:
    """A judge that cannot tell good answers from bad gates nothing."""
    missed = [
        f"{name} is {run.metrics[name]:.2f}, below its gate of {least:g}"
        for name, least in run.figures["gates"].items()
        if run.metrics.get(name, 1) < least
    ]
    if not run.figures.get("complete", True):
        missed.append("the run was stopped, so its figures cover only some cases")
    judge = run.figures.get("judge")
    if judge and judge["can_tell"] and judge["scores"]:
        levels = judge["scores"] | {"overall": mean(judge["scores"].values())}
        missed += [
            f"the judge's {name} score is {levels[name]:.2f}, below {least:g}"
            for name, least in (PASS_MARKS | {"overall": OVERALL_PASS_MARK}).items()
            if levels[name] < least
        ]
    return missed


def regressions(comparison: Comparison) -> list[str]:
    """Any fall in a check counts, since checks are exact. A model's scores must fall by more than chance."""
    return [
        f"{name} fell from {change.a:.2f} to {change.b:.2f}"
        for name, change in comparison.metrics.items()
        if change.verdict == "worse" or (change.difference < 0 and name in ("passed", *CHECKS))
    ]
