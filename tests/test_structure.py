"""The rules of docs/architecture.md that the linker cannot enforce."""

import re
import subprocess
from collections import defaultdict
from itertools import groupby

from conftest import EYELID, ROOT


def test_folders_include_only_those_before_them():
    order = re.search(r"set\(folders([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
    sources = [*(ROOT / "src").rglob("*.h"), *(ROOT / "src").rglob("*.cc")]
    folders = {source: str(source.parent.relative_to(ROOT / "src")) for source in sources}
    assert sorted(order) == sorted(set(folders.values()))
    for source, folder in folders.items():
        if source.stem.endswith("_test"):
            continue
        allowed = set(order[: order.index(folder) + 1])
        if folder == "pipeline/hub":
            allowed.remove("pipeline/camera")
        assert set(re.findall(r'#include "([\w/]+)/', source.read_text())) <= allowed, source


def test_each_group_is_a_namespace_and_its_folders_stand_together():
    order = re.search(r"set\(folders([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
    groups = [group for group, _ in groupby(folder.split("/")[0] for folder in order)]
    assert sorted(groups) == sorted(folder.name for folder in (ROOT / "src").iterdir())
    for group in groups:
        for header in (ROOT / "src" / group).rglob("*.h"):
            opened = set(re.findall(r"^namespace eyelid(.*) \{", header.read_text(), re.MULTILINE))
            assert opened == {"::inline base" if group == "base" else f"::{group}"}, header


def linked_definitions(text):
    """The types and inline variables in formatted C++ that the linker knows by name."""
    namespaces = []
    for line in text.splitlines():
        if opened := re.fullmatch(r"namespace ([\w: ]*?) ?\{", line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif "" not in namespaces and (
            defined := re.match(r"(?:class|struct|union|enum(?: class)?) (\w+)(?: [:{f]|$)", line)
            or re.match(r"inline [^(=]* (\w+) ?[={;]", line)
        ):
            yield "::".join([*namespaces, defined[1]])


def test_definitions_are_found_outside_unnamed_namespaces():
    text = """namespace a {
class Declared;
namespace {
struct Hidden {
}  // namespace
enum class Role : uint8_t {
inline constexpr int kMost = 2;
inline int Function() { return 1; }
}  // namespace a
"""
    assert list(linked_definitions(text)) == ["a::Role", "a::kMost"]


def test_no_two_types_share_a_name():
    """The linker would silently use one's inline members for both."""
    files = defaultdict(list)
    for folder in ("src", "apps", "lab", "testing", "fuzz"):
        for source in [*(ROOT / folder).rglob("*.h"), *(ROOT / folder).rglob("*.cc")]:
            for name in linked_definitions(source.read_text()):
                files[name].append(str(source.relative_to(ROOT)))
    assert "eyelid::pipeline::Camera" in files
    assert {name: places for name, places in files.items() if len(places) > 1} == {}


def test_the_hub_links_one_inference_runtime_and_the_camera_none():
    def libraries(program):
        return subprocess.check_output(["ldd", program], text=True)

    for program in (EYELID, EYELID.with_name("eyelid-lab")):
        assert "libonnxruntime" in libraries(program)
        assert not re.search("libtorch|libc10", libraries(program))
    assert not re.search("libtorch|libc10|onnx", libraries(EYELID.with_name("eyelid-camera")))
