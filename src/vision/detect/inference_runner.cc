#include "vision/detect/inference_runner.h"

#include <stdexcept>

#include "vision/detect/inference_messages.h"

namespace eyelid::vision {
namespace {

class InferenceRunner : public ModelRunner {
 public:
  explicit InferenceRunner(const ServerOptions& options)
      : server_(options), model_(server_.path()) {
    const size_t api = model_.find("/v2/models/");
    if (api == std::string::npos)
      throw std::runtime_error("its URL must name a model, as in http://HOST:8000/v2/models/NAME");
    if (model_.ends_with("/infer")) model_.erase(model_.rfind('/'));
    signature_.inputs = ReadModelInputs(server_.Send({.path = model_}).body);
    try {
      binary_ = server_.Send({.path = model_.substr(0, api) + "/v2"})
                    .body.find("\"binary_tensor_data\"") != std::string::npos;
    } catch (const std::runtime_error&) {
      binary_ = false;  // A gateway may pass on only the model's own routes.
    }
  }

  [[nodiscard]] std::string name() const {
    return "inference:" + server_.options().url.Redacted() + model_;
  }
  [[nodiscard]] const Signature& signature() const override { return signature_; }

  std::vector<Tensor> Run(std::span<const Tensor> inputs) override {
    TeacherServer::Request request = InferRequest(inputs, binary_);
    request.path = model_ + "/infer";
    return ReadInferResponse(server_.Send(request));
  }

 private:
  TeacherServer server_;
  std::string model_;
  Signature signature_;
  bool binary_ = false;
};

}  // namespace

ModelSource ConnectInference(const ServerOptions& server) {
  auto runner = std::make_unique<InferenceRunner>(server);
  const std::string name = runner->name();
  return {.runner = std::move(runner), .name = name, .identity = name};
}

}  // namespace eyelid::vision
