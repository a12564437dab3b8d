#!/usr/bin/env python3
"""add-notices.py DIRECTORY: adds to an unpacked wheel the notices of others' code in it.

They are those of this machine's Debian packages, and of the nanobind beside this Python. A library
that no package owns is an error.
"""

import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

OWN = "libnocurl.so"  # scripts/build-wheel makes it
# A file of each library whose headers are compiled in, and which has no shared library here.
HEADERS = {
    "nlohmann/json": "/usr/include/nlohmann/json.hpp",
    "Boost's headers": "/usr/include/boost/version.hpp",
}
COMMON = Path("/usr/share/common-licenses")
HEAD = """This wheel holds the following code of others, each under its own terms.

Those in antipode.libs are shared libraries, which you may replace with your own builds. They are
the files of the packages named, with other names and search paths. HDF5's link to curl is cut.
`apt-get source SOURCE=VERSION` fetches their sources. The licences that a notice finds in
/usr/share/common-licenses are in common-licenses here.

"""


def dpkg(*words: str) -> str:
    done = subprocess.run(["dpkg-query", *words], capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"cannot find the notice of a library: {done.stderr.strip()}")
    return done.stdout


def add_package(pattern: str, folder: Path) -> str:
    """Copies the notice of the package that has such a file, and says where it is."""
    owner = dpkg("--search", pattern).split(": ")[0].split(", ")[0]
    form = "${Package} ${source:Package}=${source:Version}"
    package, source = dpkg("--show", f"--showformat={form}", owner).split()
    notice = Path("/usr/share/doc", package, "copyright").read_bytes()
    (folder / f"{package}.txt").write_bytes(notice)
    named = set(re.findall(r"common-licenses/([\w.-]*\w)", notice.decode(errors="replace")))
    if named & {"LGPL", "LGPL-3"}:
        named.add("GPL-3")  # to which it only adds permissions
    for licence in COMMON.iterdir():
        if licence.name in named:
            shutil.copy(licence, folder / COMMON.name)
    return f"{package}.txt; source {source}"


def add_nanobind(folder: Path) -> str:
    """It has robin_map in it, whose notice opens its header."""
    nanobind = importlib.metadata.distribution("nanobind")
    files = {file.name: file for file in nanobind.files or []}
    robin_map = files["robin_map.h"].read_text().partition("#ifndef")[0]
    (folder / "nanobind.txt").write_text(f"{files['LICENSE'].read_text()}\nrobin_map:\n{robin_map}")
    return f"nanobind.txt; version {nanobind.version}"


def main(wheel: Path) -> None:
    folder = next(wheel.glob("*.dist-info")) / "licenses"
    (folder / COMMON.name).mkdir(parents=True)
    notices = {name: add_package(header, folder) for name, header in HEADERS.items()}
    notices["nanobind"] = add_nanobind(folder)
    for library in sorted((wheel / "antipode.libs").iterdir()):
        name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name)  # without auditwheel's hash
        if name != OWN:
            notices[library.name] = add_package(f"*/{name}", folder)
    lines = (f"{name}: {notice}\n" for name, notice in notices.items())
    (folder / "NOTICES.txt").write_text(HEAD + "".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
