#include "scan/cameras.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <list>
#include <set>
#include <stdexcept>

#include "core/files.h"
#include "core/url.h"
#include "learn/learner.h"
#include "radio/wake_memory.h"
#include "report/results_json.h"
#include "report/wording.h"
#include "scan/event_media.h"
#include "scan/scan_options.h"
#include "sensor/spool_folders.h"
#include "store/onnx_export.h"
#include "store/store.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;
constexpr size_t kScansShown = 10;

// Looking must not make a data folder.
std::vector<StoredGate> AllGates(const CamerasOptions& options) {
  return Store::Exists(options.data_dir) ? Store(options.data_dir).List()
                                         : std::vector<StoredGate>();
}

// What the chosen cameras have learned of their radio tags.
std::vector<WakeMemory> ChosenRadios(const CamerasOptions& options) {
  std::vector<WakeMemory> radios = ListWakeMemories(options.data_dir);
  std::erase_if(radios, [&](const WakeMemory& radio) {
    return options.gate || (!options.all && radio.camera != options.camera);
  });
  return radios;
}

std::vector<StoredGate> ChosenGates(const CamerasOptions& options, bool has_spool = false) {
  std::vector<StoredGate> gates = AllGates(options);
  std::set<std::string> names;
  for (const StoredGate& gate : gates) names.insert(gate.camera);
  for (const WakeMemory& radio : ListWakeMemories(options.data_dir)) names.insert(radio.camera);
  if (!options.all && !has_spool && !names.contains(options.camera)) {
    throw std::invalid_argument(fmt::format(
        "there is no camera \"{}\" in {}{}{}", options.camera, options.data_dir.string(),
        names.empty() ? "" : ". It has: ", fmt::join(names, ", ")));
  }
  std::erase_if(gates, [&](const StoredGate& gate) {
    return (!options.all && gate.camera != options.camera) ||
           options.gate.value_or(gate.id) != gate.id;
  });
  if (gates.empty() && options.gate)
    throw std::invalid_argument(
        fmt::format("\"{}\" has no gate {}", options.camera, *options.gate));
  return gates;
}

// They are locked, since a camera that is running would write everything again.
std::list<FolderLock> LockChosenSpools(const CamerasOptions& options) {
  std::list<FolderLock> spools;
  for (const fs::path& folder : ListSpoolFolders(options.data_dir)) {
    if (options.all || folder.filename() == IdOf(options.camera))
      spools.emplace_back(folder, "stop that camera first. Nothing has been forgotten");
  }
  return spools;
}

std::string Headline(const StoredGate& gate) {
  return fmt::format("gate {}: {}; {}; by {} at confidence {}", gate.id, NameOf(gate.medium),
                     gate.task.looked_for, gate.task.teacher, gate.task.confidence);
}

std::string Headline(const WakeMemory& radio) {
  const auto learned =
      std::ranges::count_if(radio.lessons, [](const auto& entry) { return entry.second.trusted; });
  return fmt::format("radio: {} of {} learned, from {}", learned,
                     Count(std::ssize(radio.lessons), "tag"),
                     Count(std::ssize(radio.receivers), "receiver"));
}

std::string Holdings(const StoredGate& gate) {
  return fmt::format(
      "{}, {:.1f} MB, {}", Count(gate.examples, "example"), static_cast<double>(gate.bytes) / 1e6,
      gate.history.empty() ? "never scanned" : "last scanned " + gate.history.back().started);
}

// The gate as its next scan would use it, at the recall of its last.
std::optional<Gate> InUse(const StoredGate& stored, Memory memory) {
  const double recall = stored.history.empty() ? kDefaultRecall : stored.history.back().recall;
  return MakeLearner({.medium = stored.medium, .recall = recall}, std::move(memory))->gate();
}

std::string State(const StoredGate& stored, Store& store) try {
  Memory memory = store.Load(stored.id);
  const std::string learned = fmt::format(
      "{} from {}; {} of its examples hold a subject", Count(memory.progress.trainings, "training"),
      Count(memory.progress.answers, "answer"),
      std::ranges::count_if(memory.examples, &Example::occupied));
  const std::optional<Gate> gate = InUse(stored, std::move(memory));
  if (!gate) return "Not trained yet, so it sends frames whatever they show.";
  std::string text = fmt::format("{}. It fires over {:.1f}", learned, gate->threshold);
  if (gate->least_share > 0)
    text += fmt::format(", and sends at least {:.0f}% of pictures", 100 * gate->least_share);
  if (gate->fine) text += ", and looks at each quarter too, for tiny subjects";
  if (gate->doubt == Doubt::kFallsShort) text += ". It falls short of the recall, and stands open";
  return text + '.';
} catch (const std::invalid_argument&) {
  return "Damaged. The next scan will learn it again.";
}

Json GateJson(const StoredGate& gate) {
  Json scans = Json::array();
  for (const ScanEntry& scan : gate.history) {
    scans.push_back({{"started", scan.started},
                     {"footage", scan.footage},
                     {"recall", scan.recall},
                     {"analysed", scan.analysed},
                     {"taught", scan.taught},
                     {"trained", scan.gates_trained},
                     {"audit", AuditJson(scan.audit)}});
  }
  return {{"gate", gate.id},
          {"medium", NameOf(gate.medium)},
          {"teacher", gate.task.teacher},
          {"looked_for", gate.task.looked_for},
          {"confidence", gate.task.confidence},
          {"examples", gate.examples},
          {"bytes", gate.bytes},
          {"scans", scans}};
}

