#include "run/scan/cameras_command.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <list>
#include <set>
#include <stdexcept>

#include "addons/radio/wake_state.h"
#include "base/files.h"
#include "base/url.h"
#include "output/report/results_json.h"
#include "output/report/wording.h"
#include "pipeline/learn/learner.h"
#include "run/live_camera/spool_folders.h"
#include "run/scan/event_media.h"
#include "run/scan/scan_options.h"
#include "storage/gates/gate_store.h"
#include "storage/gates/onnx_export.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;
constexpr size_t kScansShown = 10;

// Listing the gates must not create a data folder.
std::vector<storage::StoredGate> AllGates(const CamerasOptions& options) {
  return storage::GateStore::Exists(options.data_dir) ? storage::GateStore(options.data_dir).List()
                                                      : std::vector<storage::StoredGate>();
}

// Returns what the chosen cameras have learned about their radio tags.
std::vector<addons::WakeState> ChosenRadios(const CamerasOptions& options) {
  std::vector<addons::WakeState> radios = addons::ListWakeStates(options.data_dir);
  std::erase_if(radios, [&](const addons::WakeState& radio) {
    return options.gate || (!options.all && radio.camera != options.camera);
  });
  return radios;
}

std::vector<storage::StoredGate> ChosenGates(const CamerasOptions& options,
                                             bool has_spool = false) {
  std::vector<storage::StoredGate> gates = AllGates(options);
  std::set<std::string> names;
  for (const storage::StoredGate& gate : gates) names.insert(gate.camera);
  for (const addons::WakeState& radio : addons::ListWakeStates(options.data_dir))
    names.insert(radio.camera);
  if (!options.all && !has_spool && !names.contains(options.camera)) {
    throw std::invalid_argument(fmt::format(
        "there is no camera \"{}\" in {}{}{}", options.camera, options.data_dir.string(),
        names.empty() ? "" : ". It has: ", fmt::join(names, ", ")));
  }
  std::erase_if(gates, [&](const storage::StoredGate& gate) {
    return (!options.all && gate.camera != options.camera) ||
           options.gate.value_or(gate.id) != gate.id;
  });
  if (gates.empty() && options.gate)
    throw std::invalid_argument(
        fmt::format("\"{}\" has no gate {}", options.camera, *options.gate));
  return gates;
}

// The spools are locked because a running camera would write everything again.
std::list<FolderLock> LockChosenSpools(const CamerasOptions& options) {
  std::list<FolderLock> spools;
  for (const fs::path& folder : ListSpoolFolders(options.data_dir)) {
    if (options.all || folder.filename() == IdFromName(options.camera))
      spools.emplace_back(folder, "stop that camera first. Nothing has been forgotten");
  }
  return spools;
}

std::string Headline(const storage::StoredGate& gate) {
  return fmt::format("gate {}: {}; {}; by {} at confidence {}", gate.id,
                     output::NameOf(gate.medium), gate.task.looked_for, gate.task.teacher,
                     gate.task.confidence);
}

std::string Headline(const addons::WakeState& radio) {
  const auto learned =
      std::ranges::count_if(radio.tags, [](const auto& entry) { return entry.second.trusted; });
  return fmt::format("radio: {} of {} learned, from {}", learned,
                     output::Count(std::ssize(radio.tags), "tag"),
                     output::Count(std::ssize(radio.receivers), "receiver"));
}

std::string DescribeStoredData(const storage::StoredGate& gate) {
  return fmt::format(
      "{}, {:.1f} MB, {}", output::Count(gate.examples, "example"),
      static_cast<double>(gate.bytes) / 1e6,
      gate.history.empty() ? "never scanned" : "last scanned " + gate.history.back().started);
}

// Returns the gate as the next scan would use it, at the target recall of the last scan.
std::optional<pipeline::Gate> EffectiveGate(const storage::StoredGate& stored,
                                            pipeline::LearnerState state) {
  const double recall = stored.history.empty() ? kDefaultRecall : stored.history.back().recall;
  return pipeline::MakeLearner({.medium = stored.medium, .recall = recall}, std::move(state))
      ->gate();
}

