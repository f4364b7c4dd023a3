// Compares what `eyelid scan` reports, with its defaults and the real teacher, against ground
// truth. It reads the same output files that users do.

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "lab/bench/bench_main.h"
#include "lab/bench/process.h"
#include "lab/gate/scoring.h"
#include "lab/gate/trial.h"
#include "lab/tracking/identity_score.h"
#include "lab/wake/csv_table.h"
#include "video/media/video_reader.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

struct Setup {
  std::string program;
  fs::path data;
  fs::path composites;
};

struct ScanReport {
  Json events;
  int64_t calls = 0;
};

ScanReport ScanWithDefaults(const Setup& setup, const fs::path& footage) {
  const TempFolder folder;
  UsageOf({setup.program, "scan", footage, "--no-clips", "--out", folder / "out", "--data-dir",
           folder / "data"});
  const Json frames = Json::parse(ReadFile(folder / "out" / "summary.json")).at("frames");
  return {.events = Json::parse(ReadFile(folder / "out" / "events.json")).at("events"),
          .calls = frames.at("taught").get<int64_t>() + frames.at("close_looks").get<int64_t>()};
}

bool IsKind(const Json& label, vision::Kind kind) {
  return vision::KindOf(label.get<std::string>()) == kind;
}

bool HasKind(const Json& event, vision::Kind kind) {
  return std::ranges::any_of(event.at("labels"),
                             [&](const Json& label) { return IsKind(label, kind); });
}

std::string Share(const Ratio& ratio) {
  if (ratio.whole == 0) return "";
  return fmt::format("{} of {} ({:.0f}%)", ratio.part, ratio.whole, 100 * ratio.Share());
}

void MeasurePictures(const Setup& setup) {
  fmt::print(
      "| Cards | Animal pictures found | An animal in an empty one | In one of people or vehicles "
      "| Calls |\n|---|---|---|---|---|\n");
  for (const std::string cards : {"ranch", "jura", "caltech"}) {
    const ScanReport scan = ScanWithDefaults(setup, setup.data / "stills" / cards);
    std::set<std::string> with_animal;
    for (const Json& event : scan.events) {
      if (HasKind(event, vision::Kind::kAnimal)) with_animal.insert(LowerCase(event.at("file")));
    }
    const CsvTable truth = CsvTable::Read(setup.data / "stills" / (cards + ".truth.csv"), "file");
    Ratio animals;
    Ratio empty;
    Ratio others;
    for (const CsvTable::Row& row : truth.rows()) {
      const std::string& group = truth.Text(row, "group");
      Ratio& not_animals = group == "empty" ? empty : others;
      (group == "animal" ? animals : not_animals)
          .Add(with_animal.contains(truth.Text(row, "file")));
    }
    fmt::print("| {} | {} | {} | {} | {} |\n", cards, Share(animals), Share(empty), Share(others),
               scan.calls);
  }
}

void MeasureKinds(const Setup& setup) {
  struct Clip {
    std::string name;
    vision::Kind kind;
    std::string holds;
  };
  fmt::print(
      "| Clip | Holds only | Events | With the right kind | With a wrong kind | Labels, by events "
      "| "
      "Calls |\n|---|---|---|---|---|---|---|\n");
  for (const Clip& clip : {Clip{"night_deer", vision::Kind::kAnimal, "deer"},
                           Clip{"room", vision::Kind::kPerson, "people"},
                           Clip{"car_park", vision::Kind::kVehicle, "cars"}}) {
    const ScanReport scan = ScanWithDefaults(setup, setup.data / "video" / (clip.name + ".mp4"));
    int right = 0;
    int wrong = 0;
    std::map<std::string, int> labels;
    for (const Json& event : scan.events) {
      const auto is_right = [&](const Json& label) { return IsKind(label, clip.kind); };
      right += HasKind(event, clip.kind) ? 1 : 0;
      wrong += std::ranges::all_of(event.at("labels"), is_right) ? 0 : 1;
      for (const Json& label : event.at("labels")) ++labels[label];
    }
    std::vector<std::string> counts;
    counts.reserve(labels.size());
    for (const auto& [label, count] : labels) counts.push_back(fmt::format("{} {}", label, count));
    fmt::print("| {} | {} | {} | {} | {} | {} | {} |\n", clip.name, clip.holds, scan.events.size(),
               right, wrong, fmt::join(counts, ", "), scan.calls);
  }
}

