"""What each command prints. The work itself is `Workspace`'s."""

from matcher.commands import loading, modelling, overseeing, shortlisting

COMMANDS = {
    name.removeprefix("run_").replace("_", "-"): command
    for module in (loading, modelling, shortlisting, overseeing)
    for name, command in vars(module).items()
    if name.startswith("run_")
}
