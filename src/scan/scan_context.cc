#include "scan/scan_context.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/files.h"
#include "events/still_events.h"
#include "report/snapshot.h"
#include "scan/event_media.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultFolder = "eyelid-out";

// All that decides a scan's results.
std::string Identity(const ScanOptions& options, const Inputs& inputs) {
  const auto stamp = [](const fs::path& path) {
    std::error_code absent;
    return fs::last_write_time(path, absent).time_since_epoch().count();
  };
  std::string identity = fmt::format(
      "{} {:?} {} {} {} {} {} {} {:?} {:?} {:?} {}", options.find, options.teacher,
      stamp(options.teacher), options.confidence.value_or(0), static_cast<int>(options.camera.gate),
      options.camera.fps, options.camera.recheck_s, options.camera.seed, options.camera_name,
      options.from, options.to, options.clips);
  for (const Input& input : inputs.files) {
    identity += fmt::format("\n{} {} {}", input.path.string(), input.bytes, stamp(input.path));
  }
  return identity;
}

std::unique_ptr<Teacher> TeacherFor(const ScanOptions& options, const Inputs& inputs,
                                    ScanListener& listener) {
  TeacherOptions teacher{.name = options.teacher,
                         .root = inputs.root,
                         .fps = options.camera.fps,
                         .on_download = [&](uintmax_t bytes, uintmax_t total_bytes) {
                           listener.OnDownload(bytes, total_bytes);
                           return !listener.ShouldStop();
                         }};
  teacher.lowest_score = std::min(teacher.lowest_score, options.confidence.value_or(1) / 2);
  return LoadTeacher(teacher);
}

}  // namespace

ScanContext::ScanContext(const ScanOptions& scan_options, const Inputs& inputs,
                         ScanListener& listener)
    : options(scan_options),
      teacher(TeacherFor(options, inputs, listener)),
      wanted(teacher->labels(), options.find, options.confidence),
      folder(options.out.empty() ? kDefaultFolder : options.out, options.out.empty(),
             Identity(options, inputs)),
      site(*teacher, wanted, options.camera),
      results{.root = inputs.root.string(),
              .teacher = teacher->name(),
              .labels = wanted.labels(),
              .looked_for = wanted.Describe(),
              .files_listed = std::ssize(inputs.files),
              .files_ignored = inputs.ignored} {}

void ScanContext::IntroduceCamera(const std::string& name, const Frame& frame) {
  if (std::ranges::find(results.cameras, name, &CameraResult::name) != results.cameras.end())
    return;
  results.cameras.push_back(
      {.name = name, .view = SaveSnapshot("views/" + PlainName(name), frame, {})});
}

std::string ScanContext::SaveSnapshot(const std::string& stem, const Frame& frame,
                                      std::span<const Detection> boxes) {
  const std::string jpeg = MakeSnapshot(frame, boxes, results.labels);
  try {
    std::string name = folder.Reserve(stem, "jpg");
    WriteFile(folder.path() / name, jpeg);
    return name;
  } catch (const std::system_error& error) {
    throw OutputError(error.what());
  }
}

void ScanContext::Publish() {
  const HubCosts& costs = site.hub().costs();
  results.frames_taught = costs.frames_taught;
  results.gates_trained = costs.gates_trained;
  results.teacher_s = costs.teacher_s;
  results.training_s = costs.training_s;
  results.wall_s =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  std::map<std::string, std::vector<Event*>> stills_by_camera;
  for (FileResult& file : results.files) {
    if (file.is_picture && !file.events.empty())
      stills_by_camera[file.camera].push_back(file.events.data());
  }
  for (const auto& [camera, stills] : stills_by_camera) FlagRepeats(stills);
  try {
    folder.Publish(results);
  } catch (const std::system_error& error) {
    throw OutputError(error.what());
  }
}

}  // namespace eyelid