std::string DescribeTraining(const storage::StoredGate& stored, storage::GateStore& store) try {
  pipeline::LearnerState state = store.Load(stored.id);
  const std::string learned =
      fmt::format("{} from {}; {} of its examples hold a subject",
                  output::Count(state.progress.trainings, "training"),
                  output::Count(state.progress.answers, "answer"),
                  std::ranges::count_if(state.examples, &vision::Example::occupied));
  const std::optional<pipeline::Gate> gate = EffectiveGate(stored, std::move(state));
  if (!gate) return "Not trained yet, so it sends frames whatever they show.";
  std::string text = fmt::format("{}. It fires over {:.1f}", learned, gate->threshold);
  if (gate->min_send_share > 0)
    text += fmt::format(", and sends at least {:.0f}% of pictures", 100 * gate->min_send_share);
  if (gate->use_quarters) text += ", and looks at each quarter too, for tiny subjects";
  if (gate->fail_open == pipeline::FailOpenReason::kLowRecall)
    text += ". It falls short of the recall, and stands open";
  return text + '.';
} catch (const std::invalid_argument&) {
  return "Damaged. The next scan will learn it again.";
}

Json GateJson(const storage::StoredGate& gate) {
  Json scans = Json::array();
  for (const storage::ScanHistoryEntry& scan : gate.history) {
    scans.push_back({{"started", scan.started},
                     {"footage", scan.footage},
                     {"recall", scan.recall},
                     {"analysed", scan.analysed},
                     {"taught", scan.taught},
                     {"trained", scan.gates_trained},
                     {"audit", output::AuditJson(scan.audit)}});
  }
  return {{"gate", gate.id},
          {"medium", output::NameOf(gate.medium)},
          {"teacher", gate.task.teacher},
          {"looked_for", gate.task.looked_for},
          {"confidence", gate.task.confidence},
          {"examples", gate.examples},
          {"bytes", gate.bytes},
          {"scans", scans}};
}

std::string CamerasJson(const std::vector<storage::StoredGate>& gates,
                        const std::vector<addons::WakeState>& radios) {
  std::map<std::string, Json> by_name;
  const auto camera = [&](const std::string& name) -> Json& {
    return by_name.try_emplace(name, Json{{"name", name}, {"gates", Json::array()}}).first->second;
  };
  for (const storage::StoredGate& gate : gates)
    camera(gate.camera)["gates"].push_back(GateJson(gate));
  for (const addons::WakeState& radio : radios) {
    for (const auto& [tag, tag_state] : radio.tags)
      camera(radio.camera)["tags"].push_back({{"name", tag}, {"learned", tag_state.trusted}});
  }
  Json cameras = Json::array();
  for (const auto& [name, json] : by_name) cameras.push_back(json);
  return DumpJson({{"format", kFormatVersion}, {"cameras", cameras}}, 2) + '\n';
}

void RequireFree(const fs::path& path) {
  if (fs::exists(fs::symlink_status(path))) {
    throw std::invalid_argument(
        fmt::format("{} exists. Move it away, or choose another name", path.string()));
  }
}

}  // namespace

std::string ListCameras(const CamerasOptions& options) {
  const std::vector<storage::StoredGate> gates = AllGates(options);
  const std::vector<addons::WakeState> radios = addons::ListWakeStates(options.data_dir);
  if (options.json) return CamerasJson(gates, radios);
  std::map<std::string, std::string> lines;
  for (const storage::StoredGate& gate : gates)
    lines[gate.camera] += fmt::format("  {}\n    {}\n", Headline(gate), DescribeStoredData(gate));
  for (const addons::WakeState& radio : radios)
    lines[radio.camera] += fmt::format("  {}\n", Headline(radio));
  if (lines.empty())
    return fmt::format("Nothing has been learned in {} yet.\n", options.data_dir.string());
  std::string text;
  for (const auto& [camera, own] : lines) text += fmt::format("{}\n{}", camera, own);
  return text;
}

