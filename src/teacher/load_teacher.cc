#include "teacher/load_teacher.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "core/environment.h"
#include "core/files.h"
#include "teacher/colour_teacher.h"
#include "teacher/detr_teacher.h"
#include "teacher/recorded_teacher.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

struct ModelFile {
  std::string_view name;
  std::string_view sha256;
  uintmax_t bytes;
};
constexpr std::array kDefaultFiles = {
    ModelFile{.name = "config.json",
              .sha256 = "e7bcf3992363f27717a863f14b193140ad2e41d4338ee012730e58a92cae17e6",
              .bytes = 4592},
    ModelFile{.name = "model.safetensors",
              .sha256 = "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
              .bytes = 166'587'896}};

fs::path FetchDefault(const DownloadProgress& progress) {
  const fs::path folder = CacheFolder() / kDefaultTeacher;
  std::string endpoint = Environment("HF_ENDPOINT", "https://huggingface.co");
  if (endpoint.ends_with('/')) endpoint.pop_back();
  for (const ModelFile& file : kDefaultFiles) {
    std::error_code absent;
    if (fs::file_size(folder / file.name, absent) == file.bytes) continue;
    try {
      fs::create_directories(folder);
      Download({.url = fmt::format("{}/{}/resolve/main/{}", endpoint, kDefaultTeacher, file.name),
                .sha256 = std::string(file.sha256),
                .bytes = file.bytes},
               folder / file.name, progress);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format(
          "cannot download the teacher's {}: {}\nWithout a network, copy config.json and "
          "model.safetensors from https://huggingface.co/{} into a folder, and pass --teacher "
          "FOLDER",
          file.name, error.what(), kDefaultTeacher));
    }
  }
  return folder;
}

}  // namespace

std::unique_ptr<Teacher> LoadTeacher(const TeacherOptions& options) {
  const fs::path path = options.name;
  if (options.name == kColourTeacher) return MakeColourTeacher();
  if (fs::is_directory(path)) return LoadDetr(path, options.name, options.lowest_score);
  if (options.name == kDefaultTeacher) {
    return LoadDetr(FetchDefault(options.on_download), options.name, options.lowest_score);
  }
  if (path.extension() == ".json" || path.extension() == ".JSON") {
    return LoadRecordedTeacher(path, options.root, FromSeconds(0.5 / options.fps));
  }
  throw std::invalid_argument(fmt::format(
      "--teacher is \"{}\"; it must be {}, a folder with a DETR model, a recorded *.json, or {}",
      options.name, kDefaultTeacher, kColourTeacher));
}

}  // namespace eyelid
