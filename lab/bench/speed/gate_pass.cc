// Times one pass of the gate in our kernels and in ONNX Runtime.

#include <onnx/onnx_pb.h>
#include <onnxruntime_cxx_api.h>

#include "lab/bench/speed/parts.h"
#include "lab/bench/speed/timing.h"
#include "storage/gates/onnx_export.h"
#include "testing/random_gate.h"

namespace eyelid::lab {
namespace {

// Converts the exported graph to plain float convolutions and ReLUs, which ONNX Runtime fuses. Our
// scales are folded into the weights, and nothing is rounded or clipped.
std::string InFloats(const vision::GateWeights& gate) {
  onnx::ModelProto model;
  if (!model.ParseFromString(storage::ToOnnx(gate, {})))
    throw std::runtime_error("the export is damaged");
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.mutable_input(0)->mutable_type()->mutable_tensor_type()->set_elem_type(
      onnx::TensorProto::FLOAT);
  const auto fold = [&]<typename Whole>(const std::string& name, const vision::Convolution& layer,
                                        Whole) {
    onnx::TensorProto& tensor =
        *std::ranges::find(*graph.mutable_initializer(), name, &onnx::TensorProto::name);
    std::vector<Whole> values(tensor.raw_data().size() / sizeof(Whole));
    std::memcpy(values.data(), tensor.raw_data().data(), tensor.raw_data().size());
    tensor.clear_raw_data();
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    for (size_t i = 0; i < values.size(); ++i)
      tensor.add_float_data(static_cast<float>(values[i]) *
                            layer.scale[i * layer.outputs / values.size()]);
    return name;
  };
  auto layer = gate.layers.begin();
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    std::vector<std::string> inputs = {node.input(0)};
    if (node.op_type() == "QLinearConv") {
      node.set_op_type("Conv");
      inputs.push_back(fold(node.input(3), *layer, int8_t{}));
      inputs.push_back(fold(node.input(8), *layer++, int32_t{}));
    } else if (node.op_type() == "Clip" || node.op_type() == "DequantizeLinear") {
      node.set_op_type(node.op_type() == "Clip" ? "Relu" : "Identity");
    } else {
      continue;
    }
    node.mutable_input()->Assign(inputs.begin(), inputs.end());
  }
  return model.SerializeAsString();
}

// Runs a model in ONNX Runtime on one thread, with its input and output allocated beforehand.
template <typename Input>
class RuntimePass {
 public:
  RuntimePass(const Ort::Env& environment, const std::string& model)
      : session_(environment, model.data(), model.size(), OneThread()),
        input_(Blank<Input>(
            {1, vision::kInputChannels, vision::kThumbnailHeight, vision::kThumbnailWidth})),
        output_(Blank<float>({1, 1, vision::kCellRows, vision::kCellColumns})) {}

  void operator()() {
    const char* input_name = "encoded";
    const char* output_name = "logits";
    session_.Run(Ort::RunOptions(nullptr), &input_name, &input_, 1, &output_name, &output_, 1);
  }

 private:
  static Ort::SessionOptions OneThread() {
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1);
    return options;
  }
  template <typename Number>
  static Ort::Value Blank(std::array<int64_t, 4> shape) {
    Ort::Value value = Ort::Value::CreateTensor<Number>(Ort::AllocatorWithDefaultOptions(),
                                                        shape.data(), shape.size());
    std::fill_n(value.GetTensorMutableData<Number>(), shape[1] * shape[2] * shape[3],
                vision::kInputZero);
    return value;
  }

  Ort::Session session_;
  Ort::Value input_;
  Ort::Value output_;
};

}  // namespace

bool MeasureGatePass(const Setting& /*setting*/) {
  Random random(0);
  vision::Network network(test::RandomGate(random));
  vision::Activations input = vision::BlankInput();
  test::FillRandomly(input, random);
  const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
  RuntimePass<float> floats(environment, InFloats(network.weights()));
  RuntimePass<uint8_t> bytes(environment, storage::ToOnnx(network.weights(), {}));
  const std::vector<double> times =
      TimeSideBySide(51, 100, {[&] { network.Score(input); }, std::ref(floats), std::ref(bytes)});
  fmt::print("One pass: {:.0f} µs in {}. ONNX Runtime: {:.0f} µs in fp32, {:.0f} µs in int8.\n",
             1e6 * times[0], vision::KernelTarget(), 1e6 * times[1], 1e6 * times[2]);
  TargetTable targets("Stage", "Against");
  targets.BeginRows("gate pass", "ONNX Runtime");
  targets.Check("times as fast", std::min(times[1], times[2]) / times[0], 2.5, INFINITY);
  return targets.all_met();
}

}  // namespace eyelid::lab
