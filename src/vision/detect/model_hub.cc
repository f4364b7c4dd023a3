#include "vision/detect/model_hub.h"

#include <fmt/ranges.h>

#include <array>
#include <regex>

#include "base/environment.h"
#include "base/files.h"

namespace eyelid::vision {
namespace {

namespace fs = std::filesystem;

struct ModelFile {
  std::string_view name;
  std::string_view sha256;
  uintmax_t bytes;
};
// The commit of the default teacher's repository that has the files below.
constexpr std::string_view kDefaultRevision = "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b";
constexpr std::array kDefaultFiles = {
    ModelFile{.name = "config.json",
              .sha256 = "e7bcf3992363f27717a863f14b193140ad2e41d4338ee012730e58a92cae17e6",
              .bytes = 4592},
    ModelFile{.name = "model.safetensors",
              .sha256 = "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
              .bytes = 166'587'896}};

constexpr size_t kMaxHubNameLength = 400;

class Repository {
 public:
  Repository(const std::string& name, const DownloadProgress& progress)
      : name_(name), folder_(CacheFolder() / name), progress_(progress) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }

  void Fetch(const ModelFile& file, std::string_view revision = "main") const {
    std::string endpoint = Environment("HF_ENDPOINT", "https://huggingface.co");
    if (endpoint.ends_with('/')) endpoint.pop_back();
    const fs::path destination = folder_ / file.name;
    fs::create_directories(destination.parent_path());
    Download({.url = fmt::format("{}/{}/resolve/{}/{}", endpoint, name_, revision, file.name),
              .sha256 = std::string(file.sha256),
              .bytes = file.bytes,
              .token = name_ == kDefaultTeacher ? "" : Environment("HF_TOKEN")},
             destination, progress_);
  }

  // A mirror may serve only the main branch. The hash is checked either way.
  void FetchPinned(const ModelFile& file) const try {
    Fetch(file, kDefaultRevision);
  } catch (const std::runtime_error&) {
    Fetch(file);
  }

  // Returns whether Hugging Face has the file.
  [[nodiscard]] bool FetchIfThere(std::string_view file) const try {
    Fetch({.name = file});
    return true;
  } catch (const NotOnServer&) {
    return false;
  }

 private:
  std::string name_;
  fs::path folder_;
  const DownloadProgress& progress_;
};

fs::path FetchDefault(const Repository& repository) {
  for (const ModelFile& file : kDefaultFiles) {
    std::error_code absent;
    if (fs::file_size(repository.folder() / file.name, absent) == file.bytes) continue;
    try {
      repository.FetchPinned(file);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format(
          "cannot download its {}: {}\nWithout a network, copy config.json and "
          "model.safetensors from https://huggingface.co/{} into a folder, and pass --teacher "
          "FOLDER",
          file.name, error.what(), kDefaultTeacher));
    }
  }
  return repository.folder();
}

// The model is downloaded last, so that if it is in the cache, its config files are there too.
fs::path FetchAnyOf(const Repository& repository, std::vector<std::string> files) {
  const auto place = [&](const std::string& file) {
    return file.ends_with(".onnx") ? repository.folder() / file : repository.folder();
  };
  for (const std::string& file : files) {
    if (fs::exists(repository.folder() / file)) return place(file);
  }
  const bool configured = repository.FetchIfThere("config.json");
  if (configured) std::ignore = repository.FetchIfThere("preprocessor_config.json");
  // Safetensors weights are usable only for a DETR.
  if (!configured ||
      ReadFile(repository.folder() / "config.json").find("\"detr\"") == std::string::npos)
    std::erase(files, "model.safetensors");
  for (const std::string& file : files) {
    if (repository.FetchIfThere(file)) return place(file);
  }
  throw std::runtime_error(
      fmt::format("there is no such file here, and the hub shows no {} under that name. Name "
                  "another file as OWNER/NAME:FILE.onnx, or set HF_TOKEN for a private model",
                  fmt::join(files, " or ")));
}

}  // namespace

bool IsHubName(const std::string& name) {
  static const std::regex kHubName(R"(\w[\w.-]*/\w[\w.-]*(:(\w[\w.-]*/)*\w[\w.-]*\.onnx)?)");
  return name.size() <= kMaxHubNameLength && std::regex_match(name, kHubName);
}

fs::path FetchModel(const std::string& name, const DownloadProgress& progress) {
  const size_t colon = name.find(':');
  const Repository repository(name.substr(0, colon), progress);
  if (name == kDefaultTeacher) return FetchDefault(repository);
  if (colon != std::string::npos) return FetchAnyOf(repository, {name.substr(colon + 1)});
  return FetchAnyOf(repository, {"onnx/model.onnx", "model.onnx", "model.safetensors"});
}

}  // namespace eyelid::vision
