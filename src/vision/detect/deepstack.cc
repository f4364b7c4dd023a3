#include "vision/detect/deepstack.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/lists.h"
#include "base/text.h"
#include "video/media/jpeg.h"
#include "vision/detect/layouts.h"

namespace eyelid::vision {
namespace {

constexpr std::string_view kUsualRoute = "/v1/vision/detection";
constexpr float kServersConfidence = 0.45F;  // This is DeepStack's own default.
constexpr int kTrialSidePx = 64;
// These labels take any name that is not listed. They are in the order of Kind.
constexpr std::array kCatchAlls = {"person", "vehicle", "animal", "other"};

class DeepStackTeacher : public Teacher {
 public:
  DeepStackTeacher(const ServerOptions& server, const ModelOptions& options)
      : server_(server), route_(server_.path()), min_score_(options.min_score) {
    if (route_.find("/v1/") == std::string::npos) route_ += kUsualRoute;
    if (options.names.empty() && !route_.ends_with(kUsualRoute))
      throw std::runtime_error(
          "the server does not list a custom model's names: give them with --labels");
    ClassNames names = options.names.empty() ? CocoNames() : options.names;
    for (const std::string group : kCatchAlls) AddOnce(group, names);
    for (const std::string& name : names)
      labels_.push_back({name, KindOf(name), kServersConfidence});
    RequestDetections(Image(kTrialSidePx, kTrialSidePx));
  }

  [[nodiscard]] std::string name() const override {
    return "deepstack:" + server_.options().url.Redacted() + route_;
  }
  [[nodiscard]] std::vector<Label> labels() const override { return labels_; }
  std::vector<Detection> Detect(const TeacherInput& input) override {
    return RequestDetections(*input.picture);
  }

 private:
  [[nodiscard]] int LabelFor(const std::string& name) const {
    auto label = std::ranges::find(labels_, LowerCase(name),
                                   [](const Label& known) { return LowerCase(known.name); });
    if (label == labels_.end())
      label = std::ranges::find(labels_, kCatchAlls.at(static_cast<size_t>(KindOf(name))),
                                &Label::name);
    return static_cast<int>(label - labels_.begin());
  }

  [[nodiscard]] Detection Read(const nlohmann::json& prediction, const Image& picture) const {
    const float score = prediction.at("confidence");
    if (!(score >= 0 && score <= 1))
      throw std::runtime_error("the teacher's scores are not from 0 to 1");
    const auto fraction = [&](const char* key, int side) {
      return prediction.at(key).get<float>() / static_cast<float>(side);
    };
    const float left = fraction("x_min", picture.width);
    const float top = fraction("y_min", picture.height);
    return {LabelFor(prediction.at("label")),
            score,
            {left, top, fraction("x_max", picture.width) - left,
             fraction("y_max", picture.height) - top}};
  }

  std::vector<Detection> RequestDetections(const Image& picture) {
    // CodeProject.AI's .NET module reads only the second spelling.
    const std::string min_score = fmt::format("{}", min_score_);
    TeacherServer::Request request{.path = route_,
                                   .form = {{"image", video::EncodeJpeg(picture), "image.jpg"},
                                            {"min_confidence", min_score},
                                            {"minConfidence", min_score}}};
    if (!server_.options().token.empty())
      request.form.push_back({"api_key", server_.options().token});
    const std::string body = server_.Send(request).body;
    try {
      const auto response = nlohmann::json::parse(body);
      // The server reports a failure in the body, with status 200.
      if (response.at("success") == true && response.at("predictions").is_array()) {
        std::vector<Detection> detections;
        for (const nlohmann::json& prediction : response["predictions"])
          detections.push_back(Read(prediction, picture));
        ClipToPicture(detections, labels_);
        return detections;
      }
    } catch (const nlohmann::json::exception&) {
      throw std::runtime_error("the teacher's answer is not a DeepStack's: " +
                               server_.Quoted(body));
    }
    throw std::runtime_error("the teacher failed: " + server_.Quoted(body));
  }

  TeacherServer server_;
  std::string route_;
  float min_score_;
  std::vector<Label> labels_;
};

}  // namespace

std::unique_ptr<Teacher> ConnectDeepStack(const ServerOptions& server,
                                          const ModelOptions& options) {
  return std::make_unique<DeepStackTeacher>(server, options);
}

}  // namespace eyelid::vision
