#include "scan/scan_context.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <set>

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
  if (options.recall) identity += fmt::format(" {}", *options.recall);
  for (const auto& [name, camera] : options.cameras) {
    identity += fmt::format("\n{:?}", name);
    for (const fs::path& source : camera.sources) identity += fmt::format(" {:?}", source.string());
    for (const Zone& zone : camera.zones) {
      identity += fmt::format(" {:?} {} {}", zone.name, zone.ignore, zone.labels);
      for (const Zone::Corner& corner : zone.polygon)
        identity += fmt::format(" {} {}", corner.x, corner.y);
    }
  }
  for (const Input& input : inputs.files) {
    identity += fmt::format("\n{} {} {}", input.path.string(), input.bytes, stamp(input.path));
  }
  return identity;
}

ScanEntry EntryFor(const ScanOptions& options, const Inputs& inputs) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return {.started = fmt::format("{:%FT%TZ}", now),
          .footage = (inputs.files.size() == 1 ? inputs.files[0].path : inputs.root).string(),
          .recall = options.recall.value_or(kDefaultRecall)};
}

// Zones that silently do not apply would pass for a quiet night, or for a busy one.
std::vector<std::string> UnusedZones(const ScanOptions& options, const Inputs& inputs) {
  std::set<std::string> named;
  bool any_unconfigured = false;
  for (const Input& input : inputs.files) {
    if (input.naming == Naming::kByUser) named.insert(input.camera);
    any_unconfigured = any_unconfigured || input.naming != Naming::kByUser ||
                       !options.cameras.contains(input.camera);
  }
  std::vector<std::string> notices;
  for (const auto& [name, camera] : options.cameras) {
    if (!any_unconfigured || camera.zones.empty() || named.contains(name)) continue;
    notices.push_back(
        fmt::format("The zones of \"{}\" were not used: no file is from its source, and --camera "
                    "does not name it.",
                    name));
  }
  return notices;
}

}  // namespace

ScanContext::ScanContext(const ScanOptions& scan_options, const Inputs& inputs, Teacher& teacher)
    : options(scan_options),
      wanted(teacher.labels(), options.find, options.confidence),
      keeper(options.data_dir, TaskOf(teacher.identity(), teacher.name(), wanted),
             EntryFor(options, inputs)),
      site(teacher, wanted, options, keeper),
      folder(options.out.empty() ? kDefaultFolder : options.out, options.out.empty(),
             Identity(options, inputs)),
      results{.root = inputs.root.string(),
              .teacher = teacher.name(),
              .labels = wanted.labels(),
              .looked_for = wanted.Describe(),
              .may_skip_pictures = options.Learns() && options.recall,
              .notices = UnusedZones(options, inputs),
              .files_listed = std::ssize(inputs.files),
              .files_ignored = inputs.ignored} {
  if (options.Learns()) results.recall = options.recall.value_or(kDefaultRecall);
  // Those who work on a file hold on to its result.
  results.files.reserve(inputs.files.size());
}

Site::Station& ScanContext::StationFor(const Input& input, const Frame& first, FileResult& file) {
  Site::Station& station =
      site.For(input, file.is_picture ? Medium::kPictures : Medium::kVideo, first);
  file.camera = station.result.camera;
  if (results.Camera(file.camera) == nullptr) {
    CameraResult camera{.name = file.camera,
                        .view = SaveSnapshot("views/" + PlainName(file.camera), first, {})};
    if (input.naming == Naming::kByUser && options.cameras.contains(input.camera)) {
      camera.zones = options.cameras.at(input.camera).zones;
    }
    results.cameras.push_back(std::move(camera));
  }
  return station;
}

std::string ScanContext::SaveSnapshot(const std::string& stem, const Frame& frame,
                                      std::span<const Detection> boxes) {
  const std::string jpeg = MakeSnapshot(frame, boxes, results.labels);
  try {
    return folder.Write(stem, "jpg", jpeg);
  } catch (const std::system_error& error) {
    throw OutputError(error.what());
  }
}

void ScanContext::Publish() {
  const HubCosts& costs = site.hub().costs();
  results.frames_taught = costs.frames_taught;
  results.close_looks = costs.close_looks;
  results.gates = site.Results();
  std::ranges::copy(keeper.TakeNotices(), std::back_inserter(results.notices));
  results.teacher_s = costs.teacher_s;
  results.training_s = costs.learning_s;
  results.wall_s =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  std::map<std::string, std::vector<PictureEvent>> stills_by_camera;
  for (FileResult& file : results.files) {
    if (file.is_picture && !file.events.empty())
      stills_by_camera[file.camera].push_back({file.events.data(), file.log.data()});
  }
  for (CameraResult& camera : results.cameras)
    camera.fixtures = FlagRepeats(stills_by_camera[camera.name]);
  try {
    folder.Publish(results);
  } catch (const std::system_error& error) {
    throw OutputError(error.what());
  }
}

}  // namespace eyelid
