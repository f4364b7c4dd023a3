#include <fmt/ranges.h>

#include <mutex>

#include "config/config.h"
#include "console.h"
#include "core/files.h"
#include "core/secrets.h"
#include "eval/paper_study.h"
#include "ledger/merge.h"
#include "light.h"
#include "scan/cameras.h"
#include "scene/demo.h"
#include "serve.h"
#include "shared_options.h"
#include "teacher/colour_teacher.h"
#include "tracklab/track_study.h"
#include "wakelab/wake_study.h"

namespace eyelid {
namespace {

// All that the command line can set.
struct Arguments {
  std::filesystem::path config;
  std::span<char*> words;
  ScanOptions scan;
  LiveOptions live;
  MergeOptions merge;
  CamerasOptions cameras;
  GateStudyOptions gate_study;
  PaperStudyOptions paper_study;
  TrackStudyOptions track_study;
  WakeStudyOptions wake_study;
  FrigateOptions frigate;
  std::filesystem::path study_out;
  bool json = false;
};

void AddConfig(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--config", arguments.config,
                  "TOML with these options' names, and cameras' zones")
      ->type_name("F");
}

void AddDataDir(CLI::App& command, Arguments& arguments,
                const std::string& usual = "$XDG_DATA_HOME/eyelid") {
  command
      .add_option("--data-dir", arguments.scan.data_dir,
                  fmt::format("Where what is learned is kept [{}]", usual))
      ->type_name("DIR");
}

void AddTeacher(CLI::App& command, ScanOptions& options) {
  command
      .add_option("--teacher", options.teacher,
                  fmt::format("A hub name, a model's folder, *.onnx, recorded results (*.json), "
                              "deepstack:URL or inference:URL [{}]",
                              kDefaultTeacher))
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

void AddJobs(CLI::App& command, ScanOptions& options) {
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

void AddArchiveOptions(CLI::App& command, ScanOptions& options) {
  AddJobs(command, options);
  command.add_option("--shard", options.shard, "Only the cameras in one part of N, to merge later")
      ->type_name("I/N");
  AddRelativeTo(command, options.relative_to);
  command.add_option("--sort", options.sort.folder, "Copy pictures into folders by what was found")
      ->type_name("DIR");
  command.add_flag("--sort-links", options.sort.links, "Sort links, and not copies");
}

void AddFootageOptions(CLI::App& command, ScanOptions& options) {
  command.add_option("PATH", options.paths, "Videos, pictures and folders of them")->type_name("");
  AddTeacher(command, options);
  command
      .add_option("--camera", options.camera_name,
                  "Whose gate to use and improve, and whose zones [worked out]")
      ->type_name("NAME");
}

void AddFind(CLI::App& command, ScanOptions& options, const char* whose) {
  AddList(command, "--find", options.find,
          fmt::format("{} labels, or the groups person, vehicle and animal [all three]", whose));
}

void AddAnalysisOptions(CLI::App& command, Arguments& arguments) {
  ScanOptions& options = arguments.scan;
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

void AddPartOptions(CLI::App& command, ScanOptions& options) {
  command
      .add_option("--from", options.from,
                  R"(Start at an offset (1:30) or a time ("2024-05-01 18:30"))")
      ->type_name("T");
  command.add_option("--to", options.to, "Stop at an offset or a time")->type_name("T");
}

void AddGateOptions(CLI::App& command, ScanOptions& options) {
  AddRateOptions(command, options.camera);
  command
      .add_option_function<std::string>(
          "--gate", [&](const std::string& name) { options.camera.gate = GateModes().at(name); },
          "What chooses the frames that the teacher sees [learned]")
      ->check(CLI::IsMember(GateModes()))
      ->type_name("");
}

void AddScanOptions(CLI::App& command, Arguments& arguments) {
  ScanOptions& options = arguments.scan;
  AddAnalysisOptions(command, arguments);
  command
      .add_option("--recall", options.recall,
                  "The share of visits, or of pictures with a subject, to catch [0.98]. Pictures "
                  "are skipped only if it is given")
      ->type_name("R");
  AddGateOptions(command, options);
  AddPartOptions(command, options);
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

ExitStatus RunScan(const ScanOptions& options, Console& console) {
  StopAtSignal();
  const ScanOutcome outcome = Scan(options, console);
  console.Conclude(outcome);
  const Totals& totals = outcome.results.totals;
  if (outcome.results.state == ScanState::kInterrupted || console.ShouldStop()) return kInterrupted;
  if (!outcome.results.unfinished.empty() || outcome.sorted.left > 0) return kSomeFailed;
  // A shard may have nothing to do, where the archive has.
  if (!options.shard.empty() && totals.files_failed == 0) return kDone;
  if (totals.files_read + totals.files_failed == 0)
    console.Say("eyelid: none of the footage is between --from and --to");
  if (totals.taught == 0) return kNothingDone;
  return totals.files_failed > 0 ? kSomeFailed : kDone;
}

void DeclareMerge(CLI::App& app, MergeOptions& options, Actions& actions) {
  CLI::App& merge =
      *app.add_subcommand("merge", "Join the results of scans, such as the shards of one");
  merge.add_option("FOLDER", options.folders, "Their output folders")->required()->type_name("");
  merge.add_option("--out", options.out, "The folder for the results [eyelid-merged]")
      ->type_name("DIR");
  AddRelativeTo(merge, options.relative_to);
  merge.footer(
      "Example:\n  parallel eyelid scan cards/ --shard {}/4 --out part{} ::: 1 2 3 4\n  eyelid "
      "merge part? --out survey");
  actions[&merge] = [&](Console& console) {
    const ScanOutcome outcome = Merge(options);
    console.Conclude(outcome);
    return outcome.results.state == ScanState::kFinished && outcome.results.totals.files_failed == 0
               ? kDone
               : kSomeFailed;
  };
}

void DeclareScans(CLI::App& app, Arguments& arguments, Actions& actions) {
  CLI::App& scan = *app.add_subcommand(
      "scan", "Turn videos, pictures and folders into events, clips and a report");
  AddFootageOptions(scan, arguments.scan);
  AddScanOptions(scan, arguments);
  AddArchiveOptions(scan, arguments.scan);
  AddDataDir(scan, arguments);
  scan.footer(
      "Examples:\n  eyelid scan driveway.mp4\n  eyelid scan cards/ --find animal --recall 0.95 "
      "--out survey\n"
      "  eyelid scan door.mkv --find person --from 1:00:00 --to 2:00:00\n  eyelid scan cards/ "
      "--teacher md_v5a.onnx --jobs 0 --sort sorted");
  actions[&scan] = [&](Console& console) {
    if (IsServer(arguments.scan.teacher)) HidePasswords(arguments.words);
    arguments.scan.data_dir = DataDir(arguments);
    return RunScan(arguments.scan, console);
  };

  CLI::App& demo = *app.add_subcommand("demo", "Scan a generated scene: no files, no download");
  AddScanOptions(demo, arguments);
  AddDataDir(demo, arguments, "nowhere");
  demo.footer("Example:\n  eyelid demo --out demo");
  actions[&demo] = [&](Console& console) {
    console.Say("Filming a yard: wind, a shower, a lamp, a parked car and four visits.");
    arguments.scan.paths = {FilmDemo(CacheFolder())};
    arguments.scan.teacher = kColourTeacher;
    arguments.scan.labels.clear();
    arguments.scan.rescan = true;
    return RunScan(arguments.scan, console);
  };
}

void DeclareLive(CLI::App& app, Arguments& arguments, Actions& actions) {
  ScanOptions& shared = arguments.scan;
  LiveOptions& live = arguments.live;
  const auto declare = [&](const char* name, const char* description,
                           bool own_cameras) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, description);
    AddTeacher(command, shared);
    AddJobs(command, shared);
    AddAnalysisOptions(command, arguments);
    command.add_option("--recall", shared.recall, "The share of visits to catch [0.98]")
        ->type_name("R");
    command.add_option("--listen", live.listen, "The dashboard's address [127.0.0.1:8585]")
        ->type_name("HOST:PORT");
    command
        .add_option("--token-file", live.token_file,
                    "The dashboard's token, needed beyond loopback [$EYELID_TOKEN]")
        ->type_name("F");
    AddBrokerOptions(command, live.mqtt);
    AddHubName(command, live.sensor.hub);
    command.add_option("--webhook", live.webhook, "Gets each event as a POST")->type_name("URL");
    command.add_option("--keep-days", live.keep_days, "Older events are deleted [30]")
        ->type_name("N");
    command.add_option("--keep-gb", live.keep_gb, "Of pictures and clips; the oldest go first [5]")
        ->type_name("N");
    command.add_flag("!--no-clips", shared.clips, "Make no clips");
    AddDataDir(command, arguments);
    actions[&command] = [&, own_cameras](Console& console) {
      GoLive(arguments.words);
      shared.data_dir = DataDir(arguments);
      Serve(shared, live, own_cameras, console);
      return kDone;
    };
    return command;
  };
  CLI::App& watch = declare("watch", "Watch live cameras, with a dashboard", true);
  watch.add_option("SOURCE", live.sources, "RTSP or HTTP URLs, V4L2 devices, or files")
      ->type_name("");
  watch
      .add_option("--camera", shared.camera_name,
                  "The source's name, or one camera of the config [the host's or file's]")
      ->type_name("NAME");
  AddSensorOptions(watch, live.sensor, live.clip_source);
  AddGateOptions(watch, shared);
  AddWakeOptions(watch, live.wake);
  AddPowerOptions(watch, live.wake);
  AddLampOptions(watch, live.lamps);
  watch.footer(
      "Examples:\n  eyelid watch rtsp://admin@192.168.1.20/stream2 --password-file "
      "camera.password\n  eyelid watch --config home.toml --mqtt mqtt://192.168.1.5");
  declare("hub", "Serve remote cameras, which run eyelid-camera", false)
      .footer("Example:\n  eyelid hub --mqtt mqtt://192.168.1.5");
}

void DeclareCameras(CLI::App& app, Arguments& arguments, Actions& actions) {
  CLI::App& cameras =
      *app.add_subcommand("cameras", "List, show, export or forget what was learned");
  cameras.require_subcommand(1);
  cameras.footer("Examples:\n  eyelid cameras list\n  eyelid cameras export porch porch.onnx");
  AddDataDir(cameras, arguments);
  CamerasOptions& options = arguments.cameras;
  const auto declare = [&](const char* name, const char* description,
                           std::string (*run)(const CamerasOptions&)) -> CLI::App& {
    CLI::App& command = *cameras.add_subcommand(name, description);
    AddDataDir(command, arguments);
    AddConfig(command, arguments);
    if (run != ListCameras) {
      command.add_option("CAMERA", options.camera, "Its name, as listed")
          ->type_name("")
          ->required(run != ForgetCamera);
      command.add_option("--gate", options.gate, "One of its gates, by the number listed")
          ->type_name("N");
    }
    actions[&command] = [&, run](Console& /*console*/) {
      options.data_dir = DataDir(arguments);
      fmt::print("{}", Printable(run(options)));
      return kDone;
    };
    return command;
  };
  declare("list", "List the cameras and their gates", ListCameras)
      .add_flag("--json", options.json, "For scripts");
  declare("show", "Show a camera's gates and scans", ShowCamera)
      .add_flag("--json", options.json, "For scripts");
  declare("forget", "Erase a camera's gates, pictures and history", ForgetCamera)
      .add_flag("--all", options.all, "Every camera");
  CLI::App& exporting = declare("export", "Write a camera's gate as ONNX", ExportCamera);
  exporting.add_option("FILE,--out", options.out, "The file to write [CAMERA.onnx]")
      ->type_name("FILE");
  exporting
      .add_option("--sample", options.sample,
                  "Also write an input and our kernels' output, as JSON")
      ->type_name("FILE");
}

CLI::App& AddStudy(CLI::App& parent, const char* name, const char* description,
                   Arguments& arguments) {
  CLI::App& command = *parent.add_subcommand(name, description);
  command
      .add_option("--out", arguments.study_out, "The folder for the report and plots [eyelid-eval]")
      ->type_name("DIR");
  command.add_flag("--json", arguments.json, "Print the results as JSON");
  return command;
}

void AddScope(CLI::App& command, std::vector<std::string>& only,
              const std::vector<std::string>& experiments, double& effort, const char* scaled) {
  command.add_option("--only", only, "The experiments to run [all]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(experiments))
      ->type_name("");
  command.add_option("--effort", effort, fmt::format("Multiplies {} [1]", scaled))
      ->check(CLI::Range(0.001, 1000.0).description(""))
      ->type_name("X");
}

// A study is cheap to lose and has no partial result, so Ctrl-C simply ends it.
ExitStatus RunStudy(const Arguments& arguments, const std::string& identity, Console& console,
                    const std::function<Study(const Narrator&)>& run) {
  const bool chosen = !arguments.study_out.empty();
  OutputFolder folder(chosen ? arguments.study_out : "eyelid-eval", !chosen, identity);
  std::mutex speaking;
  const Study study = run([&](const std::string& step) {
    const std::scoped_lock lock(speaking);
    console.Say("Running: " + step);
  });
  WriteStudy(study, folder);
  fmt::print("{}", arguments.json ? ToJson(study) : Printable(ToMarkdown(study)));
  console.Say("Report, with plots: " + (folder.path() / "report.html").string());
  return kDone;
}

void DeclareTrackStudy(CLI::App& eval, Arguments& arguments, const std::string& identity,
                       Actions& actions) {
  CLI::App& track =
      AddStudy(eval, "track", "The published evaluation of discovery and tracking", arguments);
  TrackStudyOptions& study = arguments.track_study;
  const CLI::Validator is_folder = CLI::Validator(CLI::ExistingDirectory).description("");
  track.add_option("--lamps", study.lamps, "Real pictures of lamps, with a truth.csv [none]")
      ->check(is_folder)
      ->type_name("DIR");
  track.add_option("--row-rate", study.row_rate, "Of those pictures [47540]")
      ->type_name("ROWS_PER_S");
  track
      .add_option("--objects", study.objects,
                  "Real clips of one object each, with their boxes [none]")
      ->check(is_folder)
      ->type_name("DIR");
  AddScope(track, study.only, TrackExperiments(), study.effort,
           "the number of pictures, frames and runs");
  actions[&track] = [&](Console& console) {
    return RunStudy(arguments, identity, console,
                    [&](const Narrator& narrate) { return StudyTracking(study, narrate); });
  };
}

void DeclareStudies(CLI::App& app, Arguments& arguments, const std::string& identity,
                    Actions& actions) {
  CLI::App& eval = *app.add_subcommand(
      "eval", "Compare policies on footage, or rerun the published experiments");
  eval.require_subcommand(1);
  eval.footer(
      "Examples:\n  eyelid eval gate porch.mp4 --find person\n  eyelid eval track --only alarm");
  const auto add_rate = [](CLI::App& command, const char* name, double& rate, const char* meaning) {
    command.add_option(name, rate, fmt::format("{} [{}]", meaning, rate))
        ->check(CLI::Range(0.0, 1e6).description(""))
        ->type_name("X");
  };

  CLI::App& gate =
      AddStudy(eval, "gate", "Eyelid and every baseline, on the same footage", arguments);
  GateStudyOptions& gates = arguments.gate_study;
  AddFootageOptions(gate, arguments.scan);
  AddAnalysisOptions(gate, arguments);
  AddRateOptions(gate, arguments.scan.camera);
  AddPartOptions(gate, arguments.scan);
  gate.add_option("--recall", gates.recalls, "The settings to try [0.9,0.95,0.98]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(0.01, 1.0).description(""))
      ->type_name("R,S");
  gate.add_option("--seeds", gates.seeds, "How many seeds to try [1]")
      ->check(CLI::Range(1, 100).description(""))
      ->type_name("N");
  add_rate(gate, "--teacher-seconds", gates.teacher_cpu_s,
           "The CPU time of a call, if the teacher is recorded");
  gate.footer("Example:\n  eyelid eval gate porch.mp4 --find person");
  actions[&gate] = [&](Console& console) {
    gates.scan = arguments.scan;
    const Inputs inputs = InputsFor(gates.scan);
    const std::unique_ptr<Teacher> teacher = TeacherFor(gates.scan, inputs, console);
    const Wanted checked_early(teacher->labels(), gates.scan.find, gates.scan.confidence);
    return RunStudy(arguments, identity, console, [&](const Narrator& narrate) {
      return StudyGates(gates, inputs, *teacher, narrate);
    });
  };

  CLI::App& paper = AddStudy(eval, "paper", "The experiments of the published method", arguments);
  PaperStudyOptions& study = arguments.paper_study;
  paper.add_option("FOLDER", study.folder, "With images/ and instances.json, as in COCO")
      ->required()
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
      ->type_name("");
  AddScope(paper, study.only, PaperExperiments(), study.effort, "the length of all training");
  paper.add_option("--draws", study.draws, "Random divisions of the pictures [3]")
      ->check(CLI::Range(1, 100).description(""))
      ->type_name("N");
  paper.add_option("--seed", study.seed, "Of the first draw [0]")->type_name("N");
  add_rate(paper, "--capture-joules", study.rates.capture_j, "The energy to capture a frame");
  add_rate(paper, "--core-watts", study.rates.core_w, "The power of one busy core");
  add_rate(paper, "--link-joules", study.rates.link_j_per_mb, "The energy to send a megabyte");
  add_rate(paper, "--teacher-seconds", study.rates.teacher_cpu_s, "The CPU time of a teacher call");
  actions[&paper] = [&](Console& console) {
    return RunStudy(arguments, identity, console,
                    [&](const Narrator& narrate) { return StudyPaper(study, narrate); });
  };
  DeclareTrackStudy(eval, arguments, identity, actions);
}

void DeclareWakeStudies(CLI::App& wake, Arguments& arguments, const std::string& identity,
                        Actions& actions) {
  WakeStudyOptions& options = arguments.wake_study;
  CLI::App& simulate = AddStudy(
      wake, "simulate", "Every policy, in the published simulation and in harder ones", arguments);
  simulate.add_option("--runs", options.runs, "Of each case [250]")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N");
  simulate.add_option("--seed", options.seed, "Each gives other runs [0]")->type_name("N");
  actions[&simulate] = [&](Console& console) {
    return RunStudy(arguments, identity, console,
                    [&](const Narrator& narrate) { return StudySimulation(options, narrate); });
  };

  CLI::App& replay = AddStudy(wake, "replay", "Every policy, on recorded radio", arguments);
  replay
      .add_option("SITE", options.site,
                  "A folder of tracks, or one CSV file with an in_view column")
      ->required()
      ->type_name("");
  replay
      .add_option("--latency", options.latency_s, "Seconds for which a woken camera is blind [0]")
      ->check(CLI::Range(0.0, 600.0).description(""))
      ->type_name("S");
  actions[&replay] = [&](Console& console) {
    const RadioSite site(options.site);
    for (const std::string& failure : site.failures()) console.Say("Left out: " + failure);
    if (const RadioLogReader& log = site.log(); log.counts.malformed > 0)
      console.Say(fmt::format("Malformed rows, left out: {}. The first: {}", log.counts.malformed,
                              log.first_malformed));
    RunStudy(arguments, identity, console,
             [&](const Narrator& /*narrate*/) { return StudyReplay(site, options); });
    return site.failures().empty() ? kDone : kSomeFailed;
  };
}

void DeclareWake(CLI::App& app, Arguments& arguments, const std::string& identity,
                 Actions& actions) {
  CLI::App& wake = *app.add_subcommand(
      "wake", "Radio wake-up: simulate it, replay it, or switch a Frigate camera");
  wake.require_subcommand(1);
  wake.footer("Examples:\n  eyelid wake simulate\n  eyelid wake replay walks/ --json");
  DeclareWakeStudies(wake, arguments, identity, actions);

  FrigateOptions& options = arguments.frigate;
  CLI::App& frigate = *wake.add_subcommand(
      "frigate", "Switch a Frigate camera off until a tag is probably in view");
  frigate.add_option("CAMERA,--camera", options.camera, "Its name in Frigate")
      ->required()
      ->type_name("");
  AddWakeOptions(frigate, arguments.live.wake);
  AddBrokerOptions(frigate, arguments.live.mqtt);
  AddFind(frigate, arguments.scan, "Frigate's");
  frigate
      .add_option("--switch", options.toggle, "The whole camera, or only its detection [enabled]")
      ->check(CLI::IsMember({"enabled", "detect"}))
      ->type_name("");
  frigate.add_option("--prefix", options.prefix, "Frigate's topic_prefix [frigate]")
      ->type_name("P");
  frigate
      .add_option("--start-up", options.start_up_s,
                  "Seconds from switching on until Frigate can detect [10]")
      ->type_name("S");
  AddDataDir(frigate, arguments);
  AddConfig(frigate, arguments);
  frigate.footer(
      "Example:\n  eyelid wake frigate garden --wake-tag rex --find dog --mqtt mqtt://192.168.1.5");
  actions[&frigate] = [&](Console& /*console*/) {
    GoLive(arguments.words);
    LiveOptions& live = arguments.live;
    options.find = arguments.scan.find;
    options.wake = live.cameras[options.camera].wake.OverriddenBy(live.wake);
    SwitchFrigate(options, live.mqtt, DataDir(arguments));
    return kDone;
  };
}

int Run(int argc, char** argv) {
  // After each call the teacher's threads would spin for 200 ms, on cores that decoding and
  // training need. This still spans the gaps between its layers.
  constexpr const char* kSpinMilliseconds = "1";
  setenv("KMP_BLOCKTIME", kSpinMilliseconds, 0);
  CLI::App app(
      "Finds the moments with a person, vehicle or animal in them, in footage from fixed cameras.",
      "eyelid");
  AddAbout(app);
  app.footer(
      "Examples:\n  eyelid demo\n  eyelid scan driveway.mp4\n  eyelid watch "
      "rtsp://192.168.1.20/stream2\n  eyelid scan --help");
  app.require_subcommand(0, 1);
  Arguments arguments;
  arguments.words = {argv, static_cast<size_t>(argc)};
  for (const char* word : arguments.words) NoteSecrets(word);
  Actions actions;
  const std::string command_line = fmt::format("{} {}", std::filesystem::current_path().string(),
                                               std::span(argv + 1, argv + argc));
  DeclareScans(app, arguments, actions);
  DeclareMerge(app, arguments.merge, actions);
  DeclareLive(app, arguments, actions);
  DeclareCameras(app, arguments, actions);
  DeclareLight(app, arguments.words, actions);
  DeclareStudies(app, arguments, command_line, actions);
  DeclareWake(app, arguments, command_line, actions);

  Console console;
  try {
    app.parse(argc, argv);
    if (!arguments.config.empty()) {
      ReadConfig(arguments.config, arguments.scan, arguments.live);
      app.parse(argc, argv);  // The command line has the last word.
    }
    RequireNoSecret(arguments.scan.camera_name, "--camera");
    for (const auto& [command, action] : actions) {
      if (command->parsed()) return action(console);
    }
    fmt::print(stderr, "{}", app.help());
  } catch (const CLI::ParseError& error) {
    return Explain(app, error);
  } catch (const std::exception& error) {
    if (console.ShouldStop()) return kInterrupted;
    console.Say(fmt::format("eyelid: {}", error.what()));
  }
  return kNothingDone;
}

}  // namespace
}  // namespace eyelid

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options could.
int main(int argc, char** argv) { return eyelid::Run(argc, argv); }
