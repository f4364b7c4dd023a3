#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "console.h"
#include "core/files.h"
#include "scan/scan.h"
#include "scene/demo.h"
#include "teacher/colour_teacher.h"

namespace eyelid {
namespace {

enum ExitStatus : uint8_t { kDone = 0, kSomeFailed = 1, kNothingDone = 2, kInterrupted = 130 };

void AddSharedOptions(CLI::App& command, ScanOptions& options) {
  command
      .add_option("--find", options.find,
                  "The teacher's labels, or the groups person, vehicle and animal [all three]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B");
  command
      .add_option("--confidence", options.confidence, "What counts as found [the teacher's own]")
      ->type_name("P");
  static const std::map<std::string, GateMode> kGates = {
      {"learned", GateMode::kLearned}, {"motion", GateMode::kMotion}, {"off", GateMode::kOff}};
  command
      .add_option_function<std::string>(
          "--gate", [&](const std::string& name) { options.camera.gate = kGates.at(name); },
          "What chooses the frames that the teacher sees [learned]")
      ->check(CLI::IsMember(kGates))
      ->type_name("");
  command.add_option("--fps", options.camera.fps, "Frames analysed per second [5]")->type_name("N");
  command
      .add_option("--recheck", options.camera.recheck_s,
                  "Seconds between teacher calls during a visit; 0 sends every occupied frame [1]")
      ->type_name("S");
  command
      .add_option("--from", options.from,
                  R"(Start at an offset (1:30) or a time ("2024-05-01 18:30"))")
      ->type_name("T");
  command.add_option("--to", options.to, "Stop at an offset or a time")->type_name("T");
  command.add_option("--out", options.out, "The folder for the results [eyelid-out]")
      ->type_name("DIR");
  command.add_flag("!--no-clips", options.clips, "Write no clips");
  command
      .add_option("--seed", options.camera.seed,
                  "The same seed and inputs give the same events [0]")
      ->type_name("N");
}

ExitStatus RunScan(const ScanOptions& options, Console& console) {
  const ScanOutcome outcome = Scan(options, console);
  console.Conclude(outcome);
  const ScanResults& results = outcome.results;
  if (results.state == ScanState::kInterrupted) return kInterrupted;
  if (results.files.empty()) console.Say("eyelid: none of the footage is between --from and --to");
  if (results.frames_taught == 0) return kNothingDone;
  return results.FilesFailed() > 0 ? kSomeFailed : kDone;
}

ExitStatus RunDemo(ScanOptions options, Console& console) {
  console.Say("Filming a yard: wind, a shower, a lamp, a parked car and four visits.");
  options.paths = {FilmDemo(CacheFolder())};
  options.teacher = kColourTeacher;
  return RunScan(options, console);
}

int Run(int argc, char** argv) {
  CLI::App app(
      "Finds the moments with a person, vehicle or animal in them, in footage from fixed cameras.",
      "eyelid");
  app.set_version_flag("--version",
                       fmt::format("eyelid {} ({} kernels)", EYELID_VERSION, KernelTarget()));
  app.require_subcommand(0, 1);

  ScanOptions options;
  CLI::App& scan = *app.add_subcommand(
      "scan", "Turn videos, pictures and folders into events, clips and a report");
  scan.add_option("PATH", options.paths, "Videos, pictures and folders of them")
      ->required()
      ->type_name("");
  scan.add_option(
          "--teacher", options.teacher,
          fmt::format("A DETR model's folder, or recorded results (*.json) [{}]", kDefaultTeacher))
      ->type_name("T");
  scan.add_option("--camera", options.camera_name, "The camera's name in the results [worked out]")
      ->type_name("NAME");
  AddSharedOptions(scan, options);
  scan.footer(
      "Examples:\n  eyelid scan driveway.mp4\n  eyelid scan cards/ --find animal --out survey\n"
      "  eyelid scan door.mkv --find person --from 1:00:00 --to 2:00:00");
  CLI::App& demo = *app.add_subcommand("demo", "Scan a generated scene: no files, no download");
  AddSharedOptions(demo, options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kNothingDone;
  }
  if (!scan && !demo) {
    fmt::print(stderr, "{}", app.help());
    return kNothingDone;
  }
  Console console;
  try {
    return scan ? RunScan(options, console) : RunDemo(options, console);
  } catch (const std::exception& error) {
    if (console.ShouldStop()) return kInterrupted;
    console.Say(fmt::format("eyelid: {}", error.what()));
    return kNothingDone;
  }
}

}  // namespace
}  // namespace eyelid

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options could.
int main(int argc, char** argv) { return eyelid::Run(argc, argv); }
