"""Published studies, run again on the user's warehouse. `running.run_experiment` starts one."""

import pkgutil

from citemesh.experiments import papers


def experiment_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(papers.__path__))
