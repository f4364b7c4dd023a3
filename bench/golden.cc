// Writes what a fixed set of scans and simulated live runs report, without anything that varies
// from run to run. A change that should alter no behaviour must leave these files the same.

#include "bench_main.h"
#include "core/json.h"
#include "live/record_json.h"
#include "live/simulation.h"
#include "process.h"
#include "scene/demo.h"
#include "teacher/colour_teacher.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

void RecordScan(const std::string& program, const fs::path& folder,
                const std::vector<std::string>& arguments) {
  const ScratchFolder scratch;
  std::vector<std::string> command = {program,         "scan",       "--out",
                                      scratch / "out", "--data-dir", scratch / "data"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  UsageOf(command);
  fs::create_directories(folder);
  WriteFile(folder / "events.csv", ReadFile(scratch / "out" / "events.csv"));
  for (const char* name : {"events.json", "detections.json", "summary.json"}) {
    Json json = Json::parse(ReadFile(scratch / "out" / name));
    for (const char* varying : {"root", "seconds"}) json.erase(varying);
    WriteFile(folder / name, Dump(json, 1));
  }
}

struct LiveCase {
  std::string name;
  GateMode gate = GateMode::kLearned;
  Time answer_interval{};
  std::optional<Span> hub_away;
};

void RecordLive(const LiveCase& live, const fs::path& video, const fs::path& folder) {
  const ScratchFolder data;
  const std::unique_ptr<Teacher> teacher = MakeColourTeacher();
  Simulation site(*teacher, {.camera = {.gate = live.gate}, .data_dir = data.path()},
                  {.sources = {video}});
  site.answer_interval = live.answer_interval;
  site.meddle = [&](Time time) {
    if (live.hub_away && live.hub_away->Overlaps({time, time})) {
      site.StopHub();
    } else {
      site.StartHub();
    }
  };
  site.Play();
  site.Wait(120s);
  Json json = {{"calls", site.hub().Report(false).cameras.at(0).tally.taught()}};
  for (const LiveEvent& event : site.hub().Events({}))
    json["events"].emplace_back(PublicJson(event)).erase("file");
  WriteFile(folder / (live.name + ".json"), Dump(json, 1));
}

// The arguments are the program, the folder of data and the folder to write.
bool Record(Arguments arguments) {
  const std::string& program = arguments[0];
  const fs::path data = arguments[1];
  const fs::path out = arguments[2];
  const ScratchFolder scratch;
  const fs::path demo = FilmDemo(scratch.path());
  for (const std::string gate : {"learned", "motion", "off"})
    RecordScan(program, out / ("demo_" + gate), {demo, "--teacher", "demo", "--gate", gate});
  for (const std::string clip : {"campus", "car_park", "lobby", "office"}) {
    const fs::path stem = data / "video" / clip;
    RecordScan(program, out / clip,
               {stem.string() + ".mp4", "--teacher", stem.string() + ".detr.json"});
  }
  RecordScan(program, out / "ranch",
             {data / "stills" / "ranch", "--teacher", data / "stills" / "ranch.detr.json",
              "--recall", "0.95"});
  for (const LiveCase& live :
       {LiveCase{.name = "live_learned"},
        LiveCase{.name = "live_late_answers", .answer_interval = 1500ms},
        LiveCase{.name = "live_outage", .gate = GateMode::kMotion, .hub_away = Span{30s, 100s}}})
    RecordLive(live, demo, out);
  return true;
}

}  // namespace
}  // namespace eyelid

int main(int argc, char** argv) { return eyelid::BenchMain(argc, argv, eyelid::Record); }
