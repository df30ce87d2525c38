"""Writes the tar files, wheels and images of check-bundles.exp, from hard.so and
stock.so."""
# SPDX-License-Identifier: GPL-3.0-or-later

import gzip
import hashlib
import io
import json
import tarfile
import zipfile
from pathlib import Path

HARD, STOCK = Path("hard.so").read_bytes(), Path("stock.so").read_bytes()
OUTSIDE = str(Path("outside").absolute())

# A name, and either contents or the type and target of a link.
Entry = tuple[str, bytes | tuple[bytes, str]]


def tar(*entries: Entry) -> bytes:
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as files:
        for name, what in entries:
            header = tarfile.TarInfo(name)
            if isinstance(what, bytes):
                header.size = len(what)
                files.addfile(header, io.BytesIO(what))
            else:
                header.type, header.linkname = what
                files.addfile(header)
    return output.getvalue()


def wheel(*entries: tuple[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as files:
        for name, contents in entries:
            files.writestr(name, contents)
    return output.getvalue()


def claiming(size: int, kind: bytes) -> bytes:
    header = tarfile.TarInfo("huge")
    header.size, header.type = size, kind
    return header.tobuf(tarfile.GNU_FORMAT) + bytes(2 << 20)


def docker_image(*images: list[bytes]) -> bytes:
    files = [
        [(f"{i}-{j}.tar", x) for j, x in enumerate(y)] for i, y in enumerate(images)
    ]
    manifest = [{"Layers": [name for name, _ in each]} for each in files]
    layers = (layer for each in files for layer in each)
    return tar(("manifest.json", json.dumps(manifest).encode()), *layers)


def oci_image(layers: list[bytes]) -> bytes:
    blobs: list[Entry] = []

    def blob(contents: bytes | dict[str, object], **more: object) -> dict[str, object]:
        data = (
            contents if isinstance(contents, bytes) else json.dumps(contents).encode()
        )
        digest = hashlib.sha256(data).hexdigest()
        blobs.append((f"blobs/sha256/{digest}", data))
        return {"digest": f"sha256:{digest}", **more}

    def manifest(architecture: str, parts: list[bytes]) -> dict[str, object]:
        packed = [blob(gzip.compress(each)) for each in parts]
        platform = {"os": "linux", "architecture": architecture}
        return blob({"layers": packed}, platform=platform)

    choices = [manifest("arm64", layers[:1]), manifest("amd64", layers)]
    index = json.dumps({"manifests": [blob({"manifests": choices})]}).encode()
    return tar(("oci-layout", b"{}"), ("index.json", index), *blobs)


LINK = ("link", (tarfile.SYMTYPE, OUTSIDE))
PAIR = tar(("a.so", HARD), ("b.so", STOCK))
SECOND_HEADER = 512 + -(-len(HARD) // 512) * 512
WHEEL = wheel(("p/m.so", Path("user.so").read_bytes()), ("p.libs/hard.so", HARD))
LAYERS = [
    tar(("gone.so", STOCK), ("new.so", STOCK), ("d/old.so", STOCK), LINK),
    tar(
        (".wh.gone.so", b""),
        ("new.so", HARD),
        ("d/kept.so", HARD),
        ("d/.wh..wh..opq", b""),
        ("link/.wh.stock.so", b""),
    ),
]
FILES = {
    "pair.tar": PAIR,
    "p.whl": WHEEL,
    "wheels.tar": tar(("p.whl", WHEEL)),
    "docker.tar": docker_image(LAYERS),
    "two.tar": docker_image(LAYERS, LAYERS[:1]),
    "oci.tar": oci_image(LAYERS),
    "through.tar": tar(LINK, ("link/new.so", HARD), ("/~top.so", HARD)),
    "over.tar": tar(("a", (tarfile.SYMTYPE, f"{OUTSIDE}/stock.so")), ("a", HARD)),
    "hard.tar": tar(("a", (tarfile.LNKTYPE, f"{OUTSIDE}/stock.so"))),
    "up.tar": tar(("../outside/new.so", HARD)),
    "up.whl": wheel(("../outside/new.so", HARD)),
    "loop.tar": tar(("a", (tarfile.SYMTYPE, "a")), ("a/b", HARD)),
    "deep.tar": tar(("d/" * 300 + "a.so", HARD)),
    "nested.tar": tar(("b.tar", tar(("p.whl", WHEEL)))),
    "thin.tar": tar(("thin.a", Path("thin.a").read_bytes())),
    "huge.tar": claiming(1 << 40, tarfile.REGTYPE),
    "header.tar": claiming(1 << 40, tarfile.XHDTYPE),
    "between.tar": PAIR[:SECOND_HEADER],
    "within.tar": PAIR[:2000],
    "spoilt.tar": PAIR[:SECOND_HEADER] + b"x" + PAIR[SECOND_HEADER + 1 :],
    "joined.tar": tar(("a.so", HARD)) + tar(("b.so", STOCK)),
    "cut.tar.gz": gzip.compress(PAIR)[:-10],
    "cut.whl": WHEEL[:-30],
    "text.gz": gzip.compress(b"text" * 200),
    "bomb.whl": wheel(("zeros", bytes(2 << 20))),
    "masked.tar": tar(("manifest.json", b'[{"Layers": []}]'), ("a.so", STOCK)),
    "layerless.tar": tar(("manifest.json", b'[{"Layers": ["../outside/stock.so"]}]')),
}

for name, contents in FILES.items():
    Path(name).write_bytes(contents)
