import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "freemoments"
LAYERS = "version errors limits files exact syntax partitions graphs laws ensembles denoising"
LAYERS = [
    *LAYERS.split(),
    "numeric",
    "report",
    "problems",
    "verify",
    "api",
    "cli",
    "__main__",
    "__init__",
]
MODULES = sorted(path.relative_to(PACKAGE).with_suffix("") for path in PACKAGE.rglob("*.py"))


def nodes(module):
    return list(
        ast.walk(ast.parse((PACKAGE / module).with_suffix(".py").read_text(encoding="utf-8")))
    )


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_layers_and_exactness(module):
    layer, tree = module.parts[0], nodes(module)
    imported = [node.module for node in tree if isinstance(node, ast.ImportFrom)]
    imported += [
        alias.name for node in tree if isinstance(node, ast.Import) for alias in node.names
    ]
    used = {name.split(".")[1] for name in imported if name.startswith("freemoments.")}
    allowed = {*LAYERS[: LAYERS.index(layer) + 1], *["syntax"] * (module == Path("exact/scalar"))}
    assert used <= allowed
    assert layer == "exact" or "flint" not in imported
    assert layer == "numeric" or not [
        n for n in tree if isinstance(n, ast.Constant) and type(n.value) is float
    ]
    assert not {node.id for node in tree if isinstance(node, ast.Name)} & {"eval", "exec"}


def test_the_main_job_loads_no_heavy_package():
    program = (
        "import sys; from freemoments.cli.main import run; "
        "run(['denoise', '--signal', 'rademacher', '--noise', 'semicircle(v)', '--degree', '3']); "
        "import freemoments; freemoments.denoise; "
        "print(sorted({'sympy', 'networkx', 'mpmath', 'numpy'} & set(sys.modules)))"
    )
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    assert output.splitlines()[-1] == b"[]"