std::string ShowCamera(const CamerasOptions& options) {
  const std::vector<storage::StoredGate> gates = ChosenGates(options);
  const std::vector<addons::WakeState> radios = ChosenRadios(options);
  if (options.json) return CamerasJson(gates, radios);
  std::string text = options.camera + '\n';
  for (const addons::WakeState& radio : radios) text += fmt::format("  {}\n", Headline(radio));
  for (const storage::StoredGate& gate : gates) {
    storage::GateStore store(options.data_dir);
    text += fmt::format("  {}\n    {}\n    {}\n", Headline(gate), DescribeStoredData(gate),
                        DescribeTraining(gate, store));
    for (const storage::ScanHistoryEntry& scan :
         std::span(gate.history).last(std::min(kScansShown, gate.history.size()))) {
      text += fmt::format("    {}  {} of {} taught; {} in {}  {}\n", scan.started, scan.taught,
                          output::Count(scan.analysed, "frame"),
                          output::Count(scan.audit.occupied, "find"),
                          output::Count(scan.audit.checked, "audit"), scan.footage);
    }
  }
  return text;
}

std::string ForgetCamera(const CamerasOptions& options) {
  if (options.all != options.camera.empty())
    throw std::invalid_argument("name one camera to forget, or give --all");
  const std::list<FolderLock> spools = LockChosenSpools(options);
  std::string text;
  for (const storage::StoredGate& gate : ChosenGates(options, !spools.empty())) {
    storage::GateStore(options.data_dir).Forget(gate.id);
    text += fmt::format("Forgot {}, {}\n", gate.camera, Headline(gate));
  }
  for (const addons::WakeState& radio : ChosenRadios(options)) {
    fs::remove(addons::WakeStatePath(options.data_dir, radio.camera));
    text += fmt::format("Forgot {}, {}\n", radio.camera, Headline(radio));
  }
  for (const FolderLock& spool : spools) {
    if (options.gate) {
      // The spool's gate may be a copy of the forgotten one. If it is not, the hub sends it again.
      fs::remove(spool.path() / kGateFile);
    } else {
      EraseSpoolFolder(spool.path());
      text += fmt::format("Forgot {}, spool: {}\n", spool.path().filename().string(),
                          spool.path().string());
    }
  }
  return text;
}

std::string ExportCamera(const CamerasOptions& options) {
  const std::vector<storage::StoredGate> gates = ChosenGates(options);
  if (gates.size() > 1) {
    std::string choices;
    for (const storage::StoredGate& gate : gates) choices += "\n  " + Headline(gate);
    throw std::invalid_argument(fmt::format(
        "\"{}\" has several gates. Choose one with --gate NUMBER:{}", options.camera, choices));
  }
  if (gates.empty()) throw std::invalid_argument(fmt::format("\"{}\" has no gate", options.camera));
  const storage::StoredGate& stored = gates[0];
  const pipeline::LearnerState state = storage::GateStore(options.data_dir).Load(stored.id);
  const std::optional<pipeline::Gate> gate = EffectiveGate(stored, state);
  if (!gate)
    throw std::invalid_argument(
        fmt::format("\"{}\" has no trained gate yet: scan more of its footage", stored.camera));

  const fs::path out =
      options.out.empty() ? fs::path(PlainName(stored.camera) + ".onnx") : options.out;
  RequireFree(out);
  if (!options.sample.empty()) {
    RequireFree(options.sample);
    const auto occupied = std::ranges::find_if(state.examples, &vision::Example::occupied);
    WriteFile(options.sample,
              storage::SampleJson(
                  gate->weights,
                  *(occupied != state.examples.end() ? *occupied : state.examples[0]).view));
  }
  const Json about = {{"format", kFormatVersion},
                      {"camera", stored.camera},
                      {"medium", output::NameOf(stored.medium)},
                      {"teacher", stored.task.teacher},
                      {"looked_for", stored.task.looked_for},
                      {"threshold", gate->threshold},
                      {"least_share", gate->min_send_share},
                      {"fine", gate->use_quarters},
                      {"falls_short", gate->fail_open == pipeline::FailOpenReason::kLowRecall}};
  WriteFile(out, storage::ToOnnx(gate->weights, {{"eyelid", DumpJson(about)}}));
  return fmt::format("Wrote {}. It fires on a logit over {:.2f}.\n", out.string(), gate->threshold);
}

}  // namespace eyelid::run
