"""Serves FILE as the model `detector`, with KServe, on PORT of loopback."""

import sys

import kserve
import onnxruntime
import uvicorn


class Detector(kserve.Model):
    def __init__(self, file):
        super().__init__("detector")
        self.session = onnxruntime.InferenceSession(file)
        self.ready = True

    def get_input_types(self):
        return [
            {
                "name": tensor.name,
                "datatype": "FP32",
                "shape": [side if isinstance(side, int) else -1 for side in tensor.shape],
            }
            for tensor in self.session.get_inputs()
        ]

    def predict(self, request, headers=None):
        results = self.session.run(
            None, {tensor.name: tensor.as_numpy() for tensor in request.inputs}
        )
        outputs = [
            kserve.InferOutput(tensor.name, list(values.shape), "FP32", values.flatten().tolist())
            for tensor, values in zip(self.session.get_outputs(), results, strict=True)
        ]
        return kserve.InferResponse("answer", self.name, outputs)


class OnLoopback(uvicorn.Config):
    """KServe has no option for the address."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options | {"host": "127.0.0.1"})


uvicorn.Config = OnLoopback
kserve.ModelServer(http_port=int(sys.argv[2]), enable_grpc=False).start([Detector(sys.argv[1])])
