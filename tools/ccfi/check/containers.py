"""Container images, as an OCI layout or as "docker save" writes them."""
# SPDX-License-Identifier: GPL-3.0-or-later

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ccfi.check.unpacking import Allowance, new_root, unpack_bundle
from ccfi.failure import Failure
from ccfi.root import Root

# A list of layers, lowest first, by their names in the layout.
Layers = tuple[str, ...]

MOST_MANIFESTS = 256
OUR_PLATFORM = {"os": "linux", "architecture": "amd64"}


def document_at(layout: Root, name: str) -> Any:
    if (text := layout.text_at(name)) is None:
        raise Failure(f"the image lacks {name}")
    return json.loads(text)


def blob_of(descriptor: Any) -> str:
    return f"blobs/{descriptor['digest'].replace(':', '/')}"


def oci_images(layout: Root) -> Iterator[Layers]:
    pending = ["index.json"]
    for count, name in enumerate(pending):
        if count > MOST_MANIFESTS:
            raise Failure(f"too large: it has over {MOST_MANIFESTS} manifests")
        document = document_at(layout, name)
        if "layers" in document:
            yield tuple(map(blob_of, document["layers"]))
        pending += (
            blob_of(each)
            for each in document.get("manifests", ())
            if OUR_PLATFORM.items() <= each.get("platform", OUR_PLATFORM).items()
        )


def docker_images(layout: Root) -> list[Layers]:
    """Other things have a file of that name too."""
    try:
        manifest = json.loads(layout.text_at("manifest.json") or "[]")
        return [tuple(map(str, each["Layers"])) for each in manifest]
    except (Failure, ValueError, LookupError, TypeError):
        return []


def images_in(layout: Root) -> list[Layers]:
    """Return none if LAYOUT is an ordinary directory."""
    images = docker_images(layout)
    if not images and layout.file_at("oci-layout").exists():
        try:
            images = list(oci_images(layout))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Failure(f"a manifest of the image is damaged: {error}") from error
        if not images:
            raise Failure("has no image for linux/amd64")
    return list(dict.fromkeys(images))


def unpack_image(
    layout: Root, layers: Layers, scratch: Path, allowance: Allowance
) -> Root:
    root = new_root(scratch)
    for name in layers:
        if not (file := layout.file_at(name)).is_file():
            raise Failure(f"the image lacks its layer {name}")
        try:
            allowance.spend(0)
            unpack_bundle(file, root, allowance, layer=True)
        except Failure as failure:
            raise Failure(f"layer {name}: {failure}") from failure
    return root


def open_root(path: Path, scratch: Path, allowance: Allowance) -> Root:
    """PATH is a directory or a tar file, with a system's files or with an image."""
    if path.is_file():
        unpack_bundle(path, root := new_root(scratch), allowance)
    else:
        next(path.iterdir(), None)  # This names what is wrong with it.
        root = Root(path.resolve())
    images = images_in(root) if root.foreign else []
    if len(images) > 1:
        raise Failure(f"has {len(images)} images; save just one")
    return unpack_image(root, images[0], scratch, allowance) if images else root
