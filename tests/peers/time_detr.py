"""Times the default teacher in transformers: THREADS PICTURE... Prints JSON, with its boxes."""

import json
import statistics
import sys
import time

import numpy as np
import torch
from PIL import Image
from transformers import AutoModelForObjectDetection

MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])

torch.set_num_threads(int(sys.argv[1]))
model = AutoModelForObjectDetection.from_pretrained("facebook/detr-resnet-50").eval()
seconds, boxes = [], []
for name in sys.argv[2:]:
    pixels = (torch.tensor(np.array(Image.open(name))) / 255 - MEAN) / DEVIATION
    pixels = pixels.permute(2, 0, 1)[None].contiguous()
    with torch.inference_mode():
        start = time.perf_counter()
        answer = model(pixels)
        seconds.append(time.perf_counter() - start)
        scores = answer.logits[0].softmax(1)[:, :-1].amax(1, keepdim=True)
        boxes.append(torch.cat([scores, answer.pred_boxes[0]], 1).tolist())
print(json.dumps({"seconds": statistics.median(seconds), "boxes": boxes}))
