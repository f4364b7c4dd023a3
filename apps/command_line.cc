#include "apps/command_line.h"

#include <fmt/format.h>

#include "apps/light.h"
#include "apps/serve.h"
#include "base/files.h"
#include "base/secrets.h"
#include "run/config/config.h"
#include "run/demo/demo.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::cli {
namespace {

ExitStatus RunScan(const run::ScanOptions& options, Console& console) {
  StopAtSignal();
  const storage::ScanOutcome outcome = run::Scan(options, console);
  console.PrintSummary(outcome);
  const storage::Totals& totals = outcome.results.totals;
  if (outcome.results.state == storage::ScanState::kInterrupted || console.ShouldStop())
    return kInterrupted;
  if (!outcome.results.unfinished.empty() || outcome.sorted.left > 0) return kSomeFailed;
  // An empty shard is not a failure, since other shards may hold all the cameras.
  if (!options.shard.empty() && totals.files_failed == 0) return kDone;
  if (totals.files_read + totals.files_failed == 0)
    console.Print("eyelid: none of the footage is between --from and --to");
  if (totals.taught == 0) return kNothingDone;
  return totals.files_failed > 0 ? kSomeFailed : kDone;
}

void DeclareMerge(CLI::App& app, output::MergeOptions& options, Actions& actions) {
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
    const storage::ScanOutcome outcome = output::Merge(options);
    console.PrintSummary(outcome);
    return outcome.results.state == storage::ScanState::kFinished &&
                   outcome.results.totals.files_failed == 0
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
    if (vision::IsServer(arguments.scan.teacher)) HidePasswords(arguments.words);
    arguments.scan.data_dir = DataDir(arguments);
    return RunScan(arguments.scan, console);
  };

  CLI::App& demo = *app.add_subcommand("demo", "Scan a generated scene: no files, no download");
  AddScanOptions(demo, arguments);
  AddDataDir(demo, arguments, "nowhere");
  demo.footer("Example:\n  eyelid demo --out demo");
  actions[&demo] = [&](Console& console) {
    console.Print("Filming a yard: wind, a shower, a lamp, a parked car and four visits.");
    arguments.scan.paths = {run::WriteDemoVideo(CacheFolder())};
    arguments.scan.teacher = vision::kColourTeacher;
    arguments.scan.labels.clear();
    arguments.scan.rescan = true;
    return RunScan(arguments.scan, console);
  };
}

void DeclareLive(CLI::App& app, Arguments& arguments, Actions& actions) {
  run::ScanOptions& shared = arguments.scan;
  run::LiveOptions& live = arguments.live;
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
    AddHubName(command, live.camera_options.hub);
    command.add_option("--webhook", live.webhook, "Gets each event as a POST")->type_name("URL");
    command.add_option("--keep-days", live.keep_days, "Older events are deleted [30]")
        ->type_name("N");
    command
        .add_option("--keep-gb", live.keep_gb,
                    "Of pictures, clips and the log; the oldest go first [5]")
        ->type_name("N");
    command.add_flag("!--no-clips", shared.clips, "Make no clips");
    AddDataDir(command, arguments);
    actions[&command] = [&, own_cameras](Console& console) {
      PrepareForService(arguments.words);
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
  AddLiveCameraOptions(watch, live.camera_options, live.clip_source);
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
  run::CamerasOptions& options = arguments.cameras;
  const auto declare = [&](const char* name, const char* description,
                           std::string (*run)(const run::CamerasOptions&)) -> CLI::App& {
    CLI::App& command = *cameras.add_subcommand(name, description);
    AddDataDir(command, arguments);
    AddConfig(command, arguments);
    if (run != run::ListCameras) {
      command.add_option("CAMERA", options.camera, "Its name, as listed")
          ->type_name("")
          ->required(run != run::ForgetCamera);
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
  declare("list", "List the cameras and their gates", run::ListCameras)
      .add_flag("--json", options.json, "For scripts");
  declare("show", "Show a camera's gates and scans", run::ShowCamera)
      .add_flag("--json", options.json, "For scripts");
  declare("forget", "Erase a camera's gates, pictures and history", run::ForgetCamera)
      .add_flag("--all", options.all, "Every camera");
  CLI::App& exporting = declare("export", "Write a camera's gate as ONNX", run::ExportCamera);
  exporting.add_option("FILE,--out", options.out, "The file to write [CAMERA.onnx]")
      ->type_name("FILE");
  exporting
      .add_option("--sample", options.sample,
                  "Also write an input and our kernels' output, as JSON")
      ->type_name("FILE");
}

void DeclareFrigate(CLI::App& wake, Arguments& arguments, Actions& actions) {
  addons::FrigateOptions& options = arguments.frigate;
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
    PrepareForService(arguments.words);
    run::LiveOptions& live = arguments.live;
    options.find = arguments.scan.find;
    options.wake = live.cameras[options.camera].wake.OverriddenBy(live.wake);
    SwitchFrigate(options, live.mqtt, DataDir(arguments));
    return kDone;
  };
}

LabCommands DeclareEvalAndWake(CLI::App& app, Arguments& arguments, Actions& actions) {
  CLI::App& eval = *app.add_subcommand(
      "eval", "Compare policies on footage, or rerun the published experiments");
  CLI::App& wake = *app.add_subcommand(
      "wake", "Radio wake-up: simulate it, replay it, or switch a Frigate camera");
  wake.require_subcommand(1);
  wake.footer("Examples:\n  eyelid wake simulate\n  eyelid wake replay walks/ --json");
  const LabCommands lab{
      .eval = eval,
      .wake_simulate = *wake.add_subcommand(
          "simulate", "Every policy, in the published simulation and in harder ones"),
      .wake_replay = *wake.add_subcommand("replay", "Every policy, on recorded radio")};
  DeclareFrigate(wake, arguments, actions);
  return lab;
}

}  // namespace

ExitStatus RunCommandLine(std::span<char*> words, const DeclareLab& declare_lab) {
  CLI::App app(
      "Finds the moments with a person, vehicle or animal in them, in footage from fixed cameras.",
      "eyelid");
  AddVersionAndCompletion(app);
  app.footer(
      "Examples:\n  eyelid demo\n  eyelid scan driveway.mp4\n  eyelid watch "
      "rtsp://192.168.1.20/stream2\n  eyelid scan --help");
  app.require_subcommand(0, 1);
  Arguments arguments;
  arguments.words = words;
  for (const char* word : arguments.words) RegisterSecrets(word);
  Actions actions;
  DeclareScans(app, arguments, actions);
  DeclareMerge(app, arguments.merge, actions);
  DeclareLive(app, arguments, actions);
  DeclareCameras(app, arguments, actions);
  DeclareLight(app, arguments.words, actions);
  declare_lab(DeclareEvalAndWake(app, arguments, actions), arguments, actions);

  Console console;
  try {
    app.parse(static_cast<int>(words.size()), words.data());
    if (!arguments.config.empty()) {
      run::ReadConfig(arguments.config, arguments.scan, arguments.live);
      // The second parse lets the command line override the config file.
      app.parse(static_cast<int>(words.size()), words.data());
    }
    RequireNoSecret(arguments.scan.camera_name, "--camera");
    for (const auto& [command, action] : actions) {
      if (command->parsed()) return action(console);
    }
    fmt::print(stderr, "{}", app.help());
  } catch (const CLI::ParseError& error) {
    return PrintParseError(app, error);
  } catch (const std::exception& error) {
    if (console.ShouldStop()) return kInterrupted;
    console.Print(fmt::format("eyelid: {}", error.what()));
  }
  return kNothingDone;
}

}  // namespace eyelid::cli
