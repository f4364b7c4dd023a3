"""Exports the default teacher to FOLDER/model.onnx, with its config beside it."""

import sys
from pathlib import Path

import torch
from transformers import AutoModelForObjectDetection

folder = Path(sys.argv[1])
model = AutoModelForObjectDetection.from_pretrained("facebook/detr-resnet-50").eval()
model.config.save_pretrained(folder)


class Answers(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.model = model

    def forward(self, pixel_values):
        answers = self.model(pixel_values)
        return answers.logits, answers.pred_boxes


torch.onnx.export(
    Answers().eval(),
    torch.zeros(1, 3, 480, 640),
    folder / "model.onnx",
    input_names=["pixel_values"],
    output_names=["logits", "pred_boxes"],
    dynamic_axes={"pixel_values": {2: "height", 3: "width"}},
    dynamo=False,
)
