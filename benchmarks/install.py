"""Installs Redraft with its pinned versions into a new environment, and weighs it: python -m benchmarks.install

It counts the files that the packages ship. The bytecode that Python writes beside them is left out.
"""

import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent
TARGET_MB = 700
_MB = 2**20


def main() -> None:
    sizes, weights = Counter[str](), 0
    with tempfile.TemporaryDirectory() as folder:
        install = ["install", "--quiet", "--no-compile", "--target", folder, "-c", ROOT / "constraints.txt", ROOT]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
        for package in distributions(path=[folder]):
            for file in filter(Path.is_file, map(package.locate_file, package.files)):
                if file.suffix == ".onnx":
                    weights += file.stat().st_size
                else:
                    sizes[package.name] += file.stat().st_size
    for name, size in sizes.most_common(12):
        print(f"{name:<26}{size / _MB:>5.0f} MB")
    direct = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    print(f"{len(sizes) - 1} dependencies, {len(direct)} of them direct; the OCR models add {weights / _MB:.0f} MB")
    print(f"Without model weights: {sizes.total() / _MB:.0f} MB   target: under {TARGET_MB}")
    sys.exit(sizes.total() >= TARGET_MB * _MB)


if __name__ == "__main__":
    main()
