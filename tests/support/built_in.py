import shutil

from runactivity.content.built_in import common_install, made_on_demand, on_demand


def copy_built_in_trains(folder, copy_function=shutil.copy2):
    """As an ordinary folder of vehicles, with every shape and cab."""
    parts = {made_on_demand(name).parents[name.count("/")] for name in on_demand()}
    for source in (common_install() / "TRAINS/TRAINSET/Highball", *sorted(parts)):
        shutil.copytree(
            source, folder, ignore=shutil.ignore_patterns(".*"), copy_function=copy_function, dirs_exist_ok=True
        )
