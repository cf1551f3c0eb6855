"""The table of commands. A command's module is imported only when the command is asked for."""

from __future__ import annotations

from pkgutil import resolve_name

import click

COMMANDS = {
    "new": ("new:new", "Start a problem from a small one that works."),
    "infer": ("new:infer", "Print the input description that sample inputs fit."),
    "verify": ("verify:verify", "Hold a problem's solutions to its config, and audit it."),
    "listen": ("listen:listen", "Save the problems that Competitive Companion sends."),
    "run": ("run:run", "Build a source and run it once, under limits."),
    "judge": ("judge:judge", "Grade sources under time and memory limits."),
    "grade": ("grade:grade", "Grade a class on a whole contest, and rank it."),
    "stress": ("stress:stress", "Find an input on which a solution fails, and shrink it."),
    "shrink": ("stress:shrink", "Shrink an input on which a solution fails."),
    "slowest": ("slowest:slowest", "Find the valid input on which a solution takes longest."),
    "mutate": ("mutate:mutate", "Plant bugs in a right solution, and show which the tests miss."),
    "generate": ("testdata:generate", "Write a problem's tests, answers and manifest."),
    "validate": ("testdata:validate", "Check inputs, and name the subtasks that each fits."),
    "check": ("testdata:check", "Run the checker on one output."),
    "statement": ("statement:statement", "Write a statement or a booklet, as PDF or HTML."),
    "import": ("importing:import_package", "Turn another judge's package into a config."),
    "export": ("export:export", "Write a problem or a contest for a real judge."),
    "list": ("doctor:list_problems", "List the workspace's problems and the bundled ones."),
    "doctor": ("doctor:doctor", "Show languages, protections and the cache."),
    "clean": ("doctor:clean", "Empty the cache."),
}
"""Each command's `module:function` in this package, and its line in `harness --help`."""


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            self.add_command(resolve_name(f"{__name__}.{COMMANDS[cmd_name][0]}"))
        else:  # Click suggests the nearest of the commands that it holds.
            for name in COMMANDS:
                self.get_command(ctx, name)
        return self.commands.get(cmd_name)


@click.group(
    cls=_Group,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
)
@click.version_option(package_name="judge-harness", prog_name="harness")
def harness() -> None:
    """Generate, validate and judge tests for programming contests.

    PROBLEM is a YAML config, a folder or zip of .in files with their .ans or .out, another
    judge's package, or the name of a problem in the workspace or among the bundled ones.

    \b
    Examples:
      harness new stretch
      harness verify coffee
      harness judge tests/ mine.cpp

    Exit codes: 0 all as wanted, 1 a finding, 2 bad usage or config, 3 the problem's own code or
    the harness failed.
    """
