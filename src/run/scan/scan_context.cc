#include "run/scan/scan_context.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <set>

#include "base/lists.h"
#include "base/text.h"
#include "output/results/publish.h"
#include "storage/database/database.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

fs::path FolderFor(const ScanOptions& options) {
  if (!options.out.empty()) return options.out;
  std::string shard = options.shard;
  if (shard.empty()) return "eyelid-out";
  return "eyelid-out-" + shard.replace(shard.find('/'), 1, "-of-");
}

constexpr std::string_view kRepresentativeFrames =
    "The recorded teacher lists each label of a video in one frame only. So no gate was used, and "
    "an event in such a video marks that frame and not the whole visit.";

ScanOptions SuitedTo(const vision::Teacher& teacher, ScanOptions options) {
  if (teacher.lists_representative_frames()) {
    options.camera.gate = pipeline::GateMode::kOff;
    options.make_method = nullptr;
  }
  return options;
}

// Returns the settings that must be equal for scans to be merged, or sorted into one folder.
std::string SettingsKeyOf(const ScanOptions& options, const storage::Task& task,
                          std::span<const vision::Label> labels) {
  std::string settings_key = fmt::format(
      "{} {} {}", task.key, static_cast<int>(options.camera.gate), options.recall.value_or(0));
  for (const vision::Label& label : labels) settings_key += fmt::format(" {:?}", label.name);
  return settings_key;
}

// Returns the key, or throws if the --sort folder was sorted with other settings. The check must
// come before the output folder is acquired, which may clear it.
std::string CheckedAgainstSortFolder(const ScanOptions& options, std::string settings_key) {
  options.sort.RequireSame(settings_key);
  return settings_key;
}

// Returns everything that determines a scan's results, apart from its files.
std::string Identity(const ScanOptions& options, const std::string& settings_key) {
  const storage::Shard shard = options.ParsedShard();
  // All the recorded outputs of one detector count as the same teacher, but each has its own
  // responses, so the file's fingerprint is part of the identity.
  const bool recorded = LowerCase(fs::path(options.teacher).extension()) == ".json";
  std::string identity = fmt::format(
      "{} {} {} {} {} {:?} {:?} {:?} {} {}/{}", settings_key,
      recorded ? storage::FingerprintOf(options.teacher, storage::StampOf(options.teacher).bytes)
               : "",
      options.camera.fps, options.camera.recheck_s, options.camera.seed, options.camera_name,
      options.from, options.to, options.clips, shard.index, shard.count);
  if (!options.skim) identity += " unskimmed";
  for (const auto& [name, camera] : options.cameras) {
    identity += fmt::format("\n{:?}", name);
    for (const fs::path& source : camera.sources)
      identity += fmt::format(" {:?}", fs::absolute(source).lexically_normal().string());
    for (const vision::Zone& zone : camera.zones) {
      identity += fmt::format(" {:?} {} {}", zone.name, zone.ignore, zone.labels);
      for (const vision::Zone::Corner& corner : zone.polygon)
        identity += fmt::format(" {} {}", corner.x, corner.y);
    }
  }
  return identity;
}

uint64_t CamerasHashOf(const Inputs& inputs) {
  std::string names;
  for (const CameraFiles& camera : CamerasOf(inputs)) names += camera.files[0].camera + '\n';
  return StableHash(names);
}

storage::ScanHistoryEntry HistoryEntryFor(const ScanOptions& options, const Inputs& inputs) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return {
      .started = fmt::format("{:%FT%TZ}", now),
      .footage = (inputs.files.size() == 1 ? inputs.PathOf(inputs.files[0]) : inputs.root).string(),
      .recall = options.recall.value_or(kDefaultRecall)};
}

