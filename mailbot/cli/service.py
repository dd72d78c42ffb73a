"""`service install` and `service remove`."""

import typer

commands = typer.Typer()
service = typer.Typer(no_args_is_help=True, help="Have the worker start by itself, with systemd or launchd.")
commands.add_typer(service, name="service")


@service.command()
def install() -> None:
    """Start the worker now, and whenever you log in to this machine."""
    from mailbot.settings import SETTINGS_FILE, load_settings
    from mailbot.setup.service import service_manager, shell_settings

    settings, manager = load_settings(), service_manager()
    carried, withheld = shell_settings(settings)
    advice = manager.install(carried)
    typer.echo(f"Installed and started {manager.file}\n`mailbot status` shows how it is doing.\n{advice}")
    if withheld:
        typer.echo(
            f"The service does not get {', '.join(withheld)} from this shell: `mailbot login` saves a mailbox's "
            f"credentials, and other secrets go into {settings.home / SETTINGS_FILE}.",
            err=True,
        )


@service.command()
def remove() -> None:
    """Stop the worker, and no longer start it. Logins and orders stay."""
    from mailbot.setup.service import service_manager

    manager = service_manager()
    if manager.file.exists():
        manager.remove()
        typer.echo(f"Stopped the worker and removed {manager.file}")
    else:
        typer.echo("No service is installed.")
