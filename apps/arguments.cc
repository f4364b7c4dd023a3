#include "apps/arguments.h"

#include <fmt/format.h>

#include "base/files.h"

namespace eyelid::cli {

void AddConfig(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--config", arguments.config,
                  "TOML with these options' names, and cameras' zones")
      ->type_name("F");
}

void AddDataDir(CLI::App& command, Arguments& arguments, const std::string& default_dir) {
  command
      .add_option("--data-dir", arguments.scan.data_dir,
                  fmt::format("Where what is learned is kept [{}]", default_dir))
      ->type_name("DIR");
}

void AddTeacher(CLI::App& command, run::ScanOptions& options) {
  command
      .add_option("--teacher", options.teacher,
                  fmt::format("A hub name, a model's folder, *.onnx, recorded results (*.json), "
                              "deepstack:URL or inference:URL [{}]",
                              vision::kDefaultTeacher))
      ->type_name("T");
  command
      .add_option(
          "--labels", options.labels,
          "Its classes' names: a file, a list such as animal,person,vehicle, or coco [its own]")
      ->type_name("F");
  command
      .add_option("--teacher-timeout", options.teacher_timeout_s,
                  "Seconds to wait for a server's answer [60]")
      ->type_name("S");
}

void AddJobs(CLI::App& command, run::ScanOptions& options) {
  command
      .add_option(
          "--jobs", options.jobs,
          "Cameras or teacher calls at once; 0 for one on each core [1, or 4 with a server]")
      ->type_name("N");
}

void AddRelativeTo(CLI::App& command, std::filesystem::path& root) {
  command
      .add_option("--relative-to", root,
                  "The root of the paths written [the deepest folder that holds all]")
      ->type_name("DIR");
}

void AddArchiveOptions(CLI::App& command, run::ScanOptions& options) {
  AddJobs(command, options);
  command.add_option("--shard", options.shard, "Only the cameras in one part of N, to merge later")
      ->type_name("I/N");
  AddRelativeTo(command, options.relative_to);
  command.add_option("--sort", options.sort.folder, "Copy pictures into folders by what was found")
      ->type_name("DIR");
  command.add_flag("--sort-links", options.sort.links, "Sort links, and not copies");
}

void AddFootageOptions(CLI::App& command, run::ScanOptions& options) {
  command.add_option("PATH", options.paths, "Videos, pictures and folders of them")->type_name("");
  AddTeacher(command, options);
  command
      .add_option("--camera", options.camera_name,
                  "Whose gate to use and improve, and whose zones [worked out]")
      ->type_name("NAME");
}

void AddFind(CLI::App& command, run::ScanOptions& options, const char* whose) {
  AddList(command, "--find", options.find,
          fmt::format("{} labels, or the groups person, vehicle and animal [all three]", whose));
}

void AddAnalysisOptions(CLI::App& command, Arguments& arguments) {
  run::ScanOptions& options = arguments.scan;
  AddFind(command, options, "The teacher's");
  command
      .add_option("--confidence", options.confidence, "What counts as found [the teacher's own]")
      ->type_name("P");
  command
      .add_option("--seed", options.camera.seed,
                  "The same seed, inputs and empty data folder give the same events [0]")
      ->type_name("N");
  AddConfig(command, arguments);
}

void AddTimeWindowOptions(CLI::App& command, run::ScanOptions& options) {
  command
      .add_option("--from", options.from,
                  R"(Start at an offset (1:30) or a time ("2024-05-01 18:30"))")
      ->type_name("T");
  command.add_option("--to", options.to, "Stop at an offset or a time")->type_name("T");
}

void AddGateOptions(CLI::App& command, run::ScanOptions& options) {
  AddRateOptions(command, options.camera);
  command
      .add_option_function<std::string>(
          "--gate",
          [&](const std::string& name) { options.camera.gate = pipeline::GateModes().at(name); },
          "What chooses the frames that the teacher sees [learned]")
      ->check(CLI::IsMember(pipeline::GateModes()))
      ->type_name("");
}

void AddScanOptions(CLI::App& command, Arguments& arguments) {
  run::ScanOptions& options = arguments.scan;
  AddAnalysisOptions(command, arguments);
  command
      .add_option("--recall", options.recall,
                  "The share of visits, or of pictures with a subject, to catch [0.98]. Pictures "
                  "are skipped only if it is given")
      ->type_name("R");
  AddGateOptions(command, options);
  AddTimeWindowOptions(command, options);
  command.add_option("--out", options.out, "The folder for the results [eyelid-out]")
      ->type_name("DIR");
  command.add_flag("!--no-clips", options.clips, "Write no clips");
  command.add_flag("!--no-skim", options.skim,
                   "Decode every analysed frame, even where the file shows that nothing changes");
  command.add_flag("--rescan", options.rescan,
                   "Start afresh, and not from where an earlier run got to");
}

std::filesystem::path DataDir(const Arguments& arguments) {
  return arguments.scan.data_dir.empty() ? DataFolder() : arguments.scan.data_dir;
}

}  // namespace eyelid::cli
