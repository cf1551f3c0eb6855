"""The keys of each settings file in each version of the format, and what unknown ones get."""

from __future__ import annotations

import difflib
from collections.abc import Collection

from harness.formats.package import Package, entries
from harness.model.text import excerpt
from harness.problem.document import Settings

_LIMITS = (
    *("time_limit", "time_resolution", "memory", "output", "code"),
    *("validation_time", "validation_passes"),
)
_PROBLEM = (
    *("problem_format_version", "type", "limits", "languages", "constants"),
    *("validation", "validator_flags"),
)
LEGACY_GROUP = (
    *("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"),
    *("input_validator_flags", "output_validator_flags"),
)
CURRENT_TEST = ("args", "input_validator_args", "output_validator_args")
CURRENT_GROUP = (*CURRENT_TEST, "max_score", "score_aggregation", "require_pass")
WITHOUT_EFFECT = (
    *("name", "uuid", "version", "author", "credits", "source", "source_url", "license"),
    *("rights_owner", "embargo_until", "keywords", "allow_file_writing"),
    *("time_safety_margin", "time_limit_to_tle", "compilation_time", "compilation_memory"),
    *("validation_memory", "validation_output"),
    *("hint", "description", "full_feedback", "static_validator_args"),
    *("input_visualizer_args", "output_visualizer_args"),
)
"""Keys of the format that the harness has no use for."""


def check_keys(package: Package, settings: Settings, known: Collection[str]) -> None:
    """Refuses a misspelling of a key that affects judging, and warns of any other unknown key."""
    for key, node in settings.items():
        if key in known or key in WITHOUT_EFFECT:
            continue
        if near := difflib.get_close_matches(key.lower(), known, n=1, cutoff=0.8):
            fault = f"this version of the format has no key '{excerpt(key)}'"
            node.fail_at_key(f"{fault}; did you mean '{near[0]}'?")
        package.note_unused_key(node)


def check_problem_keys(package: Package, settings: Settings, *, is_legacy: bool) -> None:
    """`check_keys` for `problem.yaml` and its `limits`."""
    check_keys(package, settings, (*_PROBLEM, "grading", "scoring") if is_legacy else _PROBLEM)
    limits = entries(settings.get("limits"))
    check_keys(package, limits, (*_LIMITS, "time_multiplier" if is_legacy else "time_multipliers"))
    check_keys(package, entries(limits.get("time_multipliers")), ("ac_to_time_limit",))
