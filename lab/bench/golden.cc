// Writes what a fixed set of scans and simulated live runs report, without anything that varies
// from run to run. A change that should alter no behaviour must leave these files the same.

#include "base/json.h"
#include "lab/bench/bench_main.h"
#include "lab/bench/process.h"
#include "output/report/results_json.h"
#include "run/demo/demo.h"
#include "testing/live_simulation.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

void RecordScan(const std::string& program, const fs::path& folder,
                const std::vector<std::string>& arguments) {
  const TempFolder scratch;
  std::vector<std::string> command = {program,         "scan",       "--out",
                                      scratch / "out", "--data-dir", scratch / "data"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  UsageOf(command);
  fs::create_directories(folder);
  WriteFile(folder / "events.csv", ReadFile(scratch / "out" / "events.csv"));
  for (const char* name : {"events.json", "detections.json", "summary.json"}) {
    Json json = Json::parse(ReadFile(scratch / "out" / name));
    for (const char* varying : {"root", "seconds"}) json.erase(varying);
    WriteFile(folder / name, DumpJson(json, 1));
  }
}

struct LiveCase {
  std::string name;
  pipeline::GateMode gate = pipeline::GateMode::kLearned;
  Time response_interval{};
  std::optional<TimeSpan> outage;
};

void RecordLive(const LiveCase& live, const fs::path& video, const fs::path& folder) {
  const TempFolder data;
  const std::unique_ptr<vision::Teacher> teacher = vision::MakeColourTeacher();
  test::LiveSimulation simulation(
      *teacher, {.camera = {.gate = live.gate}, .data_dir = data.path()}, {.sources = {video}});
  simulation.response_interval = live.response_interval;
  simulation.on_step = [&](Time time) {
    if (live.outage && live.outage->Overlaps({time, time})) {
      simulation.StopHub();
    } else {
      simulation.StartHub();
    }
  };
  simulation.Play();
  simulation.Wait(120s);
  Json json = {{"calls", simulation.hub().Report(false).cameras.at(0).stats.taught()}};
  for (const pipeline::Event& event : simulation.hub().Events({}))
    json["events"].emplace_back(output::LiveEventJson(event)).erase("file");
  WriteFile(folder / (live.name + ".json"), DumpJson(json, 1));
}

// The arguments are the program, the folder of data and the folder to write.
bool Record(Arguments arguments) {
  const std::string& program = arguments[0];
  const fs::path data = arguments[1];
  const fs::path out = arguments[2];
  const TempFolder scratch;
  const fs::path demo = run::WriteDemoVideo(scratch.path());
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
  for (const LiveCase& live : {LiveCase{.name = "live_learned"},
                               LiveCase{.name = "live_late_answers", .response_interval = 1500ms},
                               LiveCase{.name = "live_outage",
                                        .gate = pipeline::GateMode::kMotion,
                                        .outage = TimeSpan{30s, 100s}}})
    RecordLive(live, demo, out);
  return true;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Record); }
