"""Follows the README as a new user would: clone, install, and run each example in the clone's root.

usage: python tests/support/readme.py
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        clone, programs = Path(scratch, "nbsql"), Path(scratch, "env", "bin")
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        blocks = re.findall(r"```(sh|python)\n(.*?)```", (clone / "README.md").read_text(), re.S)
        (_, setup), *examples = blocks
        install = re.search(r"^pip install .*", setup, re.M)[0]
        assert {language for language, _ in examples} == {"sh", "python"}
        for language, code in [("sh", install), *examples]:
            command = ["sh", "-ec", code] if language == "sh" else ["python", "-c", code]
            done = subprocess.run(
                command, cwd=clone, env=environment, capture_output=True, text=True, check=False
            )
            if done.returncode:
                sys.exit(f"This fails after the README's install:\n{code}\n{done.stderr}")
    print(f"The README's {len(examples)} examples run in a clone")


if __name__ == "__main__":
    main()
