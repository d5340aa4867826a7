"""Unpacks DuckDB's headers from its makers' source archive: conda-forge ships only the library."""

import hashlib
import html
import io
import os
import re
import sys
import tarfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

RELEASE = "duckdb-1.5.1"
SHA256 = "b370d1620a34a4538ef66524fcee9de8171fa263c701036a92bc0b4c1f2f9c6d"
HEADERS = f"{RELEASE}/external/duckdb/src/include/"


def download() -> bytes:
    index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/") + "/duckdb/"
    link = re.search(rf'href="([^"]*{RELEASE}\.tar\.gz[^"]*)"', urlopen(index).read().decode())
    if not link:
        sys.exit(f"{index} does not list {RELEASE}.tar.gz")
    archive: bytes = urlopen(urljoin(index, html.unescape(link[1]))).read()
    if hashlib.sha256(archive).hexdigest() != SHA256:
        sys.exit(f"{RELEASE}.tar.gz does not have the pinned checksum")
    return archive


def unpack(archive: bytes, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            if member.isfile() and member.name.startswith(HEADERS):
                header = member.replace(name=member.name.removeprefix(HEADERS))
                tar.extract(header, folder, filter="data")


if __name__ == "__main__":
    unpack(download(), Path(sys.argv[1]))
