#include "run/scan/scan.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "base/cores.h"
#include "run/scan/camera_scan.h"

namespace eyelid::run {
namespace {

// Each job takes the next camera that no other has.
void ScanCameras(ScanContext& scan) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t camera = next++; camera < scan.cameras.size() && !scan.Stopped(); camera = next++)
        ScanCamera(scan, scan.cameras[camera]);
    } catch (...) {
      scan.Stop();
      throw;
    }
    scan.pool.AddClients(-1);
  };
  const auto jobs =
      static_cast<int>(std::clamp<size_t>(scan.cameras.size(), 1, scan.options.Jobs()));
  scan.pool.AddClients(jobs);
  std::vector<std::future<void>> others;
  others.reserve(jobs);
  for (int job = 1; job < jobs; ++job) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

// Returns how many calls the teacher will usually be handling at once.
int CallsAtOnce(const ScanOptions& options, const Inputs& inputs) {
  const auto pictures = std::ranges::count_if(
      inputs.files, [](const Input& input) { return video::IsNamedLikeAPicture(input.name); });
  const vision::Medium medium =
      2 * pictures > std::ssize(inputs.files) ? vision::Medium::kPictures : vision::Medium::kVideo;
  if (inputs.files.empty() || options.SendsAll(medium)) return options.Jobs();
  return static_cast<int>(
      std::clamp<size_t>(CamerasOf(inputs, options.ParsedShard()).size(), 1, options.Jobs()));
}

}  // namespace

Inputs InputsFor(const ScanOptions& options) {
  options.Validate();
  options.sort.Validate();
  Inputs inputs = FindInputs(
      options.PathsToScan(),
      [&](const std::filesystem::path& file) { return options.NameOfCamera(file); },
      options.relative_to);
  if (inputs.files.empty()) {
    throw std::invalid_argument(
        fmt::format("there is no video or picture in {}", inputs.root.string()));
  }
  // A mistyped name should not cost a download, or leave a folder of results behind.
  if (std::ranges::none_of(inputs.files,
                           [](const Input& input) { return input.failure.empty(); })) {
    std::vector<std::string> causes;
    causes.reserve(inputs.files.size());
    for (const Input& input : inputs.files)
      causes.push_back(inputs.PathOf(input).string() + ": " + input.failure);
    throw std::invalid_argument(fmt::format("{}", fmt::join(causes, "\n")));
  }
  return inputs;
}

std::unique_ptr<vision::Teacher> TeacherFor(const ScanOptions& options, const Inputs& inputs,
                                            ScanListener& listener) {
  const int at_once = CallsAtOnce(options, inputs);
  vision::TeacherOptions teacher{
      .name = options.teacher,
      .labels = options.labels,
      .timeout = FromSeconds(options.teacher_timeout_s),
      // Each call has the thread that makes it, and the calls share the cores that are left.
      .threads = std::max(1, CoreCount() - at_once + 1),
      .replay = {.root = inputs.root, .tolerance = FromSeconds(0.5 / options.camera.fps)},
      .on_download = [&](uintmax_t bytes, uintmax_t total_bytes) {
        listener.OnDownload(bytes, total_bytes);
        return !listener.ShouldStop();
      }};
  teacher.min_score = std::min(teacher.min_score, options.confidence.value_or(1) / 2);
  for (const Input& input : inputs.files) teacher.replay.sources.push_back(input.name);
  return vision::LoadTeacher(teacher);
}

storage::ScanOutcome Scan(const ScanOptions& options, const Inputs& inputs,
                          vision::Teacher& teacher, ScanListener& listener) {
  ScanContext scan(options, inputs, teacher, listener);
  storage::ScanOutcome outcome{.folder = scan.folder.path()};
  try {
    scan.Start();
    ScanCameras(scan);
    outcome.results = scan.Finish();
  } catch (const std::exception& error) {
    scan.folder.MarkFailed(error.what());
    throw;
  }
  if (!options.sort.folder.empty() && outcome.results.state == storage::ScanState::kFinished)
    outcome.sorted = options.sort.Sort(scan.store, [&] { return listener.ShouldStop(); });
  return outcome;
}

storage::ScanOutcome Scan(const ScanOptions& options, ScanListener& listener) {
  const Inputs inputs = InputsFor(options);
  return Scan(options, inputs, *TeacherFor(options, inputs, listener), listener);
}

}  // namespace eyelid::run