std::string CamerasJson(const std::vector<StoredGate>& gates,
                        const std::vector<WakeMemory>& radios) {
  std::map<std::string, Json> by_name;
  const auto camera = [&](const std::string& name) -> Json& {
    return by_name.try_emplace(name, Json{{"name", name}, {"gates", Json::array()}}).first->second;
  };
  for (const StoredGate& gate : gates) camera(gate.camera)["gates"].push_back(GateJson(gate));
  for (const WakeMemory& radio : radios) {
    for (const auto& [tag, lesson] : radio.lessons)
      camera(radio.camera)["tags"].push_back({{"name", tag}, {"learned", lesson.trusted}});
  }
  Json cameras = Json::array();
  for (const auto& [name, json] : by_name) cameras.push_back(json);
  return Dump({{"format", kFormatVersion}, {"cameras", cameras}}, 2) + '\n';
}

void RequireFree(const fs::path& path) {
  if (fs::exists(fs::symlink_status(path))) {
    throw std::invalid_argument(
        fmt::format("{} exists. Move it away, or choose another name", path.string()));
  }
}

}  // namespace

std::string ListCameras(const CamerasOptions& options) {
  const std::vector<StoredGate> gates = AllGates(options);
  const std::vector<WakeMemory> radios = ListWakeMemories(options.data_dir);
  if (options.json) return CamerasJson(gates, radios);
  std::map<std::string, std::string> lines;
  for (const StoredGate& gate : gates)
    lines[gate.camera] += fmt::format("  {}\n    {}\n", Headline(gate), Holdings(gate));
  for (const WakeMemory& radio : radios)
    lines[radio.camera] += fmt::format("  {}\n", Headline(radio));
  if (lines.empty())
    return fmt::format("Nothing has been learned in {} yet.\n", options.data_dir.string());
  std::string text;
  for (const auto& [camera, own] : lines) text += fmt::format("{}\n{}", camera, own);
  return text;
}

std::string ShowCamera(const CamerasOptions& options) {
  const std::vector<StoredGate> gates = ChosenGates(options);
  const std::vector<WakeMemory> radios = ChosenRadios(options);
  if (options.json) return CamerasJson(gates, radios);
  std::string text = options.camera + '\n';
  for (const WakeMemory& radio : radios) text += fmt::format("  {}\n", Headline(radio));
  for (const StoredGate& gate : gates) {
    Store store(options.data_dir);
    text +=
        fmt::format("  {}\n    {}\n    {}\n", Headline(gate), Holdings(gate), State(gate, store));
    for (const ScanEntry& scan :
         std::span(gate.history).last(std::min(kScansShown, gate.history.size()))) {
      text += fmt::format("    {}  {} of {} taught; {} in {}  {}\n", scan.started, scan.taught,
                          Count(scan.analysed, "frame"), Count(scan.audit.occupied, "find"),
                          Count(scan.audit.checked, "audit"), scan.footage);
    }
  }
  return text;
}

std::string ForgetCamera(const CamerasOptions& options) {
  if (options.all != options.camera.empty())
    throw std::invalid_argument("name one camera to forget, or give --all");
  const std::list<FolderLock> spools = LockChosenSpools(options);
  std::string text;
  for (const StoredGate& gate : ChosenGates(options, !spools.empty())) {
    Store(options.data_dir).Forget(gate.id);
    text += fmt::format("Forgot {}, {}\n", gate.camera, Headline(gate));
  }
  for (const WakeMemory& radio : ChosenRadios(options)) {
    fs::remove(WakeMemoryPath(options.data_dir, radio.camera));
    text += fmt::format("Forgot {}, {}\n", radio.camera, Headline(radio));
  }
  for (const FolderLock& spool : spools) {
    if (options.gate) {
      // It may be a copy of that gate. If it is not, the hub sends it again.
      fs::remove(spool.path() / kOrdersFile);
    } else {
      EraseSpoolFolder(spool.path());
      text += fmt::format("Forgot {}, spool: {}\n", spool.path().filename().string(),
                          spool.path().string());
    }
  }
  return text;
}

std::string ExportCamera(const CamerasOptions& options) {
  const std::vector<StoredGate> gates = ChosenGates(options);
  if (gates.size() > 1) {
    std::string choices;
    for (const StoredGate& gate : gates) choices += "\n  " + Headline(gate);
    throw std::invalid_argument(fmt::format(
        "\"{}\" has several gates. Choose one with --gate NUMBER:{}", options.camera, choices));
  }
  if (gates.empty()) throw std::invalid_argument(fmt::format("\"{}\" has no gate", options.camera));
  const StoredGate& stored = gates[0];
  const Memory memory = Store(options.data_dir).Load(stored.id);
  const std::optional<Gate> gate = InUse(stored, memory);
  if (!gate)
    throw std::invalid_argument(
        fmt::format("\"{}\" has no trained gate yet: scan more of its footage", stored.camera));

  const fs::path out =
      options.out.empty() ? fs::path(PlainName(stored.camera) + ".onnx") : options.out;
  RequireFree(out);
  if (!options.sample.empty()) {
    RequireFree(options.sample);
    const auto occupied = std::ranges::find_if(memory.examples, &Example::occupied);
    WriteFile(
        options.sample,
        SampleJson(gate->weights,
                   *(occupied != memory.examples.end() ? *occupied : memory.examples[0]).view));
  }
  const Json about = {{"format", kFormatVersion},
                      {"camera", stored.camera},
                      {"medium", NameOf(stored.medium)},
                      {"teacher", stored.task.teacher},
                      {"looked_for", stored.task.looked_for},
                      {"threshold", gate->threshold},
                      {"least_share", gate->least_share},
                      {"fine", gate->fine},
                      {"falls_short", gate->doubt == Doubt::kFallsShort}};
  WriteFile(out, ToOnnx(gate->weights, {{"eyelid", Dump(about)}}));
  return fmt::format("Wrote {}. It fires on a logit over {:.2f}.\n", out.string(), gate->threshold);
}

}  // namespace eyelid
