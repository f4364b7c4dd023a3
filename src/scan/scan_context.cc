#include "scan/scan_context.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <set>

#include "core/lists.h"
#include "core/text.h"
#include "ledger/survey.h"
#include "store/database.h"

namespace eyelid {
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

ScanOptions SuitedTo(const Teacher& teacher, ScanOptions options) {
  if (teacher.lists_representative_frames()) options.camera.gate = GateMode::kOff;
  return options;
}

// What must be the same for results to be set side by side, or sorted into one folder.
std::string RecipeOf(const ScanOptions& options, const Task& task, std::span<const Label> labels) {
  std::string recipe = fmt::format("{} {} {}", task.key, static_cast<int>(options.camera.gate),
                                   options.recall.value_or(0));
  for (const Label& label : labels) recipe += fmt::format(" {:?}", label.name);
  return recipe;
}

// Before the output folder is taken, which may clear it.
std::string Sortable(const ScanOptions& options, std::string recipe) {
  options.sort.RequireSame(recipe);
  return recipe;
}

// All that decides a scan's results, apart from its files.
std::string Identity(const ScanOptions& options, const std::string& recipe) {
  const Shard shard = options.ParsedShard();
  // Each of a detector's recordings is the same teacher, but has answers of its own.
  const bool recorded = LowerCase(fs::path(options.teacher).extension()) == ".json";
  std::string identity = fmt::format(
      "{} {} {} {} {} {:?} {:?} {:?} {} {}/{}", recipe,
      recorded ? FingerprintOf(options.teacher, StampOf(options.teacher).bytes) : "",
      options.camera.fps, options.camera.recheck_s, options.camera.seed, options.camera_name,
      options.from, options.to, options.clips, shard.index, shard.count);
  if (!options.skim) identity += " unskimmed";
  for (const auto& [name, camera] : options.cameras) {
    identity += fmt::format("\n{:?}", name);
    for (const fs::path& source : camera.sources)
      identity += fmt::format(" {:?}", fs::absolute(source).lexically_normal().string());
    for (const Zone& zone : camera.zones) {
      identity += fmt::format(" {:?} {} {}", zone.name, zone.ignore, zone.labels);
      for (const Zone::Corner& corner : zone.polygon)
        identity += fmt::format(" {} {}", corner.x, corner.y);
    }
  }
  return identity;
}

uint64_t RosterOf(const Inputs& inputs) {
  std::string names;
  for (const CameraFiles& camera : CamerasOf(inputs)) names += camera.files[0].camera + '\n';
  return StableHash(names);
}

ScanEntry EntryFor(const ScanOptions& options, const Inputs& inputs) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return {
      .started = fmt::format("{:%FT%TZ}", now),
      .footage = (inputs.files.size() == 1 ? inputs.PathOf(inputs.files[0]) : inputs.root).string(),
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

std::map<std::string, Zoning> ZoningsOf(const ScanOptions& options, const Wanted& wanted) {
  std::map<std::string, Zoning> zonings;
  for (const auto& [name, camera] : options.cameras) {
    try {
      zonings.emplace(name, Zoning(camera.zones, wanted));
    } catch (const std::invalid_argument& error) {
      if (options.camera_name.empty() || options.camera_name == name) {
        throw std::invalid_argument(fmt::format("the camera \"{}\": {}", name, error.what()));
      }
    }
  }
  return zonings;
}

OutputFolder::Earlier Inspect(const fs::path& folder, Reconciliation& entries, bool rescan) {
  using enum OutputFolder::Earlier;
  if (!Ledger::ExistsIn(folder)) return kReplace;
  try {
    Ledger ledger(folder);
    if (!entries.Compare(ledger)) return kAnotherScan;
    ledger.Verify();
  } catch (const DamagedDatabase&) {
    if (!rescan) throw;
  } catch (const std::runtime_error& error) {
    if (!rescan)
      throw std::runtime_error(fmt::format("{}. Give --rescan, or another --out", error.what()));
  }
  return rescan ? kReplace : kKeep;
}

}  // namespace

ScanContext::ScanContext(const ScanOptions& scan_options, const Inputs& all_inputs,
                         Teacher& own_teacher, ScanListener& listener)
    : options(SuitedTo(own_teacher, scan_options)),
      inputs(all_inputs),
      teacher(own_teacher),
      part(options.from, options.to),
      wanted(teacher.labels(), options.find, options.confidence),
      task(TaskOf(teacher.identity(), teacher.name(), wanted)),
      recipe(Sortable(options, RecipeOf(scan_options, task, wanted.labels()))),
      history(EntryFor(options, inputs)),
      zonings(ZoningsOf(options, wanted)),
      cameras(CamerasOf(inputs, options.ParsedShard())),
      entries(inputs, cameras, options.ParsedShard()),
      folder(FolderFor(options), options.out.empty(), Identity(options, recipe),
             [&](const fs::path& path) { return Inspect(path, entries, options.rescan); }),
      ledger(folder.path()),
      crew(options.Jobs()),
      listener_(listener),
      head_{.recipe = recipe,
            .paths = inputs.given,
            .shard = options.ParsedShard(),
            .roster = RosterOf(inputs)} {
  ScanHead& scan = head_.scan;
  scan.root = inputs.root;
  scan.teacher = teacher.name();
  scan.labels = wanted.labels();
  scan.looked_for = wanted.Describe();
  if (options.Learns()) scan.recall = options.recall.value_or(kDefaultRecall);
  scan.may_skip_pictures = options.Learns() && options.recall;
  scan.notices = UnusedZones(options, inputs);
  if (cameras.empty()) scan.notices.emplace_back(kEmptyShard);
  if (teacher.lists_representative_frames()) scan.notices.emplace_back(kRepresentativeFrames);
  scan.files_ignored = inputs.ignored;
}

void ScanContext::Start() {
  entries.Apply(ledger, folder, head_);
  meter.emplace(listener_, head_.scan, entries.bytes_left());
  PublishIfDue();
  listener_.OnStart(head_.scan, folder.path());
}

bool ScanContext::Stopped() {
  if (listener_.ShouldStop()) stopped_ = true;
  return stopped_;
}

void ScanContext::Stop(const std::string& unfinished) {
  stopped_ = true;
  const std::scoped_lock lock(head_mutex_);
  if (head_.scan.unfinished.empty()) head_.scan.unfinished = unfinished;
}

void ScanContext::Leave(const std::string& unfinished) {
  const std::scoped_lock lock(head_mutex_);
  left_ = unfinished;
}

void ScanContext::Spend(const Costs& costs, std::span<const std::string> notices) {
  const std::scoped_lock lock(head_mutex_);
  head_.scan += costs;
  for (const std::string& notice : notices) AddOnce(notice, head_.scan.notices);
}

std::optional<std::vector<Detection>> ScanContext::AskAhead(const Input& input,
                                                            const Frame& frame) {
  if (options.Jobs() == 1 || !teacher.sees()) return std::nullopt;
  Costs costs;
  std::optional<std::vector<Detection>> answer;
  try {
    const Image picture = ToImage(frame, kLongestPictureSidePx);
    const Stopwatch stopwatch(costs.teacher_s);
    answer = teacher.Detect({.picture = &picture,
                             .source = input.name,
                             .frame_number = frame.number,
                             .time = frame.time});
  } catch (const std::runtime_error&) {
    answer.reset();  // The hub asks in its turn, and deals with that.
  }
  Spend(costs);
  return answer;
}

LedgerHead ScanContext::Head() {
  const std::scoped_lock lock(head_mutex_);
  LedgerHead head = head_;
  head.scan.wall_s =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  std::string& unfinished = head.scan.unfinished;
  if (stopped_) head.scan.state = ScanState::kInterrupted;
  if (unfinished.empty())
    unfinished = stopped_ ? "The scan was stopped before it had looked at every file." : left_;
  if (!unfinished.empty()) unfinished += " The same command goes on from there.";
  return head;
}

void ScanContext::PublishIfDue() {
  const std::unique_lock lock(publishing_mutex_, std::try_to_lock);
  if (lock) publishing_.Run([&] { AsOutput([&] { Publish(Head(), ledger, folder); }); });
}

ScanResults ScanContext::Finish() {
  LedgerHead head = Head();
  if (head.scan.state == ScanState::kRunning) head.scan.state = ScanState::kFinished;
  return Publish(head, ledger, folder);
}

}  // namespace eyelid