// Returns a notice for each camera whose zones went unused. Without one, the results would be
// mistaken for a quiet night, or for a busy one.
std::vector<std::string> UnusedZones(const ScanOptions& options, const Inputs& inputs) {
  std::set<std::string> named;
  bool any_unconfigured = false;
  for (const Input& input : inputs.files) {
    if (input.name_source == storage::NameSource::kByUser) named.insert(input.camera);
    any_unconfigured = any_unconfigured || input.name_source != storage::NameSource::kByUser ||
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

std::map<std::string, vision::ZoneFilter> ZoneFiltersOf(const ScanOptions& options,
                                                        const vision::LabelFilter& wanted) {
  std::map<std::string, vision::ZoneFilter> zone_filters;
  for (const auto& [name, camera] : options.cameras) {
    try {
      zone_filters.emplace(name, vision::ZoneFilter(camera.zones, wanted));
    } catch (const std::invalid_argument& error) {
      if (options.camera_name.empty() || options.camera_name == name) {
        throw std::invalid_argument(fmt::format("the camera \"{}\": {}", name, error.what()));
      }
    }
  }
  return zone_filters;
}

output::OutputFolder::ExistingResults Inspect(const fs::path& folder, ResumePlanner& planner,
                                              bool rescan) {
  using enum output::OutputFolder::ExistingResults;
  if (!storage::ScanStore::ExistsIn(folder)) return kReplace;
  try {
    storage::ScanStore store(folder, storage::ScanStore::Access::kRead);
    if (!planner.Compare(store)) return kAnotherScan;
    store.Verify();
  } catch (const storage::DamagedDatabase&) {
    if (!rescan) throw;
  } catch (const std::runtime_error& error) {
    if (!rescan)
      throw std::runtime_error(fmt::format("{}. Give --rescan, or another --out", error.what()));
  }
  return rescan ? kReplace : kKeep;
}

}  // namespace

ScanContext::ScanContext(const ScanOptions& scan_options, const Inputs& all_inputs,
                         vision::Teacher& own_teacher, ScanListener& listener)
    : options(SuitedTo(own_teacher, scan_options)),
      inputs(all_inputs),
      teacher(own_teacher),
      window(options.from, options.to),
      wanted(teacher.labels(), options.find, options.confidence),
      task(storage::TaskOf(teacher.identity(), teacher.name(), wanted)),
      settings_key(
          CheckedAgainstSortFolder(options, SettingsKeyOf(scan_options, task, wanted.labels()))),
      history(HistoryEntryFor(options, inputs)),
      zone_filters(ZoneFiltersOf(options, wanted)),
      cameras(CamerasOf(inputs, options.ParsedShard())),
      resume(inputs, cameras, options.ParsedShard()),
      folder(FolderFor(options), options.out.empty(), Identity(options, settings_key),
             [&](const fs::path& path) { return Inspect(path, resume, options.rescan); }),
      store(folder.path()),
      pool(options.Jobs()),
      listener_(listener),
      header_{.settings_key = settings_key,
              .paths = inputs.given,
              .shard = options.ParsedShard(),
              .cameras_hash = CamerasHashOf(inputs)} {
  storage::ScanInfo& scan = header_.scan;
  scan.root = inputs.root;
  scan.teacher = teacher.name();
  scan.labels = wanted.labels();
  scan.looked_for = wanted.Describe();
  if (options.Learns()) scan.recall = options.recall.value_or(kDefaultRecall);
  scan.may_skip_pictures = options.Learns() && options.recall;
  scan.notices = UnusedZones(options, inputs);
  if (cameras.empty()) scan.notices.emplace_back(storage::kEmptyShard);
  if (teacher.lists_representative_frames()) scan.notices.emplace_back(kRepresentativeFrames);
  scan.files_ignored = inputs.ignored;
}

void ScanContext::Start() {
  resume.Apply(store, folder, header_);
  meter.emplace(listener_, header_.scan, resume.bytes_left());
  PublishIfDue();
  listener_.OnStart(header_.scan, folder.path());
}

bool ScanContext::Stopped() {
  if (listener_.ShouldStop()) stopped_ = true;
  return stopped_;
}

void ScanContext::Stop(const std::string& unfinished) {
  stopped_ = true;
  const std::scoped_lock lock(header_mutex_);
  if (header_.scan.unfinished.empty()) header_.scan.unfinished = unfinished;
}

void ScanContext::ReportUnfinished(const std::string& unfinished) {
  const std::scoped_lock lock(header_mutex_);
  unfinished_ = unfinished;
}

void ScanContext::AddCosts(const storage::Costs& costs, std::span<const std::string> notices) {
  const std::scoped_lock lock(header_mutex_);
  header_.scan += costs;
  for (const std::string& notice : notices) AddOnce(notice, header_.scan.notices);
}

std::optional<std::vector<vision::Detection>> ScanContext::Prefetch(const Input& input,
                                                                    const video::Frame& frame) {
  if (options.Jobs() == 1 || !teacher.uses_pixels()) return std::nullopt;
  storage::Costs costs;
  std::optional<std::vector<vision::Detection>> response;
  try {
    const Image picture = video::ToImage(frame, pipeline::kMaxPictureSidePx);
    const Stopwatch stopwatch(costs.teacher_s);
    response = teacher.Detect({.picture = &picture,
                               .source = input.name,
                               .frame_number = frame.number,
                               .time = frame.time});
  } catch (const std::runtime_error&) {
    response.reset();  // The hub will ask again, and handle the failure.
  }
  AddCosts(costs);
  return response;
}

storage::ScanHeader ScanContext::CurrentHeader() {
  const std::scoped_lock lock(header_mutex_);
  storage::ScanHeader header = header_;
  header.scan.wall_s =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  std::string& unfinished = header.scan.unfinished;
  if (stopped_) header.scan.state = storage::ScanState::kInterrupted;
  if (unfinished.empty())
    unfinished =
        stopped_ ? "The scan was stopped before it had looked at every file." : unfinished_;
  if (!unfinished.empty()) unfinished += " The same command goes on from there.";
  return header;
}

void ScanContext::PublishIfDue() {
  const std::unique_lock lock(publishing_mutex_, std::try_to_lock);
  if (lock)
    publishing_.Run([&] { AsOutput([&] { output::Publish(CurrentHeader(), store, folder); }); });
}

storage::ScanResults ScanContext::Finish() {
  storage::ScanHeader header = CurrentHeader();
  if (header.scan.state == storage::ScanState::kRunning)
    header.scan.state = storage::ScanState::kFinished;
  return output::Publish(header, store, folder);
}

}  // namespace eyelid::run
