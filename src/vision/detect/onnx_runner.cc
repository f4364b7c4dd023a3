#include "vision/detect/onnx_runner.h"

#include <fmt/format.h>
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/cores.h"

namespace eyelid::vision {
namespace {

struct OnnxType {
  ONNXTensorElementDataType code;
  std::string_view name;
};
constexpr std::array<OnnxType, 7> kOnnxTypes = {{{ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, "FP32"},
                                                 {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, "FP16"},
                                                 {ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE, "FP64"},
                                                 {ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, "UINT8"},
                                                 {ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL, "BOOL"},
                                                 {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, "INT32"},
                                                 {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, "INT64"}}};

template <typename Info>
Tensor Outline(const std::string& name, const Info& info) {
  const auto* type = std::ranges::find(kOnnxTypes, info.GetElementType(), &OnnxType::code);
  return {.name = name,
          .type = std::string(type != kOnnxTypes.end() ? type->name : "other"),
          .shape = info.GetShape()};
}

class OnnxRunner : public ModelRunner {
 public:
  OnnxRunner(const std::variant<std::filesystem::path, OnnxBytes>& model, int threads,
             bool on_gpu) {
    environment_.DisableTelemetryEvents();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(threads > 0 ? threads : CoreCount());
    // Between calls the cores are wanted for decoding and training.
    options.AddConfigEntry("session.force_spinning_stop", "1");
    if (on_gpu) options.AppendExecutionProvider_CUDA({});
    if (const auto* bytes = std::get_if<OnnxBytes>(&model)) {
      options.AddExternalInitializersFromFilesInMemory({bytes->weights_name},
                                                       {const_cast<char*>(bytes->weights.data())},
                                                       {bytes->weights.size()});
      session_ = Ort::Session(environment_, bytes->model.data(), bytes->model.size(), options);
    } else {
      session_ =
          Ort::Session(environment_, std::get<std::filesystem::path>(model).c_str(), options);
    }
    for (const std::string& name : session_.GetInputNames()) {
      const Ort::TypeInfo info = session_.GetInputTypeInfo(signature_.inputs.size());
      if (info.GetONNXType() != ONNX_TYPE_TENSOR)
        throw std::runtime_error("an input of it is no tensor");
      signature_.inputs.push_back(Outline(name, info.GetTensorTypeAndShapeInfo()));
    }
    outputs_ = session_.GetOutputNames();
    const Ort::AllocatorWithDefaultOptions allocator;
    const auto stated = [&](const char* key) -> std::string {
      const auto text =
          session_.GetModelMetadata().LookupCustomMetadataMapAllocated(key, allocator);
      return text ? text.get() : "";
    };
    signature_.names = stated("names");
    signature_.trained_size = stated("imgsz");
    signature_.head = stated("head");
  }

  [[nodiscard]] const Signature& signature() const override { return signature_; }

  std::vector<Tensor> Run(std::span<const Tensor> inputs) override try {
    Ort::IoBinding binding(session_);
    const Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
    std::vector<std::string> buffers;
    buffers.reserve(inputs.size());
    for (const Tensor& input : inputs) {
      std::string& bytes = buffers.emplace_back(input.Bytes());
      binding.BindInput(
          input.name.c_str(),
          Ort::Value::CreateTensor(
              memory, bytes.data(), bytes.size(), input.shape.data(), input.shape.size(),
              std::ranges::find(kOnnxTypes, input.type, &OnnxType::name)->code));
    }
    for (const std::string& name : outputs_) binding.BindOutput(name.c_str(), memory);
    session_.Run({}, binding);
    std::vector<Tensor> outputs;
    for (const Ort::Value& value : binding.GetOutputValues()) {
      if (!value.IsTensor()) throw std::runtime_error("an output of it is no tensor");
      outputs.push_back(Outline(outputs_.at(outputs.size()), value.GetTensorTypeAndShapeInfo()));
      outputs.back().SetBytes(
          {static_cast<const char*>(value.GetTensorRawData()), value.GetTensorSizeInBytes()});
    }
    return outputs;
  } catch (const Ort::Exception& error) {
    throw std::runtime_error(fmt::format("the model failed: {}", error.what()));
  }

 private:
  // We report its errors ourselves.
  Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL, "eyelid"};
  Ort::Session session_{nullptr};
  Signature signature_;
  std::vector<std::string> outputs_;
};

}  // namespace

LocalModel LoadOnnx(const std::variant<std::filesystem::path, OnnxBytes>& model, int threads) {
  std::string problem;
  // A runtime with CUDA may be installed where there is no GPU.
  for (const bool on_gpu : {true, false}) {
    if (on_gpu && std::ranges::count(Ort::GetAvailableProviders(), "CUDAExecutionProvider") == 0)
      continue;
    try {
      return {std::make_unique<OnnxRunner>(model, threads, on_gpu), on_gpu};
    } catch (const Ort::Exception& error) {
      problem = error.what();
    }
  }
  throw std::runtime_error(fmt::format("ONNX Runtime cannot load it: {}", problem));
}

}  // namespace eyelid::vision
