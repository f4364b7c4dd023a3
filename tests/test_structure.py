"""The rules of docs/architecture.md that the linker cannot enforce."""

import re
import subprocess

from conftest import EYELID, ROOT


def test_folders_include_only_those_before_them():
    order = re.search(r"foreach\(folder (.*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
    assert sorted(order) == sorted(folder.name for folder in (ROOT / "src").iterdir())
    for source in (ROOT / "src").glob("*/*"):
        if source.stem.endswith("_test"):
            continue
        allowed = set(order[: order.index(source.parent.name) + 1])
        if source.parent.name == "hub":
            allowed.remove("camera")
        assert set(re.findall(r'#include "(\w+)/', source.read_text())) <= allowed, source


def test_the_camera_side_links_no_inference_runtime():
    def libraries(program):
        return subprocess.check_output(["ldd", program], text=True)

    assert "libtorch" in libraries(EYELID)
    assert not re.search("libtorch|libc10|onnx", libraries(EYELID.with_name("eyelid-camera")))
