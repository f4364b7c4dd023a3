"""Tiny ONNX detectors, one in each layout, which find the red that stands for a person.

They match its exact colour, so they find it only in a picture that was prepared as they expect.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

NAMES = ["animal", "person", "vehicle"]
IMAGENET = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
SCORE = 0.9
RED = (0xC8, 0x1E, 0x48)


class Graph:
    def __init__(self):
        self.nodes = []
        self.constants = []

    def __call__(self, kind, *inputs, name=None, **attributes):
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        name = name or f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def constant(self, value):
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def floats(self, value):
        return self("Cast", value, to=TensorProto.FLOAT)

    def find_red(self, picture, red, tolerance):
        """Gives [left, top, right, bottom, found, 1], in pixels."""
        offsets = self("Abs", self("Sub", self.floats(picture), red.reshape(1, 3, 1, 1)))
        mask = self.floats(
            self("Less", self("ReduceMax", offsets, axes=[0, 1], keepdims=0), [tolerance])
        )
        lines = [self("ReduceMax", mask, axes=[axis], keepdims=0) for axis in (0, 1)]
        starts = [self.floats(self("ArgMax", line)) for line in lines]
        ends = [
            self("Add", self.floats(self("ArgMax", line, select_last_index=1)), [1.0])
            for line in lines
        ]
        return self("Concat", *starts, *ends, self("ReduceMax", lines[0]), [1.0], axis=0)

    def mix(self, found, rows, name=None):
        """Each number of the output is a weighted sum of what was found."""
        return self("MatMul", np.array(rows, dtype=float), found, name=name)


LEFT, TOP, RIGHT, BOTTOM, FOUND, ONE = np.eye(6)
NONE = 0 * ONE
CORNERS = [LEFT, TOP, RIGHT, BOTTOM]
CENTRE = [(LEFT + RIGHT) / 2, (TOP + BOTTOM) / 2, RIGHT - LEFT, BOTTOM - TOP]
ECHO = [CENTRE[0] + ONE, *CENTRE[1:]]


def yolo_outputs(layout):
    """The person, a weaker box of it where the layout leaves those in, and empty candidates."""
    if layout == "v5":
        rows = [
            [*box, share * FOUND, NONE, SCORE * ONE, NONE]
            for box, share in ((ECHO, 0.8), (CENTRE, 1))
        ]
        return [rows + [[NONE] * 8] * 30]
    if layout == "v8":
        rows = [[*box, NONE, score * FOUND, NONE] for box, score in ((ECHO, 0.7), (CENTRE, SCORE))]
        return np.swapaxes([rows + [[NONE] * 7] * 30], 1, 2)
    finished = [*CORNERS, SCORE * FOUND, ONE]
    return [[NONE, *finished]] if layout == "nas" else [[finished] + [[NONE] * 6] * 299]


def add_queries(graph, found, layout):
    size = graph.floats(graph("Gather", graph("Shape", "pixel_values"), [3, 2, 3, 2]))
    graph("Div", graph.mix(found, [[CENTRE] * 3]), size, name="pred_boxes")
    low = -20 * ONE
    odds = np.log(SCORE / (1 - SCORE))
    nothing = [NONE] if layout == "rt-detr" else [ONE]
    person = [low, low + (20 + odds) * FOUND + nothing[0], low]
    rows = [person, [low] * 3, [low] * 3]
    graph.mix(found, [[row + (nothing if layout == "detr" else []) for row in rows]], "logits")


def save(path, graph, picture, outputs, names=None, **metadata):
    declared = [helper.make_empty_tensor_value_info(name) for name in outputs]
    body = helper.make_graph(graph.nodes, "toy", [picture], declared, graph.constants)
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    if names:
        helper.set_model_props(model, {"names": str(dict(enumerate(names)))} | metadata)
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, path)
    return path


def write_model(path, layout, names=None, normalised=False, half=False, colour=RED):
    graph = Graph()
    queries = layout in ("detr", "rt-detr")
    name = "pixel_values" if queries else "images"
    kind = TensorProto.FLOAT16 if half else TensorProto.FLOAT
    red, tolerance = np.array(colour) / 255, 0.1
    if layout == "nas":
        kind, red, tolerance = TensorProto.UINT8, 255 * red, 25.0
    if normalised or layout == "detr":
        red, tolerance = (red - IMAGENET[0]) / IMAGENET[1], 0.4
    found = graph.find_red(name, red, tolerance)
    if queries:
        add_queries(graph, found, layout)
    else:
        graph.mix(found, yolo_outputs(layout), "output0")
    shape = ["batch", 3, "height", "width"] if layout == "detr" else [1, 3, 192, 160]
    picture = helper.make_tensor_value_info(name, kind, shape)
    return save(path, graph, picture, ["logits", "pred_boxes"] if queries else ["output0"], names)


def write_trained_at(path, height, width):
    """Says that it takes any size, and fails on all but the one that it was trained at."""
    graph = Graph()
    picture = graph("Reshape", "images", [1, 3, height, width])
    graph.mix(graph.find_red(picture, np.array(RED) / 255, 0.1), yolo_outputs("v8"), "output0")
    declared = helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, "h", "w"])
    return save(path, graph, declared, ["output0"], NAMES, imgsz=str([height, width]))


def write_in_fractions(path, layout):
    graph = Graph()
    found = graph.find_red("images", np.array(RED) / 255, 0.1)
    sides = [160.0, 192.0] * 2
    scale = np.array([[*sides, 1, 1, 1]]).T if layout == "v8" else [*sides, 1, 1]
    graph("Div", graph.mix(found, yolo_outputs(layout)), scale, name="output0")
    picture = helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 192, 160])
    return save(path, graph, picture, ["output0"], NAMES)


def write_constant(path, shape, values):
    graph = Graph()
    graph("Identity", values, name="output0")
    picture = helper.make_tensor_value_info("images", TensorProto.FLOAT, shape)
    return save(path, graph, picture, ["output0"], NAMES)


def write_detr_seeing(path, scores):
    """A DETR that gives the red a box under each of these names, with that score."""
    graph = Graph()
    red = (np.array(RED) / 255 - IMAGENET[0]) / IMAGENET[1]
    found = graph.find_red("pixel_values", red, 0.4)
    sides = [160.0, 192.0] * 2
    graph("Div", graph.mix(found, [[CENTRE] * len(scores)]), sides, name="pred_boxes")
    low = -30 * ONE
    rows = [
        [low + (31 + np.log(score / (1 - score))) * FOUND * (other == name) for other in scores]
        for name, score in scores.items()
    ]
    graph.mix(found, [[[*row, ONE] for row in rows]], "logits")
    picture = helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, [1, 3, 192, 160])
    return save(path, graph, picture, ["logits", "pred_boxes"], list(scores))


def move_weights_out(path, location):
    """Small constants stay, since ONNX Runtime needs them to work out shapes."""
    weights = path.parent / location
    weights.parent.mkdir(exist_ok=True)
    weights.unlink(missing_ok=True)
    onnx.save(
        onnx.load(path), path, save_as_external_data=True, location=location, size_threshold=40
    )
    return path


def write_ultralytics_detr(path, finished, **metadata):
    """Like the real one, it has a faint box for every query, even in a blank picture."""
    graph = Graph()
    found = graph.find_red("images", np.array(RED) / 255, 0.1)
    person = [number / side for number, side in zip(CENTRE, [160, 192] * 2, strict=True)]
    # Only a model that is named by its head may show nothing in a blank picture.
    idle = [NONE] * 4 if metadata else [0.5 * ONE, 0.5 * ONE, 0.1 * ONE, 0.2 * ONE]
    scores = [SCORE * FOUND, ONE] if finished else [NONE, SCORE * FOUND, NONE]
    faint = [0.01 * ONE, ONE] if finished else [0.01 * ONE] * 3
    graph.mix(found, [[person + scores] + [idle + faint] * 299], "output0")
    picture = helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 192, 160])
    return save(path, graph, picture, ["output0"], NAMES, **metadata)


# Those of grids of 8, 16 and 32 pixels over a picture of 192 by 160.
CELLS = 24 * 20 + 12 * 10 + 6 * 5


def write_cell_rows(path, yolox):
    """A YOLOX, or else a YOLOv6, which has the same shape and takes its pictures as YOLOv5 does."""
    graph = Graph()
    red = np.array(RED, dtype=float)
    if yolox:
        found = graph.find_red("images", red[::-1], 25.0)
    else:
        found = graph.find_red("images", red / 255, 0.1)
    objectness = FOUND if yolox else ONE
    rows = [
        [*box, objectness, NONE, score * FOUND, NONE]
        for box, score in ((ECHO, 0.7), (CENTRE, SCORE))
    ]
    idle = [80 * ONE, 96 * ONE, 8 * ONE, 8 * ONE, objectness, NONE, NONE, NONE]
    graph.mix(found, [rows + [idle] * (CELLS - len(rows))], "output")
    picture = helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 192, 160])
    return save(path, graph, picture, ["output"], NAMES)
