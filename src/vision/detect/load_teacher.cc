#include "vision/detect/load_teacher.h"

#include <fmt/format.h>

#include <stdexcept>

#include "base/text.h"
#include "vision/detect/colour_teacher.h"
#include "vision/detect/deepstack.h"
#include "vision/detect/detr_teacher.h"
#include "vision/detect/inference_runner.h"
#include "vision/detect/onnx_digest.h"
#include "vision/detect/onnx_runner.h"

namespace eyelid::vision {
namespace {

namespace fs = std::filesystem;

// A file of labels may have its model's other files beside it.
std::vector<fs::path> FoldersBeside(const std::string& labels) {
  std::error_code absent;
  if (!fs::exists(labels, absent)) return {};
  return {fs::path(labels).parent_path()};
}

std::unique_ptr<Teacher> Connect(const TeacherOptions& options, const ModelOptions& model) {
  std::string url = options.name.substr(options.name.find(':') + 1);
  if (!IsUrl(url)) url.insert(0, "http://");
  const ServerOptions server{.url = ParseUrl(url, "the server of --teacher"),
                             .token = ReadSecret({}, "EYELID_TEACHER_TOKEN"),
                             .timeout = options.timeout};
  try {
    if (options.name.starts_with(kDeepStackPrefix)) return ConnectDeepStack(server, model);
    ModelSource source = ConnectInference(server);
    source.folders = FoldersBeside(options.labels);
    return MakeModelTeacher(std::move(source), model);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("cannot use {} as a teacher: {}", server.url.Redacted(), error.what()));
  }
}

std::unique_ptr<Teacher> LoadModel(fs::path path, const TeacherOptions& options,
                                   const ModelOptions& model) {
  const fs::path onnx = path / (fs::exists(path / "onnx") ? "onnx/model.onnx" : "model.onnx");
  try {
    if (fs::exists(path / "model.safetensors")) return LoadDetr(path, options.name, model);
  } catch (const std::runtime_error&) {
    // A repository's clone has both, and the weights may be of any family.
    if (!fs::exists(onnx)) throw;
  }
  if (fs::is_directory(path)) path = onnx;
  if (!fs::is_regular_file(path)) {
    throw std::runtime_error(fs::is_directory(options.name)
                                 ? "it holds no model.safetensors or model.onnx"
                                 : "there is no such file");
  }
  LocalModel local = LoadOnnx(path, model.threads);
  std::vector<fs::path> folders = {path.parent_path()};
  if (folders[0].filename() == "onnx") folders.push_back(folders[0].parent_path());
  std::ranges::copy(FoldersBeside(options.labels), std::back_inserter(folders));
  const std::string name =
      fs::is_regular_file(options.name) ? path.filename().string() : options.name;
  return MakeModelTeacher({.runner = std::move(local.runner),
                           .name = local.Describe(name),
                           .identity = OnnxDigest(path),
                           .folders = std::move(folders)},
                          model);
}

}  // namespace

std::unique_ptr<Teacher> LoadTeacher(const TeacherOptions& options) {
  const fs::path path = options.name;
  const std::string extension = LowerCase(path.extension());
  const ModelOptions model{
      .min_score = options.min_score,
      .names = options.labels.empty() ? ClassNames() : NamesFrom(options.labels),
      .threads = options.threads};
  if (IsServer(options.name)) return Connect(options, model);
  // It is not quoted, since it may hold a password.
  if (IsUrl(options.name) || (options.name.find(':') < options.name.rfind('@') &&
                              !fs::exists(path) && options.name.find('@') != std::string::npos))
    throw std::invalid_argument(
        "a server for --teacher is given as deepstack:URL or inference:URL");
  if (options.name == kColourTeacher || extension == ".json") {
    if (!model.names.empty())
      throw std::invalid_argument("--labels is for models, and this teacher has names of its own");
    return extension == ".json" ? LoadRecordedTeacher(path, options.replay) : MakeColourTeacher();
  }
  try {
    if (extension == ".pt" || extension == ".pth")
      throw std::runtime_error("it must first be exported to ONNX, as docs/teachers.md shows");
    const bool local =
        fs::exists(path) || (extension == ".onnx" && options.name.find(':') == std::string::npos);
    if (local) return LoadModel(path, options, model);
    if (IsHubName(options.name))
      return LoadModel(FetchModel(options.name, options.on_download), options, model);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("cannot use {} as a teacher: {}", options.name, error.what()));
  }
  throw std::invalid_argument(
      fmt::format("--teacher is \"{}\"; it must be a hub name such as {}, a model's folder, "
                  "*.onnx, a recorded *.json, deepstack:URL, inference:URL or {}",
                  options.name, kDefaultTeacher, kColourTeacher));
}

}  // namespace eyelid::vision