// The true visits are those that the recorded teacher finds in the clip at its original size.
void MeasureDistance(const Setup& setup) {
  const Reference near(
      RunTrial(RecordedClip(setup.data / "video", "room", {"person"}), pipeline::GateMode::kOff));
  fmt::print("| Composite | Visits found | Other events | Calls |\n|---|---|---|---|\n");
  for (const fs::path& video_path :
       std::set<fs::path>(fs::directory_iterator(setup.composites), {})) {
    const ScanReport scan = ScanWithDefaults(setup, video_path);
    const auto shows = [](const Json& event, const Visit& visit) {
      const TimeSpan span{FromSeconds(event.at("start_s")), FromSeconds(event.at("end_s"))};
      return HasKind(event, vision::Kind::kPerson) &&
             span.Overlaps({visit.frames.front(), visit.frames.back()});
    };
    Ratio found;
    for (const Visit& visit : near.visits())
      found.Add(
          std::ranges::any_of(scan.events, [&](const Json& event) { return shows(event, visit); }));
    const auto others = std::ranges::count_if(scan.events, [&](const Json& event) {
      return std::ranges::none_of(near.visits(),
                                  [&](const Visit& visit) { return shows(event, visit); });
    });
    fmt::print("| {} | {} | {} | {} |\n", video_path.stem().string(), Share(found), others,
               scan.calls);
  }
}

// Reads a MOTChallenge table, whose frames count from 1 and whose boxes are in pixels.
std::vector<vision::Trajectory> ReadTrueTracks(const fs::path& path, std::span<const Time> frames,
                                               video::Size size) {
  const CsvTable table("frame,id,left,top,width,height,counts,x,y,z\n" + ReadFile(path), path,
                       "frame");
  std::map<double, vision::Trajectory> by_id;
  for (const CsvTable::Row& row : table.rows()) {
    const auto share = [&](const char* column, int side) {
      return static_cast<float>(table.Number(row, column) / side);
    };
    const auto frame = static_cast<size_t>(table.Number(row, "frame"));
    if (table.Number(row, "counts") == 0) continue;
    if (frame < 1 || frame > frames.size()) table.Fail(row, "the video has no such frame");
    by_id[table.Number(row, "id")].push_back(
        {frames[frame - 1],
         {share("left", size.width), share("top", size.height), share("width", size.width),
          share("height", size.height)}});
  }
  std::vector<vision::Trajectory> tracks;
  tracks.reserve(by_id.size());
  for (auto& [id, track] : by_id) tracks.push_back(std::move(track));
  return tracks;
}

std::vector<vision::Trajectory> PathsOfPeople(const Json& events) {
  std::vector<vision::Trajectory> paths;
  for (const Json& event : events) {
    for (const Json& subject : event.at("subjects")) {
      if (!IsKind(subject.at("label"), vision::Kind::kPerson)) continue;
      vision::Trajectory& path = paths.emplace_back();
      for (const Json& point : subject.at("path"))
        path.push_back({FromSeconds(point[0]), {point[1], point[2], point[3], point[4]}});
    }
  }
  return paths;
}

void MeasureIdentities(const Setup& setup) {
  fmt::print("| Clip | People | Subjects | IDF1 | Calls |\n|---|---|---|---|---|\n");
  for (const std::string clip : {"plaza", "square"}) {
    const fs::path video_path = setup.data / "video" / (clip + ".mp4");
    std::vector<Time> frames;
    video::Size size;
    for (video::VideoReader reader(video_path);
         const std::optional<video::Frame> frame = reader.Next();) {
      frames.push_back(frame->time);
      size = frame->DisplaySize();
    }
    const std::vector<vision::Trajectory> truth =
        ReadTrueTracks(setup.data / "video" / (clip + ".tracks.txt"), frames, size);
    const ScanReport scan = ScanWithDefaults(setup, video_path);
    const std::vector<vision::Trajectory> ours = PathsOfPeople(scan.events);
    fmt::print("| {} | {} | {} | {:.2f} | {} |\n", clip, truth.size(), ours.size(),
               IdentityF1(truth, ours, frames), scan.calls);
  }
}

// The arguments are the program, the folder of data and that of the distant composites, then the
// parts to measure if not all. This benchmark has no targets.
bool Measure(Arguments arguments) {
  const Setup setup{.program = arguments[0], .data = arguments[1], .composites = arguments[2]};
  for (const auto& [name, measure] : {std::pair("pictures", &MeasurePictures),
                                      {"kinds", &MeasureKinds},
                                      {"distant", &MeasureDistance},
                                      {"identities", &MeasureIdentities}}) {
    if (!IsChosen(name, arguments.subspan(3))) continue;
    measure(setup);
    fmt::print("\n");
  }
  return true;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
